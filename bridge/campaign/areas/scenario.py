"""An area scenario: the map, the forces, and the tables that the rules leave to the scenario's author."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from bridge.campaign.grid import Place, edge_towards
from bridge.campaign.scenario import Face, Map, Places, Scenario, Turn, UnitId, Where, repeated_ids
from bridge.rulesets.brothers_in_arms.infantry.tables import MAX_MEN_IN_SQUAD
from bridge.schema import Folded, Name, Problem, Strict, Text, unknown

Kind = Annotated[
    Literal["infantry", "artillery", "armour", "mechanised", "heavy_walker", "light", "walker", "flying"], Folded
]
VEHICLES: tuple[Kind, ...] = ("armour", "mechanised", "heavy_walker", "light", "walker", "flying")
# Areas a turn. Flying troops have no limit.
SPEEDS: dict[Kind, int] = {
    "infantry": 1,
    "artillery": 1,
    "armour": 2,
    "mechanised": 2,
    "heavy_walker": 2,
    "light": 3,
    "walker": 3,
}
Count = Annotated[int, Field(ge=0, le=MAX_MEN_IN_SQUAD)]
Speed = Annotated[int, Field(ge=1, le=20)]


def _over(printed: dict[Any, Any]) -> AfterValidator:
    """Fills a new scenario's table in, so that it is whole when it is stored."""
    return AfterValidator(lambda given: printed | given)


class Terrain(Strict):
    passable: bool = True
    shelter: bool = False  # has buildings or works in which a pocket can hold out


TERRAIN = {
    "clear": Terrain(),
    "forest": Terrain(),
    "hill": Terrain(),
    "town": Terrain(shelter=True),
    "fort": Terrain(shelter=True),
    "water": Terrain(passable=False),
    "mountain": Terrain(passable=False),
}


class AreaMap(Map):
    roads: tuple[Places, ...] = ()

    @cached_property
    def road_links(self) -> set[frozenset[str]]:
        return {frozenset(link) for road in self.roads for link in pairwise(road)}


class ListedSquad(Strict):
    id: UnitId
    name: Text = ""
    kind: Kind
    count: Annotated[Count, Field(ge=1)] = 1
    model: Name | None = None
    weapons: Text = ""
    officers: Count = 0
    medics: Count = 0
    mechanics: Count = 0

    @property
    def figure_ids(self) -> list[str]:
        return [self.id] if self.count == 1 else [f"{self.id}-{number + 1}" for number in range(self.count)]


def _turn_or_event(value: Any) -> Any:
    return int(value) if isinstance(value, str) and value.strip().isdecimal() else value


class ListedForce(Strict):
    id: UnitId
    name: Text = ""
    side: Name
    at: Place
    scout: bool = False
    speed: Speed | None = None
    arrives: Annotated[Turn | Name, BeforeValidator(_turn_or_event)] = 1
    squads: Annotated[tuple[ListedSquad, ...], Field(min_length=1)]


class Condition(Strict):
    """A row of the events table or the weather table. It lasts one turn."""

    id: Name
    name: Text = ""
    turns: tuple[Turn, ...] = ()  # every turn if empty
    roll: tuple[Face, ...] = ()  # needs no die if empty
    side: Name | None = None
    speed: Annotated[int, Field(ge=-20, le=20)] = 0
    march: bool = True
    flying: bool = True
    points: int = 0


class ListedSupport(Strict):
    id: UnitId
    name: Text = ""
    side: Name
    effect: Annotated[Literal["bombardment", "reconnaissance", "battle"], Folded]
    turns: tuple[Turn, ...] = ()
    needs: Face = 1
    kills: Face = 1


class Recovery(Strict):
    """Each helper that is left rolls for up to `tries` of the force's fallen of these kinds."""

    helper: Annotated[Literal["medic", "mechanic"], Folded]
    kinds: tuple[Kind, ...]
    needs: Face = 5
    tries: Annotated[int, Field(ge=1, le=20)] = 1


class AreaRules(Strict):
    speeds: Annotated[dict[Kind, Speed], _over(SPEEDS)] = Field({}, validate_default=True)
    objectives: Annotated[int, Field(ge=1, le=50)] = 5
    overrun_objectives: Annotated[int, Field(ge=1, le=50)] = 3
    battle_moves: Annotated[int, Field(ge=1, le=50)] = 6
    aircraft_hold_ground: bool = True


class AreaBook(Strict):
    """The numbers that the text gives. Each scenario carries its own copy."""

    march_factor: Annotated[int, Field(ge=1, le=20)] = 2
    decimated_percent: Annotated[int, Field(ge=1, le=100)] = 75
    cover_per_squad_cm: Annotated[int, Field(ge=0, le=1_000)] = 20
    markers_per_piece: Annotated[int, Field(ge=0, le=20)] = 2
    vehicles: tuple[Kind, ...] = VEHICLES

    def is_decimated(self, size: int, left: int) -> bool:
        """The losses that it takes are rounded down, as in the text's own examples: 7 of 10, 3 of 5."""
        return size - left >= max(1, size * self.decimated_percent // 100)


class AreaScenario(Scenario):
    system: Annotated[Literal["areas"], Folded] = "areas"
    map: AreaMap
    terrain: Annotated[dict[Name, Terrain], _over(TERRAIN)] = Field({}, validate_default=True)
    rules: AreaRules = AreaRules()
    book: AreaBook = AreaBook()
    forces: tuple[ListedForce, ...]
    events: tuple[Condition, ...] = ()
    weather: tuple[Condition, ...] = ()
    support: tuple[ListedSupport, ...] = ()
    recovery: tuple[Recovery, ...] = (
        Recovery(helper="medic", kinds=("infantry",)),
        Recovery(helper="mechanic", kinds=(*VEHICLES, "artillery")),
    )

    def ground(self, area: str) -> Terrain:
        return self.terrain.get(self.map.terrain[area]) or Terrain()

    def models(self) -> Iterable[tuple[Where, str]]:
        return (((*where, "model"), squad.model) for where, squad in self._squads() if squad.model)

    def mistakes(self) -> Iterable[Problem]:
        yield from super().mistakes()
        yield from self.map.unknown_terrain(self.terrain)
        for number, road in enumerate(self.map.roads):
            yield from self.off_map(("map", "roads", number), road)
            for one, other in pairwise(road):
                if not edge_towards(one, other):
                    yield Problem(("map", "roads", number), f"{one} and {other} share no edge: name every area between")
        for table in ("forces", "events", "weather", "support"):
            rows = list(enumerate(getattr(self, table)))
            yield from repeated_ids(((table, number, "id"), row.id) for number, row in rows)
            for number, row in rows:
                yield from self.no_side((table, number, "side"), row.side)
        for number, event in enumerate(self.events):
            if event.points and not event.side:
                yield Problem(("events", number, "points"), "need a side to go to: add `side`")
        yield from self._force_mistakes()
        yield from self._squad_mistakes()

    def _squads(self) -> Iterable[tuple[Where, ListedSquad]]:
        for number, force in enumerate(self.forces):
            for position, squad in enumerate(force.squads):
                yield ("forces", number, "squads", position), squad

    def _force_mistakes(self) -> Iterable[Problem]:
        events = [event.id for event in self.events]
        for number, force in enumerate(self.forces):
            yield from self.off_map(("forces", number, "at"), [force.at])
            if force.at in self.map.grid and not self.ground(force.at).passable:
                yield Problem(("forces", number, "at"), f"{force.at} is impassable: start the force elsewhere")
            if isinstance(force.arrives, str) and force.arrives not in events:
                yield Problem(("forces", number, "arrives"), unknown("event", force.arrives, events))
        for side in self.sides:
            if not any(force.side == side and not force.scout for force in self.forces):
                yield Problem(("forces",), f"{side} has no force that can fight: add one that is not a scout")

    def _squad_mistakes(self) -> Iterable[Problem]:
        yield from repeated_ids(
            ((*where, "id"), name)
            for where, squad in self._squads()
            for name in dict.fromkeys([squad.id, *squad.figure_ids])
        )
        for where, squad in self._squads():
            if squad.officers + squad.medics + squad.mechanics > squad.count:
                yield Problem((*where, "count"), "is less than the officers, medics and mechanics, which it includes")

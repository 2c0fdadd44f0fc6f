"""A hex scenario: the map, the units, and the numbers that the rules leave open."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from bridge.campaign.grid import Place
from bridge.campaign.scenario import Face, Listed, Map, Names, Places, Scenario, UnitId, Where, repeated_ids
from bridge.schema import Folded, Name, Problem, Strict, Text, fold


def _underscored(value: Any) -> Any:
    return re.sub(r"[\s-]+", "_", fold(value)) if isinstance(value, str) else value


Branch = Annotated[
    Literal[
        "tanks",
        "tank_destroyers",
        "mechanised_infantry",
        "infantry",
        "armoured_recon",
        "recon",
        "self_propelled_artillery",
        "artillery",
        "armoured_engineers",
        "engineers",
        "headquarters",
    ],
    BeforeValidator(_underscored),
]
Ability = Annotated[Literal["a1", "a2", "d1", "d2", "sappers"], Folded]
TERRAIN = ("clear", "forest", "town")
ELITE = 5
Factor = Annotated[float, Field(ge=0, le=999)]
Small = Annotated[int, Field(ge=0, le=99)]
Cost = Annotated[Small, Field(ge=1)]
Detail = Literal["branch", "name", "losses", "strength"]


class HexMap(Map):
    roads: tuple[Places, ...] = ()
    rivers: tuple[Places, ...] = ()
    bridges: Places = ()
    mines: Places = ()
    fortified: Places = ()

    @cached_property
    def road_hexes(self) -> set[str]:
        """A town always has a road."""
        towns = {place for place, kind in self.terrain.items() if kind == "town"}
        return towns.union(*self.roads)

    @cached_property
    def river_hexes(self) -> set[str]:
        return {place for river in self.rivers for place in river}


class ListedUnit(Strict):
    id: UnitId
    name: Text = ""
    side: Name
    at: Place
    branch: Branch
    strength: Annotated[int, Field(ge=1, le=100_000)]
    soft_attack: Factor
    hard_attack: Factor
    defence: Annotated[Factor, Field(gt=0)]
    movement: Small
    experience: Annotated[int, Field(ge=0, le=ELITE)] = 1
    supply: Small | None = None
    range: Small | None = None
    abilities: Annotated[tuple[Ability, ...], Listed] = ()
    player: Text = ""
    regiment: Text = ""
    armoured: bool | None = None  # by its branch unless given
    on_foot: bool | None = None
    models: Names = ()  # the vehicles that stand for it when a combat is fought on the field


class HexRules(Strict):
    initiative: Annotated[Literal["die", "alternate"], Folded] = "die"
    headquarters_bonus: Small = 2
    headquarters_range: Small = 3
    artillery_range: Small = 3
    flanking_bonus: Small = 1
    hill_penalty: Small = 1
    hill_hinders_defender: bool = False
    supply: Small = 3
    resupply: Small = 1
    sight: Annotated[Small, Field(ge=1)] = 2
    recon_sight: Annotated[Small, Field(ge=1)] = 3
    fortifiers: tuple[Branch, ...] = ("engineers", "armoured_engineers")
    beaten_defender_retreats: bool = False


class HexBook(Strict):
    """The numbers that the text gives. Each scenario carries its own copy."""

    # The branches that are so, unless a unit's list says otherwise.
    on_foot: tuple[Branch, ...] = ("infantry", "engineers")
    unarmoured: tuple[Branch, ...] = ("infantry", "recon", "artillery", "engineers", "headquarters")
    guns: tuple[Branch, ...] = ("artillery", "self_propelled_artillery")
    scouts: tuple[Branch, ...] = ("recon", "armoured_recon")
    # Movement points to enter a hex, without a road and with one.
    foot_costs: tuple[Cost, Cost] = (2, 1)
    heavy_costs: tuple[Cost, Cost] = (1, 1)
    heavy_forest_costs: tuple[Cost, Cost] = (4, 2)
    bridge_cost: Small = 1
    wading_cost: Small = 2
    mines_factor: Cost = 2
    beside_enemy_factor: Cost = 2
    # Added to a die.
    elite: Small = ELITE
    elite_bonus: Small = 1
    sappers_bonus: Small = 4
    combined_arms_bonus: Small = 1
    same_player_bonus: Small = 1
    same_regiment_bonus: Small = 1
    # What the defender's hex takes off an attacker's die.
    armoured_penalties: dict[Name, Small] = Field({"forest": 1, "river": 2, "town": 3})
    unarmoured_penalties: dict[Name, Small] = Field({"river": 1, "town": 1})
    bombardment_penalties: dict[Name, Small] = Field({"forest": 1, "town": 2})
    fortified_factor: Cost = 2
    unsupplied_divisor: Cost = 2
    retreat_over_percent: Small = 50
    keeps_supply_from: Face = 4
    learns_from: Face = 6
    # How much of an enemy unit a report gives away, by the die.
    reports: Annotated[tuple[Detail, ...], Field(min_length=6, max_length=6)] = (
        "branch", "name", "name", "losses", "losses", "strength"
    )  # fmt: skip


class HexScenario(Scenario):
    system: Annotated[Literal["hexes"], Folded] = "hexes"
    map: HexMap
    rules: HexRules = HexRules()
    book: HexBook = HexBook()
    depots: dict[Name, Places] = Field(default_factory=dict)
    units: tuple[ListedUnit, ...]

    def models(self) -> Iterable[tuple[Where, str]]:
        return ((("units", number, "models"), model) for number, unit in enumerate(self.units) for model in unit.models)

    def mistakes(self) -> Iterable[Problem]:
        yield from super().mistakes()
        yield from self._map_mistakes()
        yield from repeated_ids((("units", number, "id"), unit.id) for number, unit in enumerate(self.units))
        occupied: dict[str, str] = {}
        for number, unit in enumerate(self.units):
            yield from self.no_side(("units", number, "side"), unit.side)
            yield from self.off_map(("units", number, "at"), [unit.at])
            if (other := occupied.setdefault(unit.at, unit.id)) != unit.id:
                yield Problem(("units", number, "at"), f"{other} is at {unit.at} too: a hex holds one unit")
        for side in self.sides:
            if not any(unit.side == side for unit in self.units):
                yield Problem(("units",), f"{side} has no unit: add one")

    def _map_mistakes(self) -> Iterable[Problem]:
        yield from self.map.unknown_terrain(TERRAIN)
        for feature in ("roads", "rivers"):
            for number, places in enumerate(getattr(self.map, feature)):
                yield from self.off_map(("map", feature, number), places)
        for feature in ("bridges", "mines", "fortified"):
            yield from self.off_map(("map", feature), getattr(self.map, feature))
        for bridge in self.map.bridges:
            if bridge not in self.map.river_hexes:
                yield Problem(("map", "bridges"), f"{bridge} has no river to cross: add it to `rivers`")
        for side, places in self.depots.items():
            yield from self.no_side(("depots", side), side)
            yield from self.off_map(("depots", side), places)

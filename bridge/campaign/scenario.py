"""What the scenarios of both systems share: the map's shape, the sides, victory, and the club's real tanks."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from bridge.campaign.grid import MAX_SPAN, Grid, Place, place_at
from bridge.engine.setup import SideNames, with_side_names
from bridge.rulesets.brothers_in_arms.ruleset import Setup
from bridge.schema import Name, Problem, Strict, Text, invalid, unknown

Where = tuple[str | int, ...]
MAX_ID_CHARS = 32


def _split(value: Any) -> Any:
    return value.replace(",", " ").replace(";", " ").split() if isinstance(value, str) else value


def _leave_room(name: str) -> str:
    # Vehicles and pockets are named after their unit, with a few characters more.
    if len(name) > MAX_ID_CHARS:
        raise ValueError(f"is longer than {MAX_ID_CHARS} characters: shorten it, and put the long form in `name`")
    return name


# A list may also be one text, with spaces or commas between its items, as it is in a spreadsheet's cell.
Listed = BeforeValidator(_split)
Places = Annotated[tuple[Place, ...], Listed]
Names = Annotated[tuple[Name, ...], Listed]
UnitId = Annotated[Name, AfterValidator(_leave_room)]
Face = Annotated[int, Field(ge=1, le=6)]
Turn = Annotated[int, Field(ge=1, le=999)]


class Map(Strict):
    rows: Annotated[tuple[Names, ...], Field(min_length=1, max_length=MAX_SPAN)]
    names: dict[Place, Text] = Field(default_factory=dict)

    @cached_property
    def grid(self) -> Grid:
        return Grid(len(self.rows[0]), len(self.rows))

    @cached_property
    def terrain(self) -> dict[str, str]:
        return {place_at(x, y): kind for y, row in enumerate(self.rows) for x, kind in enumerate(row)}

    @model_validator(mode="after")
    def _is_a_rectangle(self) -> Self:
        width = len(self.rows[0])
        if not 1 <= width <= MAX_SPAN:
            raise invalid([Problem(("rows", 0), f"has {width} places: give it 1 to {MAX_SPAN}")])
        ragged = [
            Problem(("rows", y), f"has {len(row)} places and the first row has {width}: make them equal")
            for y, row in enumerate(self.rows)
            if len(row) != width
        ]
        if ragged:
            raise invalid(ragged)
        return self

    def unknown_terrain(self, known: Iterable[str]) -> Iterable[Problem]:
        kinds = list(known)
        for y, row in enumerate(self.rows):
            for kind in dict.fromkeys(row):
                if kind not in kinds:
                    yield Problem(("map", "rows", y), unknown("terrain", kind, kinds))


class Victory(Strict):
    """The side with the most points after the last turn wins."""

    places: dict[Place, int] = Field(default_factory=dict)
    per_loss: Annotated[float, Field(ge=0)] = 0
    per_win: int = 0
    # A side that holds all of its places at the end of a turn wins at once.
    sudden: dict[Name, Annotated[Places, Field(min_length=1)]] = Field(default_factory=dict)


class Scenario(Strict):
    name: Annotated[Text, Field(min_length=1)]
    sides: tuple[Name, Name] = ("allies", "axis")
    side_names: SideNames = Field(default_factory=dict)
    turns: Turn = 8
    secret: bool = True
    map: Map
    held: dict[Name, Places] = Field(default_factory=dict)
    victory: Victory = Victory()
    # A match file's contents: the house rules, and the real tanks that stand in for the campaign's vehicles.
    match: Setup = Field(default_factory=Setup)

    @model_validator(mode="before")
    @classmethod
    def _keep_capitals(cls, data: Any) -> Any:
        return with_side_names(data)

    def side_name(self, side: str) -> str:
        """What a text is given in place of a side's id."""
        return self.side_names.get(side, side)

    def mistakes(self) -> Iterable[Problem]:
        """Those between tables. They can be looked for only once each table is sound."""
        if self.sides[0] == self.sides[1] or "umpire" in self.sides:
            yield Problem(("sides",), "should be two different names, neither of them 'umpire'")
        yield from self.off_map(("map", "names"), self.map.names)
        yield from self.off_map(("victory", "places"), self.victory.places)
        for where, table in ((("held",), self.held), (("victory", "sudden"), self.victory.sudden)):
            for side, places in table.items():
                yield from self.no_side((*where, side), side)
                yield from self.off_map((*where, side), places)
        for place in repeated(place for places in self.held.values() for place in set(places)):
            yield Problem(("held",), f"both sides hold {place}: give it to one")
        for named_at, model in self.models():
            if model not in self.match.models:
                yield Problem(named_at, unknown("model", model, self.match.models))

    def models(self) -> Iterable[tuple[Where, str]]:
        """Each vehicle model that the lists name, and where."""
        return ()

    def off_map(self, where: Where, places: Iterable[str]) -> Iterable[Problem]:
        for place in places:
            if place not in self.map.grid:
                yield Problem(where, f"{place} is off the map, which runs from A1 to {self.map.grid.places[-1]}")

    def no_side(self, where: Where, side: str | None) -> Iterable[Problem]:
        if side is not None and side not in self.sides:
            yield Problem(where, unknown("side", side, self.sides))

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if found := list(self.mistakes()):
            raise invalid(found)
        return self


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def repeated_ids(ids: Iterable[tuple[Where, str]]) -> Iterable[Problem]:
    """A problem at each id that an earlier entry has too."""
    seen = set()
    for where, name in ids:
        if name in seen:
            yield Problem(where, f"{name!r} is used twice: give each its own id")
        seen.add(name)

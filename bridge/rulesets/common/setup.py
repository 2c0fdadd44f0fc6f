"""The part of a match file that every game has: its vehicles, their models and batteries, and its objectives."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, ClassVar

from pydantic import Field, StrictBool, ValidationInfo, field_validator, model_validator

from bridge.engine import setup as engine
from bridge.engine.setup import DEFAULT_SIDES
from bridge.errors import explained
from bridge.rulesets.common.battery import Chemistry, pack_problem
from bridge.rulesets.common.book import Book, changes_from, folded_keys, from_book, or_blank
from bridge.rulesets.common.model_names import unknown_model
from bridge.rulesets.common.terms import BoardName, GunCode, Label, Points, Seconds, label
from bridge.schema import Folded, Name, Problem, Strict, Text, fold, is_name, quote, unknown, written_names

MAX_VEHICLES = 1_000
MAX_OBJECTIVES = 20
LEAST_SILENCE_S = 2

Milliseconds = Annotated[int, Field(ge=0, le=3_600_000)]
Battery = Annotated[str, Folded, Field(max_length=48)]


class VehicleFields(Strict):
    """All that a roster says of a vehicle, bar its id."""

    model: Name
    side: Name = Field(description="In a free-for-all it is left out.")
    name: Label | None = Field(None, description="What the log calls it.")
    driver: Label | None = Field(None, description="Who drives it.")
    board: BoardName | None = Field(None, description="The name of the board that it carries.")
    code: GunCode | None = Field(None, description="The number that its gun sends.")
    battery: Battery | None = Field(None, description="Chemistry and cells, such as `nimh-6`; `off` ignores readings.")
    hidden: bool = Field(False, description="Only the referee sees it until it is revealed.")


class VehicleSpec(VehicleFields):
    id: Name


class Objective(Strict):
    """A place that scores for the side that holds it."""

    id: Name
    name: Label | None = Field(None, description="What the log calls it.")
    point_every_s: float = Field(10, ge=1, le=3_600, description="Each whole period of an unbroken hold is a point.")
    board: BoardName | None = Field(None, description="Its beacon. A hit on that takes it for the shooter's side.")

    @property
    def period_ms(self) -> int:
        return round(self.point_every_s * 1000)


class Model(Strict):
    title: Text = Field(description="What the pages call it.")
    like: Name | None = Field(None, exclude=True, description="The model that gives whatever this one leaves out.")
    reload_s: Annotated[Seconds | None, or_blank(Seconds)] = Field(None, description="If not the game's own.")


class HouseRules(Strict):
    battery_dwell_s: Seconds = Field(description="How long a pack stays past a threshold before its level changes.")
    friendly_fire: bool = Field(description="If false, a hit known to come from the target's own side does nothing.")
    end_at_time: bool = Field(description="The match ends at the time limit. If false, the referee is only told.")
    end_when_one_left: bool = Field(description="The match ends when one side at most has a vehicle left.")
    points_for_last_side: Points = Field(description="What that side then scores.")
    score_to_win: int | None = Field(None, ge=1, le=1_000_000, description="The match ends when a side has this many.")
    sun_after_s: Seconds = Field(description="Plain light that rests on a sensor for longer is the sun. 0 is never.")
    stop_on_silence_s: Seconds = Field(
        description="A model stops after this long out of the bridge's hearing. 0 is never."
    )

    @field_validator("stop_on_silence_s")
    @classmethod
    def _outlasts_a_heartbeat(cls, seconds: float) -> float:
        if 0 < seconds < LEAST_SILENCE_S:
            text = f"models would stop at each lost message: give {LEAST_SILENCE_S} or more, or 0 for never"
            raise ValueError(explained(text, "short_silence", least=LEAST_SILENCE_S))
        return seconds

    @property
    def battery_dwell_ms(self) -> int:
        return round(self.battery_dwell_s * 1000)


class Timing(Strict):
    pairing_ms: Milliseconds = Field(description="A shot and its hit are this close in time at most, in either order.")
    by_hand_ms: Milliseconds = Field(description="A hit entered by hand comes this long after its shot at most.")
    light_gap_ms: Milliseconds = Field(description="Reports of plain light this far apart at most are one light.")


class Limits(Strict):
    vehicles: int = Field(ge=1, le=MAX_VEHICLES, description="`add_vehicle` is refused beyond this many.")


class Setup(engine.Setup):
    book: ClassVar[Book] = Book()
    rosters: ClassVar[tuple[str, ...]] = ("vehicles",)  # the keys that list units

    free_for_all: StrictBool = Field(
        False, description="In place of `sides`: each vehicle is a side, under its own id."
    )
    rules: HouseRules = from_book()
    timing: Timing = from_book()
    limits: Limits = from_book()
    batteries: dict[Name, Chemistry] = from_book()
    models: Mapping[Name, Model] = from_book()
    vehicles: tuple[VehicleSpec, ...] = Field((), max_length=MAX_VEHICLES)
    objectives: tuple[Objective, ...] = Field((), max_length=MAX_OBJECTIVES)

    @model_validator(mode="before")
    @classmethod
    def _each_for_itself(cls, data: Any) -> Any:
        keys = {fold(key): key for key in data} if isinstance(data, dict) else {}
        if keys and data.get(keys.get("free_for_all")) is True and isinstance(data.get(keys.get("vehicles")), list):
            return data | {keys["vehicles"]: [_on_its_own_side(one) for one in data[keys["vehicles"]]]}
        return data

    @field_validator("*", mode="before")
    @classmethod
    def _over_the_book(cls, given: Any, info: ValidationInfo) -> Any:
        table = info.field_name or ""
        return cls.book.under(table, given, cls.model_fields[table].annotation)

    def side_name(self, side: str) -> str:
        if not self.free_for_all:
            return super().side_name(side)
        return label(side, next((spec.name for spec in self.vehicles if spec.id == side), None))

    def objective_with(self, board: str | None) -> Objective | None:
        for objective in self.objectives:
            if board and objective.board == board:
                return objective
        return None

    def as_played(self, model: str) -> dict[str, Any]:
        """A model's table, with whatever the house rules give it."""
        return self.models[model].model_dump(mode="json", exclude_none=True)

    def as_file(self) -> dict[str, Any]:
        """The shortest match file that gives this set-up. The seed stays out, so that a rematch rolls other dice."""
        book = type(self)(ruleset=self.ruleset).model_dump(mode="json", exclude_none=True)
        found = changes_from(book, self.model_dump(mode="json", exclude_none=True, exclude={"seed", *self.rosters}))
        units = {key: as_listed(specs) for key in self.rosters if (specs := getattr(self, key)) or key == "vehicles"}
        return {"ruleset": self.ruleset, "name": self.name} | found | units

    @classmethod
    def cross_check(cls, data: dict[str, Any]) -> Iterator[Problem]:
        own = folded_keys(given) if isinstance(given := data.get("models"), dict) else {}
        models, found = cls.book.tables["models"] | own, cls.book.models(own)[1]
        yield from (Problem(("models", *path), text) for path, text in found)
        sides = sides_in(data)
        if data.get("free_for_all") is True and tuple(_names(data.get("sides"))) not in ((), DEFAULT_SIDES):
            text = "a free-for-all makes each vehicle a side: leave out this or free_for_all"
            yield Problem(("sides",), explained(text, "file.free_for_all"))
        yield from _objective_clashes(data)
        chemistries = [*cls.book.tables["batteries"], *_names(data.get("batteries"))]
        holders: dict[tuple[str, str], int] = {}
        vehicles = data.get("vehicles")
        for index, given in enumerate(vehicles[:MAX_VEHICLES] if isinstance(vehicles, list | tuple) else ()):
            vehicle = given.model_dump() if isinstance(given, VehicleSpec) else given
            if isinstance(vehicle, dict):
                vehicle = {fold(key): fold(value) for key, value in vehicle.items() if value is not None}
                mistakes = [*_unknown_names(vehicle, models, sides, chemistries), *_repeats(vehicle, index, holders)]
                yield from (Problem(("vehicles", index, *path), text) for path, text in mistakes)


def name_taken(name: str) -> Problem:
    text = f"another vehicle is already called {quote(name)}, and the log could not tell them apart: rename one"
    return Problem(("name",), explained(text, "taken"))


def as_listed(specs: Iterable[Strict]) -> list[dict[str, Any]]:
    """Units as a match file lists them."""
    return [{"id": None} | spec.model_dump(mode="json", exclude_defaults=True) for spec in specs]


def sides_in(data: dict[str, Any]) -> list[str]:
    """Those of a match file that is not yet validated."""
    if data.get("free_for_all") is True:
        return list(written_names(data, "vehicles", "side").values())
    return _names(data.get("sides")) or list(DEFAULT_SIDES)


def _on_its_own_side(given: Any) -> Any:
    """One without a usable id has that mistake alone, and none about its side."""
    if not isinstance(given, dict):
        return given
    own = folded_keys(given).get("id")
    side = own if isinstance(own, str) and is_name(fold(own)) else "unnamed"
    return {key: value for key, value in given.items() if fold(key) != "side"} | {"side": side}


def _objective_clashes(data: dict[str, Any]) -> Iterator[Problem]:
    for key in ("id", "board"):
        named = written_names(data, "objectives", key)
        taken = set(written_names(data, "vehicles", key).values()) if named else set()
        for index, name in named.items():
            if name in taken:
                text = f"a vehicle or another objective already has the {key} {quote(name)}: give each its own"
                yield Problem(("objectives", index, key), explained(text, "objective_taken"))
            taken.add(name)


def _unknown_names(
    vehicle: dict[str, Any], models: Mapping[str, Any], sides: Iterable[str], chemistries: Iterable[str]
) -> Iterator[Problem]:
    if isinstance(model := vehicle.get("model"), str) and model not in models:
        yield Problem(("model",), unknown_model(model, models))
    if isinstance(side := vehicle.get("side"), str) and side not in sides:
        yield Problem(("side",), unknown("side", side, sides))
    if isinstance(battery := vehicle.get("battery"), str) and (problem := pack_problem(battery, chemistries)):
        yield Problem(("battery",), problem)


def _repeats(vehicle: dict[str, Any], index: int, holders: dict[tuple[str, str], int]) -> Iterator[Problem]:
    for key in ("id", "board", "code"):
        if key in vehicle and (first := holders.setdefault((key, str(vehicle[key])), index)) != index:
            text = f"vehicle {first + 1} already has the {key} {quote(vehicle[key])}: give each its own"
            yield Problem((key,), explained(text, "taken"))
    name = str(vehicle.get("name") or vehicle.get("id") or index)
    is_only_mistake = "id" not in vehicle or holders["id", str(vehicle["id"])] == index
    if holders.setdefault(("name", name), index) != index and is_only_mistake:
        yield name_taken(name)


def _names(given: Any) -> list[str]:
    return [fold(name) for name in given if isinstance(name, str)] if isinstance(given, list | tuple | dict) else []

"""The match file: who fights, and under which rules."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from bridge.match.arms.roster import MAX_SQUADS, BunkerSpec, SquadSpec, roster_problems
from bridge.match.sides import SideNames, with_side_names
from bridge.rules.arms.aircraft import Air
from bridge.rules.arms.antitank import AntiTank
from bridge.rules.arms.artillery import Artillery, BlastRow, BlastSource, BlastTarget
from bridge.rules.arms.engineers import Engineers
from bridge.rules.arms.explosions import Explosion
from bridge.rules.arms.guns import Guns
from bridge.rules.arms.infantry import Infantry
from bridge.rules.arms.scoring import Scoring
from bridge.rules.arms.support import Allowances, Support
from bridge.rules.arms.turns import Turns
from bridge.rules.battery import Chemistry, pack_problem
from bridge.rules.book import differences, over_the_book, printed
from bridge.rules.condition import Part
from bridge.rules.models import Load, Models, survey
from bridge.rules.tables import HitRow, HouseRules
from bridge.rules.terms import BoardName, Calibre, GunCode, Points
from bridge.schema import Folded, Name, Problem, Strict, Text, fold, quote, unknown

MAX_VEHICLES = 1_000
DEFAULT_SIDES = ("allies", "axis")

Battery = Annotated[str, Folded, Field(max_length=48)]


class VehicleFields(Strict):
    """All that a roster says of a vehicle, bar its id."""

    model: Name
    side: Name
    name: Annotated[Text, Field(max_length=60)] | None = Field(None, description="What the log calls it.")
    board: BoardName | None = Field(None, description="The name of the board that it carries.")
    code: GunCode | None = Field(None, description="The number that its gun sends.")
    battery: Battery | None = Field(None, description="Chemistry and cells, such as `nimh-6`; `off` ignores readings.")
    damage: Points = Field(0, description="Damage that it brings from an earlier battle.")
    broken: tuple[Part, ...] = Field((), description="Parts that it brings broken.")
    ammo: Load | None = Field(None, description="The rounds that it starts with, if not a full load.")
    hidden: bool = Field(False, description="Only the referee sees it until it is revealed.")


class VehicleSpec(VehicleFields):
    id: Name


def _two_sides(sides: tuple[str, ...]) -> tuple[str, ...]:
    if len(sides) != 2 or sides[0] == sides[1]:
        raise ValueError('a match has two different sides, such as ["allies", "axis"]')
    return sides


def _table() -> Any:
    return Field(default_factory=dict, validate_default=True)


class Setup(Strict):
    """Once validated it holds every number of the book too, so a stored match never depends on a file again."""

    name: Text = "Match"
    sides: Annotated[tuple[Name, ...], AfterValidator(_two_sides)] = DEFAULT_SIDES
    side_names: SideNames = Field(default_factory=dict)
    objective: Text = ""
    time_limit_minutes: float | None = Field(None, gt=0, le=10_080, description="The referee is told; play goes on.")
    attacker: Name | None = Field(None, description="The side that has the first turn, if not the first of `sides`.")
    seed: int | None = Field(None, ge=0, lt=2**63, description="Fixes the dice. Left out, each match draws its own.")
    rules: Annotated[HouseRules, over_the_book("rules")] = _table()
    hits: Annotated[dict[Calibre, HitRow], over_the_book("hits")] = _table()
    batteries: Annotated[dict[Name, Chemistry], over_the_book("batteries")] = _table()
    models: Models = _table()
    vehicles: tuple[VehicleSpec, ...] = Field((), max_length=MAX_VEHICLES)
    squads: tuple[SquadSpec, ...] = Field((), max_length=MAX_SQUADS)
    bunkers: tuple[BunkerSpec, ...] = Field((), max_length=MAX_SQUADS)
    allowances: Annotated[Allowances, over_the_book("allowances")] = _table()
    air: Annotated[Air, over_the_book("air")] = _table()
    anti_tank: Annotated[AntiTank, over_the_book("anti_tank")] = _table()
    artillery: Annotated[Artillery, over_the_book("artillery")] = _table()
    blasts: Annotated[dict[BlastSource, dict[BlastTarget, BlastRow]], over_the_book("blasts")] = _table()
    engineers: Annotated[Engineers, over_the_book("engineers")] = _table()
    explosions: Annotated[dict[Name, Explosion], over_the_book("explosions")] = _table()
    guns: Annotated[Guns, over_the_book("guns")] = _table()
    infantry: Annotated[Infantry, over_the_book("infantry")] = _table()
    scoring: Annotated[Scoring, over_the_book("scoring")] = _table()
    support: Annotated[Support, over_the_book("support")] = _table()
    turns: Annotated[Turns, over_the_book("turns")] = _table()

    @model_validator(mode="before")
    @classmethod
    def _keep_capitals(cls, data: Any) -> Any:
        # Each language has its own words for the book's two sides.
        return with_side_names(data, except_for=DEFAULT_SIDES)

    def settled(self, seed: int) -> Self:
        """As it is stored: with its own seed, or failing that this one."""
        return self if self.seed is not None else self.model_copy(update={"seed": seed})

    def as_file(self) -> dict[str, Any]:
        """The shortest match file that gives this set-up. The seed stays out, so that a rematch rolls other dice."""
        book = type(self)().model_dump(mode="json", exclude_none=True)
        units = {kind: getattr(self, kind) for kind in ("vehicles", "squads", "bunkers")}
        found = differences(book, self.model_dump(mode="json", exclude_none=True, exclude={"seed", *units}))
        roster = {
            kind: [{"id": spec.id} | spec.model_dump(mode="json", exclude_defaults=True) for spec in specs]
            for kind, specs in units.items()
            if specs or kind == "vehicles"
        }
        return {"name": self.name} | found | roster

    def side_name(self, side: str) -> str:
        """What a text is given in place of a side's id."""
        return self.side_names.get(side, side)

    def opponent(self, side: str) -> str:
        return self.sides[side == self.sides[0]]

    @classmethod
    def cross_check(cls, data: dict[str, Any]) -> Iterator[Problem]:
        models, found = survey(data.get("models"))
        yield from (Problem(("models", *path), text) for path, text in found)
        sides = _names(data.get("sides")) or list(DEFAULT_SIDES)
        chemistries = [*printed()["batteries"], *_names(data.get("batteries"))]
        holders: dict[tuple[str, str], int] = {}
        vehicles = data.get("vehicles")
        for index, given in enumerate(vehicles[:MAX_VEHICLES] if isinstance(vehicles, list | tuple) else ()):
            vehicle = given.model_dump() if isinstance(given, VehicleSpec) else given
            if isinstance(vehicle, dict):
                vehicle = {fold(key): fold(value) for key, value in vehicle.items() if value is not None}
                mistakes = [*unknown_names(vehicle, models, sides, chemistries), *_repeats(vehicle, index, holders)]
                yield from (Problem(("vehicles", index, *path), text) for path, text in mistakes)
        yield from roster_problems(data, sides)


def unknown_names(
    vehicle: dict[str, Any], models: Iterable[str], sides: Iterable[str], chemistries: Iterable[str]
) -> Iterator[Problem]:
    for key, known in (("model", models), ("side", sides)):
        if isinstance(name := vehicle.get(key), str) and name not in known:
            yield Problem((key,), unknown(key, name, known))
    if isinstance(battery := vehicle.get("battery"), str) and (problem := pack_problem(battery, chemistries)):
        yield Problem(("battery",), problem)


def _repeats(vehicle: dict[str, Any], index: int, holders: dict[tuple[str, str], int]) -> Iterator[Problem]:
    for key in ("id", "board", "code"):
        if key in vehicle and (first := holders.setdefault((key, str(vehicle[key])), index)) != index:
            yield Problem((key,), f"vehicle {first + 1} already has the {key} {quote(vehicle[key])}: give each its own")


def _names(given: Any) -> list[str]:
    return [fold(name) for name in given if isinstance(name, str)] if isinstance(given, list | tuple | dict) else []

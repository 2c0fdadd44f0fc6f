"""Vehicles at one moment of a match, and the step that changes them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Literal, Self, cast

from typing_extensions import TypeVar

from bridge.engine import facts
from bridge.engine import state as engine_state
from bridge.engine import step as engine_step
from bridge.engine.facts import Concerns, Entry
from bridge.engine.state import Timer, Unit, empty
from bridge.engine.step import Unknown
from bridge.errors import refusal
from bridge.i18n import Line, line, word_in
from bridge.rulesets.common.battery import PACK, pack_name
from bridge.rulesets.common.setup import Model, Setup, VehicleSpec
from bridge.rulesets.common.terms import Level, label
from bridge.schema import fold


@dataclass(frozen=True, kw_only=True)
class Vehicle:
    spec: VehicleSpec
    model: Model
    id: str
    name: str
    level: Level = "unknown"
    unplugged: bool = False
    likely_pack: str | None = None  # by its voltage, where none is listed or the listed one cannot give it
    bound_ms: int | None = None
    away: Literal["repairing", "swapping"] | None = None
    repair: Timer | None = None  # the end of the one under way
    broken_down: bool = False
    unlocked: bool = False

    @property
    def side(self) -> str:
        return self.spec.side

    @property
    def status(self) -> str:
        return self.away or ("broken_down" if self.broken_down else "active")

    @property
    def is_out(self) -> bool:
        """For the rest of the match."""
        return self.status in ("eliminated", "captured")

    @property
    def times_destroyed(self) -> int:
        return int(self.status == "eliminated")

    @property
    def armed(self) -> bool:
        """Whether it was built with a gun, be that working or not."""
        return True

    @property
    def turreted(self) -> bool:
        return True

    def changed(self, **changes: Any) -> Self:
        """As `dataclasses.replace`, which is too slow for the several calls that each hit makes."""
        other = object.__new__(type(self))
        object.__setattr__(other, "__dict__", self.__dict__ | changes)
        return other


V = TypeVar("V", bound=Vehicle, default=Any)


@dataclass(kw_only=True)
class State(engine_state.State, Generic[V]):
    setup: Setup
    vehicles: dict[str, V] = field(init=False)  # each copy has its own, which a step changes in place
    boards: Mapping[str, str] = empty()  # the vehicle that holds each board
    codes: Mapping[int, str] = empty()  # and each gun code
    notices: Mapping[tuple[object, ...], tuple[str, int]] = empty()  # of each kind: the latest entry, and the count
    holds: Mapping[str, str] = empty()  # the side that holds each objective

    def __post_init__(self) -> None:
        super().__post_init__()
        self.vehicles = {spec.id: self.new_vehicle(spec) for spec in self.setup.vehicles}
        if self.setup.free_for_all:
            self.score = dict.fromkeys(self.vehicles, 0)
        self.hidden |= {spec.id for spec in self.setup.vehicles if spec.hidden}
        self.index_electronics()

    def new_vehicle(self, spec: Any) -> V:
        """As it takes the field."""
        raise NotImplementedError

    def at(self, at_ms: int) -> Self:
        other = super().at(at_ms)
        other.vehicles = self.vehicles.copy()
        return other

    def units(self) -> Mapping[str, Unit]:
        return self.vehicles

    def keys_for(self, name: str | int) -> Iterator[str]:
        """A board's name and a gun's code stand for the vehicle that holds them."""
        yield from super().keys_for(name)
        if holder := self.boards.get(name) if isinstance(name, str) else self.codes.get(name):
            yield holder

    def fielded_sides(self) -> set[str]:
        return {vehicle.side for vehicle in self.vehicles.values()}

    def sum_up(self, side: str) -> str:
        """Its forces in a few words, for `tankbridge check`."""
        return counted(sum(vehicle.side == side for vehicle in self.vehicles.values()), "vehicle", "vehicles")

    def holder(self, board: str) -> V | None:
        return self.vehicles.get(self.boards.get(board, ""))

    def index_electronics(self) -> None:
        self.boards = {one.spec.board: one.id for one in self.vehicles.values() if one.spec.board}
        self.codes = {one.spec.code: one.id for one in self.vehicles.values() if one.spec.code}


class Details(facts.Details, total=False):
    """The results are counted from those of entries of the kinds `shot` and `hit`."""

    shooter: str | None
    target: str
    zone: str
    calibre: str | None
    damage: int
    fate: str | None  # set if the hit put its target out of the fight
    shot: str  # the entry of a hit's shot
    apart_s: float  # from its shot, where that was declared outside the pairing window
    zones: list[str]  # all that it lit, if several
    same_as: str  # the entry that has already reported this hit
    candidates: list[str]
    level: Level
    mv: int
    about: str
    count: int
    objective: str


def details_of(entry: Entry) -> Details:
    return cast(Details, entry.details)


class Step(engine_step.Step, Generic[V]):
    state: State[V]
    setup: Setup
    details: Details
    attacker: str | None = None  # the side whose fire this step is about, once that is known
    # For the text of a correction: the fields that hold ids, and the tables of texts that have the others' words.
    naming_fields: ClassVar[tuple[str, ...]] = ("target", "shooter", "vehicle", "units", "objective")
    word_tables: ClassVar[Mapping[str, tuple[str, ...]]] = {"clear": ("field",)}

    def vehicle(self, vehicle_id: str) -> V:
        """The vehicle as it now is. The entry is from here on about it."""
        if (found := self.state.vehicles.get(vehicle_id)) is None:
            raise Unknown.among("vehicle", vehicle_id, self.state.vehicles)
        if vehicle_id not in self.subjects:
            self.subjects += (vehicle_id,)
        return found

    def put(self, vehicle: V) -> None:
        self.state.vehicles[vehicle.id] = vehicle

    def opponent(self, side: str) -> str:
        """For a rule that has no meaning with more than two sides."""
        if len(self.state.score) != 2:
            raise refusal("two_sides")
        first, second = self.state.score
        return second if side == first else first

    def scorer(self, victim: str) -> str | None:
        """Who scores for harm to the side `victim`: of two sides the other, whoever fired; of more, the attacker."""
        if len(self.state.score) == 2:
            return self.opponent(victim)
        return None if self.attacker == victim else self.attacker

    def is_spared(self, victim: str) -> bool:
        """Whether the fire is known to be from that same side, in a match where that does nothing."""
        return self.attacker == victim and not self.setup.rules.friendly_fire

    def score_against(self, victim: str, points: int) -> None:
        if side := self.scorer(victim):
            self.award(side, points)

    def subject(self, concerns: Concerns, at_ms: int) -> str | Line | None:
        if concerns.subject in self.state.vehicles:
            return self.vehicle(concerns.subject).name
        if not concerns.board:
            return None
        if objective := self.setup.objective_with(concerns.board):
            return label(objective.id, objective.name)
        if holder := self.state.holder(concerns.board):
            if (holder.bound_ms or 0) <= at_ms:
                return self.vehicle(holder.id).name
            self.mention(holder.id)  # a hidden vehicle's board is a secret too
        return line("cited.board", board=concerns.board)

    def word_for(self, field: str, value: str) -> str | Line:
        key = fold(value)
        if field in self.naming_fields:
            return self.name_of(key) or line("absent.unit")
        if field == "model" and key in self.setup.models:
            title = self.setup.models[key].title
            return word_in(["ui.model"], title) or title
        if field == "battery":
            return pack_name(key) if PACK.fullmatch(key) else line("ui.electronics.pack_off")
        return word_in(self.word_tables.get(field, ()), key) or super().word_for(field, value)

    def name_of(self, key: str) -> str | None:
        names = {one.id: label(one.id, one.name) for one in self.setup.objectives}
        return unit.name if (unit := self.state.units().get(key)) else names.get(key)


def counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"

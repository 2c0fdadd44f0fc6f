"""Shots and hits, whether a board reported them or the referee did. Boards and codes stand for their holders."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field

from bridge.engine.facts import Concerns, Event, Lane, Reported
from bridge.rulesets.common.state import State, Step, V
from bridge.rulesets.common.terms import Calibre, Shell, Zone
from bridge.schema import Name, fold

# The timeline's lanes. The light on one board has the lane ("plain", BOARD) as well.
SHOTS, NAMED_HITS, NAMELESS_HITS = ("shots",), ("named",), ("nameless",)
REPAIR_CODE = "repair"  # a board reports it as a hit, but it is no gun's
NAMED_LIGHT = ("named light",)  # plain light whose shooter the referee has named


def sensor_lane(board: str, zone: Zone) -> Lane:
    """Every report of plain light from one sensor."""
    return "plain", board, zone


class Gunfire(Event):
    shell: Shell | None = None

    def counter_sent(self) -> int | None:
        """The gun's count of its shots, where the report carries it."""
        return None

    def codes_carried(self) -> tuple[str, ...]:
        """Those that a gun sent or a sensor saw, where the report says."""
        return ()

    def fired_by(self, state: State[V]) -> V | None:
        raise NotImplementedError


class Shot(Gunfire):
    vehicle: Name | None = None

    def concerns(self) -> Concerns:
        return Concerns(self.vehicle)

    def lanes(self, *, void: bool = False) -> tuple[Lane, ...]:
        return () if void else (SHOTS,)

    def fired_by(self, state: State[V]) -> V | None:
        return state.vehicles.get(self.vehicle or "")


class Hit(Gunfire):
    target: Name | None = None
    zone: Zone | None = None
    shooter: Name | None = Field(None, description="The vehicle that fired.")
    calibre: Calibre | None = Field(None, description="In place of `shooter`, if that is unknown.")

    def concerns(self) -> Concerns:
        return Concerns(self.target, (self.shooter,))

    def fired_by(self, state: State[V]) -> V | None:
        return state.vehicles.get(self.shooter or "")

    @property
    def zones_lit(self) -> tuple[Zone, ...]:
        return (self.zone,) if self.zone else ()

    def struck(self, state: State) -> str | None:
        """The id of its target."""
        return self.target


class BoardShot(Reported, Shot):
    """A ruleset adds `fire`."""

    do = "board_shot"

    counter: int | None = None
    vehicle: Name | None = Field(None, description="Set by the referee, in place of the board's holder.")
    codes: tuple[str, ...] = ()
    untimed: bool = Field(False, description="It is from a power-up whose clock was never learnt.")

    @classmethod
    def amendable(cls) -> tuple[str, ...]:
        return "vehicle", "shell"

    def concerns(self) -> Concerns:
        return Concerns(self.vehicle, board=self.board)

    def lanes(self, *, void: bool = False) -> tuple[Lane, ...]:
        return super().lanes(void=void or self.untimed)

    def codes_carried(self) -> tuple[str, ...]:
        return self.codes

    def counter_sent(self) -> int | None:
        return self.counter

    def fired_by(self, state: State[V]) -> V | None:
        return state.vehicles.get(self.vehicle) if self.vehicle else state.holder(self.board)

    def apply(self, step: Step) -> None:
        step.kind = "shot"
        if not (shooter_id := self.vehicle or step.state.boards.get(self.board)):
            step.standing = "nothing"
            step.say("shot.unbound", board=self.board)
        elif self.untimed:
            step.standing = "nothing"
            step.say("shot.untimed", shooter=step.vehicle(shooter_id).name)
        else:
            self.fire(step, step.vehicle(shooter_id))

    def fire(self, step: Any, shooter: Any) -> None:
        raise NotImplementedError


class BoardHit(Reported, Hit):
    """`target` and `shooter` are the referee's; `board` and `shooter_code` are the board's. A ruleset adds `strike`."""

    do = "board_hit"
    alternatives = ("shooter", "calibre", "shooter_code")

    zone: Zone
    zones: tuple[Zone, ...] = ()
    code: str | None = None
    shooter_code: int | None = None
    counter: int | None = None
    driving: bool | None = None
    doubt: Literal["untimed", "twin"] | None = None

    @classmethod
    def amendable(cls) -> tuple[str, ...]:
        return tuple(Hit.model_fields)

    def amended(self, changes: Mapping[str, Any]) -> Self:
        """The referee's zone takes the place of all that the board reported."""
        hit = super().amended(changes)
        return hit.model_copy(update={"zones": ()}) if "zone" in map(fold, changes) else hit

    @property
    def zones_lit(self) -> tuple[Zone, ...]:
        return tuple(sorted({self.zone, *self.zones})) if self.zones else (self.zone,)

    def codes_carried(self) -> tuple[str, ...]:
        """None once the referee has named the shooter, since his word stands."""
        return (self.code,) if self.code and self.shooter is None else ()

    @property
    def is_named(self) -> bool:
        return self.shooter is not None or self.shooter_code is not None

    @property
    def is_plain_light(self) -> bool:
        return self.code == "plain" and not self.is_named and self.calibre is None

    def concerns(self) -> Concerns:
        return Concerns(self.target, (self.shooter, self.shooter_code), self.board)

    def lanes(self, *, void: bool = False) -> tuple[Lane, ...]:
        if self.doubt == "untimed" or self.code == REPAIR_CODE:
            return ()
        nameless = () if self.is_named or self.calibre else (NAMELESS_HITS,)
        named = (NAMED_HITS,) if self.is_named and not void else ()
        # Nothing pairs with a void hit, but its entry still looks ahead, and is replayed like any other.
        if self.code != "plain":
            return *nameless, *named
        sensors = [sensor_lane(self.board, zone) for zone in self.zones_lit]
        # Light that the referee has given a gun stays nearest to its shot, or the next report would score as well.
        light = () if void else (("plain", self.board),)
        return *nameless, *named, *light, *sensors, *((NAMED_LIGHT,) if self.shooter else ())

    def counter_sent(self) -> int | None:
        return self.counter

    def fired_by(self, state: State[V]) -> V | None:
        return state.vehicles.get(self.shooter or state.codes.get(self.shooter_code or 0, ""))

    def struck(self, state: State) -> str | None:
        return self.target or state.boards.get(self.board)

    def apply(self, step: Step) -> None:
        step.kind = "hit"
        if not (target_id := self.struck(step.state)):
            step.standing = "nothing"
            return step.say("hit.unbound", board=self.board, zone=self.zone)
        target = step.vehicle(target_id)
        if self.code == REPAIR_CODE:
            step.kind = "repair"
            return self.mend(step, target)
        shooter_id = self.shooter or step.state.codes.get(self.shooter_code or 0)
        return self.strike(step, target, step.vehicle(shooter_id) if shooter_id else None)

    def mend(self, step: Any, target: Any) -> None:
        """For a game that has infrared repair."""
        step.standing = "nothing"
        step.say("repair.no_beams", vehicle=target.name)

    def strike(self, step: Any, target: Any, shooter: Any) -> None:
        raise NotImplementedError

"""Objectives: who holds each, what that pays, and the beacon by which a shot takes one."""

from typing import NamedTuple

from pydantic import Field

from bridge.engine import secrets
from bridge.engine.facts import Event
from bridge.engine.step import Unknown
from bridge.rulesets.common import gunfire
from bridge.rulesets.common.actions import UNTIL_THE_END, Action
from bridge.rulesets.common.pairing import candidates
from bridge.rulesets.common.setup import Model, Objective, VehicleSpec
from bridge.rulesets.common.state import State, Step, Vehicle
from bridge.rulesets.common.terms import label
from bridge.schema import Name, construct


class Payday(NamedTuple):
    """The end of a hold's next period."""

    taken_by: str  # the entry
    period: int
    due_ms: int
    objective: Objective
    kind: str = "objective"

    @property
    def id(self) -> str:
        return f"{self.taken_by}#{self.period}"

    def ring(self, step: Step) -> None:
        objective = self.objective
        side = step.state.holds[objective.id]
        step.award(side, 1)
        step.details["objective"] = objective.id
        step.say("objective.pays", objective=label(objective.id, objective.name), side=step.setup.side_name(side))
        step.set_timer(self._replace(period=self.period + 1, due_ms=self.due_ms + objective.period_ms))


class Hold(Action):
    """Says who holds an objective from now."""

    do = "hold"
    phases = UNTIL_THE_END

    objective: Name
    side: Name | None = Field(description="null is nobody.")

    def is_overtaken_by(self, other: Event) -> bool:
        return isinstance(other, Hold) and other.objective == self.objective and other.side != self.side

    def play(self, step: Step) -> None:
        objectives = {one.id: one for one in step.setup.objectives}
        if self.objective not in objectives:
            raise Unknown.among("objective", self.objective, objectives)
        _hand_over(step, objectives[self.objective], self.side and step.side(self.side))


class BoardHit(gunfire.BoardHit):
    """A board's hit, which may be on an objective's beacon."""

    def struck(self, state: State) -> str | None:
        if vehicle_id := super().struck(state):
            return vehicle_id
        return objective.id if (objective := state.setup.objective_with(self.board)) else None

    def apply(self, step: Step) -> None:
        objective = None if self.target else step.setup.objective_with(self.board)
        if objective is None:
            return super().apply(step)
        name, shooter = label(objective.id, objective.name), self._who_fired(step, objective)
        step.kind, step.standing = "aiming" if self.is_plain_light and not shooter else "hold", "nothing"
        step.details["objective"] = objective.id
        step.say("objective.hit_by" if shooter else "objective.hit", objective=name, shooter=shooter and shooter.name)
        if self.doubt or step.state.in_gap:
            return step.say(f"foul.{self.doubt or 'gap'}")
        if not step.state.in_play:
            return step.say("nothing.phase", phase=step.state.phase)
        if shooter is None:
            return step.say("objective.no_shooter")
        if shooter.is_out:
            return step.say("foul.cannot_fire", shooter=shooter.name, status=shooter.status)
        step.standing, step.details["shooter"] = "ok", shooter.id
        secrets.reveal(step, [shooter.id])
        return _hand_over(step, objective, shooter.side)

    def _who_fired(self, step: Step[Vehicle], objective: Objective) -> Vehicle | None:
        if self.shooter:
            return step.vehicle(self.shooter)
        shooter = self.fired_by(step.state)
        if not self.is_named and self.code != gunfire.REPAIR_CODE:
            beacon = Vehicle(spec=construct(VehicleSpec), model=construct(Model), id=objective.id, name="")
            shots = list(candidates(step, beacon, plain_on=self.board if self.is_plain_light else None))
            shooter = shots[0].shooter if len(shots) == 1 else None
        return shooter and step.vehicle(shooter.id)


def next_payday(state: State, objective_id: str) -> Payday | None:
    return next((one for one in state.timers if isinstance(one, Payday) and one.objective.id == objective_id), None)


def _hand_over(step: Step, objective: Objective, side: str | None) -> None:
    state, name = step.state, label(objective.id, objective.name)
    step.details["objective"] = objective.id
    said = {"objective": name, "side": side and step.setup.side_name(side)}
    if state.holds.get(objective.id) == side:
        step.standing = "nothing"
        return step.say("objective.kept" if side else "objective.free", **said)
    if payday := next_payday(state, objective.id):
        step.cancel_timer(payday.id)
    state.holds = {one: holder for one, holder in {**state.holds, objective.id: side}.items() if holder}
    if side:
        step.set_timer(Payday(step.id, 1, state.clock_ms + objective.period_ms, objective))
    return step.say("objective.taken" if side else "objective.free", **said)

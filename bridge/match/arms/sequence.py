"""Whose time it is. These clocks only advise, so they ring no timer and make no entry when they run out."""

from bridge.match.arms.forces import Aim, Spell
from bridge.match.step import Step


def interrupt(step: Step, kind: str, side: str | None, seconds: float) -> None:
    """Starts a spell during which the turn's own time stands still."""
    carry_on(step)
    now_ms, length_ms = step.field.clock_ms, round(seconds * 1000)
    _move_turn(step, length_ms)
    step.field.forces = step.field.forces._replace(interlude=Spell(kind, side, length_ms, now_ms + length_ms))
    name = side and step.setup.side_name(side)
    step.say("turns.spell_for" if side else "turns.spell", kind=kind, side=name, seconds=length_ms / 1000)


def carry_on(step: Step) -> None:
    """Ends any interlude, and gives the turn back the time that it had."""
    if interlude := step.field.forces.interlude:
        _move_turn(step, -max(0, interlude.due_ms - step.field.clock_ms))
        step.field.forces = step.field.forces._replace(interlude=None)


def limit_aim(step: Step, range_m: float) -> None:
    """Gives the freeze that is beginning its limit."""
    field, limit_s = step.field, step.setup.turns.aim_limit_s(range_m)
    field.forces = field.forces._replace(aim=Aim(step.at_ms, field.clock_ms, round(limit_s * 1000)))
    step.say("turns.aim", seconds=limit_s)


def _move_turn(step: Step, by_ms: int) -> None:
    turn = step.field.forces.turn
    if turn and turn.due_ms > step.field.clock_ms:
        step.field.forces = step.field.forces._replace(turn=turn._replace(due_ms=turn.due_ms + by_ms))

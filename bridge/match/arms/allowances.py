"""How much of each kind of support a side has left."""

from bridge.errors import refusal
from bridge.match.field import Field
from bridge.match.step import Step
from bridge.rules.arms.support import Allowance, allowed


def left(field: Field, side: str) -> dict[Allowance, int]:
    """Of what is not here it has no limit."""
    changed = field.forces.left.get(side)
    return allowed(field.setup.allowances, side) if changed is None else dict(changed)


def set_left(step: Step, side: str, what: Allowance, count: int | None) -> None:
    forces, now = step.field.forces, left(step.field, side)
    if count is None:
        now.pop(what, None)
    else:
        now[what] = count
    step.field.forces = forces._replace(left={**forces.left, side: now})


def use(step: Step, side: str, what: Allowance, count: int = 1) -> None:
    if (before := left(step.field, side).get(what)) is None:
        return
    if count > before:
        raise refusal("allowance", side=step.setup.side_name(side), what=what, left=before)
    set_left(step, side, what, before - count)
    step.say("allowances.left", what=what, left=before - count)

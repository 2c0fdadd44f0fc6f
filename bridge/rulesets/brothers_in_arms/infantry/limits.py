"""What happens where a command would pass one of the book's limits, and the referee may know better."""

from typing import Annotated

from pydantic import Field, StrictBool

from bridge.engine.step import Pending
from bridge.errors import Refused
from bridge.i18n import Line, line
from bridge.rulesets.brothers_in_arms.infantry.state import Step

Allow = Annotated[StrictBool | None, Field(description="The referee's answer, where it asks whether it counts.")]


def require_allowed(step: Step, allow: bool | None, reason: Line) -> None:
    """Goes on only once the referee has allowed it. Until then the entry has no effect."""
    if allow is None:
        step.needs, step.lines = "allow", [line("dice.waiting", do=step.do), reason, line("ask.allow")]
        raise Pending
    if not allow:
        raise Refused(line("nothing.denied"))
    step.lines += reason, line("hit.allowed")

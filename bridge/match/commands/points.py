"""Points that the referee gives or takes."""

from pydantic import Field

from bridge.match.facts import Command
from bridge.match.step import Step
from bridge.schema import Name, Text


class Points(Command):
    """A bonus or, if negative, a penalty."""

    do = "points"

    side: Name
    points: int = Field(ge=-100_000, le=100_000, strict=True)
    reason: Text

    def apply(self, step: Step) -> None:
        step.award(step.side(self.side), self.points)
        key = "points.bonus" if self.points >= 0 else "points.penalty"
        step.say(key, side=step.setup.side_name(self.side), n=abs(self.points), reason=self.reason)

"""Starting and stopping: the match's phases, and the emergency stop."""

from typing import ClassVar, NamedTuple

from pydantic import StrictBool

from bridge.errors import refusal
from bridge.match.arms.reckoning import final_count, opening_count
from bridge.match.arms.sequence import limit_aim
from bridge.match.citing import note_clock_start
from bridge.match.facts import Command
from bridge.match.repair import break_down_if_flat
from bridge.match.step import Step
from bridge.rules.terms import Phase


class TimeUp(NamedTuple):
    id: str
    due_ms: int
    kind: str = "time_up"

    def ring(self, step: Step) -> None:
        step.say("clock.time_up", minutes=self.due_ms / 60_000)


class PhaseChange(Command):
    allowed_in: ClassVar[tuple[Phase, ...]]
    leads_to: ClassVar[Phase]

    def apply(self, step: Step) -> None:
        if step.field.phase not in self.allowed_in:
            raise refusal("phase", phase=step.field.phase)
        step.field.phase, step.field.gap_until_ms = self.leads_to, None
        if self.leads_to == "running":
            note_clock_start(step.field)
        step.say(f"clock.{self.do}")
        for vehicle_id in step.field.vehicles:
            break_down_if_flat(step, vehicle_id)


class Start(PhaseChange):
    """Begins the battle."""

    do = "start"
    allowed_in = ("setup",)
    leads_to = "running"

    def apply(self, step: Step) -> None:
        super().apply(step)
        opening_count(step)
        if minutes := step.setup.time_limit_minutes:
            step.set_timer(TimeUp(f"{step.id}#time", round(minutes * 60_000)))


class Pause(PhaseChange):
    """Stops the clock. Hits score nothing."""

    do = "pause"
    allowed_in = ("running", "frozen")
    leads_to = "paused"


class Freeze(PhaseChange):
    """Stops the clock and all tracks while someone aims. Hits score."""

    do = "freeze"
    allowed_in = ("running",)
    leads_to = "frozen"

    def apply(self, step: Step) -> None:
        super().apply(step)
        if step.field.forces.turn:
            limit_aim(step, range_m=0)


class Resume(PhaseChange):
    """Ends a pause or a freeze."""

    do = "resume"
    allowed_in = ("paused", "frozen")
    leads_to = "running"


class End(PhaseChange):
    """Ends the battle. The side with the most points wins."""

    do = "end"
    allowed_in = ("running", "frozen", "paused")
    leads_to = "ended"

    def apply(self, step: Step) -> None:
        super().apply(step)
        final_count(step)
        low, high = sorted(step.field.score.values())
        winner = step.field.winner and step.setup.side_name(step.field.winner)
        step.say("clock.winner" if winner else "clock.draw", side=winner, high=high, low=low)


class Halt(Command):
    """The emergency stop. This only logs it: the latch is the daemon's, where no correction can release it."""

    do = "halt"

    on: StrictBool

    @classmethod
    def amendable(cls) -> tuple[str, ...]:
        return ()

    def apply(self, step: Step) -> None:
        step.say("halt.on" if self.on else "halt.off")

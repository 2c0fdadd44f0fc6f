"""Turns and aiming limits. They advise the players, and block nothing."""

from pydantic import Field

from bridge.errors import refusal
from bridge.match.arms import sequence
from bridge.match.arms.forces import Spell
from bridge.match.commands.arms.action import Action
from bridge.match.step import Step, Unknown
from bridge.rules.arms.odds import Metres
from bridge.schema import Name


class Turn(Action):
    """Begins the next turn. The attacker has the first, and then the sides alternate."""

    do = "turn"

    side: Name | None = Field(None, description="Whose it is, if not the next in order.")
    vehicles: int | None = Field(None, ge=1, le=99, description="How many move, in a turn of vehicles alone.")

    def play(self, step: Step) -> None:
        setup, forces = step.setup, step.field.forces
        last = forces.turn and forces.turn.side
        side = step.side(self.side or (setup.opponent(last) if last else setup.attacker or setup.sides[0]))
        length_ms, number = round(setup.turns.length_s(self.vehicles) * 1000), forces.turns_taken + 1
        turn = Spell("vehicles" if self.vehicles else "turn", side, length_ms, step.field.clock_ms + length_ms)
        step.field.forces = forces._replace(turns_taken=number, turn=turn, interlude=None)
        step.say("turns.begins", number=number, side=step.setup.side_name(side), seconds=length_ms / 1000)


class StartTimer(Action):
    """Interrupts the turn with one of the book's timers, such as `counter_move` or `combat`."""

    do = "timer"

    what: Name
    side: Name | None = Field(None, description="Whose time it is. A counter-move is the waiting side's.")

    def play(self, step: Step) -> None:
        timers, turn = step.setup.turns.timers, step.field.forces.turn
        if self.what not in timers:
            raise Unknown.among("timer", self.what, timers)
        side = self.side and step.side(self.side)
        if side is None and self.what == "counter_move" and turn and turn.side:
            side = step.setup.opponent(turn.side)
        sequence.interrupt(step, self.what, side, timers[self.what])


class CarryOn(Action):
    """Ends an interruption early. The turn goes on with the time that it had left."""

    do = "carry_on"

    def play(self, step: Step) -> None:
        if step.field.forces.interlude is None:
            raise refusal("no_interlude")
        sequence.carry_on(step)
        step.say("turns.carry_on")


class TakeAim(Action):
    """An aiming freeze with its limit in real seconds, which depends on the range. `resume` ends it."""

    do = "aim"

    range_m: Metres = 0

    def play(self, step: Step) -> None:
        step.field.phase = "frozen"
        step.say("clock.freeze")
        sequence.limit_aim(step, self.range_m)

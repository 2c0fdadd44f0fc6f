"""Handicaps and flags."""

from pydantic import Field, StrictBool

from bridge.errors import refusal
from bridge.match.arms import troops
from bridge.match.arms.forces import Flag
from bridge.match.commands.arms.action import UNTIL_THE_END, Action
from bridge.match.step import Step, Unknown
from bridge.rules.terms import Points, SoldierId
from bridge.schema import Name


class Handicap(Action):
    """Gives the enemy points for what a side has prepared before the battle."""

    do = "handicap"
    phases = UNTIL_THE_END

    side: Name = Field(description="The side that prepared it.")
    what: Name = Field(description="`site`, `camouflage`, `defences` or `bunker`.")
    count: int = Field(1, ge=1, le=99)
    secret: StrictBool = Field(False, description="The points stay off the public score until it is revealed.")

    def is_secret(self) -> bool:
        return self.secret

    def play(self, step: Step) -> None:
        handicaps = step.setup.scoring.handicaps
        if (each := handicaps.get(self.what)) is None:
            raise Unknown.among("handicap", self.what, handicaps)
        step.award(step.setup.opponent(step.side(self.side)), self.count * each)
        step.say("scoring.handicap", side=step.setup.side_name(self.side), what=self.what, count=self.count, each=each)


class CarryFlag(Action):
    """Names the officer or the vehicle that carries a side's flag."""

    do = "flag"
    phases = UNTIL_THE_END

    bearer: SoldierId

    def play(self, step: Step) -> None:
        if self.bearer in step.field.vehicles:
            vehicle = step.vehicle(self.bearer)
            name, side = vehicle.name, vehicle.spec.side
        else:
            man = troops.ready(step, self.bearer)
            name, side = man.name, man.side
            if man.rank != "officer":
                raise refusal("flag_bearer", man=name)
        _put(step, side, Flag(self.bearer))
        step.say("scoring.flag", side=step.setup.side_name(side), bearer=name)


class TakeFlag(Action):
    """A side takes the enemy's flag. The book's bonus is the value of a tank, or of six men."""

    do = "take_flag"

    side: Name = Field(description="The side that takes it.")
    points: Points

    def play(self, step: Step) -> None:
        loser = step.setup.opponent(step.side(self.side))
        _put(step, loser, Flag(None, taken=True))
        step.award(self.side, self.points)
        step.say("scoring.flag_taken", side=step.setup.side_name(self.side), loser=step.setup.side_name(loser))


def _put(step: Step, side: str, flag: Flag) -> None:
    forces = step.field.forces
    if side in forces.flags and forces.flags[side].taken:
        raise refusal("flag_taken", side=step.setup.side_name(side))
    step.field.forces = forces._replace(flags={**forces.flags, side: flag})

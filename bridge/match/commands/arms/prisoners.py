"""Surrender, release, and the penalty for running a man down."""

from pydantic import Field, StrictBool

from bridge.errors import refusal
from bridge.match import secrets
from bridge.match.arms import casualties, troops
from bridge.match.arms.ranges import require_within
from bridge.match.commands.arms.action import Action, Names
from bridge.match.step import Step
from bridge.rules.arms.odds import Metres


class Surrender(Action):
    """Men give themselves up. Each scores his value now, and again at the end if he is still held."""

    do = "surrender"

    men: Names = Field(min_length=1, description="Soldiers, or whole squads.")
    forced: StrictBool = Field(False, description="Their kit then goes to the enemy; otherwise they destroy it.")
    range_m: Metres | None = Field(None, description="From the tank that forces it, if one does.")

    def play(self, step: Step) -> None:
        scoring = step.setup.scoring
        if not (men := [man for man in troops.men(step, self.men) if not man.fate and man.rank != "horse"]):
            raise refusal("nobody")
        side = men[0].side
        if stranger := next((man for man in men if man.side != side), None):
            raise refusal("other_side", man=stranger.name)
        require_within(self.range_m, scoring.surrender_m)
        step.say(
            "prisoners.forced" if self.forced or self.range_m is not None else "prisoners.chosen",
            side=step.setup.side_name(side),
        )
        for man in men:
            casualties.take_prisoner(step, man)
        held = sum(man.fate == "prisoner" and man.side == side for man in troops.all_men(step.field))
        step.say("prisoners.guards", held=held, guards=scoring.guards(held))
        secrets.reveal(step, [man.squad for man in men])
        if len(men) >= scoring.prisoners_who_talk:
            step.say("prisoners.talk", side=step.setup.side_name(side))
            field = step.field
            secrets.reveal(step, [key for key in field.hidden if (unit := field.unit(key)) and unit.side == side])


class Free(Action):
    """Prisoners are freed, and need `rearm`. The enemy keeps the points for taking them."""

    do = "free"

    men: Names = Field(min_length=1, description="Soldiers, or whole squads.")

    def play(self, step: Step) -> None:
        if not (men := [man for man in troops.men(step, self.men) if man.fate == "prisoner"]):
            raise refusal("no_prisoners")
        step.say("prisoners.freed", men=[man.name for man in men])
        troops.put(step, *(man._replace(fate=None, aboard=None) for man in men))


class RunOver(Action):
    """A tank runs down, or otherwise kills on purpose, men whom it should have taken prisoner."""

    do = "run_over"

    men: Names = Field(min_length=1, description="Soldiers, or whole squads.")

    def play(self, step: Step) -> None:
        times = step.setup.scoring.penalty_times
        for man in troops.men(step, self.men):
            troops.require(man, "fit", "wounded", "healing", "prisoner")
            step.say("prisoners.run_over", man=man.name, times=times, value=man.value)
            step.award(step.setup.opponent(man.side), -times * man.value)
            step.cancel_timer(man.cure)
            troops.put(step, man._replace(fate="dead", cure=None, job=None))
            secrets.reveal(step, [man.squad])

"""Observers, the barrage, and area damage to vehicles."""

from typing import Annotated

from pydantic import Field, StrictBool

from bridge.engine.facts import Command, Concerns
from bridge.errors import refusal
from bridge.i18n import line
from bridge.rulesets.brothers_in_arms.artillery.state import Step
from bridge.rulesets.brothers_in_arms.artillery.tables import BlastSource, blast_effect, take_blast
from bridge.rulesets.brothers_in_arms.infantry import troops
from bridge.rulesets.brothers_in_arms.infantry.actions import DiceAction, require_within
from bridge.rulesets.brothers_in_arms.infantry.dice import Roller
from bridge.rulesets.brothers_in_arms.infantry.limits import Allow, require_allowed
from bridge.rulesets.brothers_in_arms.infantry.support import use_allowance
from bridge.rulesets.brothers_in_arms.tanks.hits import inflict, nothing
from bridge.rulesets.brothers_in_arms.terms import Count, Die, Metres, SoldierId
from bridge.rulesets.brothers_in_arms.turns import clocks
from bridge.rulesets.common.actions import UNTIL_THE_END, Action
from bridge.schema import Name


class Blast(Command):
    """A vehicle stands in a square where a shell or a bomb falls."""

    do = "blast"

    target: Name
    source: BlastSource
    covered: Annotated[float, Field(ge=0, le=1)] = Field(description="How much of the vehicle is in the square.")
    engine: StrictBool = Field(False, description="That includes its engine.")

    def concerns(self) -> Concerns:
        return Concerns(self.target)

    def apply(self, step: Step) -> None:
        target, share = step.vehicle(self.target), step.setup.artillery.share(self.covered)
        step.details.update({"target": target.id, "source": self.source})
        said = line("blow.blast", source=self.source, target=target.name, share=share)
        if not step.state.in_play:
            return nothing(step, said, line("nothing.phase", phase=step.state.phase))
        if not target.is_target:
            return nothing(step, said, line("nothing.no_target", target=target.name, status=target.status))
        effect = blast_effect(step.setup.blasts[self.source], target.model, share, engine=self.engine)
        return inflict(step, said, target.id, take_blast(step.setup, target.model, target.condition, effect))


class Observe(Action):
    """Posts a side's observer, in secret. Its barrages then last only as long as he does."""

    do = "observe"
    phases = UNTIL_THE_END

    soldier: SoldierId
    range_m: Metres | None = Field(None, description="From him to the target.")
    high: StrictBool = Field(False, description="He is on a hill or a roof.")

    def concerns(self) -> Concerns:
        return Concerns(others=[self.soldier])

    def is_secret(self) -> bool:
        return True

    def play(self, step: Step) -> None:
        man, infantry = troops.ready(step, self.soldier), step.setup.infantry
        if man.rank == "private":
            raise refusal("observer_rank", man=man.name)
        require_within(self.range_m, infantry.observer_high_m if self.high else infantry.observer_m)
        step.state.observers = {**step.state.observers, man.side: man.id}
        step.say("barrage.observer", man=man.name, side=step.setup.side_name(man.side))


class Barrage(DiceAction):
    """Opens a barrage with its first salvo, whose squares the dice choose."""

    do = "barrage"

    side: Name
    guns: Count = 2
    range_m: Metres | None = Field(None, description="From the guns to the target, if they are on the field.")
    howitzers: StrictBool = Field(False, description="They can fire at high angles, and so from nearer.")
    radio: StrictBool = Field(True, description="If the observer can only signal, a die rules out some squares.")
    allow: Allow = None

    def throw(self, step: Step, roller: Roller) -> None:
        table, side = step.setup.artillery, step.side(self.side)
        if self.guns < table.least_guns:
            raise refusal("too_few_guns", least=table.least_guns)
        from_m = table.howitzers_from_m if self.howitzers else table.from_m
        if self.range_m is not None and self.range_m < from_m:
            raise refusal("too_near", range_m=self.range_m, from_m=from_m)
        step.say("barrage.opens", side=step.setup.side_name(side), guns=self.guns)
        use_allowance(step, side, "barrages")
        if fired := step.state.salvos.get(side):
            require_allowed(step, self.allow, line("foul.salvos_left", n=table.salvos - fired))
        ruled_out = 0
        if not self.radio:
            throw = roller.throw(1, line("throw.signals"))
            step.say("barrage.signals", throw=throw.shown, n=(ruled_out := throw.total))
        outer, inner = (roller.throw(1, line("throw.square", band=band)).total for band in ("outer", "inner"))
        if outer <= ruled_out:
            step.say("barrage.off_target", square=outer)
        _land_salvo(step, side, 1, outer if outer > ruled_out else None, inner)


class Salvo(Action):
    """The next salvo of a barrage, on squares that the observer chooses."""

    do = "salvo"

    side: Name
    outer: Die
    inner: Die

    def play(self, step: Step) -> None:
        if (fired := step.state.salvos.get(step.side(self.side))) is None:
            raise refusal("no_barrage", side=step.setup.side_name(self.side))
        _land_salvo(step, self.side, fired + 1, self.outer, self.inner)


def _land_salvo(step: Step, side: str, salvo: int, outer: int | None, inner: int) -> None:
    table = step.setup.artillery
    # Not through `troops.soldier`, which would make this entry as secret as he is.
    observer = next((man for man in troops.all_men(step.state) if man.id == step.state.observers.get(side)), None)
    if observer and observer.status != "fit":
        raise refusal("observer_out", side=step.setup.side_name(side))
    squares = [(band, square) for band, square in (("outer", outer), ("inner", inner)) if square]
    step.details["squares"] = [{"band": band, "square": square} for band, square in squares]
    said = [line("grid.square", band=band, square=square) for band, square in squares]
    step.say("barrage.salvo", side=step.setup.side_name(side), salvo=salvo, salvos=table.salvos, squares=said)
    others = {one: fired for one, fired in step.state.salvos.items() if one != side}
    step.state.salvos = others | ({side: salvo} if salvo < table.salvos else {})
    clocks.interrupt(step, "reaction", step.opponent(side), table.reaction_s)


EVENTS = (Blast, Observe, Barrage, Salvo)

"""What the arms' commands have in common."""

from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool

from bridge.errors import refusal
from bridge.match import secrets
from bridge.match.cup import Cup
from bridge.match.facts import Command
from bridge.match.step import Step
from bridge.rules.arms.explosions import Centimetres
from bridge.rules.terms import Dice, Phase, SoldierId
from bridge.schema import Strict

IN_PLAY: tuple[Phase, ...] = ("running", "frozen")
UNTIL_THE_END: tuple[Phase, ...] = ("setup", "running", "frozen", "paused")
MAX_NAMED = 100


class Action(Command):
    """A subclass says in `play` what it does. The entry then closes with the points that it brought."""

    phases: ClassVar[tuple[Phase, ...]] = IN_PLAY

    def apply(self, step: Step) -> None:
        if self.is_secret():
            secrets.hide(step, secrets.own_key(step))
        if step.field.phase not in self.phases:
            raise refusal("phase", phase=step.field.phase)
        self.play(step)
        for side, points in step.points.items():
            step.say("tally.gains" if points >= 0 else "tally.loses", side=step.setup.side_name(side), n=abs(points))

    def is_secret(self) -> bool:
        """Whether its entry is for the referee alone, whatever it names."""
        return False

    def play(self, step: Step) -> None:
        raise NotImplementedError


class DiceAction(Action):
    dice: Dice = Field((), description="The club's own dice, in the order thrown. Left out, they are rolled.")

    def play(self, step: Step) -> None:
        cup = Cup(step, self.dice)
        self.throw(step, cup)
        cup.put_away()

    def throw(self, step: Step, cup: Cup) -> None:
        raise NotImplementedError


def opening(step: Step, key: str, /, **values: object) -> None:
    """Says what the entry is about, ahead of whatever checking it has already said."""
    step.say(key, **values)
    step.lines.insert(0, step.lines.pop())


class Target(Strict):
    soldier: SoldierId
    cover: StrictBool | None = Field(None, description="Left out, as the command says for all.")
    distance_cm: Centimetres = Field(0, description="From the centre of an explosion to his head or trunk.")


def _listed(given: Any) -> Any:
    return [given] if isinstance(given, str) else given


def _as_target(given: Any) -> Any:
    return {"soldier": given} if isinstance(given, str) else given


def _each_once(targets: tuple[Target, ...]) -> tuple[Target, ...]:
    names = [target.soldier for target in targets]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"{twice} is named twice: name each man once")
    return targets


Targets = Annotated[
    tuple[Annotated[Target, BeforeValidator(_as_target)], ...],
    Field(max_length=MAX_NAMED),
    BeforeValidator(_listed),
    AfterValidator(_each_once),
]
# Soldiers, or whole squads or vehicles, as the command says. One name may stand without its brackets.
Names = Annotated[tuple[SoldierId, ...], Field(max_length=MAX_NAMED), BeforeValidator(_listed)]

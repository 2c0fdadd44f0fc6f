"""Hiding a unit from the public, and showing it."""

from pydantic import Field, model_validator

from bridge.errors import refusal
from bridge.match import citing, secrets
from bridge.match.commands.arms.action import UNTIL_THE_END, Action, Names
from bridge.match.field import Unit
from bridge.match.step import Step, Unknown


def known_unit(step: Step, unit_id: str) -> Unit:
    field = step.field
    if (unit := field.unit(unit_id)) is None:
        raise Unknown.among("unit", unit_id, [*field.vehicles, *field.forces.squads, *field.forces.bunkers])
    if unit_id in field.vehicles:
        step.vehicle(unit_id)
    step.mention(unit_id)
    return unit


class Hide(Action):
    """Takes vehicles, squads or bunkers off the public pages. What those have already shown stays known."""

    do = "hide"
    phases = UNTIL_THE_END

    units: Names = Field(min_length=1)

    def play(self, step: Step) -> None:
        step.say("secrets.hidden", units=[known_unit(step, one).name for one in self.units])
        for unit_id in self.units:
            secrets.hide(step, unit_id)


class Reveal(Action):
    """Makes public some units, with their entries and points, or one secret entry, with all that it names."""

    do = "reveal"
    phases = UNTIL_THE_END

    units: Names = ()
    entry: str | None = Field(None, min_length=1, max_length=200)

    @model_validator(mode="after")
    def _names_something(self) -> "Reveal":
        if not self.units and self.entry is None:
            raise ValueError("say what to reveal: give units or entry")
        return self

    def play(self, step: Step) -> None:
        keys = {known_unit(step, one).id for one in self.units}
        if self.entry and (secret := step.field.secrets.get(self.entry)):
            keys |= secret.keys
            # A timer's entry has no record.
            if record := step.timeline.by_id.get(self.entry):
                step.say("secrets.entry_at", clock=citing.when(step.field, record))
            else:
                step.say("secrets.entry")
        if not keys & step.field.hidden:
            raise refusal("not_secret")
        secrets.reveal(step, keys)

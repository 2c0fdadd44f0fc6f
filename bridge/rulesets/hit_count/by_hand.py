"""The referee's commands."""

from typing import ClassVar, Literal

from pydantic import Field

from bridge.engine.facts import Command, Concerns
from bridge.errors import refusal
from bridge.i18n import line
from bridge.rulesets.common import roster
from bridge.rulesets.common.upkeep import VehicleCommand, cancel_repair
from bridge.rulesets.hit_count.hits import Blow, announce, dismiss, land, why_harmless
from bridge.rulesets.hit_count.lives import begin_repair, bring_back
from bridge.rulesets.hit_count.setup import MAX_HITS, ClassedFields, ClassedVehicleSpec
from bridge.rulesets.hit_count.state import Step
from bridge.schema import Name


class AddClassedVehicle(roster.AddVehicle, ClassedFields):
    """Hit-count: adds a vehicle, with the fields of the match file."""

    spec_type = ClassedVehicleSpec


class CountedHit(Command):
    """Hit-count: one hit that the referee saw."""

    do = "hit"
    force: ClassVar[Literal["hit", "knock_out"]] = "hit"

    target: Name
    shooter: Name | None = Field(None, description="The vehicle that fired.")

    def concerns(self) -> Concerns:
        return Concerns(self.target, (self.shooter,))

    def apply(self, step: Step) -> None:
        blow = Blow(step.vehicle(self.target), step.vehicle(self.shooter) if self.shooter else None, self.force)
        announce(step, blow)
        reason = why_harmless(step, blow) if step.state.in_play else line("nothing.phase", phase=step.state.phase)
        return dismiss(step, reason) if reason else land(step, blow)


class KnockOut(CountedHit):
    """Hit-count: the rest of a tank's hits at once."""

    do = "knock_out"
    force = "knock_out"


class RepairOneHit(VehicleCommand):
    """Hit-count: holds a damaged tank still for `repair_s`, and then takes off one hit."""

    do = "repair"

    def apply(self, step: Step) -> None:
        tank = self.subject(step, "active", "broken_down")
        if not tank.damage:
            raise refusal("nothing_to_repair", vehicle=tank.name)
        begin_repair(step, tank)


class SetCount(VehicleCommand):
    """Hit-count: brings the count in step with the tank's own. It scores nothing. A destroyed tank is back at once."""

    do = "set_count"

    hits_left: int = Field(ge=1, le=MAX_HITS, strict=True)

    def apply(self, step: Step) -> None:
        tank = self.subject(step, "active", "repairing", "swapping", "broken_down", "destroyed")
        hits = tank.figures.hits
        if self.hits_left > hits:
            raise refusal("too_many_hits", vehicle=tank.name, hits=hits)
        cancel_repair(step, tank.id)
        if tank.fate:
            bring_back(step, tank)
        tank = step.vehicle(tank.id).changed(damage=hits - self.hits_left)
        # If its own unit has counted a hit, it is no longer invulnerable.
        if tank.damage and tank.shield:
            step.cancel_timer(tank.shield.id)
            tank = tank.changed(shield=None)
            step.say("count.vulnerable", vehicle=tank.name)
        step.put(tank)
        step.say("count.set", vehicle=tank.name)
        step.say("count.left", n=self.hits_left, hits=hits)

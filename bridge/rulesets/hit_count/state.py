"""A tank at one moment of a hit-count match.

active --its last hit--> destroyed --respawn_s--> active, invulnerable --invulnerable_s--> active
   \\--its last hit of its last life--> eliminated
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from bridge.engine.state import Phase, Timer
from bridge.engine.step import Unknown
from bridge.rulesets.common import state as common
from bridge.rulesets.common.endings import end_if_due
from bridge.rulesets.common.terms import label
from bridge.rulesets.common.upkeep import break_down_if_flat
from bridge.rulesets.hit_count.setup import ClassedVehicleSpec, HitCountSetup, TankClass


class LastHit(NamedTuple):
    """The latest that counted."""

    entry: str
    at_ms: int
    clock_ms: int
    shooter: str | None
    counter: int | None  # of the shooter's shots


@dataclass(frozen=True, kw_only=True)
class Tank(common.Vehicle):
    class_name: str
    figures: TankClass
    damage: int = 0  # hits taken in this life
    deaths: int = 0
    fate: Literal["destroyed", "eliminated"] | None = None
    respawn: Timer | None = None
    shield: Timer | None = None  # the end of its invulnerability
    last_hit: LastHit | None = None

    @property
    def status(self) -> str:
        return self.fate or super().status

    @property
    def times_destroyed(self) -> int:
        return self.deaths

    @property
    def hits_left(self) -> int:
        return self.figures.hits - self.damage

    @property
    def is_target(self) -> bool:
        return not self.fate and self.away != "swapping"

    @property
    def turret(self) -> bool:
        return not (self.fate or self.broken_down)

    @property
    def gun(self) -> bool:
        return self.is_target and not self.broken_down


@dataclass(kw_only=True)
class State(common.State[Tank]):
    setup: HitCountSetup

    def new_vehicle(self, spec: ClassedVehicleSpec) -> Tank:
        model, classes = self.setup.models[spec.model], self.setup.rules.classes
        if (class_name := spec.class_ or model.class_) not in classes:
            raise Unknown.among("class", class_name, classes)
        name, figures = label(spec.id, spec.name), self.setup.figures(spec.model, class_name)
        return Tank(spec=spec, model=model, id=spec.id, name=name, class_name=class_name, figures=figures)

    def speed(self, tank: Tank) -> int:
        """The percent that the game allows it."""
        if tank.fate or tank.broken_down or tank.repair:
            return 0
        if not tank.damage:
            return 100
        rules = self.setup.rules
        return rules.slow_percent if tank.damage * 2 <= tank.figures.hits else rules.crawl_percent


class Step(common.Step[Tank]):
    state: State
    setup: HitCountSetup

    def phase_changed(self, before: Phase) -> None:
        for tank_id in self.state.vehicles:
            break_down_if_flat(self, tank_id)

    def after_event(self) -> None:
        end_if_due(self)

    def clock_in(self, seconds: float) -> int:
        return self.state.clock_ms + round(seconds * 1000)

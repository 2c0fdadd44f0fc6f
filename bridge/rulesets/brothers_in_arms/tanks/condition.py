"""The harm that a vehicle has taken, and what that leaves it able to do."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Annotated, Literal, NamedTuple

from bridge.rulesets.brothers_in_arms.tanks.tables import Model
from bridge.rulesets.brothers_in_arms.terms import Drive
from bridge.rulesets.common.ruleset import FULL_SPEED
from bridge.schema import Folded

Part = Annotated[Literal["track_left", "track_right", "engine", "engine_weak", "turret", "belly"], Folded]
TRACKS: frozenset[Part] = frozenset({"track_left", "track_right"})


class Condition(NamedTuple):
    damage: int = 0
    broken: frozenset[Part] = frozenset()
    fate: Literal["eliminated", "captured"] | None = None
    by_zone: Mapping[str, int] = MappingProxyType({})
    ruined: frozenset[Part] = frozenset()  # those of the broken parts that no repair mends

    @property
    def drive(self) -> Drive:
        if self.fate or "engine" in self.broken or "belly" in self.broken or self.broken >= TRACKS:
            return "none"
        if self.broken & TRACKS:
            return "pivot"
        return "crawl" if "engine_weak" in self.broken else "full"

    def speeds(self, crawl_percent: int) -> tuple[int, int]:
        """The percent that is left to each track."""
        speed = 0 if self.drive == "none" else crawl_percent if "engine_weak" in self.broken else FULL_SPEED
        return 0 if "track_left" in self.broken else speed, 0 if "track_right" in self.broken else speed

    def value_left(self, model: Model) -> int:
        return max(0, model.value - self.damage)

    def is_repairable(self, model: Model) -> bool:
        return not self.fate and self.damage <= model.repair_up_to

    @property
    def needs_repair(self) -> bool:
        return bool(self.damage or self.broken - self.ruined)

    def repaired(self, *, clears_damage: bool) -> "Condition":
        return (Condition(ruined=self.ruined) if clears_damage else self)._replace(broken=self.ruined)

    def lost(self, model: Model, fate: Literal["eliminated", "captured"]) -> "Condition":
        return self._replace(damage=max(self.damage, model.strength), fate=fate)

"""One vehicle at one moment of a match."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from bridge.engine.state import empty
from bridge.i18n import Line
from bridge.rulesets.brothers_in_arms.tanks.condition import Condition, Part
from bridge.rulesets.brothers_in_arms.tanks.tables import FULL_CREW, HouseRules, Load, Model, Service
from bridge.rulesets.brothers_in_arms.terms import Drive, Status
from bridge.rulesets.common import setup as common_setup
from bridge.rulesets.common import state as common
from bridge.rulesets.common.terms import Points, Shell, label


class VehicleFields(common_setup.VehicleFields):
    damage: Points = Field(0, description="Damage that it brings from an earlier battle.")
    broken: tuple[Part, ...] = Field((), description="Parts that it brings broken.")
    ammo: Load | None = Field(None, description="The rounds that it starts with, if not a full load.")


class VehicleSpec(VehicleFields, common_setup.VehicleSpec):
    pass


class Round(NamedTuple):
    """One firing of a gun, known from its shot, its hit, or both."""

    at_ms: int
    counter: int | None
    shell: Shell
    spent: bool  # false if the gun had no such round
    foul: Line | None  # why a hit by this round needs the referee's leave
    since_last_ms: int | None
    shot_id: str | None = None
    hit_id: str | None = None


@dataclass(frozen=True, kw_only=True)
class Vehicle(common.Vehicle):
    spec: VehicleSpec
    model: Model
    condition: Condition
    ap: int
    he: int
    moving: bool = False
    gun_lost_ms: int | None = None
    rounds: tuple[Round, ...] = ()  # the latest few, oldest first
    attackers: tuple[tuple[str, int], ...] = ()  # who has just hit it, and when
    sunlit_until_ms: Mapping[str, int] = empty()  # by zone: when it counts as clear, unless the sun is reported again
    service: Service = FULL_CREW
    bursts: tuple[str, ...] = ()  # the machine gun that spent each belt

    @classmethod
    def fielded(cls, spec: VehicleSpec, model: Model) -> "Vehicle":
        wrecked = spec.damage > 0 and spec.damage >= model.strength
        condition = Condition(spec.damage, frozenset(spec.broken), "eliminated" if wrecked else None)
        ammo = spec.ammo or model.ammo
        return cls(
            spec=spec,
            model=model,
            id=spec.id,
            name=label(spec.id, spec.name),
            condition=condition,
            ap=ammo.ap,
            he=ammo.he,
        )

    @property
    def armed(self) -> bool:
        return self.model.gun != "none"

    @property
    def turreted(self) -> bool:
        return self.model.turret

    @property
    def status(self) -> Status:
        return self.condition.fate or self.away or ("broken_down" if self.broken_down else "active")

    @property
    def is_target(self) -> bool:
        return not self.condition.fate and self.away != "swapping"

    @property
    def drive(self) -> Drive:
        return "none" if self.broken_down else self.condition.drive

    @property
    def turret(self) -> bool:
        return self.model.turret and not (self.condition.fate or self.broken_down or "turret" in self.condition.broken)

    @property
    def gun(self) -> bool:
        return self.model.gun != "none" and self.is_target and not (self.broken_down or self.service.silent)

    @property
    def belts(self) -> dict[str, int]:
        return {mount: self.model.belts - self.bursts.count(mount) for mount in self.model.machine_guns}

    def blinded(self, at_ms: int) -> list[str]:
        return sorted(zone for zone, until_ms in self.sunlit_until_ms.items() if at_ms <= until_ms)

    def reload_ms(self, rules: HouseRules) -> int:
        """0 is no limit, however few serve the gun."""
        at_best_ms = self.model.reload_ms(rules)
        return at_best_ms and at_best_ms + self.service.slower_ms

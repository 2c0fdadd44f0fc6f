"""Bullets and flame against soldiers, from a man or from a vehicle's machine gun."""

from collections.abc import Sequence

from pydantic import Field, StrictBool

from bridge.engine import secrets
from bridge.engine.facts import Concerns
from bridge.engine.step import Unknown
from bridge.errors import refusal
from bridge.i18n import line
from bridge.rulesets.brothers_in_arms.infantry import casualties, kit, troops
from bridge.rulesets.brothers_in_arms.infantry.actions import AtMen, Targets, say_first
from bridge.rulesets.brothers_in_arms.infantry.dice import Roller
from bridge.rulesets.brothers_in_arms.infantry.limits import Allow, require_allowed
from bridge.rulesets.brothers_in_arms.infantry.soldiers import Soldier
from bridge.rulesets.brothers_in_arms.infantry.state import Step
from bridge.rulesets.brothers_in_arms.infantry.tables import MACHINE_GUN, SmallArm
from bridge.rulesets.brothers_in_arms.terms import Band, Harm, Metres, SoldierId, furthest_m, row_at
from bridge.rulesets.common.upkeep import cancel_repair
from bridge.schema import Name


class Shooting(AtMen):
    targets: Targets = Field((), description="Everyone in the line of fire. With nobody, it only spends a burst.")
    range_m: Metres
    cover: StrictBool = Field(False, description="They are in cover, running or crawling.")
    suspected: StrictBool = Field(False, description="The shooter cannot see them.")
    deliberate: StrictBool | None = Field(None, description="A medic or prisoner was aimed at. Single shots are.")

    def shoot(
        self, step: Step, roller: Roller, side: str, arm: SmallArm, bands: Sequence[Band], *, burst: bool
    ) -> None:
        step.attacker = side
        men = [troops.soldier(step, target.soldier) for target in self.targets]
        if (band := row_at(bands, self.range_m)) is None:
            step.standing = "nothing"
            step.say("range.beyond", range_m=self.range_m, to_m=furthest_m(bands))
            return
        if not men:
            step.say("fire.nobody")
        meant = not burst if self.deliberate is None else self.deliberate
        for target, man in zip(self.targets, men, strict=True):
            if not casualties.can_be_hit(step, man):
                continue
            if casualties.is_in_bunker(step.state, man) and not burst and band != row_at(bands, 0):
                step.say("fire.slit", man=man.name)
                continue
            harm = _aim(step, roller, man, band)
            covered = self.is_covered(target)
            if harm and not arm.ignores_cover and (covered or casualties.is_sheltered(step.state, man)):
                harm = _through_cover(step, roller, man, harm)
            if harm:
                casualties.hurt(step, man.id, harm, meant_by=side if meant else None)


class Fire(Shooting):
    """A soldier shoots at other soldiers."""

    do = "fire"

    by: SoldierId
    weapon: Name | None = Field(None, description="Left out, the one that he shoots with.")
    burst: StrictBool = Field(False, description="More than one target is a burst in any case.")
    allow: Allow = None

    def concerns(self) -> Concerns:
        return Concerns(others=(self.by, *(target.soldier for target in self.targets)))

    def throw(self, step: Step, roller: Roller) -> None:
        infantry, man = step.setup.infantry, kit.open_fire(step, self.by)
        if any(target.soldier == man.id for target in self.targets):
            raise refusal("own_target", man=man.name)
        usual = infantry.weapons[man.weapon].fires
        if (weapon := self.weapon or usual) is None:
            raise refusal("cannot_shoot", man=man.name, weapon=man.weapon)
        if (arm := infantry.small_arms.get(weapon)) is None:
            raise Unknown.among("weapon", weapon, infantry.small_arms)
        if weapon != usual:
            kit.check_weapon(step, man, weapon)
        burst = self.burst or self.suspected or len(self.targets) > 1 or arm.bursts == "always"
        if (burst and arm.bursts == "never") or (self.suspected and not arm.suspected):
            raise refusal("single_shots", weapon=weapon)
        if burst and weapon == man.weapon:
            kit.spend(step, man, weapon)
        how, bands = self._manner(man, arm, burst=burst)
        say_first(step, "fire.by", man=man.name, weapon=weapon, how=how, range_m=self.range_m)
        for target in self.targets if infantry.most_on_one_man else ():
            self._engage(step, man, troops.soldier(step, target.soldier))
        self.shoot(step, roller, man.side, arm, bands, burst=burst)

    def _engage(self, step: Step, shooter: Soldier, man: Soldier) -> None:
        now_ms, most = step.state.clock_ms, step.setup.infantry.most_on_one_man
        since_ms = now_ms - step.setup.timing.engagement_ms
        others = [(one, at_ms) for one, at_ms in man.fired_on_by if one != shooter.id and at_ms >= since_ms]
        if len(others) >= most and man.is_on_field:
            require_allowed(step, self.allow, line("foul.crowded_man", man=man.name, most=most))
        troops.put(step, man._replace(fired_on_by=(*others, (shooter.id, now_ms))))

    def _manner(self, man: Soldier, arm: SmallArm, *, burst: bool) -> tuple[str, Sequence[Band]]:
        if self.suspected:
            return "suspected", arm.suspected
        if man.role == "sniper" and arm.sniper:
            return "sniper", arm.sniper
        is_automatic = bool(arm.suspected)
        return ("burst" if is_automatic else "direct") if burst else "shot", arm.bands


class MachineGun(Shooting):
    """A burst from one of a vehicle's machine guns, which spends one of its belts."""

    do = "machine_gun"

    vehicle: Name
    mount: Name | None = Field(None, description="Left out, the first that has a belt.")
    moving: StrictBool | None = Field(None, description="Left out, as the vehicle was declared.")

    def concerns(self) -> Concerns:
        return Concerns(self.vehicle, [target.soldier for target in self.targets])

    def throw(self, step: Step, roller: Roller) -> None:
        vehicle, infantry = step.vehicle(self.vehicle), step.setup.infantry
        if vehicle.status not in ("active", "repairing"):
            raise refusal("status", vehicle=vehicle.name, status=vehicle.status)
        belts = vehicle.belts
        if not belts:
            raise refusal("no_machine_gun", vehicle=vehicle.name)
        mount = self.mount or next((one for one in belts if belts[one]), next(iter(belts)))
        if mount not in belts:
            raise Unknown.among("mount", mount, belts)
        if not belts[mount]:
            raise refusal("no_belt", vehicle=vehicle.name, mount=mount)
        step.put(vehicle.changed(bursts=(*vehicle.bursts, mount)))
        arm = infantry.small_arms[MACHINE_GUN]
        moving = vehicle.moving and vehicle.drive in ("full", "crawl") if self.moving is None else self.moving
        bands = arm.moving if moving else arm.bands
        if self.suspected:
            bands = tuple(band.model_copy(update={"to_m": min(band.to_m, furthest_m(bands))}) for band in arm.suspected)
        how = "suspected" if self.suspected else "moving" if moving else "burst"
        step.say("fire.mounted", vehicle=vehicle.name, mount=mount, how=how, range_m=self.range_m)
        step.say("kit.left", item="belt", left=belts[mount] - 1)
        secrets.reveal(step, [vehicle.id])
        cancel_repair(step, vehicle.id)
        self.shoot(step, roller, vehicle.side, arm, bands, burst=True)


def _aim(step: Step, roller: Roller, man: Soldier, band: Band) -> Harm | None:
    if not band.dice:
        return band.harm(0)
    throw = roller.throw(band.dice, line("throw.at", target=man.name))
    harm = band.harm(throw.total)
    least = band.kills_from if band.wounds_from is None else band.wounds_from
    step.say(f"fire.{harm or 'missed'}", man=man.name, throw=throw.shown, least=least)
    return harm


def _through_cover(step: Step, roller: Roller, man: Soldier, harm: Harm) -> Harm | None:
    throw = roller.throw(1, line("throw.cover", man=man.name))
    left = step.setup.infantry.through_cover(harm, throw.total)
    step.say(f"cover.{'fails' if left == harm else 'softens' if left else 'saves'}", man=man.name, throw=throw.shown)
    return left

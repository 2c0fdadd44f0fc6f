"""Concrete bunkers, and what gets into them."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field

from bridge.engine import secrets
from bridge.engine.facts import Command, Concerns
from bridge.engine.step import Unknown
from bridge.errors import refusal
from bridge.i18n import Line, line
from bridge.rulesets.brothers_in_arms.infantry import casualties, kit, troops
from bridge.rulesets.brothers_in_arms.infantry.actions import DiceAction, say_first, too_far
from bridge.rulesets.brothers_in_arms.infantry.dice import Roller
from bridge.rulesets.brothers_in_arms.infantry.explosions import fire_gun, set_off
from bridge.rulesets.brothers_in_arms.infantry.limits import Allow
from bridge.rulesets.brothers_in_arms.infantry.roster import BunkerFields, gun_problems
from bridge.rulesets.brothers_in_arms.infantry.soldiers import Bunker
from bridge.rulesets.brothers_in_arms.infantry.state import State, Step
from bridge.rulesets.brothers_in_arms.tanks.hits import suffer
from bridge.rulesets.brothers_in_arms.tanks.targets import destroy
from bridge.rulesets.brothers_in_arms.terms import FLAME, Metres, SoldierId, one_source
from bridge.rulesets.common.roster import claim_id
from bridge.rulesets.common.terms import Calibre, Shell
from bridge.schema import Folded, Name, Problem

# What an attack comes to, or why it does nothing.
Result = Literal["breach", "inside"] | Line


class AddBunker(Command, BunkerFields):
    """Adds a bunker, which gives the enemy its handicap. `embark` puts men inside."""

    do = "add_bunker"
    in_roster = True

    bunker: Name

    def concerns(self) -> Concerns:
        return Concerns(others=(self.bunker, *self.guns))

    def check_new(self, state: State, before: Self | None) -> Iterator[Problem]:
        housed = {gun for bunker in state.bunkers.values() for gun in bunker.guns}
        for gun in (one for one in self.guns if one in state.vehicles and not (before and one in before.guns)):
            yield from gun_problems(gun, is_enemys=state.vehicles[gun].side != self.side, is_housed=gun in housed)

    def apply(self, step: Step) -> None:
        claim_id(step, self.bunker, hidden=self.hidden)
        step.side(self.side)
        if step.state.phase == "ended":
            raise refusal("phase", phase="ended")
        if len(step.state.bunkers) >= (most := step.setup.infantry.most_squads):
            raise refusal("too_many_bunkers", most=most)
        for gun in self.guns:
            step.vehicle(gun)
        _put(step, Bunker.declared(self.bunker, self))
        count_bunker(step, self.bunker)


class BunkerHit(DiceAction):
    """A shell, a charge, a grenade or flame against a bunker. Bullets at its slits are `fire`."""

    do = "bunker_hit"
    alternatives = ("shooter", "calibre", "weapon")

    bunker: Name
    spot: Annotated[Literal["wall", "slit", "door", "breach"], Folded]
    shooter: Name | None = None
    calibre: Calibre | None = None
    shell: Shell = "ap"
    weapon: Name | None = Field(None, description="A grenade, a charge, or `flamethrower`.")
    by: SoldierId | None = None
    range_m: Metres | None = None
    allow: Allow = None

    @classmethod
    def cross_check(cls, data: dict[str, Any]) -> Iterator[Problem]:
        yield from one_source(data, cls.alternatives, "a hit on a bunker")

    def concerns(self) -> Concerns:
        return Concerns(others=(self.bunker, self.shooter, self.by))

    def throw(self, step: Step, roller: Roller) -> None:
        if (bunker := step.state.bunkers.get(self.bunker)) is None:
            raise Unknown.among("bunker", self.bunker, step.state.bunkers)
        step.mention(bunker.id)
        if self.spot == "breach" and not bunker.breached:
            raise refusal("no_breach", bunker=bunker.name)
        if self.weapon:
            result, what = self._weapon(step, roller, self.weapon, bunker), line("bunker.weapon", weapon=self.weapon)
        else:
            calibre = self.calibre or fire_gun(step, self.shooter or "", self.shell)
            result, what = self._shell(step, calibre), line("bunker.shell", calibre=calibre, shell=self.shell)
        say_first(step, "bunker.hit", bunker=bunker.name, spot=self.spot, what=what)
        if isinstance(result, Line):
            step.standing = "nothing"
            step.lines.append(result)
        elif result == "breach":
            _put(step, bunker._replace(breached=True))
            step.say("bunker.breached")
        else:
            _destroy_all_inside(step, bunker)

    def _shell(self, step: Step, calibre: Calibre) -> Result:
        if self.shell == "he":
            return line("bunker.holds") if self.spot == "wall" else "inside"
        return "breach" if calibre in step.setup.engineers.breach_calibres else line("bunker.holds")

    def _weapon(self, step: Step, roller: Roller, weapon: str, bunker: Bunker) -> Result:
        if weapon == FLAME:
            kit.use(step, {FLAME: 1}, self.by, against=[bunker.side], allow=self.allow)
            inside: Result = "inside" if self.spot == "door" else line("bunker.flame")
            return too_far(self.range_m, step.setup.anti_tank.flame_m) or inside
        if weapon not in (charges := [name for name, row in step.setup.explosions.items() if row.uses]):
            raise Unknown.among("weapon", weapon, [FLAME, *charges])
        if short := set_off(step, weapon, self.by, self.range_m, [bunker.side], self.allow)[1]:
            return short
        if self.spot == "wall":
            return "breach" if weapon in step.setup.engineers.breach_charges else line("bunker.holds")
        if grenade := step.setup.anti_tank.grenades.get(weapon):
            throw = roller.throw(grenade.hatch.dice, line("throw.at", target=bunker.name))
            step.say("dice.needs", throw=throw.shown, least=grenade.hatch.least)
            return "inside" if throw.total >= grenade.hatch.least else line("bunker.outside")
        return "inside"


def _put(step: Step, bunker: Bunker) -> None:
    step.state.bunkers = {**step.state.bunkers, bunker.id: bunker}


def _destroy_all_inside(step: Step, bunker: Bunker) -> None:
    step.say("bunker.gutted")
    men = [man for man in troops.men_in(step.state, bunker.id) if man.is_on_field]
    guns = [gun for one in bunker.guns if (gun := step.state.vehicles.get(one)) and gun.is_target]
    secrets.reveal(step, [bunker.id, *(man.squad for man in men), *(gun.id for gun in guns)])
    for man in men:
        casualties.hurt(step, man.id, "killed")
    for gun in guns:
        step.say("bunker.gun", vehicle=step.vehicle(gun.id).name)
        suffer(step, gun.id, destroy(gun.model, gun.condition))


class BunkerCounted(NamedTuple):
    """It rings at once: each bunker needs an entry of its own, since one may be a secret."""

    id: str
    bunker: str
    due_ms: int = 0
    kind: str = "handicap"

    def ring(self, step: Step) -> None:
        count_bunker(step, self.bunker)


def count_bunker(step: Step, bunker_id: str) -> None:
    bunker, points = step.state.bunkers[bunker_id], step.setup.scoring.handicaps["bunker"]
    step.mention(bunker_id)
    step.award(attacker := step.opponent(bunker.side), points)
    step.say(
        "bunker.counted",
        bunker=bunker.name,
        side=step.setup.side_name(bunker.side),
        points=points,
        attacker=step.setup.side_name(attacker),
    )


def count_bunkers(step: Step) -> None:
    for bunker in step.setup.bunkers:
        step.set_timer(BunkerCounted(f"{step.id}#bunker-{bunker.id}", bunker.id))

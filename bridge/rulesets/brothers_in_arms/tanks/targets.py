"""How each kind of vehicle takes a shell, a measure of damage, or destruction."""

from bridge.i18n import line
from bridge.rulesets.brothers_in_arms.tanks import damage
from bridge.rulesets.brothers_in_arms.tanks.condition import Condition
from bridge.rulesets.brothers_in_arms.tanks.damage import Blow, Impact
from bridge.rulesets.brothers_in_arms.tanks.state import Setup
from bridge.rulesets.brothers_in_arms.tanks.tables import WORTH_THEIR_CREW, Model


def wear(model: Model, before: Condition, sixths: int) -> Impact:
    """A towed gun's damage counts sixths. The gun itself scores nothing: its crew does, once it is wrecked."""
    total = before.damage + sixths
    says = line("guns.worn", damage=total, limit=model.strength)
    if total < model.strength:
        return Impact(before._replace(damage=total), 0, (says,))
    return Impact(before._replace(damage=total, fate="eliminated"), 0, (says, line("damage.eliminated")))


def destroy(model: Model, before: Condition) -> Impact:
    after = before.lost(model, "eliminated")
    if model.kind in WORTH_THEIR_CREW:
        return Impact(after, 0, (line("damage.eliminated"),))
    left = before.value_left(model)
    return Impact(after, left, (line("damage.destroyed", left=left),))


def batter(setup: Setup, model: Model, before: Condition, amount: int) -> Impact:
    """Damage that strikes no one part."""
    if model.kind == "towed_gun":
        return wear(model, before, amount)
    if model.kind in WORTH_THEIR_CREW:
        return destroy(model, before)
    return damage.harm(model, before, amount, zone="hull", part=None, cap=setup.rules.cap_points)


def take_shell(setup: Setup, model: Model, before: Condition, blow: Blow) -> Impact:
    if model.kind in WORTH_THEIR_CREW:
        return batter(setup, model, before, setup.guns.sixths[blow.calibre])
    return damage.strike(model, before, blow, setup.hits, setup.rules)

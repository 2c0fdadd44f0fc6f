"""What a soldier spends when he uses a weapon, whether or not the referee says who he was."""

from collections.abc import Collection, Mapping

from bridge.engine import secrets
from bridge.errors import Refused, refusal
from bridge.i18n import Line, line
from bridge.rulesets.brothers_in_arms.infantry import troops
from bridge.rulesets.brothers_in_arms.infantry.limits import require_allowed
from bridge.rulesets.brothers_in_arms.infantry.soldiers import Soldier, Squad
from bridge.rulesets.brothers_in_arms.infantry.state import State, Step
from bridge.rulesets.brothers_in_arms.infantry.tables import Infantry


def open_fire(step: Step, soldier_id: str) -> Soldier:
    """A man who fights gives his squad away, and leaves whatever he was building."""
    man = troops.ready(step, soldier_id)
    if man.disarmed:
        raise refusal("disarmed", man=man.name)
    step.attacker = man.side
    secrets.reveal(step, [man.squad])
    if man.job:
        troops.put(step, man := man._replace(job=None))
    return man


def use(
    step: Step,
    items: Mapping[str, int],
    by: str | None,
    *,
    against: Collection[str],
    allow: bool | None,
    specialist: bool = False,
) -> Soldier | None:
    """Spends the items against those sides, and returns whose they were. A `specialist` may be needed for the range."""
    if by:
        man = open_fire(step, by)
        step.say("anti_tank.by", man=man.name)
    elif not (items and step.setup.infantry.count_unnamed_kit):
        return None
    elif step.state.squads.keys() <= step.state.vehicles.keys():
        _use_one_load(step, items, against, allow)
        return None
    elif able := _able(step.state, items, against):
        hidden, item = step.state.hidden, next(iter(items))
        man = max(
            able,
            key=lambda one: (specialist and one.role == "grenadier", one.squad not in hidden, one.kit.get(item, 0)),
        )
        if len(able) == 1:
            open_fire(step, man.id)
        step.say("anti_tank.by" if len(able) == 1 else "kit.unnamed", man=man.name)
    else:
        require_allowed(step, allow, line("foul.nobody_has", weapon=next(iter(items))))
        return None
    for item, count in items.items():
        spend(step, man, item, count)
    return man


def check_weapon(step: Step, man: Soldier, weapon: str) -> None:
    if reason := _cannot_work(step.setup.infantry, troops.squad(step, man.squad), man, weapon):
        raise Refused(reason)


def spend(step: Step, man: Soldier, item: str, count: int = 1) -> None:
    infantry, man, squad = step.setup.infantry, troops.soldier(step, man.id), troops.squad(step, man.squad)
    if reason := _cannot_spend(infantry, squad, man, item, count):
        raise Refused(reason)
    if item in infantry.weapons and item not in man.kit:
        return
    holders = _holders(infantry, squad, man, item)
    step.say("kit.left", item=item, left=sum(one.kit.get(item, 0) for one in holders) - count)
    for one in holders:
        if taken := min(count, one.kit.get(item, 0)):
            troops.put(step, one._replace(kit={**one.kit, item: one.kit[item] - taken}))
            count -= taken


def _able(state: State, items: Mapping[str, int], against: Collection[str]) -> list[Soldier]:
    """Those who could have used them. Where it fell among every side's men, they may be of any."""
    sides = state.score.keys() - set(against) or state.score.keys()
    return [
        man
        for squad in troops.all_squads(state)
        for man in squad.men
        if man.side in sides and man.status == "fit" and man.rank != "horse" and not man.disarmed
        if not any(_cannot_spend(state.setup.infantry, squad, man, item, count) for item, count in items.items())
    ]


def _use_one_load(step: Step, items: Mapping[str, int], against: Collection[str], allow: bool | None) -> None:
    """With no squads to go by, a side is taken to have one of each weapon."""
    for item, count in items.items():
        if (weapon := step.setup.infantry.weapons.get(item)) and weapon.rounds is not None:
            key = item, frozenset(against)
            if (used := step.state.unowned_rounds.get(key, 0) + count) > weapon.rounds:
                require_allowed(step, allow, line("foul.past_one_load", weapon=item, rounds=weapon.rounds))
            step.state.unowned_rounds = {**step.state.unowned_rounds, key: used}


def _holders(infantry: Infantry, squad: Squad, man: Soldier, item: str) -> list[Soldier]:
    """Himself; and for charges and mines, the other fit men of his squad."""
    is_pooled = any(item in role.kit for role in infantry.roles.values())
    return [man, *(one for one in squad.men if is_pooled and one.status == "fit" and one.id != man.id)]


def _cannot_work(infantry: Infantry, squad: Squad, man: Soldier, weapon: str) -> Line | None:
    if man.weapon != weapon:
        return line("refused.not_carried", man=man.name, weapon=weapon)
    if sum(one.status == "fit" for one in squad.men) < (needed := infantry.weapons[weapon].crew):
        return line("refused.short_handed", weapon=weapon, crew=needed)
    return None


def _cannot_spend(infantry: Infantry, squad: Squad, man: Soldier, item: str, count: int) -> Line | None:
    if item in infantry.weapons and ((reason := _cannot_work(infantry, squad, man, item)) or item not in man.kit):
        return reason
    held = sum(one.kit.get(item, 0) for one in _holders(infantry, squad, man, item))
    return line("refused.kit", man=man.name, item=item, held=held, count=count) if held < count else None

"""After the losses: supply, retreat, disbanding, experience, and each side's fogged report."""

from bridge.campaign.front import UMPIRE, News
from bridge.campaign.grid import hex_distance
from bridge.campaign.hexes.formula import CombatResult
from bridge.campaign.hexes.movement import terrain_cost
from bridge.campaign.hexes.state import Combat, HexFront, Unit
from bridge.campaign.messages import message


def conclude(front: HexFront, combat: Combat, outcome: CombatResult) -> None:
    defender, attacking = combat.defender, combat.attackers[0].side
    key = "hexes.bombardment" if combat.bombardment else "hexes.combat"
    front.tell(None, key, side=attacking, place=combat.places[0])
    front.news += [News(front.turn, to, line) for to, line in outcome.working]
    beaten = front.rules.beaten_defender_retreats and outcome.winner == attacking
    mauled = 100 * outcome.losses[defender] > front.book.retreat_over_percent * defender.strength
    must_retreat = outcome.overrun or beaten or mauled
    for unit, losses in outcome.losses.items():
        unit.strength -= losses
        if unit is defender or not combat.bombardment:
            front.tell(unit.side, "hexes.loses", unit=unit.name, losses=losses, strength=unit.strength)
    if outcome.overrun:
        front.tell(None, "hexes.overrun", place=defender.at)
    _spend_supply(front, combat, overrun=outcome.overrun)
    for unit in combat.units:
        if not unit.strength:
            _remove(front, unit, "destroyed")
    if must_retreat and defender.strength:
        _retreat(front, combat)
    gave_way = must_retreat or not defender.strength
    front.tell(attacking, "hexes.enemy_gone" if gave_way else "hexes.enemy_holds", place=combat.places[0])
    if winner := outcome.winner or (attacking if gave_way else None):
        front.wins[winner] += 1
    if outcome.winner:
        front.tell(None, "hexes.winner", side=outcome.winner)
    repulsed = any(not unit.strength for unit in combat.attackers)
    for unit in combat.units:
        if unit.id in front.units and (repulsed if unit is defender else gave_way):
            _learn(front, combat, unit)
        _report(front, combat, unit, outcome.losses[unit])


def _spend_supply(front: HexFront, combat: Combat, *, overrun: bool) -> None:
    combat.defender.spend_supply()
    for unit in combat.attackers:
        die = front.die("supply", combat.id, unit.id)
        keeps = overrun and die >= front.book.keeps_supply_from
        if overrun:
            front.tell(unit.side, "hexes.keeps_supply" if keeps else "hexes.spends_supply", unit=unit.name, die=die)
        if not keeps:
            unit.spend_supply()


def _retreat(front: HexFront, combat: Combat) -> None:
    unit = combat.defender
    enemies = front.enemy_hexes(unit.side)

    def distances(place: str) -> list[int]:
        return [hex_distance(place, attacker.at) for attacker in combat.attackers]

    ways = [
        (-sum(distances(place)), sum(hex_distance(place, enemy) == 1 for enemy in enemies), cost, place)
        for place in front.grid.hexes_around(unit.at)
        if min(distances(place)) > min(distances(unit.at))
        and not front.unit_at(place)
        and (cost := terrain_cost(front.scenario, place, on_foot=unit.on_foot))
    ]
    if not ways:
        _remove(front, unit, "trapped")
        return
    unit.at = min(ways)[-1]
    front.tell(unit.side, "hexes.retreats", unit=unit.name, place=unit.at)
    die = front.die("disband", combat.id, unit.id)
    if die > unit.experience:
        _remove(front, unit, "disbands", die=die)
    else:
        front.tell(unit.side, "hexes.rallies", unit=unit.name, die=die, experience=unit.experience)


def _remove(front: HexFront, unit: Unit, why: str, **values: object) -> None:
    del front.units[unit.id]
    front.tell(unit.side, f"hexes.{why}", unit=unit.name, experience=unit.experience, **values)


def _learn(front: HexFront, combat: Combat, unit: Unit) -> None:
    if unit.experience < front.book.elite and front.die("experience", combat.id, unit.id) >= front.book.learns_from:
        unit.experience += 1
        front.tell(unit.side, "hexes.learns", unit=unit.name, experience=unit.experience)


def _report(front: HexFront, combat: Combat, unit: Unit, losses: int) -> None:
    """What the enemy learns of `unit`. The line holds no value beyond those that it shows."""
    die, reader = front.die("report", combat.id, unit.id), front.enemy(unit.side)
    facts = {"branch": unit.listed.branch, "name": unit.name, "losses": losses, "strength": unit.strength}
    detail = front.book.reports[die - 1]
    shown = list(facts)[: list(facts).index(detail) + 1]
    report = message(f"fog.{detail}", **{key: facts[key] for key in shown})
    front.tell(UMPIRE, "hexes.report_die", unit=unit.name, die=die)
    front.tell(reader, "hexes.report", report=report)
    # Shells do not say which of the counters in sight fired them.
    if unit is combat.defender or not combat.bombardment:
        front.knowledge[reader].reports[unit.id] = report

"""A turn. Both sides write orders in secret; then one moves and fights, and then the other."""

from collections import defaultdict

from bridge.campaign.hexes.aftermath import conclude
from bridge.campaign.hexes.checks import check_strike
from bridge.campaign.hexes.formula import assess
from bridge.campaign.hexes.movement import advance
from bridge.campaign.hexes.state import COMBAT, ORDERS, Combat, HexFront, Unit
from bridge.campaign.messages import broken_rule, message
from bridge.campaign.orders import Exploit, Move, Prepare, Strike, order_text
from bridge.errors import Refused


def open_turn(front: HexFront) -> None:
    front.turn += 1
    front.phase = ORDERS
    for unit in front.units.values():
        unit.points, unit.spent = unit.listed.movement, False
    front.look_around()


def resolve(front: HexFront) -> None:
    """Plays on until there are combats for the umpire to settle, or the turn is over."""
    if front.phase == ORDERS:
        _take_initiative(front)
    else:
        if away := [one.id for one in front.clashes.values() if one.match is not None and not one.result]:
            raise broken_rule("on_the_field", clashes=away)
        combats, front.clashes = list(front.clashes.values()), {}
        _fight(front, combats)
        _exploit(front, [unit for combat in combats for unit in combat.attackers])
        front.to_play.pop(0)
    while front.to_play:
        _play(front, front.to_play[0])
        if front.clashes:
            front.phase = COMBAT
            return
        front.to_play.pop(0)
    _close_turn(front)


def _take_initiative(front: HexFront) -> None:
    if front.rules.initiative == "die":
        side, die = front.toss("initiative")
        front.tell(None, "hexes.initiative_by_die", side=side, die=die)
    else:
        side = front.sides[(front.turn - 1) % 2]
        front.tell(None, "hexes.initiative", side=side)
    front.to_play = [side, front.enemy(side)]


def _play(front: HexFront, side: str) -> None:
    book = front.order_books[side]
    for key, order in sorted(book.items()):
        unit = front.units.get(order.unit)
        if not unit or unit.spent:
            del book[key]
        if unit and unit.spent:
            front.tell(side, "lapsed", order=order_text(order), why=message("hexes.pinned", unit=unit.name))
    advance(front, {front.units[order.unit]: order.path for _, order in front.orders(Move, side)})
    for _, dig in front.orders(Prepare, side):
        unit = front.units[dig.unit]
        unit.spend_supply()
        front.fortified.add(unit.at)
        front.tell(side, "hexes.fortifies", unit=unit.name, place=unit.at)
    _fight(front, _declare(front, side, "bombard"))
    front.clashes = {combat.id: combat for combat in _declare(front, side, "attack")}


def _declare(front: HexFront, side: str, verb: str) -> list[Combat]:
    """All the units that strike at one hex fight one combat."""
    strikers: dict[str, list[Unit]] = defaultdict(list)
    for _, order in front.orders(Strike, side):
        if order.do != verb:
            continue
        unit = front.units[order.unit]
        try:
            check_strike(front, unit, order, unit.at)
        except Refused as reason:
            front.tell(side, "lapsed", order=order_text(order), why=reason.line)
            continue
        if order.place in front.enemy_hexes(side):
            strikers[order.place].append(unit)
        elif verb == "bombard" and not front.sees(side, order.place):
            # If this were free, guns could search the map for the enemy.
            unit.spend_supply()
            front.tell(side, "hexes.shells_nobody", unit=unit.name, place=order.place)
        else:
            front.tell(side, "lapsed", order=order_text(order), why=message("hexes.nobody_there", place=order.place))
    return [
        Combat(front.new_clash_id(place), (place,), strikers[place], defender, bombardment=verb == "bombard")
        for place in sorted(strikers)
        if (defender := front.unit_at(place))
    ]


def _fight(front: HexFront, combats: list[Combat]) -> None:
    # All are assessed first: a headquarters that is driven off in one still counts in the others.
    for combat, outcome in [(combat, assess(front, combat, combat.result)) for combat in combats]:
        conclude(front, combat, outcome)
    front.look_around()


def _exploit(front: HexFront, attackers: list[Unit]) -> None:
    """An attacker that overran its enemy and kept its supply point moves on with the points that it has left."""
    free = [unit for unit in attackers if unit.strength and not unit.spent]
    advance(front, {unit: order.path for unit in free if (order := front.order(unit.side, unit.id, Exploit))})


def _close_turn(front: HexFront) -> None:
    front.clear_orders()
    for unit in front.units.values():
        served = front.in_command(unit) or unit.at in front.scenario.depots.get(unit.side, ())
        if served and not unit.spent and unit.supply < unit.full_supply and front.rules.resupply:
            unit.supply = min(unit.full_supply, unit.supply + front.rules.resupply)
            front.tell(unit.side, "hexes.resupplied", unit=unit.name, supply=unit.supply)
    losses = {
        side: sum(listed.strength for listed in front.scenario.units if listed.side == side)
        - sum(unit.strength for unit in front.of(side).values())
        for side in front.sides
    }
    front.judge({unit.side for unit in front.units.values()}, losses)
    if not front.verdict:
        open_turn(front)

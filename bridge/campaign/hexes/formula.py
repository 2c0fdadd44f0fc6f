"""The losses of a combat: by the formula, from a match, or as the umpire typed them. The arithmetic is exact."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor

from bridge.campaign.facts import MatchOutcome, Result
from bridge.campaign.front import UMPIRE, pick
from bridge.campaign.hexes.modifiers import modifiers
from bridge.campaign.hexes.state import Combat, HexFront, Unit
from bridge.campaign.messages import broken_rule, message
from bridge.errors import BadInput, explained
from bridge.i18n import Line


@dataclass
class CombatResult:
    losses: dict[Unit, int] = field(default_factory=dict)
    overrun: bool = False
    winner: str | None = None
    # The arithmetic, and who may read each line of it. A side sees its own dice; the sums would betray the enemy.
    working: list[tuple[str, Line]] = field(default_factory=list)

    def show(self, to: str, key: str, /, **values: object) -> None:
        self.working.append((to, message(f"sum.{key}", **values)))


def nearest(value: Fraction) -> int:
    """Halves go up, which `round` does not promise."""
    return floor(value + Fraction(1, 2))


def assess(front: HexFront, combat: Combat, result: Result | None) -> CombatResult:
    if result is None:
        return _by_formula(front, combat)
    if result.formula:
        result.only("formula")
        return _by_formula(front, combat)
    if result.played:
        result.only("played")
        return _from_match(combat, result.played)
    result.only("losses", "winner", "overrun")
    return _as_typed(front, combat, result)


def _by_formula(front: HexFront, combat: Combat) -> CombatResult:
    outcome, defender = CombatResult(), combat.defender
    rolls = {unit: _roll(front, combat, unit, outcome) for unit in combat.units}
    defence = _exact(defender.listed.defence)
    if combat.places[0] in front.fortified:
        defence *= front.book.fortified_factor
        outcome.show(defender.side, "fortified", unit=defender.name, defence=float(defence))
    if not defender.supply:
        defence /= front.book.unsupplied_divisor
        outcome.show(defender.side, "unsupplied", unit=defender.name, defence=float(defence))
    fire = [(rolls[unit], unit.strength, _attack(unit, defender)) for unit in combat.attackers]
    outcome.overrun = _strike(outcome, defender, fire, defence, rolls[defender])
    total = sum(unit.strength for unit in combat.attackers)
    for unit in combat.attackers:
        if combat.bombardment:
            outcome.losses[unit] = 0
            continue
        share = Fraction(unit.strength, total)
        reply = (rolls[defender], defender.strength, _attack(defender, unit))
        _strike(outcome, unit, [reply], _exact(unit.listed.defence), rolls[unit], share)
    return outcome


def _roll(front: HexFront, combat: Combat, unit: Unit, outcome: CombatResult) -> int:
    die, added = front.die("combat", combat.id, unit.id), modifiers(front, combat, unit)
    roll = max(1, die + sum(added.values()))
    terms = [
        message("sum.die", die=die),
        *(message("sum.term", value=f"{n:+}", name=name) for name, n in added.items()),
    ]
    outcome.show(unit.side, "roll", unit=unit.name, terms=terms, roll=roll)
    return roll


def _strike(
    outcome: CombatResult,
    target: Unit,
    fire: Sequence[tuple[int, int, Fraction]],
    defence: Fraction,
    roll: int,
    share: Fraction = Fraction(1),
) -> bool:
    """`fire` is each firer's roll, strength and attack. Returns whether the losses exceeded the target's strength."""
    exact = share * sum(die * strength * attack for die, strength, attack in fire) / (defence * roll)
    losses = nearest(exact)
    products: Line | None = None
    for die, strength, attack in fire:
        product = message("sum.product", roll=die, strength=strength, attack=float(attack))
        products = message("sum.plus", one=products, other=product) if products else product
    outcome.show(
        UMPIRE,
        "losses" if share == 1 else "shared_losses",
        unit=target.name,
        fire=products,
        share=str(share),
        defence=float(defence),
        roll=roll,
        exact=round(float(exact), 2),
        losses=losses,
    )
    excessive = losses > target.strength
    if excessive:
        halves = []
        while losses > target.strength:
            losses //= 2
            halves.append(losses)
        outcome.show(UMPIRE, "halved", strength=target.strength, halves=halves)
    outcome.losses[target] = losses
    return excessive


def _attack(unit: Unit, target: Unit) -> Fraction:
    return _exact(unit.listed.hard_attack if target.armoured else unit.listed.soft_attack)


def _exact(factor: float) -> Fraction:
    """The decimal that was written, not its nearest binary fraction."""
    return Fraction(str(factor))


def _from_match(combat: Combat, played: MatchOutcome) -> CombatResult:
    outcome = CombatResult(winner=played.winner)
    for unit in combat.units:
        fates = [fate for fate in played.vehicles.values() if fate.side == unit.side]
        fielded, lost = sum(fate.value for fate in fates), sum(fate.value_lost for fate in fates)
        losses = outcome.losses[unit] = nearest(Fraction(unit.strength * lost, fielded)) if fielded else 0
        outcome.show(
            unit.side, "played", unit=unit.name, strength=unit.strength, lost=lost, fielded=fielded, losses=losses
        )
    return outcome


def _as_typed(front: HexFront, combat: Combat, result: Result) -> CombatResult:
    if not (result.losses or result.winner or result.overrun):
        raise BadInput(explained("losses: give the strength that each unit lost, or let the formula decide", "losses"))
    if result.winner:
        pick("side", result.winner, dict.fromkeys(front.sides))
    outcome = CombatResult(dict.fromkeys(combat.units, 0), result.overrun, result.winner)
    for name, losses in result.losses.items():
        unit = pick("unit", name, {unit.id: unit for unit in combat.units})
        if losses > unit.strength:
            raise broken_rule("too_many_losses", unit=unit.name, losses=losses, left=unit.strength)
        outcome.losses[unit] = losses
    outcome.show(UMPIRE, "typed")
    return outcome

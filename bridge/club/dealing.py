"""Who sits out, and who is on which side.

The bench comes first, and has nothing to do with strength. Each battle's bench is a cost that all who are there share:
with 2 of 10 on it, each owes a fifth of a turn, and those who sit pay a whole one. Whoever owes most sits next. So with
the same people all day nobody sits twice before everyone has sat once, and a latecomer owes nothing for the morning.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from random import Random
from statistics import fmean
from typing import NamedTuple

from bridge.club.day import Battle

ATTEMPTS = 24
SWAPS_PER_PLAYER = 20
# The standings count for this much, where the tanks count for 1.
FORM_WEIGHT = 0.5
# Deals that are this close to the most even one are as good: it is a quarter of a tank between two sides.
AS_GOOD = 0.25**2 / 2

Teams = list[list[str]]


class Weight(NamedTuple):
    """What a player brings to a side. Each is on any scale."""

    strength: float  # of the tank
    form: float  # of the driver


def choose_bench(players: Sequence[str], size: int, battles: Sequence[Battle], dice: Random) -> list[str]:
    owed, last_sat = dict.fromkeys(players, Fraction()), dict.fromkeys(players, -1)
    for number, battle in enumerate(battles):
        there = [*battle.sides, *battle.bench]
        for driver in owed.keys() & there:
            owed[driver] += Fraction(len(battle.bench), len(there)) - (driver in battle.bench)
            if driver in battle.bench:
                last_sat[driver] = number
    newcomers = owed.keys() - {driver for battle in battles for driver in (*battle.sides, *battle.bench)}
    shuffled = dice.sample(players, len(players))
    return sorted(shuffled, key=lambda driver: (driver in newcomers, -owed[driver], last_sat[driver]))[:size]


def at_random(players: Sequence[str], sides: int, dice: Random) -> Teams:
    """They differ in size by one at most."""
    shuffled = dice.sample(players, len(players))
    return dice.sample([shuffled[side::sides] for side in range(sides)], sides)


def balanced(weights: Mapping[str, Weight], sides: int, battles: Sequence[Battle], dice: Random) -> Teams:
    """Of several even deals, the one that least repeats the day's team-mates."""
    mean_strength, mean_form = (fmean(column) or 1 for column in zip(*weights.values(), strict=True))
    # As a complex number, the two can be added and subtracted at once, and `abs` measures both.
    loads = {
        driver: complex(one.strength / mean_strength, FORM_WEIGHT * one.form / mean_form)
        for driver, one in weights.items()
    }
    deals = [_evened_out(at_random(list(weights), sides, dice), loads, dice) for _ in range(ATTEMPTS)]
    least = min(unevenness for unevenness, _ in deals)
    together = Counter(
        pair
        for battle in battles
        for pair in combinations(sorted(battle.sides), 2)
        if battle.sides[pair[0]] == battle.sides[pair[1]]
    )
    return min(
        (teams for unevenness, teams in deals if unevenness <= least + AS_GOOD),
        key=lambda teams: sum(together[pair] ** 2 for team in teams for pair in combinations(sorted(team), 2)),
    )


def _evened_out(teams: Teams, loads: Mapping[str, complex], dice: Random) -> tuple[float, Teams]:
    """Tries swapping two players at random, and keeps each swap that brings their sides closer."""
    totals = [sum(loads[driver] for driver in team) for team in teams]
    for _ in range(SWAPS_PER_PLAYER * len(loads)):
        one, other = dice.sample(range(len(teams)), 2)
        here, there = dice.randrange(len(teams[one])), dice.randrange(len(teams[other]))
        gap, moved = totals[one] - totals[other], loads[teams[one][here]] - loads[teams[other][there]]
        if abs(gap - 2 * moved) < abs(gap):
            teams[one][here], teams[other][there] = teams[other][there], teams[one][here]
            totals[one] -= moved
            totals[other] += moved
    mean = sum(totals) / len(totals)
    return sum(abs(total - mean) ** 2 for total in totals), teams

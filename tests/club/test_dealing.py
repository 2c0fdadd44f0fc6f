from collections import Counter
from itertools import combinations, pairwise
from random import Random

import pytest

from bridge.club.day import Battle
from bridge.club.dealing import Weight, at_random, balanced, choose_bench

PLAYERS = [f"p{number:02}" for number in range(14)]


def benches(players, size, battles, dice, count):
    for _ in range(count):
        bench = choose_bench(players, size, battles, dice)
        battles.append(Battle(len(battles), {one: "field" for one in players if one not in bench}, bench))
        yield bench


@pytest.mark.parametrize(("came", "size"), [(3, 1), (7, 1), (11, 3), (13, 5), (14, 4), (14, 6)])
def test_nobody_sits_twice_before_everyone_has_sat_once_nor_twice_running(came, size):
    for seed in range(10):
        sat, day = Counter(dict.fromkeys(PLAYERS[:came], 0)), list(benches(PLAYERS[:came], size, [], Random(seed), 12))
        for bench in day:
            sat.update(bench)
            assert max(sat.values()) - min(sat.values()) <= 1
        assert not any(set(one) & set(following) for one, following in pairwise(day))


def test_a_latecomer_plays_at_once_and_makes_up_no_turns():
    for seed in range(10):
        battles, dice = [], Random(seed)
        list(benches(PLAYERS[:6], 2, battles, dice, 9))
        later = list(benches(PLAYERS[:7], 1, battles, dice, 7))
        assert PLAYERS[6] not in later[0]
        assert sorted(bench[0] for bench in later) == PLAYERS[:7]


@pytest.mark.parametrize("seed", range(8))
def test_a_balanced_deal_is_within_a_quarter_of_a_tank_of_the_best(seed):
    dice = Random(seed)
    strengths = {one: dice.choice([60, 100, 140, 200, 260]) for one in PLAYERS}
    total = sum(strengths.values())
    best = min(abs(total - 2 * sum(map(strengths.get, team))) for team in combinations(PLAYERS, 7))
    one, other = balanced({key: Weight(value, 0) for key, value in strengths.items()}, 2, [], dice)
    assert (len(one), sorted(one + other)) == (7, PLAYERS)
    assert abs(total - 2 * sum(map(strengths.get, one))) <= best + total / len(PLAYERS) / 4


def test_with_equal_tanks_the_leaders_are_kept_apart():
    weights = {one: Weight(6, 8 if one in PLAYERS[:3] else 1) for one in PLAYERS[:12]}
    for seed in range(5):
        assert [len(set(team) & set(PLAYERS[:3])) for team in balanced(weights, 3, [], Random(seed))] == [1, 1, 1]


def test_equal_players_get_new_team_mates():
    before = Battle(1, {one: "ab"[number < 4] for number, one in enumerate(PLAYERS[:8])}, [])
    for seed in range(5):
        team, _ = balanced(dict.fromkeys(PLAYERS[:8], Weight(1, 1)), 2, [before], Random(seed))
        assert len(set(team) & set(PLAYERS[:4])) == 2


def test_either_side_may_get_the_odd_player():
    assert {tuple(map(len, at_random(PLAYERS[:5], 2, Random(seed)))) for seed in range(10)} == {(2, 3), (3, 2)}

from collections import Counter

import pytest

from hil.faults.ledger import Audit, Hit, Ledger, Shot, read_journal

HIT = Hit("tiger", "turret", shooter=3, counter=7)
SHOT = Shot("tiger", counter=1)


def ledger_of(*events, at_us=5_000_000):
    ledger = Ledger()
    for event in events:
        ledger.note(event, at_us)
    return ledger


def test_a_journal_in_any_order_matches():
    assert ledger_of(HIT, SHOT, SHOT).audit([SHOT, HIT, SHOT]) == Audit()


def test_a_doubled_hit_does_not_make_up_for_a_lost_one():
    other = HIT._replace(counter=8)
    audit = ledger_of(HIT, other).audit([HIT, HIT])
    assert audit == Audit(lost=Counter([other]), doubled=Counter([HIT]))
    assert audit.problems() == [f"lost: {other}", f"counted twice: {HIT}"]


def test_a_hit_on_the_wrong_zone_is_both_lost_and_invented():
    wrong = HIT._replace(zone="engine")
    assert ledger_of(HIT).audit([wrong]) == Audit(lost=Counter([HIT]), invented=Counter([wrong]))


def test_the_last_150_ms_before_a_power_cut_is_excused():
    ledger = ledger_of(HIT)
    ledger.note_power_cut("tiger", 5_150_000)
    assert ledger.audit([]) == Audit(excused=Counter([HIT]))
    assert ledger.audit([]).problems() == []
    assert ledger.audit([HIT]) == Audit()
    assert ledger.audit([HIT, HIT]) == Audit(doubled=Counter([HIT]))


def test_nothing_else_is_excused():
    ledger = ledger_of(HIT)
    ledger.note_power_cut("sherman", 5_000_001)
    ledger.note_power_cut("tiger", 5_150_001)
    ledger.note(SHOT, 6_500_000)
    assert ledger.audit([]) == Audit(lost=Counter([HIT, SHOT]))
    assert ledger.audit([SHOT]).problems() == [f"lost: {HIT}, 150 ms before a power cut"]


def test_one_cut_excuses_one_of_two_shots_that_look_alike():
    ledger = ledger_of(SHOT)
    ledger.note(SHOT, 9_000_000)
    ledger.note_power_cut("tiger", 9_100_000)
    assert ledger.audit([]) == Audit(lost=Counter([SHOT]), excused=Counter([SHOT]))


def test_an_export_gives_its_hits_and_shots_and_which_have_no_time():
    hit = {"do": "board_hit", "board": "tiger", "zone": "turret", "shooter_code": 3, "counter": 7, "doubt": "untimed"}
    facts = [
        {"id": "start#1", "event": {"do": "start"}},
        {"id": "tiger/a/1", "event": hit},
        {"id": "tiger/a/2", "event": {"do": "board_shot", "board": "tiger", "counter": 1}},
    ]
    assert read_journal(facts) == ({"tiger/a/1": HIT, "tiger/a/2": SHOT}, {"tiger/a/1"})
    with pytest.raises(ValueError, match="tiger/a/2 twice"):
        read_journal([*facts, facts[-1]])


@pytest.mark.parametrize("untimed", [True, False])
def test_an_export_tells_whether_a_shot_has_a_time(untimed):
    shot = {"do": "board_shot", "board": "tiger", "counter": 1, "untimed": untimed}
    assert ("tiger/a/1" in read_journal([{"id": "tiger/a/1", "event": shot}]).untimed) == untimed

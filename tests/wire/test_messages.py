import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.boards.roll import Boards
from bridge.engine.events import dump_event
from bridge.rulesets import replay
from bridge.wire.messages import Ack, BadBody, BadFrame, HitReport, acknowledgement, encode, parse_uplink
from tests.support.battle import club, load_event

HIT = {"v": 1, "type": "hit", "board": "tiger1", "boot": "9f3a", "seq": 12, "ms": 500, "zone": "turret"}
STATUS = {"v": 1, "type": "status", "board": "tiger1", "boot": "9f3a", "ms": 500}
SETUP = club()


def parse(message):
    return parse_uplink(json.dumps(message).encode())


def test_unknown_fields_are_ignored():
    hit = parse(HIT | {"colour": "grey"})
    assert (type(hit), hit.id) == (HitReport, "tiger1/9f3a/12")


def test_a_whole_number_may_have_a_point():
    assert parse(HIT | {"seq": 12.0, "ms": 500.0}) == parse(HIT)


def test_a_measurement_may_have_a_fraction():
    assert parse(HIT | {"ms": 500.4, "age": 19.7}) == parse(HIT | {"age": 20})
    assert parse(STATUS | {"ms": 499.9, "mv": 7412.3}) == parse(STATUS | {"mv": 7412})


@pytest.mark.parametrize("field", ["age", "old", "code", "shooter", "shot", "shell", "calibre", "moving"])
def test_an_optional_field_may_be_null(field):
    assert parse(HIT | {field: None}) == parse(HIT)


def test_an_odd_detail_does_not_cost_a_heartbeat():
    status = parse(STATUS | {"mv": 7400, "zones": 7, "rssi": "good"})
    assert (status.mv, status.zones, status.rssi) == (7400, None, None)


@pytest.mark.parametrize(
    "changes",
    [
        {"zone": "gun"},
        {"shot": 16},
        {"age": -5},
        {"ms": "x"},
        {"moving": []},
        {"type": []},
        {"type": "ram"},
        {"code": "x"},
    ],
)
def test_a_bad_body_keeps_its_identity(changes):
    bad = parse(HIT | changes)
    assert (type(bad), bad.id) == (BadBody, "tiger1/9f3a/12")
    assert next(iter(changes)) in bad.problem


@pytest.mark.parametrize(
    "message",
    [
        HIT | {"v": 2},
        HIT | {"v": True},
        HIT | {"board": "Tiger"},
        HIT | {"board": "tiger\n"},
        HIT | {"boot": "a/b"},
        HIT | {"seq": -1},
        HIT | {"seq": 1.5},
        HIT | {"seq": 2**63},
        HIT | {"pad": "x" * 1024},
        STATUS | {"ms": -1, "seq": 1},
        [HIT],
    ],
)
def test_a_message_without_a_sound_identity_is_refused(message):
    with pytest.raises(BadFrame):
        parse(message)


@pytest.mark.parametrize("payload", [b"", b"\xff", b"[" * 1000, b'{"v":1,'])
def test_what_is_not_json_is_refused(payload):
    with pytest.raises(BadFrame):
        parse_uplink(payload)


@pytest.mark.parametrize("folder", [None, "5c1e77a0"])
def test_an_ack(folder):
    ack = acknowledgement(parse(HIT | {"folder": folder}))
    assert ack == encode(Ack(board="tiger1", folder=folder, boot="9f3a", seq=12))
    assert json.loads(ack).items() >= {"v": 1, "type": "ack", "board": "tiger1", "boot": "9f3a", "seq": 12}.items()


@pytest.mark.parametrize(("boot", "read"), [("9F3A", "9f3a"), ("0x9F3A", "0x9f3a"), ("  9f3a", "9f3a"), (407, "407")])
def test_an_ack_spells_the_boot_as_its_board_did(boot, read):
    for report in (parse(HIT | {"boot": boot}), parse(HIT | {"boot": boot, "zone": "gun"})):
        assert (report.id, json.loads(acknowledgement(report))["boot"]) == (f"tiger1/{read}/12", boot)


@pytest.mark.parametrize(
    ("base", "printed", "meant"),
    [
        (HIT, {"moving": 1, "old": 0}, {"moving": True}),
        (HIT, {"moving": 4}, {"moving": True}),
        (HIT, {"moving": "False"}, {"moving": False}),
        (HIT, {"shooter": 0, "calibre": "LARGE"}, {"calibre": "large"}),
        (HIT, {"shooter": 255, "shot": -1, "age": -1, "moving": -1}, {}),
        (HIT, {"calibre": "", "shell": "(null)", "code": "none", "folder": ""}, {}),
        (HIT, {"v": "1", "seq": "12", "type": "HIT", "code": "Tamiya"}, {"code": "tamiya"}),
        (HIT, {"folder": "5C1E77A0"}, {"folder": "5c1e77a0"}),
        (HIT | {"type": "shot"}, {"code": ["NATIVE", "Tamiya"]}, {"code": ["native", "tamiya"]}),
        (STATUS, {"mv": 7.8}, {"mv": 7800}),
        (STATUS, {"mv": "8.00"}, {"mv": 8000}),
        (STATUS, {"mv": float("nan"), "rev": -1, "halt": 0}, {}),
        (STATUS, {"fw": 1.2, "drive": "Tracks", "freed": 0}, {"fw": "1.2", "drive": "tracks", "freed": False}),
    ],
)
def test_what_c_prints_by_habit_means_what_it_plainly_means(base, printed, meant):
    message, clean = parse(base | printed), parse(base | meant)
    assert (message, clean.remarks) == (clean, ())
    assert {remark.outcome for remark in message.remarks} == {"taken"}


def test_counting_from_zero_a_closing_zero_and_a_stop_named_in_capitals():
    assert parse(HIT | {"seq": 0}).id == "tiger1/9f3a/0"
    assert parse_uplink(json.dumps(HIT).encode() + b"\0") == parse(HIT)
    assert parse(STATUS | {"halt": "C0FFEE"}).halt == "C0FFEE"


@pytest.mark.parametrize("printed", [b"nan", b"-nan", b" inf", b"ovf"])
def test_a_reading_that_is_no_number_is_none(printed):
    assert parse_uplink(json.dumps(STATUS | {"mv": 1}).encode().replace(b'"mv": 1', b'"mv":' + printed)) == parse(
        STATUS
    )


def test_a_few_whole_millivolts_are_an_unplugged_pack():
    assert parse(STATUS | {"mv": 9}).mv == 9


def test_a_dropped_field_is_remarked_on_with_its_fix():
    status = parse(STATUS | {"mv": 7400, "zones": ["engine", "turet"], "drive": "track"})
    assert {(remark.outcome, remark.text) for remark in status.remarks} == {
        ("dropped", "zones: unknown value 'turet': did you mean 'turret'?"),
        ("dropped", "drive: unknown value 'track': did you mean 'tracks'?"),
    }


def test_a_board_cannot_set_what_is_not_on_the_wire():
    for more in ({}, {"moving": 1}):
        hit = parse(HIT | more | {"boot_as_sent": "x", "remarks": ["x"]})
        assert (hit.boot_as_sent, len(hit.remarks)) == (None, len(more))


KEYS = st.sampled_from(
    [*HIT, "zones", "age", "old", "code", "shooter", "shot", "shell", "calibre", "moving", "mv", "problem"],
)
VALUES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=6) | st.just([{}])


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([HIT, STATUS, HIT | {"type": "shot"}]), st.dictionaries(KEYS, VALUES, max_size=3))
def test_any_message_is_refused_or_becomes_facts_that_can_be_stored_and_folded(message, changes):
    match, facts = replay(SETUP), []
    with suppress(BadFrame):
        facts = Boards().hear(parse(message | changes), 1000, match)
    assert len(match.add(facts, 1000)) == len(facts)
    assert all(load_event(dump_event(fact.event)) == fact.event and abs(fact.at_ms) < 2**62 for fact in facts)

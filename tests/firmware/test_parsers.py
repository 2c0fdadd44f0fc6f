"""Whatever bytes arrive, however they are split: no crash, no hang, bounded memory."""

import json
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.wire import framing as bridge_framing
from firmware import orders
from firmware.framing import Deframer, SerialLink, frame
from firmware.guess import Guess
from firmware.mqtt import BrokerError, Packets, Session
from firmware.outbox import Outbox
from firmware.reporter import Reporter
from tests.firmware.rig import FREE

fuzz = settings(max_examples=80, derandomize=True, deadline=None)
payloads = st.binary(min_size=1, max_size=60).filter(lambda payload: b"\n" not in payload)
cuts = st.lists(st.integers(0, 4000), max_size=12)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["ap", "he"]), inner),
    max_leaves=4,
)
TOPIC = b"\x00\x1btankbridge/boards/tank/down"
WELCOME = b"\x20\x02\x00\x00", b"\x90\x03\x00\x01\x00"


def pieces(data, places):
    edges = [0, *sorted(place % (len(data) + 1) for place in places), len(data)]
    return [data[start:end] for start, end in pairwise(edges)]


def publish(payload, first=0x30):
    length = len(TOPIC + payload)
    return bytes([first, length % 128 + 128, length // 128]) + TOPIC + payload


def connected():
    session = Session("tank", "tank-1", "user", "secret", 0)
    for answer in WELCOME:
        session.waiting = b""
        session.feed(answer)
    assert session.up
    return session


@fuzz
@given(st.lists(st.tuples(payloads, st.binary(max_size=20), st.sampled_from([1, 200])), max_size=5), cuts)
def test_frames_survive_noise_and_any_split(parts, places):
    stream = b"".join(noise * times + b"\n" + bridge_framing.frame(payload) for payload, noise, times in parts)
    deframer, got = Deframer(), []
    for piece in pieces(stream, places):
        got += deframer.feed(piece)
        assert len(deframer.line) < 1100
    assert got == [payload for payload, _, _ in parts]


@pytest.mark.parametrize(
    ("line", "payloads"),
    [
        (frame(b"x" * 1024)[:-1] + b"\r\n", [b"x" * 1024]),
        (frame(b"x" * 1025), []),
        (frame(b"{}").upper(), [b"{}"]),
        (frame(b"{}").replace(b"{", b"["), []),
    ],
)
def test_the_limits_of_a_frame(line, payloads):
    assert Deframer().feed(line) == payloads


@fuzz
@given(st.lists(st.tuples(payloads, st.sampled_from([1, 1, 150]), st.booleans()), max_size=5), cuts)
def test_mqtt_messages_survive_any_split_and_large_or_retained_ones_are_skipped(parts, places):
    stream = b"".join(publish(payload * times, 0x30 | retained) for payload, times, retained in parts)
    session, got = connected(), []
    for piece in pieces(stream, places):
        got += session.feed(piece)
        assert len(session._packets._held) < 1200
    sent = [payload * times for payload, times, retained in parts if not retained]
    assert got == [payload for payload in sent if len(TOPIC + payload) <= 1152]


@fuzz
@given(st.lists(st.binary(max_size=40) | st.sampled_from([*WELCOME, b"\xd0\x00"]), max_size=30), st.booleans())
def test_a_broker_that_talks_nonsense_costs_only_the_connection(chunks, logged_in):
    session = connected() if logged_in else Session("tank", "tank-1", "", "", 0)
    with suppress(BrokerError):
        for now_ms, chunk in enumerate(chunks):
            session.feed(chunk)
            session.keep_alive(now_ms * 300)
            if session.has_room:
                session.publish(b"x" * 400)
    assert len(session.waiting) < 3000


def test_the_largest_packet_that_mqtt_allows_is_never_held():
    packets = Packets()
    assert packets.feed(b"\x30\xff\xff\xff\x7f") == packets.feed(bytes(100_000)) == []
    assert packets._held == b""


@pytest.mark.parametrize("answers", [[b"\x20\x02\x00\x05"], [WELCOME[0], b"\x90\x03\x00\x01\x80"]])
def test_a_refusal_ends_the_connection(answers):
    session = Session("tank", "tank-1", "user", "wrong", 0)
    session.waiting = b""
    with pytest.raises(BrokerError, match="refused"):
        session.feed(b"".join(answers))


class Script:
    up = True

    def __init__(self, data):
        self.data = data

    def read(self):
        data, self.data = self.data, b""
        return data

    def write(self, data):
        return len(data)


def hear(payload):
    reporter = Reporter(
        "tank", "aabbccddeeff", [SerialLink(Script(frame(payload)))], Outbox([]), Guess(None, None), orders.free(), {}
    )
    while reporter.listen(0):  # a long message is read in one turn, and parsed in the next
        pass
    reporter.speak(0, None)
    return reporter.allegiance.orders


@settings(fuzz, max_examples=200)
@given(st.dictionaries(st.sampled_from([*FREE, "rev", "type", "v", "frozen", "boot", "seq"]), values, max_size=2))
def test_any_message_leaves_orders_that_are_safe_to_obey_and_to_store(changes):
    held = hear(json.dumps({"v": 1, "type": "state", "board": "tank", "rev": 1} | FREE | changes).encode())
    assert {held.left, held.right} <= set(range(101))
    assert held.code in range(128)
    assert orders.Orders(json.loads(json.dumps(held.fields()))).fields() == held.fields()


@pytest.mark.parametrize("payload", [b'["tank"' + b",[" * 500, b"[" * 1018 + b'"tank"', b'"tank"', b"tank\xff"])
def test_json_that_is_no_message_changes_nothing(payload):
    assert hear(payload).fields() == orders.free().fields()

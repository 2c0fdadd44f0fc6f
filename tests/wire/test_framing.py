import itertools
from zlib import crc32

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.wire.framing import MAX_LINE_BYTES, Deframer, Noise, frame
from bridge.wire.remarks import explain_noise

PAYLOAD = b'{"v":1,"note":"a*b"}'
CRC = b"%08x" % crc32(PAYLOAD)


def test_a_frame_is_json_a_star_and_its_crc():
    assert frame(b"123456789") == b"123456789*cbf43926\n"


@pytest.mark.parametrize(
    "line",
    [
        frame(PAYLOAD),
        PAYLOAD + b"*" + CRC + b"\r\n",
        PAYLOAD + b"*" + CRC.upper() + b"\n",
        PAYLOAD + b"*" + CRC + b"\r\r\n",
        PAYLOAD + b"*" + CRC + b"\r",
        PAYLOAD + b"*0x" + CRC + b" \0\n",
        PAYLOAD + b"*ffffffff" + CRC + b"\n",
        b"\xff>>> {" + frame(PAYLOAD),
    ],
)
def test_a_frame_is_found(line):
    assert Deframer().feed(line) == [PAYLOAD]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b"MicroPython v1.29\r\n", "chatter"),
        (PAYLOAD + b"\n", "chatter"),
        (frame(PAYLOAD).replace(b"note", b"nose"), "bad_crc"),
        (frame(b"x" * 1025), "too_long"),
        (b"x" * 100_000 + b"\n", "too_long"),
    ],
)
def test_noise_is_skipped_and_costs_no_frame(line, reason):
    noise, payload = Deframer().feed(line + frame(PAYLOAD))
    assert (noise.reason, payload) == (reason, PAYLOAD)


@pytest.mark.parametrize("form", [b"%X", b"%8x"])
def test_a_crc_needs_no_leading_zeros(form):
    payloads = [b'{"seq":%d}' % seq for seq in range(300)]
    assert min(map(crc32, payloads)) < 2**24
    assert Deframer().feed(b"".join(one + b"*" + form % crc32(one) + b"\r\n" for one in payloads)) == payloads


MESSAGE = b'{"v":1,"board":"tiger"}'


@pytest.mark.parametrize(
    ("ending", "told"),
    [
        (b"", "has no CRC"),
        (b"*%d" % crc32(MESSAGE), "in decimal"),
        (b"*%08x" % (crc32(MESSAGE) ^ 0xFFFFFFFF), "invert"),
        (b"*" + crc32(MESSAGE).to_bytes(4, "little").hex().encode(), "in reverse"),
        (b"*%08x" % crc32(MESSAGE + b"*"), "takes in the *"),
        (b"*%08x" % crc32(MESSAGE + b"\0"), "strlen"),
        (b"*%08x" % (crc32(MESSAGE) & 0xFFFF), "16 bits"),
        (b"*12345678", "is wrong"),
    ],
)
def test_a_bad_crc_is_explained_with_the_right_one(ending, told):
    [noise] = Deframer().feed(MESSAGE + ending + b"\n")
    assert told in explain_noise(*noise).text
    assert f"*{crc32(MESSAGE):08x}" in explain_noise(*noise).text


def test_json_on_several_lines_is_explained_and_stray_text_is_not():
    assert "print its JSON on one" in explain_noise(*Deframer().feed(frame(b'{\n\t"v":\t1\n}'))[-1]).text
    assert [explain_noise(*noise) for noise in Deframer().feed(b"ready\n2*3\n*** boot ***\n")] == [None] * 3


def test_the_longest_frame_passes():
    assert Deframer().feed(frame(b"x" * 1024).replace(b"\n", b"\r\n")) == [b"x" * 1024]


def test_an_endless_line_takes_bounded_memory():
    deframer = Deframer()
    for _ in range(100):
        deframer.feed(b"x" * 10_000)
    assert len(deframer._line) <= MAX_LINE_BYTES + 1


PIECES = st.binary(max_size=20) | st.sampled_from([frame(PAYLOAD), b"\n", b"\r", b"{" * 1020, b"*00000000\n"])


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(PIECES, max_size=12), st.lists(st.integers(0, 3000), max_size=10))
def test_any_split_of_the_bytes_gives_the_same_frames(pieces, cuts):
    stream, deframer = b"".join([*pieces, b"\n", frame(PAYLOAD)]), Deframer()
    edges = [0, *sorted(cuts), None]
    found = [one for start, end in itertools.pairwise(edges) for one in deframer.feed(stream[start:end])]
    assert found == Deframer().feed(stream)
    assert not isinstance(found[-1], Noise)

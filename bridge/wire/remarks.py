"""What the maker of a board is told about a message: why it was refused, or how it had to be read."""

import re
from typing import Literal, NamedTuple
from zlib import crc32

from bridge.wire.framing import MAX_PAYLOAD_BYTES

Outcome = Literal["taken", "dropped", "refused", "garbled"]
# One garbled line to more good ones than this is what any radio does.
GOOD_PER_GARBLED = 10


class Remark(NamedTuple):
    """`text` ends with the fix. `cause` is the same for each message that the same fix would mend.

    `taken`: it was read as what it plainly means. `dropped`: one field was lost. `refused`: all of it was.
    `garbled`: it was refused, but noise on the line does that to a sound board too.
    """

    outcome: Outcome
    cause: str
    text: str


def refused(cause: str, text: str) -> Remark:
    return Remark("refused", cause, text)


TOO_LONG = refused("too_long", f"a message is over {MAX_PAYLOAD_BYTES:,} bytes: shorten it, or end each with a newline")
RETAINED = refused("retained", "a message was retained by the broker: publish with retain off, and clear the topic")
OTHER_FOLDER = refused("folder", "its events name another data folder, and wait for that: take the board over here")


def is_fault(remark: Remark, times: int, good_messages: int) -> bool:
    if remark.outcome == "garbled":
        return times * GOOD_PER_GARBLED > good_messages
    return remark.outcome != "taken"


def wrong_topic(topic_board: str, board: str) -> Remark:
    return refused("wrong_topic", f"a message from {board!r} came on the topic of {topic_board!r}: use one name")


def explain_noise(raw: bytes, reason: str) -> Remark | None:
    """For what a link found to be no message. None for stray text, which any board may print."""
    if reason in ("too_long", "retained"):
        return TOO_LONG if reason == "too_long" else RETAINED
    line = raw.strip(b" \t\0")
    body, star, check = line.rpartition(b"*")
    if star and body.strip() == b"}":
        return refused("lines", "a message is spread over several lines: print its JSON on one")
    if b'"board"' not in line and reason == "chatter":
        return None
    if line.startswith(b"{") and line.endswith(b"}"):
        return refused("no_crc", f"a line has no CRC: end this one with *{crc32(line):08x} before the newline")
    if not (star and body.endswith(b"}")):
        return Remark("garbled", "cut", "a line is cut short: write each whole, with no other text in the middle")
    return _explain_crc(body, check.decode(errors="replace").strip().lower())


def _explain_crc(body: bytes, written: str) -> Remark:
    crc = crc32(body)
    if written in (str(crc), str(crc - 2**32)):
        return refused("crc_decimal", f"a CRC is in decimal: print it in hex, as *{crc:08x}")
    slips = {
        crc ^ 0xFFFFFFFF: "lacks its last step: invert all its bits",
        int.from_bytes(crc.to_bytes(4), "little"): "has its bytes in reverse: print it as one number",
        crc32(body + b"*"): "takes in the *: work it out from { to } alone",
        crc32(body + b"\0"): "takes in the string's closing 0: use strlen",
        crc & 0xFFFF: "is cut to 16 bits: keep it in a uint32_t, and print it with %08lx",
    }
    if re.fullmatch("[0-9a-f]{1,8}", written) and (slip := slips.get(int(written, 16))):
        return refused("crc_slip", f"a CRC {slip}, which gives *{crc:08x}")
    fix = "use zlib's CRC-32, or if most lines pass, look for noise on the line"
    return Remark("garbled", "bad_crc", f"a CRC is wrong, and should be *{crc:08x}: {fix}")

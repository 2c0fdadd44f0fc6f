"""Serial framing: `JSON*CRC` and a newline."""

import re
from typing import NamedTuple
from zlib import crc32

MAX_PAYLOAD_BYTES = 1024
MAX_LINE_BYTES = MAX_PAYLOAD_BYTES + len(b"*00000000\r")
# As C prints it by habit: in capitals, with no leading zeros, after 0x, sign-extended, padded, or with its closing 0.
CRC = re.compile(rb" *(?:0x)?(?:f{8})?([0-9a-f]{1,8})[ \t\0]*", re.IGNORECASE)
# A line is searched this many times for a frame behind noise, which bounds the cost of a line full of braces.
MAX_STARTS = 8


class Noise(NamedTuple):
    """A line that is no frame. `reason` is `chatter`, `bad_crc` or `too_long`."""

    raw: bytes
    reason: str


def frame(payload: bytes) -> bytes:
    return b"%s*%08x\n" % (payload, crc32(payload))


class Deframer:
    """Splits a byte stream into payloads and noise. It holds one line at most, and any split gives the same result."""

    def __init__(self) -> None:
        self._line = b""

    def feed(self, data: bytes) -> list[bytes | Noise]:
        # A console adds a CR of its own to a line's end, so any run of CR and LF is one end.
        *lines, rest = (self._line + data).replace(b"\r", b"\n").split(b"\n")
        # One byte past the limit is enough to know that the line was too long.
        self._line = rest[: MAX_LINE_BYTES + 1]
        return [_unframe(line) for line in lines if line]


def _unframe(line: bytes) -> bytes | Noise:
    if len(line) > MAX_LINE_BYTES:
        return Noise(line[:MAX_LINE_BYTES], "too_long")
    body, star, trailer = line.rpartition(b"*")
    if len(body) > MAX_PAYLOAD_BYTES:
        return Noise(line, "too_long")
    if star and trailer == b"%08x" % crc32(body):
        return body
    if not (star and (written := CRC.fullmatch(trailer)) and (len(trailer) == 8 or b"{" in body)):
        return Noise(line, "chatter")
    crc, start = int(written[1], 16), 0
    # Boot chatter may end without a newline, leaving a good frame at the end of its line.
    for _ in range(MAX_STARTS):
        if crc32(body[start:]) == crc:
            return body[start:]
        if (start := body.find(b"{", start + 1)) < 0:
            break
    return Noise(line, "bad_crc")

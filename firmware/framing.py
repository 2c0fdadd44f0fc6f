"""Serial framing, `JSON*CRC` and a newline, and the link that speaks it over any port."""

from binascii import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    class Port(Protocol):
        """Neither call may block."""

        up: bool

        def read(self) -> bytes: ...
        def write(self, data: bytes) -> int: ...


MAX_PAYLOAD_BYTES = 1024
_TRAILER_BYTES = 9
_MAX_LINE_BYTES = MAX_PAYLOAD_BYTES + _TRAILER_BYTES + 1
# Little may wait, because a message's `age` is wrong by as long as it waits.
_MAX_WAITING_BYTES = 256
HALT_SIGN = b'"lamp":"halt"'  # the bridge puts it near the start of a `state`
NO_PAYLOADS: list[bytes] = []  # shared, so that a quiet turn leaves no garbage


def frame(payload: bytes) -> bytes:
    return b"".join((payload, _trailer(payload), b"\n"))


def _trailer(payload: bytes) -> bytes:
    return f"*{crc32(payload):08x}".encode()


class Deframer:
    """Holds one line at most, and gives the same payloads however the bytes are split."""

    def __init__(self) -> None:
        self.line = b""  # the one that has yet to end

    def feed(self, data: bytes) -> list[bytes]:
        lines = (self.line + data).split(b"\n")
        # One byte past the limit is enough to know that the line was too long.
        self.line = lines.pop()[: _MAX_LINE_BYTES + 1]
        return [payload for payload in map(_unframe, lines) if payload]


def _unframe(line: bytes) -> bytes | None:
    if len(line) > _MAX_LINE_BYTES:
        return None
    if line.endswith(b"\r"):
        line = line[:-1]
    payload = line[:-_TRAILER_BYTES]
    if len(payload) > MAX_PAYLOAD_BYTES or line[-_TRAILER_BYTES:].lower() != _trailer(payload):
        return None
    return payload


class SerialLink:
    details: dict[str, int | str] = {}

    def __init__(self, port: "Port") -> None:
        self._port = port
        self._deframer = Deframer()
        self.just_read = 0  # how many bytes
        self._waiting = b"\n"  # ends whatever half line the last power cut left at the far end

    @property
    def up(self) -> bool:
        return self._port.up

    @property
    def has_room(self) -> bool:
        return self._port.up and len(self._waiting) <= _MAX_WAITING_BYTES

    @property
    def unfinished(self) -> bytes:
        """The start of a frame, which no CRC has vouched for yet."""
        return self._deframer.line

    def send(self, payload: bytes) -> None:
        self._waiting += frame(payload)

    def flush(self) -> None:
        if not self._port.up:
            self._waiting = b"\n"
        elif self._waiting:
            self._waiting = self._waiting[self._port.write(self._waiting) :]

    def receive(self, now_ms: int) -> list[bytes]:
        data = self._port.read()
        self.just_read = len(data)
        return self._deframer.feed(data) if data else NO_PAYLOADS

"""Hits and shots as fixed records, the same in memory and in flash."""

import struct
from binascii import crc32, hexlify, unhexlify

from firmware import codes
from firmware.viper import const, micropython, ptr8

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# Stored records hold positions in these two tables: only ever append to them.
ZONES = ("track_left", "track_right", "hull_front", "hull_side", "engine", "turret", "belly", "tracks", "hull")
_CODES = ("plain", "native") + codes.STOCK + ("repair",)
_MOVING = (None, False, True)

# Boot, seq, kind, code, zone, moving, payload, ms, and a set. A CRC-32 follows.
# The set has a bit for each of a hit's further zones, or for each of a shot's codes. Release 0.1.0 left it empty.
_LAYOUT = "<6sIBBBBH6sH"
_IDENTITY_BYTES = 10
_KIND = const(10)
_CODE = const(11)
_PAYLOAD = const(14)
_MS = const(16)
_MS_BYTES = const(6)
_BODY_BYTES = const(24)
RECORD_BYTES = const(_BODY_BYTES + 4)

# Also the order in which a full outbox gives events up.
STALE_PLAIN = const(0)
PLAIN = const(1)
SHOT = const(2)
HIT = const(3)


class Records:
    """A list of records in one buffer, taken at power-up: a long wait for a link cannot use up or splinter the heap."""

    def __init__(self, capacity: int) -> None:
        self._buffer = memoryview(bytearray(capacity * RECORD_BYTES))
        self._end = 0

    def __len__(self) -> int:
        return self._end // RECORD_BYTES

    def __getitem__(self, index: int) -> bytes:
        return bytes(self._buffer[index * RECORD_BYTES : (index + 1) * RECORD_BYTES])

    def __iter__(self) -> "Iterator[bytes]":
        return self.first(len(self))

    def first(self, count: int) -> "Iterator[bytes]":
        return (self[index] for index in range(min(count, len(self))))

    def last(self, count: int) -> "Iterator[bytes]":
        return (self[index] for index in range(len(self) - count, len(self)))

    def packed(self) -> memoryview:
        return self._buffer[: self._end]

    def append(self, record: bytes) -> None:
        self._buffer[self._end : self._end + RECORD_BYTES] = record
        self._end += RECORD_BYTES

    def remove(self, place: int) -> None:
        start = place * RECORD_BYTES
        self._end -= RECORD_BYTES
        self._buffer[start : self._end] = self._buffer[start + RECORD_BYTES : self._end + RECORD_BYTES]

    @micropython.viper
    def least_needed(self) -> int:
        """The place of the oldest record of the lowest kind."""
        data, end = ptr8(self._buffer), int(self._end)
        least = 0
        place = 0
        while place * RECORD_BYTES < end:
            if int(data[place * RECORD_BYTES + _KIND]) < int(data[least * RECORD_BYTES + _KIND]):
                least = place
            place += 1
        return least

    @micropython.viper
    def has_hits(self) -> bool:
        data, end = ptr8(self._buffer), int(self._end)
        start = 0
        while start < end:
            if int(data[start + _KIND]) != SHOT:
                return True
            start += RECORD_BYTES
        return False

    @micropython.viper
    def shots(self, is_he: int) -> int:
        data, end = ptr8(self._buffer), int(self._end)
        count = 0
        start = 0
        while start < end:
            if int(data[start + _KIND]) == SHOT and int(data[start + _PAYLOAD]) & 1 == is_he:
                count += 1
            start += RECORD_BYTES
        return count


def hit(
    boot: str, seq: int, ms: int, zones: list[str], code: str, payload: int, moving: bool | None, stale: bool
) -> bytes:
    kind = STALE_PLAIN if stale else PLAIN if code in ("plain", "repair") else HIT
    first = ZONES.index(zones[0])
    fields = (kind, _CODES.index(code), first, _MOVING.index(moving), payload, ms.to_bytes(_MS_BYTES, "little"))
    return _sealed(struct.pack(_LAYOUT, unhexlify(boot), seq, *fields, _set_of(zones, ZONES) & ~(1 << first)))


def shot(boot: str, seq: int, ms: int, counter: int, shell: str, sent: list[str]) -> bytes:
    payload = codes.payload_of("native", 0, counter, shell)
    fields = (SHOT, _CODES.index("native"), 0, 0, payload, ms.to_bytes(_MS_BYTES, "little"))
    return _sealed(struct.pack(_LAYOUT, unhexlify(boot), seq, *fields, _set_of(sent, _CODES)))


def kind(record: bytes) -> int:
    return record[_KIND]


def happened_ms(record: bytes) -> int:
    return int.from_bytes(record[_MS : _MS + _MS_BYTES], "little")


def identity(record: bytes) -> tuple[str, int]:
    boot, seq = struct.unpack("<6sI", record[:_IDENTITY_BYTES])
    return hexlify(boot).decode(), seq


def is_whole(record: bytes) -> bool:
    return len(record) == RECORD_BYTES and record == _sealed(record[:_BODY_BYTES]) and record[_CODE] < len(_CODES)


def message(record: bytes, this_boot: str, now_ms: int) -> "dict[str, Any]":
    boot, seq, event_kind, code, zone, moving, payload, _, members = struct.unpack(_LAYOUT, record[:_BODY_BYTES])
    ms = happened_ms(record)
    fields: dict[str, Any] = {"type": "hit", "boot": hexlify(boot).decode(), "seq": seq, "ms": ms}
    fields.update(codes.meaning(_CODES[code], payload))
    if event_kind == SHOT:
        fields["type"] = "shot"
        del fields["code"]
        if sent := _members(members, _CODES):
            fields["code"] = sent if len(sent) > 1 else sent[0]
    else:
        fields["zone"] = ZONES[zone]
        if members:
            fields["zones"] = [ZONES[zone]] + _members(members, ZONES)
    if moving:
        fields["moving"] = _MOVING[moving]
    if fields["boot"] == this_boot:
        fields["age"] = now_ms - ms
    else:
        fields["old"] = True
    return fields


def _set_of(names: list[str], table: tuple[str, ...]) -> int:
    bits = 0
    for name in names:
        bits |= 1 << table.index(name)
    return bits


def _members(bits: int, table: tuple[str, ...]) -> list[str]:
    return [table[place] for place in range(len(table)) if bits >> place & 1]


def _sealed(body: bytes) -> bytes:
    return body + struct.pack("<I", crc32(body))

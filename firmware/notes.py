"""A file that takes a note in a millisecond, for what must outlive a power cut that may come at any moment.

Writing a file stops the loop for a tenth of a second, since the file system erases flash. So this one is written
ahead of need, as one block of erased bytes behind a random heading. The heading shows which block of the flash it was
given, and each note is then programmed straight into the next slot, which erases nothing. The file system keeps no
checksum of a file's contents, and reads the notes back like any other.
"""

import os
import struct
from binascii import crc32

from firmware import storage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from firmware.pico.flash_block import FlashBlock

FILE = "notes.bin"
EVENT, GUESS, DONE = b"e", b"g", b"d"  # the last: no event before it is needed any more
_SLOT_BYTES = 32  # a kind, its data, and three bytes of their CRC
_DATA_BYTES = 28
_SLOTS = 128


def parse(data: bytes) -> tuple[list[bytes], bytes | None]:
    """The events in the file, and its latest guess."""
    events: list[bytes] = []
    guess = None
    for start in range(_SLOT_BYTES, len(data), _SLOT_BYTES):
        kind, note = data[start : start + 1], data[start + 1 : start + 1 + _DATA_BYTES]
        if data[start : start + _SLOT_BYTES] != _slot(kind, note):
            continue
        if kind == EVENT:
            events.append(note)
        elif kind == GUESS:
            guess = note
        elif kind == DONE:
            events.clear()
    return events, guess


class Notes:
    """`room` is how many more it takes. It has none where the block cannot be found, and is then renewed each time."""

    def __init__(self, block: "FlashBlock") -> None:
        self.room = 0
        self._block = block

    def add(self, kind: bytes, note: bytes = bytes(_DATA_BYTES)) -> bool:
        if self.room and self._block.program((_SLOTS - self.room) * _SLOT_BYTES, _slot(kind, note)):
            self.room -= 1
            return True
        self.room = 0
        return False

    def renew(self, events: "Iterable[bytes]", guess: bytes) -> bool:
        """Starts the file afresh, with these in it. This is a slow write."""
        heading = os.urandom(_SLOT_BYTES)
        # All is made before the file is opened: running out of memory after that would leave it cut short.
        slots = [heading, _slot(GUESS, guess)] + [_slot(EVENT, one) for one in events][2 - _SLOTS :]
        room = _SLOTS - len(slots)
        erased = b"\xff" * _SLOT_BYTES  # in parts, since a busy heap may have no block's worth in one piece
        if written := storage.write(FILE, *slots, erased * (room % 8), *[erased * 8] * (room // 8)):
            self.room = room if self._block.find(heading) else 0
        return written


def _slot(kind: bytes, note: bytes) -> bytes:
    body = kind + note
    return body + struct.pack("<I", crc32(body))[:3]

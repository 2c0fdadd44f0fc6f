"""What outlives a power cut. A file is replaced by a rename, so a cut leaves the old one or the new, never half."""

import json
import os
from time import sleep_ms, ticks_diff, ticks_ms

from firmware import events, orders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from firmware.outbox import Page

_OUTBOX = ("outbox.bin", "outbox2.bin")
_ORDERS = "orders.json"
_DRAFT = "draft.tmp"
# littlefs keeps a file up to this size in its directory. A larger one erases a block of its own, and the directory's
# may be erased just before or after. Two erases on end would blind the sensors for a whole burst.
_INLINE_BYTES = 512
_ERASED_MS = 15  # nothing but an erase takes this long
_WHOLE_FRAME_MS = 50


def load_events() -> "Iterator[bytes]":
    for name in _OUTBOX:
        try:
            with open(name, "rb") as file:
                while record := file.read(events.RECORD_BYTES):
                    if events.is_whole(record):
                        yield record
        except OSError:
            pass


def save_events(page: "Page") -> bool:
    if not write(_OUTBOX[page.number], page.data):
        return False
    if page.is_all:
        try:
            os.remove(_OUTBOX[1])
        except OSError:
            pass  # there seldom is one
    return True


def load_orders() -> orders.Orders:
    try:
        return orders.Orders(json.loads(read(_ORDERS)))
    except (ValueError, TypeError, AttributeError):
        return orders.free()


def save_orders(last: orders.Orders) -> bool:
    return write(_ORDERS, json.dumps(last.fields()).encode())


def read(name: str) -> bytes:
    """Empty if there is no such file."""
    try:
        with open(name, "rb") as file:
            return bytes(file.read())
    except OSError:
        return b""


def write(name: str, data: "bytes | memoryview") -> bool:
    """False if the flash is full or worn out. The tank plays on from memory."""
    erases, began = len(data) > _INLINE_BYTES, ticks_ms()
    try:
        with open(_DRAFT, "wb") as file:
            if erases and ticks_diff(ticks_ms(), began) > _ERASED_MS:
                sleep_ms(_WHOLE_FRAME_MS)
            file.write(data)
            if erases:
                sleep_ms(_WHOLE_FRAME_MS)
        os.rename(_DRAFT, name)
    except OSError:
        return False
    return True

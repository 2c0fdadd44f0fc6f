"""What outlives a power cut.

littlefs takes a file's new contents only as it is closed, and not at all after an error. So a cut leaves the old
contents or the new, never half, and a draft and a rename would only stop the loop for longer. A file's first write may
leave it empty, which is read as no file.
"""

import json
import os

from firmware import events, orders
from firmware.table import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from firmware.outbox import Page

_OUTBOX = ("outbox.bin", "outbox2.bin")
_ORDERS = "orders.json"
_TABLE = "table.json"


def make_files() -> None:
    """Making a large file as it is first written could erase the directory's block twice, and so lose a hit."""
    for name in (_OUTBOX[0], _OUTBOX[1], _TABLE):
        if not exists(name):
            write(name)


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
    if page.is_all and _size(_OUTBOX[1]):
        write(_OUTBOX[1])
    return True


def load_orders() -> orders.Orders:
    try:
        return orders.Orders(json.loads(read(_ORDERS)))
    except (ValueError, TypeError, AttributeError):
        return orders.free()


def save_orders(last: orders.Orders) -> bool:
    return write(_ORDERS, json.dumps(last.fields()).encode())


def load_table() -> Table | None:
    try:
        return Table(json.loads(read(_TABLE)))
    except (ValueError, TypeError):
        return None


def save_table(fields: object) -> bool:
    return write(_TABLE, json.dumps(fields, separators=(",", ":")).encode())


def exists(name: str) -> bool:
    return _size(name) is not None


def read(name: str) -> bytes:
    """Empty if there is no such file."""
    try:
        with open(name, "rb") as file:
            return bytes(file.read())
    except OSError:
        return b""


def write(name: str, *parts: "bytes | memoryview") -> bool:
    """False if the flash is full or worn out. The tank plays on from memory."""
    try:
        with open(name, "wb") as file:
            for part in parts:
                file.write(part)
    except OSError:
        return False
    return True


def _size(name: str) -> int | None:
    try:
        return os.stat(name)[6]
    except OSError:
        return None

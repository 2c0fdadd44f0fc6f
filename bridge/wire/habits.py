"""What C and its JSON libraries print by habit, read as what it plainly means.

A value comes here only once it has failed its type, so a well-formed message pays nothing, and a new field needs no
rule of its own.
"""

import re
from math import isfinite
from typing import Any

from bridge.schema import fold

MEASUREMENTS = ("ms", "age", "mv", "rssi")
# No pack has so few millivolts, and none has more volts.
MOST_VOLTS = 60
# A struct has no null. 255 is -1 in a byte, and "(null)" is what printf makes of a null pointer.
NO_NUMBER = (0, -1, 255)
NO_TEXT = ("", "(null)", "null", "none", "unknown")
FLAGS = {"true": True, "1": True, "false": False, "0": False}
NAMED_IN_HEX = ("boot", "folder")
NOT_A_NUMBER = re.compile(rb'(?<=":)\s*-?(nan|inf|ovf)(?=\s*[,}])')


def as_json(payload: bytes) -> bytes:
    """Without a string's closing 0, which `sizeof` takes in, and with null for what printf makes of a bad float."""
    return NOT_A_NUMBER.sub(b"null", payload.rstrip(b"\0"))


def meaning(name: str, value: Any, *, expected: str) -> Any:
    """What `value` stands for: None for nothing at all, or itself if that is not plain.

    `expected` is the type of pydantic's error, such as `bool_type`.
    """
    if isinstance(value, str):
        return _of_text(name, value, expected)
    if isinstance(value, list):
        return [fold(item) for item in value]
    if expected == "bool_type" and isinstance(value, int):
        return None if value == -1 else bool(value)
    if expected == "int_type" and isinstance(value, float):
        return _of_fraction(name, value)
    if expected == "string_type" and name in ("boot", "fw") and type(value) in (int, float):
        return str(value)
    return None if isinstance(value, int) and value in NO_NUMBER else value


def _of_text(name: str, text: str, expected: str) -> Any:
    word = text.strip().lower()
    if word in NO_TEXT:
        return None
    if expected == "bool_type":
        return FLAGS.get(word, text)
    if expected == "int_type" and re.fullmatch(r"-?[0-9]{1,16}(\.[0-9]{1,9})?", word):
        return float(word) if "." in word else int(word)
    # A board's own name is left alone: it would not know itself in a `state` that spelt it otherwise.
    return word if expected == "literal_error" or name in NAMED_IN_HEX else text


def _of_fraction(name: str, value: float) -> int | float | None:
    if not isfinite(value):
        return None
    if name == "mv" and 0 < value < MOST_VOLTS:
        return round(value * 1000)
    return round(value) if value.is_integer() or name in MEASUREMENTS else value

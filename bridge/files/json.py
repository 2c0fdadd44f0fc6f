"""JSON objects: a whole document that a program wrote, or one line of a script that a person typed."""

import re
from typing import Any

from jiter import from_json  # pydantic's parser, which only in this form can refuse a repeated key

from bridge.errors import BadInput, explained
from bridge.files.mistakes import ODD_SPACE, TYPING_MISTAKES, likely_cause
from bridge.files.text import decode
from bridge.schema import quote

# A list or an object takes some fifty times the memory of its brackets, so the size of the text is no bound by itself.
MAX_LISTS_AND_OBJECTS = 4_000_000
MAX_COMMAS = 12_000_000
MAX_LINE_CHARS = 65_536
STRING_OR_REST = re.compile(r'("(?:[^"\\]|\\.)*+"?)|[^"]+')
JSON_MISTAKES = TYPING_MISTAKES | {r"[{:,]\s*'": "single quotes: type double ones"}


def check_json_limits(raw: bytes, source: str) -> None:
    if raw.count(b"[") + raw.count(b"{") > MAX_LISTS_AND_OBJECTS or raw.count(b",") > MAX_COMMAS:
        limit = f"{MAX_LISTS_AND_OBJECTS:,} lists and objects, or {MAX_COMMAS:,} values"
        text = f"{source} is over the limit of {limit}: is it the right file?"
        raise BadInput(explained(text, "file.wrong", file=source))


def parse_json(raw: bytes, source: str) -> dict[str, Any]:
    """`source` names the document in errors. The parser refuses what is nested over 200 deep."""
    check_json_limits(raw, source)
    try:
        data = from_json(decode(raw, source).encode())
    except ValueError as error:
        raise BadInput(f"{source} is not JSON ({error}): it should be one JSON object") from None
    if not isinstance(data, dict):
        raise BadInput(f"{source} is not a JSON object: it should be one, in braces")
    return data


def parse_json_line(line: str) -> dict[str, Any]:
    """The caller knows the line's number, and adds it to the error."""
    if len(line := line.strip()) > MAX_LINE_CHARS:
        raise BadInput(f"the line is over the limit of {MAX_LINE_CHARS:,} characters: put one object on each line")
    # Outside strings, letter case and odd spaces mean nothing.
    tidied = STRING_OR_REST.sub(lambda part: part[1] or re.sub(ODD_SPACE, " ", part[0]).lower(), line)
    try:
        data = from_json(tidied.encode(), catch_duplicate_keys=True)
    except ValueError as error:
        if cause := likely_cause(line, JSON_MISTAKES):
            raise BadInput(f"{quote(line)} has {cause}") from None
        cause = str(error).replace("line 1 ", "")[:100]
        raise BadInput(f"{quote(line)} is not JSON ({cause}): write one whole object on each line") from None
    if not isinstance(data, dict):
        raise BadInput(f'{quote(line)} is not an object: write it like {{"do": "start"}}')
    return data

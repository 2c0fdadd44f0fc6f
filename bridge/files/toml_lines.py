"""The line of each key in a TOML text, which `tomllib` does not give.

The text is rewritten so that its values are line numbers, and `tomllib` reads that. Each table and array is given a
first item, which is the line where it opens:

    [[tanks]]              [[tanks]]
                           "\\u0000" = 1
    id = "tiger"     ->    id = 2
    guns = [               guns = [3,
      88]                    4]
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any

from bridge.schema import fold

KeyPath = tuple[str | int, ...]

# One that is never closed runs to the end of its line, or of the text, so that nothing is scanned twice.
STRING = (
    r""""{3}(?:[^"\\]|\\[\s\S]|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?"""
    r"""|'{3}(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?"""
)
COMMENT = r"#.*+"
KEY = rf"(?:(?>{STRING})|[\w-]++|[ \t.])++"
# The end tells `["a"]` as a table's header from the same as an item in an array.
HEADER = rf"^[ \t]*+\[\[?+{KEY}\]\]?+(?!(?:\s|{COMMENT})*+[\],])"
PIECE = re.compile(
    rf"(?P<header>{HEADER})|(?P<kept>\s|{COMMENT}|{KEY}=)|(?P<value>{STRING}|\{{\s*\}}|[\w+-][\w:.+ -]*)"
    r"|(?P<array>\[)|(?P<table>\{)",
    re.MULTILINE,
)
OWN_LINE = "\0"  # a key that no file has
NUMBERED = {
    "header": '{0}\n"\\u0000" = {1}',
    "kept": "{0}",
    "value": "{1}",
    "array": "[{1},",
    "table": '{{"\\u0000" = {1},',
}


class KeyLines:
    def __init__(self, valid_toml: str) -> None:
        line = 1

        def numbered(piece: re.Match[str]) -> str:
            nonlocal line
            first, line = line, line + piece[0].count("\n")
            return NUMBERED[str(piece.lastgroup)].format(piece[0], first)

        self._lines = dict(_walk((), tomllib.loads(PIECE.sub(numbered, valid_toml))))

    def line_of(self, path: Sequence[str | int]) -> int:
        """The line of `path`, or of the nearest thing around it that was written."""
        reached: KeyPath = ()
        for part in path:
            # A part that is not in the file may be the tag of a union, with more of the path after it.
            if (step := (*reached, fold(part))) in self._lines:
                reached = step
        return self._lines[reached] if reached else 1


def _walk(path: KeyPath, numbered: Any) -> Iterator[tuple[KeyPath, int]]:
    if isinstance(numbered, int):
        yield path, numbered
        return
    if isinstance(numbered, dict):
        own, inside = numbered.pop(OWN_LINE, None), list(numbered.items())
    else:  # a list of `[[tables]]` has no opening bracket, and so no line of its own
        own, inside = numbered.pop(0) if isinstance(numbered[0], int) else None, list(enumerate(numbered))
    found = [one for key, value in inside for one in _walk((*path, fold(key)), value)]
    yield path, own or min((line for _, line in found), default=1)
    yield from found

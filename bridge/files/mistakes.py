"""Telling a person what is wrong in a file."""

import re
from collections.abc import Iterable, Mapping

from bridge.errors import BadInput, Explained, explained
from bridge.i18n import Line

MAX_PROBLEMS = 100
# No-break and zero-width spaces, which come with text that is pasted from a page. A regular expression.
ODD_SPACE = "[\u00a0\u2000-\u200b\u202f\u2060\u3000\f\v]"
# What keyboards and word processors do to TOML and JSON alike: a regular expression, and what to say of it.
TYPING_MISTAKES = {
    "[=:,\\[{]\\s*[\u201c\u201d\u201e\u00ab\u2018\u2019]": explained("curly quotes: type straight ones", "file.curly"),
    r"[=:] *-?\d+,\d": explained("a decimal comma: type a point, and nothing between thousands", "file.comma"),
    "[=:,\\[]\\s*[\u2212\u2013\u2014]\\d": explained("a long dash: type a minus sign", "file.dash"),
}


def likely_cause(line: str, known: Mapping[str, str]) -> str | None:
    """Which of the `known` typing mistakes is in a line that a parser has refused."""
    return next((cause for pattern, cause in known.items() if re.search(pattern, line)), None)


def placed(text: str, place: str | Line, cause: str) -> Explained:
    """`text`, which a page tells as `place` and then `cause`. A cause that has no wording stays in English."""
    if not isinstance(cause, Explained):
        return explained(text, "file.unworded", place=place, cause=cause)
    choices = cause.line.values.get("choices")
    return explained(text, "file.choices" if choices else "file.at", place=place, cause=cause.line, choices=choices)


def mistakes(problems: Iterable[str]) -> BadInput:
    """The error that lists `problems`, or the first `MAX_PROBLEMS` of them."""
    listed = list(problems)
    if len(listed) > MAX_PROBLEMS:
        more = len(listed) - MAX_PROBLEMS
        listed[MAX_PROBLEMS:] = [explained(f"and {more:,} more mistakes: mend these first", "file.more", more=more)]
    return BadInput(*listed)

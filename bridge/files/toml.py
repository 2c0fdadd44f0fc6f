"""TOML files. One that parses has every mistake listed at once; one that does not, its first."""

import re
import tomllib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from bridge.errors import BadInput, explained
from bridge.files.mistakes import ODD_SPACE, TYPING_MISTAKES, likely_cause, mistakes, placed
from bridge.files.text import read_text
from bridge.files.toml_lines import COMMENT, STRING, KeyLines
from bridge.schema import Model, Problem, problems, quote

# A match of 500 vehicles takes about 60 kB and 15,000 marks.
MAX_TOML_BYTES = 1_000_000
MAX_MARKS = 200_000
MAX_DEPTH = 32
MARK = re.compile(rf"{STRING}|{COMMENT}|([][{{}}=,.\n])")
# Outside strings, what the manual lets a person write as they like: a table's name, `true` and `false`, and spaces.
TABLE_NAME = rf"^(?:[ \t]|{ODD_SPACE})*+\[[^\"'#\n{{]*"
LOOSE = re.compile(rf"({STRING}|{COMMENT})|{TABLE_NAME}|\b(?i:true|false)\b|{ODD_SPACE}+", re.MULTILINE)
PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
TOML_MISTAKES = TYPING_MISTAKES | {
    r"^[\w-]+ *:": explained("a colon after the key: type =", "file.colon"),
    r"^[\w.-]+ *= *(?!true\b|false\b)[^\W\d]": explained(
        'text without quotes: put it between straight ones, "like this"', "file.text"
    ),
    r'"[^"]*\\[^"\\]': explained("a backslash inside double quotes: type it twice", "file.backslash"),
    r"^[\[\w. -]*?[^\W\x00-\x7f][^\"'=#]*[]=]": explained(
        'a key with letters outside a-z: put it between quotes, as in [models."königstiger"]', "file.letters"
    ),
}


class TomlFile:
    """A text's tables, and the place of each key. `source` names the text in errors."""

    def __init__(self, text: str, source: str) -> None:
        self._source = source
        self._check_limits(text)
        self._text = LOOSE.sub(lambda found: found[1] or re.sub(ODD_SPACE, " ", found[0]).lower(), text)
        try:
            self.tables = tomllib.loads(self._text)
        except ValueError as error:  # a number of thousands of digits raises the plain kind
            raise BadInput(self._explain(str(error), text.rstrip().split("\n"))) from None

    def line_of(self, path: Sequence[str | int]) -> int:
        return self._key_lines.line_of(path)

    @cached_property
    def _key_lines(self) -> KeyLines:
        return KeyLines(self._text)

    def _check_limits(self, text: str) -> None:
        """`tomllib` has none: it recurses on brackets, and a dotted key costs the square of its length."""
        line, brackets, dots = 1, 0, 0
        for count, found in enumerate(MARK.finditer(text), 1):
            line += found[0].count("\n")
            if mark := found[1]:
                brackets += (mark in "[{") - (mark in "]}")
                dots = dots + 1 if mark == "." else 0
            if count > MAX_MARKS:
                raise BadInput(self._wrong_file(f"over the limit of {MAX_MARKS:,} marks"))
            if brackets + dots > MAX_DEPTH:
                why = f"{self._source}:{line}: nested deeper than the limit of {MAX_DEPTH}: flatten it"
                raise BadInput(explained(why, "file.wrong", file=self._source))

    def _wrong_file(self, why: str) -> str:
        return explained(f"{self._source}: {why}: is it the right file?", "file.wrong", file=self._source)

    def _explain(self, error: str, lines: list[str]) -> str:
        if not (place := PLACE.search(error)):
            return self._wrong_file(f"this is not TOML ({error[:60]})")
        number = min(int(place[1] or len(lines)), len(lines))
        written, cause = lines[number - 1].strip(), error[: place.start()][:100].lower()
        where = f"{self._source}:{number}: {quote(written)}"
        if re.search("overwrite|twice|duplicate|redefine|immutable", cause):
            twice = explained("a key or table that is given twice: keep one", "file.twice")
            return placed(f"{where} has {twice}", where, twice)
        if likely := likely_cause(written, TOML_MISTAKES):
            return placed(f"{where} has {likely}", where, likely)
        fix = explained("write `key = value` or `[table]`, with each quote and bracket closed", "file.syntax")
        return placed(f"{where} is not TOML ({cause}): {fix}", where, fix)


def load_toml(path: Path, model: type[Model]) -> Model:
    return parse_toml(read_text(path, MAX_TOML_BYTES), model, str(path))


def parse_toml(text: str, model: type[Model], source: str) -> Model:
    file = TomlFile(text, source)
    try:
        return model.model_validate(file.tables)
    except ValidationError as error:
        found = sorted(((file.line_of(one.path), one) for one in problems(error)), key=lambda pair: pair[0])
    raise mistakes(_on_line(f"{source}:{line}", problem) for line, problem in found)


def _on_line(place: str, problem: Problem) -> str:
    return placed(f"{place}: {problem}", f"{place}: {problem.key}" if problem.path else place, problem.text)

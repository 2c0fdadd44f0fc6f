"""A CSV file's cells, and keeping text from being taken for a formula."""

import csv
import io
import re
from collections.abc import Callable, Iterator

from bridge.errors import BadInput
from bridge.files.grid import Grid, grid_of

SEPARATORS = ",;\t|"
HEADER_WITHIN_CHARS = 50_000
FORMULA_SIGN = "[=+@\\-\uff1d\uff0b\uff20\uff0d]"
# After a separator too, since an Excel of the other language splits the line at other places.
FORMULA_START = re.compile(rf'^(?=[\s"]*{FORMULA_SIGN})|(?<=[,;])(?="*{FORMULA_SIGN})')
GUARD = re.compile(rf"""^'(?=[\s"]*{FORMULA_SIGN})|(?<=[,;])'(?="*{FORMULA_SIGN})""")


def guarded(text: str) -> str:
    """With an apostrophe wherever a spreadsheet could take what follows for a formula."""
    return FORMULA_START.sub("'", text)


def unguarded(text: str) -> str:
    return GUARD.sub("", text)


def read_csv(text: str, source: str, count_headings: Callable[[list[str]], int]) -> tuple[Grid, bool]:
    """The cells, and whether the rows differ in length, as they never do in a file that a spreadsheet has saved.

    The separator is the one that cuts out most headings. A title and decimal commas would fool `csv.Sniffer`.
    """
    start = text.lstrip()[:HEADER_WITHIN_CHARS]
    separator = max(SEPARATORS, key=lambda one: count_headings(re.split(f"[{one}\n]", start)))
    lengths: set[int] = set()

    def measured() -> Iterator[tuple[int, list[str]]]:
        for line, cells in _rows(text, separator, source):
            lengths.add(len(cells))
            yield line, cells

    return grid_of(measured(), source), len(lengths) > 1


def _rows(text: str, separator: str, source: str) -> Iterator[tuple[int, list[str]]]:
    # The added blank line is the last row, unless a quotation mark that is never closed has swallowed it.
    reader = csv.reader(io.StringIO(f"{text}\n\n"), delimiter=separator, skipinitialspace=True)
    cells: list[str] = []
    first_line = last_line = 0
    try:
        for cells in reader:
            first_line, last_line = last_line + 1, reader.line_num
            if any(cells):
                yield first_line, cells
    except csv.Error as error:
        raise BadInput(f"{source}:{last_line + 1}: {error}: check the quotation marks") from None
    if cells:
        raise BadInput(f"{source}:{first_line}: a quotation mark is never closed: close it, or take it out")

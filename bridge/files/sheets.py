"""A list in a CSV or XLSX file, as people save it: a title on top, gaps, totals, and headings in any letter case."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from bridge.errors import BadInput, explained
from bridge.files.csv import read_csv
from bridge.files.disk import read_bytes
from bridge.files.grid import Grid, cell_text
from bridge.files.text import decode, within_line_limit
from bridge.schema import MAX_QUOTED_CHARS, quote, unknown

MAX_CSV_BYTES = 5_000_000
MAX_XLSX_BYTES = 50_000_000
WORKBOOK_ENDINGS = (".xlsx", ".xls", ".ods")
# An unknown heading this much like a column that the list lacks is misspelt, and not one of the author's own.
MISSPELT_LIKENESS = 0.75
TOTALS = ("total", "totals", "totale", "sum")
OTHER_SPELLINGS = {"defense": "defence", "armored": "armoured"}


class Place(NamedTuple):
    source: str  # the file, and the worksheet if it has several
    line: int

    def __str__(self) -> str:
        return f"{self.source}:{self.line}"


@dataclass
class Sheet:
    """The rows under the header, of all worksheets together. A row has its filled cells, by column name."""

    rows: dict[Place, dict[str, str]] = field(default_factory=dict)
    # The known columns that each header names.
    headers: dict[Place, set[str]] = field(default_factory=dict)
    # They are not raised, so that the caller can list them along with those that it finds in the rows.
    mistakes: list[tuple[Place, str]] = field(default_factory=list)
    # The names of what is left out, under "columns", "totals" and "worksheets".
    ignored: dict[str, list[str]] = field(default_factory=dict)

    def remarks(self) -> list[str]:
        return [f"these {kind} are ignored: {', '.join(names)}" for kind, names in self.ignored.items()]

    def ignore(self, kind: str, name: str) -> None:
        if name not in self.ignored.setdefault(kind, []):
            self.ignored[kind].append(name)


def read_sheet(
    path: Path,
    columns: Collection[str],
    *,
    never_in_a_total: str,
    raw: bytes | None = None,
    other_headings: Mapping[str, Sequence[str]] | None = None,
    header_matches: int = 3,
) -> Sheet:
    """Every visible worksheet that has a header counts: people keep one for each side.

    A row that starts with "Total" is left out, unless it has something in the column `never_in_a_total`.
    With `raw`, `path` only names the file. `other_headings` are what else each column may be called, likeliest first.
    A row is the header if it has `header_matches` known headings.
    """
    others = other_headings or {}
    known = {*columns, *others, *(heading for headings in others.values() for heading in headings)}
    sheet, grids, headed = Sheet(), _grids(path, read_bytes(path, MAX_XLSX_BYTES) if raw is None else raw, known), False
    several = sum(grid is not None for grid in grids.values()) > 1
    for title, grid in grids.items():
        headers = (line for line, cells in (grid or {}).items() if _known(cells.values(), known) >= header_matches)
        if grid and (line := next(headers, None)):
            header = Place(f"{path}[{title}]" if several else str(path), line)
            _add_rows(sheet, grid, header, _column_names(sheet, grid, header, columns, others), never_in_a_total)
            headed = True
        elif grid != {}:
            sheet.ignore("worksheets", f"{title} ({'no header' if grid else 'hidden'})")
    if not headed:
        text = f"{path}: no row names the columns: add a header, with names from {', '.join(columns)}"
        raise BadInput(explained(text, "sheet.no_header", file=str(path), columns=tuple(columns)))
    return sheet


def number(text: str) -> str:
    """With a decimal point, whichever mark it was written with. Raises `ValueError` where the mark could be either."""
    text = re.sub(r"(?<=\d)[ '\u2019](?=\d{3}\b)", "", text)
    if found := re.fullmatch(r"([1-9]\d{0,2})[.,](\d{3})", text):
        raise ValueError(f"{quote(text)} can be read two ways: write {found[1]}{found[2]}, or use fewer decimals")
    text = re.sub(r"^([-+]?\d*),(?=\d)", r"\1.", text)
    return cell_text(float(text)) if re.fullmatch(r"\d(\.\d+)?[eE][-+]?\d\d?", text) else text


def _grids(path: Path, raw: bytes, columns: Collection[str]) -> dict[str, Grid | None]:
    if raw.startswith(b"PK\x03\x04") or path.suffix.lower() in WORKBOOK_ENDINGS:
        from bridge.files.xlsx import read_xlsx  # openpyxl takes 70 ms and 7 MB to import

        return read_xlsx(raw, str(path))
    if len(raw) > MAX_CSV_BYTES:
        raise BadInput(f"{path}: the file is over the limit of {MAX_CSV_BYTES:,} bytes: is it the right one?")
    text = within_line_limit(decode(raw, str(path)), str(path))
    return {"": read_csv(text, str(path), lambda cells: _known(cells, columns))}


def _add_rows(sheet: Sheet, grid: Grid, header: Place, names: dict[int, str], never_in_a_total: str) -> None:
    headings = {index: _heading(cell) for index, cell in grid[header.line].items()}
    sheet.headers[header] = set(names.values())
    for line, cells in grid.items():
        # A long list may repeat its header.
        if line <= header.line or all(_heading(cells.get(index, "")) == name for index, name in headings.items()):
            continue
        place, row = Place(header.source, line), {names[index]: cell for index, cell in cells.items() if index in names}
        if stray := [cell for index, cell in cells.items() if not headings.get(index)]:
            text = f"{quote(stray[0])} is in a column with no name: name it, or check the separators"
            sheet.mistakes.append((place, explained(text, "sheet.unnamed_column", cell=stray[0][:MAX_QUOTED_CHARS])))
        if never_in_a_total not in row and _is_total(cells):
            sheet.ignore("totals", f"row {line}")
        elif row:
            sheet.rows[place] = row


def _column_names(
    sheet: Sheet, grid: Grid, header: Place, columns: Collection[str], others: Mapping[str, Sequence[str]]
) -> dict[int, str]:
    """The known columns by position. A misspelt one is a mistake, but is read, or every row would lack it too."""
    headings = {index: _heading(cell) for index, cell in grid[header.line].items()}
    for column, called in others.items():
        if used := next((one for one in (column, *called) if one in headings.values()), None):
            headings = {index: column if name == used else name for index, name in headings.items()}
    names: dict[int, str] = {}
    lacking = [name for name in columns if name not in headings.values()]
    for index, name in headings.items():
        if name in names.values():
            text = explained(f"two columns are called {name}: keep one", "sheet.two_columns", name=name)
            sheet.mistakes.append((header, text))
        elif name in columns or name in others:
            names[index] = name
        elif meant := get_close_matches(name, lacking, n=1, cutoff=MISSPELT_LIKENESS):
            sheet.mistakes.append((header, unknown("column", name, meant)))
            names[index] = meant[0]
        elif name:
            sheet.ignore("columns", name)
    return names


def _is_total(cells: dict[int, str]) -> bool:
    """A first cell such as "Total allies" could be a name, so it makes a total only if the rest are numbers."""
    first, *rest = (cells[index] for index in sorted(cells))
    word, _, more = _heading(first).partition("_")
    return word in TOTALS and not (more and any(letter.isalpha() for letter in "".join(rest)))


def _known(cells: Iterable[str], columns: Collection[str]) -> int:
    return len({name for name in map(_heading, cells) if name in columns})


def _heading(cell: str) -> str:
    name = re.sub(r"[\W_]+", "_", cell.lower()).strip("_")
    return OTHER_SPELLINGS.get(name, name)

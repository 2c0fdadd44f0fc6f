"""A list in a CSV or XLSX file, as people save it: a title on top, gaps, totals, and headings in any letter case."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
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
# "Nome del carro" is "Nome carro", and "Driver's name" is "Driver name".
FILLERS = re.compile(r"_(del|della|di|of|s|the)(?=_)")
OTHER_SPELLINGS = {"defense": "defence", "armored": "armoured"}


class Place(NamedTuple):
    file: str
    worksheet: str  # empty unless the file has several
    line: int

    @property
    def source(self) -> str:
        return f"{self.file}[{self.worksheet}]" if self.worksheet else self.file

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
    # What is left out, under "columns", "totals" and "worksheets": by its name or row number, how a remark tells it.
    ignored: dict[str, dict[str, str]] = field(default_factory=dict)

    def remarks(self) -> list[str]:
        return [f"these {kind} are ignored: {', '.join(names.values())}" for kind, names in self.ignored.items()]

    def ignore(self, kind: str, name: str, told: str = "") -> None:
        self.ignored.setdefault(kind, {})[name] = told or name

    def add(self, other: "Sheet") -> None:
        self.rows |= other.rows
        self.headers |= other.headers
        self.mistakes += other.mistakes
        for kind, names in other.ignored.items():
            self.ignored.setdefault(kind, {}).update(names)


def read_sheet(
    path: Path,
    columns: Collection[str],
    *,
    is_no_total: Callable[[Mapping[str, str]], bool],
    raw: bytes | None = None,
    other_headings: Mapping[str, Sequence[str]] | None = None,
    header_matches: int = 3,
    is_wanted: Callable[[set[str]], bool] = bool,
) -> Sheet:
    """Every visible worksheet that has a header counts: people keep one for each side.

    A row that starts with "Total" is left out, unless its cells show that it `is_no_total`.
    With `raw`, `path` only names the file. `other_headings` are what else each column may be called, likeliest first.
    A row is the header if it has `header_matches` known headings. A worksheet is about something else if its columns
    fail `is_wanted`, and those of another pass.
    """
    others = other_headings or {}
    known = {*columns, *others, *(heading for headings in others.values() for heading in headings)}
    grids, is_ragged = _grids(path, read_bytes(path, MAX_XLSX_BYTES) if raw is None else raw, known)
    sheet, parts = Sheet(), {}
    several = sum(grid is not None for grid in grids.values()) > 1
    for title, grid in grids.items():
        headers = (line for line, cells in (grid or {}).items() if _known(cells.values(), known) >= header_matches)
        if grid and (line := next(headers, None)):
            part, header = Sheet(), Place(str(path), title if several else "", line)
            part.headers[header] = set((names := _column_names(part, grid, header, columns, others)).values())
            _add_rows(part, grid, header, names, is_no_total)
            _note_unheaded(part, grid, header, is_ragged=is_ragged)
            parts[title] = part
        elif grid != {}:
            sheet.ignore("worksheets", title, f"{title} ({'no header' if grid else 'hidden'})")
    wanted = [title for title, part in parts.items() if is_wanted(*part.headers.values())] or parts
    for title, part in parts.items():
        if title in wanted:
            sheet.add(part)
        else:
            sheet.ignore("worksheets", title)
    if not parts:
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


def _grids(path: Path, raw: bytes, columns: Collection[str]) -> tuple[dict[str, Grid | None], bool]:
    """By worksheet, and whether it is a CSV whose rows differ in length."""
    if raw.startswith(b"PK\x03\x04") or path.suffix.lower() in WORKBOOK_ENDINGS:
        from bridge.files.xlsx import read_xlsx  # openpyxl takes 70 ms and 7 MB to import

        return read_xlsx(raw, str(path)), False
    if len(raw) > MAX_CSV_BYTES:
        raise BadInput(f"{path}: the file is over the limit of {MAX_CSV_BYTES:,} bytes: is it the right one?")
    text = within_line_limit(decode(raw, str(path)), str(path))
    grid, is_ragged = read_csv(text, str(path), lambda cells: _known(cells, columns))
    return {"": grid}, is_ragged


def _add_rows(
    sheet: Sheet, grid: Grid, header: Place, names: dict[int, str], is_no_total: Callable[[Mapping[str, str]], bool]
) -> None:
    headings = {index: _heading(cell) for index, cell in grid[header.line].items()}
    for line, cells in grid.items():
        # A long list may repeat its header.
        if line <= header.line or all(_heading(cells.get(index, "")) == name for index, name in headings.items()):
            continue
        place, row = header._replace(line=line), {names[index]: cell for index, cell in cells.items() if index in names}
        if _is_total(cells) and not is_no_total(row):
            sheet.ignore("totals", str(line), f"row {line}")
        elif row:
            sheet.rows[place] = row


def _note_unheaded(sheet: Sheet, grid: Grid, header: Place, *, is_ragged: bool) -> None:
    """A column with no heading holds row numbers or notes. In a CSV typed by hand, it may be a separator too many."""
    for line, cells in grid.items():
        stray = {index: cell for index, cell in cells.items() if line > header.line and index not in grid[header.line]}
        if is_ragged and (cell := next(iter(stray.values()), None)):
            text = f"{quote(cell)} is in a column with no name: name it, or check the separators"
            text = explained(text, "sheet.unnamed_column", cell=cell[:MAX_QUOTED_CHARS])
            sheet.mistakes.append((header._replace(line=line), text))
        elif not is_ragged:
            for index in stray:
                sheet.ignore("columns", f"#{index + 1}")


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
        else:
            sheet.ignore("columns", grid[header.line][index])
    return names


def _is_total(cells: dict[int, str]) -> bool:
    """A first cell such as "Total allies" could be a name, so it makes a total only if the rest are numbers."""
    first, *rest = (cells[index] for index in sorted(cells))
    word, _, more = _heading(first).partition("_")
    return word in TOTALS and not (more and any(letter.isalpha() for letter in "".join(rest)))


def _known(cells: Iterable[str], columns: Collection[str]) -> int:
    return len({name for name in map(_heading, cells) if name in columns})


def _heading(cell: str) -> str:
    name = FILLERS.sub("", re.sub(r"[\W_]+", "_", cell.lower()).strip("_"))
    return OTHER_SPELLINGS.get(name, name)

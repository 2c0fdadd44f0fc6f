"""The garage as a spreadsheet, with headings that an import knows."""

import io
from collections.abc import Callable
from typing import Any, NamedTuple

from bridge.club.spreadsheet import COLUMNS
from bridge.club.views import GarageView
from bridge.exports.spreadsheet import CONTROL, csv_file
from bridge.exports.wording import Wording

COLUMN_WIDTH = 22  # in characters


class GarageFormat(NamedTuple):
    media_type: str
    write: Callable[[GarageView, str], bytes]


def _rows(garage: GarageView, words: Wording) -> list[list[Any]]:
    heads = [words.say(f"club.column.{column}") for column in COLUMNS]
    rows = (
        [one["driver"], one["name"], one["model"], one["class"], one["board"], one["code"], one["battery"]]
        for one in garage["vehicles"]
    )
    return [heads, *rows]


def _as_csv(garage: GarageView, language: str) -> bytes:
    return csv_file(_rows(garage, words := Wording(language)), words)


def _as_xlsx(garage: GarageView, language: str) -> bytes:
    from openpyxl import Workbook  # it is slow to import

    book, file = Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for line, row in enumerate(_rows(garage, Wording(language)), 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(line, column, CONTROL.sub(" ", value) if isinstance(value, str) else value)
            if isinstance(value, str):
                # Or "=Ace=" would be a formula, and "007" a number once it is edited.
                cell.data_type, cell.number_format = "s", "@"
                sheet.column_dimensions[cell.column_letter].width = COLUMN_WIDTH
    book.save(file)
    return file.getvalue()


GARAGE_FORMATS = {
    "csv": GarageFormat("text/csv", _as_csv),
    "xlsx": GarageFormat("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _as_xlsx),
}

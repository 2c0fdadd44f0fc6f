"""The forms in which a match is exported."""

from collections.abc import Callable
from typing import NamedTuple

from bridge.engine.record import ReaderCopy
from bridge.exports.portable import Evidence, as_json
from bridge.exports.printable import as_html
from bridge.exports.spreadsheet import as_csv
from bridge.schema import slug

MAX_STEM_CHARS = 60


class Format(NamedTuple):
    media_type: str
    write: Callable[[ReaderCopy, str, Evidence | None], bytes]  # the evidence is for the referee alone


FORMATS = {
    "csv": Format("text/csv", lambda report, language, _: as_csv(report, language)),
    "json": Format("application/json", as_json),
    "html": Format("text/html", lambda report, language, _: as_html(report, language)),
}


def file_name(match_name: str, extension: str) -> str:
    return f"{slug(match_name, MAX_STEM_CHARS) or 'match'}.{extension}"

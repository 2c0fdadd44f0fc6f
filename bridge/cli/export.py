"""`tankbridge export`."""

from typing import Annotated

import typer

from bridge.app.folder import DataFolder
from bridge.cli._flags import Data, Language
from bridge.cli._output import Output, chosen_format, write
from bridge.cli._referee import known_language
from bridge.club import naming
from bridge.errors import BadInput
from bridge.exports.formats import FORMATS
from bridge.storage.journal.journal import Journal

EXAMPLES = (
    "tankbridge export --output report.html",
    "tankbridge export 3 --output partita.csv --lang it",
    "tankbridge export --format json > match.json",
    "tankbridge export --list",
)


def export(
    match: Annotated[str | None, typer.Argument(metavar="[MATCH]", help="Its number. By default the latest.")] = None,
    output: Output = None,
    form: Annotated[
        str | None,
        typer.Option("--format", metavar="FORMAT", help="csv, json or html. By default as FILE ends, or json."),
    ] = None,
    language: Language = "en",
    public: Annotated[bool, typer.Option("--public", help="Leave out what only the referee may see.")] = False,
    list_matches: Annotated[bool, typer.Option("--list", help="List the matches instead.")] = False,
    data: Data = None,
) -> None:
    """Write a match as a spreadsheet, as JSON, or as a printable report. The daemon may be running."""
    journal = Journal(DataFolder(data).path)
    if list_matches:
        return _list(journal, referee=not public)
    form, language = chosen_format(form, output, FORMATS, "json"), known_language(language)
    record, evidence = journal.record_with_evidence(journal.find(match))
    names = journal.club.read().drivers.name_of
    report = naming.in_record(record, names).seen_by(referee=not public)
    return write(FORMATS[form].write(report, language, None if public else evidence.with_drivers(names)), output)


def _list(journal: Journal, *, referee: bool) -> None:
    for key, found in journal.summaries(referee=referee).items():
        if isinstance(found, BadInput):
            typer.echo(f"{key}\t{found.problems[0]}")
        else:
            score = ", ".join(
                f"{found['side_names'].get(side, side)} {points}" for side, points in found["score"].items()
            )
            typer.echo(f"{key}\t{found['opened_utc'][:10]}\t{found['phase']}\t{score}\t{found['name']}")

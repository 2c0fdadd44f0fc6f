"""`tankbridge standings`."""

from datetime import date
from typing import Annotated

import typer
from pydantic_core import to_json

from bridge.app.folder import DataFolder
from bridge.cli._flags import Data, Language
from bridge.cli._output import Output, chosen_format, print_table, write
from bridge.cli._referee import known_language
from bridge.club.calendar import period_named
from bridge.club.standings import Standings
from bridge.exports.standings import NAMES, STANDINGS_FORMATS, rules_of, text_table, title_of
from bridge.i18n import line, say
from bridge.storage.journal.journal import Journal
from bridge.storage.journal.standings import StoredStandings

EXAMPLES = (
    "tankbridge standings --day today",
    "tankbridge standings --season 2026 --output season.html",
    "tankbridge standings --json",
)


def standings(
    day: Annotated[str | None, typer.Option("--day", metavar="DAY", help="Such as 2026-05-17, or today.")] = None,
    season: Annotated[
        str | None, typer.Option("--season", metavar="YEAR", help="The year in which it began, or current.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
    output: Output = None,
    form: Annotated[
        str | None, typer.Option("--format", metavar="FORMAT", help="csv, html or json. By default as FILE ends.")
    ] = None,
    language: Language = "en",
    data: Data = None,
) -> None:
    """Rank the drivers and the tanks, over every match that has ended. The daemon may be running."""
    journal, language = Journal(DataFolder(data).path), known_language(language)
    if as_json or form or output:
        form = chosen_format("json" if as_json else form, output, [*STANDINGS_FORMATS, "json"], "csv")
    period = period_named(day, season, date.today(), journal.club.read().scoring.season_starts)
    found = StoredStandings(journal).read_afresh(period, lambda error: typer.echo(f"Left out: {error}", err=True))
    if form == "json":
        write(to_json(found, indent=2) + b"\n", output)
    elif form:
        write(STANDINGS_FORMATS[form].write(found, language), output)
    else:
        _print(found, language)


def _print(found: Standings, language: str) -> None:
    typer.echo(f"{title_of(found, language)}. {say([line('club.standings.counted', n=found['matches'])], language)}")
    for which in NAMES:
        if len(rows := text_table(found, which, language)) > 1:
            typer.echo()
            print_table(rows)
    typer.echo(f"\n{rules_of(found, language)}")

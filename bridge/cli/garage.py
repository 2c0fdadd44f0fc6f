"""`tankbridge garage`: the club's drivers and their tanks. The daemon may be running."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from pydantic_core import to_json

from bridge.app.folder import DataFolder
from bridge.cli._client import UNREACHABLE, Client
from bridge.cli._flags import Data, Language
from bridge.cli._output import Output, chosen_format, print_table, write
from bridge.cli._referee import known_language, printable
from bridge.cli.restore import Yes, at_a_terminal
from bridge.club.club import Club
from bridge.club.drivers import DriverName
from bridge.club.spreadsheet import COLUMNS, GarageImport
from bridge.club.views import garage_view
from bridge.exports.garage import GARAGE_FORMATS
from bridge.files import read_bytes
from bridge.files.sheets import MAX_XLSX_BYTES
from bridge.i18n import DEFAULT_LANGUAGE
from bridge.schema import validate
from bridge.storage.database import DiskTrouble
from bridge.storage.journal.backups import back_up_journal
from bridge.storage.journal.journal import Journal

EXAMPLES = (
    "tankbridge garage import members.xlsx --preview",
    "tankbridge garage list",
    "tankbridge garage export --output garage.xlsx",
    'tankbridge garage rename "Ana" "Anna"',
)

app = typer.Typer(help="Keep the club's drivers and their tanks. The daemon may be running.", no_args_is_help=True)

Driver = Annotated[str, typer.Argument(metavar="DRIVER", help="A name.")]


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV or XLSX, with the columns driver, vehicle, model.")],
    preview: Annotated[bool, typer.Option("--preview", help="Say what would change, and change nothing.")] = False,
    data: Data = None,
) -> None:
    """Read the club's spreadsheet. Importing again updates, and a file with a mistake changes nothing."""
    raw, folder = read_bytes(file, MAX_XLSX_BYTES), DataFolder(data)
    journal = Journal(folder.path)
    # A file with a mistake must not even leave a data folder behind.
    found = journal.import_garage(raw, str(file), DEFAULT_LANGUAGE, preview=True)
    if not preview:
        folder.create()
        found = journal.import_garage(raw, str(file), DEFAULT_LANGUAGE, preview=False)
        _make_known(folder, journal)
    _report(found, preview=preview)


@app.command("list")
def list_(as_json: Annotated[bool, typer.Option("--json", help="For a program.")] = False, data: Data = None) -> None:
    """List the tanks and their drivers."""
    garage = garage_view(Journal(DataFolder(data).path).club.read())
    if as_json:
        return typer.echo(to_json(garage, indent=2))
    keys, owners = ("driver", "name", "title", *COLUMNS[3:]), {one["driver_id"] for one in garage["vehicles"]}
    rows = [[one.get(key) for key in keys] for one in garage["vehicles"]]
    rows += [[one["name"], *[None] * len(keys[1:])] for one in garage["drivers"] if one["id"] not in owners]
    if not rows:
        return typer.echo("The garage is empty: fill it on the page, or with `tankbridge garage import FILE`.")
    return print_table([[column.title() for column in COLUMNS], *rows])


@app.command()
def export(
    output: Output = None,
    form: Annotated[
        str | None, typer.Option("--format", metavar="FORMAT", help="csv or xlsx. By default as FILE ends, or csv.")
    ] = None,
    language: Language = "en",
    data: Data = None,
) -> None:
    """Write the garage as a spreadsheet, which can be imported again."""
    form, language = chosen_format(form, output, GARAGE_FORMATS, "csv"), known_language(language)
    write(GARAGE_FORMATS[form].write(garage_view(Journal(DataFolder(data).path).club.read()), language), output)


@app.command()
def rename(driver: Driver, name: Annotated[str, typer.Argument(metavar="NAME")], data: Data = None) -> None:
    """Rename a driver, in every match."""
    name = validate(DriverName, {"name": name}).name
    _change(data, lambda club: club.drivers.rename(club.drivers.find(driver), name))
    typer.echo(f"{driver} is now {name}.")


@app.command()
def merge(
    driver: Driver,
    into: Annotated[str, typer.Argument(metavar="INTO", help="The one who stays.")],
    yes: Yes = False,
    data: Data = None,
) -> None:
    """Give a driver's matches and tanks to another, for good."""
    _change(data, lambda club: club.merge_drivers(driver, into), None if yes else f"Merge {driver} into {into}")
    typer.echo(f"{into} now has the matches and tanks of {driver}.")


@app.command()
def erase(driver: Driver, yes: Yes = False, data: Data = None) -> None:
    """Take a driver's name out of every match, list and export, for good."""
    _change(data, lambda club: club.erase_driver(driver), None if yes else f"Erase {driver}")
    typer.echo("The name is erased. It is still in all backups but the latest, and in files exported before now.")


def _change(data: Path | None, edit: Callable[[Club], None], question: str | None = None) -> None:
    journal = Journal((folder := DataFolder(data)).path)
    edit(journal.club.copy())  # a mistake comes before the question
    if question and at_a_terminal() and not typer.confirm(f"{question}? It cannot be undone."):
        raise typer.Exit(1)
    journal.club.change(edit)
    _make_known(folder, journal)


def _make_known(folder: DataFolder, journal: Journal) -> None:
    """To the latest backup, and to a daemon, which looks at the club again whenever it is asked for it."""
    try:
        back_up_journal(journal.database)
    except DiskTrouble as trouble:
        typer.echo(f"The change is stored, but the backup after it failed: {trouble}", err=True)
    if running := folder.running():
        try:
            Client(running.url).get("/api/club")
        except UNREACHABLE as error:
            typer.echo(f"The change is stored, but the daemon did not answer ({error}): reload its page.", err=True)


def _report(found: GarageImport, *, preview: bool) -> None:
    for one in found["added"]:
        typer.echo(printable(f"+ {one['name']}: {one['title']}, {one['driver'] or 'no driver'}"))
    for change in found["changed"]:
        now = ", ".join(f"{key} {change['vehicle'].get(key) or 'none'}" for key in change["fields"])
        typer.echo(printable(f"~ {change['vehicle']['name']}: {now}"))
    for remark in found["remarks"]:
        typer.echo(printable(remark))
    tanks = f"{len(found['added'])} added, {len(found['changed'])} changed, {found['unchanged']} unchanged"
    typer.echo(f"Tanks: {tanks}. New drivers: {len(found['new_drivers'])}.")
    if preview:
        typer.echo("This was a preview, and nothing is stored.")

"""`tankbridge import`."""

from contextlib import closing
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Annotated

import typer

from bridge.app.folder import DataFolder
from bridge.app.readings import Readings, import_budget, too_costly
from bridge.app.worker import Worker, WorkerLost
from bridge.cli._flags import Data
from bridge.exports.portable import MAX_BYTES
from bridge.files import read_bytes
from bridge.storage.database import DiskTrouble
from bridge.storage.journal.backups import back_up_journal
from bridge.storage.journal.journal import Journal

EXAMPLES = ("tankbridge import ardennes.json",)


def import_(
    file: Annotated[Path, typer.Argument(metavar="MATCH.json", help="A match that the referee exported as JSON.")],
    data: Data = None,
) -> None:
    """Add an exported match to the past matches. The match in play is untouched, and the daemon may be running."""
    raw, folder = read_bytes(file, MAX_BYTES), DataFolder(data)
    folder.create()
    journal = Journal(folder.path)
    with journal.database.reading():  # an upgrade replays a whole season, which no import's budget allows for
        pass
    try:
        with closing(Worker(partial(Readings, folder.path), may_fork=True)) as worker:
            key = worker.call(methodcaller("add_import", raw, str(file)), import_budget(raw, str(file)))
    except WorkerLost:
        raise too_costly(str(file)) from None
    try:
        back_up_journal(journal.database)
    except DiskTrouble as trouble:
        typer.echo(f"The match is stored, but the backup after it failed: {trouble}", err=True)
    state = journal.digest(journal.find(key)).seen_by(referee=True)
    score = ", ".join(f"{state['side_names'].get(side, side)} {points}" for side, points in state["score"].items())
    typer.echo(f"Imported {state['name']} ({score}) as {key}")

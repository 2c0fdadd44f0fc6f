"""`tankbridge import`."""

from pathlib import Path
from typing import Annotated

import typer

from bridge.cli._flags import Data

EXAMPLES = ("tankbridge import ardennes.json",)


def import_(
    file: Annotated[Path, typer.Argument(metavar="MATCH.json", help="A match that the referee exported as JSON.")],
    data: Data = None,
) -> None:
    """Add an exported match to the past matches. The match in play is untouched, and the daemon may be running."""
    from bridge.daemon.folder import DataFolder
    from bridge.files import read_text
    from bridge.journal.shelf import Shelf
    from bridge.reports.portable import MAX_BYTES

    text, folder = read_text(file, MAX_BYTES), DataFolder(data)
    folder.create()
    key, volume = Shelf(folder.path).add(text, str(file))
    setup = volume.match.setup
    score = ", ".join(f"{setup.side_name(side)} {points}" for side, points in volume.match.field.score.items())
    typer.echo(f"Imported {setup.name} ({score}) as {key}")

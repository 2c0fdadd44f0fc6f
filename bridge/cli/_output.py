"""Where a command's file or table goes, and in which form."""

import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli._referee import printable
from bridge.errors import BadInput
from bridge.schema import fold, unknown

Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default stdout.")]


def chosen_format(form: str | None, output: Path | None, known: Collection[str], default: str) -> str:
    if (form := fold(form or (output and output.suffix[1:]) or default)) not in known:
        raise BadInput(f"--format: {unknown('format', form, known)}")
    return str(form)


def write(content: bytes, output: Path | None) -> None:
    if output:
        output.write_bytes(content)
    else:
        sys.stdout.buffer.write(content)


def print_table(rows: Sequence[Sequence[object]]) -> None:
    cells = [[printable("" if cell is None else str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        typer.echo("  ".join(map(str.ljust, row, widths)).rstrip())

"""Where a command's file or table goes, and in which form and language."""

import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated

import typer

from bridge.errors import BadInput
from bridge.i18n import languages
from bridge.schema import fold, unknown

Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default stdout.")]
Language = Annotated[str, typer.Option("--lang", metavar="LANGUAGE", help="en or it.")]


def chosen_format(form: str | None, output: Path | None, known: Collection[str], default: str) -> str:
    if (form := fold(form or (output and output.suffix[1:]) or default)) not in known:
        raise BadInput(f"--format: {unknown('format', form, known)}")
    return str(form)


def chosen_language(language: str) -> str:
    if (language := fold(language)) not in languages():
        raise BadInput(f"--lang: {unknown('language', language, languages())}")
    return str(language)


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


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)

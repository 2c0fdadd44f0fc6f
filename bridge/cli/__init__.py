"""The `tankbridge` command.

Each command is a row of `COMMANDS` and a module, which is loaded only when the command is asked for. The module's
`EXAMPLES` close its help. A module whose name starts with `_` is shared by commands.
"""

import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from bridge.errors import BadInput, Refused

# By name: `MODULE:NAME` of its function, or of a `typer.Typer` for a group; and its line in the list of commands.
COMMANDS = {
    "demo": ("demo:demo", "Watch simulated tanks fight."),
    "run": ("run:run", "Referee a match: listen to the tanks, keep the score, and serve the page."),
    "watch": ("watch:watch", "Follow the match in a terminal."),
    "check": ("check:check", "List every mistake in a match file."),
    "score": ("score:score", "Play a script with no hardware and no waiting."),
    "doctor": ("doctor:doctor", "Find what would stop a match, and give the fix."),
    "credentials": ("credentials:credentials", "Show or replace a broker login, or the referee's token."),
    "export": ("export:export", "Write a match as a spreadsheet, as JSON, or as a printable report."),
    "import": ("import_:import_", "Add an exported match to the past matches."),
    "garage": ("garage:app", "Keep the club's drivers and their tanks."),
    "standings": ("standings:standings", "Rank the drivers and the tanks, by day or by season."),
    "restore": ("restore:restore", "Go back to a backup of the journal."),
    "campaign": ("campaign:app", "Umpire a campaign: battles that add up to a war."),
    "flash": ("flash:flash", "Put the firmware on a board, or test its wiring."),
    "decode": ("decode:decode", "Find the shots in a pulse capture."),
    "simulate": ("simulate:simulate", "Attach simulated tanks to a daemon that is already running."),
}
EXIT_REFUSED = 1
EXIT_BAD_INPUT = 2
EXIT_BUG = 70  # EX_SOFTWARE
EXAMPLES = (
    "tankbridge demo",
    "tankbridge check match.toml",
    "tankbridge run match.toml --lan --serial auto",
    "tankbridge run --help",
)


def main(arguments: Sequence[str] | None = None) -> None:
    """Runs one command and exits."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    for stream in (sys.stdout, sys.stderr):
        # A Windows pipe cannot carry every letter of a vehicle's name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        _program()(arguments, prog_name="tankbridge")
    except BadInput as error:
        _fail(EXIT_BAD_INPUT, *error.problems)
    except Refused as error:
        _fail(EXIT_REFUSED, str(error))
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        _fail(EXIT_BAD_INPUT, f"{cause}: free some space on that disk" if error.errno == errno.ENOSPC else cause)
    except Exception as error:
        if os.environ.get("TANKBRIDGE_TRACEBACK"):
            raise
        _fail(EXIT_BUG, f"a bug in tankbridge: {error!r}", "Set TANKBRIDGE_TRACEBACK=1 to see where, and report it.")


def load(name: str) -> Any:
    """The command of that name, ready to parse its arguments."""
    module_name, _, attribute = COMMANDS[name][0].partition(":")
    gc.disable()  # importing makes little garbage, and looking for it would slow the start
    try:
        module = import_module(f"{__name__}.{module_name}")
    finally:
        gc.enable()
    target, app, epilog = getattr(module, attribute), _typer(), _examples(module.EXAMPLES)
    if isinstance(target, typer.Typer):
        app.add_typer(target, name=name, epilog=epilog)
    else:
        app.command(name, epilog=epilog)(target)
    return typer.main.get_group(app).commands[name]


class _LoadedOnDemand(TyperGroup):
    """Until a command is asked for, it is only a name and a line of help."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in COMMANDS:
            self.commands[args[0]] = load(args[0])
        return super().resolve_command(ctx, args)


def _program() -> typer.Typer:
    app = _typer()
    app.callback(cls=_LoadedOnDemand, epilog=_examples(EXAMPLES))(_tankbridge)
    for name, (_, summary) in COMMANDS.items():
        app.command(name, short_help=summary)(lambda: None)
    return app


def _typer() -> typer.Typer:
    # Rich's markup would swallow the brackets in `[rules]` and `embedded[:PORT]`.
    return typer.Typer(
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )


def _examples(commands: Sequence[str]) -> str:
    # `\b` keeps the lines from being wrapped into one paragraph.
    return "\n  ".join(["\b\nExamples:", *commands])


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"tankbridge {version('tankbridge')}")
        raise typer.Exit


def _tankbridge(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """The referee's electronics for RC tank wargames."""


def _fail(code: int, *lines: str) -> NoReturn:
    for text in lines:
        typer.echo(text, err=True)
    sys.exit(code)

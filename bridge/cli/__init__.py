"""The `tankbridge` command.

Each module here is one command: a function with the module's name, or a `typer.Typer` called `app` for a group.
Its `EXAMPLES` close its help. A module whose name starts with `_` is shared by commands; one named after a
keyword ends in `_`, as its function does.
"""

import errno
import io
import os
import pkgutil
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from bridge.errors import BadInput, Refused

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
    names = list(command_modules())
    # Loading only the command that was asked for keeps start-up quick.
    wanted = [name for name in arguments[:1] if name in names]
    try:
        build(wanted or names)(arguments, prog_name="tankbridge")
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


def command_modules() -> dict[str, str]:
    """The name of each command's module, by the command's name."""
    return {name.removesuffix("_"): name for _, name, _ in pkgutil.iter_modules(__path__) if not name.startswith("_")}


def build(names: Iterable[str]) -> typer.Typer:
    # Rich's markup would swallow the brackets in `[rules]` and `embedded[:PORT]`.
    app = typer.Typer(
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback(epilog=examples(EXAMPLES))(_tankbridge)
    modules = command_modules()
    for name in names:
        module = import_module(f"{__name__}.{modules[name]}")
        epilog = examples(getattr(module, "EXAMPLES", ()))
        # Given a summary, the list of commands wraps it. Otherwise it cuts it short.
        if group := getattr(module, "app", None):
            app.add_typer(group, name=name, short_help=_summary(group.info.help), epilog=epilog)
        else:
            command = getattr(module, modules[name])
            app.command(name, short_help=_summary(command.__doc__), epilog=epilog)(command)
    return app


def examples(commands: Sequence[str]) -> str | None:
    # `\b` keeps the lines from being wrapped into one paragraph.
    return "\n  ".join(["\b\nExamples:", *commands]) if commands else None


def _summary(text: object) -> str | None:
    return text.strip().partition("\n\n")[0] if isinstance(text, str) else None


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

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

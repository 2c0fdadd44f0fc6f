"""The table of commands, as a parser."""

import gc
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from bridge.cli import COMMANDS

EXAMPLES = (
    "tankbridge demo",
    "tankbridge check match.toml",
    "tankbridge run match.toml --lan --serial auto",
    "tankbridge run --help",
)


def load(name: str) -> Any:
    """The command of that name, ready to parse its arguments."""
    module_name, _, attribute = COMMANDS[name][0].partition(":")
    gc.disable()  # importing makes little garbage, and looking for it would slow the start
    try:
        module = import_module(f"{__package__}.{module_name}")
    finally:
        gc.enable()
    target, app, epilog = getattr(module, attribute), _typer(), _examples(module.EXAMPLES)
    if isinstance(target, typer.Typer):
        app.add_typer(target, name=name, epilog=epilog)
    else:
        app.command(name, epilog=epilog, context_settings=getattr(module, "SETTINGS", None))(target)
    return typer.main.get_group(app).commands[name]


class _LoadedOnDemand(TyperGroup):
    """Until a command is asked for, it is only a name and a line of help."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in COMMANDS:
            self.commands[args[0]] = load(args[0])
        return super().resolve_command(ctx, args)


def program() -> typer.Typer:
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

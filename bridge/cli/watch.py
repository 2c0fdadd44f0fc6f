"""`tankbridge watch`: the referee's console in a terminal, or the match as plain lines for a pipe."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli._client import Client
from bridge.cli._flags import DEFAULT_PORT, Data, Language
from bridge.cli._following import Follower
from bridge.cli._lines import Lines
from bridge.cli._referee import NoBridge, find_bridge, known_language
from bridge.cli._stop import ATTEMPT_S
from bridge.errors import Refused
from bridge.i18n import DEFAULT_LANGUAGE, line

EXAMPLES = (
    "tankbridge watch",
    "tankbridge watch http://192.168.1.20:8080",
    "tankbridge watch --spectator --lang it",
    "tankbridge watch | tee match.txt",
)


def watch(
    url: Annotated[
        str | None,
        typer.Argument(
            metavar="[URL]", help="The page's address, or the referee's. By default, this computer's bridge."
        ),
    ] = None,
    data: Data = None,
    lang: Language = DEFAULT_LANGUAGE,
    spectator: Annotated[
        bool, typer.Option("--spectator", help="Show nothing that is hidden, and take no commands.")
    ] = False,
) -> None:
    """Referee the match in a terminal. Space is the emergency stop, and ? lists the other keys.

    Without the token it is a spectator's view. When piped, it prints a spectator's plain lines. It waits for a bridge
    that is away, and catches up. Ctrl-C stops it.
    """
    language = known_language(lang)
    has_terminal = (
        all(one and one.isatty() for one in (sys.stdin, sys.stdout, sys.stderr)) and os.environ.get("TERM") != "dumb"
    )
    find = finder(url, data, language, is_referee=has_terminal and not spectator)
    find()  # a bad address is told at once
    # A script's background job starts with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if has_terminal:
            _run_console(find, language)
        else:
            Follower(find, Lines(language)).follow(threading.Event())


def finder(url: str | None, data: Path | None, language: str, *, is_referee: bool) -> Callable[[], Client]:
    """It is asked at each reconnection, since a bridge may come back on another port, or with another token."""
    last_url = f"127.0.0.1:{DEFAULT_PORT}"

    def find() -> Client:
        nonlocal last_url
        with suppress(NoBridge):
            client = find_bridge(url, data, language)
            last_url = client.url
            if is_referee:
                return client
        return Client(last_url, language=language)

    return find


def _run_console(find: Callable[[], Client], language: str) -> None:
    from bridge.cli._console.console import Console  # a pipe has no need of Textual or the rules

    console = Console(find, language)
    # Without the mouse, text can be selected as usual, and a stray click does nothing.
    console.run(mouse=False)
    if not console.stop_key.wait(ATTEMPT_S):
        raise Refused(line("terminal.undelivered"))
    if console.return_code:
        raise RuntimeError("the console has failed")

"""`tankbridge watch`: the match, live in a terminal, for a spectator or for the referee."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, TextIO

import typer

from bridge.cli._client import Client, origin
from bridge.cli._flags import DEFAULT_PORT, Data, Language
from bridge.cli._following import Follower
from bridge.cli._lines import Lines
from bridge.cli._referee import NoBridge, find_bridge, known_language
from bridge.cli._stop import ATTEMPT_S
from bridge.errors import BadInput, Refused
from bridge.i18n import DEFAULT_LANGUAGE, line

EXAMPLES = (
    "tankbridge watch",
    "tankbridge watch --referee",
    "tankbridge watch http://192.168.1.20:8080 --lang it",
    "tankbridge watch | tee match.txt",
)
# It is asked at each reconnection, since a bridge may come back on another port, or with another token.
Find = Callable[[], Client]


def watch(
    url: Annotated[
        str | None,
        typer.Argument(
            metavar="[URL]", help="The page's address, or the referee's. By default, this computer's bridge."
        ),
    ] = None,
    data: Data = None,
    lang: Language = DEFAULT_LANGUAGE,
    is_referee: Annotated[
        bool, typer.Option("--referee", help="The referee's console, which shows what is hidden and takes commands.")
    ] = False,
) -> None:
    """Follow the match in a terminal as a spectator, or referee it with --referee.

    In the referee's console, Space is the emergency stop, and ? lists the other keys. A spectator has no keys, and gets
    plain lines when piped. It waits for a bridge that is away, and catches up. Ctrl-C stops it.
    """
    language = known_language(lang)
    if url:
        origin(url)  # a bad address is told at once
    # A script's background job starts with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if is_referee:
            # With no fallback: a daemon's port opens before its folder names it, and a stream begun then has no token.
            _run_console(partial(find_bridge, url, data, language), language)
        elif _are_terminals(sys.stdout):
            _run_scoreboard(_finding_as_spectator(url, data, language), language)
        else:
            Follower(_finding_as_spectator(url, data, language), Lines(language)).follow(threading.Event())


def _finding_as_spectator(url: str | None, data: Path | None, language: str) -> Find:
    """It never holds a token, so nothing hidden can reach the screen."""
    last_url = f"127.0.0.1:{DEFAULT_PORT}"

    def find() -> Client:
        nonlocal last_url
        with suppress(NoBridge):
            last_url = find_bridge(url, data, language).url
        return Client(last_url, language=language)

    return find


def _are_terminals(*streams: TextIO | None) -> bool:
    return all(one and one.isatty() for one in streams) and os.environ.get("TERM") != "dumb"


def _run_scoreboard(find: Find, language: str) -> None:
    from rich.live import Live

    from bridge.cli._console.picture import Picture
    from bridge.cli._console.scoreboard import Scoreboard

    picture = Picture()
    with Live(Scoreboard(picture, language), screen=True):
        Follower(find, picture).follow(threading.Event())


def _run_console(find: Find, language: str) -> None:
    if not _are_terminals(sys.stdin, sys.stdout, sys.stderr):
        raise BadInput("--referee needs a terminal: run it with no pipe, and over SSH with `ssh -t`")
    from bridge.cli._console.console import Console  # a spectator has no need of Textual

    console = Console(find, language)
    # Without the mouse, text can be selected as usual, and a stray click does nothing.
    console.run(mouse=False)
    if not console.stop_key.wait(ATTEMPT_S):
        raise Refused(line("terminal.undelivered"))
    if console.return_code:
        raise RuntimeError("the console has failed")

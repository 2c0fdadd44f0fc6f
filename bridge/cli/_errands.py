"""What the referee asks for on routes of their own, typed as if they were commands."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from bridge.cli._client import Client
from bridge.cli._referee import new_id
from bridge.errors import BadInput, Refused
from bridge.files import load_toml
from bridge.i18n import Line, line
from bridge.rulesets import MatchFile


class Errand(NamedTuple):
    usage: str
    about: str
    run: Callable[[Client, Sequence[str]], list[Line]]  # it is given the words after its name


def count_down(client: Client, seconds: int, seen: str | None) -> Line:
    client.post("/api/countdown", {"seconds": seconds, "id": new_id("start")}, seen=seen)
    return line("terminal.counting", n=seconds)


def call_off_countdown(client: Client) -> Line:
    client.post("/api/countdown/cancel", {})
    return line("ui.countdown.called_off")


def _countdown(client: Client, words: Sequence[str]) -> list[Line]:
    match [word.lower() for word in words]:
        case ["off"]:
            return [call_off_countdown(client)]
        case [seconds] if seconds.isdecimal():
            return [count_down(client, int(seconds[:9]), None)]
    raise BadInput(f"write `{ERRANDS['countdown'].usage}`")


def _open(client: Client, words: Sequence[str]) -> list[Line]:
    if len(words) != 1:
        raise BadInput(f"write `{ERRANDS['open'].usage}`")
    setup, state = load_toml(Path(words[0]).expanduser(), MatchFile).root, client.get("/api/state")
    if state["phase"] not in ("setup", "ended"):
        raise Refused(line("terminal.end_first"))
    opened = client.post("/api/matches", setup.as_file() | {"seed": setup.seed}, replaces=state["match"])
    return [line("terminal.opened", number=opened["match"], name=setup.name)]


def _take_over(client: Client, boards: Sequence[str]) -> list[Line]:
    taken = client.post("/api/take-over", {"boards": boards or None})["boards"]
    return [line("notice.taken_over", board=board) for board in taken] or [line("terminal.none_foreign")]


ERRANDS = {
    "countdown": Errand("countdown SECONDS|off", "Starts the battle after a countdown, or calls that off.", _countdown),
    "open": Errand("open MATCH.toml", "Opens the next match from a file. It replaces one that never started.", _open),
    "take-over": Errand("take-over [BOARD...]", "Takes over boards that play for another data folder.", _take_over),
}

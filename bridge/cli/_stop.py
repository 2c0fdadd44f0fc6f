"""The emergency stop from afar: sending it, and saying who has not obeyed. It loads little, to start at once."""

import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from bridge.cli._client import UNREACHABLE, Client, Declined
from bridge.cli._referee import RETRY_S, explaining, find_bridge, new_id, printable
from bridge.errors import BadInput, Refused
from bridge.i18n import DEFAULT_LANGUAGE, Line, languages, line, say

# Short, so that a request which has been lost is soon followed by another.
ATTEMPT_S = 2
DEFAULT_WAIT_S = 3.0
POLL_S = 0.05


def stop_everything(
    url: str | None, data: Path | None, language: str = DEFAULT_LANGUAGE, wait_s: float = DEFAULT_WAIT_S
) -> int:
    """All of `tankbridge halt`. Returns its exit code."""
    language = language.strip().lower()
    language = language if language in languages() else DEFAULT_LANGUAGE  # a slip there must not hold up a stop
    try:
        with explaining(client := find_bridge(url, data, language)):
            _deliver(client, time.monotonic() + wait_s)
    except (BadInput, Refused, OSError):
        print(say([line("terminal.undelivered")], language), file=sys.stderr)
        raise
    _tell(client, line("terminal.stop_on"))
    with explaining(client):
        state = _once_confirmed(client, time.monotonic() + wait_s)
    _tell(client, *(stop_report(state) if state["halt"]["on"] else [line("terminal.released_meanwhile")]))
    return 0 if state["halt"]["on"] and not state["halt"]["unconfirmed"] else 1


def send_stop(client: Client, entry_id: str) -> None:
    """One attempt. It returns if the tanks have been told, even if the daemon's disk is full or slow."""
    try:
        client.post("/api/commands", {"do": "halt", "on": True, "id": entry_id}, timeout_s=ATTEMPT_S)
    except UNREACHABLE as error:
        is_about_the_disk = isinstance(error, TimeoutError) or (isinstance(error, Declined) and error.status == 503)
        if not (is_about_the_disk and client.get("/api/state", timeout_s=ATTEMPT_S)["halt"]["on"]):
            raise


def send_release(client: Client, seen: str | None) -> None:
    """Never repeated: the field may no longer be safe by then."""
    client.post("/api/commands", {"do": "halt", "on": False, "id": new_id("release")}, seen=seen)


def stop_report(state: Mapping[str, Any], shorten: Callable[[str], str] = str) -> list[Line]:
    """Under a stop, the tanks that may still move. A simulated board's word stops no model, so it is named too."""
    halt, vehicles = state["halt"], state["vehicles"]
    carriers = {vehicle["board"]: vehicle["name"] for vehicle in vehicles.values()}
    heard = [board for board, one in state["boards"].items() if one["link"] == "up"]
    boards = {
        "unconfirmed": [board for board in halt["unconfirmed"] if board not in halt["silent"]],
        "silent": halt["silent"],
        "simulated": [board for board in heard if state["boards"][board]["simulated"]],
    }
    names = {key: [carriers.get(board, board) for board in listed] for key, listed in boards.items()}
    names["unstoppable"] = [vehicles[one]["name"] for one in halt["unstoppable"] if one in vehicles]
    named = [
        line(f"ui.halt.{key}", names=tuple(map(shorten, sorted(names[key]))))
        for key in ("unconfirmed", "silent", "unstoppable", "simulated")
        if names[key]
    ]
    if halt["unconfirmed"] or (heard and halt["unstoppable"]):
        return named
    return [line("ui.halt.confirmed" if heard else "ui.halt.no_boards"), *named]


def _deliver(client: Client, deadline: float) -> None:
    entry_id = new_id("halt")
    while True:
        try:
            return send_stop(client, entry_id)
        except UNREACHABLE as error:
            if isinstance(error, Declined) or time.monotonic() >= deadline:
                raise
        time.sleep(RETRY_S)


def _once_confirmed(client: Client, deadline: float) -> Any:
    """The state when every board has, or at the deadline."""
    while (state := client.get("/api/state"))["halt"]["unconfirmed"] and time.monotonic() < deadline:
        time.sleep(POLL_S)
    return state


def _tell(client: Client, *lines: Line) -> None:
    for one in lines:
        print(printable(say([one], client.language)), flush=True)

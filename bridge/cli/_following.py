"""A match, followed from afar for as long as it takes."""

import threading
import time
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from bridge.cli._client import UNREACHABLE, Client
from bridge.errors import BadInput

RETRY_S = 0.5
PAGE_ENTRIES = 1000


class Screen(Protocol):
    def connection(self, url: str, problem: str | None) -> None: ...
    def state(self, state: Mapping[str, Any]) -> None: ...
    def clock(self, clock_s: float, at: float) -> None:
        """The game clock read `clock_s` when `time.monotonic` read `at`."""

    def entry(self, entry: Mapping[str, Any], *, corrected: bool) -> None: ...


class Follower:
    """Shows each entry once, and again when it is rescored, however often the daemon goes away."""

    def __init__(self, find: Callable[[], Client], screen: Screen) -> None:
        self._find, self._screen = find, screen
        self._match: int | None = None
        self._shown: dict[str, tuple[str, str]] = {}

    def follow(self, stop: threading.Event) -> None:
        while not stop.is_set():
            url = ""
            try:
                url = (client := self._find()).url
                self._read(client, stop)
                problem = "the bridge has stopped"
            except BrokenPipeError:  # whoever read our own output has gone
                raise
            except (*UNREACHABLE, BadInput) as error:
                problem = str(getattr(error, "reason", error))
            self._screen.connection(url, problem)
            stop.wait(RETRY_S)

    def _read(self, client: Client, stop: threading.Event) -> None:
        behind = True
        for name, data in client.events():
            if stop.is_set():
                return
            if name in ("state", "ping"):
                self._screen.clock(data["clock_s"], time.monotonic())
            if name == "reset":
                behind = True
            elif name == "entry" and not behind:
                self._show(data)
            elif name == "state":
                self._screen.connection(client.url, None)
                self._screen.state(data)
                if data["match"] != self._match:
                    self._match, self._shown, behind = data["match"], {}, True
                if behind:
                    self._catch_up(client)
                    behind = False

    def _catch_up(self, client: Client) -> None:
        """Reads the log back as far as something already shown; at first, just its latest page."""
        page = client.get("/api/log", limit=PAGE_ENTRIES)
        entries = list(page["entries"])
        while self._shown and page["next"] and page["entries"][-1]["id"] not in self._shown:
            page = client.get("/api/log", limit=PAGE_ENTRIES, before=page["next"])
            entries += page["entries"]
        for entry in reversed(entries):
            self._show(entry)

    def _show(self, entry: Mapping[str, Any]) -> None:
        before, now = self._shown.get(entry["id"]), (entry["standing"], entry["text"])
        if now != before:
            self._shown[entry["id"]] = now
            self._screen.entry(entry, corrected=before is not None)

"""What the console knows of the match."""

import threading
import time
from collections.abc import Mapping
from math import ceil
from typing import Any

ENTRIES_KEPT = 300
HITS_KEPT = 50
HIT_KINDS = ("hit", "knock_out", "blast")
# A resting laser reports each second. These are in the log's dialog, but not among the latest.
CHATTER = ("aiming", "sun")
# The stream pings every 2 s.
STALE_S = 5

Entry = Mapping[str, Any]
State = Mapping[str, Any]


class Picture:
    """A `Follower`'s screen. Its thread writes, and the console's reads."""

    def __init__(self) -> None:
        self.now: State | None = None
        self.url = ""
        self.problem: str | None = None
        self.changes = 0
        self._clock_s, self._heard_at = 0.0, time.monotonic()
        self._starts_at: float | None = None
        self._entries: dict[str, Entry] = {}
        self._lock = threading.Lock()

    def connection(self, url: str, problem: str | None) -> None:
        self.url, self.problem = url, problem

    def state(self, state: State) -> None:
        with self._lock:
            if self.now and state["match"] != self.now["match"]:
                self._entries = {}
        self._starts_at = state["starts_at_ms"] and time.monotonic() + (state["starts_at_ms"] - state["now_ms"]) / 1000
        self.now = state
        self.changes += 1

    def clock(self, clock_s: float, at: float) -> None:
        self._clock_s, self._heard_at = clock_s, at

    def entry(self, entry: Entry, *, corrected: bool) -> None:
        with self._lock:
            if entry["standing"] == "withdrawn" or entry["kind"] in CHATTER:
                self._entries.pop(entry["id"], None)
            else:
                self._entries[entry["id"]] = entry
        if len(self._entries) > 2 * ENTRIES_KEPT + len(self.now["questions"] if self.now else ()):
            self._forget_the_oldest()
        self.changes += 1

    @property
    def is_live(self) -> bool:
        return bool(self.now) and not self.problem and time.monotonic() - self._heard_at < STALE_S

    @property
    def clock_s(self) -> float:
        is_running = self.is_live and self.now and self.now["phase"] == "running"
        return self._clock_s + (time.monotonic() - self._heard_at if is_running else 0)

    @property
    def countdown_s(self) -> int | None:
        return max(0, ceil(self._starts_at - time.monotonic())) if self._starts_at and self.is_live else None

    def known(self, entry_id: str) -> Entry | None:
        return self._entries.get(entry_id)

    def latest(self, count: int) -> list[Entry]:
        """Newest first. Half the room is kept for hits, so that no run of shots or notices pushes them out."""
        entries = self._newest_first()
        chosen = {one["id"] for one in [one for one in entries if one["kind"] in HIT_KINDS][: (count + 1) // 2]}
        chosen.update([one["id"] for one in entries if one["id"] not in chosen][: count - len(chosen)])
        return [one for one in entries if one["id"] in chosen]

    def _newest_first(self) -> list[Entry]:
        with self._lock:
            return sorted(self._entries.values(), key=lambda one: one["at_ms"])[::-1]

    def _forget_the_oldest(self) -> None:
        entries = self._newest_first()
        hits = [one for one in entries if one["kind"] in HIT_KINDS][:HITS_KEPT]
        kept = {one["id"] for one in (*entries[:ENTRIES_KEPT], *hits)}
        with self._lock:
            self._entries = {key: one for key, one in self._entries.items() if key in kept or one["needs"]}

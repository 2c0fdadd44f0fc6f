"""The countdown to a battle's start. The daemon keeps it, so every screen counts the same seconds.

It is no fact, and is stored nowhere: only the `start` that it ends in is. So whatever is in doubt calls it off, and
the match waits for the referee. That is a stop, another match, a restart, or a computer that stood still over zero.
"""

import asyncio
import secrets
from collections import deque
from typing import NamedTuple

import structlog

from bridge.app.commands import Commands
from bridge.app.feed import Feed
from bridge.app.latch import Latch
from bridge.app.open_match import OpenMatch
from bridge.app.seen import Seen, is_retry
from bridge.app.timekeeper import Timekeeper
from bridge.engine.commands import Start
from bridge.engine.facts import Fact
from bridge.errors import Refused, refusal
from bridge.i18n import line
from bridge.storage.database import DiskTrouble

log = structlog.get_logger()

LOOK_S = 0.02
# Later than this after zero, the drivers have stopped waiting for the start.
MAX_LATE_MS = 2_000
IDS_KEPT = 100


class Count(NamedTuple):
    entry_id: str  # of the `start` to come
    zero_ms: int
    match: int
    stops: int  # how often STOP had been pressed when it began


class Countdown:
    def __init__(self, current: OpenMatch, commands: Commands, latch: Latch, feed: Feed, time: Timekeeper) -> None:
        self._current, self._commands, self._latch, self._feed, self._time = current, commands, latch, feed, time
        self._count: Count | None = None
        self._begun = asyncio.Event()
        self._starting = False
        # A request that is sent again must not bring back a countdown that has been called off.
        self._ids: deque[str] = deque(maxlen=IDS_KEPT)

    @property
    def zero_ms(self) -> int | None:
        """When the battle starts, or None if nothing is being counted."""
        count, current = self._count, self._current
        if count is None or (count.match, count.stops) != (current.number, self._latch.presses):
            return None
        return count.zero_ms if current.match.state.phase == "setup" else None

    def begin(self, seconds: int, entry_id: str | None = None, seen: Seen | None = None) -> str:
        """Returns the id that the `start` will have. Raises BadInput or Refused."""
        match, now_ms = self._current.match, self._time.now_ms()
        given, start = match.ruleset.events.parse_command({"do": Start.do} | ({"id": entry_id} if entry_id else {}))
        entry_id = given or f"start-{secrets.token_hex(6)}"
        if entry_id in self._ids or is_retry(match, entry_id, start):
            return entry_id
        if seen:
            seen.require_fit(self._current.number, match, start)
        match.check(Fact(entry_id, now_ms, start))
        if self._latch.on:
            raise refusal("countdown_halted")
        if self.zero_ms is not None:
            raise refusal("counting")
        self._ids.append(entry_id)
        self._count = Count(entry_id, now_ms + seconds * 1000, self._current.number, self._latch.presses)
        self._begun.set()
        self._feed.publish()
        return entry_id

    def cancel(self) -> None:
        """Raises Refused if it is too late."""
        if self._starting or self._current.match.state.phase not in ("setup", "ended"):
            raise refusal("started")
        self._drop()

    async def run(self) -> None:
        while await self._begun.wait():
            await asyncio.sleep(LOOK_S)
            if self.zero_ms is None:
                self._drop()
            elif self._count and self._time.now_ms() >= self._count.zero_ms:
                await self._start(self._count)

    async def _start(self, count: Count) -> None:
        def confirm() -> None:
            is_late = self._time.now_ms() - count.zero_ms > MAX_LATE_MS
            if is_late or count is not self._count or self.zero_ms is None:
                raise Refused(line("ui.countdown.called_off"))
            self._starting = True

        try:
            await self._commands.give({"do": Start.do, "id": count.entry_id}, confirm=confirm)
        except (DiskTrouble, Refused) as trouble:
            log.warning("the countdown could not start the match", cause=str(trouble))
        finally:
            self._starting = False
            if count is self._count:
                self._drop()

    def _drop(self) -> None:
        self._count = None
        self._begun.clear()
        self._feed.publish()

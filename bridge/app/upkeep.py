"""Keeping the boards up to date over Wi-Fi, between battles."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from bridge.app.countdown import Countdown
from bridge.app.fleet import Fleet
from bridge.app.folder import DataFolder
from bridge.app.open_match import OpenMatch
from bridge.errors import BadInput, refusal
from bridge.i18n import Line, line
from bridge.links.link import Link
from bridge.links.mqtt.link import MqttLink
from bridge.wire.messages import Status
from bridge.workshop.changes import Change
from bridge.workshop.image import RELEASED, Age, Firmware
from bridge.workshop.update import UPDATE, Hello, Seal, Update, parse

TICK_S = 0.1
DISMISS_EVERY_MS = 500  # each reads a key from the disk


class Upkeep:
    """It is the broker link's `Listener`, and passes all but an update's messages on to the fleet."""

    def __init__(self, folder: DataFolder, current: OpenMatch, countdown: Countdown, fleet: Fleet) -> None:
        self._folder, self._current, self._countdown, self._fleet = folder, current, countdown, fleet
        self.noise, self.changed = fleet.noise, fleet.changed
        self.firmware = Firmware()
        self.updates: dict[str, Update] = {}  # each board's latest
        self._links: dict[str, Link] = {}
        self._dismissed_ms: dict[str, int] = {}
        self._has_work = asyncio.Event()

    @property
    def in_battle(self) -> bool:
        """Its countdown and its pauses are part of it."""
        return self._current.match.state.phase not in ("setup", "ended") or self._countdown.zero_ms is not None

    def boards(self) -> list[str]:
        """With those on Wi-Fi that have not been heard, so that none misses a new router unnoticed."""
        names = set(self._fleet.switchboard.contacts)
        with suppress(BadInput):  # `doctor` tells of a damaged file
            names |= self._folder.boards_on_wifi()
        return sorted(names)

    def version(self, board: str) -> str | None:
        return status.fw if (status := self._status(board)) else None

    def age(self, board: str) -> Age:
        status = self._status(board)
        return self.firmware.age_of(status.fw) if status and not status.sim else "unknown"

    def obstacle(self, board: str, now_ms: int) -> Line | None:
        """Why it cannot be updated over Wi-Fi now."""
        status, contact = self._status(board), self._fleet.switchboard.contacts.get(board)
        if board in self.updates and not self.updates[board].is_over:
            return line("update.busy")
        if not (status and contact) or contact.silent(now_ms):
            return line("update.silent")
        if (age := self.age(board)) in ("unknown", "ahead"):
            return line(f"update.{age}")
        if self._fleet.boards.known[board].has_twin(now_ms):
            return line("update.twin")
        if status.fw == RELEASED:
            return line("update.released")
        if not self._wifi(board, now_ms):
            return line("update.no_wifi")
        return None if self._folder.update_key(board) else line("update.no_key")

    def begin(self, boards: Sequence[str] | None, change: Change, now_ms: int) -> list[str]:
        """Those boards, or with None each that can be updated and would gain by it. Raises Refused."""
        if self.in_battle:
            raise refusal("update_in_battle")
        if boards is None:
            boards = [board for board in self._fleet.switchboard.contacts if not self.obstacle(board, now_ms)]
        for board in boards:
            if obstacle := self.obstacle(board, now_ms):
                raise refusal("update", board=board, why=obstacle)
        begun = []
        for board in dict.fromkeys(boards):
            key, status, link = self._folder.update_key(board), self._status(board), self._wifi(board, now_ms)
            if key and status and link and (not change.is_empty or self.age(board) == "behind"):
                self.updates[board], self._links[board] = Update(key, self.firmware, change, status, _now_ms()), link
                begun.append(board)
        self._has_work.set()
        return begun

    async def run(self) -> None:
        while True:
            await self._has_work.wait()
            for board, update in self.updates.items():
                self._yield_to_battle(update)
                status = self._status(board)
                if not status and not update.is_over:
                    update.fail(line("update.lost"))
                elif status and (summons := update.see(status, _now_ms())):
                    self._links[board].send(board, summons)
            if all(update.is_over for update in self.updates.values()):
                self._has_work.clear()
            await asyncio.sleep(TICK_S)

    def received(self, link: Link, payload: bytes, board: str | None) -> None:
        if not (board and payload.startswith(UPDATE)):
            self._fleet.received(link, payload, board)
            return
        message, update = parse(payload), self.updates.get(board)
        if update:
            self._yield_to_battle(update)
        if message and update and not update.is_over:
            if step := update.hear(message, _now_ms()):
                link.send(board, step)
        elif isinstance(message, Hello):
            self._dismiss(link, board, message)

    def _yield_to_battle(self, update: Update) -> None:
        if self.in_battle and update.stage in ("calling", "sending", "trying"):
            update.fail(line("update.battle"))

    def _dismiss(self, link: Link, board: str, hello: Hello) -> None:
        """Sends a board back to play whose update was given up, or was begun by an earlier run."""
        if (now_ms := _now_ms()) >= self._dismissed_ms.get(board, 0):
            self._dismissed_ms[board] = now_ms + DISMISS_EVERY_MS
            with suppress(BadInput):
                if key := self._folder.update_key(board):
                    link.send(board, Seal(key).dismissal(hello))

    def _status(self, board: str) -> Status | None:
        known = self._fleet.boards.known.get(board)
        return known.status if known else None

    def _wifi(self, board: str, now_ms: int) -> Link | None:
        links = self._fleet.switchboard.contacts[board].live_links(now_ms)
        return next((link for link in links if isinstance(link, MqttLink)), None)


def _now_ms() -> int:
    """A board waits in real time, whatever happens to the match's."""
    return time.monotonic_ns() // 1_000_000

"""What waits for the disk. Anyone may add to it, and the recorder takes from it."""

import asyncio
from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice

from bridge.app.limits import MAX_WAITING, MAX_WAITING_PER_BOARD
from bridge.boards.battery import Charge
from bridge.boards.roll import StoredClock
from bridge.boards.sensors import Checks
from bridge.engine.events import dump_event
from bridge.engine.facts import Fact
from bridge.links.link import Link
from bridge.storage.journal.tables import Alive, BatteryRow
from bridge.storage.journal.writer import Batch, NewFact
from bridge.wire.messages import Report

# Bounds the time for which the scoring of one batch holds the loop.
MAX_BATCH = 500
MAX_UNSTORED_SAMPLES = 10_000
NO_MS = -1  # stands in for the `ms` of a board event whose own is unreadable


@dataclass(slots=True)
class Waiting:
    """A fact on its way to the disk. A board's event comes with its report, and the links that are owed an `ack`."""

    fact: Fact
    report: Report | None = None
    links: list[Link] = field(default_factory=list)
    match: int = 0

    @property
    def board_ms(self) -> int | None:
        if self.report is None:
            return None
        return NO_MS if self.report.ms is None else self.report.ms

    def row(self) -> NewFact:
        return NewFact(self.match, self.fact.id, self.fact.at_ms, dump_event(self.fact.event), self.board_ms)


class Pending:
    def __init__(self) -> None:
        self._waiting: dict[tuple[str, int | None], Waiting] = {}
        self._waiting_by_board: Counter[str] = Counter()
        self.work = asyncio.Event()
        self._halted = self._forget_clocks = False
        self._alive: Alive | None = None
        self._clocks: dict[tuple[str, str], StoredClock] = {}
        self._charges: Mapping[str, Charge] | None = None
        self._checks: Mapping[str, Checks] | None = None
        self._battery: deque[BatteryRow] = deque(maxlen=MAX_UNSTORED_SAMPLES)

    def __len__(self) -> int:
        return len(self._waiting)

    def has_room_for(self, board: str) -> bool:
        return len(self._waiting) < MAX_WAITING and self._waiting_by_board[board] < MAX_WAITING_PER_BOARD

    def submit(self, waiting: Waiting) -> bool:
        """Returns False if that very fact is waiting already."""
        first = self._waiting.setdefault((waiting.fact.id, waiting.board_ms), waiting)
        if first is not waiting:
            first.links += [link for link in waiting.links if link not in first.links]
            return False
        if waiting.report:
            self._waiting_by_board[waiting.report.board] += 1
        self.work.set()
        return True

    def keep_halt(self) -> None:
        self._halted = True
        self.work.set()

    def forget_clocks(self) -> None:
        """The stored clocks go with the next commit, since bridge time has skipped."""
        self._forget_clocks = True

    def keep_alive(self, alive: Alive, clocks: list[StoredClock]) -> None:
        self._alive = alive
        self._clocks |= {(clock.board, clock.boot): clock for clock in clocks}
        self.work.set()

    def keep_charges(self, charges: Mapping[str, Charge]) -> None:
        """They go with the fact that tells of the change, or else with the next moment alive."""
        self._charges = charges

    def keep_checks(self, checks: Mapping[str, Checks]) -> None:
        """They go with the next commit."""
        self._checks = checks

    def keep_reading(self, reading: BatteryRow) -> None:
        """It is not worth a commit of its own, and goes with the next moment alive."""
        self._battery.append(reading)

    def has_work(self) -> bool:
        return bool(self._waiting or self._alive or self._halted)

    def oldest(self) -> list[Waiting]:
        return list(islice(self._waiting.values(), MAX_BATCH))

    def batch(self, taken: list[Waiting]) -> Batch:
        """Those facts, and all else that is pending. It stays so until it is struck off."""
        return Batch(
            [waiting.row() for waiting in taken],
            halted=self._halted or None,
            alive=self._alive,
            forget_clocks=self._forget_clocks,
            clocks=list(self._clocks.values()),
            charges=self._charges,
            checks=self._checks,
            battery=list(self._battery) if self._alive else [],
        )

    def strike_off(self, batch: Batch, taken: list[Waiting]) -> None:
        """More may have come during the commit, and that stays."""
        for waiting in taken:
            del self._waiting[waiting.fact.id, waiting.board_ms]
            if waiting.report:
                self._waiting_by_board[waiting.report.board] -= 1
        if not self._waiting:
            self._waiting_by_board.clear()
        if batch.halted:
            self._halted = False
        if batch.forget_clocks:
            self._forget_clocks = False
        if self._alive is batch.alive:
            self._alive = None
        if self._charges is batch.charges:
            self._charges = None
        if self._checks is batch.checks:
            self._checks = None
        for clock in batch.clocks:
            if self._clocks[clock.board, clock.boot] is clock:
                del self._clocks[clock.board, clock.boot]
        for _ in batch.battery:
            self._battery.popleft()

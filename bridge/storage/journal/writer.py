"""The running bridge's one connection that writes. It has a thread, since an SD card's fsync takes tens of ms."""

import asyncio
import json
import sqlite3
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from bridge.boards.battery import Charge
from bridge.boards.roll import StoredClock
from bridge.boards.sensors import Checks
from bridge.storage.database import Database, DiskTrouble
from bridge.storage.journal.matches import PackedRecord, count_facts
from bridge.storage.journal.tables import (
    BATTERY,
    CLOCKS,
    DIGESTS,
    FACTS,
    MATCHES,
    NOTES,
    RECORDS,
    Alive,
    BatteryRow,
    FactRow,
    MatchRow,
    NoteRow,
    scope_of,
)

# A board that reboots in a loop must not fill the disk with clocks.
CLOCKS_KEPT_PER_BOARD = 16
OLD_CLOCKS = f"""
WHERE rowid IN (SELECT rowid FROM clocks WHERE board = ? ORDER BY rowid DESC LIMIT -1 OFFSET {CLOCKS_KEPT_PER_BOARD})
"""
# One JSON array each way, for the reason given in `Table.insert_at_once`.
FIND_KNOWN = """
SELECT json_group_array(json_array(facts.scope, facts.id, facts.board_ms))
FROM json_each(?) AS asked CROSS JOIN facts
WHERE facts.scope = json_extract(asked.value, '$[0]') AND facts.id = json_extract(asked.value, '$[1]')
"""


class NewFact(NamedTuple):
    match: int
    id: str
    at_ms: int
    event: str
    board_ms: int | None = None


class Receipt(Enum):
    STORED = auto()
    DUPLICATE = auto()
    CONFLICT = auto()  # a known identity with another `ms`


class Edit(NamedTuple):
    """The batch's match takes the place of this unplayed one, and takes over these of its facts."""

    number: int
    kept: frozenset[str]


@dataclass
class Batch:
    """One transaction: all of it reaches the disk, or none."""

    facts: list[NewFact] = field(default_factory=list)
    match: MatchRow | None = None
    edit: Edit | None = None
    record: PackedRecord | None = None
    halted: bool | None = None
    alive: Alive | None = None
    forget_clocks: bool = False
    clocks: list[StoredClock] = field(default_factory=list)
    charges: Mapping[str, Charge] | None = None
    checks: Mapping[str, Checks] | None = None
    battery: list[BatteryRow] = field(default_factory=list)


class Writer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._thread = ThreadPoolExecutor(1, "journal")
        self._connection: sqlite3.Connection | None = None
        self._counts: dict[int, int] = {}  # by match, how many facts are on disk
        self.changes = 0  # commits that have changed a match

    async def commit(self, batch: Batch) -> list[Receipt]:
        """Returns, once the batch is on disk, what became of each of its facts. Raises DiskTrouble."""
        receipts = await asyncio.get_running_loop().run_in_executor(self._thread, self._commit, batch)
        self.changes += bool(Receipt.STORED in receipts or batch.match or batch.record)
        return receipts

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._disconnect)
        self._thread.shutdown()

    def _commit(self, batch: Batch) -> list[Receipt]:
        try:
            connection = self._connection or self._connect()
            if batch.facts and batch == Batch(batch.facts):
                # Nearly always all are new, and one statement is the whole transaction.
                try:
                    self._append(connection, batch.facts)
                    return [Receipt.STORED] * len(batch.facts)
                except sqlite3.IntegrityError:
                    self._counts.clear()
            connection.execute("BEGIN IMMEDIATE")
            receipts = self._append_new(connection, batch.facts) if batch.facts else []
            if batch.match:
                self._open_match(connection, batch.match, batch.edit)
            _write_the_rest(connection, batch)
            connection.execute("COMMIT")
        except sqlite3.Error as error:
            self._counts.clear()
            # The connection stays open: it knows where the log ends, and its next commit overwrites the failed one.
            if self._connection:
                with suppress(sqlite3.Error):
                    self._connection.rollback()
            raise DiskTrouble(str(error)) from error
        return receipts

    def _connect(self) -> sqlite3.Connection:
        # With a write-ahead log a commit is one sync, and readers never hold it up.
        self._connection = self._database.connect(write=True, pragmas="PRAGMA journal_mode = WAL")
        return self._connection

    def _disconnect(self) -> None:
        if self._connection:
            with suppress(sqlite3.Error):
                self._connection.close()

    def _append_new(self, connection: sqlite3.Connection, facts: list[NewFact]) -> list[Receipt]:
        keys = [(scope_of(fact.match, fact.board_ms), fact.id) for fact in facts]
        (found,) = connection.execute(FIND_KNOWN, (json.dumps(keys),)).fetchone()
        known = {(scope, name): board_ms for scope, name, board_ms in json.loads(found)}
        receipts, fresh = [], []
        for key, fact in zip(keys, facts, strict=True):
            if key in known:
                receipts.append(Receipt.DUPLICATE if known[key] == fact.board_ms else Receipt.CONFLICT)
            else:
                known[key] = fact.board_ms
                receipts.append(Receipt.STORED)
                fresh.append(fact)
        self._append(connection, fresh)
        return receipts

    def _append(self, connection: sqlite3.Connection, facts: list[NewFact]) -> None:
        counts, rows = self._counts, []
        for match, name, at_ms, event, board_ms in facts:
            position = counts[match] if match in counts else count_facts(connection, match)
            counts[match] = position + 1
            rows.append(FactRow(match, position, name, at_ms, event, board_ms, scope_of(match, board_ms)))
        FACTS.insert_at_once(connection, rows)

    def _open_match(self, connection: sqlite3.Connection, match: MatchRow, edit: Edit | None) -> None:
        MATCHES.insert(connection, [match])
        if edit:
            rows = FACTS.select(connection, "WHERE match = ? ORDER BY position", edit.number)
            kept = [
                NewFact(match.number, one.id, one.at_ms, one.event, one.board_ms) for one in rows if one.id in edit.kept
            ]
            MATCHES.delete(connection, "WHERE number = ?", edit.number)
            for table in (FACTS, RECORDS, DIGESTS):
                table.delete(connection, "WHERE match = ?", edit.number)
            self._append(connection, kept)


def _write_the_rest(connection: sqlite3.Connection, batch: Batch) -> None:
    if batch.record:
        batch.record.write(connection)
    if batch.halted is not None:
        NOTES.insert(connection, [NoteRow("halted", json.dumps(batch.halted))], replace=True)
    if batch.alive:
        NOTES.insert(connection, [NoteRow("alive", json.dumps(batch.alive._asdict()))], replace=True)
    if batch.forget_clocks:
        CLOCKS.delete(connection)
    if batch.clocks:
        CLOCKS.insert(connection, batch.clocks, replace=True)
        for board in {clock.board for clock in batch.clocks}:
            CLOCKS.delete(connection, OLD_CLOCKS, board)
    if batch.checks is not None:
        checks = {board: one._asdict() for board, one in batch.checks.items()}
        NOTES.insert(connection, [NoteRow("checks", json.dumps(checks, default=dict))], replace=True)
    if batch.charges is not None:
        charges = {board: charge._asdict() for board, charge in batch.charges.items()}
        NOTES.insert(connection, [NoteRow("charges", json.dumps(charges))], replace=True)
    if batch.battery:
        BATTERY.insert(connection, batch.battery, replace=True)

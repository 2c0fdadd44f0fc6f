"""The one connection that writes. It lives on a thread of its own, since an SD card's fsync takes tens of ms."""

import json
import sqlite3
from contextlib import suppress
from functools import partial
from pathlib import Path

from pydantic_core import to_json

from bridge.journal.layout import DiskTrouble
from bridge.journal.rows import Batch, FactRow, Outcome
from bridge.journal.worker import Worker

# A board that reboots in a loop must not fill the disk with clocks.
CLOCKS_KEPT_PER_BOARD = 16

# Rows travel as one JSON array: every step of a statement gives up the GIL, which a busy loop is slow to hand back.
FIND_KNOWN = """
SELECT json_group_array(json_array(facts.scope, facts.id, facts.board_ms))
FROM json_each(?) AS asked CROSS JOIN facts
WHERE facts.scope = json_extract(asked.value, '$[0]') AND facts.id = json_extract(asked.value, '$[1]')
"""
INSERT = "INSERT INTO facts (match, id, at_ms, event, board_ms, scope, checksum)"
APPEND_ONE = f"{INSERT} VALUES (?, ?, ?, ?, ?, ?, ?)"
APPEND = f"""
{INSERT}
SELECT {", ".join(f"json_extract(value, '$[{column}]')" for column in range(7))} FROM json_each(?)
"""
TRIM_CLOCKS = f"""
DELETE FROM clocks WHERE rowid IN (
    SELECT rowid FROM clocks WHERE board = ? ORDER BY rowid DESC LIMIT -1 OFFSET {CLOCKS_KEPT_PER_BOARD}
)
"""


class Writer:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = Worker("journal")
        self._database: sqlite3.Connection | None = None

    async def commit(self, batch: Batch) -> list[Outcome]:
        """Returns, once the batch is on disk, what became of each of its facts. Raises DiskTrouble."""
        return await self._thread.run(partial(self._commit, batch))

    async def close(self) -> None:
        await self._thread.run(self._disconnect)
        self._thread.finish()

    def connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(f"{self._path.resolve().as_uri()}?mode=rw", uri=True, isolation_level=None)
        try:
            # FULL syncs the log at each commit, which NORMAL does not; macOS needs `fullfsync` to reach the platter.
            database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
        except sqlite3.Error:
            database.close()
            raise
        return database

    def _commit(self, batch: Batch) -> list[Outcome]:
        try:
            database = self._database = self._database or self.connect()
            if batch == Batch(batch.facts):
                # Nearly always all are new, and one statement is the whole transaction.
                with suppress(sqlite3.IntegrityError):
                    _insert(database, batch.facts)
                    return [Outcome.STORED] * len(batch.facts)
            database.execute("BEGIN IMMEDIATE")
            outcomes = _append(database, batch.facts) if batch.facts else []
            _keep_the_rest(database, batch)
            database.execute("COMMIT")
        except sqlite3.Error as error:
            self._roll_back()
            raise DiskTrouble(str(error)) from error
        return outcomes

    def _roll_back(self) -> None:
        # The connection stays open: it knows where the log ends, and its next commit overwrites the failed one.
        if self._database is not None:
            with suppress(sqlite3.Error):
                self._database.rollback()

    def _disconnect(self) -> None:
        if self._database is not None:
            with suppress(sqlite3.Error):
                self._database.close()
            self._database = None


def _append(database: sqlite3.Connection, facts: list[FactRow]) -> list[Outcome]:
    (found,) = database.execute(FIND_KNOWN, (json.dumps([(fact.scope, fact.id) for fact in facts]),)).fetchone()
    known = {(scope, name): board_ms for scope, name, board_ms in json.loads(found)}
    outcomes, fresh = [], []
    for fact in facts:
        key = fact.scope, fact.id
        if key in known:
            outcomes.append(Outcome.DUPLICATE if known[key] == fact.board_ms else Outcome.CONFLICT)
        else:
            known[key] = fact.board_ms
            outcomes.append(Outcome.STORED)
            fresh.append(fact)
    _insert(database, fresh)
    return outcomes


def _insert(database: sqlite3.Connection, facts: list[FactRow]) -> None:
    rows = [(*fact, fact.scope, fact.checksum) for fact in facts]
    if len(rows) == 1:  # the usual case, and quicker
        database.execute(APPEND_ONE, rows[0])
    else:
        database.execute(APPEND, (to_json(rows).decode(),))


def _keep_the_rest(database: sqlite3.Connection, batch: Batch) -> None:
    if batch.match:
        database.execute("INSERT INTO matches VALUES (?, ?, ?, ?)", batch.match)
    if batch.halted is not None:
        database.execute("UPDATE bridge SET halted = ?", (batch.halted,))
    if batch.alive:
        database.execute("UPDATE bridge SET alive = ?", (json.dumps(batch.alive._asdict()),))
    if batch.forget_clocks:
        database.execute("DELETE FROM clocks")
    if batch.clocks:
        database.executemany("INSERT OR REPLACE INTO clocks VALUES (?, ?, ?, ?)", batch.clocks)
        database.executemany(TRIM_CLOCKS, {(clock.board,) for clock in batch.clocks})
    if batch.battery:
        database.executemany(
            "INSERT OR IGNORE INTO battery (match, board, at_ms, mv) VALUES (?, ?, ?, ?)", batch.battery
        )

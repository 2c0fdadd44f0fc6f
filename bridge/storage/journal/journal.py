"""The matches of a data folder, for any thread or process to read while the bridge runs.

A match's key is its number or, for an import, `import-` and a digest of its file. Each call takes its own snapshot, and
may be slow: the daemon makes them in a worker, or on a thread.
"""

import json
import re
import sqlite3
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from bridge.boards.battery import Charge
from bridge.boards.roll import StoredClock
from bridge.boards.sensors import Checks
from bridge.club import naming, spreadsheet
from bridge.club.club import Club, Mark
from bridge.club.garage import Choices
from bridge.engine.events import dump_event
from bridge.engine.record import Record
from bridge.errors import BadInput
from bridge.exports.portable import MAX_BYTES, Evidence, read_export
from bridge.files import decode, read_bytes
from bridge.rulesets import Match, replay, stored_setup
from bridge.rulesets.common.setup import Setup
from bridge.rulesets.views import Summary
from bridge.schema import fold, unknown
from bridge.storage.database import Database, Schema
from bridge.storage.journal import format_1, matches
from bridge.storage.journal.club import ClubStore, load_club
from bridge.storage.journal.matches import Digest, PackedRecord, Played
from bridge.storage.journal.tables import (
    BATTERY,
    CLOCKS,
    FACTS,
    MATCHES,
    NOTES,
    TABLES,
    Alive,
    BatteryRow,
    FactRow,
    MatchRow,
)
from bridge.storage.tables import BadRow, Row, Table

SCHEMA = Schema(
    "journal.sqlite",
    b"TkBr",
    TABLES,
    upgrades=(format_1.upgrade,),
    backup_word="match",
    advice="run `tankbridge restore` to go back to the latest backup, or start with another --data folder",
    contents="""
        SELECT iif(match > 0, 'match ' || match, printf('import-%08x', -1 - match)), id, kind FROM (
            SELECT number AS match, opened_utc AS id, 'set-up' AS kind FROM matches UNION ALL
            SELECT match, id, iif(json_valid(event), json_extract(event, '$.do'), 'damaged') FROM facts
        )
    """,
    later_contents="""
        SELECT 'the club', id || value, iif(kind = 'mark', 'marked match', kind) FROM club
        WHERE kind IN ('driver', 'vehicle', 'mark', 'scoring')
    """,
)
IMPORTED = "import-"
# An import is written a slice at a time, so that a hit of the match in play never waits long for the disk.
IMPORT_SLICE_ROWS = 500
DIGESTS_KEPT = 256


class LastRun(NamedTuple):
    """What the bridge takes up again."""

    matches: list[MatchRow]  # oldest first, without the imports
    halted: bool
    alive: Alive | None
    clocks: list[StoredClock]
    charges: dict[str, Charge]
    checks: dict[str, Checks]


class Journal:
    """Where a method takes `played`, that is the match as the caller has it in memory, which saves a replay."""

    def __init__(self, folder: Path) -> None:
        self.database = Database(folder, SCHEMA)
        self.club = ClubStore(self.database)
        self._digest = lru_cache(DIGESTS_KEPT)(self._read_digest)

    def open(self) -> LastRun:
        """For the bridge, before it writes anything."""
        self.database.create()
        with self.database.reading() as connection:
            # If its number has been changed, the last fact would drop out of the open match unnoticed.
            FACTS.first(connection, "ORDER BY match DESC, position DESC")
            notes = {note.name: json.loads(note.value) for note in NOTES.select(connection)}
            own = list(MATCHES.select(connection, "WHERE number > 0 ORDER BY number"))
            clocks = list(CLOCKS.select(connection, "ORDER BY rowid"))
            charges = {board: Charge(**charge) for board, charge in notes.get("charges", {}).items()}
            checks = {board: Checks(**one) for board, one in notes.get("checks", {}).items()}
            return LastRun(own, notes.get("halted", False), matches.read_alive(connection), clocks, charges, checks)

    def find(self, key: str | None) -> int:
        """The number of the match with this key; of the latest for None."""
        unreadable = self._unreadable_imports
        if key and re.fullmatch(r"[1-9][0-9]{0,11}", key):  # with no list of all the matches
            with self.database.reading() as connection:
                if MATCHES.first(connection, "WHERE number = ?", int(key)):
                    return int(key)
        numbers = self._numbers()
        if key is None:
            if (latest := max(numbers.values(), default=0)) <= 0:
                raise BadInput(f"there is no match in {self.database.folder}: name the data folder with --data")
            return latest
        if (key := fold(key)) not in numbers:
            raise unreadable.get(key) or BadInput(unknown("match", key, numbers))
        return numbers[key]

    def as_edited(self, number: int) -> int:
        """The number that a match has now. Each edit of its set-up gives it the next, and leaves the old one unused."""
        with self.database.reading() as connection:
            row = MATCHES.first(connection, "WHERE number >= ? ORDER BY number", number)
        return row.number if row else number

    def summaries(self, *, referee: bool, without: int = 0) -> dict[str, Summary | BadInput]:
        """By key: the newest first, then the imports. One that cannot be read hides no other."""
        found: dict[str, Summary | BadInput] = {}
        unreadable = self._unreadable_imports
        with self.database.reading() as connection:
            for key, number in _numbers(connection).items():
                try:
                    if number != without:
                        found[key] = _digest(connection, number).seen_by(referee=referee)
                except BadRow as error:
                    found[key] = self.database.damaged(error)
        return found | unreadable

    def digest(self, number: int) -> Digest:
        """For a campaign, whose pages ask every few seconds. The clock of a match in play may be behind in it."""
        return self._digest(number, self.count_facts(number))

    def count_facts(self, number: int) -> int:
        with self.database.reading() as connection:
            return matches.count_facts(connection, number)

    def opened_ms(self, number: int) -> int:
        with self.database.reading() as connection:
            return matches.read_match_row(connection, number).opened_ms

    def setup(self, number: int) -> Setup:
        with self.database.reading() as connection:
            return stored_setup(json.loads(matches.read_match_row(connection, number).setup))

    def record(self, number: int, played: Played | None = None) -> Record:
        """The stored one or, while that is behind, the one that is to replace it."""
        with self.database.reading() as connection:
            return _record(connection, number, played)

    def evidence(self, number: int, played: Played | None = None) -> Evidence:
        with self.database.reading() as connection:
            return matches.read_evidence(connection, number, played)

    def record_with_evidence(self, number: int, played: Played | None = None) -> tuple[Record, Evidence]:
        with self.database.reading() as connection:
            record, evidence = _record(connection, number, played), matches.read_evidence(connection, number, played)
        return record, evidence._replace(until_ms=record.until_ms, mark=self.club.read().marks.get(number, Mark()))

    def catch_up(self, number: int, match: Match | None, until_ms: int | None) -> Played:
        """Adds to `match` the facts that it lacks, and runs it to `until_ms`: by default, to when it was closed."""
        with self.database.reading() as connection:
            if match is None:
                match = replay(*matches.read_facts(connection, number))
            else:
                match.add(matches.read_facts(connection, number, match)[1], 0)
            until_ms = matches.closed_ms(connection, number) if until_ms is None else until_ms
        match.advance(until_ms)
        return Played(match, max(until_ms, match.state.at_ms))

    def behind(self) -> list[int]:
        """The matches that have no record, or more facts than it was made from."""
        query = """
            SELECT number FROM matches LEFT JOIN digests ON digests.match = number
            WHERE facts IS NULL OR EXISTS (SELECT 1 FROM facts WHERE facts.match = number AND position >= digests.facts)
        """
        with self.database.reading() as connection:
            return [number for (number,) in connection.execute(query)]

    def is_behind(self, number: int) -> bool:
        with self.database.reading() as connection:
            return matches.stored_digest(connection, number) is None

    def next_record(self, number: int, played: Played | None = None) -> PackedRecord:
        """For the bridge to write."""
        with self.database.reading() as connection:
            record, facts = matches.next_record(connection, number, played)
        return PackedRecord.of(number, facts, record)

    def add_import(self, raw: bytes, source: str, key: str = "") -> str:
        """Adds an exported match, and returns its key. The same file twice is one match."""
        key = key or IMPORTED + sha256(decode(raw, source).strip().encode()).hexdigest()[:8]
        number = -1 - int(key.removeprefix(IMPORTED), 16)
        evidence, record = read_export(raw, source)
        if key in self._numbers():  # or a driver who has been erased since would be enrolled again
            return key

        def take_in(club: Club) -> tuple[Evidence, Record]:
            club.mark(number, **vars(evidence.mark))
            return evidence.with_drivers(club.drivers.enrol), naming.in_record(record, club.drivers.enrol)

        evidence, record = self.club.change(take_in)
        facts = [
            FactRow(number, position, fact.id, fact.at_ms, dump_event(fact.event), None, scope=number)
            for position, fact in enumerate(evidence.facts)
        ]
        readings = [BatteryRow(number, one.at_ms, one.board, one.mv) for one in evidence.voltages]
        self._write_in_slices(FACTS, facts)
        self._write_in_slices(BATTERY, readings)
        packed, row = PackedRecord.of(number, len(facts), record), evidence.setup.model_dump_json()
        # Nobody sees the rows above until this one is there.
        with self.database.writing() as connection:
            if not MATCHES.first(connection, "WHERE number = ?", number):
                MATCHES.insert(connection, [MatchRow(number, 0, evidence.opened_utc, row)])
                packed.write(connection)
        return key

    def import_garage(self, raw: bytes, source: str, language: str, *, preview: bool) -> spreadsheet.GarageImport:
        """Reads the club's own list of tanks. Those of the latest match's own models count as known."""
        sheet, number = spreadsheet.read_list(raw, source), max(self._numbers().values(), default=0)
        latest = self.setup(number) if number > 0 else None

        def take_in(club: Club) -> spreadsheet.GarageImport:
            return spreadsheet.import_list(club, sheet, Choices.of(club.garage, latest), language)

        return take_in(self.club.copy()) if preview else self.club.change(take_in)

    def take_in_old_imports(self) -> None:
        """Listing or finding a match does so too."""
        _ = self._unreadable_imports

    def _write_in_slices(self, table: Table[Row], rows: list[Row]) -> None:
        for start in range(0, len(rows), IMPORT_SLICE_ROWS):
            with self.database.writing() as connection:
                table.insert(connection, rows[start : start + IMPORT_SLICE_ROWS], replace=True)

    def _numbers(self) -> dict[str, int]:
        with self.database.reading() as connection:
            return _numbers(connection)

    @cached_property
    def _unreadable_imports(self) -> dict[str, BadInput]:
        """Takes in the imports of format 1, which were files. They stay, since no backup of that format has them."""
        known, unreadable = self._numbers(), {}
        for path in sorted(self.database.folder.glob(f"imports/{IMPORTED}{'[0-9a-f]' * 8}.json")):
            try:
                if path.stem not in known:
                    self.add_import(read_bytes(path, MAX_BYTES), str(path), path.stem)
            except BadInput as error:
                unreadable[path.stem] = error
        return unreadable

    def _read_digest(self, number: int, _facts: int) -> Digest:
        """`_facts` tells the cache when the match has changed."""
        with self.database.reading() as connection:
            return _digest(connection, number)


def audit_journal(connection: sqlite3.Connection) -> None:
    """What checksums cannot tell: a fact that has gone, or a match that was damaged before an upgrade."""
    load_club(connection)
    for number in _numbers(connection).values():
        (facts,) = connection.execute("SELECT count(*) FROM facts WHERE match = ?", (number,)).fetchone()
        if facts != matches.count_facts(connection, number) or not matches.stored_digest(connection, number):
            matches.read_facts(connection, number)


def key_of(number: int) -> str:
    return str(number) if number > 0 else f"{IMPORTED}{-1 - number:08x}"


def _numbers(connection: sqlite3.Connection) -> dict[str, int]:
    rows = connection.execute("SELECT number FROM matches ORDER BY number DESC")
    return {key_of(number): number for (number,) in rows}


def _digest(connection: sqlite3.Connection, number: int) -> Digest:
    return matches.stored_digest(connection, number) or Digest.of(_record(connection, number, None))


def _record(connection: sqlite3.Connection, number: int, played: Played | None) -> Record:
    is_overtaken = played and played.match.fact_count != matches.count_facts(connection, number)
    is_current = not is_overtaken and matches.stored_digest(connection, number)
    stored = matches.stored_record(connection, number) if is_current else None
    return stored or matches.next_record(connection, number, played)[0]

"""One match in the journal: reading its evidence, and reading, making and writing its record.

Facts are the evidence, and the record is what was ruled from them. A record notes how many facts it was made from, so
anyone can tell whether it is behind. One that is not is never made again, whatever has become of the rules:

    facts 0..99, record of 100    the match has ended, and every reader gets this record
    the rules change              nothing happens
    fact 100 is a `void`          it is replayed under today's rules, and the record of 101 commits with that fact
    fact 101 is a late hit        it is stored and acknowledged; the record of 102 follows, or does at the next start

Everything here works inside the caller's transaction.
"""

import json
import sqlite3
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from pydantic_core import from_json, to_json

from bridge.club.results import entrants, started_ms
from bridge.engine.commands import Halt
from bridge.engine.facts import Command, Fact
from bridge.engine.record import Logged, Record, differences
from bridge.engine.ruleset import Voltage
from bridge.errors import BadInput
from bridge.exports.portable import Evidence
from bridge.rulesets import Match, stored_event, stored_setup
from bridge.rulesets.common.setup import Setup
from bridge.rulesets.views import Summary, summary
from bridge.storage.journal.tables import (
    BATTERY,
    DIGESTS,
    FACTS,
    MATCHES,
    NOTES,
    RECORDS,
    Alive,
    DigestRow,
    MatchRow,
    RecordRow,
)
from bridge.storage.tables import BadRow


class Played(NamedTuple):
    """A match that is in memory, and that nobody will add to."""

    match: Match
    until_ms: int


class Digest(NamedTuple):
    """What a list, a campaign or the standings need of a record."""

    summaries: dict[str, Summary]  # by reader
    open_questions: int
    outcome: dict[str, Any]
    started_ms: int | None
    entrants: Sequence[Sequence[Any]]  # the fields of each `Entrant`

    @classmethod
    def of(cls, record: Record) -> Self:
        summaries = {reader: summary(results) for reader, results in record.results.items()}
        questions = record.results["referee"]["open_questions"]
        return cls(summaries, questions, record.outcome, started_ms(record), entrants(record))

    @classmethod
    def load(cls, stored: str) -> Self:
        return cls(**from_json(stored))

    def seen_by(self, *, referee: bool) -> Summary:
        return self.summaries["referee" if referee else "public"]


def count_facts(connection: sqlite3.Connection, number: int) -> int:
    last = FACTS.first(connection, "WHERE match = ? ORDER BY position DESC", number)
    return last.position + 1 if last else 0


def read_match_row(connection: sqlite3.Connection, number: int) -> MatchRow:
    if (row := MATCHES.first(connection, "WHERE number = ?", number)) is None:
        raise BadInput(f"there is no match {number}: check the number")
    return row


def read_evidence(connection: sqlite3.Connection, number: int, played: Played | None = None) -> Evidence:
    row = read_match_row(connection, number)
    readings = BATTERY.select(connection, "WHERE match = ? ORDER BY at_ms", number)
    voltages = [Voltage(one.board, one.at_ms, one.mv) for one in readings]
    if played:
        return Evidence(row.opened_utc, played.until_ms, played.match.state.setup, played.match.facts, voltages)
    setup, facts = read_facts(connection, number)
    until_ms = max([closed_ms(connection, number), *(fact.at_ms for fact in facts)])
    return Evidence(row.opened_utc, until_ms, setup, facts, voltages)


def read_alive(connection: sqlite3.Connection) -> Alive | None:
    note = NOTES.first(connection, "WHERE name = 'alive'")
    return Alive(**json.loads(note.value)) if note else None


def stored_digest(connection: sqlite3.Connection, number: int) -> Digest | None:
    """None unless the match's record is up to date."""
    row, facts = DIGESTS.first(connection, "WHERE match = ?", number), count_facts(connection, number)
    if row and row.facts > facts:
        raise BadRow(f"match {number} has lost a fact")
    if row is None or row.facts < facts:
        return None
    digest = Digest.load(row.digest)
    # The clock of the match in play runs on without any fact.
    in_play = digest.seen_by(referee=True)["phase"] != "ended" and number > 0 and not _next_match(connection, number)
    return None if in_play else digest


def stored_record(connection: sqlite3.Connection, number: int) -> Record | None:
    """Up to date or not."""
    row = RECORDS.first(connection, "WHERE match = ?", number)
    return Record.load(zlib.decompress(row.record)) if row else None


def next_record(connection: sqlite3.Connection, number: int, played: Played | None) -> tuple[Record, int]:
    """The record of a match that has gained facts, and how many it has now."""
    evidence = read_evidence(connection, number, played)
    record = evidence.record(played.match if played else None)
    row, kept = DIGESTS.first(connection, "WHERE match = ?", number), stored_record(connection, number)
    if row and kept and are_after_the_end(kept, gained := evidence.facts[row.facts :]) and disagree(kept, record):
        before = evidence._replace(facts=evidence.facts[: row.facts])
        # If the rules have changed, a tank that is switched on the next day must not score yesterday's match again.
        if disagree(kept, before.record()):
            added = {fact.id for fact in gained}
            record = kept._replace(log=[*kept.log, *(one for one in record.log if one.fields["id"] in added)])
    return record, len(evidence.facts)


def are_after_the_end(record: Record, facts: Sequence[Fact]) -> bool:
    """Whether all of them happened after the battle, and none is a ruling of the referee's."""
    ends = (one.fields for one in reversed(record.log) if one.fields["kind"] == "end")
    ended_ms = next((fields["at_ms"] for fields in ends if fields["standing"] == "ok"), None)
    rulings = (fact for fact in facts if isinstance(fact.event, Command) and not isinstance(fact.event, Halt))
    return ended_ms is not None and not any(rulings) and all(fact.at_ms >= ended_ms for fact in facts)


def disagree(kept: Record, fresh: Record) -> bool:
    """Whether anything that `kept` rules comes out otherwise. New wording, fields and entries do not count."""
    found = differences(kept, Record.load(fresh.dump()))
    changed = any(change.before is not None for change in found.state)
    return changed or any(was and _ruling(was) != _ruling(now) for was, now in found.entries)


def _ruling(entry: Logged | None) -> object:
    return entry and (entry.fields["standing"], entry.fields["points"], entry.fields["needs"])


class PackedRecord(NamedTuple):
    """Packing is slow, so it is done before the transaction that writes it."""

    digest: DigestRow
    record: RecordRow

    @classmethod
    def of(cls, number: int, facts: int, record: Record) -> Self:
        digest = DigestRow(number, facts, to_json(Digest.of(record)._asdict()).decode())
        return cls(digest, RecordRow(number, zlib.compress(record.dump())))

    def write(self, connection: sqlite3.Connection) -> None:
        """A record that was overtaken while it was being made is dropped."""
        if not DIGESTS.first(connection, "WHERE match = ? AND facts > ?", self.digest.match, self.digest.facts):
            DIGESTS.insert(connection, [self.digest], replace=True)
            RECORDS.insert(connection, [self.record], replace=True)


def read_facts(connection: sqlite3.Connection, number: int, known: Match | None = None) -> tuple[Setup, list[Fact]]:
    """All of them, or those that `known` lacks."""
    first = known.fact_count if known else 0
    rows = list(FACTS.select(connection, "WHERE match = ? AND position >= ? ORDER BY position", number, first))
    if rows and rows[-1].position != first + len(rows) - 1:
        raise BadRow(f"match {number} has lost a fact")
    try:
        setup = known.state.setup if known else stored_setup(from_json(read_match_row(connection, number).setup))
        return setup, [Fact(row.id, row.at_ms, stored_event(setup, from_json(row.event))) for row in rows]
    except (ValueError, BadInput) as error:
        raise BadRow(f"match {number}: {error}") from None


def _next_match(connection: sqlite3.Connection, number: int) -> MatchRow | None:
    return MATCHES.first(connection, "WHERE number > ? ORDER BY number", number)


def closed_ms(connection: sqlite3.Connection, number: int) -> int:
    """When the next match opened or, for the latest, when the bridge was last alive."""
    if number < 0:
        record = stored_record(connection, number)
        return record.until_ms if record else 0
    if following := _next_match(connection, number):
        return following.opened_ms
    return alive.at_ms if (alive := read_alive(connection)) else 0

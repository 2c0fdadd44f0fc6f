"""The journal's tables."""

from typing import Any, NamedTuple

from bridge.boards.roll import StoredClock
from bridge.storage.tables import Table


class MatchRow(NamedTuple):
    number: int  # below zero for an import, whose times belong to another journal
    opened_ms: int
    opened_utc: str  # by the computer's wall clock, which may have been wrong
    setup: str


class FactRow(NamedTuple):
    match: int
    position: int  # in its match, from 0, in the order of arrival
    id: str
    at_ms: int
    event: str
    board_ms: int | None  # the board's own `ms`, for an event that a board sent to this bridge
    scope: int  # where its id is unique


def scope_of(match: int, board_ms: int | None) -> int:
    """A board's event counts once in the whole journal, and any other once in its match."""
    return match if board_ms is None else 0


class RecordRow(NamedTuple):
    match: int
    record: bytes  # compressed JSON


class DigestRow(NamedTuple):
    """What a list or a campaign needs of a record, so that it need not unpack one. The two are written together."""

    match: int
    facts: int  # how many the record was made from
    digest: str


class BatteryRow(NamedTuple):
    match: int
    at_ms: int
    board: str
    mv: int


class NoteRow(NamedTuple):
    """What one run of the bridge leaves for the next, as JSON."""

    name: str
    value: str


class ClubRow(NamedTuple):
    """A driver, a tank of the garage, or another thing that the club keeps, as JSON."""

    kind: str
    id: str
    value: str


class Alive(NamedTuple):
    """One moment by the bridge's time and by the computer's clocks, from which the next run measures its gap."""

    at_ms: int
    boot_id: str
    uptime_ms: int
    wall_ms: int


MATCHES = Table("matches", MatchRow, key="number")
FACTS = Table("facts", FactRow, key="match, position", unique="scope, id", clustered=True)
RECORDS = Table("records", RecordRow, key="match")
DIGESTS = Table("digests", DigestRow, key="match")
BATTERY = Table("battery", BatteryRow, key="match, at_ms, board", clustered=True)
CLOCKS = Table("clocks", StoredClock, key="board, boot")
NOTES = Table("notes", NoteRow, key="name", clustered=True)
CLUB = Table("club", ClubRow, key="kind, id", clustered=True)
TABLES: tuple[Table[Any], ...] = (MATCHES, FACTS, RECORDS, DIGESTS, BATTERY, CLOCKS, NOTES, CLUB)

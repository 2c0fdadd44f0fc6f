"""The club, in the journal: there the names are backed up and restored along with the facts that need them.

The command line and the daemon may both change it. Each thing is a row, and a change writes only those that differ.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_json

from bridge.club.club import Club, Dealing, Fielded, Mark, Scoring
from bridge.club.day import Day
from bridge.club.drivers import Driver, Drivers
from bridge.club.garage import Tank
from bridge.storage.database import Database
from bridge.storage.journal.tables import CLUB, ClubRow

Outcome = TypeVar("Outcome")

# The kinds of which there is one row, and the field of `Club` that each fills.
SINGLE = ("scoring", "dealing", "day", "fielded", "revision")
KINDS: dict[str, Any] = {
    "driver": Driver,
    "vehicle": Tank,
    "mark": Mark,
    **dict(zip(SINGLE, (Scoring, Dealing, Day, Fielded | None, int), strict=True)),
}


class ClubStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._latest = Club()

    def read(self) -> Club:
        """Not to be changed: the same object serves every reader until the club changes."""
        with self._database.reading() as connection:
            revision, club = CLUB.first(connection, "WHERE kind = 'revision'"), self._latest
            if not revision or revision.value != str(club.revision):
                club = self._latest = load_club(connection)
        return club

    def copy(self) -> Club:
        """To try a change on."""
        with self._database.reading() as connection:
            return load_club(connection)

    def change(self, edit: Callable[[Club], Outcome]) -> Outcome:
        """Stores all that `edit` does, or nothing if it raises. It may be called more than once.

        It works outside the transaction, so that a hit never waits for more than the write itself.
        """
        self._database.create()
        while True:
            before = set(_rows(club := self.copy()))
            outcome = edit(club)
            if set(_rows(club)) == before:
                return outcome
            with self._database.writing() as connection:
                stored = CLUB.first(connection, "WHERE kind = 'revision'")
                if not stored or stored.value == str(club.revision):
                    club.revision += 1
                    _write(connection, before, list(_rows(club)))
                    return outcome


def load_club(connection: sqlite3.Connection) -> Club:
    found: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for kind, key, value in CLUB.select(connection, "ORDER BY kind, id"):
        found[kind][key] = _reader(kind).validate_json(value)
    marks = {int(match): mark for match, mark in found["mark"].items()}
    singles = {kind: found[kind][""] for kind in SINGLE if found[kind]}
    return Club(Drivers(found["driver"]), found["vehicle"], marks, **singles)


def _rows(club: Club) -> Iterator[ClubRow]:
    many: dict[str, dict[Any, Any]] = {"driver": club.drivers.by_id, "vehicle": club.garage, "mark": club.marks}
    for kind, things in (many | {kind: {"": getattr(club, kind)} for kind in SINGLE}).items():
        for key, thing in things.items():
            yield ClubRow(kind, str(key), to_json(thing).decode())


def _write(connection: sqlite3.Connection, before: set[ClubRow], after: list[ClubRow]) -> None:
    for row in before.difference(after):
        CLUB.delete(connection, "WHERE kind = ? AND id = ?", row.kind, row.id)
    CLUB.insert(connection, [row for row in after if row not in before])


@cache
def _reader(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(KINDS[kind])

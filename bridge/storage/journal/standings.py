"""The standings of a journal. Each reading takes in only the digests that were written since the one before."""

from collections.abc import Callable

from bridge.club.calendar import Period
from bridge.club.results import Entrant, Result
from bridge.club.standings import Scorebook, Standings
from bridge.errors import BadInput
from bridge.storage.journal.journal import Journal
from bridge.storage.journal.matches import Digest
from bridge.storage.journal.tables import DIGESTS


class StoredStandings:
    """For one thread."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._book = Scorebook()
        self._last_rowid = 0

    def read(self, period: Period, in_play: int | None) -> Standings:
        """From the records as they are stored. That of the match `in_play` may be of an end that was struck out."""
        self._take_in()
        if in_play and self._journal.is_behind(in_play):
            self._book.put(in_play, None)
        return self._book.standings(self._journal.club.read(), period)

    def read_afresh(self, period: Period, left_out: Callable[[BadInput], None]) -> Standings:
        """For a program that cannot ask the daemon to bring the records up to date.

        A match that has no record, and is too damaged to be given one, holds up no other.
        """
        self._take_in()
        for number in self._journal.behind():
            try:
                self._put(number, self._journal.count_facts(number), self._journal.digest(number))
            except BadInput as error:
                left_out(error)
        return self._book.standings(self._journal.club.read(), period)

    def _take_in(self) -> None:
        self._journal.take_in_old_imports()
        with self._journal.database.reading() as connection:
            # A digest that is written again gets the highest rowid. That one alone may be deleted and used again.
            for row in DIGESTS.select(connection, "WHERE rowid >= ?", self._last_rowid):
                self._put(row.match, row.facts, Digest.load(row.digest))
            (self._last_rowid,) = connection.execute("SELECT coalesce(max(rowid), 0) FROM digests").fetchone()

    def _put(self, number: int, facts: int, digest: Digest) -> None:
        summary, entrants = digest.seen_by(referee=False), list(map(Entrant._make, digest.entrants))
        result = Result(number, summary["name"], summary["opened_utc"], digest.started_ms, facts, entrants)
        self._book.put(number, result if summary["phase"] == "ended" else None)

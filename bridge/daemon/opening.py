"""Start-up: what the data folder holds, checked before anything is written to it."""

import sqlite3
from pathlib import Path
from typing import NamedTuple

from bridge.errors import BadInput
from bridge.journal import layout
from bridge.journal.archive import Archive, Leftovers, MatchSummary, StoredMatch
from bridge.journal.backups import backups


class Holdings(NamedTuple):
    matches: list[MatchSummary]
    latest: StoredMatch | None
    leftovers: Leftovers

    @property
    def latest_fact_ms(self) -> int:
        return max([self.latest.opened_ms, *(fact.at_ms for fact in self.latest.facts)]) if self.latest else 0


def has_journal(path: Path) -> bool:
    """False only where there has never been one."""
    # An empty journal in its place would hide the loss, and its backups would in time displace the real ones.
    if not path.exists() and (layout.write_ahead_log(path).exists() or backups(path)):
        raise layout.Damaged(path, "it is missing")
    return path.exists()


def take_stock(archive: Archive) -> Holdings:
    path = archive.path
    if not has_journal(path):
        try:
            layout.create(path)
        except (OSError, sqlite3.Error) as error:
            raise BadInput(f"{path} cannot be made ({error}): check the disk's free space and permissions") from None
    layout.verify(path)
    matches = archive.matches()
    return Holdings(matches, archive.load(matches[-1].number) if matches else None, archive.leftovers())

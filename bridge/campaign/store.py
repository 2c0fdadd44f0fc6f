"""Campaigns on disk, in a SQLite file of their own. The command line and the daemon may use it at the same time."""

import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from hmac import compare_digest
from itertools import count
from pathlib import Path

from bridge.campaign.campaign import SYSTEMS, UMPIRE_STEPS, Campaign, EitherScenario
from bridge.campaign.facts import Undo, stored_fact
from bridge.campaign.tables import CAMPAIGNS, FACTS, KEYS, SCHEMA, CampaignRow, FactRow, KeyRow
from bridge.errors import BadInput, Refused
from bridge.schema import fold, quote, restore, slug, unknown
from bridge.storage.backups import back_up
from bridge.storage.database import Database, DiskTrouble

KEY_BYTES = 16
MAX_ID_CHARS = 40


class Store:
    """The file is made along with the first campaign, so a club that plays single battles never has one."""

    def __init__(self, folder: Path) -> None:
        self.database = Database(folder, SCHEMA)
        self.backup_trouble: str | None = None  # why the latest backup failed, if it did
        self._replayed: dict[str, Campaign] = {}

    def create(self, scenario: EitherScenario, seed: int, name: str | None = None) -> str:
        """Returns the id: `name`, or else one made from the scenario's."""
        if name is not None and _slug(name) != fold(name):
            raise BadInput(f"{quote(name)} cannot be a campaign's id: use a-z, 0-9 and '-', such as {_slug(name)}")
        self.database.create()
        with self.database.writing() as connection:
            known = _ids(connection)
            if name is not None and fold(name) in known:
                raise BadInput(f"there is a campaign called {quote(name)} already: choose another id")
            stem = _slug(name or scenario.name)
            name = next(one for n in count(1) if (one := stem if n == 1 else f"{stem}-{n}") not in known)
            row = CampaignRow(name, seed, scenario.name, scenario.system, scenario.model_dump_json())
            CAMPAIGNS.insert(connection, [row])
            KEYS.insert(connection, [KeyRow(name, side, secrets.token_hex(KEY_BYTES)) for side in scenario.sides])
        self._back_up(name)
        return name

    def campaigns(self) -> list[CampaignRow]:
        """Oldest first."""
        with self.database.reading() as connection:
            return list(CAMPAIGNS.select(connection, "ORDER BY rowid"))

    def find(self, name: str | None) -> str:
        """The id that `name` stands for; the newest campaign's for None."""
        if not (known := [row.id for row in self.campaigns()]):
            raise BadInput(f"there is no campaign in {self.database.folder}: start one with `tankbridge campaign new`")
        if name is not None and fold(name) not in known:
            raise BadInput(unknown("campaign", name, known))
        return known[-1] if name is None else str(fold(name))

    def read(self, name: str) -> Campaign:
        """Not to be changed: the same object serves every reader until a fact is added."""
        with self.database.reading() as connection:
            (facts,) = connection.execute("SELECT count(*) FROM facts WHERE campaign = ?", (name,)).fetchone()
            campaign = self._replayed.get(name)
            if campaign is None or len(campaign.facts) != facts:
                campaign = self._replayed[name] = self._replay(connection, name)
        return campaign

    @contextmanager
    def editing(self, name: str) -> Iterator[Campaign]:
        """The facts added in the block are on disk when it ends: all of them, or none if it raises."""
        with self.database.writing() as connection:
            campaign = self._replay(connection, name)
            stored = len(campaign.facts)
            yield campaign
            added = campaign.facts[stored:]
            FACTS.insert(connection, [FactRow(name, n, fact.model_dump_json()) for n, fact in enumerate(added, stored)])
        self._replayed[name] = campaign
        if added:
            # Orders join the latest backup, or a turn's worth of them would push out every other.
            self._back_up(name, again=not any(isinstance(fact, (*UMPIRE_STEPS, Undo)) for fact in added))

    def keys(self, name: str) -> dict[str, str]:
        """By side."""
        with self.database.reading() as connection:
            return {row.side: row.key for row in KEYS.select(connection, "WHERE campaign = ? ORDER BY rowid", name)}

    def side_of(self, name: str, key: str) -> str | None:
        given = key.encode(errors="replace")
        return next((side for side, own in self.keys(name).items() if compare_digest(own.encode(), given)), None)

    def replace_key(self, name: str, side: str) -> None:
        self.read(name).require_side(side)
        with self.database.writing() as connection:
            # All are written again, so that the sides keep their order.
            keys = self.keys(name) | {side: secrets.token_hex(KEY_BYTES)}
            KEYS.insert(connection, [KeyRow(name, *one) for one in keys.items()], replace=True)
        self._back_up(name)  # so that going back never revives a leaked link

    def audit(self, connection: sqlite3.Connection) -> None:
        """Raises unless every campaign replays."""
        for name in _ids(connection):
            self._replay(connection, name)

    def _replay(self, connection: sqlite3.Connection, name: str) -> Campaign:
        if (row := CAMPAIGNS.first(connection, "WHERE id = ?", name)) is None:
            raise BadInput(unknown("campaign", name, _ids(connection)))
        facts = list(FACTS.select(connection, "WHERE campaign = ? ORDER BY position", name))
        if facts and facts[-1].position != len(facts) - 1:
            raise self.database.damaged(f"{name} has lost a fact")
        try:
            scenario = restore(SYSTEMS[row.system], json.loads(row.scenario))
            return Campaign(scenario, row.seed, [stored_fact(json.loads(one.fact)) for one in facts])
        except (ValueError, LookupError, BadInput, Refused) as error:
            raise self.database.damaged(f"{name}: {error}") from None

    def _back_up(self, name: str, *, again: bool = False) -> None:
        """The change itself is on disk by now, so a failure here only warns."""
        try:
            self.backup_trouble = back_up(self.database, name, again=again).damage
        except DiskTrouble as trouble:
            self.backup_trouble = str(trouble)


def _ids(connection: sqlite3.Connection) -> list[str]:
    return [row.id for row in CAMPAIGNS.select(connection, "ORDER BY rowid")]


def _slug(name: str) -> str:
    return slug(name, MAX_ID_CHARS) or "campaign"

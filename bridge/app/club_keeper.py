"""The club as the daemon has it in memory, for naming drivers, and each change to it. The disk is used on a thread."""

import asyncio
from collections.abc import Callable
from datetime import date
from typing import TypeVar

import structlog

from bridge.app.feed import Feed
from bridge.app.open_match import OpenMatch
from bridge.app.timekeeper import Timekeeper
from bridge.club import battles, naming
from bridge.club.calendar import day_opened, local_day
from bridge.club.club import Club
from bridge.club.naming import AnyEvent
from bridge.errors import BadInput
from bridge.rulesets.common.setup import Setup
from bridge.storage.journal.club import ClubStore
from bridge.storage.journal.writer import Writer

log = structlog.get_logger()

Outcome = TypeVar("Outcome")


class ClubKeeper:
    def __init__(self, store: ClubStore, writer: Writer, current: OpenMatch, feed: Feed, time: Timekeeper) -> None:
        self._store, self._writer, self._current, self._feed, self._time = store, writer, current, feed, time
        self.club = store.read()  # not to be changed

    def today(self) -> date:
        return local_day(self._time.alive().wall_ms)

    def name_of(self, driver: str) -> str | None:
        return self.club.drivers.name_of(driver)

    async def refresh(self) -> Club:
        """Takes in what a worker or the command line has changed."""
        before, club = self.club, await asyncio.to_thread(self._store.read)
        if club.revision > self.club.revision:
            self.club = club
            self._writer.changes += 1  # so that it is backed up, and no reader shares an older reading
            entries = self._current.match.entries.values() if _renamed(before, club) else ()
            self._feed.publish(one for one in entries if one.placed and one.placed.event.do in naming.NAMING_EVENTS)
        return self.club

    async def change(self, edit: Callable[[Club], Outcome]) -> Outcome:
        """Raises whatever `edit` does, and then nothing has changed."""
        return await asyncio.shield(self._change(edit))

    async def enrol_setup(self, setup: Setup) -> Setup:
        """With each driver's id in place of the name."""
        if not any(one.driver for one in setup.vehicles):
            return setup
        return await self.change(lambda club: naming.in_setup(setup, club.drivers.enrol))

    async def enrol_event(self, event: AnyEvent) -> AnyEvent:
        return await self.change(lambda club: naming.in_event(event, club.drivers.enrol))

    def id_or_name(self, name: str) -> str:
        return self.club.drivers.id_or_name(name)

    async def note_opening(self, edited: int | None) -> None:
        """A match has just been opened, perhaps as an edit of the one numbered `edited`."""
        number, setup, today = self._current.number, self._current.match.state.setup, self.today()

        def note(club: Club) -> None:
            if edited:
                club.renumber(edited, number)
            battles.follow_match(club, today, setup)

        if self.club.marks or self.club.fielded:
            await self._note(note)

    async def note_start(self) -> None:
        number, opened, today = self._current.number, day_opened(self._current.opening.utc), self.today()
        if opened != today or self.club.fielded or self.club.on(today).players:
            vehicles = [one.spec for one in self._current.match.state.vehicles.values()]
            await self._note(lambda club: battles.note_started(club, today, number, opened, vehicles))

    async def _change(self, edit: Callable[[Club], Outcome]) -> Outcome:
        outcome = await asyncio.to_thread(self._store.change, edit)
        await self.refresh()
        return outcome

    async def _note(self, edit: Callable[[Club], None]) -> None:
        """What it follows from has happened, and must not seem to have failed."""
        try:
            await self.change(edit)
        except BadInput as error:
            log.warning(str(error))


def _renamed(before: Club, after: Club) -> bool:
    return any(before.drivers.name_of(key) != after.drivers.name_of(key) for key in before.drivers.by_id)

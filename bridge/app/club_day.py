"""What a club asks for between two battles: the standings, a deal, and the next match."""

import asyncio
import secrets
from collections.abc import Mapping
from datetime import date
from typing import Any

from bridge.app.club_keeper import ClubKeeper
from bridge.app.commands import Commands
from bridge.app.open_match import OpenMatch
from bridge.app.reader import Reader
from bridge.app.readings import Readings
from bridge.app.record_keeper import RecordKeeper
from bridge.club import battles
from bridge.club.battles import Deal
from bridge.club.calendar import Period
from bridge.club.club import Club
from bridge.club.standings import Standings
from bridge.errors import refusal
from bridge.i18n import line, say


class ClubDay:
    def __init__(
        self, keeper: ClubKeeper, current: OpenMatch, commands: Commands, reader: Reader, records: RecordKeeper
    ) -> None:
        self._keeper, self._current, self._commands = keeper, current, commands
        self._reader, self._records = reader, records
        self._opening = asyncio.Lock()  # so that a double tap opens one match

    async def standings(self, period: Period, *, referee: bool) -> Standings:
        return await self._reader.read(referee, Readings.standings, period, await self._settle())

    async def deal(self, options: Mapping[str, Any], game: Mapping[str, Any] | None = None) -> None:
        """In the worker, since the next sides may be dealt while a battle is on."""
        asked = Deal(self._keeper.today(), options, game, secrets.randbits(64))
        await self._reader.read(True, Readings.deal, asked, await self._settle())
        await self._keeper.refresh()

    async def open_battle(
        self, *, deal: bool | None, practice: bool | None, name: str | None, replaces: int | None, language: str
    ) -> None:
        await asyncio.shield(self._open(deal, practice, name, replaces, language))

    async def _open(
        self, deal: bool | None, practice: bool | None, name: str | None, replaces: int | None, language: str
    ) -> None:
        async with self._opening:
            number, state, today = self._current.number, self._current.match.state, self._keeper.today()
            self._require_free_field(replaces or number)
            marks = {} if practice is None else {"practice": practice}
            vehicles = [one.spec for one in state.vehicles.values()]
            await self._keeper.change(lambda club: battles.learn_electronics(club, number, vehicles))
            if not (deal or name) and state.phase == "setup" and battles.is_open(self._keeper.club, today, number):
                # Opening it again would lose what has been changed in its set-up.
                await self._keeper.change(lambda club: club.mark(number, **marks))
                return
            if deal or (deal is None and not self._has_line_up(today)):
                await self.deal({})
            club = self._keeper.club
            name = name or say([line("club.battle", number=len(club.on(today).battles) + 1)], language)
            setup = await asyncio.to_thread(battles.next_setup, club, today, state.setup, self._roster(), name)
            # A match that somebody has set up by hand is kept.
            is_spare = not state.units() or bool(club.fielded and club.fielded.match == number)
            opened = await self._commands.new_match(
                setup, replaces=number if is_spare else None, check=lambda: self._require_free_field(number)
            )

            def note(club: Club) -> None:
                battles.note_opened(club, today, opened, {one.id for one in setup.vehicles})
                club.mark(opened, **marks)

            await self._keeper.change(note)

    async def _settle(self) -> int | None:
        """Writes the record of a match that ended a moment ago. Returns the number of the match in play, if any."""
        await asyncio.shield(self._records.flush())
        return self._current.number if self._current.match.state.phase != "ended" else None

    def _roster(self) -> dict[str, Any]:
        """The open match's units, with those that have been added to it."""
        match, record = self._current.match, self._current.record
        return record.roster if record else match.ruleset.roster(match.state, list(match.log())[::-1])

    def _has_line_up(self, today: date) -> bool:
        line_up, latest = self._keeper.club.on(today).line_up, self._current.match.state.setup
        return bool(line_up and line_up.status != "played" and battles.is_dealt_for(line_up, latest))

    def _require_free_field(self, number: int) -> None:
        if number != self._current.number:
            raise refusal("other_match")
        if self._current.match.state.phase not in ("setup", "ended"):
            raise refusal("club.match_in_play")

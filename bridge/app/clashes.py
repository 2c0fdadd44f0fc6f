"""Opening a campaign's clash as the next match."""

import asyncio

from bridge.app.commands import Commands
from bridge.app.open_match import OpenMatch
from bridge.campaign.facts import Fielded
from bridge.campaign.messages import broken_rule
from bridge.campaign.umpire import Umpire


class Clashes:
    def __init__(self, umpire: Umpire, current: OpenMatch, commands: Commands) -> None:
        self._umpire, self._current, self._commands = umpire, current, commands
        self._opening = asyncio.Lock()  # so that a double tap opens one match

    async def fight(self, campaign: str, clash: str, step: int | None) -> None:
        await asyncio.shield(self._fight(campaign, clash, step))

    async def _fight(self, campaign: str, clash: str, step: int | None) -> None:
        async with self._opening:
            setup = await asyncio.to_thread(self._umpire.setup, campaign, clash, step)
            stored = await asyncio.to_thread(self._umpire.store.read, campaign)
            if await asyncio.to_thread(self._umpire.match_of, stored, clash) == self._current.number:
                return
            number = await self._commands.new_match(setup, check=self._require_none_in_play)
            await asyncio.to_thread(self._umpire.add, campaign, Fielded(clash=clash, match=number), step)

    def _require_none_in_play(self) -> None:
        if self._current.match.state.phase not in ("setup", "ended"):
            raise broken_rule("match_in_play")

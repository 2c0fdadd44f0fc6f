"""What the referee asks for. Each is seen through even if its caller gives up, so nothing is stored but not scored."""

import asyncio
import secrets
from collections.abc import Callable

from bridge.app.club_keeper import ClubKeeper
from bridge.app.emergency_stop import EmergencyStop
from bridge.app.open_match import OpenMatch, Trial
from bridge.app.recorder import Recorder
from bridge.app.rulings import check_time
from bridge.app.seen import Seen, is_retry
from bridge.app.sensor_checks import SensorChecks
from bridge.app.timekeeper import Timekeeper
from bridge.club import naming
from bridge.engine.commands import Halt, Start
from bridge.engine.facts import Command, Fact
from bridge.errors import refusal
from bridge.rulesets.common.setup import Setup


class Commands:
    def __init__(
        self,
        current: OpenMatch,
        recorder: Recorder,
        stop: EmergencyStop,
        checks: SensorChecks,
        club: ClubKeeper,
        time: Timekeeper,
    ) -> None:
        self._current, self._recorder, self._stop, self._checks, self._time = current, recorder, stop, checks, time
        self._club = club

    async def give(
        self,
        data: object,
        *,
        seen: Seen | None = None,
        at_ms: int | None = None,
        sender_waits: Callable[[], bool] = lambda: True,
        confirm: Callable[[], None] = lambda: None,
    ) -> str:
        """Returns the entry's id once it is on disk and in the state. Raises BadInput, Refused or DiskTrouble.

        `confirm` is called at the last moment before the command is stored, and may still refuse it.
        """
        entry_id, command = self._current.match.ruleset.events.parse_command(data)
        entry_id = entry_id or f"{command.do}#{secrets.token_hex(6)}"
        if isinstance(command, Halt) and command.on:
            return await self._stop.press(entry_id)
        if self._is_retry(entry_id, command, at_ms):
            return entry_id
        self._time.now_ms()  # a gap that nobody has noticed yet goes first
        if isinstance(command, Halt):
            if seen:
                seen.require_fit(self._current.number, self._current.match, command)
            await self._stop.release(entry_id, sender_waits)
        else:
            await asyncio.shield(self._obey(entry_id, command, seen, at_ms, confirm))
        return entry_id

    def check(self, data: object, at_ms: int | None = None) -> Fact:
        """Raises as `give` would, and stores nothing."""
        entry_id, command = self._current.match.ruleset.events.parse_command(data)
        self._check_time(command, at_ms)
        return self._tried(entry_id or "preview#", command, at_ms)

    async def preview(self, data: object, at_ms: int | None = None) -> Trial:
        return await self._current.try_out([self.check(data, at_ms)])

    async def new_match(
        self, setup: Setup, *, replaces: int | None = None, check: Callable[[], None] = lambda: None
    ) -> int:
        """Returns its number. The open match is kept as it stands, unless it is the one named and was never started.

        `check` may raise to refuse. No command can come between it and the opening.
        """
        return await asyncio.shield(self._open(setup.seeded(secrets.randbits(48)), replaces, check))

    async def _obey(
        self, entry_id: str, command: Command, seen: Seen | None, at_ms: int | None, confirm: Callable[[], None]
    ) -> None:
        async with self._recorder.turn():
            if self._is_retry(entry_id, command, at_ms):
                return
            if seen:
                seen.require_fit(self._current.number, self._current.match, command, self._club.name_of)
            self._check_time(command, at_ms)
            if naming.names_a_driver(command):
                self._tried(entry_id, command, at_ms)  # one that is refused must enrol nobody
                command = await self._club.enrol_event(command)
            confirm()
            await self._recorder.add_command(entry_id, command, at_ms)
        if isinstance(command, Start):
            await self._club.note_start()

    def _is_retry(self, entry_id: str, command: Command, at_ms: int | None) -> bool:
        return is_retry(self._current.match, entry_id, naming.in_event(command, self._club.id_or_name), at_ms)

    def _tried(self, entry_id: str, command: Command, at_ms: int | None) -> Fact:
        at_ms = self._time.now_ms() if at_ms is None else at_ms
        self._current.match.check(fact := Fact(entry_id, at_ms, naming.in_event(command, self._club.id_or_name)))
        return fact

    def _check_time(self, command: Command, at_ms: int | None) -> None:
        check_time(command, at_ms, self._current.opening.at_ms, self._time.now_ms())

    async def _open(self, setup: Setup, replaces: int | None, check: Callable[[], None]) -> int:
        async with self._recorder.turn():
            check()
            if replaces not in (None, self._current.number):
                raise refusal("other_match")
            edit = replaces is not None and not any(isinstance(fact.event, Start) for fact in self._current.match.facts)
            setup = await self._club.enrol_setup(setup)
            left = self._current.match
            await self._recorder.open_match(setup, edit=edit)
            if not edit:
                self._checks.carry_over(left)
            await self._club.note_opening(replaces if edit else None)
            return self._current.number

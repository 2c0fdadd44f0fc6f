"""The day's sensor checks, across matches and restarts."""

from collections.abc import Collection, Mapping
from datetime import datetime

from bridge.app.feed import Feed
from bridge.app.pending import Pending
from bridge.app.timekeeper import Timekeeper
from bridge.boards.sensors import Sensors
from bridge.rulesets import Match
from bridge.rulesets.common.readiness import standing_facts


class SensorChecks:
    def __init__(self, sensors: Sensors, pending: Pending, feed: Feed, time: Timekeeper) -> None:
        self._sensors, self._pending, self._feed, self._time = sensors, pending, feed, time

    def shot(self, match: Match) -> Mapping[str, Collection[str]]:
        """By board, the zones that have been shot in that match, or earlier today."""
        return self._sensors.shot(standing_facts(match), self._midnight_ms())

    def carry_over(self, left: Match) -> None:
        self._sensors.carry_over(standing_facts(left), self._midnight_ms())
        self._store()

    def forget(self, board: str) -> None:
        self._sensors.forget(board, self._time.now_ms())
        self._store()

    def _store(self) -> None:
        self._pending.keep_checks(self._sensors.boards)
        self._time.note_alive()
        self._feed.publish()

    def _midnight_ms(self) -> int:
        """When this computer's day began, in bridge time."""
        now = self._time.alive()
        midnight = datetime.fromtimestamp(now.wall_ms / 1000).replace(hour=0, minute=0, second=0, microsecond=0)
        return now.at_ms - (now.wall_ms - round(midnight.timestamp() * 1000))

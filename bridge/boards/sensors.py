"""Which of each board's sensors are known to work. A check outlasts its match, until the board is flashed again."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bridge.engine.facts import Fact
from bridge.engine.state import EMPTY
from bridge.rulesets.common.gunfire import BoardHit
from bridge.wire.messages import Status


class Checks(NamedTuple):
    build: str | None = None  # what the board says of its firmware and settings
    void_until_ms: int = -1  # no shot up to then proves anything
    shot_ms: Mapping[str, int] = EMPTY  # by zone, its latest shot in an earlier match


UNCHECKED = Checks()


class Sensors:
    def __init__(self, boards: Mapping[str, Checks] = EMPTY) -> None:
        self.boards = boards  # replaced whole when it changes

    def hear(self, status: Status, now_ms: int) -> bool:
        """Returns whether that was news."""
        known, build = self.boards.get(status.board, UNCHECKED), f"{status.fw} {status.flashed} {status.zones}"
        if build == known.build:
            return False
        checks = known._replace(build=build) if known.build is None else Checks(build, now_ms)
        self.boards = {**self.boards, status.board: checks}
        return True

    def forget(self, board: str, now_ms: int) -> None:
        self.boards = {**self.boards, board: Checks(self.boards.get(board, UNCHECKED).build, now_ms)}

    def carry_over(self, facts: Iterable[Fact], since_ms: int) -> None:
        """Keeps the shots among the facts of a match that has been left, and drops all from before `since_ms`."""
        self.boards = {
            board: self.boards.get(board, UNCHECKED)._replace(shot_ms=today)
            for board, zones in self.shot(facts, since_ms).items()
            if (today := {zone: at_ms for zone, at_ms in zones.items() if at_ms >= since_ms})
        }

    def shot(self, facts: Iterable[Fact], since_ms: int) -> dict[str, dict[str, int]]:
        """By board and zone, the latest shot that counts: among `facts`, or in an earlier match from `since_ms` on."""
        found = {
            board: {zone: at_ms for zone, at_ms in checks.shot_ms.items() if at_ms >= since_ms}
            for board, checks in self.boards.items()
        }
        for _, at_ms, hit in facts:
            if isinstance(hit, BoardHit) and at_ms > self.boards.get(hit.board, UNCHECKED).void_until_ms:
                found.setdefault(hit.board, {}).update(dict.fromkeys(hit.zones_lit, at_ms))
        return found

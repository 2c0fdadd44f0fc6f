"""What the checks share. Each is a generator that yields whenever it waits, so that it needs no clock of its own."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from bridge.probe.witness import Witness

Result = TypeVar("Result")
Steps = Generator[None, None, Result]


class Options(NamedTuple):
    board: str | None = None
    serial: bool = True
    wait_ms: int = 30_000  # for the board, and then for a hit
    hit: bool = True
    free: bool = False
    take_over: bool = False


class Verdict(NamedTuple):
    mark: Literal["ok", "FAIL", "not tried"]
    text: str


class CutShort(Exception):
    """The checks end here. Its text is why the rest were not tried."""


@dataclass
class Bench:
    options: Options
    witness: Witness
    verdicts: dict[str, Verdict | None]
    transmit: Callable[[str, bytes], None]  # as a link's `send`
    now_ms: int = 0

    @property
    def board(self) -> str:
        assert self.witness.board
        return self.witness.board

    def send(self, payload: bytes, summary: str) -> None:
        self.witness.sent(payload, summary, self.now_ms)
        self.transmit(self.board, payload)

    def until(self, holds: Callable[[], object], within_ms: int) -> Steps[bool]:
        deadline_ms = self.now_ms + within_ms
        while not holds():
            if self.now_ms >= deadline_ms:
                return False
            yield
        return True

    def passes(self, check: str, text: str) -> None:
        self.verdicts[check] = Verdict("ok", text)

    def fails(self, check: str, text: str) -> None:
        self.verdicts[check] = Verdict("FAIL", text)

    def skips(self, checks: tuple[str, ...], reason: str) -> None:
        """Those of them that are wanted and have no verdict yet."""
        for check in checks:
            if check in self.verdicts and self.verdicts[check] is None:
                self.verdicts[check] = Verdict("not tried", reason)

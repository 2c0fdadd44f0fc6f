"""A scripted battle: what crews, packs, links and the referee do, and when."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from hil.board import Board
from hil.radios import NEUTRAL_US
from hil.referee import CommandRefused, Referee

Action = Literal["fire", "drive", "charge", "link_down", "link_up", "power_off", "power_on", "referee"]


@dataclass(frozen=True)
class Step:
    """`tank` and `target` are boards. `left` and `right` are percent of stick, and `percent` is of a full pack."""

    at: float
    do: Action
    tank: str | None = None
    target: str | None = None
    zone: str = "hull_side"
    shell: str = "ap"
    left: int = 0
    right: int = 0
    percent: float = 100
    command: dict[str, Any] = field(default_factory=dict)


class Script:
    def __init__(self, steps: Iterable[Step], boards: Mapping[str, Board], referee: Referee) -> None:
        self.steps = deque(sorted(steps, key=lambda step: step.at))
        self._boards = boards
        self._referee = referee

    async def advance(self, now_s: float) -> list[str]:
        """Plays the steps that are due. Returns the daemon's reasons for any commands that it refused."""
        refusals = []
        while self.steps and self.steps[0].at <= now_s:
            step = self.steps.popleft()
            if step.tank:
                self._act(step, self._boards[step.tank])
                continue
            try:
                await self._referee.command(**step.command)
            except CommandRefused as refusal:
                refusals.append(f"at {step.at:g} s: {refusal}")
        return refusals

    def _act(self, step: Step, board: Board) -> None:
        match step.do:
            case "fire":
                board.fire(self._boards[step.target] if step.target else None, step.zone, step.shell)
            case "drive":
                drive(board, step.left, step.right)
            case "charge":
                board.pack.charge = step.percent / 100
            case "link_down":
                board.link.cut()
            case "link_up":
                board.link.mend()
            case "power_off":
                board.power_off()
            case "power_on":
                board.power_on()


def drive(board: Board, left_percent: int, right_percent: int) -> None:
    board.stick("left", NEUTRAL_US + 5 * left_percent)
    board.stick("right", NEUTRAL_US + 5 * right_percent)

"""Simulated tanks on a field, living in real time so that they can meet a real daemon."""

import asyncio
import inspect
import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from hil.board import Board
from hil.builds import Settings
from hil.ports import Port, PtyPort, SocketPort

POLL_S = 0.02
_LONGEST_SLICE_MS = 100
# On a disk, each write to a board's flash holds the whole field up for milliseconds.
_MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
_SLEPT_MS = 60_000


class Field:
    """An async context manager. Between its steps, which are `step_ms` apart, a caller may do anything to any board."""

    def __init__(self, *, seed: int = 0, step_ms: int = 10, turn_ms: int = 0) -> None:
        self.boards: dict[str, Board] = {}
        self.step_ms = step_ms
        self.clock_s: Callable[[], float] = time.monotonic
        self._seed, self._turn_ms = seed, turn_ms
        self._cleanup = ExitStack()
        self._began_s: dict[str, float] = {}
        self._ports = 0
        self._joins: list[_Join] = []

    async def __aenter__(self) -> Self:
        self._folder = Path(
            self._cleanup.enter_context(tempfile.TemporaryDirectory(None, "tankbridge-field-", _MEMORY))
        )
        self._task = asyncio.create_task(self._keep_time())
        return self

    async def __aexit__(self, *error: object) -> None:
        with self._cleanup, suppress(asyncio.CancelledError):
            self._task.cancel()
            await self._task

    def pty(self) -> PtyPort:
        self._ports += 1
        port = PtyPort(self._folder / f"tty{self._ports}")
        self._cleanup.callback(port.unplug)
        return port

    def socket(self, number: int = 0) -> SocketPort:
        port = SocketPort(number)
        self._cleanup.callback(port.close)
        return port

    def serial_port(self) -> PtyPort | SocketPort:
        """The most real port that this system has."""
        return self.socket() if sys.platform == "win32" else self.pty()

    def add(self, settings: Settings, port: Port | None = None, *, micropython: str | None = None) -> Board:
        """Switches a new board on. `port` goes to its modem if it has one, and otherwise to its USB socket."""
        flash = self._folder / "flash" / settings["board"]
        board = Board(settings, flash, micropython=micropython, seed=self._seed, turn_ms=self._turn_ms)
        (board.modem if settings["modem"] else board.usb).port = port
        self._cleanup.callback(board.power_off)
        board.power_on()
        self.boards[board.name], self._began_s[board.name] = board, self.clock_s()
        return board

    def in_step(self) -> bool:
        """Whether every board has caught up with `clock_s`, which a test may replace with a clock of its own."""
        return all(self._behind_ms(board) <= 0 for board in self.boards.values())

    def check(self) -> None:
        """Raises the error that stopped the field's time, if one did."""
        if self._task.done():
            self._task.result()

    async def until(self, condition: Callable[[], object], timeout_s: float = 30) -> Any:
        """Waits for a function, plain or async, to give something true."""
        deadline_s = time.monotonic() + timeout_s
        while True:
            self.check()
            outcome = condition()
            result = await outcome if inspect.isawaitable(outcome) else outcome
            if result:
                return result
            if time.monotonic() > deadline_s:
                raise self.timed_out(timeout_s)
            await asyncio.sleep(POLL_S)

    def timed_out(self, timeout_s: float) -> TimeoutError:
        errors = "".join(f"\n{name}: {board.error}" for name, board in self.boards.items() if board.error)
        return TimeoutError(f"it did not happen within {timeout_s} s{errors}")

    def join(self, one: Port, other: Port) -> None:
        """From now on, what is written to either is read from the other."""
        self._joins += [_Join(one, other), _Join(other, one)]

    def _behind_ms(self, board: Board) -> int:
        return int((self.clock_s() - self._began_s[board.name]) * 1000) - board.now_us // 1000

    async def _keep_time(self) -> None:
        while True:
            for name, board in list(self.boards.items()):
                behind_ms = self._behind_ms(board)
                if not 0 <= behind_ms <= _SLEPT_MS:  # a test ran the board ahead, or it slept with the computer
                    self._began_s[name] += behind_ms / 1000
                else:
                    board.run(min(behind_ms, 1000), _LONGEST_SLICE_MS)
                await asyncio.sleep(0)
            for join in self._joins:
                join.carry()
            await asyncio.sleep(self.step_ms / 1000)


class _Join:
    def __init__(self, source: Port, sink: Port) -> None:
        self._source, self._sink = source, sink
        self._waiting = b""

    def carry(self) -> None:
        if waiting := self._waiting or self._source.read():
            self._waiting = waiting[self._sink.write(waiting) :]

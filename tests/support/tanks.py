"""The real firmware and real bridges in one virtual time. Every tank hears every bridge that is running."""

import asyncio
import json

from firmware.framing import Deframer, frame
from hil.board import Board
from hil.builds import build
from hil.light import shot
from hil.radios import NEUTRAL_US

TICK_MS = 100


class Radio:
    """A tank's port, onto each bridge's pty."""

    def __init__(self, bridges):
        self.in_reach = True
        self._bridges, self._read, self._deframer = bridges, {}, Deframer()

    def read(self):
        heard = []
        for bridge in self._bridges:
            heard += bridge.pty.received[self._read.get(bridge, 0) :]
            self._read[bridge] = len(bridge.pty.received)
        return b"".join(frame(json.dumps(one).encode()) for one in heard if self.in_reach)

    def write(self, data):
        for payload in self._deframer.feed(data):
            for bridge in self._bridges:
                if self.in_reach and bridge.is_running:
                    bridge.pty.write(frame(payload))
        return len(data)


class Tanks:
    """Each driver keeps trying: the sticks go from centre to full ahead, and back."""

    def __init__(self, folder, *bridges):
        self.boards, self.bridges, self._folder = {}, bridges, folder
        self._ticks = 0

    def add(self, name, settings=None):
        board = self.boards[name] = Board(settings or build(name), self._folder / name, turn_ms=20)
        board.usb.port = Radio(self.bridges)
        board.power_on()
        return board

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for board in self.boards.values():
            board.power_off()

    async def tick(self):
        """Returns the names of those that are driving."""
        self._ticks += 1
        for board in self.boards.values():
            board.stick("left", 2000 if self._ticks % 4 > 1 else NEUTRAL_US)
            board.run(TICK_MS, 50)
        for bridge in self.bridges:
            bridge.computer.run(TICK_MS)
        await asyncio.sleep(0.003)
        for bridge in self.bridges:
            if bridge.is_running:
                bridge.daemon.fleet.send_due(bridge.daemon.now_ms())
        return {name for name, board in self.boards.items() if board.servo("left") not in (None, NEUTRAL_US)}

    async def run(self, ms):
        """Returns the names of those that drove."""
        return {name for _ in range(ms // TICK_MS) for name in await self.tick()}

    async def until(self, holds, ms=30_000):
        """`holds` is given those that are driving."""
        for _ in range(ms // TICK_MS):
            if holds(await self.tick()):
                return
        raise AssertionError(f"it did not happen within {ms} ms")

    def hit(self, name):
        self.boards[name].shine("hull_side", shot("tamiya_35"))

"""A tank on the emulated chip, with a stand-in for its bridge."""

import multiprocessing
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

from bridge.workshop.image import FIRMWARE, Firmware
from hil.builds import Broker, Settings, build
from hil.emulated.board import EmulatedBoard
from hil.emulated.network import THIS_COMPUTER
from hil.emulated.peers import StandInBroker, TimedProbe

T = TypeVar("T")
# What the daemon sends, field for field: each byte costs the chip time, and so does a halt's place among them.
FREE: dict[str, Any] = {"board": "tank", "folder": "0123abcd", "lamp": "ok", "type": "state", "rev": 1_798_000_000}
FREE |= {"left": 100, "right": 100, "turret": True, "gun": True, "code": 3, "ammo": {"ap": 15, "he": 15}}
FREE |= {"reload_ms": 5000, "cutoff_mv": 6000, "cutoff_ms": 5000, "frozen": False, "bound": True}
# A Tiger's, among guns of each calibre, in its pieces.
TABLE_ID = 999_945_119
TABLE: list[dict[str, Any]] = [
    {
        "rows": [
            {"damage": [40, 40, 40, 40, 60, 80, 180, 40, 40], "breaks": [1, 2, 0, 0, 8, 16, 0, 3, 0]},
            {"damage": [30, 30, 30, 30, 40, 60, 180, 30, 30], "breaks": [1, 2, 0, 0, 8, 16, 0, 3, 0]},
            {"damage": [20, 20, 0, 20, 30, 0, 0, 20, 0], "breaks": [1, 2, 0, 0, 8, 0, 32, 3, 0]},
        ]
    },
    {
        "guns": {"ap": "-20-20120120120120120"},
        "out": 180,
        "parts": [[0, 100, 1], [100, 0, 1], [30, 30, 1], [0, 0, 1], [100, 100, 0], [0, 0, 1]],
        "dodges": 507,
        "steady": 43,
        "gun_ms": 4750,
        "crowd": [3, 5000],
    },
]
FREE |= {"halt": None, "covers": 0, "tally": [TABLE_ID, 0, 0, 0, 0, 0]}
HALT = {"lamp": "halt", "left": 0, "right": 0, "turret": False, "gun": False, "halt": "0123abcd", "tally": None}
_BROKER = Broker(THIS_COMPUTER, 1883, keys={"tank": "key"})
_SETTLE_MS = 200  # for the sticks to be seen at neutral, which frees the tracks
_STORED_MS = 800  # new orders are on the flash by then

# Only the board can weigh its heap. It does when a spare pin rises, and leaves the answer in a scratch register.
_WEIGHING_PIN, _SCRATCH_REGISTER = 28, 0x4005800C
_SCALES = f"""
import gc, machine
def weigh(pin):
    gc.collect()
    machine.mem32[{_SCRATCH_REGISTER}] = gc.mem_free()
machine.Pin({_WEIGHING_PIN}, machine.Pin.IN).irq(weigh, machine.Pin.IRQ_RISING)
"""


class Rig:
    """It is made with the board's first heartbeat heard on each link. The bridge answers a hit with new orders."""

    def __init__(self, settings: Settings, files: Mapping[str, bytes] | None = None, folder: Path = FIRMWARE) -> None:
        self.board = board = EmulatedBoard({**Firmware(folder).image(settings), **(files or {})})
        self.probe = board.usb.port = TimedProbe(lambda: board.now_us, self._heard)
        self.broker = board.uplink = StandInBroker(f"{THIS_COMPUTER}:1883")
        self._orders = FREE | {"board": settings["board"]}
        board.power_on()
        board.run_until(lambda: self.probe.heard and (self.broker.heard or not settings["wifi"]))
        self.linked_us = board.now_us
        board.run(_SETTLE_MS)

    @classmethod
    def standard(cls, folder: Path = FIRMWARE) -> Self:
        """The standard build, with USB and Wi-Fi both up, and its orders and its table stored."""
        rig = cls(build("tank", broker=_BROKER), {"boot.py": _SCALES.encode()}, folder)
        rig.order()
        rig.board.run(_STORED_MS)
        return rig

    def order(self, **changes: object) -> None:
        self._orders |= changes | {"rev": self._orders["rev"] + 1, "covers": self.probe.stamp}
        self.probe.send(**{name: value for name, value in self._orders.items() if value is not None})

    def send_table(self, piece: int, table_id: int = TABLE_ID) -> None:
        place = {"type": "table", "id": table_id, "piece": piece, "pieces": len(TABLE)}
        self.probe.send(board=self._orders["board"], folder=FREE["folder"], **TABLE[piece], **place)

    def keep_ordering(self, every_ms: float) -> None:
        assert self.board.chip

        def order() -> None:
            self.order()
            order_at(self.board.now_us + every_ms * 1000)

        order_at = self.board.chip.alarm(order)
        order()

    def hits(self) -> list[dict[str, Any]]:
        """Each hit as it was first heard."""
        first: dict[tuple[str, int], dict[str, Any]] = {}
        for message in self.probe.heard:
            if message["type"] == "hit":
                first.setdefault((message["boot"], message["seq"]), message)
        return list(first.values())

    def free_heap_bytes(self) -> int:
        """After a collection. It needs the standard rig."""
        assert self.board.chip
        mcu = self.board.chip.rp2040
        self.board.play(_WEIGHING_PIN, [100])
        self.board.run_until(lambda: mcu.read_uint32(_SCRATCH_REGISTER))
        return mcu.read_uint32(_SCRATCH_REGISTER)

    def on_a_copy(self, trial: Callable[[Self], T]) -> T:
        """Runs `trial` in a fork of this process. So one slow start-up serves many, and none affects the next."""
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()

        def run() -> None:
            try:
                theirs.send((trial(self), None))
            except Exception:
                theirs.send((None, traceback.format_exc()))

        process = context.Process(target=run)
        process.start()
        theirs.close()
        result: T
        result, error = ours.recv()
        process.join()
        if error:
            raise RuntimeError(error)
        return result

    def _heard(self, message: dict[str, Any]) -> None:
        if message["type"] == "hit" and self.probe.acknowledging and self._orders["rev"] > FREE["rev"]:
            self.order()
        elif message.get("table") == 0 and message["rev"] == self._orders["rev"]:
            self.send_table(message.get("piece", 0))

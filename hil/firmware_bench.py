"""`make bench-firmware`: the firmware's memory over a day, on MicroPython's unix port."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from hil import light
from hil.board import Board
from hil.builds import SEVEN_ZONES, Broker, build
from hil.cores import HEAP, find_micropython
from hil.ports import Probe

DAY_MINUTES = 24 * 60
_NOWHERE = Broker("192.0.2.1", 1883, keys={"tank": "key"})


class Heap(NamedTuple):
    """Bytes in use after a collection, the fake Pico's included."""

    hourly: list[int]
    high_water: int  # the most seen, looking every 40 ms while hits overflow the outbox and no link answers


def heap_over(micropython: str, minutes: int) -> Heap:
    """Each minute the tank drives, fires, is hit and gets new orders. No bridge ever answers on its Wi-Fi."""
    with tempfile.TemporaryDirectory() as flash:
        board = Board(build("tank", broker=_NOWHERE), Path(flash), micropython=micropython)
        board.wifi.neighbours.clear()
        probe = board.usb.port = Probe()
        board.power_on()
        try:
            hourly = []
            for minute in range(minutes):
                _play_a_minute(board, probe, minute)
                if minute % 60 == 59:
                    hourly.append(_weigh(board))
            high_water = _fill_outbox(board, probe)
        finally:
            board.power_off()
        if board.restarts:
            raise RuntimeError(f"the firmware restarted: {board.restarts} {board.error}")
    return Heap(hourly, high_water)


def _play_a_minute(board: Board, probe: Probe, minute: int) -> None:
    orders = {"left": minute % 2 * 100, "right": 100, "turret": True, "gun": True, "code": 1}
    probe.heard.clear()
    probe.raw.clear()
    probe.send(type="state", board=board.name, rev=minute + 1, **orders)
    board.turn_ms = 20
    board.radio(True)
    board.stick("right", 1500)
    board.run(1300, slice_ms=100)
    board.stick("right", 1800)
    board.shine(SEVEN_ZONES[minute % 7], light.shot(shooter=minute % 100 + 2, counter=minute % 16))
    board.fire()
    board.run(400, slice_ms=100)
    # The quiet rest of the minute passes in long turns, or a day would take most of an hour.
    board.turn_ms = 1000
    board.radio(False)
    board.run(58_300, slice_ms=5000)
    if minute and (len(probe.events("hit")), len(probe.events("shot"))) != (1, 1):
        raise RuntimeError(f"minute {minute} did not have its one hit and one shot")


def _fill_outbox(board: Board, probe: Probe) -> int:
    probe.acknowledging, board.turn_ms, most = False, 20, 0
    for count in range(300):
        board.shine("turret", light.shot(shooter=count % 100 + 2, counter=count % 16))
        most = max(most, *(_weigh(board) for _ in range(5)))
    if not probe.status().get("dropped"):
        raise RuntimeError("the outbox did not fill")
    return most


def _weigh(board: Board) -> int:
    board.run(39, slice_ms=40)
    board.run(1, weigh_heap=True)
    return int(board.report["heap_bytes"])


def main() -> None:
    if not (micropython := find_micropython()):
        raise SystemExit("MicroPython is not installed: run `make micropython`")
    hourly, high_water = heap_over(micropython, DAY_MINUTES)
    print(f"Heap in use, of {HEAP}, at the end of each hour of a simulated day: {hourly}")
    print(f"  most in hours 1 to 12: {max(hourly[:12])}; in hours 13 to 24: {max(hourly[12:])}")
    print(f"High-water mark, with the outbox overflowing: {high_water}")


if __name__ == "__main__":
    main()

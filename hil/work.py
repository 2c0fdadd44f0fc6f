"""Predicts how long the firmware's turns take on the chip, by counting the lines that it runs on the fake Pico.

It needs no image of MicroPython, so CI can hold it. The prices are fitted to the emulated chip (docs/chip.md).
"""

import linecache
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import CodeType, FrameType
from typing import Any

from hil.cores import ROOT

_LINE_US = 12  # with its share of calls and allocations
_VIPER_LINE_US = 0.3
_CALLS_US = {"_Usb._next_byte": 3, "_Usb.write": 80, "JSONDecoder.decode": 2000, "JSONEncoder.encode": 1500}
_FIRMWARE = str(ROOT / "firmware")
_Tracer = Callable[[FrameType, str, Any], "_Tracer | None"]


class Meter:
    """`turns_us` gets the predicted work of each turn, which ends as the watchdog is fed."""

    def __init__(self) -> None:
        self.turns_us: list[float] = []
        self._work_us = 0.0

    def enter(self, frame: FrameType, event: str, _: object) -> _Tracer | None:
        code = frame.f_code
        if code.co_filename.startswith(_FIRMWARE):
            return self._viper_line if _is_viper(code) else self._line
        if code.co_qualname == "WDT.feed":
            self.turns_us.append(self._work_us)
            self._work_us = 0
        self._work_us += _CALLS_US.get(code.co_qualname, 0)
        return None

    def _line(self, frame: FrameType, event: str, _: object) -> _Tracer:
        self._work_us += _LINE_US * (event == "line")
        return self._line

    def _viper_line(self, frame: FrameType, event: str, _: object) -> _Tracer:
        self._work_us += _VIPER_LINE_US if event == "line" else _LINE_US  # a call costs as much as any other
        return self._viper_line


@contextmanager
def metered() -> Iterator[Meter]:
    """Meters a board that is switched on, on CPython, within this block."""
    meter = Meter()
    threading.settrace(meter.enter)
    try:
        yield meter
    finally:
        threading.settrace(None)


@cache
def _is_viper(code: CodeType) -> bool:
    return "@micropython.viper" in linecache.getline(code.co_filename, code.co_firstlineno)

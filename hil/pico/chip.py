"""The chip's time and pins, and its one way to the world outside: a report goes out and a request comes back.

Time is virtual and passes only while the firmware sleeps or blocks. A request holds all that happens to the board up
to its `until_us`; when the chip gets there it reports and waits for the next. Bytes travel as hex, to fit in JSON.
"""

import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    class Reader(Protocol):
        def see(self, levels: int) -> None: ...
        def catch_up(self) -> None: ...


EDGE_LAYOUT = "<QBB"  # time, pin, level: packed, because the fakes share a small heap with the firmware
_EDGE_BYTES = 10
_INVERTED, _LOW = 1, 2


class Stopped(BaseException):
    """The firmware's run is over: a power cut, a reset or the watchdog."""


class Chip:
    def __init__(self) -> None:
        self.now_us = 0
        self.request: dict[str, Any] = {"until_us": 0}
        self.stopped = ""
        self.driven: dict[int, int] = {}  # levels that come from outside
        self.outputs: dict[int, int] = {}
        self.pulse_widths_us: dict[int, int] = {}
        self.pulled_up: set[int] = set()
        self.overrides: dict[int, int] = {}
        self.levels = 0  # as the state machines see them, a bit for each pin
        self.readers: list[Reader] = []
        self.tick: Callable[[], None] | None = None  # a timer's hard interrupt
        self.tick_us = self.tick_due_us = 0
        self.alarm: tuple[int, Callable[[], None]] | None = None  # a timer that goes off once
        self.watchdog_us = 0
        self.fed_us = 0
        self.longest_turn_us = 0
        # What each peripheral does with a request, and adds to a report.
        self.on_request: list[Callable[[dict[str, Any]], None]] = []
        self.on_report: list[Callable[[dict[str, Any]], None]] = []
        self.exchange: Callable[[dict[str, Any]], dict[str, Any]] | None = None
        self.lock_heap: Callable[[], object] = int  # CPython has no such lock
        self.unlock_heap: Callable[[], object] = int
        self._masked = False
        self._edges = b""
        self._played = 0

    def begin(self, request: "dict[str, Any]") -> None:
        self._take(request)
        self.wait(0)

    def wait(self, duration_us: int) -> None:
        target_us = self.now_us + duration_us
        while True:
            if self.stopped:
                raise Stopped(self.stopped)
            until_us = self.request["until_us"]
            while self.tick and not self._masked and self.tick_due_us <= min(target_us, until_us):
                self._play_edges(self.tick_due_us)
                self.tick_due_us += self.tick_us
                self._interrupt(self.tick)
            self._play_edges(min(target_us, until_us))
            if self.alarm and self.now_us >= self.alarm[0]:
                ring, self.alarm = self.alarm[1], None
                ring()
            if self.watchdog_us and self.now_us - self.fed_us > self.watchdog_us:
                self.stop("watchdog")
            if target_us <= until_us:
                return
            assert self.exchange
            self._take(self.exchange(self.report()))

    def usb_attached(self) -> bool:
        return not self.request.get("usb_detached")

    def is_masked(self) -> bool:
        return self._masked

    def wait_masked(self, duration_us: int) -> None:
        """Waits with interrupts off. A timer then makes up for each tick that it missed."""
        self._masked = True
        self.wait(duration_us)
        self._masked = False
        self.wait(0)

    def level(self, number: int) -> int:
        level, override = self.driven.get(number, int(number in self.pulled_up)), self.overrides.get(number)
        return 0 if override == _LOW else level ^ (override == _INVERTED)

    def pin_changed(self, number: int) -> None:
        self.levels = self.levels & ~(1 << number) | self.level(number) << number
        for reader in self.readers:
            reader.see(self.levels)

    def stop(self, cause: str) -> None:
        self.stopped = self.stopped or cause
        raise Stopped(self.stopped)

    def report(self) -> "dict[str, Any]":
        report = {
            "now_us": self.now_us,
            "outputs": list(self.outputs.items()),
            "pulse_widths_us": list(self.pulse_widths_us.items()),
            "watchdog": self.watchdog_us > 0,
            "longest_turn_us": self.longest_turn_us,
        }
        for add in self.on_report:
            add(report)
        return report

    def _take(self, request: "dict[str, Any]") -> None:
        if request.get("power_cut"):
            self.stop("power cut")
        self.request, self._edges, self._played = request, bytes.fromhex(request.pop("edges")), 0
        for take in self.on_request:
            take(request)

    def _play_edges(self, until_us: int) -> None:
        while self._played < len(self._edges):
            at_us, number, level = struct.unpack_from(EDGE_LAYOUT, self._edges, self._played)
            if at_us > until_us:
                break
            self._played += _EDGE_BYTES
            self.now_us = max(self.now_us, at_us)
            self.driven[number] = level
            self.pin_changed(number)
        self.now_us = max(self.now_us, until_us)

    def _interrupt(self, handler: "Callable[[], None]") -> None:
        self.lock_heap()
        try:
            handler()
        finally:
            self.unlock_heap()


chip = Chip()

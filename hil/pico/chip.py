"""The chip's time and pins, and its one way to the world outside: a report goes out and a request comes back.

Time is virtual and passes only while the firmware sleeps or blocks. A request holds all that happens to the board up
to its `until_us`; when the chip gets there it reports and waits for the next. Bytes travel as hex, to fit in JSON.
"""

import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

EDGE_LAYOUT = "<QBB"  # time, pin, level: packed, because the fakes share a small heap with the firmware
_EDGE_BYTES = 10
_INTERRUPT_US = 30  # how long a handler takes, so that edges which come together are timed apart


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
        self.interrupts: dict[int, Callable[[], None]] = {}
        self.watchdog_us = 0
        self.fed_us = 0
        self.longest_turn_us = 0
        # What each peripheral does with a request, and adds to a report.
        self.on_request: list[Callable[[dict[str, Any]], None]] = []
        self.on_report: list[Callable[[dict[str, Any]], None]] = []
        self.exchange: Callable[[dict[str, Any]], dict[str, Any]] | None = None
        self.lock_heap: Callable[[], object] = int  # CPython has no such lock
        self.unlock_heap: Callable[[], object] = int
        self._masked: list[int] | None = None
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
            self._play_edges(min(target_us, until_us))
            if self.watchdog_us and self.now_us - self.fed_us > self.watchdog_us:
                self.stop("watchdog")
            if target_us <= until_us:
                return
            assert self.exchange
            self._take(self.exchange(self.report()))

    def usb_attached(self) -> bool:
        return not self.request.get("usb_detached")

    def is_masked(self) -> bool:
        return self._masked is not None

    def wait_masked(self, duration_us: int) -> None:
        """Waits with interrupts off. Afterwards a pin that changed interrupts once, however often it changed."""
        self._masked = []
        self.wait(duration_us)
        masked, self._masked = self._masked, None
        for number in masked:
            self._interrupt(number)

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
            if self._masked is None:
                self._interrupt(number)
            elif number not in self._masked:
                self._masked.append(number)
        self.now_us = max(self.now_us, until_us)

    def _interrupt(self, number: int) -> None:
        if handler := self.interrupts.get(number):
            self.now_us += _INTERRUPT_US
            self.lock_heap()
            try:
                handler()
            finally:
                self.unlock_heap()


chip = Chip()

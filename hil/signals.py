"""What reaches a board's input pins: light, radio pulses and contacts, as edges in time order."""

import heapq
from collections import Counter
from collections.abc import Iterable

from hil import radios


class Receiver:
    """A radio receiver with all its channels on one pin."""

    def __init__(self, protocol: str, pin: int) -> None:
        self.protocol, self.pin = protocol, pin
        self.widths_us: dict[int, int] = {}  # by channel
        self.failsafe = False
        self.next_frame_us = 0


class Signals:
    def __init__(self) -> None:
        self.receiver: Receiver | None = None
        self.radio_on = True
        self.pulse_widths_us: dict[int, int] = {}
        self._active_low: set[int] = set()
        self._changes: list[tuple[int, int, int]] = []  # time, pin, and one source more or fewer
        self._sources: Counter[int] = Counter()
        self._radio_frame_us = 0

    def invert(self, pin: int) -> None:
        self._active_low.add(pin)

    def plug(self, receiver: Receiver, at_us: int = 0) -> None:
        """In the place of whatever was on its pin."""
        self.receiver, receiver.next_frame_us = receiver, at_us
        self.pulse_widths_us.pop(receiver.pin, None)
        if radios.IDLES_HIGH[receiver.protocol]:
            self.invert(receiver.pin)
        self.pulse(receiver.pin, [1], at_us)  # brings the line to its idle level

    def switch(self, pin: int, on: bool, at_us: int) -> None:
        heapq.heappush(self._changes, (at_us, pin, 1 if on else -1))

    def pulse(self, pin: int, pulses_us: Iterable[int], at_us: int) -> None:
        """Marks and spaces. Two trains on one pin overlap, as two beams on one sensor do."""
        for index, duration_us in enumerate(pulses_us):
            if index % 2 == 0:
                self.switch(pin, True, at_us)
                self.switch(pin, False, at_us + duration_us)
            at_us += duration_us

    def levels(self) -> list[tuple[int, int]]:
        return [(pin, self._level(pin)) for pin in self._sources]

    def horizon_us(self, until_us: int, edges: int) -> int:
        """How far time may go, up to `until_us`, before about this many edges have come."""
        self._send_radio(until_us)
        return until_us if len(self._changes) < edges else min(until_us, heapq.nsmallest(edges, self._changes)[-1][0])

    def edges(self, until_us: int) -> list[tuple[int, int, int]]:
        """The time, pin and level of each edge since the last call."""
        self._send_radio(until_us)
        edges = []
        while self._changes and self._changes[0][0] <= until_us:
            at_us, pin, change = heapq.heappop(self._changes)
            before = self._level(pin)
            self._sources[pin] += change
            if self._level(pin) != before:
                edges.append((at_us, pin, self._level(pin)))
        return edges

    def _send_radio(self, until_us: int) -> None:
        while (receiver := self.receiver) and receiver.next_frame_us <= until_us:
            receiver.next_frame_us += radios.FRAME_US[receiver.protocol]
            if self.radio_on:
                frame = radios.frame(receiver.protocol, receiver.widths_us, receiver.failsafe)
                self.pulse(receiver.pin, frame, receiver.next_frame_us)
        while self._radio_frame_us <= until_us:
            if self.radio_on:
                for pin, width_us, after_us in radios.servo_frame(self.pulse_widths_us.items()):
                    self.pulse(pin, [width_us], self._radio_frame_us + after_us)
            self._radio_frame_us += radios.SERVO_FRAME_US

    def _level(self, pin: int) -> int:
        return int((self._sources[pin] > 0) != (pin in self._active_low))

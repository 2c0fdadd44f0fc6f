"""The hard interrupt handlers. They note the time and return; they may not allocate."""

from array import array
from time import ticks_diff, ticks_us

from machine import Pin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.sensing import Hit, Sensing

_RING_SIZE = 512  # nearly three native frames on all seven sensors at once; a power of two
_BOTH_EDGES = Pin.IRQ_RISING | Pin.IRQ_FALLING


class Edges:
    """A ring of sensor edges. Only the handlers move `_head` and only `hits` moves `_tail`, so it needs no lock."""

    def __init__(self) -> None:
        self._times_us = array("I", bytes(4 * _RING_SIZE))
        self._sources = bytearray(_RING_SIZE)
        self._head = 0
        self._tail = 0

    def watch(self, sensor: int, number: int, active_low: bool) -> None:
        times_us, sources, dark = self._times_us, self._sources, sensor << 1 | active_low

        def record(pin: Pin) -> None:
            head = self._head
            times_us[head] = ticks_us()  # type: ignore[call-overload]  # the stubs hide that ticks are integers
            sources[head] = dark ^ pin.value()
            head = (head + 1) & (_RING_SIZE - 1)
            if head != self._tail:
                self._head = head

        # The pull makes a sensor that has come unplugged read as dark.
        pin = Pin(number, Pin.IN, Pin.PULL_UP if active_low else Pin.PULL_DOWN)
        pin.irq(record, _BOTH_EDGES, hard=True)

    def hits(self, sensing: "Sensing", now_us: int, now_ms: int) -> "list[Hit]":
        tail = self._tail
        # No more than a ring in a turn, or a storm of light would hold up the drive. No less, or the end of a burst
        # that waited out a flash write would come a turn after its start, and count again.
        for _ in range(_RING_SIZE):
            if tail == self._head:
                return sensing.poll(now_us, now_ms)
            source = self._sources[tail]
            sensing.edge(source >> 1, source & 1 == 1, self._times_us[tail], now_ms)
            self._tail = tail = (tail + 1) & (_RING_SIZE - 1)
        # Edges may still be waiting, so the time since the last one that was read is no silence.
        return sensing.poll(self._times_us[(tail - 1) & (_RING_SIZE - 1)], now_ms)


class PulseTimer:
    """Measures the pulses on one of the radio receiver's outputs."""

    def __init__(self, number: int) -> None:
        # Each attribute exists before the first interrupt, since making one would allocate.
        self._rose_us = ticks_us()
        self._width_us = 0
        Pin(number, Pin.IN, Pin.PULL_DOWN).irq(self._record, _BOTH_EDGES, hard=True)

    def take_us(self) -> int:
        """The latest pulse, or 0 if there has been none since the last call."""
        width_us = self._width_us
        if width_us:
            self._width_us = 0
        return width_us

    def _record(self, pin: Pin) -> None:
        if pin.value():
            self._rose_us = ticks_us()
        else:
            self._width_us = ticks_diff(ticks_us(), self._rose_us)

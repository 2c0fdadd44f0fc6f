"""What instruments on the outside of the chip have seen. Times are emulated microseconds."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple


class Span(NamedTuple):
    at_us: float
    length_us: float


@dataclass
class Trace:
    printed: bytearray = field(default_factory=bytearray)  # every byte that left on USB
    feeds_us: list[float] = field(default_factory=list)  # of the watchdog
    flash_writes: list[Span] = field(default_factory=list)  # each erase, and each page
    edges_us: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))  # by output pin; a rise first

    def pulses(self, pin: int, since_us: float = 0) -> list[Span]:
        edges_us = self.edges_us[pin]
        pairs = zip(edges_us[::2], edges_us[1::2], strict=False)
        return [Span(rose_us, fell_us - rose_us) for rose_us, fell_us in pairs if rose_us >= since_us]

    def turns(self, since_us: float = 0) -> list[Span]:
        """The turns that ended since then, but for those that wrote a file, which takes three pages at the least."""
        return [
            Span(began_us, ended_us - began_us)
            for began_us, ended_us in pairwise(self.feeds_us)
            if ended_us > since_us and sum(began_us <= at_us < ended_us for at_us, _ in self.flash_writes) < 3
        ]

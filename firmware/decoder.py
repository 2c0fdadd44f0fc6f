"""Turns the edges from one infrared receiver into frames.

The lengths of the latest pulses are kept in a ring. A long space ends a *run* of them, and the ring's end is then
compared with each shape (`shapes.py`) that ends in a run of that many pulses. A shape that fits is a candidate until
enough silence has followed it. So `+600 -620` nine times over, after 30 ms of darkness, is a run of 17 pulses that
fits `taigen`; it becomes a frame 30 ms later, unless a mark comes first.

Each edge costs a few machine instructions, and nothing is allocated until a shape fits.
"""

from array import array

from firmware import codes, shapes
from firmware.edges import TICKS_MASK
from firmware.viper import const, micropython, ptr16, ptr32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.shapes import Limits

_MASK = const(0x3FFFFFFF)
_LONGEST_US = const(65535)
_LAST = const(255)  # the ring holds the longest shape
_STRAY_US = const(300)  # receivers emit stray marks of about 200
# A receiver may cut a `native` 400 to 268, so less is dropped from a run that opens as that code does.
_NATIVE_STRAY_US = const(220)
_NATIVE_HEADER_MIN_US = const(1300)
_NATIVE_HEADER_MAX_US = const(1950)
_HEADER_FIELDS = const(3)

_MEANINGS, _TABLE = shapes.packed()


class Decoder:
    """Appends each frame to `frames`, once: when it was decided, `sensor`, its code and its payload."""

    def __init__(self, sensor: int, frames: list[tuple[int, int, str, int]]) -> None:
        self.busy = False  # whether `poll` has anything to do
        self._sensor, self._frames = sensor, frames
        self._pulses_us = array("H", bytes(2 * (_LAST + 1)))
        self._end = self._run = 0
        self._lit = self._on_us = self._off_us = 0
        self._stray_us = _STRAY_US
        self._candidate: tuple[str, int, int, Limits] | None = None

    @micropython.viper
    def feed(self, edges_us: object, count: int) -> bool:
        """Takes the times of `count` edges, of which the first ever is the start of a mark. Returns `busy`."""
        times_us, pulses_us, break_us = ptr32(edges_us), ptr16(self._pulses_us), int(shapes.BREAK_US)
        lit, on_us, off_us = int(self._lit), int(self._on_us), int(self._off_us)
        end = int(self._end)
        run = int(self._run)
        stray_us = int(self._stray_us)
        busy = int(self.busy)
        for index in range(count):
            at_us = int(times_us[index])
            lit ^= 1
            if lit:
                on_us = at_us
                continue
            mark_us, space_us = (at_us - on_us) & _MASK, (on_us - off_us) & _MASK
            if space_us > _LONGEST_US or busy == 0:
                space_us = _LONGEST_US
            if space_us >= break_us:
                stray_us = _STRAY_US
            if mark_us < stray_us:
                continue
            if space_us >= break_us:
                if run:
                    self._fit(end, run)
                if self._candidate:
                    self._decide(off_us, space_us, True)
                run = 1
                if mark_us >= _NATIVE_HEADER_MIN_US and mark_us <= _NATIVE_HEADER_MAX_US:
                    stray_us = _NATIVE_STRAY_US
            elif run < _LAST:
                run += 2
            pulses_us[end] = space_us
            pulses_us[end + 1] = mark_us if mark_us < _LONGEST_US else _LONGEST_US
            end, off_us, busy = (end + 2) & _LAST, at_us, 1
        self._lit, self._on_us, self._off_us = lit, on_us, off_us
        self._end = end
        self._run = run
        self._stray_us = stray_us
        self.busy = busy == 1
        return busy == 1

    def poll(self, now_us: int) -> None:
        """Lets time pass without an edge."""
        silence_us = ((self._on_us if self._lit else now_us) - self._off_us) & TICKS_MASK
        if silence_us < shapes.BREAK_US:
            return
        if self._run:
            self._fit(self._end, self._run)
            self._run = 0
        if self._candidate:
            self._decide(self._off_us, silence_us, bool(self._lit) and (now_us - self._on_us) & TICKS_MASK >= _STRAY_US)
        self.busy = silence_us < _LONGEST_US

    def resume(self, at_us: int) -> None:
        """Edges before this time were lost, which must not pass for silence."""
        self._on_us = self._off_us = at_us
        self._run, self._candidate, self.busy = _LAST, None, True

    @micropython.viper
    def _fit(self, end: int, run: int) -> bool:
        """Proposes the first shape that fits the pulses before `end`, if any does."""
        table, pulses_us = ptr16(_TABLE), ptr16(self._pulses_us)
        shape = 0
        following = 0
        while table[following]:
            start = following
            length = int(table[start + 1])
            following = start + _HEADER_FIELDS + 4 * length
            shape += 1
            if int(table[start]) != run:
                continue
            limits, index, word = start + _HEADER_FIELDS, end - length, 0
            least_us = _LONGEST_US
            most_us = 0
            while limits < following:
                us = int(pulses_us[index & _LAST])
                if us >= int(table[limits + 2]) and us <= int(table[limits + 3]):
                    word = word << 1 | 1
                elif us < int(table[limits]) or us > int(table[limits + 1]):
                    break
                elif table[limits + 3]:
                    word <<= 1
                if index & 1 == 0 and index > end - length:  # a space within the frame
                    least_us = us if us < least_us else least_us
                    most_us = us if us > most_us else most_us
                limits += 4
                index += 1
            if limits == following and (int(table[start + 2]) == 0 or 3 * most_us >= 4 * least_us):
                self._propose(shape - 1, word)
                return True
        return False

    @micropython.viper
    def has_frame_under_way(self) -> bool:
        """Whether the latest pulses are the first third of some shape, or more."""
        table, pulses_us, end = ptr16(_TABLE), ptr16(self._pulses_us), int(self._end)
        following = 0
        while table[following]:
            first = following + _HEADER_FIELDS
            length = int(table[following + 1])
            following = first + 4 * length
            seen = length
            while 3 * seen >= length:
                limits, index = first, end - seen
                while index < end:
                    us = int(pulses_us[index & _LAST])
                    is_one = us >= int(table[limits + 2]) and us <= int(table[limits + 3])
                    if not is_one and (us < int(table[limits]) or us > int(table[limits + 1])):
                        break
                    limits += 4
                    index += 1
                if index == end:
                    return True
                seen -= 2
        return False

    def _propose(self, shape: int, word: int) -> None:
        code, payload, silence_us, gap_us = _MEANINGS[shape]
        if code == "native":
            payload = (payload or 0) | word >> 12
            if codes.native_word(payload & codes.NATIVE_BITS) != word & 0xFFFFFF:
                return
        self._candidate = (code, word if payload is None else payload, silence_us, gap_us)

    def _decide(self, off_us: int, silence_us: int, is_over: bool) -> None:
        """The candidate has had this much silence, which `is_over` if a mark has ended it."""
        assert self._candidate
        code, payload, needed_us, (least_us, most_us) = self._candidate
        if silence_us >= needed_us or (is_over and least_us <= silence_us <= most_us):
            self._frames.append(((off_us + min(silence_us, needed_us)) & TICKS_MASK, self._sensor, code, payload))
        elif not is_over:
            return
        self._candidate = None

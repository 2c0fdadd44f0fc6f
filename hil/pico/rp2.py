"""`rp2`: a PIO assembler, state machines and DMA.

A program that reads pins runs in `hil.pico.pio`. One that drives a pin runs outside the chip's heap, in `hil.pio`.
"""

from hil.pico.blocks import Flash as Flash
from hil.pico.chip import chip
from hil.pico.clock import timer_us
from hil.pico.machine import Pin
from hil.pico.pio import Reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

_SYSTEM_HZ = 125000000
_INSTRUCTIONS = ("label", "wrap_target", "pull", "push", "out", "in_", "set", "mov", "jmp", "wait")
_OPERANDS = ("pins", "pin", "x", "y", "null", "isr", "osr", "x_dec", "x_not_y")
_MEMORY_INSTRUCTIONS = 32
_WIFI_MACHINE = 4
_TIMER_REGISTER = 0x40054028
_UNPACED = 0x3F
_loaded = [0, 0]  # instructions in each block
_channels: "list[DMA]" = []
_buffers: "list[tuple[int, Any]]" = []  # each that DMA has been shown, under an address that is not aligned


class PIO:
    OUT_LOW = "low"
    SHIFT_RIGHT = "right"


class _Program:
    def __init__(self, options: "dict[str, Any]") -> None:
        self.options = options
        self.lines: list[list[Any]] = []  # cycles, name, operands
        self.blocks: set[int] = set()  # into which it has been loaded

    def writer(self, name: str) -> "Callable[..., _Program]":
        def write(*operands: object) -> _Program:
            self.lines.append([1, name, operands])
            return self

        return write

    def __getitem__(self, delay: int) -> None:
        if delay > 31:
            raise ValueError("delay too large")
        self.lines[-1][0] += delay


def asm_pio(**options: object) -> "Callable[[Callable[[], None]], _Program]":
    def assemble(source: "Callable[[], None]") -> _Program:
        # As on a board, the program sees the assembler's words and none of its module's names.
        program, scope = _Program(options), source.__globals__
        kept = dict(scope)
        scope.clear()
        scope.update({name: program.writer(name) for name in _INSTRUCTIONS})
        scope.update({name: name for name in _OPERANDS})
        source()
        scope.clear()
        scope.update(kept)
        return program

    return assemble


class StateMachine:
    def __init__(
        self, unit: int, program: _Program, *, freq: int, set_base: Pin | None = None, in_base: Pin | None = None
    ) -> None:
        if not _SYSTEM_HZ // 65536 < freq <= _SYSTEM_HZ:
            raise ValueError("freq out of range")
        if unit == _WIFI_MACHINE:
            raise ValueError("StateMachine claimed by external resource")
        if unit // 4 not in program.blocks:
            program.blocks.add(unit // 4)
            _loaded[unit // 4] += sum(line[1] not in ("label", "wrap_target") for line in program.lines)
        if _loaded[unit // 4] > _MEMORY_INSTRUCTIONS:
            raise OSError(12)
        self.sending_dreq = unit % 4 + unit // 4 * 8
        self._program, self._hz, self._set_base, self._in_base = program, freq, set_base, in_base
        self._active = False
        self._unit = unit
        self._fed: list[dict[str, Any]] = []
        if set_base:
            if program.options != {"set_init": PIO.OUT_LOW, "out_shiftdir": PIO.SHIFT_RIGHT}:
                raise NotImplementedError("the fake's pin starts low and its words shift right")
            chip.outputs.pop(set_base.number, None)
            chip.on_report.append(self._report)

    def active(self, value: int) -> None:
        self._active = bool(value)
        if not self._set_base:
            base = self._in_base.number if self._in_base else 0
            chip.readers.append(Reader(self._program.lines, self._hz, base, self._program.options, self._push))

    def restart(self) -> None:
        self.feed(())

    def feed(self, words: "Sequence[int]") -> None:
        if self._active and self._set_base and self._set_base.number not in chip.outputs:
            where = {"unit": self._unit, "pin": self._set_base.number, "at_us": chip.now_us}
            self._fed.append(dict(where, hz=self._hz, lines=self._program.lines, words=words))

    def _push(self, word: int, at_us: int) -> None:
        for channel in _channels:
            if channel.source is self and channel.is_waiting_for(self.sending_dreq + 4):
                channel.transfer(word, at_us)
                return
        raise RuntimeError("no DMA channel takes this state machine's words")

    def _report(self, report: "dict[str, Any]") -> None:
        while self._fed:
            fed = self._fed.pop(0)
            report.setdefault("pio", []).append(dict(fed, words=list(fed["words"])))


class DMA:
    """It can feed a state machine from a buffer, or move one word at a time into a ring and start another channel."""

    def __init__(self) -> None:
        self.channel = len(_channels)
        _channels.append(self)
        self.source: object = None
        self._control: dict[str, int] = {}
        self._address = 0
        self._is_busy = False

    @property
    def write(self) -> int:
        for reader in chip.readers:
            reader.catch_up()
        return self._address

    @write.setter
    def write(self, buffer: "Any") -> None:
        self._address = 0x20001230 + 0x10000 * len(_buffers)
        _buffers.append((self._address, buffer))

    def pack_ctrl(self, **fields: int) -> dict[str, int]:
        control = {"size": 2, "inc_read": 1, "inc_write": 1, "ring_sel": 0, "ring_size": 0, "treq_sel": _UNPACED}
        control["chain_to"] = self.channel
        if not all(name in control for name in fields) or fields.get("ring_size", 0) > 15:
            raise ValueError("bad field value")
        control.update(fields)
        return control

    def config(self, *, read: "Any", write: "Any", count: int, ctrl: dict[str, int], trigger: bool) -> None:
        if isinstance(write, StateMachine):
            if count != len(read) or ctrl != self.pack_ctrl(inc_write=False, treq_sel=write.sending_dreq):
                raise RuntimeError("DMA would not pace these words into this state machine")
            if trigger:
                write.feed(read)
        elif (count, ctrl["size"], ctrl["inc_read"], ctrl["inc_write"], ctrl["ring_sel"]) == (1, 2, 0, 1, 1):
            self.source, self._address, self._control, self._is_busy = read, write, ctrl, trigger
        else:
            raise NotImplementedError

    def is_waiting_for(self, dreq: int) -> bool:
        return self._is_busy and self._control["treq_sel"] == dreq

    def transfer(self, word: int, at_us: int) -> None:
        start, buffer = _buffers[self._address >> 16 & 0xFF]
        buffer[(self._address - start) // 4] = word
        ring = (1 << self._control["ring_size"]) - 1
        self._address, self._is_busy = self._address & ~ring | (self._address + 4) & ring, False
        following = _channels[self._control["chain_to"]]
        following._is_busy = following is not self
        if following.source == _TIMER_REGISTER and following.is_waiting_for(_UNPACED):
            following.transfer(timer_us(at_us), at_us)

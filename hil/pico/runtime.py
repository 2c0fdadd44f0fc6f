"""`sys`, `micropython`, `gc` and `print`: mainly the USB serial port, with the ways in which it blocks."""

import gc
import sys

from hil.pico.chip import chip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO, TextIO

_POLLIN, _POLLOUT = 1, 4
_WRITE_TIMEOUT_US = 500000
_FIFO_BYTES = 256 + 64  # with the packet that is on offer
_COLLECT_US = 12000


class _Usb:
    """With no host a poll always promises room. There is none if the cable was pulled while the port was open."""

    def __init__(self) -> None:
        self.interrupt_byte = 3
        self.second_source: BinaryIO | None = None
        self._received = b""
        self._read = 0
        self._sent = bytearray()
        self._room = 0
        self._was_opened = False
        chip.on_request.append(self._take)
        chip.on_report.append(self._report)

    def ready(self) -> int:
        writable = self._room or not chip.usb_attached()
        return (_POLLIN if self._read < len(self._received) else 0) | (_POLLOUT if writable else 0)

    def has_packet_waiting(self) -> bool:
        """Whether the host has yet to take something. If it has not, there is room for a whole buffer."""
        return self._was_opened and self._room < _FIFO_BYTES

    def readinto(self, buffer: bytearray) -> int:
        for index in range(len(buffer)):
            buffer[index] = self._next_byte()
        return len(buffer)

    def write(self, data: bytes) -> int:
        if not self._was_opened:
            return len(data)
        if len(data) > self._room:
            chip.wait(_WRITE_TIMEOUT_US)
        count = min(len(data), self._room)
        self._sent.extend(data[:count])
        self._room -= count
        return count

    def _next_byte(self) -> int:
        while self._read == len(self._received):
            if self.second_source and (data := self.second_source.read(1)):
                return data[0]
            chip.wait(1000)
        self._read += 1
        return self._received[self._read - 1]

    def _take(self, request: "dict[str, Any]") -> None:
        data = bytes.fromhex(request["usb"])
        self._received, self._read = self._received[self._read :] + data, 0
        self._was_opened = self._was_opened or chip.usb_attached()
        self._room = request["usb_room"] if chip.usb_attached() else min(self._room, _FIFO_BYTES)
        if self.interrupt_byte >= 0 and bytes((self.interrupt_byte,)) in data:
            raise KeyboardInterrupt

    def _report(self, report: "dict[str, Any]") -> None:
        report["usb"], self._sent = self._sent.hex(), bytearray()


class _Text:
    """Only its `buffer` reads and writes: a board's text streams rewrite line ends."""

    def __init__(self, buffer: _Usb) -> None:
        self.buffer, self.ready = buffer, buffer.ready


stdin = stdout = _Text(_Usb())


def collect() -> None:
    chip.wait(_COLLECT_US)
    if hasattr(gc, "threshold"):
        gc.collect()


def threshold(amount: int) -> None:
    if hasattr(gc, "threshold"):  # CPython has neither
        gc.threshold(amount)


def dupterm(stream: "BinaryIO | None") -> None:
    stdin.buffer.second_source = stream


def kbd_intr(byte: int) -> None:
    stdin.buffer.interrupt_byte = byte


def print_line(*values: object) -> None:
    stdout.buffer.write((" ".join(map(str, values)) + "\r\n").encode())


def print_exception(error: BaseException, file: "TextIO") -> None:
    if hasattr(sys, "print_exception"):
        sys.print_exception(error, file)
    else:
        import traceback

        traceback.print_exception(error, file=file)

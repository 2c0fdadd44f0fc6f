"""The two serial ports, used so that they never block."""

import select
import sys

from machine import UART, Pin, mem32

_BYTES_PER_TURN = 256
_UART_BUFFER_BYTES = 1024
_USB_FRAME_REGISTER = 0x50110048  # SOF_RD: counts each millisecond, while there is a host


class Usb:
    """A read blocks until it is satisfied, and a poll promises only one byte; so both ways go a byte at a time.

    A board on its own supply is not told when its cable is pulled. MicroPython's poll then promises room that never
    comes, and each write blocks for 500 ms or more. So nothing is written unless the host's frames are arriving.
    """

    def __init__(self) -> None:
        self._byte = bytearray(1)
        self._frame = -1
        self._has_host = self._was_full = False
        self._readable = select.poll()
        self._readable.register(sys.stdin, select.POLLIN)
        self._writable = select.poll()
        self._writable.register(sys.stdout, select.POLLOUT)

    def read(self) -> bytes:
        """Called once in each turn, which is longer than a frame."""
        frame = mem32[_USB_FRAME_REGISTER]
        self._has_host, self._frame = frame != self._frame, frame
        if not _ready(self._readable):
            return b""
        data = bytearray()
        while len(data) < _BYTES_PER_TURN and _ready(self._readable):
            sys.stdin.buffer.readinto(self._byte)
            data.append(self._byte[0])
        return bytes(data)

    def write(self, data: bytes) -> int:
        if not self._has_host:
            return len(data)  # lost, as on any broken line
        if self._was_full:
            # Room may mean that the cable has just been pulled. Only a frame that comes after it says otherwise.
            self._was_full = not _ready(self._writable)
            self._frame = mem32[_USB_FRAME_REGISTER]
            return 0
        count = 0
        while (has_room := _ready(self._writable)) and count < min(len(data), _BYTES_PER_TURN):
            self._byte[0] = data[count]
            if not sys.stdout.buffer.write(self._byte):
                break  # the cable was pulled in this very turn
            count += 1
        self._was_full = not has_room
        return count


class Modem:
    """A UART, for a radio modem or a cable."""

    def __init__(self, uart: int, tx: int, rx: int, baud: int) -> None:
        size = _UART_BUFFER_BYTES
        self._uart = UART(uart, baud, tx=Pin(tx), rx=Pin(rx), txbuf=size, rxbuf=size, timeout=0)

    def read(self) -> bytes:
        count = min(self._uart.any(), _BYTES_PER_TURN)
        return (self._uart.read(count) or b"") if count else b""

    def write(self, data: bytes) -> int:
        return (self._uart.write(data[:_UART_BUFFER_BYTES]) or 0) if self._uart.txdone() else 0


def _ready(poller: "select.poll") -> bool:
    for _ in poller.ipoll(0):  # unlike `poll`, it does not allocate
        return True
    return False

"""The two serial ports, used so that they never block."""

import select
import sys

from machine import UART, Pin, mem32

from firmware.framing import HALT_SIGN
from firmware.viper import const, micropython, ptr8

_BYTES_PER_TURN = const(256)
_MOST_WRITTEN_BYTES = const(320)  # MicroPython's buffer for USB, and the first packet, which leaves it at once
_MOST_READ_BYTES = const(576)  # 13 ms of reading: an `ack`, a `state`, and the start of a halt behind them
_UART_BUFFER_BYTES = 1024
_USB_FRAME_REGISTER = 0x50110048  # SOF_RD: counts each millisecond, while there is a host
_USB_ENDPOINT_REGISTER = 0x50100090  # the buffer control of endpoint 2 IN, which is the serial port's
_PACKET_WAITING = 0x400
_TURNS_TO_GIVE_UP = 40
_MOST_READS_A_FRAME = 3  # a turn, the look for a halt ahead of a collection, and the next turn


class Usb:
    """A read blocks until it is satisfied and a write until it has room, while a poll promises only one byte.

    So reading goes a byte at a time, at 23 µs each, and breaks off at the sign of a halt, which must not wait for the
    rest of its message. Writing asks the USB controller instead: when no packet waits for the host, MicroPython's
    buffer is empty. A board on its own supply is not told that its cable is pulled, and a write then blocks for
    500 ms, so the port is `up` only while the host's frames arrive and it takes our packets.
    """

    def __init__(self) -> None:
        self.up = False
        self._byte = bytearray(1)
        self._received = memoryview(bytearray(_MOST_READ_BYTES))
        self._frame = -1
        self._turns_waited = self._reads_in_frame = 0
        self._sign_seen = 0  # how many of its bytes
        readable = select.poll()
        readable.register(sys.stdin, select.POLLIN)
        self._poll, self._read_into = readable.ipoll, sys.stdin.buffer.readinto  # naming a method allocates

    def read(self) -> bytes:
        frame = mem32[_USB_FRAME_REGISTER]
        self._turns_waited = self._turns_waited + 1 if mem32[_USB_ENDPOINT_REGISTER] & _PACKET_WAITING else 0
        self._reads_in_frame, self._frame = self._reads_in_frame + 1 if frame == self._frame else 1, frame
        self.up = self._reads_in_frame <= _MOST_READS_A_FRAME and self._turns_waited < _TURNS_TO_GIVE_UP
        count = self._receive()
        return bytes(self._received[:count]) if count else b""

    def write(self, data: bytes) -> int:
        if self._turns_waited or self._reads_in_frame > 1:
            return 0
        return sys.stdout.buffer.write(data[:_MOST_WRITTEN_BYTES]) or 0

    @micropython.viper
    def _receive(self) -> int:
        poll, read_into, one = self._poll, self._read_into, self._byte
        byte = ptr8(one)
        received = ptr8(self._received)
        sign = ptr8(HALT_SIGN)
        sign_bytes = int(len(HALT_SIGN))  # noqa: RUF046  # to viper, it is an object
        seen = int(self._sign_seen)
        count = 0
        before = -1
        while before < count and count < _MOST_READ_BYTES and seen < sign_bytes:
            before = count
            for _ in poll(0):  # unlike `poll`, `ipoll` does not allocate
                read_into(one)
                received[count] = byte[0]
                count += 1
                seen = seen + 1 if int(byte[0]) == int(sign[seen]) else 0
        self._sign_seen = seen if seen < sign_bytes else 0
        return count


class Modem:
    """A UART, for a radio modem or a cable."""

    up = True  # it cannot tell

    def __init__(self, uart: int, tx: int, rx: int, baud: int) -> None:
        size = _UART_BUFFER_BYTES
        self._uart = UART(uart, baud, tx=Pin(tx), rx=Pin(rx), txbuf=size, rxbuf=size, timeout=0)

    def read(self) -> bytes:
        count = min(self._uart.any(), _BYTES_PER_TURN)
        return (self._uart.read(count) or b"") if count else b""

    def write(self, data: bytes) -> int:
        return (self._uart.write(data[:_UART_BUFFER_BYTES]) or 0) if self._uart.txdone() else 0

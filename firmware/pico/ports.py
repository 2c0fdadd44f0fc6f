"""The two serial ports, used so that they never block."""

import io
import os
import select
import sys

from machine import UART, Pin, mem32

from firmware.framing import HALT_SIGN

_BYTES_PER_TURN = 256
_MOST_WRITTEN_BYTES = 320  # MicroPython's buffer for USB, and the first packet, which leaves it at once
_MOST_READ_BYTES = 832  # an `ack`, a `state`, and a halt behind them
_PIECE_BYTES = 64
_PADDING = bytes(4 * _PIECE_BYTES)  # a warning from the Wi-Fi driver is printed into its stream too, and uses some up
_UART_BUFFER_BYTES = 1024
_USB_FRAME_REGISTER = 0x50110048  # SOF_RD: counts each millisecond, while there is a host
_USB_ENDPOINT_REGISTER = 0x50100090  # the buffer control of endpoint 2 IN, which is the serial port's
_PACKET_WAITING = 0x400
_TURNS_TO_GIVE_UP = 40
_MOST_READS_A_FRAME = 3  # a turn, the look for a halt ahead of a collection, and the next turn


class Usb:
    """A read blocks until it is satisfied and a write until it has room, while a poll promises only one byte.

    Reading a byte at a time takes 23 µs each. So a second source is joined to the terminal, which MicroPython turns to
    only when USB has nothing: it pads each read with zeros, which no frame has, and a byte then takes 3 µs. Reading
    breaks off at the sign of a halt, which must not wait for the rest of its message, nor for those behind it.

    Writing asks the USB controller: when no packet waits for the host, MicroPython's buffer is empty. A board on its
    own supply is not told that its cable is pulled, and a write then blocks for 500 ms, so the port is `up` only while
    the host's frames arrive and it takes our packets.
    """

    def __init__(self) -> None:
        self.up = False
        self._received = bytearray(_MOST_READ_BYTES)
        self._frame = -1
        self._turns_waited = self._reads_in_frame = 0
        self._readable = select.poll()
        self._readable.register(sys.stdin, select.POLLIN)

    def read(self) -> bytes:
        frame = mem32[_USB_FRAME_REGISTER]
        self._turns_waited = self._turns_waited + 1 if mem32[_USB_ENDPOINT_REGISTER] & _PACKET_WAITING else 0
        self._reads_in_frame, self._frame = self._reads_in_frame + 1 if frame == self._frame else 1, frame
        self.up = self._reads_in_frame <= _MOST_READS_A_FRAME and self._turns_waited < _TURNS_TO_GIVE_UP
        for _ in self._readable.ipoll(0):  # unlike `poll`, it does not allocate
            return self._receive()
        return b""

    def write(self, data: bytes) -> int:
        if self._turns_waited or self._reads_in_frame > 1:
            return 0
        return sys.stdout.buffer.write(data[:_MOST_WRITTEN_BYTES]) or 0

    def _receive(self) -> bytes:
        count, padding, received = 0, io.BytesIO(_PADDING), memoryview(self._received)
        os.dupterm(padding)
        try:
            while count < _MOST_READ_BYTES and not padding.tell():
                sys.stdin.buffer.readinto(received[count : count + _PIECE_BYTES])
                count += _PIECE_BYTES
                if self._received.find(HALT_SIGN, max(count - _PIECE_BYTES - len(HALT_SIGN), 0), count) >= 0:
                    break
        finally:
            os.dupterm(None)
        return bytes(received[:count]).replace(b"\0", b"")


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

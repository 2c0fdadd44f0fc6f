"""One serial port, or anything that pyserial has a URL for. Any number of boards may share it."""

from contextlib import suppress
from itertools import dropwhile

import serial
from serial.urlhandler.protocol_socket import Serial as SocketPort

from bridge.links.link import Listener
from bridge.links.serial.opening import READ_TIMEOUT_S, explain_port_error, open_port, parse_port_name
from bridge.links.serial.threaded import ThreadedLink
from bridge.links.serial.writer import PortWriter
from bridge.wire.framing import MAX_LINE_BYTES, Deframer, Noise, frame

READ_BYTES = 4096
# More than this with no frame in it is not a board's start-up chatter. At the wrong baud rate it takes 5 to 20 s.
MAX_NOISE_BYTES = 2 * MAX_LINE_BYTES


class SerialLink(ThreadedLink):
    """An open port is up, unless it gives only noise or takes no bytes. It is read and written even then.

    With `on_trial`, the port counts as down, and is never written to, until a board has spoken on it.
    """

    def __init__(self, port: str, listener: Listener, *, on_trial: bool = False) -> None:
        super().__init__(port, listener)
        self._port_name = parse_port_name(port)
        self._on_trial = on_trial
        self._port: serial.Serial | None = None
        self._writer: PortWriter | None = None

    def send(self, board: str, payload: bytes) -> None:
        if writer := self._writer:
            writer.put(frame(payload))

    def _serve(self) -> None:
        with open_port(self._port_name) as self._port:
            try:
                self._listen(self._port)
            finally:
                if writer := self._writer:
                    self._writer = None
                    writer.finish()

    def _listen(self, port: serial.Serial) -> None:
        deframer, noise_bytes = Deframer(), 0
        self._writer = None if self._on_trial else PortWriter(port)
        self._report_health(noise_bytes)
        while not self._stopping.is_set():
            data = _read_some(port)
            items = deframer.feed(data)
            noise_bytes = 0 if any(isinstance(item, bytes) for item in items) else noise_bytes + len(data)
            if not self._writer and (items := list(dropwhile(lambda item: not _is_from_a_board(item), items))):
                self._writer = PortWriter(port)
            self._report_health(noise_bytes)
            for item in items:
                if isinstance(item, Noise):
                    self._deliver_noise(item.raw, item.reason)
                else:
                    self._deliver(item, None)

    def _report_health(self, noise_bytes: int) -> None:
        device, baud = self._port_name
        if not self._writer:
            self._report(up=False)
        elif self._writer.stuck:
            self._report(up=False, problem=f"{device} takes nothing that is sent: unplug it, and plug it in again")
        elif noise_bytes > MAX_NOISE_BYTES:
            fix = "check the wiring, and give a modem's own rate, as in --serial PORT@57600"
            self._report(up=False, problem=f"{device} gives only noise at {baud:,} baud: {fix}")
        else:
            self._report(up=True)

    def _interrupt(self) -> None:
        # Not every kind of port can cancel a read, and this one may be closing just now.
        with suppress(AttributeError, OSError, TypeError):
            self._port.cancel_read()  # type: ignore[union-attr]

    def _explain(self, error: Exception) -> str:
        return explain_port_error(self._port_name.device, error)


def _read_some(port: serial.Serial) -> bytes:
    """Waits for a byte, and takes whatever came with it."""
    if not (first := port.read(1)):
        return b""
    if not isinstance(port, SocketPort):
        return first + port.read(min(port.in_waiting, READ_BYTES))
    # A socket's `in_waiting` is 0 or 1, however much is there.
    port.timeout = 0
    rest = port.read(READ_BYTES)
    port.timeout = READ_TIMEOUT_S
    return first + rest


def _is_from_a_board(item: bytes | Noise) -> bool:
    """Even one whose messages are refused, so that its maker is told why."""
    line = item.raw if isinstance(item, Noise) else item
    return all(name in line for name in (b'"board"', b'"boot"', b'"ms"'))

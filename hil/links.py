"""A simulated board's links. Each can be made faulty, stalled (the far end stops reading), cut and mended."""

import select
import socket
from contextlib import suppress
from random import Random
from typing import Any

from hil.line import Faults, Line
from hil.ports import Port

_BUFFER_BYTES = 4096
_EVERYONE = "255.255.255.255"


class Cable:
    """A serial line from the board to `port`."""

    def __init__(self, random: Random) -> None:
        self.port: Port | None = None
        self.faults = Faults()
        self.stalled = False
        self._up, self._down = Line(random), Line(random)
        self._waiting = self._arrived = b""
        self._whole = True

    @property
    def attached(self) -> bool:
        return self.port is not None and self._whole

    @property
    def room(self) -> int:
        return 0 if self.stalled else max(_BUFFER_BYTES - len(self._waiting), 0)

    def cut(self) -> None:
        self._whole = False
        if self.port:
            self.port.unplug()

    def mend(self) -> None:
        self._whole = True
        if self.port:
            self.port.plug()

    def send(self, data: bytes, now_us: int) -> None:
        if self.port and not self.stalled:
            # A UART cannot be held back, so what does not fit is lost.
            self._waiting += self._up.carry(data, self.faults, now_us)[: 2 * _BUFFER_BYTES - len(self._waiting)]
            if self._waiting:
                self._waiting = self._waiting[self.port.write(self._waiting) :]

    def receive(self, now_us: int, most: int) -> bytes:
        if self.port and not self._arrived:
            self._arrived = self._down.carry(self.port.read(), self.faults, now_us)
        data, self._arrived = self._arrived[:most], self._arrived[most:]
        return data


class Wifi:
    """The access point, and real sockets for the board's fake ones. A broadcast goes to `neighbours` only."""

    def __init__(self, random: Random, access_point: tuple[str, str] | None) -> None:
        self.access_point = access_point  # its name and password
        self.faults = Faults()
        self.stalled = False
        self.connections = 0
        self.neighbours = ["127.0.0.1"]
        self.loopback_only = True  # a call to any other address is never made, and so never answered
        self._random = random
        self._in_range = True
        self._connection: _Connection | None = None
        self._udp: socket.socket | None = None

    @property
    def in_reach(self) -> tuple[str, str] | None:
        return self.access_point if self._in_range else None

    def cut(self) -> None:
        self._in_range = False

    def mend(self) -> None:
        self._in_range = True

    def send(self, tcp: dict[str, Any] | None, now_us: int) -> None:
        """Takes what the chip reports of its socket: None if it has none."""
        if self._connection and (not tcp or tcp["serial"] != self._connection.serial):
            self._connection.socket.close()
            self._connection = None
        if tcp and self._in_range:
            if not self._connection:
                self._connection = _Connection(tcp["serial"], self._random)
                host, port = tcp["address"]
                if host.startswith("127.") or not self.loopback_only:
                    self._connection.call(host, port)
                self.connections += 1
            self._connection.send(bytes.fromhex(tcp["data"]), self.faults, self.stalled, now_us)

    def receive(self, now_us: int, most: int) -> dict[str, Any] | None:
        return self._connection.receive(self.faults, now_us, most) if self._connection and self._in_range else None

    def ask(self, datagrams: list[tuple[str, int, str]] | None) -> list[str]:
        """Takes what the chip's UDP socket has sent, or None once it is closed, and gives what has come for it."""
        if datagrams is None or not self._in_range:
            if self._udp:
                self._udp.close()
            self._udp = None
            return []
        if not self._udp:
            self._udp = socket.socket(type=socket.SOCK_DGRAM)
            self._udp.setblocking(False)
            self._udp.bind(("127.0.0.1" if self.loopback_only else "", 0))
        for host, port, data in datagrams:
            for one in self.neighbours if host == _EVERYONE else [host]:
                if one.startswith("127.") or not self.loopback_only:
                    with suppress(OSError):
                        self._udp.sendto(bytes.fromhex(data), (one, port))
        with suppress(OSError):  # nothing has come
            return [self._udp.recv(_BUFFER_BYTES).hex()]
        return []


class _Connection:
    def __init__(self, serial: int, random: Random) -> None:
        self.serial = serial
        self.socket = socket.socket()
        self._state = "connecting"
        self._calling = False
        self._up, self._down = Line(random, mqtt=True), Line(random, mqtt=True)
        self._waiting = b""
        self.socket.setblocking(False)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def call(self, host: str, port: int) -> None:
        self._calling = True
        self.socket.connect_ex((host, port))

    def send(self, data: bytes, faults: Faults, stalled: bool, now_us: int) -> None:
        self._waiting += self._up.carry(data, faults, now_us)
        try:
            if self._waiting and self._state == "open" and not stalled:
                self._waiting = self._waiting[self.socket.send(self._waiting) :]
        except BlockingIOError:
            pass
        except OSError:
            self._state = "reset"

    def receive(self, faults: Faults, now_us: int, most: int) -> dict[str, Any]:
        data = b""
        try:
            if self._state == "connecting" and self._calling:
                self._check_call()
            if self._state == "open" and not (data := self.socket.recv(most)):
                self._state = "closed"
        except BlockingIOError:
            pass
        except OSError:
            self._state = "reset"
        data = self._down.carry(data, faults, now_us)
        if self._up.broken or self._down.broken:
            self._state = "reset"
        return {"serial": self.serial, "state": self._state, "backlog": len(self._waiting), "data": data.hex()}

    def _check_call(self) -> None:
        _, connected, failed = select.select([], [self.socket], [self.socket], 0)
        if connected or failed:
            self._state = "reset" if failed or self.socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR) else "open"

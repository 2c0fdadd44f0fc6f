"""MQTT over Wi-Fi, a step at a time. The broker is given by its address, because a DNS lookup would block."""

import errno
import os
import select
import socket
from binascii import hexlify
from random import getrandbits

import network

from firmware.framing import NO_PAYLOADS
from firmware.mqtt import BrokerError, Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from firmware.pico.finder import Finder

_JOIN_PATIENCE_MS = 15000  # for an attempt that has not failed yet
_JOIN_RETRY_MS = 2000
_FIRST_RETRY_MS = 250
_LAST_RETRY_MS = 2000
_LINGER_MS = 11000  # lwIP keeps what a closed socket could not deliver for 10 s, on a timer of half seconds
_READ_BYTES = 512
_RSSI_EVERY_MS = 5000
_JOINING = "joining the network"
# Mosquitto takes a login that its ACL denies, and drops the messages. A bridge repeats `state` every 5 s.
_BRIDGE_PATIENCE_MS = 12000
_NO_BRIDGE = "no bridge answers: check that it runs, and the broker's ACL"
_NOT_FOUND = "its own bridge does not answer on this network"
_SEARCH_PATIENCE_MS = 15000  # on one network, when there are others to try
_JOIN_PROBLEMS = {
    network.STAT_WRONG_PASSWORD: "the network refused the password",
    network.STAT_NO_AP_FOUND: "the network is out of reach",
}


class WifiLink:
    """`overhear` is shown each message that comes by it."""

    def __init__(
        self, board: str, settings: "dict[str, Any]", overhear: "Callable[[bytes, int], None] | None" = None
    ) -> None:
        self._problem = "calling the broker"
        self._join_problem = _JOINING
        self._board = board
        self._broker = broker = settings["broker"]
        self._overhear = overhear
        self._finder: Finder | None = None
        if settings.get("find"):
            from firmware.pico import finder

            self._finder = finder.Finder(board, broker["password"], broker["host"], broker["port"])
            self._problem = _NOT_FOUND
        self._networks = [settings] + settings.get("others", [])
        self._network = self._joins = 0  # its place in that list; the attempts since the broker was last reached
        self._is_favoured = False  # the first in the list has led to the broker
        self._searching_since_ms = 0
        self._connection: _Connection | None = None
        self._joining_since_ms = -_JOIN_PATIENCE_MS
        self._lingering: list[tuple[int, int]] = []  # for each closed connection: until when, and how many bytes
        self._held_bytes = 0
        self._now_ms = self._connect_ms = self._answered_ms = 0
        self._retry_ms = _FIRST_RETRY_MS
        self._rssi = self._rssi_due_ms = 0
        if settings["country"]:
            network.country(settings["country"])
        self._wlan = network.WLAN(network.STA_IF)
        self._wlan.active(True)  # slow, since it loads the radio's firmware; the loop has not started yet
        self._wlan.config(pm=network.WLAN.PM_NONE)  # power saving would delay orders by about 200 ms
        self._join(0)

    @property
    def up(self) -> bool:
        return self._connection is not None and self._connection.session.up

    @property
    def has_room(self) -> bool:
        return self._connection is not None and self._connection.session.has_room

    @property
    def joined(self) -> dict[str, str]:
        """The network that it is on, or is trying."""
        return {key: self._networks[self._network][key] for key in ("ssid", "password")}

    @property
    def details(self) -> dict[str, int | str]:
        if self.up:
            is_answered = self._now_ms - self._answered_ms < _BRIDGE_PATIENCE_MS
            return {"rssi": self._rssi} if is_answered else {"wifi": _NO_BRIDGE}
        return {"wifi": self._problem if self._wlan.isconnected() else self._join_problem}

    def receive(self, now_ms: int) -> list[bytes]:
        self._now_ms = now_ms
        if self._lingering and now_ms >= self._lingering[0][0]:
            self._held_bytes -= self._lingering.pop(0)[1]
        try:
            if not self._wlan.isconnected():
                self._searching_since_ms = now_ms
                self._join(now_ms)
                return NO_PAYLOADS
            # The driver reports a lost network as a join under way, which would be waited for in vain.
            self._joining_since_ms, self._join_problem = -_JOIN_PATIENCE_MS, _JOINING
            if self._connection:
                return self._listen(self._connection, now_ms)
            if now_ms >= self._connect_ms:
                self._search(now_ms)
        except (OSError, BrokerError) as error:
            self._hang_up(error)
        return NO_PAYLOADS

    def send(self, payload: bytes) -> None:
        assert self._connection
        self._connection.session.publish(payload)

    def flush(self) -> None:
        try:
            if self._connection:
                self._connection.flush()
        except OSError as error:
            self._hang_up(error)

    def _listen(self, connection: "_Connection", now_ms: int) -> list[bytes]:
        connection.session.make_room_for(self._held_bytes)
        payloads = connection.receive(now_ms)
        if payloads:
            self._answered_ms = self._searching_since_ms = now_ms
            if self._joins:
                self._networks.insert(0, self._networks.pop(self._network))
                self._network, self._joins, self._is_favoured = 0, 0, True
            if self._overhear:
                for payload in payloads:
                    self._overhear(payload, now_ms)
        elif self.up:
            self._retry_ms = _FIRST_RETRY_MS
            if self._finder and now_ms - self._answered_ms >= _BRIDGE_PATIENCE_MS:
                raise BrokerError(_NO_BRIDGE)  # it may have moved to another computer, and left this broker running
            # Asking waits on the Wi-Fi chip, for a second if it has stalled. It has not, if it has just spoken.
            if connection.just_heard and now_ms >= self._rssi_due_ms:
                self._rssi, self._rssi_due_ms = self._wlan.status("rssi"), now_ms + _RSSI_EVERY_MS
        return payloads

    def _search(self, now_ms: int) -> None:
        if len(self._networks) > 1 and now_ms - self._searching_since_ms >= _SEARCH_PATIENCE_MS:
            self._searching_since_ms, self._joins = now_ms, self._joins or 1
            self._wlan.disconnect()
        elif not self._finder:
            self._connect(self._broker["host"], self._broker["port"], now_ms)
        elif address := self._finder.look(now_ms):
            self._connect(address[0], address[1], now_ms)
        elif now_ms - self._connect_ms >= _LAST_RETRY_MS:
            self._problem = _NOT_FOUND

    def _join(self, now_ms: int) -> None:
        if self._connection:
            raise BrokerError("the Wi-Fi network is out of reach")
        if self._finder:
            self._finder.rest()
        status = self._wlan.status()
        under_way = status > network.STAT_IDLE
        if status < network.STAT_IDLE:  # a failure, which the next attempt wipes, often in this very turn
            self._join_problem = _JOIN_PROBLEMS.get(status, _JOINING)
        if now_ms - self._joining_since_ms >= (_JOIN_PATIENCE_MS if under_way else _JOIN_RETRY_MS):
            self._joining_since_ms = now_ms
            self._network, self._joins = self._next_network(), self._joins + 1
            chosen = self._networks[self._network]
            self._wlan.connect(chosen["ssid"], chosen["password"] or None)

    def _next_network(self) -> int:
        """Each is simply tried, since a scan would block. A tank behind a hill gives its own every second attempt."""
        others = len(self._networks) - 1
        if self._is_favoured and others:
            return 1 + self._joins // 2 % others if self._joins % 2 else 0
        return self._joins % (others + 1)

    def _connect(self, host: str, port: int, now_ms: int) -> None:
        self._answered_ms = now_ms
        self._connect_ms = now_ms + self._retry_ms + getrandbits(8)
        self._retry_ms = min(2 * self._retry_ms, _LAST_RETRY_MS)
        # Whoever could guess the client id could cut this connection off.
        client_id = self._board + "-" + hexlify(os.urandom(8)).decode()
        session = Session(self._board, client_id, self._broker["username"], self._broker["password"], now_ms)
        self._connection = _Connection(session)
        self._connection.open(host, port)

    def _hang_up(self, error: Exception) -> None:
        self._problem = str(error) if isinstance(error, BrokerError) else f"the broker cannot be reached ({error})"
        if self._connection:
            if held_bytes := self._connection.close():
                self._lingering.append((self._now_ms + _LINGER_MS, held_bytes))
                self._held_bytes += held_bytes
            self._connection = None


class _Connection:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.just_heard = False
        self._socket = socket.socket()
        self._poller = select.poll()
        self._writable = self._reset = False

    def open(self, host: str, port: int) -> None:
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._poller.register(self._socket, select.POLLIN | select.POLLOUT)
        try:
            self._socket.connect((host, port))
        except OSError as error:
            if error.errno != errno.EINPROGRESS:
                raise

    def close(self) -> int:
        """Returns how many bytes lwIP may still be trying to deliver."""
        self._socket.close()
        return 0 if self._reset else self.session.unread_bytes

    def receive(self, now_ms: int) -> list[bytes]:
        ready = 0
        for entry in self._poller.ipoll(0):
            ready = entry[1]
        self._reset = bool(ready & (select.POLLERR | select.POLLHUP))
        if self._reset:
            raise OSError(errno.ECONNRESET)
        self._writable = bool(ready & select.POLLOUT)
        payloads = NO_PAYLOADS
        self.just_heard = bool(ready & select.POLLIN)
        if self.just_heard:
            data = self._socket.recv(_READ_BYTES)
            if not data:
                raise BrokerError("the broker closed the connection: check the board's login")
            payloads = self.session.feed(data)
        self.session.keep_alive(now_ms)
        return payloads

    def flush(self) -> None:
        if self.session.waiting and self._writable:
            self.session.waiting = self.session.waiting[self._socket.send(self.session.waiting) :]

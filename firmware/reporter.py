"""The tank's half of the wire protocol, over any number of links: heartbeats and events up, the bridge's word down."""

import json

from firmware import VERSION, events
from firmware.allegiance import SILENCE_MS, Allegiance
from firmware.framing import HALT_SIGN, SerialLink
from firmware.guess import Guess
from firmware.orders import Orders
from firmware.outbox import Outbox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    class Link(Protocol):
        """No call may block. `send` is called only while it `has_room`, and `details` go into `status`."""

        @property
        def up(self) -> bool: ...
        @property
        def has_room(self) -> bool: ...
        @property
        def details(self) -> dict[str, int | str]: ...
        def receive(self, now_ms: int) -> list[bytes]: ...
        def send(self, payload: bytes) -> None: ...
        def flush(self) -> None: ...


HEARTBEAT_MS = 1000
_HEARTBEAT_WAITS_MS = 50  # behind events, and what is heard
_MOST_WAITING = 8  # an `ack` that is dropped is asked for again
_HALT_READ_MS = 100  # by when a halt that has been sighted is in the orders, unless it was none
# The one message that is not from a bridge: `tankbridge flash` asks for the REPL. It counts only on USB.
SERVICE_REQUEST = b'{"v":1,"type":"service"}'


class Reporter:
    """The first of `links` is USB. `details` are the fields of `status` that never change."""

    def __init__(
        self,
        board: str,
        boot: str,
        links: "list[Link]",
        outbox: Outbox,
        guess: Guess,
        orders: Orders,
        details: "dict[str, Any]",
        simulated: bool = False,
    ) -> None:
        self.allegiance = Allegiance(orders)
        self._kept_halt = orders.halt
        self.service_requested = False
        self.halt_sighted_until_ms = 0
        self.is_tired = False  # listening took as long as a turn may
        self._board = board
        self._addressed = f'"board":"{board}"'.encode()
        self._boot = boot
        self._simulated = simulated
        self._links = links
        self._were_up = [False] * len(links)
        self._outbox = outbox
        self._guess = guess
        self._details = details
        self._states: list[bytes] = []
        self._waiting: list[bytes] = []
        self._just_heard = False
        self._heartbeat_ms = 0
        self._heard_ms: int | None = None

    def in_touch(self, now_ms: int, within_ms: int = SILENCE_MS) -> bool:
        return self._heard_ms is not None and now_ms - self._heard_ms < within_ms

    def kept(self, orders: Orders, now_ms: int) -> None:
        """These are now in flash. Only from here on is a stop confirmed."""
        if orders.halt and orders.halt != self._kept_halt:
            self._heartbeat_ms = now_ms
        self._kept_halt = orders.halt

    def listen(self, now_ms: int) -> bool:
        """Reads what has come, and then parses one message, a `state` first. Returns whether it did either.

        A halt is sighted without parsing, which then waits for the next turn.
        """
        self._just_heard = self.is_tired = False
        for index in range(len(self._links)):
            link = self._links[index]
            for payload in link.receive(now_ms):
                self._sort(payload, index == 0, now_ms)
            if isinstance(link, SerialLink) and link.just_read:
                self._sight_halt(link.unfinished, now_ms)
            if self.is_tired:
                return True
            if link.up != self._were_up[index]:
                self._were_up[index] = link.up
                if link.up:
                    self._heartbeat_ms = now_ms
                    self._outbox.hurry()
        while self._states:
            self.is_tired = True
            self._take(self._states.pop(0), now_ms)
        if self._waiting and not self.is_tired:
            self._take(self._waiting.pop(0), now_ms)
        return self._just_heard or self.is_tired

    def speak(self, now_ms: int, mv: int | None) -> bool:
        """Sends one message at most, to keep the turn short. Returns whether there was one."""
        late_ms, spoke = now_ms - self._heartbeat_ms, False
        if (late_ms >= 0 or self._outbox.records) and (links := [link for link in self._links if link.has_room]):
            if late_ms < _HEARTBEAT_WAITS_MS and (record := self._outbox.due(now_ms)):
                spoke = True
                self._outbox.sent(record, now_ms)
                message = events.message(record, self._boot, now_ms)
                if message["type"] == "hit" and self._guess.heeds(message["code"]):
                    message["guess"] = True
                self._send(message, links)
            elif late_ms >= (_HEARTBEAT_WAITS_MS if self._just_heard else 0):
                self._heartbeat_ms, spoke = now_ms + HEARTBEAT_MS, True
                self._send(self._status(now_ms, mv), links)
        for link in self._links:
            link.flush()
        return spoke

    def _sort(self, payload: bytes, is_from_usb: bool, now_ms: int) -> None:
        if is_from_usb and payload == SERVICE_REQUEST:
            self.service_requested = True
        elif self._board.encode() not in payload:
            return  # on a shared radio modem most frames are for other boards, and this spares parsing them
        elif b'"state"' in payload or b'"pieces"' in payload:  # a piece of a table is as long
            self._states.append(payload)
            self._sight_halt(payload, now_ms)
        elif len(self._waiting) < _MOST_WAITING:
            self._waiting.append(payload)

    def _sight_halt(self, text: bytes, now_ms: int) -> None:
        """Stopping for one that proves damaged or out of date does no harm."""
        if HALT_SIGN in text and self._addressed in text and not self.allegiance.orders.halt:
            self.is_tired = self.is_tired or now_ms >= self.halt_sighted_until_ms
            self.halt_sighted_until_ms = now_ms + _HALT_READ_MS

    def _take(self, payload: bytes, now_ms: int) -> None:
        self._just_heard = True
        try:
            message = json.loads(payload)
        except (ValueError, TypeError, RuntimeError, MemoryError):  # the last three: odd keys, and deep nests
            return
        if isinstance(message, dict) and message.get("v") == 1 and message.get("board") == self._board:
            self._obey(message, now_ms)

    def _obey(self, message: "dict[str, Any]", now_ms: int) -> None:
        kind, before = message.get("type"), self.allegiance.orders
        if kind == "state":
            if self.allegiance.hear(message, len(self._outbox.records) > 0, now_ms) and not self._stop_is_unkept():
                self._heartbeat_ms = now_ms
        elif kind not in ("ack", "table"):
            return
        if message.get("folder") != self.allegiance.orders.folder:
            return
        if kind == "ack":
            if self._outbox.acknowledge(message.get("boot"), message.get("seq")):
                self._guess.hear_ack(message.get("stamp"))
        elif kind == "table":
            if self._guess.hear_table(message):
                self._heartbeat_ms = now_ms
        elif self.allegiance.orders is not before:
            if self.allegiance.orders.folder != before.folder:
                self._guess.forget()
            self._guess.hear_state(message)
        if not self.in_touch(now_ms):
            self._outbox.hurry()
        self._heard_ms = now_ms

    def _stop_is_unkept(self) -> bool:
        return self.allegiance.orders.halt not in (None, self._kept_halt)

    def _status(self, now_ms: int, mv: int | None) -> "dict[str, Any]":
        status = {"type": "status", "boot": self._boot, "ms": now_ms, "fw": VERSION}
        status.update(self._details)
        status["table"] = self._guess.table.id if self._guess.table else 0
        if self._guess.piece:
            status["piece"] = self._guess.piece
        if mv is not None:
            status["mv"] = mv
        if self._outbox.dropped:
            status["dropped"] = self._outbox.dropped
        self.allegiance.describe(status, len(self._outbox.records) > 0, now_ms)
        if self._stop_is_unkept():
            status["rev"], status["unkept"] = 0, True
        for link in self._links:
            status.update(link.details)
        return status

    def _send(self, message: "dict[str, Any]", links: "list[Link]") -> None:
        message["v"] = 1
        message["board"] = self._board
        if folder := self.allegiance.orders.folder:
            message["folder"] = folder
        if self._simulated:
            message["sim"] = True
        payload = json.dumps(message, separators=(",", ":")).encode()
        for link in links:
            link.send(payload)

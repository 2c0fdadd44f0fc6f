"""What the board restarts into to be updated, so that none of this takes memory in play. Every output stays at rest.

The bridge leads, a sealed step at a time. `main.py` tells what then becomes of the folder that the steps fill.
"""

import gc
import json
import os
from binascii import a2b_base64, b2a_base64, hexlify
from hashlib import sha256
from time import sleep_ms, ticks_diff, ticks_ms

import machine

from firmware import orders, storage
from firmware.framing import NO_PAYLOADS
from firmware.pico import heap
from firmware.pico.wifi import WifiLink
from firmware.pico.wiring import Wiring
from firmware.signing import TAG_BYTES, UPDATE, Signer
from firmware.tank import Tank

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_FOLDER = "next"
_IS_FOLDER = 0x4000
_PIECE_BYTES = 600
_STREAM_BYTES = 32
_HELLO_EVERY_MS = 1000
_FIRST_STEP_MS = 120000  # enough to try every network
_NEXT_STEP_MS = 30000
_WATCHDOG_MS = 8000
_TURN_MS = 5
_TRIAL_PLAY_MS = 1500


def receive(settings: "dict[str, Any]") -> None:
    """Takes a new version. It returns when the board should restart."""
    gc.threshold(-1)
    link = WifiLink(settings["board"], settings["wifi"])
    feed = machine.WDT(timeout=_WATCHDOG_MS).feed
    channel, delivery = _Channel(settings, link, "ready"), _Delivery(feed)
    _converse(channel, delivery.obey, lambda now_ms: True, feed)


def stand_trial(settings: "dict[str, Any]") -> None:
    """To be kept, a new version must run the tank, under a stop, and be able to take the next update."""
    link, bench = WifiLink(settings["board"], settings["wifi"]), _Bench(settings["board"])
    if not storage.save_orders(bench.orders):
        return
    channel = _Channel(settings, link, "trial")
    tank = Tank(settings, Wiring(settings), [bench], channel.boot)
    heap.prepare()

    def play(now_ms: int) -> bool:
        tank.step(now_ms)
        return bench.is_confirmed and now_ms >= _TRIAL_PLAY_MS

    _converse(channel, _hear_verdict, play, machine.WDT(timeout=_WATCHDOG_MS).feed)


def _converse(
    channel: "_Channel",
    obey: "Callable[[list[str], bytes], bytes | None]",
    is_fit: "Callable[[int], bool]",
    feed: "Callable[[], None]",
) -> None:
    """`obey` gives a step's answer, or None to end."""
    began, deadline_ms = ticks_ms(), _FIRST_STEP_MS
    while (now_ms := ticks_diff(ticks_ms(), began)) < deadline_ms:
        feed()
        if step := channel.next_step(now_ms, is_fit(now_ms)):
            words, _, body = step.partition(b"\n")
            try:
                answer = obey(words.decode().split(), body)
            except OSError:
                answer = b"!"  # the flash is full or worn out
            if answer is None:
                return
            channel.answer(answer)
            deadline_ms = ticks_diff(ticks_ms(), began) + _NEXT_STEP_MS
        else:
            sleep_ms(_TURN_MS)


def _hear_verdict(words: list[str], body: bytes) -> bytes | None:
    if words[0] == "keep":
        _write("kept", b"1")
    return None


class _Channel:
    """Steps are numbered, and sealed for this boot alone. So each is obeyed once, however often it comes."""

    def __init__(self, settings: "dict[str, Any]", link: WifiLink, stage: str) -> None:
        self.boot = hexlify(os.urandom(8)).decode()
        self._link, self._stage = link, stage
        self._signer = Signer(settings["wifi"]["key"])
        self._number = self._hello_ms = 0
        self._last_step = self._last_answer = self._tag = b""

    def next_step(self, now_ms: int, is_fit: bool) -> bytes | None:
        self._link.flush()
        for payload in self._link.receive(now_ms):
            if payload == self._last_step:
                self._send(self._last_answer)
            elif is_fit and payload.startswith(UPDATE) and (step := self._opened(payload)):
                self._number, self._last_step, self._hello_ms = self._number + 1, payload, now_ms + _HELLO_EVERY_MS
                return step
        if is_fit and now_ms >= self._hello_ms and self._link.has_room:
            self._hello_ms = now_ms + _HELLO_EVERY_MS
            self._send(f'"stage":"{self._stage}","boot":"{self.boot}","n":{self._number}'.encode())
        return None

    def answer(self, answer: bytes) -> None:
        tag = self._signer.digest(b"answer " + self._tag + answer)[:TAG_BYTES]
        self._last_answer = b'"sealed":"' + b2a_base64(tag + self._masked(tag, answer)).strip() + b'"'
        self._send(self._last_answer)

    def _opened(self, payload: bytes) -> bytes | None:
        try:
            sealed = a2b_base64(json.loads(payload)["sealed"])
        except (ValueError, TypeError, KeyError, RuntimeError, MemoryError):
            return None
        tag = sealed[:TAG_BYTES]
        step = self._masked(tag, sealed[TAG_BYTES:])
        if tag != self._signer.digest(f"step {self._stage} {self.boot} {self._number} ".encode() + step)[:TAG_BYTES]:
            return None
        self._tag = tag
        return step

    def _masked(self, tag: bytes, data: bytes) -> bytes:
        pieces = []
        for start in range(0, len(data), _STREAM_BYTES):
            piece = data[start : start + _STREAM_BYTES]
            stream = self._signer.digest(b"stream " + tag + start.to_bytes(2, "big"))[: len(piece)]
            pieces.append((int.from_bytes(piece, "big") ^ int.from_bytes(stream, "big")).to_bytes(len(piece), "big"))
        return b"".join(pieces)

    def _send(self, fields: bytes) -> None:
        if self._link.has_room:
            self._link.send(UPDATE + fields + b"}")


class _Delivery:
    def __init__(self, feed: "Callable[[], None]") -> None:
        self._feed = feed
        self._pieces: list[bytes] = []

    def obey(self, words: list[str], body: bytes) -> bytes | None:
        verb = words[0]
        if verb == "read":
            return storage.read("settings.json")[int(words[1]) :][:_PIECE_BYTES]
        if verb == "copy":
            return self._place(words[1], storage.read(words[1]), words[2])
        if verb == "save":
            data, self._pieces = b"".join(self._pieces), []
            return self._place(words[1], data, words[2])
        if verb == "add":
            self._pieces.append(body)
        elif verb == "clear":
            if _FOLDER in os.listdir():
                self._remove(_FOLDER)
        elif verb == "folder":
            os.mkdir("/".join([_FOLDER] + words[1:]))
        elif verb == "try":
            _write(_FOLDER + "/ready", b"1")
            return None
        else:
            return None
        return b"yes"

    def _place(self, name: str, data: bytes, digest: str) -> bytes:
        if _digest(data) != digest:
            return b"no"
        _write(f"{_FOLDER}/{name}", data)
        return b"yes" if _digest(storage.read(f"{_FOLDER}/{name}")) == digest else b"!"

    def _remove(self, path: str) -> None:
        self._feed()
        if os.stat(path)[0] & _IS_FOLDER:
            for name in os.listdir(path):
                self._remove(f"{path}/{name}")
            os.rmdir(path)
        else:
            os.remove(path)


class _Bench:
    """A link that plays the bridge for a tank on trial: it sends a stop, and waits to see it confirmed."""

    up = has_room = True
    details: dict[str, int | str] = {}

    def __init__(self, board: str) -> None:
        self.orders = orders.stopped(orders.free(), "trial")
        self.is_confirmed = False
        state = {"v": 1, "type": "state", "board": board, "rev": 1}
        state.update(self.orders.fields())
        self._waiting = [json.dumps(state).encode()]

    def receive(self, now_ms: int) -> list[bytes]:
        waiting, self._waiting = self._waiting, NO_PAYLOADS
        return waiting

    def send(self, payload: bytes) -> None:
        self.is_confirmed = self.is_confirmed or json.loads(payload).get("rev") == 1

    def flush(self) -> None:
        pass


def _write(path: str, data: bytes) -> None:
    with open(path, "wb") as file:
        file.write(data)


def _digest(data: bytes) -> str:
    return hexlify(sha256(data).digest()).decode()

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
import micropython

from firmware import orders, storage
from firmware.framing import NO_PAYLOADS
from firmware.pico.wifi import WifiLink
from firmware.signing import TAG_BYTES, UPDATE, Signer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from firmware.reporter import Link

_FOLDER = "next"
_IS_FOLDER = 0x4000
_PIECE_BYTES = 600
_STREAM_BYTES = 32
_HELLO_EVERY_MS = 1000
_FIRST_STEP_MS = 120000  # enough to try every network
_NEXT_STEP_MS = 45000  # from a step's start, and clearing the folder may take a third of it
_WATCHDOG_MS = 8000
_TURN_MS = 5
_TRIAL_PLAY_MS = 1500


def receive(settings: "dict[str, Any]") -> None:
    """Takes a new version. It returns when the board should restart."""
    gc.threshold(-1)
    micropython.kbd_intr(-1)
    link = WifiLink(settings["board"], settings["wifi"])
    feed = machine.WDT(timeout=_WATCHDOG_MS).feed
    channel, delivery, began = _Channel(settings, link, "ready"), _Delivery(link, feed), ticks_ms()
    while channel.serve(delivery.obey, ticks_diff(ticks_ms(), began), True):
        feed()
        sleep_ms(_TURN_MS)


class Trial:
    """The only link of a tank on trial, in the place of its own, of which the last is Wi-Fi.

    To be kept, a new version must run its loop, confirm a stop, find the bridge, and be able to take the next update.
    """

    up = has_room = True
    details: dict[str, int | str] = {}

    def __init__(self, settings: "dict[str, Any]", links: "list[Link]") -> None:
        stop = orders.stopped(orders.free(), "trial")
        if not storage.save_orders(stop):
            machine.reset()
        state = {"v": 1, "type": "state", "board": settings["board"], "rev": 1}
        state.update(stop.fields())
        self._waiting = [json.dumps(state).encode()]
        self._is_confirmed = False
        self._channel, self._serial_links = _Channel(settings, links[-1], "trial"), links[:-1]

    def receive(self, now_ms: int) -> list[bytes]:
        for link in self._serial_links:
            link.receive(now_ms)  # they must work, but nobody on them may lift the stop
            link.flush()
        if not self._channel.serve(_hear_verdict, now_ms, self._is_confirmed and now_ms >= _TRIAL_PLAY_MS):
            machine.reset()
        waiting, self._waiting = self._waiting, NO_PAYLOADS
        return waiting

    def send(self, payload: bytes) -> None:
        self._is_confirmed = self._is_confirmed or json.loads(payload).get("rev") == 1

    def flush(self) -> None:
        pass


def _hear_verdict(words: list[str], body: bytes) -> bytes | None:
    if words[0] == "keep":
        _write("kept", [b"1"])
    return None


class _Channel:
    """Steps are numbered, and sealed for this boot alone. So each is obeyed once, however often it comes."""

    def __init__(self, settings: "dict[str, Any]", link: "Link", stage: str) -> None:
        self._boot = hexlify(os.urandom(8)).decode()
        self._link, self._stage = link, stage
        self._signer = Signer(settings["wifi"]["key"])
        self._number = self._hello_ms = 0
        self._deadline_ms = _FIRST_STEP_MS
        self._last_step = self._last_answer = self._tag = b""

    def serve(self, obey: "Callable[[list[str], bytes], bytes | None]", now_ms: int, is_fit: bool) -> bool:
        """One turn. Returns False once `obey` has given None for an answer, or the bridge has been silent too long."""
        if step := self._next_step(now_ms, is_fit):
            words, _, body = step.partition(b"\n")
            try:
                answer = obey(words.decode().split(), body)
            except OSError:
                answer = b"!"  # the flash is full or worn out
            if answer is None:
                return False
            self._answer(answer)
            self._deadline_ms = now_ms + _NEXT_STEP_MS
        self._link.flush()
        return now_ms < self._deadline_ms

    def _next_step(self, now_ms: int, is_fit: bool) -> bytes | None:
        for payload in self._link.receive(now_ms):
            if payload == self._last_step:
                self._send(self._last_answer)
            elif is_fit and payload.startswith(UPDATE) and (step := self._opened(payload)):
                self._number, self._last_step, self._hello_ms = self._number + 1, payload, now_ms + _HELLO_EVERY_MS
                return step
        if is_fit and now_ms >= self._hello_ms and self._link.has_room:
            self._hello_ms = now_ms + _HELLO_EVERY_MS
            self._send(f'"stage":"{self._stage}","boot":"{self._boot}","n":{self._number}'.encode())
        return None

    def _answer(self, answer: bytes) -> None:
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
        if tag != self._signer.digest(f"step {self._stage} {self._boot} {self._number} ".encode() + step)[:TAG_BYTES]:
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
    """A file is only ever held in pieces: the heap has no run of free memory as long as the largest."""

    def __init__(self, link: WifiLink, feed: "Callable[[], None]") -> None:
        self._link, self._feed = link, feed
        self._pieces: list[bytes] = []

    def obey(self, words: list[str], body: bytes) -> bytes | None:
        verb = words[0]
        if verb == "read":
            return storage.read("settings.json")[int(words[1]) :][:_PIECE_BYTES]
        if verb == "network":
            return json.dumps(self._link.joined).encode()
        if verb == "copy":
            return self._place(words[1], _read(words[1]), words[2])
        if verb == "save":
            pieces, self._pieces = self._pieces, []
            return self._place(words[1], pieces, words[2])
        if verb == "add":
            self._pieces.append(body)
        elif verb == "clear":
            if _FOLDER in os.listdir():
                self._remove(_FOLDER)
        elif verb == "folder":
            os.mkdir("/".join([_FOLDER] + words[1:]))
        elif verb == "try":
            _write(_FOLDER + "/ready", [b"1"])
            return None
        else:
            return None
        return b"yes"

    def _place(self, name: str, pieces: list[bytes], digest: str) -> bytes:
        if _digest(pieces) != digest:
            return b"no"
        _write(f"{_FOLDER}/{name}", pieces)
        pieces.clear()
        return b"yes" if _digest(_read(f"{_FOLDER}/{name}")) == digest else b"!"

    def _remove(self, path: str) -> None:
        self._feed()
        if os.stat(path)[0] & _IS_FOLDER:
            for name in os.listdir(path):
                self._remove(f"{path}/{name}")
            os.rmdir(path)
        else:
            os.remove(path)


def _read(path: str) -> list[bytes]:
    """Empty if there is no such file."""
    pieces = []
    try:
        with open(path, "rb") as file:
            while piece := file.read(_PIECE_BYTES):
                pieces.append(piece)
    except OSError:
        pass
    return pieces


def _write(path: str, pieces: list[bytes]) -> None:
    with open(path, "wb") as file:
        for piece in pieces:
            file.write(piece)


def _digest(pieces: list[bytes]) -> str:
    digest = sha256()
    for piece in pieces:
        digest.update(piece)
    return hexlify(digest.digest()).decode()

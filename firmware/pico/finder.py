"""Asks the network where the broker is, and believes only a bridge that proves that it knows the board's password."""

import os
import select
import socket
from binascii import hexlify

from firmware.signing import Signer

_EVERYONE = "255.255.255.255"
_ASK_EVERY_MS = 500
_ANSWERS_A_QUESTION = 4  # checking one takes time, so a flood is left unread
_ANSWER_BYTES = 64


class Finder:
    """It asks by turns at the broker's last address and by broadcast, which some access points drop."""

    def __init__(self, board: str, password: str, host: str, port: int) -> None:
        self._board, self._signer = board.encode(), Signer(password)
        self._hosts, self._port = [host, _EVERYONE], port
        self._socket: socket.socket | None = None
        self._poller = select.poll()
        self._challenge = b""
        self._asked = self._ask_ms = self._answers = 0

    def look(self, now_ms: int) -> tuple[str, int] | None:
        """The broker's address, once a bridge has vouched for it. Raises OSError."""
        if not self._socket:
            self._socket, self._poller = socket.socket(socket.AF_INET, socket.SOCK_DGRAM), select.poll()
            self._socket.setblocking(False)
            self._poller.register(self._socket, select.POLLIN)
            self._asked = 0
        if now_ms >= self._ask_ms or not self._asked:
            if self._asked % len(self._hosts) == 0:
                self._challenge = hexlify(os.urandom(16))
            host = self._hosts[self._asked % len(self._hosts)]
            self._asked, self._ask_ms, self._answers = self._asked + 1, now_ms + _ASK_EVERY_MS, 0
            self._socket.sendto(b"tankbridge? " + self._board + b" " + self._challenge, (host, self._port))
        elif self._answers < _ANSWERS_A_QUESTION:
            for _ in self._poller.ipoll(0):
                self._answers += 1
                return self._vouched(self._socket.recv(_ANSWER_BYTES))
        return None

    def rest(self) -> None:
        if self._socket:
            self._socket.close()
            self._socket = None

    def _vouched(self, answer: bytes) -> tuple[str, int] | None:
        # The proof covers the address, so a stranger who passes the question on cannot put in its own.
        address, _, proof = answer.partition(b" ")
        if proof != self._signer.proof(b"broker " + self._challenge + b" " + address):
            return None
        self.rest()
        self._hosts[0], port = address.decode().split(":")
        return self._hosts[0], int(port)

"""Tells a board where the broker is, with proof that this bridge knows its password. A board asks before it logs in."""

import asyncio
import hmac
import re
import socket
import time
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import partial
from hashlib import sha256
from typing import Any

import structlog

from bridge.errors import BadInput
from bridge.links.mqtt.address import BrokerAddress
from bridge.links.network import is_loopback

log = structlog.get_logger()

QUESTION = re.compile(rb"tankbridge\? ([a-z0-9_-]{1,32}) ([0-9a-f]{32})")
PROOF_BYTES = 16
PASSWORDS_LAST_S = 1  # so that a flood of questions does not read the disk
LOOK_UP_EVERY_S = 30


def answer(password: str, challenge: bytes, host: str, port: int) -> bytes:
    address = f"{host}:{port}".encode()
    proof = hmac.digest(password.encode(), b"broker " + challenge + b" " + address, sha256)[:PROOF_BYTES]
    return address + b" " + proof.hex().encode()


class Signpost:
    """It answers only to the name of a board that has a login."""

    def __init__(self, broker: BrokerAddress, passwords: Callable[[], Mapping[str, str]]) -> None:
        self._broker, self._read_passwords = broker, passwords
        self._broker_ip: str | None = None
        self._passwords: Mapping[str, str] = {}
        self._read_s = -float("inf")

    @asynccontextmanager
    async def standing(self, host: str, ports: Iterable[int]) -> AsyncIterator[None]:
        """Listens on those UDP ports. One that is taken is no reason to keep the other boards from playing."""
        loop = asyncio.get_running_loop()
        with ExitStack() as stack:
            for port in ports:
                try:
                    transport, _ = await loop.create_datagram_endpoint(partial(_Port, self, port), (host, port))
                except OSError as error:
                    log.warning("boards cannot find this bridge: free the UDP port", port=port, why=error.strerror)
                else:
                    stack.callback(transport.close)
            stack.callback(asyncio.create_task(self._keep_looking_up()).cancel)
            yield
        await asyncio.sleep(0)  # a transport closes its socket in the loop's next turn

    def reply(self, question: bytes, asker: str, asked_port: int) -> bytes | None:
        found = QUESTION.fullmatch(question)
        if not (found and self._broker_ip and (password := self._password(found[1].decode()))):
            return None
        host = _address_facing(asker) if is_loopback(self._broker_ip) else self._broker_ip
        # A board has no TLS, so its port is then another than the bridge's.
        return answer(password, found[2], host, asked_port if self._broker.tls else self._broker.port)

    def _password(self, board: str) -> str | None:
        if time.monotonic() - self._read_s >= PASSWORDS_LAST_S:
            self._read_s = time.monotonic()
            with suppress(BadInput, OSError):  # `doctor` tells of a damaged file
                self._passwords = self._read_passwords()
        return self._passwords.get(board)

    async def _keep_looking_up(self) -> None:
        while True:
            with suppress(OSError):  # the link tells of a name that is unknown
                self._broker_ip = await self._look_up()
            await asyncio.sleep(LOOK_UP_EVERY_S if self._broker_ip else 1)

    async def _look_up(self) -> str:
        if is_loopback(self._broker.host):
            return self._broker.host
        found = await asyncio.get_running_loop().getaddrinfo(self._broker.host, None, family=socket.AF_INET)
        return str(found[0][4][0])


class _Port(asyncio.DatagramProtocol):
    def __init__(self, signpost: Signpost, port: int) -> None:
        self._signpost, self._port = signpost, port

    def connection_made(self, transport: Any) -> None:
        self._transport = transport

    def datagram_received(self, data: bytes, addr: tuple[str | Any, int]) -> None:
        with suppress(OSError):  # there is no way back to the asker
            if reply := self._signpost.reply(data, addr[0], self._port):
                self._transport.sendto(reply, addr)


def _address_facing(peer: str) -> str:
    """This computer's, on the network of `peer`. Nothing is sent."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect((peer, 1))
        return str(probe.getsockname()[0])

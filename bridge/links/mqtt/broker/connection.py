"""One client's socket, as amqtt reads and writes it, with a bound on its size, speed, silence and backlog."""

import asyncio
import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle

from amqtt.adapters import ReaderAdapter, WriterAdapter
from amqtt.mqtt.packet import PUBLISH, MQTTFixedHeader

from bridge.links.mqtt.access import BRIDGE_USER, READER_USER

MAX_PACKET_BYTES = 1_000_000
PACKETS_PER_TURN = 32
PLAIN_PUBLISH = (PUBLISH << 4, PUBLISH << 4 | 1)  # first bytes: QoS 0, retained or not


@dataclass(frozen=True)
class Limits:
    connections: int = 4  # a board that reboots leaves dead ones behind
    packet_bytes: int = 4096
    packets_per_s: int = 2000  # past the daemon's own limit, so that it can still tell the referee who babbles
    unread_bytes: int = 256_000


LIMITS = {
    BRIDGE_USER: Limits(packet_bytes=MAX_PACKET_BYTES, packets_per_s=1_000_000, unread_bytes=8_000_000),
    READER_USER: Limits(connections=32, unread_bytes=2_000_000),
}


class Connection(ReaderAdapter, WriterAdapter):
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.username = ""  # until it has logged in
        self.client_id = ""
        self.limits = Limits()
        self.silence_s: float | None = None
        self.problem: str | None = None
        self.denied: set[str] = set()  # what it has been complained of
        self.on_message: Callable[[str, bytes], None] = lambda topic, payload: None
        self.closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._reader, self._writer = reader, writer
        self._packet = io.BytesIO()
        self._busy_until = 0.0

    def cut_off(self, problem: str | None = None) -> None:
        if not self.closed.done():
            self.problem = problem
            self.closed.set_result(None)
            self._writer.transport.abort()

    async def next_packet(self) -> bytes:
        """The next whole packet, or nothing once the connection is over."""
        try:
            if pause_s := self._pause_s():
                await asyncio.sleep(pause_s)
            async with asyncio.timeout(self.silence_s):
                return await self._read_packet()
        except (OSError, asyncio.IncompleteReadError):  # a timeout is an OSError too
            self.cut_off()
        except ValueError as error:
            self.cut_off(str(error))
        return b""

    def replay(self, packet: bytes) -> None:
        """Gives amqtt `packet` to read next."""
        self._packet = io.BytesIO(packet)

    async def read(self, n: int = -1) -> bytes:
        # A read never spans two packets, so no length inside one can make amqtt hold more than that one.
        if not (data := self._packet.read(n)) and n > 0 and not self.closed.done():
            self.replay(await self._next_for_amqtt())
            data = self._packet.read(n)
        return data

    def feed_eof(self) -> None:
        self.cut_off()

    def write(self, data: bytes) -> None:
        if self._writer.transport.get_write_buffer_size() > self.limits.unread_bytes:
            self.cut_off("it stopped reading, and was disconnected")
        elif not self._writer.is_closing():
            self._writer.write(data)

    async def drain(self) -> None:
        """Nobody waits for a slow reader."""

    async def close(self) -> None:
        self.cut_off()

    def get_peer_info(self) -> tuple[str, int]:
        host, port, *_ = self._writer.get_extra_info("peername") or ("", 0)
        return host, port

    def get_ssl_info(self) -> None:
        return None

    async def _next_for_amqtt(self) -> bytes:
        """Passes on QoS 0 messages meanwhile. They touch no session, and amqtt would run several tasks for each."""
        for count in cycle(range(PACKETS_PER_TURN)):
            if not count:
                # Lets others have their turn, and lets amqtt finish with the packet before.
                await asyncio.sleep(0)
            packet = await self.next_packet()
            if self.closed.done() or not (message := _plain_message(packet)):
                break
            self.on_message(*message)
        return packet

    async def _read_packet(self) -> bytes:
        header = await self._reader.readexactly(2)
        while header[-1] & 0x80 and len(header) < 5:
            header += await self._reader.readexactly(1)
        size = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(header[1:]))
        kept = self.limits.packet_bytes
        self._busy_until += (1 + size // kept) / self.limits.packets_per_s
        if size <= kept:
            return header + await self._reader.readexactly(size)
        if size > MAX_PACKET_BYTES or header[0] >> 4 != PUBLISH or not self.username:
            raise ValueError(f"it sent a packet of {size:,} bytes, and was disconnected")
        # Its start is passed on, so that the referee is shown a message that was too long, and the board stays on.
        start = await self._reader.readexactly(kept)
        for skipped in range(kept, size, kept):
            await self._reader.readexactly(min(kept, size - skipped))
        return bytes(MQTTFixedHeader(PUBLISH, header[0] & 0x0F, kept).to_bytes()) + start

    def _pause_s(self) -> float:
        """A client may run one second ahead of its rate. Beyond that, TCP holds it back."""
        now = asyncio.get_running_loop().time()
        self._busy_until = max(self._busy_until, now - 1)
        return max(0, self._busy_until - now)


def _plain_message(packet: bytes) -> tuple[str, bytes] | None:
    """The topic and payload of a well-formed PUBLISH at QoS 0."""
    if packet[0] not in PLAIN_PUBLISH:
        return None
    start = next((place for place in range(1, 5) if packet[place] < 0x80), 4) + 3
    end = start + int.from_bytes(packet[start - 2 : start])
    with suppress(UnicodeDecodeError):
        return (packet[start:end].decode(), packet[end:]) if end <= len(packet) else None
    return None

"""One MQTT connection: paho, driven from the event loop through its `loop_read`, `loop_write` and `loop_misc`.

paho's own thread would have to win the GIL back after each of the four system calls that it makes for a message. So
paho runs on the loop, and a thread does only what blocks: it connects, and on Windows, whose loop has no `add_reader`,
it also waits for the socket.
"""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from selectors import EVENT_READ, EVENT_WRITE, DefaultSelector
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from bridge.links.mqtt.address import BrokerAddress

# For each of the broker's addresses. Looking its name up takes as long as it takes.
CONNECT_TIMEOUT_S = 3
# A broker that has vanished is given up after twice this.
KEEPALIVE_S = 5
# How late a session may notice that the socket has filled up, or was closed.
WAKE_EVERY_S = 0.25
# So many hold the loop for a few milliseconds at most.
MESSAGES_PER_TURN = 128
# How long the broker has to hang up after our DISCONNECT.
LINGER_S = 1


class Session:
    """For one connection only, so that nothing queued for it can go out stale on the next."""

    def __init__(self, address: BrokerAddress, client_id: str, receive: Callable[[MQTTMessage], None]) -> None:
        self.problem = f"{address} closed the connection: check the broker's log, and whether it wants mqtts://"
        self.client = Client(CallbackAPIVersion.VERSION2, client_id, clean_session=True, reconnect_on_failure=False)
        self.client.connect_timeout = CONNECT_TIMEOUT_S
        self.client.on_socket_open = _turn_off_nagle
        self.client.on_message = self._on_message
        if address.login:
            self.client.username_pw_set(address.login.username, address.login.password)
        if address.tls:
            self.client.tls_set_context(address.tls)
        self._address, self._receive = address, receive
        self._got_message = self._garbled = False
        self._unsent_bytes = 0

    async def run(self) -> str:
        """Returns why the connection ended. Raises `OSError` if none was made."""
        waiter = _Waiter(self._take_turn)
        try:
            await waiter.on_thread(self.client.connect, self._address.host, self._address.port, KEEPALIVE_S)
            while not self._garbled and (sock := self.client.socket()):
                await waiter.until_ready(sock, to_write=self.client.want_write())
                self._take_turn()
                self.client.loop_misc()
            return self.problem
        finally:
            waiter.finish(self._close)

    def publish(self, topic: str, payload: bytes, max_unsent_bytes: int, *, retain: bool = False) -> None:
        """Drops the message if the broker is that far behind. paho's own queue has no bound at QoS 0."""
        if not self.client.want_write():
            self._unsent_bytes = 0
        if self._unsent_bytes < max_unsent_bytes:
            self._unsent_bytes += len(topic) + len(payload)
            self.client.publish(topic, payload, retain=retain)

    @asynccontextmanager
    async def lingering(self) -> AsyncIterator[None]:
        """Keeps the connection open past the block, until the broker hangs up.

        paho closes its socket as soon as DISCONNECT is written. Whatever the broker sends then resets the connection,
        and Mosquitto publishes the will without having read the DISCONNECT.
        """
        sock: Any = self.client.socket()
        if sock is None:
            yield
            return
        with socket.fromfd(sock.fileno(), sock.family, sock.type) as spare:
            spare.setblocking(False)
            yield
            loop = asyncio.get_running_loop()
            deadline = loop.time() + LINGER_S
            with suppress(OSError):  # a time-out is one too
                async with asyncio.timeout_at(deadline):
                    # Under a flood `sock_recv` never waits, and so is never timed out.
                    while await loop.sock_recv(spare, 65536) and loop.time() < deadline:
                        pass

    def _take_turn(self) -> bool:
        """Returns whether all that is left to do is to wait for more to read."""
        try:
            if not self._garbled:
                self._read_and_write()
        except Exception as error:  # paho raises all sorts at a malformed packet
            self.problem = f"{self._address.host} sent what is not MQTT ({error!r}): check the port"
            self._garbled = True
        sock = self.client.socket()
        return not (self._garbled or sock is None or self.client.want_write() or _has_decrypted(sock))

    def _read_and_write(self) -> None:
        for _ in range(MESSAGES_PER_TURN):
            self._got_message = False
            self.client.loop_read()
            if not self._got_message:
                break
        self.client.loop_write()  # what is published from a callback, paho only queues

    def _on_message(self, _client: Client, _: object, message: MQTTMessage) -> None:
        self._got_message = True
        self._receive(message)

    def _close(self) -> None:
        if sock := self.client.socket():
            sock.close()


class _Waiter:
    """Waits for one socket. The loop watches our selector and not the socket, which paho may close at any moment."""

    def __init__(self, take_turn: Callable[[], bool]) -> None:
        self._take_turn, self._to_write = take_turn, False
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, "mqtt")
        self._selector = DefaultSelector()
        self._ready = asyncio.Event()
        self._loop_watches = False
        with suppress(AttributeError, NotImplementedError):  # Windows
            self._loop.add_reader(self._selector.fileno(), self._on_ready)
            self._loop_watches = True

    async def on_thread(self, call: Callable[..., object], *arguments: object) -> None:
        await self._loop.run_in_executor(self._thread, call, *arguments)

    async def until_ready(self, sock: Any, *, to_write: bool) -> None:
        watch = self._selector.modify if self._selector.get_map() else self._selector.register
        watch(sock, EVENT_READ | (EVENT_WRITE if to_write else 0))
        self._to_write = to_write
        if _has_decrypted(sock):
            await asyncio.sleep(0)
        elif self._loop_watches:
            timer = self._loop.call_later(WAKE_EVERY_S, self._ready.set)
            self._ready.clear()
            await self._ready.wait()
            timer.cancel()
        else:
            await self.on_thread(self._selector.select, WAKE_EVERY_S)

    def finish(self, close_socket: Callable[[], None]) -> None:
        if self._loop_watches:
            self._loop.remove_reader(self._selector.fileno())
        # On the thread, which may still be connecting or waiting.
        self._thread.submit(self._selector.close)
        self._thread.submit(close_socket)
        self._thread.shutdown(wait=False)

    def _on_ready(self) -> None:
        # Waking the session's task would cost each message two more turns of the loop.
        if self._to_write or not self._take_turn():
            self._ready.set()


def _has_decrypted(sock: Any) -> bool:
    """What is already decrypted does not show on the socket."""
    return isinstance(sock, ssl.SSLSocket) and bool(sock.pending())


def _turn_off_nagle(_client: Client, _: object, sock: Any) -> None:
    """It would hold a small message back for up to 40 ms."""
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

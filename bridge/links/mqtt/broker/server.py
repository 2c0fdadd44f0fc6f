"""The broker's door: who gets in, and for how long."""

import asyncio
import secrets
from collections.abc import Callable, Mapping

import structlog
from amqtt.adapters import BufferReader
from amqtt.mqtt.connack import NOT_AUTHORIZED, UNACCEPTABLE_PROTOCOL_VERSION, ConnackPacket
from amqtt.mqtt.connect import ConnectPacket

from bridge.errors import BadInput
from bridge.links.mqtt.access import BRIDGE_USER, Login
from bridge.links.mqtt.address import BrokerAddress, explain_bind_error
from bridge.links.mqtt.broker.connection import LIMITS, Connection, Limits
from bridge.links.mqtt.broker.sessions import Sessions
from bridge.links.network import reached_at

# Room for 500 boards, yet under the 1,024 descriptors that select(), in paho and pyserial, can watch.
MAX_CONNECTIONS = 700
LOGIN_WITHIN_S = 5.0
RECHECK_EVERY_S = 2.0
KEEPALIVE_GRACE = 1.5  # MQTT 3.1.1, section 3.1.2.10
MQTT_3_1_1 = ("MQTT", 4)
# A name that we never gave out may be a password typed in the wrong box, so it is not repeated.
STRANGER = "(unknown login)"

log = structlog.get_logger()


class EmbeddedBroker:
    """`passwords` is asked again as the broker runs, so a login can be added or replaced at any time."""

    def __init__(self, host: str, port: int, passwords: Callable[[], Mapping[str, str]]) -> None:
        self.port = port
        self.trouble: dict[str, str] = {}
        self._host, self._passwords = host, passwords
        self._known: Mapping[str, str] = {}
        self._own_login = Login(BRIDGE_USER, secrets.token_hex(16))
        # In order of arrival, each with the password that let it in.
        self._connections: dict[Connection, str | None] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._server: asyncio.Server | None = None

    @property
    def address(self) -> BrokerAddress:
        """For the daemon's own client, with a login that is never stored."""
        return BrokerAddress(reached_at(self._host), self.port, self._own_login)

    async def start(self) -> None:
        self._known = self._passwords()
        self._sessions = Sessions(self._note)
        await self._sessions.amqtt.start()
        try:
            self._server = await asyncio.start_server(self._accept, self._host, self.port, backlog=MAX_CONNECTIONS)
        except OSError as error:
            await self._sessions.amqtt.shutdown()
            raise BadInput(explain_bind_error(self._host, self.port, error)) from None
        self.port = self._server.sockets[0].getsockname()[1]
        self._rechecking = asyncio.create_task(self._keep_rechecking())

    async def stop(self) -> None:
        if server := self._server:
            self._server = None
            server.close()
            self._rechecking.cancel()
            for connection in self._connections:
                connection.cut_off()
            await asyncio.wait([self._rechecking, *self._tasks])
            await self._sessions.amqtt.shutdown()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        present = [connection for connection in self._connections if not connection.closed.done()]
        newcomer = Connection(reader, writer)
        if len(present) >= MAX_CONNECTIONS:
            # Idle strangers must not keep a board out.
            next((connection for connection in present if not connection.username), newcomer).cut_off()
        self._connections[newcomer] = None
        task = asyncio.create_task(self._serve(newcomer))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, connection: Connection) -> None:
        try:
            if self._server and await self._log_in(connection):
                await self._sessions.serve(connection)
        finally:
            connection.cut_off()
            del self._connections[connection]
        if connection.username and connection.problem:
            self._note(connection.username, connection.problem)

    async def _log_in(self, connection: Connection) -> bool:
        connection.silence_s = LOGIN_WITHIN_S
        try:
            connect = await ConnectPacket.from_stream(BufferReader(await connection.next_packet()))
        except Exception:  # amqtt's parser raises many kinds
            return False
        if (connect.proto_name, connect.proto_level) != MQTT_3_1_1:
            self._note(STRANGER, "a client asked for another version of MQTT: set it to 3.1.1")
            return _refuse(connection, UNACCEPTABLE_PROTOCOL_VERSION)
        username, password = connect.username or "", connect.password or ""
        self._reload()
        if not self._admits(username, password):
            who = username if username in self._known else STRANGER
            self._note(who, "its login was refused: give it the one that `tankbridge credentials` prints")
            return _refuse(connection, NOT_AUTHORIZED)
        connection.client_id, connection.limits = connect.client_id or "", LIMITS.get(username, Limits())
        connection.silence_s = connect.keep_alive * KEEPALIVE_GRACE or None
        self._make_way(username, connection)
        connection.username, self._connections[connection] = username, password
        self.trouble.pop(username, None)
        return True

    def _make_way(self, username: str, newcomer: Connection) -> None:
        """A client takes over from one with its id, and from the oldest past the limit, but only within its login."""
        others = [other for other in self._connections if other.username == username and not other.closed.done()]
        same_id = [other for other in others if other.client_id == newcomer.client_id]
        for other in same_id or others[: max(0, len(others) + 1 - newcomer.limits.connections)]:
            other.cut_off()

    def _admits(self, username: str, password: str) -> bool:
        # Passwords are 128 random bits, so a slow hash would only stall the loop.
        expected = self._own_login.password if username == BRIDGE_USER else self._known.get(username)
        return secrets.compare_digest(password.encode(), (expected or "").encode()) and bool(expected)

    def _reload(self) -> None:
        try:
            self._known = self._passwords()
        except (BadInput, OSError) as error:
            # The logins last read stay good: a failing disk must not cut off the emergency stop.
            self._note(STRANGER, str(error))

    async def _keep_rechecking(self) -> None:
        while True:
            await asyncio.sleep(RECHECK_EVERY_S)
            self._reload()
            for connection, password in self._connections.items():
                if password is not None and not self._admits(connection.username, password):
                    connection.cut_off("its password was replaced, and it was disconnected")

    def _note(self, username: str, problem: str) -> None:
        if self.trouble.get(username) != problem:
            self.trouble[username] = problem
            log.warning("MQTT client in trouble", login=username, problem=problem)


def _refuse(connection: Connection, code: int) -> bool:
    connection.write(ConnackPacket.build(0, code).to_bytes())
    return False

"""amqtt speaks MQTT with each client that has logged in, and asks the router through its plugin hooks."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from amqtt.broker import Broker
from amqtt.contexts import Action, BaseContext
from amqtt.mqtt.connect import ConnectPacket, ConnectPayload, ConnectVariableHeader
from amqtt.plugins.base import BaseAuthPlugin, BaseTopicPlugin
from amqtt.session import Session

from bridge.links.mqtt.broker import workarounds
from bridge.links.mqtt.broker.connection import Connection
from bridge.links.mqtt.broker.router import Router

LISTENER = "default"


class Sessions:
    def __init__(self, complain: Callable[[str, str], None]) -> None:
        self.router = Router(complain)
        self.connections: dict[str | None, Connection] = {}
        listeners = {LISTENER: {"type": "external", "bind": ""}}
        self.amqtt: Broker = workarounds.Qos0Broker(
            {"listeners": listeners, "plugins": {f"{__name__}.{Hooks.__name__}": {"sessions": self}}}
        )

    async def serve(self, connection: Connection) -> None:
        """Returns when the connection closes."""
        # amqtt is shown a clean session with no will, under an id that no other client can name.
        session_id = secrets.token_hex(8)
        header = ConnectVariableHeader(ConnectVariableHeader.CLEAN_SESSION_FLAG)
        connection.replay(ConnectPacket(None, header, ConnectPayload(session_id)).to_bytes())
        self.connections[session_id] = connection
        connection.on_message = partial(self.router.pass_on, connection)
        talk = asyncio.create_task(self.amqtt.external_connected(connection, connection, LISTENER))
        talk.add_done_callback(lambda _: connection.cut_off())
        try:
            await asyncio.shield(connection.closed)
        finally:
            talk.cancel()
            await asyncio.gather(talk, return_exceptions=True)
            await workarounds.end_session(self.amqtt, session_id)
            self.router.forget(self.connections.pop(session_id))


class Hooks(BaseAuthPlugin, BaseTopicPlugin):
    """amqtt calls each of these in a task of its own, by when the client may have gone."""

    @dataclass
    class Config:
        sessions: Any

    def __init__(self, context: BaseContext) -> None:
        super().__init__(context)
        self._sessions: Sessions = self.config.sessions

    async def authenticate(self, *, session: Session) -> bool:
        """The password has been checked by now."""
        if connection := self._sessions.connections.get(session.client_id):
            workarounds.bound_queues(session, connection)
        return connection is not None

    async def topic_filtering(
        self, *, session: Session | None = None, topic: str | None = None, action: Action | None = None
    ) -> bool:
        """Asked only about subscriptions, since every message goes straight to the router."""
        connection = self._sessions.connections.get(session.client_id) if session else None
        return bool(connection and topic and self._sessions.router.subscribe(connection, topic))

    async def on_broker_client_subscribed(self, client_id: str, topic: str, qos: int) -> None:
        if connection := self._sessions.connections.get(client_id):
            self._sessions.router.send_retained(connection, topic)

    async def on_broker_client_unsubscribed(self, client_id: str, topic: str) -> None:
        if connection := self._sessions.connections.get(client_id):
            self._sessions.router.unsubscribe(connection, topic)
        workarounds.drop_unused_filter(self._sessions.amqtt, topic)

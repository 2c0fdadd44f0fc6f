"""Who hears which message. Delivery is at once and at QoS 0, so nothing queues. Only the bridge's presence is kept."""

from collections.abc import Callable

from amqtt.mqtt.publish import PublishPacket

from bridge.links.mqtt.access import PRESENCE_TOPIC, grants, overlap
from bridge.links.mqtt.broker.connection import Connection

MAX_SUBSCRIPTIONS = 64


class Router:
    def __init__(self, complain: Callable[[str, str], None]) -> None:
        """`complain` is given a login, and what it did wrong."""
        self._complain = complain
        self._filters: dict[Connection, set[str]] = {}
        self._subscribers: dict[str, set[Connection]] = {}
        # Only these few have to be matched against each message. A board's filter is its topic, and is looked up.
        self._wild_filters: set[str] = set()
        self._presence: bytes | None = None

    def subscribe(self, client: Connection, topic_filter: str) -> bool:
        """A wide filter is allowed, and gets just what its client may read."""
        filters = self._filters.setdefault(client, set())
        if not _may_read(client, topic_filter):
            self._deny(client, "subscribed to a topic that it may not read", grants(client.username).read)
            return False
        if len(filters | {topic_filter}) > MAX_SUBSCRIPTIONS:
            return False
        filters.add(topic_filter)
        self._subscribers.setdefault(topic_filter, set()).add(client)
        if _is_wild(topic_filter):
            self._wild_filters.add(topic_filter)
        return True

    def unsubscribe(self, client: Connection, topic_filter: str) -> None:
        if topic_filter in self._filters.get(client, ()):
            self._filters[client].remove(topic_filter)
            self._subscribers[topic_filter].remove(client)
            if not self._subscribers[topic_filter]:
                del self._subscribers[topic_filter]
                self._wild_filters.discard(topic_filter)

    def forget(self, client: Connection) -> None:
        for topic_filter in list(self._filters.get(client, ())):
            self.unsubscribe(client, topic_filter)
        self._filters.pop(client, None)

    def send_retained(self, client: Connection, topic_filter: str) -> None:
        if self._presence and overlap(PRESENCE_TOPIC, topic_filter) and _may_read(client, PRESENCE_TOPIC):
            client.write(PublishPacket.build(PRESENCE_TOPIC, self._presence, None, False, 0, True).to_bytes())

    def pass_on(self, sender: Connection, topic: str, payload: bytes) -> None:
        if _is_wild(topic) or not _within(topic, grants(sender.username).write):
            self._deny(sender, "published on a topic that is not its own", grants(sender.username).write)
            return
        if topic == PRESENCE_TOPIC:
            self._presence = payload
        matching = [topic, *(wild for wild in self._wild_filters if overlap(topic, wild))]
        readers = {client for one in matching for client in self._subscribers.get(one, ()) if _may_read(client, topic)}
        packet = PublishPacket.build(topic, payload, None, False, 0, False).to_bytes() if readers else b""
        for reader in readers:
            reader.write(packet)

    def _deny(self, client: Connection, deed: str, topics: tuple[str, ...]) -> None:
        if deed not in client.denied:
            client.denied.add(deed)
            self._complain(client.username, f"it {deed}: use {' or '.join(topics) or 'the login of a board'}")


def _may_read(client: Connection, topic: str) -> bool:
    return _within(topic, grants(client.username).read)


def _within(topic: str, filters: tuple[str, ...]) -> bool:
    return topic in filters or any(overlap(topic, topic_filter) for topic_filter in filters)


def _is_wild(topic: str) -> bool:
    return "+" in topic or "#" in topic

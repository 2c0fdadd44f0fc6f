"""The MQTT topics, and who may use which. The embedded broker and Mosquitto's ACL file both follow `grants`."""

from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

# A board logs in under its own name. These two hold a dot, so that no board can be called the same.
BRIDGE_USER = "tankbridge.bridge"
READER_USER = "tankbridge.reader"

LOG_TOPIC = "tankbridge/log"
MATCH_TOPIC = "tankbridge/match"
PRESENCE_TOPIC = "tankbridge/bridge"


@dataclass(frozen=True)
class Login:
    username: str
    password: str = field(repr=False)


class Grants(NamedTuple):
    """Topic filters."""

    read: tuple[str, ...]
    write: tuple[str, ...]


def up_topic(board: str) -> str:
    return f"tankbridge/boards/{board}/up"


def down_topic(board: str) -> str:
    return f"tankbridge/boards/{board}/down"


PROBE_TOPICS = (up_topic(BRIDGE_USER), down_topic(BRIDGE_USER))


def vehicle_topic(vehicle: str) -> str:
    return f"tankbridge/vehicles/{vehicle}"


def board_of(topic: str) -> str:
    return topic.split("/")[2]


def grants(username: str) -> Grants:
    news = (LOG_TOPIC, MATCH_TOPIC, vehicle_topic("+"), PRESENCE_TOPIC)
    if username == BRIDGE_USER:
        return Grants(
            read=(up_topic("+"), down_topic(BRIDGE_USER), PRESENCE_TOPIC),
            write=(down_topic("+"), up_topic(BRIDGE_USER), *news),
        )
    if username == READER_USER:
        return Grants(read=news, write=())
    return Grants(read=(down_topic(username),), write=(up_topic(username),))


def overlap(one: str, other: str) -> bool:
    """Whether some topic matches both filters. A topic is a filter that matches only itself."""
    for mine, theirs in zip_longest(one.split("/"), other.split("/")):
        if "#" in (mine, theirs):
            return True
        if mine is None or theirs is None or (mine != theirs and "+" not in (mine, theirs)):
            return False
    return True

"""Every kind of event by name: reading a command, and the form in which an event is stored."""

import json
import re
from collections.abc import Iterator
from importlib import import_module
from pkgutil import walk_packages
from typing import Any

from bridge.errors import BadInput
from bridge.match import commands, observations, reports  # noqa: F401 - importing an event is what registers it
from bridge.match.facts import Command, Event
from bridge.schema import fold, quote, unknown, validate

MAX_ID_CHARS = 100
# A board's entries are BOARD/BOOT/SEQ, and those that the bridge makes have a '#'.
RESERVED_ID = re.compile(r"[a-z0-9_-]+/[a-z0-9_-]+/\d+|.*#.*", re.DOTALL)
COMPACT = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def _named(base: type[Event]) -> Iterator[tuple[str, type[Event]]]:
    for kind in base.__subclasses__():
        if "do" in vars(kind):
            yield kind.do, kind
        yield from _named(kind)


for _module in walk_packages(commands.__path__, f"{commands.__name__}."):
    import_module(_module.name)

EVENTS = dict(_named(Event))
COMMANDS = {do: kind for do, kind in EVENTS.items() if issubclass(kind, Command)}


def parse_command(data: object) -> tuple[str | None, Command]:
    """The id that the sender chose for the entry, if any, and the command."""
    if not isinstance(data, dict):
        raise BadInput(f'a command is a JSON object such as {{"do": "start"}}, not {quote(data)}')
    fields = dict(data)
    do, entry_id = fold(_take(fields, "do")), _take(fields, "id")
    if do is None:
        raise BadInput('do: is missing: name the command, as in {"do": "start"}')
    if not isinstance(do, str) or do not in COMMANDS:
        raise BadInput(f"do: {unknown('command', do, COMMANDS)}")
    entry_id = None if entry_id is None else _usable_as_id(entry_id)
    return entry_id, validate(COMMANDS[do], fields)


def event_fields(event: Event) -> dict[str, Any]:
    return {"do": event.do} | event.model_dump(mode="json", exclude_defaults=True)


def event_from(fields: dict[str, Any]) -> Event:
    fields = dict(fields)
    if not isinstance(do := fields.pop("do", None), str) or do not in EVENTS:
        raise BadInput(unknown("event", do, EVENTS))
    return validate(EVENTS[do], fields)


def dump_event(event: Event) -> str:
    return COMPACT.encode(event_fields(event))


def load_event(stored: str) -> Event:
    return event_from(json.loads(stored))


def _take(fields: dict[Any, Any], name: str) -> Any:
    return fields.pop(next((key for key in fields if fold(key) == name), name), None)


def _usable_as_id(entry_id: object) -> str:
    if not isinstance(entry_id, str) or not 0 < len(entry_id.strip()) <= MAX_ID_CHARS or not entry_id.isprintable():
        raise BadInput(f"id: should be text of 1 to {MAX_ID_CHARS} printable characters, not {quote(entry_id)}")
    if RESERVED_ID.fullmatch(entry_id.strip()):
        raise BadInput(f"id: {quote(entry_id)} has a '#' or the form BOARD/BOOT/SEQ, which are reserved: use another")
    return entry_id.strip()

"""The referee's commands."""

import sys

from aiohttp import web
from pydantic import Field
from typing_extensions import TypedDict

from bridge.app.emergency_stop import HaltNotStored
from bridge.app.readings import Readings
from bridge.app.rulings import Given, Previewed, previewed
from bridge.app.seen import SEEN_PATTERN, Seen
from bridge.club.naming import in_entry, in_vehicles
from bridge.engine.commands import Halt
from bridge.engine.facts import Command
from bridge.engine.views import entry_view
from bridge.i18n import line
from bridge.rulesets.views import state_view
from bridge.schema import fold
from bridge.web.api import Routes
from bridge.web.http import DAEMON, Failure, MatchQuery, language_of, read_json, read_query, reply

routes = Routes()


class PreviewQuery(MatchQuery):
    at_ms: int | None = Field(None, description="When it happened, on the clock of an entry's `at_ms`, if not now.")


class CommandQuery(PreviewQuery):
    seen: str | None = Field(
        None,
        pattern=SEEN_PATTERN,
        description="That of the state which it was made from. It is refused if it no longer fits.",
    )


class Accepted(TypedDict):
    id: str


@routes.post("/api/commands", body=Command, query=CommandQuery, reply=Accepted)
async def command(request: web.Request) -> web.Response:
    """Gives a command, and answers once its entry is on disk and in the state."""
    query, data = read_query(request, CommandQuery), await read_json(request)
    seen = Seen.parse(query.seen) if query.seen else None
    daemon = request.app[DAEMON]
    # The emergency stop is the field's, whichever match its sender is looking at.
    if query.match and not any(fold(key) == "do" and fold(value) == Halt.do for key, value in data.items()):
        if not daemon.reader.is_open(query.match):
            return reply(Accepted(id=await daemon.past_commands.give(query.match, Given(data, seen, query.at_ms))))
        seen = seen or Seen(daemon.current.number, sys.maxsize)  # another may open before its turn comes
    try:
        entry_id = await daemon.commands.give(data, seen=seen, at_ms=query.at_ms, sender_waits=lambda: _waits(request))
    except HaltNotStored as trouble:
        raise Failure(503, line("http.halt_unstored", cause=str(trouble))) from None
    return reply(Accepted(id=entry_id))


def _waits(request: web.Request) -> bool:
    return request.transport is not None and not request.transport.is_closing()


@routes.post("/api/preview", body=Command, query=PreviewQuery, reply=Previewed)
async def preview(request: web.Request) -> web.Response:
    """The state after a command and the first entries that it would change, or its refusal. Nothing is stored."""
    query, data = read_query(request, PreviewQuery), await read_json(request)
    daemon, language = request.app[DAEMON], language_of(request)
    if not daemon.reader.is_in_memory(query.match):
        given = Given(data, at_ms=query.at_ms)
        return reply(await daemon.reader.read(True, Readings.preview, query.key, given, language))
    _, match, changed = await daemon.commands.preview(data, query.at_ms)
    now_ms, names = daemon.now_ms(), daemon.club.name_of
    state = in_vehicles(state_view(match, now_ms, daemon.fleet.boards.readings(now_ms), referee=True), names)
    return reply(previewed(state, changed, lambda entry: in_entry(entry_view(entry, language), names)))

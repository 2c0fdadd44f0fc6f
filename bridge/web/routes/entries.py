"""The log, and one entry in full for a dispute."""

from aiohttp import web
from pydantic import Field

from bridge.app import logbook
from bridge.app.logbook import Dossier, LogPage, Search
from bridge.app.readings import Readings
from bridge.schema import Name
from bridge.web.api import Routes
from bridge.web.http import DAEMON, MatchQuery, audience_of, read_query, reply

routes = Routes()


class LogQuery(MatchQuery):
    before: str | None = Field(None, description="Start below this entry: the `next` of the page before.")
    limit: int = Field(100, ge=1, le=1_000)
    vehicle: Name | None = Field(None, description="Only entries about this vehicle.")
    kind: str | None = Field(None, description="Only entries of these kinds, separated by commas.")
    without: str | None = Field(None, description="Leave out entries of these kinds, separated by commas.")


class EntryQuery(MatchQuery):
    id: str = Field(description="The entry's id.")


@routes.get("/api/log", reply=LogPage, query=LogQuery)
async def log(request: web.Request) -> web.Response:
    """The log, from the newest entry back."""
    query, audience, daemon = read_query(request, LogQuery), audience_of(request), request.app[DAEMON]
    search = Search(query.before, query.limit, query.vehicle, _kinds(query.kind), _kinds(query.without))
    if daemon.reader.is_in_memory(query.match) and logbook.is_quick(daemon.match, search, audience):
        return reply(logbook.page_of_match(daemon.match, search, audience, daemon.club.name_of))
    return reply(await daemon.reader.read(audience.referee, Readings.log, query.key, search, audience))


@routes.get("/api/entry", reply=Dossier, query=EntryQuery)
async def entry(request: web.Request) -> web.Response:
    """An entry, the corrections that stand on it, the entries that it names, and the JSON Schema of what can change."""
    query, audience, daemon = read_query(request, EntryQuery), audience_of(request), request.app[DAEMON]
    if daemon.reader.is_in_memory(query.match):
        seen = str(daemon.current.seen)
        return reply(logbook.dossier_of_match(daemon.match, query.id, audience, seen, daemon.club.name_of))
    return reply(await daemon.reader.read(audience.referee, Readings.entry, query.key, query.id, audience))


def _kinds(listed: str | None) -> frozenset[str]:
    return frozenset(kind.strip() for kind in listed.lower().split(",")) if listed else frozenset()

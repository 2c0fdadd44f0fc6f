"""Results, replays and exports, of the match in play (`current`) and of past ones."""

from typing import Literal

from aiohttp import web
from pydantic import Field
from typing_extensions import TypedDict

from bridge.app.readings import Readings, Replay
from bridge.errors import BadInput
from bridge.exports.formats import FORMATS
from bridge.exports.portable import MAX_BYTES
from bridge.rulesets.views import Results, Summary
from bridge.schema import Strict, Text
from bridge.web.api import Routes
from bridge.web.http import DAEMON, attachment, audience_of, read_body, read_query, reply
from bridge.web.turnstile import TURNSTILE

routes = Routes()


class MatchList(TypedDict):
    matches: dict[str, Summary]
    unreadable: list[str]


class ReplayQuery(Strict):
    moment: int = Field(ge=0, description="From 0, the start, to below the `moments` of the results.")


class ExportQuery(Strict):
    format: Literal["csv", "json", "html"] = "json"


class ImportQuery(Strict):
    name: Text = Field("the file", description="What an error calls the file.")


class Imported(TypedDict):
    match: str


@routes.get("/api/matches", reply=MatchList)
async def matches(request: web.Request) -> web.Response:
    """Every match by key: the journal's numbers, and `import-...` for those that were imported."""
    found = await request.app[DAEMON].reader.summaries(referee=audience_of(request).referee)
    readable = {key: one for key, one in found.items() if not isinstance(one, BadInput)}
    return reply(MatchList(matches=readable, unreadable=[key for key in found if key not in readable]))


@routes.get("/api/matches/{match}/results", reply=Results)
async def match_results(request: web.Request) -> web.Response:
    """The winner, the score over time, hits by zone, and each vehicle's accuracy and battery curve."""
    key, referee = request.match_info["match"], audience_of(request).referee
    body = await request.app[DAEMON].reader.read(referee, Readings.results, key, referee)
    return web.Response(body=body, content_type="application/json")


@routes.get("/api/matches/{match}/replay", reply=Replay, query=ReplayQuery)
async def replay(request: web.Request) -> web.Response:
    """One of the entries that took effect, and the field as it left it, under today's rules.

    `differs` says that those do not give the match's record, from which its results and exports come.
    """
    moment, audience = read_query(request, ReplayQuery).moment, audience_of(request)
    key, reader = request.match_info["match"], request.app[DAEMON].reader
    return reply(await reader.read(audience.referee, Readings.replay, key, moment, audience))


@routes.get("/api/matches/{match}/export", reply="application/octet-stream", query=ExportQuery)
async def export(request: web.Request) -> web.StreamResponse:
    """The match as a file. Only the referee's JSON holds the facts that an import needs."""
    extension, audience = read_query(request, ExportQuery).format, audience_of(request)
    key, reader = request.match_info["match"], request.app[DAEMON].reader
    async with reader.seat(audience.referee, Readings.export, key, extension, audience) as (name, content):
        response = web.StreamResponse(headers=attachment(FORMATS[extension].media_type, name, extension))
        return await request.app[TURNSTILE].send(request, response, content)


@routes.post("/api/imports", body="application/json", query=ImportQuery, reply=Imported)
async def import_match(request: web.Request) -> web.Response:
    """Adds an exported match to the past matches."""
    name, raw = read_query(request, ImportQuery).name, await read_body(request, MAX_BYTES)
    key = await request.app[DAEMON].reader.add_import(raw, name)
    await request.app[DAEMON].club.refresh()  # it may bring drivers, and a mark
    request.app[DAEMON].backups.soon()
    return reply(Imported(match=key))

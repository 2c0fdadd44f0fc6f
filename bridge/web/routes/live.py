"""The match as it stands, for anyone to read."""

import asyncio
from contextlib import suppress

from aiohttp import web
from pydantic import Field
from typing_extensions import TypedDict

from bridge.app import views
from bridge.app.readings import Readings
from bridge.i18n import line
from bridge.schema import Strict
from bridge.web.api import Routes
from bridge.web.guard import GUARD
from bridge.web.http import DAEMON, REFEREE, Failure, MatchQuery, audience_of, read_query, reply
from bridge.web.streams import MAX_PAGES, STREAMS, Page

routes = Routes()

TOKEN_CHECK_S = 1.0


class Health(TypedDict):
    ready: bool


class StreamQuery(Strict):
    after: str | None = Field(None, description="Stands in for `Last-Event-ID`.")


@routes.get("/healthz", reply=Health)
async def health(_: web.Request) -> web.Response:
    """Answers once the daemon is ready."""
    return reply(Health(ready=True))


@routes.get("/api/state", reply=views.BridgeStateView, query=MatchQuery)
async def state(request: web.Request) -> web.Response:
    """The match, its vehicles and open questions, and the boards, links and alerts. A past match has no boards."""
    key, audience, daemon = request.query.get("match", ""), audience_of(request), request.app[DAEMON]
    if daemon.reader.is_open(key):
        return reply(views.state(daemon, audience))
    past = await daemon.reader.read(audience.referee, Readings.state, key, audience.referee)
    own = {"boards": {}, "practice": daemon.club.club.is_practice(past["match"])}
    return reply({**views.equipment(daemon, audience, daemon.now_ms()), **own, **past})


@routes.get("/api/stream", reply="text/event-stream", query=StreamQuery)
async def stream(request: web.Request) -> web.StreamResponse:
    """Server-sent events: `state`, `entry`, `reset` and `ping`. `Last-Event-ID` resumes."""
    streams, after = request.app[STREAMS], read_query(request, StreamQuery).after
    if len(streams) >= MAX_PAGES and not audience_of(request).referee:
        raise Failure(503, line("http.too_many_pages", limit=MAX_PAGES))
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"})
    with streams.open(audience_of(request), request.headers.get("Last-Event-ID", after)) as page:
        await response.prepare(request)
        sending = asyncio.create_task(_send(page, response))
        try:
            await _until_dismissed(page, request)
        finally:
            sending.cancel()
    # Closing would wait for a stalled reader to take what is buffered.
    if request.transport and request.transport.get_write_buffer_size():
        request.transport.abort()
    return response


async def _until_dismissed(page: Page, request: web.Request) -> None:
    """The referee's stream also ends once its token has been replaced."""
    while not page.dismissed.is_set() and request[REFEREE] == request.app[GUARD].is_referee(request):
        with suppress(TimeoutError):
            await asyncio.wait_for(page.dismissed.wait(), TOKEN_CHECK_S)


async def _send(page: Page, response: web.StreamResponse) -> None:
    with suppress(ConnectionError):
        while True:
            await response.write(await page.take())
    page.dismissed.set()

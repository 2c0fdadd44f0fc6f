"""Starting a battle after a countdown."""

from aiohttp import web
from pydantic import Field
from typing_extensions import TypedDict

from bridge.app.seen import SEEN_PATTERN, Seen
from bridge.schema import Strict, validate
from bridge.web.api import Routes
from bridge.web.http import DAEMON, read_json, read_query, reply
from bridge.web.routes.commands import Accepted

routes = Routes()


class CountdownOrder(Strict):
    seconds: int = Field(5, ge=1, le=600, strict=True)
    id: str | None = Field(None, description="That of the `start` to come. Sent again, it changes nothing.")


class CountdownQuery(Strict):
    seen: str | None = Field(None, pattern=SEEN_PATTERN, description="As for a command.")


class Cancelled(TypedDict):
    cancelled: bool


@routes.post("/api/countdown", body=CountdownOrder, query=CountdownQuery, reply=Accepted)
async def begin_countdown(request: web.Request) -> web.Response:
    """Counts down on every screen, and then gives `start`. It answers at once."""
    seen, order = read_query(request, CountdownQuery).seen, validate(CountdownOrder, await read_json(request))
    entry_id = request.app[DAEMON].countdown.begin(order.seconds, order.id, Seen.parse(seen) if seen else None)
    return reply(Accepted(id=entry_id))


@routes.post("/api/countdown/cancel", reply=Cancelled)
async def cancel_countdown(request: web.Request) -> web.Response:
    """Calls off any countdown. It is refused once the battle has started."""
    request.app[DAEMON].countdown.cancel()
    return reply(Cancelled(cancelled=True))

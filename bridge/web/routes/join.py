"""Links and QR codes that bring another phone in."""

from urllib.parse import quote

import segno
from aiohttp import web
from pydantic import Field
from typing_extensions import TypedDict

from bridge.links.network import is_loopback, lan_addresses
from bridge.schema import Name, Strict
from bridge.web.api import Routes
from bridge.web.http import DAEMON, audience_of, read_query, reply

routes = Routes()


class JoinQuery(Strict):
    vehicle: Name | None = Field(None, description="Send spectators to this vehicle's page, not to the scoreboard.")


class Invitation(TypedDict):
    url: str
    qr: str


class Invitations(TypedDict):
    reachable: bool
    spectator: Invitation
    drivers: Invitation  # where each picks their own name
    referee: Invitation | None


@routes.get("/api/join", reply=Invitations, query=JoinQuery)
async def join(request: web.Request) -> web.Response:
    """Each link with its QR code, and whether other devices can reach it. The referee's needs the token."""
    vehicle, folder = read_query(request, JoinQuery).vehicle, request.app[DAEMON].folder
    origin, reachable = request.url.origin(), not is_loopback(request.url.host or "")
    if not reachable and request.app[DAEMON].lan and (addresses := lan_addresses()):
        origin, reachable = origin.with_host(addresses[0]), True
    page = f"vehicle/{quote(vehicle, safe='')}" if vehicle else "scoreboard"
    referee = _invite(f"{origin}/#token={quote(folder.token(), safe='')}") if audience_of(request).referee else None
    spectator, drivers = _invite(f"{origin}/#/{page}"), _invite(f"{origin}/#/driver")
    invitations = Invitations(reachable=reachable, spectator=spectator, drivers=drivers, referee=referee)
    return reply(invitations, headers={"Cache-Control": "no-store"})


def _invite(url: str) -> Invitation:
    return Invitation(url=url, qr=segno.make_qr(url, error="m").svg_data_uri(scale=8, border=3, light="#fff"))

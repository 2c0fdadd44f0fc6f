"""The standings, for anyone to read."""

import asyncio
from typing import Literal

from aiohttp import web
from pydantic import Field

from bridge.club.calendar import period_named
from bridge.club.standings import Standings
from bridge.exports.standings import STANDINGS_FORMATS, title_of
from bridge.schema import Strict
from bridge.web.api import Routes
from bridge.web.http import DAEMON, REFEREE, attachment, language_of, read_query, reply

routes = Routes()


class StandingsQuery(Strict):
    day: str | None = Field(None, description="Such as `2026-05-17`, or `today`.")
    season: str | None = Field(None, description="The year in which it began, or `current`.")


class StandingsExportQuery(StandingsQuery):
    format: Literal["csv", "html"] = "csv"


@routes.get("/api/standings", reply=Standings, query=StandingsQuery)
async def standings(request: web.Request) -> web.Response:
    """Drivers and tanks, best first, over every match that has ended unless a day or a season is named."""
    return reply(await _standings(request, read_query(request, StandingsQuery)))


@routes.get("/api/standings/export", reply="application/octet-stream", query=StandingsExportQuery)
async def export_standings(request: web.Request) -> web.Response:
    """The standings as a spreadsheet, or as a page to print with a chart."""
    query, language = read_query(request, StandingsExportQuery), language_of(request)
    found, form = await _standings(request, query), STANDINGS_FORMATS[query.format]
    headers = attachment(form.media_type, title_of(found, language), query.format)
    return web.Response(body=await asyncio.to_thread(form.write, found, language), headers=headers)


async def _standings(request: web.Request, query: StandingsQuery) -> Standings:
    daemon = request.app[DAEMON]
    period = period_named(query.day, query.season, daemon.club.today(), daemon.club.club.scoring.season_starts)
    return await daemon.club_day.standings(period, referee=request[REFEREE])

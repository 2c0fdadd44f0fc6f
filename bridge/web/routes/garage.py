"""The garage: the club's drivers and their tanks. Each change answers with the whole club."""

import asyncio
from typing import Literal

from aiohttp import web
from pydantic import Field

from bridge.app.readings import Readings
from bridge.club.drivers import DriverName
from bridge.club.garage import Choices, TankForm
from bridge.club.spreadsheet import GarageImport
from bridge.exports.garage import GARAGE_FORMATS
from bridge.files.sheets import MAX_XLSX_BYTES
from bridge.schema import Strict, Text
from bridge.web.api import Routes
from bridge.web.http import DAEMON, attachment, language_of, read_body, read_json, read_query, reply
from bridge.web.routes.club import ClubReply, changed, read_form

routes = Routes()


class Merge(Strict):
    into: Text = Field(description="The id or the name of the driver who stays.")


class ListQuery(Strict):
    name: Text = Field("the file", min_length=1, description="What an error calls the file.")
    preview: bool = Field(False, description="Say what would change, and change nothing.")


class GarageExportQuery(Strict):
    format: Literal["csv", "xlsx"] = "csv"


@routes.post("/api/garage/vehicles", body=TankForm, reply=ClubReply)
async def put_vehicle(request: web.Request) -> web.Response:
    """Adds a tank, or replaces the one with that `id`."""
    given, latest = await read_json(request), request.app[DAEMON].match.state.setup
    return await changed(request, lambda club: club.put_tank(given, Choices.of(club.garage, latest)))


@routes.post("/api/garage/vehicles/{vehicle}/remove", reply=ClubReply)
async def remove_vehicle(request: web.Request) -> web.Response:
    """Takes a tank out of the garage. Its matches and its standings stay."""
    return await changed(request, lambda club: club.remove_tank(request.match_info["vehicle"]))


@routes.post("/api/garage/drivers", body=DriverName, reply=ClubReply)
async def add_driver(request: web.Request) -> web.Response:
    """Adds a driver who has no tank yet."""
    name = (await read_form(request, DriverName)).name
    return await changed(request, lambda club: club.drivers.add(name))


@routes.post("/api/garage/drivers/{driver}/rename", body=DriverName, reply=ClubReply)
async def rename_driver(request: web.Request) -> web.Response:
    """Renames a driver in every match. In a match file or a spreadsheet, the old name still means them."""
    driver, name = request.match_info["driver"], (await read_form(request, DriverName)).name
    return await changed(request, lambda club: club.drivers.rename(club.drivers.find(driver), name))


@routes.post("/api/garage/drivers/{driver}/merge", body=Merge, reply=ClubReply)
async def merge_drivers(request: web.Request) -> web.Response:
    """Gives a driver's matches and tanks to another, for good."""
    driver, into = request.match_info["driver"], (await read_form(request, Merge)).into
    return await changed(request, lambda club: club.merge_drivers(driver, into))


@routes.post("/api/garage/drivers/{driver}/erase", reply=ClubReply)
async def erase_driver(request: web.Request) -> web.Response:
    """Takes a driver's name out of every match, list and export, for good. Their tanks become the club's."""
    answer = await changed(request, lambda club: club.erase_driver(request.match_info["driver"]))
    await asyncio.shield(request.app[DAEMON].backups.flush())
    return answer


@routes.post("/api/garage/import", body="application/octet-stream", query=ListQuery, reply=GarageImport)
async def import_garage(request: web.Request) -> web.Response:
    """Reads the club's list, as CSV or XLSX. A file with a mistake changes nothing."""
    query, raw, daemon = read_query(request, ListQuery), await read_body(request, MAX_XLSX_BYTES), request.app[DAEMON]
    found = await daemon.reader.read(True, Readings.import_garage, raw, query.name, language_of(request), query.preview)
    await daemon.club.refresh()
    return reply(found)


@routes.get("/api/garage/export", reply="application/octet-stream", query=GarageExportQuery, access="referee")
async def export_garage(request: web.Request) -> web.Response:
    """The garage as a spreadsheet, which can be imported again."""
    extension, reader = read_query(request, GarageExportQuery).format, request.app[DAEMON].reader
    content = await reader.read(True, Readings.export_garage, extension, language_of(request))
    return web.Response(body=content, headers=attachment(GARAGE_FORMATS[extension].media_type, "garage", extension))

"""Each board's version, and updates over Wi-Fi."""

import asyncio
from typing import Any

from aiohttp import web
from pydantic import Field
from typing_extensions import TypedDict

from bridge.app.daemon import Daemon
from bridge.errors import BadInput, explained
from bridge.files import decode, parse_toml
from bridge.files.toml import MAX_TOML_BYTES
from bridge.i18n import say
from bridge.rulesets.common.terms import BoardName
from bridge.schema import Strict, Text, validate
from bridge.web.api import Routes
from bridge.web.http import DAEMON, language_of, read_body, read_json, read_query, reply
from bridge.workshop.changes import Change
from bridge.workshop.image import Age
from bridge.workshop.settings import BoardSettings
from bridge.workshop.update import Stage, Update

routes = Routes()


class UpdateView(TypedDict):
    stage: Stage
    percent: int  # of the files
    changes: list[str]
    problem: str | None


class KeptBoardView(TypedDict):
    fw: str | None
    age: Age
    obstacle: str | None  # why it cannot be updated now
    update: UpdateView | None  # its latest in this run


class FleetView(TypedDict):
    fw: str
    in_battle: bool
    boards: dict[str, KeptBoardView]


class UpdateOrder(Change):
    boards: list[BoardName] | None = Field(None, max_length=500, description="By default, all that can be updated.")


class UpdatesBegun(TypedDict):
    boards: list[str]


class SettingsQuery(Strict):
    name: Text = Field("settings file", description="What an error calls the file.")


@routes.get("/api/fleet", reply=FleetView, access="referee")
async def fleet(request: web.Request) -> web.Response:
    """The firmware that this bridge carries, each board's own, and how its update is going."""
    daemon, language = request.app[DAEMON], language_of(request)
    boards = {name: _board(daemon, name, language) for name in daemon.upkeep.boards()}
    return reply(FleetView(fw=daemon.upkeep.firmware.version, in_battle=daemon.upkeep.in_battle, boards=boards))


@routes.post("/api/fleet/update", body=UpdateOrder, reply=UpdatesBegun)
async def update(request: web.Request) -> web.Response:
    """Starts to give boards this bridge's firmware, and any change of settings. One that needs neither is left out."""
    order, daemon = validate(UpdateOrder, await read_json(request)), request.app[DAEMON]
    if order.settings and order.boards is None:
        raise BadInput(explained("wiring differs from tank to tank: name the boards that it is for", "wiring_for_all"))
    return reply(UpdatesBegun(boards=daemon.upkeep.begin(order.boards, order, daemon.now_ms())))


@routes.post("/api/fleet/from-toml", body="application/toml", query=SettingsQuery, reply=dict[str, Any])
async def from_toml(request: web.Request) -> web.Response:
    """A board's settings file as JSON, or every mistake in it with its line."""
    name, raw = read_query(request, SettingsQuery).name, await read_body(request, MAX_TOML_BYTES)
    settings = await asyncio.to_thread(lambda: parse_toml(decode(raw, name), BoardSettings, name))
    return reply(settings.model_dump(mode="json", exclude_none=True))


def _board(daemon: Daemon, name: str, language: str) -> KeptBoardView:
    upkeep = daemon.upkeep
    obstacle, latest = upkeep.obstacle(name, daemon.now_ms()), upkeep.updates.get(name)
    return {
        "fw": upkeep.version(name),
        "age": upkeep.age(name),
        "obstacle": say([obstacle], language) if obstacle else None,
        "update": _update(latest, language) if latest else None,
    }


def _update(latest: Update, language: str) -> UpdateView:
    problem = say([latest.problem], language) if latest.problem else None
    return {"stage": latest.stage, "percent": latest.percent, "changes": latest.changes, "problem": problem}

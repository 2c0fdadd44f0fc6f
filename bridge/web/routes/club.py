"""The club's day: who came, the deal, the next battle. Each change answers with the whole club."""

import asyncio
from collections.abc import Callable
from datetime import date
from typing import Annotated, Any

from aiohttp import web
from pydantic import Field, StrictBool

from bridge.club.battles import game_of
from bridge.club.club import Club, Dealing, Scoring
from bridge.club.views import ClubView, club_view
from bridge.errors import BadInput
from bridge.files import parse_json
from bridge.files.toml import MAX_TOML_BYTES
from bridge.schema import Folded, Model, Strict, Text, validate
from bridge.storage.journal.journal import key_of
from bridge.web.api import Routes
from bridge.web.http import DAEMON, MAX_BODY_BYTES, REFEREE, language_of, read_body, reply

routes = Routes()


class ClubReply(ClubView):
    match: int  # the one that is open
    game: dict[str, Any] | None  # for the referee: the match file, without vehicles, that the next deal is for


class Attendance(Strict):
    driver: Text | None = Field(None, min_length=1, description="An id or a name. Left out, everyone who has a tank.")
    came: StrictBool = True
    vehicle: Text | None = Field(None, description="Any tank of the garage that is free. By default their own.")


class Deal(Dealing):
    """What is left out stays as it was last time."""

    game: dict[str, Any] | None = Field(None, description="A match file whose game and rules to play. Not its units.")


class Move(Strict):
    driver: Text = Field(description="An id or a name.")
    side: Annotated[Text | None, Folded] = Field(description="null is the bench.")


class NextBattle(Strict):
    deal: StrictBool | None = Field(None, description="Left out, it deals unless a line-up is waiting to be played.")
    practice: StrictBool | None = None
    name: Text | None = None
    replaces: int | None = Field(None, description="Refuse unless this is the number of the open match.")


class Marking(Strict):
    """What is left out stays as it is."""

    practice: StrictBool = False
    day: date | None = Field(None, description="The day that it counts for. null is that on which it was opened.")


@routes.get("/api/club", reply=ClubReply)
async def club(request: web.Request) -> web.Response:
    """Who came today, and the side that each is on next. With the token, the garage too."""
    return await _whole_club(request)


@routes.post("/api/club/attendance", body=Attendance, reply=ClubReply)
async def attendance(request: web.Request) -> web.Response:
    """Says that a driver came today, or has left. Whoever comes after the deal is on the bench."""
    asked, today = await read_form(request, Attendance), request.app[DAEMON].club.today()
    if not asked.came:
        return await changed(request, lambda club: club.untick(today, asked.driver))
    if driver := asked.driver:
        return await changed(request, lambda club: club.tick(today, driver, asked.vehicle))
    if asked.vehicle:
        raise BadInput("driver: is missing: say who drives that vehicle")
    return await changed(request, lambda club: club.tick_everyone(today))


@routes.post("/api/club/deal", body=Deal, reply=ClubReply)
async def deal(request: web.Request) -> web.Response:
    """Chooses the bench, and deals the others into sides. No match is opened."""
    asked = await read_form(request, Deal, MAX_TOML_BYTES)
    await request.app[DAEMON].club_day.deal(asked.model_dump(exclude_unset=True, exclude={"game"}), asked.game)
    return await _whole_club(request)


@routes.post("/api/club/move", body=Move, reply=ClubReply)
async def move(request: web.Request) -> web.Response:
    """Moves a driver to another side of the line-up, or to the bench."""
    asked, today = await read_form(request, Move), request.app[DAEMON].club.today()
    return await changed(request, lambda club: club.move(today, asked.driver, asked.side))


@routes.post("/api/club/battle", body=NextBattle, reply=ClubReply)
async def battle(request: web.Request) -> web.Response:
    """Opens the line-up as the next match. One that was opened so and never started gives way to it."""
    asked = await read_form(request, NextBattle)
    await request.app[DAEMON].club_day.open_battle(**asked.model_dump(), language=language_of(request))
    return await _whole_club(request)


@routes.post("/api/club/matches/{match}", body=Marking, reply=ClubReply)
async def mark(request: web.Request) -> web.Response:
    """Marks any match as practice, which the standings leave out, or counts it for another day."""
    asked, key, daemon = await read_form(request, Marking), request.match_info["match"], request.app[DAEMON]
    number = daemon.current.number if daemon.reader.is_open(key) else await asyncio.to_thread(daemon.journal.find, key)
    return await changed(request, lambda club: club.mark(number, **asked.model_dump(exclude_unset=True)))


@routes.post("/api/club/scoring", body=Scoring, reply=ClubReply)
async def scoring(request: web.Request) -> web.Response:
    """Sets the points of the standings, for past matches too. What is left out stays as it is."""
    changes = (await read_form(request, Scoring)).model_dump(exclude_unset=True)

    def score(club: Club) -> None:
        club.scoring = club.scoring.model_copy(update=changes)

    return await changed(request, score)


async def read_form(request: web.Request, model: type[Model], max_bytes: int = MAX_BODY_BYTES) -> Model:
    """No body is an empty one."""
    return validate(model, parse_json(await read_body(request, max_bytes) or b"{}", "the body"))


async def changed(request: web.Request, edit: Callable[[Club], object]) -> web.Response:
    await request.app[DAEMON].club.change(edit)
    return await _whole_club(request)


async def _whole_club(request: web.Request) -> web.Response:
    daemon, referee = request.app[DAEMON], request[REFEREE]
    found, state, today = await daemon.club.refresh(), daemon.match.state, daemon.club.today()
    practice = [key_of(match) for match in found.marks if found.is_practice(match)]
    view, game = club_view(found, today, practice, state, referee=referee), None
    if referee:
        line_up = found.on(today).line_up
        game = (line_up and line_up.game) or await asyncio.to_thread(game_of, state.setup)
    return reply(ClubReply(**view, match=daemon.current.number, game=game))

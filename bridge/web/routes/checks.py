"""What the referee asks before acting: is the field ready, and would the rules allow this?"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from aiohttp import web
from pydantic import Field
from typing_extensions import TypedDict

from bridge.app.daemon import Daemon
from bridge.boards.roll import Board
from bridge.errors import BadInput, Refused
from bridge.i18n import Line, line, say
from bridge.rulesets.common.readiness import readiness
from bridge.rulesets.common.views import LinkState
from bridge.schema import Name, Strict, unknown, validate
from bridge.web.api import Routes
from bridge.web.http import DAEMON, Mistake, language_of, mistakes_in, read_json, reply

routes = Routes()


class ReadinessView(TypedDict):
    reasons: list[str]
    sensors: dict[str, dict[str, bool]]


class Retest(Strict):
    vehicle: Name


class Commands(Strict):
    commands: list[dict[str, Any]] = Field(max_length=100)


class Refusals(TypedDict):
    refusals: list[str | None]
    mistakes: list[list[Mistake]]


class _Equipment(NamedTuple):
    known: dict[str, Board]
    zones_shot: Mapping[str, Collection[str]]
    now_ms: int

    def link(self, board: str) -> LinkState:
        return self.known.get(board, Board()).link(self.now_ms)

    def zones(self, board: str) -> Iterable[str] | None:
        status = self.known.get(board, Board()).status
        return status.zones if status else None

    def shot(self, board: str) -> Collection[str]:
        return self.zones_shot.get(board, ())

    def has_twin(self, board: str) -> bool:
        return self.known.get(board, Board()).has_twin(self.now_ms)

    def is_clip_on(self, board: str) -> bool:
        status = self.known.get(board, Board()).status
        return status is not None and status.drive == "none"


@routes.get("/api/readiness", reply=ReadinessView, access="referee")
async def ready(request: web.Request) -> web.Response:
    """Every reason that the field is not ready, and by vehicle and zone whether each sensor has been shot."""
    daemon, language = request.app[DAEMON], language_of(request)
    shot = daemon.sensor_checks.shot(daemon.match) if daemon.match.state.phase == "setup" else {}
    boards = _Equipment(daemon.fleet.boards.known, shot, daemon.now_ms())
    found = readiness(daemon.match, boards, halted=daemon.fleet.halted)
    reasons = [say([one], language) for one in (*found.reasons, *_loose_ends(daemon, boards))]
    return reply(ReadinessView(reasons=reasons, sensors=found.sensors))


@routes.post("/api/readiness/retest", body=Retest, reply=ReadinessView)
async def retest(request: web.Request) -> web.StreamResponse:
    """Forgets the sensor checks of a vehicle's board, as after work on its wiring."""
    name, daemon = validate(Retest, await read_json(request)).vehicle, request.app[DAEMON]
    if (vehicle := daemon.match.state.vehicles.get(name)) is None:
        raise BadInput(unknown("vehicle", name, daemon.match.state.vehicles))
    if vehicle.spec.board:
        daemon.sensor_checks.forget(vehicle.spec.board)
    return await ready(request)


@routes.post("/api/check", body=Commands, reply=Refusals)
async def check(request: web.Request) -> web.Response:
    """For each command, why it would be refused now, or null. Nothing is stored."""
    asked, daemon = validate(Commands, await read_json(request)), request.app[DAEMON]
    found = [_refusal(daemon, command, language_of(request)) for command in asked.commands]
    return reply(Refusals(refusals=[text for text, _ in found], mistakes=[mistakes for _, mistakes in found]))


def _loose_ends(daemon: Daemon, boards: _Equipment) -> Iterator[Line]:
    """Boards that wait for a vehicle, and entries that an edit of the set-up has left without effect."""
    state = daemon.match.state
    if state.phase != "setup":
        return
    placed = {*state.boards, *(objective.board for objective in state.setup.objectives), *_benched_boards(daemon)}
    unbound = [board for board in boards.known if board not in placed and boards.link(board) == "up"]
    if unbound and len(state.boards) < len(state.vehicles):
        yield line("unready.unbound", boards=unbound, n=len(unbound))
    for entry in daemon.match.log():
        if entry.standing == "refused":
            yield line("unready.refused", do=entry.kind, why=entry.says[-1])


def _benched_boards(daemon: Daemon) -> list[str | None]:
    club = daemon.club.club
    day = club.on(daemon.club.today())
    if not day.line_up or day.line_up.status != "opened":
        return []
    return [club.garage[tank].board for driver, tank in day.players.items() if driver not in day.line_up.places]


def _refusal(daemon: Daemon, command: object, language: str) -> tuple[str | None, list[Mistake]]:
    try:
        daemon.commands.check(command)
    except Refused as refused:
        return say([refused.line], language), []
    except BadInput as error:
        return str(error), mistakes_in(error, language)
    return None, []

"""The club as JSON. The names here are public."""

import datetime
from collections.abc import Collection
from dataclasses import replace
from typing import Literal

from typing_extensions import TypedDict

from bridge.club.calendar import season_of
from bridge.club.club import Club, Dealing, Scoring
from bridge.club.day import Day, LineUp
from bridge.club.drivers import name_key
from bridge.rulesets.common.state import State

_Class = TypedDict("_Class", {"class": str | None})


class GarageVehicleView(_Class):
    id: str
    name: str
    driver: str | None
    driver_id: str | None
    model: str
    title: str
    board: str | None
    code: int | None
    battery: str | None


class DriverView(TypedDict):
    id: str
    name: str
    former_ids: list[str]  # of those who were merged into this one
    former_names: list[str]


class PlayerView(TypedDict):
    driver: str
    driver_id: str
    vehicle: str
    name: str  # the vehicle's
    title: str
    side: str | None  # None on the bench, or before the deal
    played: int
    sat_out: int


class LineUpView(TypedDict):
    status: Literal["dealt", "opened", "played"]
    ruleset: str
    sides: list[str]
    side_names: dict[str, str]
    free_for_all: bool
    strength: dict[str, int]


class GarageView(TypedDict):
    drivers: list[DriverView]
    vehicles: list[GarageVehicleView]


class ClubView(GarageView):
    revision: int
    date: datetime.date
    season: int
    scoring: Scoring
    dealing: Dealing
    players: list[PlayerView]
    line_up: LineUpView | None
    battles: int
    practice: list[str]  # the keys of matches


def garage_view(club: Club) -> GarageView:
    vehicles = [vehicle_view(club, tank_id) for tank_id in club.garage]
    vehicles.sort(key=lambda one: (not one["driver"], name_key(one["driver"] or "")))
    return GarageView(drivers=_drivers(club), vehicles=vehicles)


def vehicle_view(club: Club, tank_id: str) -> GarageVehicleView:
    tank = club.garage[tank_id]
    return {
        "id": tank_id,
        "name": tank.name,
        "driver": tank.driver and club.drivers.name_of(tank.driver),
        "driver_id": tank.driver,
        "model": tank.model,
        "title": tank.title,
        "class": tank.class_,
        "board": tank.board,
        "code": tank.code,
        "battery": tank.battery,
    }


def club_view(club: Club, today: datetime.date, practice: list[str], match: State, *, referee: bool) -> ClubView:
    """Only the referee sees the garage. Others see the names of those who came, and of the drivers in the `match`."""
    day = club.on(today)
    present = {*day.players, *(one.spec.driver for one in match.vehicles.values() if one.id not in match.hidden)}
    if not referee:
        day = _without_hidden(club, day, match)
    return {
        "revision": club.revision,
        "date": today,
        "season": season_of(today, club.scoring.season_starts),
        "scoring": club.scoring,
        "dealing": club.dealing,
        "players": [_player(club, day, key, name) for key, name in club.drivers.listed().items() if key in day.players],
        "line_up": _line_up(day, day.line_up) if day.line_up else None,
        "battles": len(day.battles),
        "practice": practice,
        **(garage_view(club) if referee else _in_sight(club, present)),
    }


def _without_hidden(club: Club, day: Day, match: State) -> Day:
    """A player's tank and side would tell of a vehicle that is hidden."""
    merges, hidden = club.drivers.merges(), [one for one in match.vehicles.values() if one.id in match.hidden]
    drivers = {merges.get(one.spec.driver, one.spec.driver) for one in hidden if one.spec.driver}
    players = {key: tank for key, tank in day.players.items() if key not in drivers and tank not in match.hidden}
    return replace(day, players=players)


def _in_sight(club: Club, present: Collection[str | None]) -> GarageView:
    drivers = (one for one in _drivers(club) if any(key in present for key in (one["id"], *one["former_ids"])))
    return GarageView(drivers=[{**one, "former_names": []} for one in drivers], vehicles=[])


def _drivers(club: Club) -> list[DriverView]:
    merges = club.drivers.merges()
    return [
        DriverView(
            id=driver,
            name=name,
            former_ids=[earlier for earlier, later in merges.items() if later == driver],
            former_names=club.drivers.by_id[driver].former_names,
        )
        for driver, name in club.drivers.listed().items()
    ]


def _player(club: Club, day: Day, driver: str, name: str) -> PlayerView:
    tank = club.garage[day.players[driver]]
    return PlayerView(
        driver=name,
        driver_id=driver,
        vehicle=day.players[driver],
        name=tank.name,
        title=tank.title,
        side=day.line_up.places.get(driver) if day.line_up else None,
        played=sum(driver in battle.sides for battle in day.battles),
        sat_out=sum(driver in battle.bench for battle in day.battles),
    )


def _line_up(day: Day, line_up: LineUp) -> LineUpView:
    strength = dict.fromkeys(line_up.sides, 0)
    for driver, tank_id in day.players.items():
        if side := line_up.places.get(driver):
            strength[side] += line_up.strengths.get(tank_id, 0)
    return LineUpView(
        status=line_up.status,
        ruleset=line_up.ruleset,
        sides=line_up.sides,
        side_names=line_up.side_names,
        free_for_all=line_up.free_for_all,
        strength=strength,
    )

"""From the garage to the next match, and what a match teaches the garage and the day."""

from collections.abc import Collection, Iterable, Mapping
from copy import deepcopy
from dataclasses import replace
from datetime import date
from random import Random
from typing import Any, NamedTuple

from bridge.club import dealing
from bridge.club.club import Club, Fielded
from bridge.club.day import FIELD, Battle, LineUp
from bridge.club.garage import Tank, clashes
from bridge.club.standings import DriverRow, form_of
from bridge.engine.views import match_view
from bridge.errors import refusal
from bridge.rulesets import MatchFile, replay
from bridge.rulesets.common.setup import Setup, VehicleSpec
from bridge.rulesets.released import with_todays_rulings
from bridge.schema import validate

MatchTable = dict[str, Any]
ELECTRONICS = ("board", "code", "battery")


class Deal(NamedTuple):
    today: date
    options: Mapping[str, Any]  # the fields of `Dealing` that are to change
    game: Mapping[str, Any] | None  # a match file
    seed: int


def game_of(setup: Setup) -> MatchTable:
    """A match file with its game and rules, and nobody on the field."""
    return {key: value for key, value in with_todays_rulings(setup.as_file()).items() if key not in setup.rosters}


def deal(club: Club, asked: Deal, latest: Setup, standings: Iterable[DriverRow]) -> None:
    """For the game that is asked for, or that which the waiting line-up was dealt for, or the `latest` match's."""
    options = club.dealing = club.dealing.model_copy(update=asked.options)
    day, dice = club.begin(asked.today), Random(asked.seed)
    own_game = day.line_up.game if day.line_up else None
    if asked.game is not None:
        own_game = game_of(validate(MatchFile, asked.game).root)
    setup = validate(MatchFile, own_game or game_of(latest)).root
    sides, players = _sides(setup), list(day.players)
    playing = min(len(players), options.most_tanks or len(players))
    if playing < max(2, len(sides)):
        raise refusal("club.too_few", n=max(2, len(sides)))
    playing -= playing % len(sides) if options.even_sides else 0
    _require_models(setup, [club.garage[tank_id] for tank_id in day.players.values()])
    strengths, form = _strengths(club, setup), form_of(players, standings)
    bench = dealing.choose_bench(players, len(players) - playing, day.battles, dice)
    weights = {one: dealing.Weight(strengths[day.players[one]], form[one]) for one in players if one not in bench}
    if options.method == "balanced" and len(sides) > 1:
        teams = dealing.balanced(weights, len(sides), day.battles, dice)
    else:
        teams = dealing.at_random(list(weights), len(sides), dice)
    places = {driver: side for side, team in zip(sides, teams, strict=True) for driver in team}
    day.line_up = replace(_line_up(setup, places, strengths), game=own_game)


def is_dealt_for(line_up: LineUp, latest: Setup) -> bool:
    """False once a match with other sides has been opened."""
    return bool(line_up.game) or line_up.sides == _sides(latest)


def is_open(club: Club, today: date, match: int) -> bool:
    """Whether that match was opened from the line-up, and neither the line-up nor its tanks have changed since."""
    line_up, fielded = club.on(today).line_up, club.fielded
    if not (line_up and line_up.status == "opened" and fielded and fielded.match == match):
        return False
    return all(club.garage.get(key) == tank for key, tank in fielded.tanks.items())


def next_setup(club: Club, today: date, latest: Setup, roster: MatchTable, name: str) -> Setup:
    """The line-up as a new match, with the squads and bunkers of the `latest` one's `roster`."""
    day = club.on(today)
    if (line_up := day.line_up) is None or not is_dealt_for(line_up, latest):
        raise refusal("club.not_dealt")
    empty = validate(MatchFile, game := line_up.game or game_of(latest)).root
    if len(line_up.places) < 2:
        raise refusal("club.too_few", n=2)
    order = sorted(line_up.places, key=lambda driver: (line_up.sides.index(line_up.places[driver]), driver))
    tanks = [club.garage[day.players[driver]] for driver in order]
    _require_models(empty, tanks)
    _require_own_electronics(tanks)
    vehicles = [
        _listed(day.players[driver], tank, empty)
        | {key: getattr(tank, key) for key in ELECTRONICS}
        | {"side": line_up.places[driver], "driver": club.drivers.name_of(driver)}
        for driver, tank in zip(order, tanks, strict=True)
    ]
    others = _squads_and_bunkers(roster, empty, {day.players[one]: line_up.places[one] for one in order})
    return validate(MatchFile, game | others | {"name": name, "vehicles": vehicles}).root


def note_opened(club: Club, today: date, match: int, tank_ids: Collection[str]) -> None:
    club.fielded = Fielded(match, {key: deepcopy(tank) for key, tank in club.garage.items() if key in tank_ids})
    if line_up := club.on(today).line_up:
        line_up.status, line_up.game = "opened", None


def follow_match(club: Club, today: date, setup: Setup) -> None:
    """The battle that was opened from the line-up has been edited, or has given way to one set up by hand."""
    day = club.on(today)
    if not day.line_up or day.line_up.status != "opened":
        return
    sides = _drivers_sides(club, setup.vehicles)
    places = {driver: FIELD if setup.free_for_all else sides[driver] for driver in day.players if driver in sides}
    day.line_up = replace(_line_up(setup, places, _strengths(club, setup)), status="opened") if places else None


def note_started(club: Club, today: date, match: int, opened: date, vehicles: Collection[VehicleSpec]) -> None:
    """Any match in which those who came play is one of the day's battles, however it was opened."""
    if opened != today and not (match in club.marks and club.marks[match].day):
        club.mark(match, day=today)
    learn_electronics(club, match, vehicles)
    day, sides = club.on(today), _drivers_sides(club, vehicles)
    if sides.keys() & day.players.keys():
        battle = Battle(match, sides, [driver for driver in day.players if driver not in sides])
        day.battles = [*(one for one in day.battles if one.match != match), battle]
        if day.line_up and day.line_up.status == "opened":
            day.line_up.status = "played"


def learn_electronics(club: Club, match: int, vehicles: Collection[VehicleSpec]) -> None:
    """What the referee has changed in the match goes into the garage. What only the garage has changed stands."""
    if not club.fielded or club.fielded.match != match:
        return
    for spec in vehicles:
        if (fielded := club.fielded.tanks.get(spec.id)) and (tank := club.garage.get(spec.id)):
            for key in ELECTRONICS:
                if (value := getattr(spec, key)) != getattr(fielded, key):
                    setattr(fielded, key, value)
                    setattr(tank, key, value)
                    _take_from_others(club, tank, key)


def _take_from_others(club: Club, tank: Tank, key: str) -> None:
    for clashing, other in clashes(tank, [one for one in club.garage.values() if one is not tank]):
        if clashing == key:
            setattr(other, key, None)


def _drivers_sides(club: Club, vehicles: Iterable[VehicleSpec]) -> dict[str, str]:
    merges = club.drivers.merges()
    return {merges.get(one.driver, one.driver): one.side for one in vehicles if one.driver}


def _line_up(setup: Setup, places: dict[str, str], strengths: dict[str, int]) -> LineUp:
    return LineUp(setup.ruleset, _sides(setup), setup.side_names, setup.free_for_all, places, strengths, None)


def _sides(setup: Setup) -> list[str]:
    return [FIELD] if setup.free_for_all else list(setup.sides)


def _squads_and_bunkers(roster: MatchTable, game: Setup, tank_sides: Mapping[str, str]) -> MatchTable:
    """Those for which the game has a place. A bunker keeps the guns that are dealt to its side."""
    if "squads" not in game.rosters:
        return {}
    sides = _sides(game)
    squads = [one for one in roster.get("squads", ()) if one["side"] in sides]
    bunkers = [
        one | {"guns": [gun for gun in one.get("guns", ()) if tank_sides.get(gun) == one["side"]]}
        for one in roster.get("bunkers", ())
        if one["side"] in sides and len(sides) == 2  # it scores for the one other side
    ]
    return {"squads": squads, "bunkers": bunkers}


def _listed(tank_id: str, tank: Tank, setup: Setup) -> MatchTable:
    """A class means nothing in a game that has none of that name."""
    has_class = tank.class_ in getattr(setup.rules, "classes", ())
    name = None if tank.name == tank_id else tank.name
    return {"id": tank_id, "name": name, "model": tank.model} | ({"class": tank.class_} if has_class else {})


def _strengths(club: Club, setup: Setup) -> dict[str, int]:
    """Each tank's `value`, as that game would show it."""
    known = [(key, tank) for key, tank in club.garage.items() if tank.model in setup.models]
    vehicles = [_listed(key, tank, setup) | {"name": None, "side": setup.sides[0]} for key, tank in known]
    match = replay(validate(MatchFile, game_of(setup) | {"vehicles": vehicles, "objectives": []}).root)
    return {key: one["value"] for key, one in match_view(match, 0, {}, referee=True)["vehicles"].items()}


def _require_models(setup: Setup, tanks: Collection[Tank]) -> None:
    if stranger := next((one for one in tanks if one.model not in setup.models), None):
        raise refusal("club.model_not_in_game", vehicle=stranger.name, model=stranger.title)


def _require_own_electronics(tanks: Collection[Tank]) -> None:
    """One driver's tanks may share them in the garage, and one of those may have been lent."""
    holders: dict[tuple[str, object], Tank] = {}
    for tank in tanks:
        for key in ("board", "code"):
            if (value := getattr(tank, key)) and (holder := holders.setdefault((key, value), tank)) is not tank:
                raise refusal(f"club.shared_{key}", vehicle=tank.name, other=holder.name)

"""The standings: sums of results, for drivers and for tanks. The names in the views are public.

Each day's sums are kept, and made again only when one of its matches changes. A season is then the sum of its days, and
points are worked out last, so new scoring or a new name needs nothing made again.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import accumulate
from typing import Any, NamedTuple

from typing_extensions import TypedDict

from bridge.club.calendar import Period, day_opened, season_of
from bridge.club.club import Club, Mark, Scoring
from bridge.club.drivers import name_key
from bridge.club.results import Entrant, Result

# In order, each with the sign that puts the better first. Those who are level on all of them share a place.
TIE_BREAKS = {"points": -1, "wins": -1, "kills": -1, "deaths": 1, "matches": 1}
MAX_STEPS = 24
# A driver's form starts from this many matches of the club's average, so that one lucky battle does not set it.
AVERAGE_MATCHES = 2


class Row(TypedDict):
    place: int
    id: str
    points: int
    matches: int
    wins: int
    draws: int
    kills: int
    deaths: int
    accuracy: float | None
    progress: list[int]  # the points after each of the `steps`


class DriverRow(Row):
    driver: str


class VehicleRow(Row):
    name: str
    title: str
    driver: str | None  # its latest


class Standings(TypedDict):
    day: date | None
    season: int | None
    matches: int
    scoring: Scoring
    tie_breaks: list[str]
    steps: list[str]  # the matches of a single day, or else days
    drivers: list[DriverRow]
    vehicles: list[VehicleRow]
    days: list[date]  # all that have a result, newest first
    seasons: list[int]


class Tally(NamedTuple):
    matches: int = 0
    wins: int = 0
    draws: int = 0
    kills: int = 0
    deaths: int = 0
    hits: int = 0
    shots: int = 0


NOTHING = Tally()


class Sums(NamedTuple):
    """Of one match, or of one day."""

    label: str
    matches: int
    drivers: dict[str, Tally]
    vehicles: dict[str, Tally]
    latest: dict[str, Entrant]  # by vehicle


class Scorebook:
    """The results so far, filed by day."""

    def __init__(self) -> None:
        self._results: dict[int, Result] = {}
        self._marks: Mapping[int, Mark] = {}
        self._merges: Mapping[str, str] = {}
        self._copies: defaultdict[object, set[int]] = defaultdict(set)  # the matches that are one battle
        self._days: defaultdict[date, dict[int, Result]] = defaultdict(dict)  # those that count
        self._filed: dict[int, date] = {}  # where each of those is
        self._sums: dict[date, Sums] = {}

    def put(self, match: int, result: Result | None) -> None:
        """None for a match that has not ended."""
        if (before := self._results.get(match)) == result:
            return
        if before:
            self._unfile(match)
            self._copies[_battle(before)].remove(match)
            del self._results[match]
            self._file(_battle(before))
        if result:
            self._results[match] = result
            self._copies[_battle(result)].add(match)
            self._file(_battle(result))

    def standings(self, club: Club, period: Period) -> Standings:
        self._follow(club)
        scoring, all_days = club.scoring, sorted(self._days)
        days = [day for day in all_days if period.holds(day, scoring.season_starts)]
        parts = self._matches_of(days[0]) if len(days) == 1 else list(map(self._sums_of, days))
        steps = _evenly(len(parts))
        latest: dict[str, Entrant] = {}
        for part in parts:
            latest |= part.latest
        drivers = {key: name for key in set().union(*(p.drivers for p in parts)) if (name := club.drivers.name_of(key))}
        driver_rows = _ranked(drivers, [part.drivers for part in parts], steps, scoring)
        tanks = {key: club.garage[key].name if key in club.garage else one.name for key, one in latest.items()}
        vehicle_rows = _ranked(tanks, [part.vehicles for part in parts], steps, scoring)
        return Standings(
            day=period.day,
            season=period.season,
            matches=sum(part.matches for part in parts),
            scoring=scoring,
            tie_breaks=list(TIE_BREAKS),
            steps=[parts[index].label for index in steps],
            drivers=[{"driver": drivers[row["id"]], **row} for row in driver_rows],
            vehicles=[_vehicle_row(row, tanks[row["id"]], latest[row["id"]], club) for row in vehicle_rows],
            days=all_days[::-1],
            seasons=sorted({season_of(day, scoring.season_starts) for day in all_days}, reverse=True),
        )

    def _follow(self, club: Club) -> None:
        if club.marks != self._marks:
            changed = {match for match, _ in club.marks.items() ^ self._marks.items()}
            self._marks = dict(club.marks)
            for match in changed & self._results.keys():
                self._file(_battle(self._results[match]))
        if (merges := club.drivers.merges()) != self._merges:
            self._merges, self._sums = merges, {}

    def _file(self, battle: object) -> None:
        """A battle counts once, however often it was imported: as played here, or else by the fullest copy.

        An import with no mark takes that of another copy.
        """
        copies = [self._results[match] for match in self._copies[battle]]
        for one in copies:
            self._unfile(one.match)
        own = [one for one in copies if one.match > 0]
        shared = next((self._marks[one.match] for one in copies if one.match in self._marks and not own), Mark())
        for one in own or sorted(copies, key=lambda one: (one.facts, one.match))[-1:]:
            if not (mark := self._marks.get(one.match, shared)).practice:
                day = self._filed[one.match] = mark.day or day_opened(one.opened_utc)
                self._days[day][one.match] = one
                self._sums.pop(day, None)

    def _unfile(self, match: int) -> None:
        if day := self._filed.pop(match, None):
            self._sums.pop(day, None)
            del self._days[day][match]
            if not self._days[day]:
                del self._days[day]

    def _matches_of(self, day: date) -> list[Sums]:
        results = sorted(self._days[day].values(), key=lambda one: (one.opened_utc, one.match))
        return [_sums_of_match(one, self._merges) for one in results]

    def _sums_of(self, day: date) -> Sums:
        if day not in self._sums:
            parts = self._matches_of(day)
            drivers, vehicles = _added([one.drivers for one in parts]), _added([one.vehicles for one in parts])
            latest = {key: one for part in parts for key, one in part.latest.items()}
            self._sums[day] = Sums(day.isoformat(), len(parts), drivers, vehicles, latest)
        return self._sums[day]


def form_of(drivers: Iterable[str], standings: Iterable[DriverRow]) -> dict[str, float]:
    """Each one's points for a match, as the standings would have you expect."""
    rows = {row["id"]: (row["points"], row["matches"]) for row in standings}
    average = sum(points for points, _ in rows.values()) / (sum(matches for _, matches in rows.values()) or 1)
    played = {driver: rows.get(driver, (0, 0)) for driver in drivers}
    return {key: (points + average * AVERAGE_MATCHES) / (n + AVERAGE_MATCHES) for key, (points, n) in played.items()}


def _battle(result: Result) -> object:
    """What all exports of one match have in common."""
    return result.opened_utc, result.started_ms


def _sums_of_match(result: Result, merges: Mapping[str, str]) -> Sums:
    driven = defaultdict(list)
    for one in result.entrants:
        if one.driver:
            driven[merges.get(one.driver, one.driver)].append(one)
    drivers = {driver: _tally(entrants) for driver, entrants in driven.items()}
    latest = {one.vehicle: one for one in result.entrants}
    return Sums(result.name, 1, drivers, {key: _tally([one]) for key, one in latest.items()}, latest)


def _tally(entrants: Sequence[Entrant]) -> Tally:
    """Whoever drove several vehicles has played one match, with the best of their results."""
    results = {one.result for one in entrants}
    counts = map(sum, zip(*((one.kills, one.deaths, one.hits, one.shots) for one in entrants), strict=True))
    return Tally(1, int("win" in results), int("draw" in results and "win" not in results), *counts)


def _added(parts: Sequence[Mapping[str, Tally]]) -> dict[str, Tally]:
    columns = {key: zip(*(part[key] for part in parts if key in part), strict=True) for key in set().union(*parts)}
    return {key: Tally(*map(sum, one)) for key, one in columns.items()}


def _ranked(
    names: Mapping[str, str], parts: Sequence[Mapping[str, Tally]], steps: Sequence[int], scoring: Scoring
) -> list[Row]:
    rows = [_row(key, [part.get(key, NOTHING) for part in parts], steps, scoring) for key in names]
    rows.sort(key=lambda row: (_rank(row), name_key(names[row["id"]]), row["id"]))
    places: dict[tuple[int, ...], int] = {}
    for place, row in enumerate(rows, 1):
        row["place"] = places.setdefault(_rank(row), place)
    return rows


def _rank(row: Mapping[str, Any]) -> tuple[int, ...]:
    return tuple(sign * row[key] for key, sign in TIE_BREAKS.items())


def _row(key: str, tallies: Sequence[Tally], steps: Sequence[int], scoring: Scoring) -> Row:
    win, draw, kill = scoring.win, scoring.draw, scoring.kill
    progress = list(accumulate([win * one.wins + draw * one.draws + kill * one.kills for one in tallies]))
    total = Tally(*map(sum, zip(*tallies, strict=True)))
    return Row(
        place=0,
        id=key,
        points=progress[-1],
        matches=total.matches,
        wins=total.wins,
        draws=total.draws,
        kills=total.kills,
        deaths=total.deaths,
        accuracy=round(total.hits / total.shots, 3) if total.shots else None,
        progress=[progress[index] for index in steps],
    )


def _vehicle_row(row: Row, name: str, latest: Entrant, club: Club) -> VehicleRow:
    return {"name": name, "title": latest.title, "driver": latest.driver and club.drivers.name_of(latest.driver), **row}


def _evenly(count: int) -> list[int]:
    """The indexes of at most `MAX_STEPS` of so many, ending with the last."""
    steps = min(count, MAX_STEPS)
    return [count * step // steps - 1 for step in range(1, steps + 1)]

"""A match's results, as JSON. The names here are public."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import TypeVar

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from bridge.match.commands.roster import AddVehicle, Bind
from bridge.match.facts import Entry
from bridge.match.setup import Setup
from bridge.match.views import StateView, VehicleView
from bridge.reports.chronicle import Chronicle, Voltage, moments
from bridge.reports.gunnery import Gunnery, gunnery
from bridge.rules.battery import thresholds
from bridge.rules.terms import Phase

# More points than a chart has pixels for.
MAX_SCORE_POINTS = 600
MAX_BATTERY_POINTS = 200

Point = TypeVar("Point")


class Outline(TypedDict):
    name: str
    opened_utc: str
    phase: Phase
    clock_s: float
    sides: list[str]
    side_names: dict[str, str]
    score: dict[str, int]
    winner: str | None


class ScorePoint(TypedDict):
    clock_s: float
    score: dict[str, int]


class BatteryCurve(TypedDict):
    """Each point is real seconds since the start, and millivolts."""

    low_mv: int | None
    flat_mv: int | None
    points: list[tuple[float, int]]


class VehicleResult(VehicleView):
    shots: int
    hits: int
    accuracy: float | None
    kills: int
    points: int
    hits_taken: dict[str, int]
    battery_curve: BatteryCurve


class Results(Outline):
    objective: str
    open_questions: int
    moments: int
    score_over_time: list[ScorePoint]
    hits_by_zone: dict[str, dict[str, int]]
    vehicles: dict[str, VehicleResult]


def outline(state: StateView, opened_utc: str) -> Outline:
    return {
        "name": state["name"],
        "opened_utc": opened_utc,
        "phase": state["phase"],
        "clock_s": state["clock_s"],
        "sides": state["sides"],
        "side_names": state["side_names"],
        "score": state["score"],
        "winner": state["winner"],
    }


def results(story: Chronicle) -> Results:
    """`hits_by_zone` is by zone, and then by the side that was hit."""
    summary, steps, vehicles = outline(story.state, story.opened_utc), moments(story.entries), story.state["vehicles"]
    sides = {name: vehicle["side"] for name, vehicle in vehicles.items()}
    guns, readings = gunnery(story.entries, sides), _readings(story, steps[0].at_ms if steps else None)
    taken: defaultdict[str, Counter[str]] = defaultdict(Counter)
    by_zone: dict[str, dict[str, int]] = {}
    for entry in story.entries:
        target, zone = entry.details.get("target"), entry.details.get("zone")
        if entry.kind == "hit" and entry.standing == "ok" and target in sides and zone:
            taken[target][zone] += 1
            by_zone.setdefault(zone, dict.fromkeys(summary["sides"], 0))[sides[target]] += 1
    return {
        **summary,
        "objective": story.setup.objective,
        "open_questions": sum(entry.needs is not None for entry in story.entries),
        "moments": len(steps),
        "score_over_time": _thinned(list(_score_over_time(story, summary)), MAX_SCORE_POINTS),
        "hits_by_zone": dict(sorted(by_zone.items(), key=lambda row: -sum(row[1].values()))),
        "vehicles": {
            name: _vehicle(vehicle, guns[name], taken[name], _curve(story.setup, vehicle, readings[name]))
            for name, vehicle in vehicles.items()
        },
    }


def _vehicle(vehicle: VehicleView, gun: Gunnery, taken: Counter[str], curve: BatteryCurve) -> VehicleResult:
    return {
        **vehicle,
        "shots": gun.shots,
        "hits": gun.hits,
        "accuracy": round(gun.hits / gun.shots, 3) if gun.shots else None,
        "kills": gun.kills,
        "points": gun.points,
        "hits_taken": dict(taken),
        "battery_curve": curve,
    }


def _score_over_time(story: Chronicle, summary: Outline) -> Iterator[ScorePoint]:
    score = dict.fromkeys(summary["sides"], 0)
    yield {"clock_s": 0, "score": score}
    for entry in story.entries:
        if entry.points:
            score = {side: points + entry.points.get(side, 0) for side, points in score.items()}
            yield {"clock_s": entry.clock_ms / 1000, "score": score}
    yield {"clock_s": summary["clock_s"], "score": summary["score"]}


def _readings(story: Chronicle, start_ms: int | None) -> defaultdict[str, list[tuple[float, int]]]:
    """Each vehicle's voltages, from whichever board it carried at the time."""
    found: defaultdict[str, list[tuple[float, int]]] = defaultdict(list)
    holders = {spec.board: spec.id for spec in story.setup.vehicles}
    effective: Iterator[Entry | Voltage] = (entry for entry in story.entries if entry.standing == "ok")
    for happening in sorted(chain(effective, story.voltages), key=lambda one: one.at_ms):
        if isinstance(happening, Voltage):
            if start_ms is not None and happening.at_ms >= start_ms and happening.board in holders:
                found[holders[happening.board]].append(((happening.at_ms - start_ms) / 1000, happening.mv))
        elif happening.record and isinstance(event := happening.record.event, Bind | AddVehicle):
            holders = {board: holder for board, holder in holders.items() if holder != event.vehicle}
            holders[event.board] = event.vehicle
    return found


def _curve(setup: Setup, vehicle: VehicleView, points: list[tuple[float, int]]) -> BatteryCurve:
    pack = thresholds(vehicle["battery"]["pack"], setup.batteries)
    return {
        "low_mv": pack.low_mv if pack.flat_mv else None,
        "flat_mv": pack.flat_mv or None,
        "points": _thinned(points, MAX_BATTERY_POINTS),
    }


def _thinned(points: list[Point], most: int) -> list[Point]:
    """Evenly spaced, with the first and the last."""
    if len(points) <= most:
        return points
    return [points[round(index * (len(points) - 1) / (most - 1))] for index in range(most)]

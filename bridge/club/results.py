"""What the standings take from a match's record. It is stored in the digest, so they never unpack one."""

from typing import Any, Literal, NamedTuple

from bridge.engine.record import Record

LOST = ("eliminated", "captured")


class Entrant(NamedTuple):
    """How one vehicle did."""

    vehicle: str
    name: str
    title: str
    driver: str | None
    result: Literal["win", "draw", "loss"]
    kills: int
    deaths: int
    hits: int
    shots: int  # both are 0 where misses were not seen


class Result(NamedTuple):
    """A match that has ended."""

    match: int
    name: str
    opened_utc: str
    started_ms: int | None
    facts: int
    entrants: list[Entrant]


def entrants(record: Record) -> list[Entrant]:
    """The end of a match reveals all, so the standings are the same for every reader."""
    results = record.results["public"]
    return [_entrant(key, one, results) for key, one in results["vehicles"].items()]


def started_ms(record: Record) -> int | None:
    fields = (one.fields for one in record.log)
    return next((one["at_ms"] for one in fields if one["kind"] == "start" and one["standing"] == "ok"), None)


def _entrant(key: str, vehicle: dict[str, Any], results: dict[str, Any]) -> Entrant:
    score, side = results["score"], vehicle["side"]
    # Of three sides, two may draw while the third loses.
    drew = results["winner"] is None and score.get(side) == max(score.values(), default=0)
    hits, shots = (0, 0) if vehicle["accuracy"] is None else (vehicle["hits"], vehicle["shots"])
    return Entrant(
        key,
        vehicle["name"],
        vehicle["title"],
        vehicle["driver"],
        "win" if side == results["winner"] else "draw" if drew else "loss",
        vehicle["kills"],
        vehicle.get("deaths", int(vehicle["status"] in LOST)),
        hits,
        shots,
    )

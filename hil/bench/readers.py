"""What readers, a long season and a late outbox cost. Each is measured beside its quiet case, in the same round."""

import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from hil.bench.load import Delays, Fleet
from hil.bench.subjects import TOKEN, Bench, Subject, match_file
from hil.bench.trials import Figures, spread_ms
from hil.crowd import crowd

TANKS = 10
SPECTATORS = 60
LONG_MATCH = 30_000
HITS_PER_S = 100
STOPS, MAX_STOPS, STOP_EVERY_S = 3, 100, 3
SEASONS = {"short": 10, "long": 300}
HITS_IN_A_MATCH = 300
READS = 21
OUTBOX, LATE_MS = 256, 300_000
# Five a second, for those five minutes.
HITS_MEANWHILE = 1_500
SCORED_S = 2


def crowded(bench: Bench, rounds: int) -> Iterator[Figures]:
    with bench.field("tankbridge", "mosquitto", TANKS) as (subject, fleet):
        fleet.flood(hits=bench.scaled(LONG_MATCH))
        for _ in range(rounds):
            figures = _stops("quiet", subject, fleet)
            with crowd(subject.folder / "data", SPECTATORS, ["/api/matches/current/export?format=html"]) as answers:
                figures |= _stops("crowd", subject, fleet, until=lambda: answers["200"] >= SPECTATORS)
            subject.ask("/api/matches/current/results", referee=False)  # behind whatever the crowd has left undone
            yield figures | {"crowd served": answers["200"]}


def season(bench: Bench, rounds: int) -> Iterator[Figures]:
    folders = {"short": _play(bench, SEASONS["short"]), "long": _play(bench, bench.scaled(SEASONS["long"]))}
    for _ in range(rounds):
        figures: Figures = {}
        for length, folder in folders.items():
            with bench.tankbridge(folder, TANKS, ["--mqtt", "off"]) as subject:
                figures |= {f"season {name} {length}": value for name, value in _look_back(subject).items()}
        yield figures


def late_outbox(bench: Bench, rounds: int) -> Iterator[Figures]:
    def cpu_ms(hits: int, age_ms: int) -> float:
        before_s = subject.cpu_s()
        fleet.outbox(hits, age_ms)
        fleet.idle(SCORED_S)
        return (subject.cpu_s() - before_s) * 1000

    for _ in range(rounds):
        with bench.field("tankbridge", "pty", TANKS) as (subject, fleet):
            fleet.flood(hits=HITS_MEANWHILE)
            fleet.idle(SCORED_S)
            idle_ms = cpu_ms(0, 0)
            figures = {"outbox fresh": cpu_ms(OUTBOX, 0) - idle_ms, "outbox late": cpu_ms(OUTBOX, LATE_MS) - idle_ms}
            entries = subject.ask("/api/matches/current/export")["log"]
            if sum(entry["kind"] == "hit" for entry in entries) != HITS_MEANWHILE + 2 * OUTBOX:
                raise RuntimeError("some of the outbox is not in the log as hits")
        yield figures


def _stops(name: str, subject: Subject, fleet: Fleet, until: Callable[[], bool] = lambda: True) -> Figures:
    """A crowd's presses go on until it has been served, since sending an export costs more than waiting for one."""
    presses: list[Delays] = []
    while len(presses) < STOPS or not until():
        if len(presses) == MAX_STOPS:
            raise TimeoutError("the crowd was never sent its export")
        presses.append(fleet.steady(HITS_PER_S, STOP_EVERY_S, midway=partial(fleet.press_stop, subject.port, TOKEN)))
        subject.ask("/api/commands", {"do": "halt", "on": False})
        fleet.idle(0.2)
    return spread_ms(f"{name} ack", [delay for one in presses for delay in one.ack]) | {
        f"{name} stop": max(max(one.stop) for one in presses) * 1000,
        f"{name} stored": max(max(one.stop_stored) for one in presses) * 1000,
    }


def _play(bench: Bench, matches: int) -> Path:
    with bench.field("tankbridge", "pty", TANKS) as (subject, fleet):
        for _ in range(matches):
            fleet.flood(hits=HITS_IN_A_MATCH)
            subject.ask("/api/commands", {"do": "end"})
            subject.ask("/api/matches", tomllib.loads(match_file(TANKS)))
            subject.ask("/api/commands", {"do": "start"})
    return subject.folder


def _look_back(subject: Subject) -> Figures:
    def median_ms(path: Callable[[int], str], times: int = READS) -> float:
        taken = []
        for number in range(times):
            began = perf_counter()
            subject.ask(path(number))
            taken.append(perf_counter() - began)
        return median(taken) * 1000

    figures = {
        "start": subject.ready_s,
        "results": median_ms(lambda _: "/api/matches/1/results"),
        "step": median_ms(lambda number: f"/api/matches/1/replay?moment={number}"),
        "replay": median_ms(lambda number: f"/api/matches/{number + 2}/replay?moment=0", 5),
    }
    list_ms = median_ms(lambda _: "/api/matches", 1)
    return figures | {"listed": list_ms / len(subject.ask("/api/matches")["matches"])}

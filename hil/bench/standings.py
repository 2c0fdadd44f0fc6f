"""What a season's standings cost, in CPU time of the daemon and its workers together."""

import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from hil.bench.readers import SEASONS
from hil.bench.subjects import Bench, Subject
from hil.bench.trials import Figures

DRIVERS = 14
MATCHES_A_DAY = 8
FIRST_DAY = date(2026, 1, 4)
READS, RULINGS = 101, 5
# A ruling is followed by a backup, which is no part of the reading.
BACKED_UP_S = 2
SEASON = f"/api/standings?season={FIRST_DAY.year}"


def standings(bench: Bench, rounds: int) -> Iterator[Figures]:
    lengths = {"short": SEASONS["short"], "long": bench.scaled(SEASONS["long"])}
    folders = {length: _play_season(bench, matches) for length, matches in lengths.items()}
    for _ in range(rounds):
        figures: Figures = {}
        for length, folder in folders.items():
            with bench.tankbridge(folder, 0, ["--mqtt", "off"]) as subject:
                first_ms = _read_ms(subject, lengths[length])
                again_ms = median(_read_ms(subject, lengths[length]) for _ in range(READS))
                corrected_ms = median(_read_after_a_ruling_ms(subject, lengths[length]) for _ in range(RULINGS))
            costs = {"first": first_ms, "again": again_ms, "corrected": corrected_ms}
            figures |= {f"standings {name} {length}": cost_ms for name, cost_ms in costs.items()}
        yield figures


def _play_season(bench: Bench, matches: int) -> Path:
    """On Sundays, with sides that are dealt for each match."""
    with bench.tankbridge(folder := bench.new_folder(), 0, ["--mqtt", "off"]) as subject:
        for number in range(DRIVERS):
            subject.ask("/api/garage/vehicles", {"name": f"t{number}", "model": "t-34", "driver": f"Driver {number}"})
        subject.ask("/api/club/attendance", {})
        subject.ask("/api/club/deal", {"method": "random", "game": {"ruleset": "hit-count"}})
        for number in range(matches):
            subject.ask("/api/club/battle", {})
            subject.ask("/api/club/matches/current", {"day": str(FIRST_DAY + timedelta(weeks=number // MATCHES_A_DAY))})
            subject.ask("/api/commands", {"do": "start"})
            shooter, target = (f"t{(number + offset) % DRIVERS}" for offset in (0, 1))
            subject.ask("/api/commands", {"do": "knock_out", "shooter": shooter, "target": target})
            subject.ask("/api/commands", {"do": "end"})
    return folder


def _read_after_a_ruling_ms(subject: Subject, matches: int) -> float:
    subject.ask("/api/commands?match=2", {"do": "points", "side": "axis", "points": 1, "reason": "appeal"})
    time.sleep(BACKED_UP_S)
    return _read_ms(subject, matches)


def _read_ms(subject: Subject, matches: int) -> float:
    before_s = _cpu_s(subject)
    if subject.ask(SEASON)["matches"] != matches:
        raise RuntimeError("the standings do not count every match")
    return (_cpu_s(subject) - before_s) * 1000


def _cpu_s(subject: Subject) -> float:
    lists = Path(f"/proc/{subject.pid}/task").glob("*/children")
    workers = [Subject(int(pid), subject.folder) for one in lists for pid in one.read_text().split()]
    return sum(one.cpu_s() for one in (subject, *workers))

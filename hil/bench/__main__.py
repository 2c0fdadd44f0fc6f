"""`make bench`. The tables go to stdout, and progress to stderr."""

import argparse
import json
import os
import platform
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from hil.bench import readers, standings, trials
from hil.bench.modem import modem
from hil.bench.report import PARTS, Report
from hil.bench.subjects import Bench, mosquitto

# The long trials set up once, and then measure every round. Some give the figures of two parts.
LONG_TRIALS = {
    "stop": readers.crowded,
    "ack": readers.crowded,
    "season": readers.season,
    "list": readers.season,
    "standings": standings.standings,
    "late": readers.late_outbox,
}


def main() -> None:
    options = _options()
    parts, began, load = options.only or PARTS, time.monotonic(), os.getloadavg()[0]
    checkouts = [None, *([options.beside.resolve()] if options.beside else [])]
    reports = {checkout: Report() for checkout in checkouts}

    def note(figures: trials.Figures, *whose: Path | None) -> None:
        for checkout in whose:
            reports[checkout].add(figures)
        shown = ", ".join(f"{name} {value:.4g}" for name, value in figures.items())
        print(f"{time.monotonic() - began:4.0f} s  {whose[0] or 'here'}: {shown}", file=sys.stderr)
        os.sync()  # or the next trial's commits would wait for what this one left unwritten

    def run(trial: trials.Trial) -> None:
        if trials.is_peer(trial):
            note(trial(benches[0]), *checkouts)
        else:
            for bench in benches:
                note(trial(bench), bench.checkout)

    os.sync()
    # Not in /tmp, which may be memory, where an fsync costs nothing.
    with tempfile.TemporaryDirectory(prefix="bench-", dir=options.scratch) as folder:
        scratch = Path(folder).resolve()
        with mosquitto(scratch) as port:
            benches = [Bench(scratch, port, options.node_red.resolve(), one, options.scale) for one in checkouts]
            long_trials = list(dict.fromkeys(LONG_TRIALS[part] for part in parts if part in LONG_TRIALS))
            if "hits" in parts:
                for number in range(options.rounds):
                    for trial in trials.EACH_ROUND[:: -1 if number % 2 else 1]:
                        run(trial)
                for trial in trials.ONCE:
                    run(trial)
                note(modem(scratch), *checkouts)
                long_trials.insert(0, trials.growth)
            for long_trial, bench in product(long_trials, benches):
                for figures in long_trial(bench, options.rounds):
                    note(figures, bench.checkout)
    scaled = f" Scaled by {options.scale:g}." * (options.scale != 1)
    print(f"{_machine(options.node_red)} {options.rounds} rounds; load average {load:.1f} at the start.{scaled}\n")
    ours, *other = reports.values()
    print(ours.table(parts, *other))


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m hil.bench", description=__doc__)
    parser.add_argument("node_red", type=Path, help="Node-RED's red.js, which only `hits` needs")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=PARTS, help="the parts of the table to measure")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="measure that checkout's daemon too")
    parser.add_argument("--scale", type=float, default=1, help="shortens the long match and the long season")
    parser.add_argument("--scratch", type=Path, default=Path(), help="a folder on the disk that is to be measured")
    options = parser.parse_args()
    if options.beside and not (options.beside / "bridge").is_dir():
        parser.error(f"--beside: {options.beside} has no folder `bridge`: name a checkout of tankbridge")
    if options.scale < 0.04:
        parser.error("--scale: under 0.04 the long season is shorter than the short one")
    return options


def _machine(node_red: Path) -> str:
    model = re.search(r"(?m)^(?:model name|Model)\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = f"{os.cpu_count()} cores of {model[1] if model else platform.machine()}"
    versions = [f"Python {platform.python_version()}", f"SQLite {sqlite3.sqlite_version}"]
    if node_red.exists():
        node = subprocess.check_output(["node", "--version"], text=True).strip()
        peer = json.loads((node_red.parent / "package.json").read_text())["version"]
        versions.append(f"Node-RED {peer} on Node.js {node}")
    return f"{machine}; {', '.join(versions)}."


if __name__ == "__main__":
    main()

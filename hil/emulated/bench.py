"""The firmware's figures on the emulated chip, against their targets. It fails if one is missed."""

import argparse
import sys
from fnmatch import fnmatch
from pathlib import Path

from bridge.workshop.image import FIRMWARE
from hil.emulated.flash import NO_UF2, named_uf2
from hil.emulated.rig import Rig
from hil.emulated.trials import TRIALS, Figures, Measure


def main() -> int:
    parser = argparse.ArgumentParser("python -m hil.emulated.bench", description=__doc__)
    parser.add_argument("trials", nargs="*", default=["*"], help=f"names or patterns, of: {', '.join(TRIALS)}")
    parser.add_argument("--firmware", type=Path, default=FIRMWARE, help="another release's `firmware` folder")
    options = parser.parse_args()
    names = [name for name in TRIALS if any(fnmatch(name, pattern) for pattern in options.trials)]
    if not names:
        parser.error(f"there is no such trial: choose from {', '.join(TRIALS)}")
    if not (options.firmware / "main.py").is_file():
        parser.error(f"{options.firmware} is no firmware folder: it has no main.py")
    if not named_uf2():
        print(f"Skipped: {NO_UF2}")
        return 0

    rig = Rig.standard(options.firmware)
    print(f"Power-up to the first turn: {rig.board.trace.feeds_us[0] / 1e6:.2f} s")
    print(f"Power-up to a heartbeat on both links: {rig.linked_us / 1e6:.2f} s")
    print(f"Free heap: {rig.on_a_copy(Rig.free_heap_bytes) / 1000:.0f} kB\n", flush=True)
    results: dict[str, Figures] = {}
    for name in names:
        results[name] = rig.on_a_copy(TRIALS[name])
        shown = (f"{measure.name.lower()} {_shown(measure, figure)}" for measure, figure in results[name].items())
        print(f"{name:18}{', '.join(shown)}", flush=True)
    return _tell_worst(results)


def _tell_worst(results: dict[str, Figures]) -> bool:
    """Returns whether a target was missed."""
    print("\n| Measure | Worst | In | Target |\n|---|---|---|---|")
    missed = False
    for measure in Measure:
        if figures := {name: figures[measure] for name, figures in results.items() if measure in figures}:
            worst = max(figures, key=figures.__getitem__)
            target = "" if measure.target is None else f"{measure.target} {measure.unit}".strip()
            print(f"| {measure.label} | {_shown(measure, figures[worst])} | `{worst}` | {target} |")
            missed |= measure.missed_by(figures[worst])
    return missed


def _shown(measure: Measure, figure: float) -> str:
    text = f"{figure:.1f} {measure.unit}" if measure.unit else str(figure)
    return f"{text} (MISSED)" if measure.missed_by(figure) else text


if __name__ == "__main__":
    sys.exit(main())

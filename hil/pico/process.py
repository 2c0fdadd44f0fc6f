"""Runs the firmware on the real MicroPython. Requests come as lines of JSON on stdin, and reports go to stdout."""

import builtins
import gc
import json
import os
import sys

import micropython  # type: ignore[import-not-found]

from hil.pico import FAKES
from hil.pico.chip import Stopped, chip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def install(names: "list[str]") -> None:
    """Puts fakes in the place of these modules. All are imported first, since they use the real ones."""
    chip.lock_heap, chip.unlock_heap = micropython.heap_lock, micropython.heap_unlock
    for name in names:
        __import__("hil.pico." + FAKES[name])
    for name in names:
        sys.modules[name] = sys.modules["hil.pico." + FAKES[name]]


def _exchange(report: "dict[str, Any]") -> "dict[str, Any]":
    if chip.request.get("weigh_heap"):
        gc.collect()
        report["heap_bytes"] = gc.mem_alloc()  # type: ignore[attr-defined]
    json.dump(report, sys.stdout)
    sys.stdout.write("\n")
    report.clear()
    request: dict[str, Any] = json.loads(sys.stdin.readline() or '{"power_cut": true}')
    return request


def run() -> None:
    install(list(FAKES))
    builtins.open = sys.modules["os"].open_file
    sys.modules["os"].on_chdir = os.chdir  # type: ignore[attr-defined]  # imports follow it
    builtins.print = sys.modules["sys"].print_line
    chip.exchange = _exchange
    try:
        chip.begin(json.loads(sys.stdin.readline()))
        __import__("main")
    except (Stopped, KeyboardInterrupt):
        pass
    report = chip.report()
    report["ended"] = chip.stopped or "repl"
    _exchange(report)

"""A match as plain lines of text."""

import shlex
from collections.abc import Mapping
from typing import Any

from bridge.cli._answers import answers
from bridge.cli._referee import printable
from bridge.cli._stop import stop_report
from bridge.i18n import DEFAULT_LANGUAGE, line, say

STRUCK_OUT = ("void", "withdrawn")


class Lines:
    """`watch` for a pipe: a line for each entry, and for each change in the score, a vehicle or the connection."""

    def __init__(self, language: str = DEFAULT_LANGUAGE) -> None:
        self._language = language
        self._said: dict[str, str] = {}

    def connection(self, url: str, problem: str | None) -> None:
        if problem is None:
            self._say("connection", f"Connected to {url}")
        elif not self._said.get("connection", "").startswith("Waiting"):
            self._say("connection", f"Waiting for {url}: {problem}")

    def state(self, state: Mapping[str, Any]) -> None:
        self._say("score", headline(state))
        for vehicle_id, vehicle in state["vehicles"].items():
            self._say(
                f"vehicle {vehicle_id}",
                f"{vehicle['name']} ({vehicle['side']}): damage {vehicle['damage']}/{vehicle['value']}, "
                f"{status_text(vehicle)}, battery {vehicle['battery']['level']}, link {vehicle['link']}",
            )
        stop = ["EMERGENCY STOP."] if state["halt"]["on"] else []
        self._say("warnings", " ".join([*stop, *warning_texts(state)]))
        report = stop_report(state) if state["halt"]["on"] else []
        self._say("stop", " · ".join(say([one], self._language) for one in report))

    def clock(self, clock_s: float, at: float) -> None:
        """Each entry carries its own time."""

    def entry(self, entry: Mapping[str, Any], *, corrected: bool) -> None:
        mark = "(struck out) " if entry["standing"] in STRUCK_OUT else "(corrected) " if corrected else ""
        print(printable(f"[{clock_text(entry['clock_s'])}] {mark}{entry['text']}"), flush=True)

    def _say(self, about: str, text: str) -> None:
        if text and self._said.get(about) != text:
            print(printable(text), flush=True)
        self._said[about] = text


def entry_lines(entry: Mapping[str, Any], state: Mapping[str, Any], language: str) -> list[str]:
    """With its id and, if it asks anything, how to answer."""
    mark = f"({say([line('ui.standing.void')], language).lower()}) " if entry["standing"] in STRUCK_OUT else ""
    lines = [f"{entry['id']}  [{clock_text(entry['clock_s'])}] {mark}{entry['text']}"]
    if offered := answers(entry, state):
        entry_id = shlex.quote(entry["id"])
        lines.append(f"    tankbridge do answer {entry_id} {{{' | '.join(one.word for one in offered)}}}")
    return lines


def headline(state: Mapping[str, Any]) -> str:
    score = ", ".join(f"{state['side_names'].get(side, side)} {points}" for side, points in state["score"].items())
    held = [(one["name"], side) for one in state.get("objectives", {}).values() if (side := one["side"])]
    holds = "".join(f". {name} is held by {state['side_names'].get(side, side)}" for name, side in held)
    return f"{state['name']} ({state['phase']}): {score}{holds}"


def clock_text(clock_s: float) -> str:
    minutes, seconds = divmod(int(clock_s), 60)
    return f"{minutes}:{seconds:02}"


def warning_texts(state: Mapping[str, Any]) -> list[str]:
    waiting = [f"Questions for the referee: {len(state['questions'])}."] if state["questions"] else []
    return [*waiting, *(alert["text"] for alert in state["alerts"])]


def status_text(vehicle: Mapping[str, Any]) -> str:
    notes = ["invulnerable"] if vehicle.get("invulnerable") else []
    if vehicle["status"] == "active":
        notes += [f"{part} out" for part in vehicle.get("broken", [])]
    return ", ".join([vehicle["status"], *notes]).replace("_", " ")

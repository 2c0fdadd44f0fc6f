"""Plays a script of commands and board messages through the daemon's own rules, with no I/O and no waiting."""

import json
import re
from collections.abc import Iterator
from typing import Any

from bridge.boards.roll import Boards, clash
from bridge.engine.facts import Fact, Reported
from bridge.errors import BadInput, Refused
from bridge.files import parse_json_line
from bridge.files.json import MAX_LINE_CHARS
from bridge.files.mistakes import MAX_PROBLEMS
from bridge.rulesets import replay
from bridge.rulesets.common.setup import Setup
from bridge.rulesets.views import StateView, state_view
from bridge.schema import fold, quote
from bridge.wire.messages import BadBody, BadFrame, Status, parse_uplink

MAX_AT_S = 1e9
UNKNOWN_NAME = re.compile(r"unknown (\w+) '([^']+)'")


class Playback:
    def __init__(self, setup: Setup) -> None:
        self.match = replay(setup)
        self.boards = Boards()
        self.now_ms = 0
        self.refusals = 0
        self._last_at_ms = 0  # as written, so that one wrong time is one mistake

    def state(self) -> StateView:
        return state_view(self.match, self.now_ms, self.boards.readings(self.now_ms), referee=True)

    def play(self, text: str, source: str) -> Iterator[str]:
        """Yields a remark for each refused command and bad board message. Malformed lines raise one `BadInput`."""
        found: list[str] = []
        malformed = ""
        for number, written in enumerate(text.split("\n"), 1):
            where = f"{source}:{number}"
            try:
                if written.strip():
                    self.take(parse_json_line(written))
            except Refused as refused:
                self.refusals += 1
                if not found:  # or it may come of the line that was left out
                    yield f"{where}: refused: {refused}"
            except BadFrame as bad:
                yield f"{where}: bad board message: {bad}"
            except BadInput as bad:
                found += [f"{where}: {problem}" for problem in bad.problems if not _comes_of(malformed, problem)]
                malformed = malformed[-MAX_LINE_CHARS:] + fold(written)
            if len(found) >= MAX_PROBLEMS:
                raise BadInput(*found, f"{where}: there may be more mistakes after this line: mend these first")
        if found:
            raise BadInput(*found)

    def take(self, line: dict[str, Any]) -> None:
        keys = {fold(key): key for key in line}
        rest = {key: value for key, value in line.items() if fold(key) != "at"}
        if "at" in keys:
            self._wait_until(line[keys["at"]])
        if "do" not in keys and keys.keys() & {"type", "board", "v"}:
            self._hear(rest)
        elif rest:
            self._command(rest)

    def _wait_until(self, at_s: object) -> None:
        if isinstance(at_s, bool) or not isinstance(at_s, int | float) or not 0 <= at_s <= MAX_AT_S:
            raise BadInput(f"at: should be seconds since the script began, such as 1.5, not {quote(at_s)}")
        before_ms, self._last_at_ms = self._last_at_ms, round(at_s * 1000)
        if self._last_at_ms < before_ms:
            raise BadInput(f"at: {at_s} is before the previous line's {before_ms / 1000:g}: put the lines in order")
        self.now_ms = max(self.now_ms, self._last_at_ms)
        self.match.advance(self.now_ms)

    def _command(self, data: dict[str, Any]) -> None:
        entry_id, command = self.match.ruleset.events.parse_command(data)
        # Not the line's number, so that a blank line changes no die.
        fact = Fact(entry_id or f"{command.do}#{len(self.match.entries) + 1}", self.now_ms, command)
        if not self.match.knows(fact.id):
            self.match.check(fact)
            self.match.add([fact], self.now_ms)

    def _hear(self, data: dict[str, Any]) -> None:
        message = parse_uplink(json.dumps(data, separators=(",", ":")).encode())
        facts = self.boards.hear(message, self.now_ms, self.match)
        if not isinstance(message, Status) and (known := self.match.entries.get(message.id)) and known.placed:
            first = known.placed.fact.event
            facts = [clash(message, self.now_ms)] if isinstance(first, Reported) and first.ms != message.ms else []
        self.match.add(facts, self.now_ms)
        if isinstance(message, BadBody):
            raise BadFrame(*message.remarks)


def _comes_of(malformed_lines: str, problem: str) -> bool:
    """A line that was left out may have added the unit that this one names, and it moves the later entries' ids."""
    unknown = UNKNOWN_NAME.match(problem)
    return bool(malformed_lines and unknown and (unknown[1] == "entry" or f'"{unknown[2]}"' in malformed_lines))

"""What is kept for one day: who came, the next line-up, and who has played and sat out."""

import datetime
from dataclasses import dataclass, field
from typing import Any, Literal

# The one side of a free-for-all's line-up.
FIELD = "field"


@dataclass
class Battle:
    """One that has been started."""

    match: int
    sides: dict[str, str]  # by driver
    bench: list[str]


@dataclass
class LineUp:
    ruleset: str
    sides: list[str]
    side_names: dict[str, str]
    free_for_all: bool
    places: dict[str, str]  # each driver's side. Whoever came and has none is on the bench
    strengths: dict[str, int]  # of each tank, in that game
    game: dict[str, Any] | None  # a match file to open it with, in place of the last match's
    status: Literal["dealt", "opened", "played"] = "dealt"


@dataclass
class Day:
    date: datetime.date
    players: dict[str, str] = field(default_factory=dict)  # the tank of each driver who came
    line_up: LineUp | None = None
    battles: list[Battle] = field(default_factory=list)

    def leave(self, driver: str) -> None:
        self.players.pop(driver, None)
        if self.line_up and self.line_up.places.pop(driver, None):
            self.note_change()

    def note_change(self) -> None:
        """The match that was opened from the line-up is no longer the same as it."""
        if self.line_up and self.line_up.status == "opened":
            self.line_up.status = "dealt"

    def merge(self, driver: str, into: str) -> None:
        tables = [self.players, *(one.sides for one in self.battles), self.line_up.places if self.line_up else {}]
        for table in tables:
            if driver in table:
                table.setdefault(into, table.pop(driver))
        for battle in self.battles:
            bench = dict.fromkeys(into if one == driver else one for one in battle.bench)
            battle.bench = [one for one in bench if one not in battle.sides]

"""All that a club keeps besides its matches. Its methods change it in place, and may leave it half changed if they
raise: each change is made to a fresh copy, inside a transaction."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

from pydantic import Field

from bridge.club.calendar import UNDATED
from bridge.club.day import Day
from bridge.club.drivers import Drivers
from bridge.club.garage import MAX_TANKS, Choices, Garage, clash_text, clashes, free_id, free_name, read_form, tank_from
from bridge.errors import BadInput, refusal
from bridge.schema import Problem, Strict, fold, unknown


class Scoring(Strict):
    """What the standings give points for."""

    win: int = Field(3, ge=0, le=1_000)
    draw: int = Field(1, ge=0, le=1_000)
    kill: int = Field(1, ge=0, le=1_000)
    season_starts: int = Field(1, ge=1, le=12, description="The month.")


class Dealing(Strict):
    """How sides are dealt."""

    method: Literal["balanced", "random"] = "balanced"
    most_tanks: int | None = Field(None, ge=2, le=MAX_TANKS, description="On the field at once.")
    even_sides: bool = Field(True, description="Those who would make the sides differ in size sit out.")


@dataclass(frozen=True)
class Mark:
    """What the club says of a match. It is no fact of that match, so it never has one scored again."""

    practice: bool = False
    day: date | None = None  # if not the one on which it was opened


@dataclass
class Fielded:
    """The latest match that was opened from a line-up, and its tanks as the garage had them then."""

    match: int
    tanks: Garage


@dataclass
class Club:
    drivers: Drivers = field(default_factory=lambda: Drivers({}))
    garage: Garage = field(default_factory=dict)
    marks: dict[int, Mark] = field(default_factory=dict)  # by match
    scoring: Scoring = field(default_factory=Scoring)
    dealing: Dealing = field(default_factory=Dealing)
    day: Day = field(default_factory=lambda: Day(UNDATED))
    fielded: Fielded | None = None
    revision: int = 0  # rises with each change that is stored

    def on(self, today: date) -> Day:
        """Today's, to read."""
        return self.day if self.day.date == today else Day(today)

    def begin(self, today: date) -> Day:
        """Today's, to change."""
        self.day = self.on(today)
        return self.day

    def is_practice(self, match: int) -> bool:
        return match in self.marks and self.marks[match].practice

    def mark(self, match: int, **changes: Any) -> None:
        mark = Mark(**vars(self.marks.pop(match, Mark())) | changes)
        if mark != Mark():
            self.marks[match] = mark

    def renumber(self, match: int, edited: int) -> None:
        """An edit of its set-up has given a match another number."""
        if match in self.marks:
            self.marks[edited] = self.marks.pop(match)
        if self.fielded and self.fielded.match == match:
            self.fielded.match = edited

    def find_tank(self, tank_id: str) -> str:
        if fold(tank_id) not in self.garage:
            raise BadInput(unknown("vehicle", tank_id, self.garage))
        return str(fold(tank_id))

    def put_tank(self, given: Mapping[str, Any], choices: Choices) -> None:
        """From a `TankForm`."""
        if isinstance(form := read_form(given, choices), list):
            raise BadInput(*(problem.in_full() for problem in form))
        own_id = form.id and self.find_tank(form.id)
        others = [tank for tank_id, tank in self.garage.items() if tank_id != own_id]
        if len(others) >= MAX_TANKS:
            raise refusal("club.full", most=MAX_TANKS)
        name = form.name or free_name(choices.models[form.model], [one.name for one in others])
        tank = tank_from(form, name, self.drivers.enrol(form.driver) if form.driver else None, choices)
        if found := [Problem((key,), clash_text(key, holder)).in_full() for key, holder in clashes(tank, others)]:
            raise BadInput(*found)
        self.garage[own_id or free_id(name, self.garage)] = tank

    def remove_tank(self, tank_id: str) -> None:
        del self.garage[tank_id := self.find_tank(tank_id)]
        for driver in [driver for driver, driven in self.day.players.items() if driven == tank_id]:
            self.day.leave(driver)

    def merge_drivers(self, driver: str, into: str) -> None:
        driver, into = self.drivers.find(driver), self.drivers.find(into)
        self.drivers.merge(driver, into)
        self._hand_over(driver, into)
        self.day.merge(driver, into)

    def erase_driver(self, driver: str) -> None:
        """Their tanks stay, as the club's own."""
        self.drivers.erase(driver := self.drivers.find(driver))
        self._hand_over(driver, None)
        self.day.leave(driver)

    def tick(self, today: date, driver: str, tank_id: str | None = None) -> None:
        """The driver came. Without a tank named, with the first of their own that is free, or else the club's."""
        day, driver = self.begin(today), self.drivers.find(driver)
        chosen = self.find_tank(tank_id) if tank_id else day.players.get(driver) or self._free_tank(driver, None)
        if chosen is None:
            raise refusal("club.no_tank", driver=self.drivers.name_of(driver))
        if holder := next((one for one, driven in day.players.items() if driven == chosen and one != driver), None):
            raise refusal("club.tank_taken", vehicle=self.garage[chosen].name, driver=self.drivers.name_of(holder))
        if day.players.get(driver, chosen) != chosen:
            day.note_change()
        day.players[driver] = chosen

    def tick_everyone(self, today: date) -> None:
        """Of those who have a tank."""
        day = self.begin(today)
        for driver in self.drivers.listed():
            if driver not in day.players and (tank_id := self._free_tank(driver)):
                day.players[driver] = tank_id

    def untick(self, today: date, driver: str | None) -> None:
        """None is everyone."""
        day = self.begin(today)
        for one in [self.drivers.find(driver)] if driver else list(day.players):
            day.leave(one)

    def move(self, today: date, driver: str, side: str | None) -> None:
        """To a side, or with None to the bench."""
        day, driver = self.begin(today), self.drivers.find(driver)
        if (line_up := day.line_up) is None:
            raise refusal("club.not_dealt")
        if driver not in day.players:
            raise refusal("club.absent", driver=self.drivers.name_of(driver))
        if side is None:
            line_up.places.pop(driver, None)
        elif side in line_up.sides:
            line_up.places[driver] = side
        else:
            raise BadInput(unknown("side", side, line_up.sides))
        line_up.status = "dealt"

    def _free_tank(self, *owners: str | None) -> str | None:
        taken = set(self.day.players.values())
        owned = (key for owner in owners for key, tank in self.garage.items() if tank.driver == owner)
        return next((key for key in owned if key not in taken), None)

    def _hand_over(self, driver: str, to: str | None) -> None:
        for tank in self.garage.values():
            if tank.driver == driver:
                tank.driver = to

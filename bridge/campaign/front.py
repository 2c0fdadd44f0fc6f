"""The state that both systems keep: the turn, the orders, the clashes, who holds what, and what each side was told.

Secrecy has one rule. A side's view is built from its own units and from what `Front.tell` addressed to it, never by
taking things out of the umpire's.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from bridge.campaign.facts import Result
from bridge.campaign.messages import broken_rule, message
from bridge.campaign.orders import Order, OrderBook
from bridge.campaign.scenario import Scenario
from bridge.engine.dice import roll
from bridge.errors import BadInput, Refused
from bridge.i18n import Line, say
from bridge.schema import unknown

UMPIRE = "umpire"
OVER = "over"


@dataclass
class News:
    turn: int
    to: str | None  # a side, UMPIRE, or None for everyone
    line: Line
    _texts: dict[str, str] = field(default_factory=dict, init=False, compare=False)

    def text(self, language: str) -> str:
        """Kept, since every open page asks for the whole war's news every few seconds."""
        if language not in self._texts:
            self._texts[language] = say([self.line], language)
        return self._texts[language]


@dataclass
class Clash:
    id: str
    places: tuple[str, ...]
    match: int | None = field(default=None, kw_only=True)
    result: Result | None = field(default=None, kw_only=True)


class Verdict(NamedTuple):
    winner: str | None
    points: Mapping[str, float]


AnyScenario = TypeVar("AnyScenario", bound=Scenario, covariant=True)
AnyClash = TypeVar("AnyClash", bound=Clash)
AnyOrder = TypeVar("AnyOrder", bound=Order)
AnyUnit = TypeVar("AnyUnit")


class Front(Generic[AnyScenario, AnyClash]):
    def __init__(self, scenario: AnyScenario, seed: int) -> None:
        self.scenario = scenario
        self.grid = scenario.map.grid
        self.sides = scenario.sides
        self.seed = seed
        self.turn = 0
        self.phase = ""
        self.order_books: dict[str, OrderBook] = {side: {} for side in self.sides}
        self.clashes: dict[str, AnyClash] = {}
        self.news: list[News] = []
        self.held = {place: side for side, places in scenario.held.items() for place in places}
        # Who holds each place as far as a side knows: the true table would show where the enemy has walked.
        self.believed = {side: dict(self.held) for side in self.sides}
        self.wins: Counter[str] = Counter()
        self.bonus: Counter[str] = Counter()
        self.verdict: Verdict | None = None
        self._clash_ids: Counter[str] = Counter()

    def enemy(self, side: str) -> str:
        return self.sides[1 - self.sides.index(side)]

    def die(self, *purpose: object) -> int:
        """Named by what it is for, so that it does not depend on which other dice were rolled."""
        return roll(self.seed, self.turn, *purpose)

    def toss(self, *purpose: object) -> tuple[str, int]:
        """A side by lot, the first on 1 to 3, and the die."""
        die = self.die(*purpose)
        return self.sides[die > 3], die

    def message(self, key: str, /, **values: object) -> Line:
        """A line whose `side`, if it has one, reads as the club wrote it."""
        if isinstance(side := values.get("side"), str):
            values["side"] = self.scenario.side_name(side)
        return message(key, **values)

    def tell(self, to: str | None, key: str, /, **values: object) -> None:
        self.news.append(News(self.turn, to, self.message(key, **values)))

    def orders(self, kind: type[AnyOrder], *sides: str) -> list[tuple[str, AnyOrder]]:
        """Sorted, so that nothing depends on who wrote what first."""
        return [
            (side, order)
            for side in sides or self.sides
            for _, order in sorted(self.order_books[side].items())
            if isinstance(order, kind)
        ]

    def order(self, side: str, unit: str, kind: type[AnyOrder]) -> AnyOrder | None:
        order = self.order_books[side].get((unit, kind.slot))
        return order if isinstance(order, kind) else None

    def clear_orders(self) -> None:
        for book in self.order_books.values():
            book.clear()

    def require_on_map(self, places: Iterable[str]) -> None:
        for place in places:
            if place not in self.grid:
                raise broken_rule("off_map", place=place)

    def new_clash_id(self, place: str) -> str:
        name = f"t{self.turn}-{place.lower()}"
        self._clash_ids[name] += 1
        return name if self._clash_ids[name] == 1 else f"{name}-{self._clash_ids[name]}"

    def clash(self, name: str) -> AnyClash:
        return pick("clash", name, self.clashes)

    def hand_over(self, place: str, side: str | None) -> None:
        """A change of hands that both sides witness."""
        for table in (self.held, *self.believed.values()):
            if side:
                table[place] = side
            else:
                table.pop(place, None)

    def judge(self, standing: set[str], losses: Mapping[str, int]) -> None:
        """Ends the campaign if this turn decided it. `standing` are the sides that can still fight."""
        victory = self.scenario.victory
        sudden = {side for side, places in victory.sudden.items() if all(self.held.get(at) == side for at in places)}
        points = {
            side: round(
                sum(worth for place, worth in victory.places.items() if self.held.get(place) == side)
                + victory.per_loss * losses[self.enemy(side)]
                + victory.per_win * self.wins[side]
                + self.bonus[side],
                2,
            )
            for side in self.sides
        }
        if len(standing) == 1:
            winners, how = standing, "last_standing"
        elif len(sudden) == 1:
            winners, how = sudden, "sudden"
        elif self.turn >= self.scenario.turns or sudden or not standing:
            winners, how = {side for side in self.sides if points[side] == max(points.values())}, "points"
        else:
            return
        self.verdict = Verdict(winners.pop() if len(winners) == 1 else None, points)
        self.phase = OVER
        scores = [self.message("end.side", side=side, points=points[side]) for side in self.sides]
        self.tell(None, "end.score", scores=scores)
        self.tell(None, f"end.{how if self.verdict.winner else 'draw'}", side=self.verdict.winner)


def legal_verbs(trials: Iterable[Order], admit: Callable[[Order], object]) -> list[str]:
    """The verbs of the `trials` that pass, so that a page can offer orders without knowing any rule."""
    verbs: list[str] = []
    for trial in trials:
        if trial.do not in verbs:
            with suppress(Refused):
                admit(trial)
                verbs.append(trial.do)
    return verbs


def pick(kind: str, name: str, known: Mapping[str, AnyUnit]) -> AnyUnit:
    if name not in known:
        raise BadInput(unknown(kind, name, known))
    return known[name]

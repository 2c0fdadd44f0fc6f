"""A campaign: its facts, replayed in order over a scenario and a seed.

The scenario holds every number that the rules use, and each die comes from the seed, so the same facts always give the
same war. `Undo` is a fact too. It strikes out the umpire's latest step. If that moved the phase on, the orders written
since go with it:

    stored:    orders(red)  resolve  orders(blue)  undo  orders(blue)
    standing:  orders(red)                               orders(blue)
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bridge.campaign.areas.scenario import AreaScenario
from bridge.campaign.areas.war import AreaWar
from bridge.campaign.facts import Fact, Fielded, Join, Keep, MatchOutcome, Ready, Resolve, Result, Undo, Written
from bridge.campaign.front import OVER, UMPIRE, pick
from bridge.campaign.hexes.scenario import HexScenario
from bridge.campaign.hexes.war import HexWar
from bridge.campaign.messages import broken_rule
from bridge.campaign.orders import Order, OrderBook, parse_order, write_in
from bridge.campaign.war import War
from bridge.errors import BadInput, Refused
from bridge.schema import unknown

EitherScenario = AreaScenario | HexScenario
SYSTEMS: dict[str, type[EitherScenario]] = {"areas": AreaScenario, "hexes": HexScenario}
UMPIRE_STEPS = (Resolve, Join, Fielded, Result, Keep)
MAX_ORDERS = 500


class Rejection(NamedTuple):
    position: int
    reason: BadInput | Refused


class Campaign:
    def __init__(self, scenario: EitherScenario, seed: int, facts: Iterable[Fact] = ()) -> None:
        self.scenario = scenario
        self.seed = seed
        self.facts = list(facts)
        self._replay()

    @property
    def step(self) -> int:
        """Rises whenever the phase moves on or back, so that a command meant for an earlier one can be told apart."""
        return sum(isinstance(fact, Resolve | Undo) for fact in self.facts)

    @property
    def last_step(self) -> Fact | None:
        """What `Undo` would take back."""
        return next((fact for fact in reversed(self._standing) if isinstance(fact, UMPIRE_STEPS)), None)

    @property
    def orders_at_stake(self) -> list[Order]:
        """Those that `Undo` would drop."""
        since = self._standing[self._last_step_index() :] if isinstance(self.last_step, Resolve) else ()
        return [order for fact in since if isinstance(fact, Written) for order in fact.orders]

    def require_side(self, side: str) -> None:
        if side not in self.scenario.sides:
            raise BadInput(unknown("side", side, self.scenario.sides))

    def add(self, fact: Fact) -> None:
        """Raises, and changes nothing, if the fact is not allowed now."""
        if isinstance(fact, Undo):
            if self.last_step is None:
                raise broken_rule("nothing_to_undo")
            self.facts.append(Undo(keeps_orders=not isinstance(self.last_step, Resolve)))
            self._replay()
        else:
            self._check(fact)
            self._apply(fact)
            self._standing.append(fact)
            self.facts.append(fact)

    def write(self, side: str, written: Sequence[object]) -> list[Rejection]:
        """Keeps the legal orders among `written`, and says what is wrong with each of the others."""
        self.require_side(side)
        self._require_running()
        if len(written) > MAX_ORDERS:
            raise BadInput(f"{len(written)} orders are too many at once: send at most {MAX_ORDERS}")
        orders, rejections = {}, []
        for position, one in enumerate(written):
            try:
                orders[position] = one if isinstance(one, Order) else parse_order(one)
            except BadInput as problem:
                rejections.append(Rejection(position, problem))
        books = self.war.front.order_books
        before = books[side]
        try:
            kept = self._keep_legal(side, before, orders, rejections)
        finally:
            books[side] = before
        if kept:
            self.add(Written(side=side, orders=tuple(kept)))
        return sorted(rejections, key=lambda rejection: rejection.position)

    def _keep_legal(
        self, side: str, before: OrderBook, orders: dict[int, Order], rejections: list[Rejection]
    ) -> list[Order]:
        """Each order is judged as if the others had been accepted, so that two units may trade places."""

        def judge(position: int, others: Iterable[int]) -> Order | BadInput | Refused:
            book = self.war.front.order_books[side] = dict(before)
            for other in sorted(others):
                write_in(book, orders[other])
            try:
                return self.war.admit(side, orders[position])
            except (BadInput, Refused) as reason:
                return reason

        kept = set(orders)
        while failed := {position for position in kept if isinstance(judge(position, kept), Exception)}:
            kept -= failed
        # Some failed only because of another that has now gone. Of two that exclude each other, the first stays.
        for position in sorted(orders):
            verdict = judge(position, kept | {position})
            if isinstance(verdict, Exception):
                kept.discard(position)
                rejections.append(Rejection(position, verdict))
            else:
                kept.add(position)
                orders[position] = verdict
        return [orders[position] for position in sorted(kept)]

    def _replay(self) -> None:
        self._standing: list[Fact] = []
        for fact in self.facts:
            if isinstance(fact, Undo):
                step = self._last_step_index()
                del self._standing[step : step + 1 if fact.keeps_orders else None]
            else:
                self._standing.append(fact)
        scenario = self.scenario
        self.war: War = AreaWar(scenario, self.seed) if scenario.system == "areas" else HexWar(scenario, self.seed)
        self.ready: set[str] = set()
        # By clash: the match that its result came from, and how that match read when the umpire last looked.
        self.taken: dict[str, MatchOutcome] = {}
        self.seen: dict[str, MatchOutcome | None] = {}
        for fact in self._standing:
            self._apply(fact)

    def _last_step_index(self) -> int:
        return max(index for index, fact in enumerate(self._standing) if isinstance(fact, UMPIRE_STEPS))

    def _require_running(self) -> None:
        if self.war.front.phase == OVER:
            raise broken_rule("over")

    def _check(self, fact: Fact) -> None:
        """For new facts alone: what has been stored stands, whatever is asked of new ones today."""
        if isinstance(fact, Keep):
            pick("clash fought as a match", fact.clash, self.taken)
            return
        self._require_running()
        match fact:
            case Ready():
                self.require_side(fact.side)
            case Fielded():
                self.war.lineup(fact.clash)
            case Result():
                self.war.check_result(fact)

    def _apply(self, fact: Fact) -> None:
        front = self.war.front
        match fact:
            case Written():
                for order in fact.orders:
                    write_in(front.order_books[fact.side], order)
            case Ready():
                self.ready = self.ready | {fact.side} if fact.on else self.ready - {fact.side}
            case Resolve():
                self.war.resolve()
                self.ready = set()
            case Join():
                self.war.join(fact.clashes)
            case Fielded():
                front.clash(fact.clash).match = fact.match
                self._set_result(fact.clash, None)
            case Result():
                self._set_result(fact.clash, fact)
            case Keep():
                self.seen[fact.clash] = fact.played
                front.tell(UMPIRE, "kept", clash=fact.clash)

    def _set_result(self, clash: str, result: Result | None) -> None:
        self.war.front.clash(clash).result = result
        if result and result.played:
            self.taken[clash] = self.seen[clash] = result.played
        else:
            self.taken.pop(clash, None)
            self.seen.pop(clash, None)

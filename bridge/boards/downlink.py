"""When to send which board its state, under which `rev`, and who has confirmed it.

A board ignores a `rev` below the one it holds, and only an equal `rev` confirms a state. So within a run one `rev`
names one state, and a run starts above the numbers that earlier runs are likely to have used.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from bridge.wire.messages import MAX_COUNT, BoardState

REFRESH_MS = 5_000
HALT_REPEAT_MS = 500
SENT_IN_A_SILENCE = 4  # to a board that stops when it hears nothing, so that a few may be lost
# A boot that comes back above our `rev` this often, this close together, is being sent another bridge's.
OUTBID_TIMES = 3
OUTBID_WITHIN_MS = 30_000
BOOTS_KEPT = 8


@dataclass
class _Order:
    state: BoardState  # as wanted, without its `rev`
    rev: int
    sent_ms: int | None = None  # when this `rev` last went out
    owed: bool = True
    holders: dict[str, bool] = field(default_factory=dict)  # by boot: whether its latest `status` showed this state


@dataclass
class _Bidding:
    """How one boot's `rev` has run ahead of ours."""

    boot: str
    outbid_ms: list[int] = field(default_factory=list)
    given_up: bool = False


class Downlink:
    def __init__(self, started_ms: int = 0) -> None:
        # One a second outruns a real board's changes, and fits 31 bits for decades.
        self._first_rev = started_ms // 1000 + 1
        self._orders: dict[str, _Order] = {}
        self._bidding: dict[str, _Bidding] = {}

    def __contains__(self, board: object) -> bool:
        return board in self._orders

    def want(self, state: BoardState) -> bool:
        """Sets what `state.board` should hold. Returns whether that is a change."""
        order = self._orders.get(state.board)
        if order and order.state == state:
            return False
        self._orders[state.board] = _Order(state, min(order.rev + 1, MAX_COUNT) if order else self._first_rev)
        return True

    def reported(self, board: str, boot: str, rev: int | None, now_ms: int, *, has_rival: bool = False) -> None:
        """Takes the `rev` of a board's `status`. The `rev` of a rival bridge may be a stop, so only a stop jumps it."""
        order = self._orders[board]
        if self._note(order, boot, holds=rev == order.rev and order.sent_ms is not None):
            return
        order.owed = True
        if (bidding := self._bidding.get(board)) is None or bidding.boot != boot:
            bidding = self._bidding[board] = _Bidding(boot)
        if rev is None or rev < order.rev:
            return
        recent_ms = [at_ms for at_ms in bidding.outbid_ms[1 - OUTBID_TIMES :] if now_ms - at_ms < OUTBID_WITHIN_MS]
        bidding.outbid_ms = [*recent_ms, now_ms]
        if order.state.lamp == "halt":
            bidding.given_up = False
        elif bidding.given_up or has_rival or len(bidding.outbid_ms) == OUTBID_TIMES:
            bidding.given_up, order.owed = True, False
            return
        order.rev, order.sent_ms, order.holders = min(rev + 1, MAX_COUNT), None, {}

    def reported_elsewhere(self, board: str, boot: str, *, stopped: bool) -> None:
        """Takes the `status` of a board that plays for another folder. Of our states, it obeys only a stop."""
        order = self._orders[board]
        self._note(order, boot, holds=stopped and order.state.lamp == "halt" and order.sent_ms is not None)

    def is_outbid(self, board: str, now_ms: int) -> bool:
        outbid_ms = self._bidding[board].outbid_ms if board in self._bidding else []
        return len(outbid_ms) == OUTBID_TIMES and now_ms == outbid_ms[-1]

    def has_given_up(self, board: str) -> bool:
        """Whether the board is left to another bridge, until it restarts or `bid_again` is called."""
        return board in self._bidding and self._bidding[board].given_up

    def bid_again(self, board: str, rev: int | None) -> None:
        order = self._orders[board]
        self._bidding.pop(board, None)
        self._orders[board] = _Order(order.state, min(max(order.rev, rev or 0) + 1, MAX_COUNT))

    def take(self, board: str, now_ms: int, *, silent: bool) -> BoardState | None:
        """The state to send `board` now, if one is due."""
        order = self._orders[board]
        is_halt = order.state.lamp == "halt"
        # What is sent to a silent board only piles up in a broker or a port.
        if not is_halt and (silent or self.has_given_up(board)):
            return None
        latest_holds = next(reversed(order.holders.values()), False)
        interval_ms = HALT_REPEAT_MS if is_halt and not latest_holds else REFRESH_MS
        if order.state.silence_ms:
            interval_ms = min(interval_ms, order.state.silence_ms // SENT_IN_A_SILENCE)
        if not order.owed and order.sent_ms is not None and now_ms - order.sent_ms < interval_ms:
            return None
        order.owed, order.sent_ms = False, now_ms
        return order.state.model_copy(update={"rev": order.rev})

    def confirmed(self, board: str, boots: Iterable[str]) -> bool:
        """Whether there are such `boots`, and the latest `status` of each showed the state that it should hold."""
        holders = self._orders[board].holders if board in self._orders else {}
        return {holders.get(boot, False) for boot in boots} == {True}

    def held(self, board: str, rev: int | None) -> BoardState | None:
        """The state that the board should hold, if `rev` is its own."""
        order = self._orders[board]
        return order.state if rev == order.rev else None

    def boards(self) -> list[str]:
        return list(self._orders)

    def forget(self, board: str) -> None:
        self._orders.pop(board, None)
        self._bidding.pop(board, None)

    @staticmethod
    def _note(order: _Order, boot: str, *, holds: bool) -> bool:
        order.holders.pop(boot, None)
        order.holders = dict([*order.holders.items(), (boot, holds)][-BOOTS_KEPT:])
        return holds

"""The probe from start to end: it listens, decides what is safe to try, tries that, and takes its leave."""

from collections.abc import Callable
from itertools import zip_longest

from bridge.errors import BadInput
from bridge.probe import events, listening, states
from bridge.probe.bench import Bench, CutShort, Options, Steps, Verdict
from bridge.probe.witness import LISTEN_MS, Witness
from bridge.wire.messages import Status

CHECKS = (*listening.CHECKS, *states.CHECKS, *events.CHECKS)
BRIDGE_IS_THERE = "a bridge is talking to it: stop that first"
HOLDS_EVENTS = "it holds events that may be a match's: let its bridge have them, or lose them with --take-over"


class Examination:
    """Give it what the link hears, and call `step` until `done`. Time is 0 when the link is opened."""

    def __init__(self, options: Options, transmit: Callable[[str, bytes], None], show: Callable[[str], None]) -> None:
        left_out = (*(() if options.serial else ("bad CRC",)), *(() if options.hit else events.CHECKS))
        verdicts: dict[str, Verdict | None] = {check: None for check in CHECKS if check not in left_out}
        self.witness = Witness(options.board, show)
        self.done = False
        self.parting: list[str] = []  # how the board was left
        self._bench = Bench(options, self.witness, verdicts, transmit)
        self._states, self._events = states.States(self._bench), events.Events(self._bench)
        self._interrupted = False
        self._steps = self._run()

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return {check: verdict for check, verdict in self._bench.verdicts.items() if verdict}

    def hear(self, payload: bytes, topic_board: str | None, now_ms: int) -> None:
        self._bench.now_ms = now_ms
        message = self.witness.hear(payload, topic_board, now_ms)
        if message and not isinstance(message, Status) and not self._meets_a_bridge():
            self._events.answer(message)

    def interrupt(self) -> None:
        """It still takes its leave."""
        self._interrupted = True

    def step(self, now_ms: int) -> None:
        """Raises BadInput if it cannot tell which board is meant."""
        self._bench.now_ms = now_ms
        self.done = next(self._steps, True) is True

    def _run(self) -> Steps[None]:
        bench, is_whole = self._bench, False
        try:
            for _ in self._examine():
                yield
                if self._interrupted:
                    raise CutShort("the probe was interrupted")
                if self._meets_a_bridge():
                    raise CutShort(BRIDGE_IS_THERE)
            is_whole = True
        except CutShort as reason:
            unjudged = CHECKS if self._interrupted or not self.witness.good else CHECKS[len(listening.CHECKS) :]
            bench.skips(unjudged, str(reason))
        if self.witness.good and not self._interrupted:
            yield from bench.until(lambda: len(listening.settled(bench)) >= listening.STATUSES_TO_JUDGE, LISTEN_MS)
            listening.judge_statuses(bench)
        kept = yield from self._events.leave(acknowledge=not self._meets_a_bridge())
        self.parting = [*(yield from self._states.leave(free=bench.options.free and is_whole)), *kept]
        if self.witness.first_ms is not None or not self._interrupted:
            listening.judge_messages(bench)

    def _examine(self) -> Steps[None]:
        bench, witness = self._bench, self.witness
        yield from self._listen()
        if reason := self._why_only_listen():
            if witness.events and bench.options.hit:
                yield from self._events.resend()
            raise CutShort(reason)
        is_confirming = False
        if witness.status:
            is_confirming = yield from self._states.take_hold()
        else:
            bench.skips(states.CHECKS, "it sends no `status`")
        self._events.begin()
        for _ in zip_longest(self._states.examine() if is_confirming else (), self._events.examine()):
            yield
        bench.skips(events.CHECKS, HOLDS_EVENTS)

    def _listen(self) -> Steps[None]:
        bench, witness = self._bench, self.witness
        if (yield from bench.until(lambda: witness.first_ms is not None, bench.options.wait_ms)):
            yield from bench.until(lambda: False, LISTEN_MS)
        if not witness.good:
            raise CutShort("no message was understood")
        if witness.others and not bench.options.board:
            names = ", ".join(sorted({bench.board, *witness.others}))
            raise BadInput(f"several boards are heard ({names}): choose one with --board")

    def _why_only_listen(self) -> str | None:
        status = self.witness.status
        if self._bench.options.take_over or not status:
            return None
        if status.halt not in (None, states.NAME):
            return "it is under a referee's STOP: release that at its bridge, or use --take-over"
        return HOLDS_EVENTS if status.folder and self._events.stored() else None

    def _meets_a_bridge(self) -> bool:
        return self.witness.hears_a_bridge or self._states.is_outbid

"""The checks of how a board delivers an event."""

from bridge.probe.bench import Bench, Steps
from bridge.probe.witness import Heard
from bridge.wire.messages import BadBody, Report, acknowledgement

CHECKS = ("resend", "other ack", "ack")
# The longest wait that the protocol allows between two copies, with some to spare.
RESEND_MS = 6_000
# So many copies, this close together, are a flood.
FLOOD_COPIES, FLOOD_GAP_MS = 10, 50
# A copy or two may cross an `ack`, or follow one that was lost.
COPIES_AFTER_ACK = 3
CROSSING_MS = 500
LAST_ACKS = 2
FAR_SEQ = 1_000
ASK_EVERY_MS = 5_000


class Events:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._witness = bench, bench.witness
        self._is_ours = self._is_answering = False
        self._withheld: str | None = None

    def stored(self) -> list[str]:
        """The events that may belong to a match."""
        events = () if self._bench.options.take_over else self._witness.events
        return [event_id for event_id in events if self._witness.is_stored(event_id)]

    def answer(self, report: Report) -> None:
        # A faulty board may drop its oldest event at any `ack`, so while it holds a stored one it gets none at all.
        if self._is_answering and report.id != self._withheld and not self.stored():
            self._bench.send(acknowledgement(report), f"ack boot={report.boot} seq={report.seq}")

    def begin(self) -> None:
        """From now on the board is the probe's, and what happens to it is no part of a match."""
        self._is_ours = self._is_answering = True
        self._withheld = next(iter(self._witness.events), None) if self._bench.options.hit else None

    def examine(self) -> Steps[None]:
        bench, events = self._bench, self._witness.events
        if not bench.options.hit:
            return
        if not events:
            self._is_answering = False
            came = yield from self._ask_for_one()
            self.begin()
            if not came:
                bench.skips(CHECKS, "no event came: hit the board when asked, or use --no-hit")
                return
        copies = next(iter(events.values()))
        if (yield from self.resend()) and not self.stored() and (yield from self._other_acks(copies)):
            yield from self._ack(copies)

    def resend(self) -> Steps[bool]:
        """Of the first event, which has had no `ack`. Returns whether it came again."""
        bench, events = self._bench, self._witness.events
        copies = next(iter(events.values()))
        first = copies[0].message
        if not (yield from bench.until(lambda: len(copies) > 2, 2 * RESEND_MS)):
            if sum(others[0].message.ms == first.ms for others in events.values()) > 1:
                bench.fails("resend", "each copy has a new `seq`, and would score again: keep an event's `seq`")
            else:
                came = "once" if len(copies) == 1 else "twice"
                bench.fails("resend", f"with no `ack`, {first.id} came only {came}: resend it until the `ack` comes")
            bench.skips(CHECKS, "it does not resend")
            return False
        yield from bench.until(lambda: False, FLOOD_COPIES * FLOOD_GAP_MS)
        if fault := _fault_of(copies):
            bench.fails("resend", fault)
        else:
            bench.passes("resend", f"with no `ack`, {first.id} came again unchanged")
        return True

    def leave(self, *, acknowledge: bool) -> Steps[list[str]]:
        """A trial hit that is left on the board would score in its next match. Returns what its owner must know."""
        self._is_answering, self._withheld = self._is_ours and acknowledge, None
        since_ms = self._bench.now_ms - RESEND_MS
        recent = [copies[-1].message for copies in self._witness.events.values() if copies[-1].at_ms > since_ms]
        # An `ack` may be lost, and one that the board reads after it is handed back names the wrong folder.
        for _ in range(LAST_ACKS if recent and self._is_answering else 0):
            for report in recent:
                self.answer(report)
            yield from self._bench.until(lambda: False, CROSSING_MS)
        if not self._witness.events or (self._is_answering and not self.stored()):
            return []
        return [f"{self._bench.board} keeps its unacknowledged events for a bridge."]

    def _ask_for_one(self) -> Steps[bool]:
        """Again and again, since the messages scroll it away."""
        bench, wait_ms = self._bench, self._bench.options.wait_ms
        for waited_ms in range(0, wait_ms, ASK_EVERY_MS):
            self._witness.ask(f"Now hit {bench.board} once: light a sensor, or do whatever makes it send an event.")
            if (yield from bench.until(lambda: self._witness.events, min(ASK_EVERY_MS, wait_ms - waited_ms))):
                return True
        return False

    def _other_acks(self, copies: list[Heard[Report]]) -> Steps[bool]:
        bench, event = self._bench, copies[0].message
        other_boot = "0" * len(event.boot) if event.boot.strip("0") else "1"
        for other in ({"seq": event.seq + FAR_SEQ}, {"boot": other_boot, "boot_as_sent": None}):
            wrong = event.model_copy(update=other)
            bench.send(acknowledgement(wrong), f"ack boot={wrong.boot} seq={wrong.seq} (of another event)")
        count = len(copies)
        if (yield from bench.until(lambda: len(copies) >= count + 2, 2 * RESEND_MS)):
            bench.passes("other ack", "it kept the event at the `ack` of another")
            return True
        bench.fails("other ack", "it gave the event up at the `ack` of another: compare both `boot` and `seq`")
        bench.skips(CHECKS, "it had given the event up")
        return False

    def _ack(self, copies: list[Heard[Report]]) -> Steps[None]:
        bench, count, acked_ms = self._bench, len(copies), self._bench.now_ms
        self._withheld = None
        self.answer(copies[0].message)

        def late() -> int:
            return sum(heard.at_ms > acked_ms + CROSSING_MS for heard in copies[count:])

        while late() < COPIES_AFTER_ACK and bench.now_ms < max(acked_ms, copies[-1].at_ms) + RESEND_MS:
            yield
        if late() < COPIES_AFTER_ACK:
            bench.passes("ack", "it ended the resends")
        else:
            bench.fails("ack", "the event kept coming: forget it at an `ack` with its `boot` and `seq`")


def _fault_of(copies: list[Heard[Report]]) -> str | None:
    reports = [heard.message for heard in copies]
    first, last = reports[0], reports[-1]
    kept = [name for name in type(first).model_fields if name not in ("age", "folder")]
    if changed := [name for name in kept if any(getattr(one, name, None) != getattr(first, name) for one in reports)]:
        return f"`{changed[0]}` changed between copies: keep all but `age`, and give a new event the next `seq`"
    if (
        not (isinstance(first, BadBody) or isinstance(last, BadBody))
        and first.age is not None
        and first.age == last.age
    ):
        return "`age` stayed the same, which puts the board's clock wrong: work it out for each copy, or leave it out"
    if len(copies) > FLOOD_COPIES and copies[-1].at_ms - copies[0].at_ms < FLOOD_GAP_MS * len(copies):
        return "its copies flood the link: wait 300 ms, and then twice as long each time"
    return None

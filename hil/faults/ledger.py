"""What was fired, written down as the light leaves, and how a journal differs from that."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# An event that is this new when the power goes may not have reached the flash. Nothing else is excused.
# A hit's age counts from the end of its first frame.
AT_RISK_US = 150_000


class Hit(NamedTuple):
    """All that the light says. No two hits in a match are alike, so the board's own numbering is never needed."""

    board: str
    zone: str
    shooter: int
    counter: int


class Shot(NamedTuple):
    """A burst that left a tank's own gun. The counter comes round, so shots are told apart only as far as it goes."""

    board: str
    counter: int


Event = Hit | Shot


@dataclass
class Audit:
    lost: Counter[Event] = field(default_factory=Counter)
    doubled: Counter[Event] = field(default_factory=Counter)
    invented: Counter[Event] = field(default_factory=Counter)
    excused: Counter[Event] = field(default_factory=Counter)
    before_cut_ms: dict[Event, int] = field(default_factory=dict, compare=False)  # a clue to why one was lost

    def problems(self) -> list[str]:
        found = {"lost": self.lost, "counted twice": self.doubled, "never fired": self.invented}
        return [f"{what}: {event}{self._clue(event)}" for what, events in found.items() for event in events.elements()]

    def _clue(self, event: Event) -> str:
        return f", {self.before_cut_ms[event]:,} ms before a power cut" if event in self.before_cut_ms else ""


class Ledger:
    """One match's. Times are each board's own, as the harness keeps it."""

    def __init__(self) -> None:
        self.fired: Counter[Event] = Counter()
        self.hits = 0
        self._at_risk: Counter[Event] = Counter()
        self._before_cut_ms: dict[Event, int] = {}
        self._since_power_on: dict[str, list[tuple[int, Event]]] = {}

    def note(self, event: Event, at_us: int) -> None:
        self.fired[event] += 1
        self.hits += isinstance(event, Hit)
        self._since_power_on.setdefault(event.board, []).append((at_us, event))

    def note_power_cut(self, board: str, at_us: int) -> None:
        for fired_us, event in self._since_power_on.pop(board, []):
            self._before_cut_ms[event] = (at_us - fired_us) // 1000
            if at_us - fired_us <= AT_RISK_US:
                self._at_risk[event] += 1

    def met_power_cut(self, event: Event) -> bool:
        return event in self._before_cut_ms

    def audit(self, journal: Iterable[Event]) -> Audit:
        stored = Counter(journal)
        missing, surplus = self.fired - stored, stored - self.fired
        doubled = Counter({event: count for event, count in surplus.items() if event in self.fired})
        return Audit(missing - self._at_risk, doubled, surplus - doubled, missing & self._at_risk, self._before_cut_ms)


class Journal(NamedTuple):
    """A match's hits and shots by entry, and the entries for which the bridge knows no time."""

    events: dict[str, Event]
    untimed: set[str]


def read_journal(facts: Iterable[dict[str, Any]]) -> Journal:
    """From the facts of an export."""
    journal = Journal({}, set())
    for fact in facts:
        entry, event = fact["id"], fact["event"]
        if entry in journal.events:
            raise ValueError(f"the journal has {entry} twice")
        if event["do"] == "board_hit":
            journal.events[entry] = Hit(event["board"], event["zone"], event.get("shooter_code"), event.get("counter"))
        elif event["do"] == "board_shot":
            journal.events[entry] = Shot(event["board"], event.get("counter"))
        if event.get("doubt") == "untimed" or event.get("untimed"):
            journal.untimed.add(entry)
    return journal

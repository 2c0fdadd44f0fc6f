"""What a run found."""

from collections import Counter
from dataclasses import dataclass, field

from hil.faults.ledger import Audit, Event, Hit

_PROBLEMS_SHOWN = 30


@dataclass
class Report:
    """`fired` and each of `audits` are a match's. `problems` holds all that the audits do not."""

    fired: list[Counter[Event]] = field(default_factory=list)
    audits: list[Audit] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    faults: Counter[str] = field(default_factory=Counter)
    checks: Counter[str] = field(default_factory=Counter)
    traffic: Counter[str] = field(default_factory=Counter)

    @property
    def failures(self) -> list[str]:
        return [*(problem for audit in self.audits for problem in audit.problems()), *self.problems]

    def __str__(self) -> str:
        events = {
            "fired": self.fired,
            "lost in the last 150 ms before a power cut": [audit.excused for audit in self.audits],
            "lost otherwise": [audit.lost for audit in self.audits],
            "counted twice": [audit.doubled for audit in self.audits],
            "never fired": [audit.invented for audit in self.audits],
        }
        lines = [f"{'':46}{'hits':>9}{'shots':>9}"]
        for what, matches in events.items():
            hits = Counter(isinstance(event, Hit) for match in matches for event in match.elements())
            lines.append(f"{what:46}{hits[True]:9,}{hits[False]:9,}")
        for counts in (self.faults, self.traffic, self.checks):
            lines += ["", *(f"{what:46}{count:9,}" for what, count in sorted(counts.items()))]
        failures = self.failures
        lines += ["", *failures[:_PROBLEMS_SHOWN], f"FAILED: {len(failures):,} problems" if failures else "PASSED"]
        return "\n".join(lines)

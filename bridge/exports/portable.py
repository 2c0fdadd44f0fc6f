"""A match as one JSON file. The referee's copy holds the facts too, so it can be imported and corrected."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import to_json

from bridge.club import naming
from bridge.club.club import Mark
from bridge.engine.events import event_fields
from bridge.engine.facts import Correction, Fact, Reported
from bridge.engine.record import ReaderCopy, Record, make_record
from bridge.engine.ruleset import Voltage
from bridge.errors import BadInput, FromNewerRelease, explained
from bridge.exports.stated import StatedEntry, as_stated
from bridge.files import parse_json
from bridge.i18n import say
from bridge.rulesets import Match, replay, stored_event, stored_setup
from bridge.rulesets.common.setup import Setup
from bridge.rulesets.released import whole_event, whole_setup
from bridge.schema import quote, validate

FORMAT = "tankbridge-match"
VERSION = 1
MAX_BYTES = 128_000_000
MAX_PROBLEMS = 10
LOG_KEYS = ("id", "clock_s", "kind", "standing", "vehicles", "points", "text")
EXPORT_AGAIN = "export the match again, and do not edit the file"

Moment = Annotated[int, Field(ge=-(2**53), le=2**53)]


class _Part(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _Fact(_Part):
    id: str
    at_ms: Moment
    event: dict[str, Any]


class _Journal(_Part):
    until_ms: Moment
    setup: dict[str, Any]
    facts: list[_Fact]
    voltages: list[tuple[str, Moment, Annotated[int, Field(ge=0, le=2**31)]]]
    mark: Mark = Mark()


class _Results(_Part):
    model_config = ConfigDict(extra="allow")

    opened_utc: str = Field(max_length=40)
    score: dict[str, int]


class _File(_Part):
    results: _Results
    log: list[StatedEntry]
    journal: _Journal


class Evidence(NamedTuple):
    """All that is stored of a match besides its record, and from which that is made."""

    opened_utc: str
    until_ms: int  # how far it has run
    setup: Setup
    facts: Sequence[Fact]
    voltages: Sequence[Voltage]
    mark: Mark = Mark()  # the club's, so that a match counts in the standings alike wherever it is imported

    def replay(self) -> Match:
        match = replay(self.setup, self.facts)
        match.advance(self.until_ms)
        return match

    def with_drivers(self, swap: naming.Swap) -> "Evidence":
        facts = [fact._replace(event=naming.in_event(fact.event, swap)) for fact in self.facts]
        return self._replace(setup=naming.in_setup(self.setup, swap), facts=facts)

    def record(self, replayed: Match | None = None) -> Record:
        return make_record(replayed or self.replay(), self.opened_utc, self.until_ms, self.voltages)


def as_json(report: ReaderCopy, language: str, evidence: Evidence | None) -> bytes:
    views = (entry.view(language) for entry in report.log)
    log = [{key: value for key, value in view.items() if key in LOG_KEYS} for view in views]
    document = {"format": FORMAT, "version": VERSION, "results": report.results, "log": log}
    if evidence:
        document["journal"] = {
            "until_ms": evidence.until_ms,
            "setup": evidence.setup.model_dump(mode="json"),
            "facts": [
                {"id": fact.id, "at_ms": fact.at_ms, "event": event_fields(fact.event, whole=True)}
                for fact in evidence.facts
            ],
            "voltages": evidence.voltages,
        } | ({} if evidence.mark == Mark() else {"mark": evidence.mark})
    return to_json(document)


def read_export(raw: bytes, source: str) -> tuple[Evidence, Record]:
    """The record is what the file states, whatever today's rules make of its facts."""
    document = _exported(raw, source)
    try:
        return _replayed(validate(_File, document))
    except BadInput as error:
        first, *others = (f"{source}: {problem}" for problem in error.problems[:MAX_PROBLEMS])
        # The page tells one cause, since a referee can mend none of the details.
        cause = "export.newer" if isinstance(error, FromNewerRelease) else "export.edited"
        raise BadInput(explained(first, cause), *others) from None


def _exported(raw: bytes, source: str) -> dict[str, Any]:
    try:
        document = parse_json(raw, source)
    except BadInput as error:
        raise BadInput(explained(str(error), "export.unreadable")) from None
    if document.get("format") != FORMAT:
        text = "this is not an exported match: choose a file that `tankbridge export` or the page made"
        raise BadInput(explained(f"{source}: {text}", "export.unreadable"))
    if (version := document.get("version")) != VERSION:
        text = f"the file is of version {quote(version)}, and this program reads {VERSION}: upgrade tankbridge"
        raise BadInput(explained(f"{source}: {text}", "export.newer"))
    if "journal" not in document:
        text = "this is a spectator's copy, without the facts: export the match again as the referee"
        raise BadInput(explained(f"{source}: {text}", "export.public"))
    return document


def _replayed(file: _File) -> tuple[Evidence, Record]:
    journal, is_whole = file.journal, "ruleset" in file.journal.setup
    setup = stored_setup(journal.setup if is_whole else whole_setup(journal.setup))
    facts = _facts(setup, journal.facts, dict if is_whole else whole_event)
    voltages = [Voltage(*one) for one in journal.voltages]
    evidence = Evidence(file.results.opened_utc, journal.until_ms, setup, facts, voltages, journal.mark)
    try:
        match = evidence.replay()
        record = evidence.record(match)
    except (LookupError, ValueError, ArithmeticError) as error:
        raise BadInput(f"its set-up cannot be played ({error!r}): {EXPORT_AGAIN}") from None
    for entry in match.entries.values():
        try:
            say(entry.says)
        except (KeyError, ValueError):
            raise FromNewerRelease(f"entry {quote(entry.id)} is of a kind unknown here: upgrade tankbridge") from None
    try:
        return evidence, as_stated(record, file.results.model_dump(), file.log)
    except BadInput as error:
        raise BadInput(f"{error.problems[0]}: {EXPORT_AGAIN}") from None


def _facts(setup: Setup, rows: list[_Fact], whole: Callable[[dict[str, Any]], dict[str, Any]]) -> list[Fact]:
    facts: dict[str, Fact] = {}
    for row in rows:
        try:
            event = stored_event(setup, whole(row.event))
            if row.id in facts:
                raise BadInput("it is there twice")
            if isinstance(event, Correction) and event.entry not in facts:
                raise BadInput("it corrects an entry that is not before it")
            if isinstance(event, Reported) and not _is_board_id(row.id):
                raise BadInput("a board's entry is named BOARD/BOOT/SEQ")
        except BadInput as error:
            raise BadInput(f"entry {quote(row.id)}: {error.problems[0]}: {EXPORT_AGAIN}") from None
        facts[row.id] = Fact(row.id, row.at_ms, event)
    return list(facts.values())


def _is_board_id(entry_id: str) -> bool:
    *names, seq = entry_id.split("/")
    return len(names) == 2 and seq.isdecimal() and len(seq) <= 20

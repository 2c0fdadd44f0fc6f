"""All that takes longer as a match or a season grows. It runs in a worker, and knows the journal alone.

The match in play is the replay of what is on disk, so a worker has it too: it replays it once, and from then on adds
the facts that have come since. Every other match is read from its record.
"""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_json
from typing_extensions import TypedDict

from bridge.app import logbook
from bridge.app.logbook import Audience, Dossier, LogPage, Search
from bridge.app.rulings import Given, Previewed, check_time, previewed
from bridge.app.seen import Seen, is_retry
from bridge.app.worker import Budget
from bridge.club import battles, naming
from bridge.club.calendar import Period, season_of
from bridge.club.spreadsheet import GarageImport
from bridge.club.standings import Standings
from bridge.club.views import garage_view
from bridge.engine.events import dump_event
from bridge.engine.facts import Entry, Fact
from bridge.engine.record import Logged, Record, differences, make_results
from bridge.engine.views import EntryView, entry_view, moments
from bridge.errors import BadInput, explained
from bridge.exports.formats import FORMATS
from bridge.exports.garage import GARAGE_FORMATS
from bridge.files.json import check_json_limits
from bridge.rulesets import Match, default_setup, stored_setup
from bridge.rulesets.released import with_todays_rulings
from bridge.rulesets.views import StateView, Summary, past_view
from bridge.storage.journal.journal import Journal
from bridge.storage.journal.matches import PackedRecord, Played, disagree
from bridge.storage.journal.standings import StoredStandings
from bridge.storage.journal.writer import Batch, NewFact

CURRENT = "current"
# The match in play, and one that is being looked back on.
MATCHES_KEPT = 2


class Now(NamedTuple):
    """What only the daemon knows."""

    open_match: int
    at_ms: int


class Replay(TypedDict):
    state: StateView
    entry: EntryView
    differs: bool


class Readings:
    """For one thread. A `key` is a match's, or `current`."""

    def __init__(self, folder: Path) -> None:
        self._journal = Journal(folder)
        self._replays: dict[int, Match] = {}
        # Each takes the count of the match's facts, which tells when it has changed.
        self._stored: Callable[[int, int], Record] = lru_cache(MATCHES_KEPT)(lambda n, _: self._journal.record(n))
        self._slider = lru_cache(2 * MATCHES_KEPT)(self._make_slider)
        self._standings = StoredStandings(self._journal)
        # Models are built at their first use, which must not come out of a job's budget.
        stored_setup(default_setup().model_dump(mode="json"))

    def summaries(self, now: Now, referee: bool) -> dict[str, Summary | BadInput]:
        """Of all but the open match."""
        return self._journal.summaries(referee=referee, without=now.open_match)

    def state(self, now: Now, key: str, referee: bool) -> dict[str, Any]:
        number = self._find(now, key)
        seen = str(Seen(number, self._journal.count_facts(number))) if referee else None
        return {**self._record(now, number).seen_by(referee=referee).state, "match": number, "seen": seen}

    def log(self, now: Now, key: str, search: Search, audience: Audience) -> LogPage:
        if played := self._in_play(now, number := self._find(now, key)):
            return logbook.page_of_match(played.match, search, audience, self._names())
        return logbook.page_of_record(self._record(now, number), search, audience)

    def entry(self, now: Now, key: str, entry_id: str, audience: Audience) -> Dossier:
        number = self._find(now, key)
        seen = str(Seen(number, self._journal.count_facts(number)))
        return logbook.dossier_of_record(self._record(now, number), entry_id, audience, seen)

    def results(self, now: Now, key: str, referee: bool) -> bytes:
        if played := self._in_play(now, number := self._find(now, key)):
            stored = self._journal.evidence(number, played)
            results = make_results(played.match, stored.opened_utc, stored.until_ms, stored.voltages, referee=referee)
            return to_json(naming.in_vehicles(results, self._names()))
        return to_json(self._record(now, number).seen_by(referee=referee).results)

    def export(self, now: Now, key: str, extension: str, audience: Audience) -> tuple[str, bytes]:
        """The match's name, and the file."""
        number, evidence = self._find(now, key), None
        if audience.referee and extension == "json":
            record, evidence = self._journal.record_with_evidence(number, self._in_play(now, number))
            record, evidence = naming.in_record(record, names := self._names()), evidence.with_drivers(names)
        else:
            record = self._record(now, number)
        copy = record.seen_by(referee=audience.referee)
        return copy.results["name"], FORMATS[extension].write(copy, audience.language, evidence)

    def rematch(self, now: Now, key: str) -> dict[str, Any]:
        """The shortest match file, with the vehicles added and the boards bound since the match opened."""
        number = self._find(now, key)
        return with_todays_rulings(self._journal.setup(number).as_file()) | self._record(now, number).roster

    def replay(self, now: Now, key: str, moment: int, audience: Audience) -> Replay:
        match, _ = self._played(now, number := self._find(now, key))
        differs, steps = self._slider(Now(now.open_match, 0), number, len(match.entries), audience.referee)
        if differs and steps:  # the record may have more moments
            moment = min(moment, len(steps) - 1)
        if moment >= len(steps):
            raise BadInput(f"moment: this match has {len(steps)} moments, counted from 0")
        state, names = past_view(match, steps[moment].at_ms, referee=audience.referee), self._names()
        entry = naming.in_entry(entry_view(steps[moment], audience.language), names)
        return Replay(state=naming.in_vehicles(state, names), entry=entry, differs=differs)

    def preview(self, now: Now, key: str, given: Given, language: str) -> Previewed:
        """A ruling has the match replayed under today's rules, so all that they rule otherwise changes with it."""
        before = self._record(now, number := self._find(now, key))
        _, played = self._try_out(now, number, given, None)
        after = Record.load(self._journal.evidence(number, played).record(played.match).dump())
        after = naming.in_record(after, self._names())
        changed = [new or _withdrawn(old) for old, new in differences(before, after).entries]
        return previewed(after.states["referee"], changed, lambda one: one.view(language))

    def rule(self, now: Now, key: str, given: Given, tag: str) -> tuple[str, Batch | None]:
        """The entry's id and, unless it is there already, the ruling and its record for the daemon to store."""
        fact, played = self._try_out(now, number := self._find(now, key), given, tag)
        if played.match is self._replays[number]:
            return fact.id, None
        record = self._journal.evidence(number, played).record(played.match)
        row = NewFact(number, fact.id, fact.at_ms, dump_event(fact.event))
        return fact.id, Batch([row], record=PackedRecord.of(number, played.match.fact_count, record))

    def add_import(self, raw: bytes, source: str) -> str:
        return self._journal.add_import(raw, source)

    def standings(self, _: Now, period: Period, in_play: int | None) -> Standings:
        return self._standings.read(period, in_play)

    def deal(self, now: Now, asked: battles.Deal, in_play: int | None) -> None:
        season = season_of(asked.today, self._journal.club.read().scoring.season_starts)
        drivers = self._standings.read(Period(season=season), in_play)["drivers"]
        latest = self._journal.setup(now.open_match)
        self._journal.club.change(lambda club: battles.deal(club, asked, latest, drivers))

    def import_garage(self, _: Now, raw: bytes, source: str, language: str, preview: bool) -> GarageImport:
        return self._journal.import_garage(raw, source, language, preview=preview)

    def export_garage(self, _: Now, extension: str, language: str) -> bytes:
        return GARAGE_FORMATS[extension].write(garage_view(self._journal.club.read()), language)

    def _names(self) -> naming.Swap:
        return self._journal.club.read().drivers.name_of

    def _find(self, now: Now, key: str) -> int:
        return now.open_match if key == CURRENT else self._journal.find(key)

    def _played(self, now: Now, number: int) -> Played:
        """Under today's rules."""
        kept = self._replays.pop(number, None)
        played = self._journal.catch_up(number, kept, now.at_ms if number == now.open_match else None)
        self._replays = dict([*self._replays.items(), (number, played.match)][-MATCHES_KEPT:])
        return played

    def _in_play(self, now: Now, number: int) -> Played | None:
        """None for a match that is read from its record."""
        if number != now.open_match or not self._journal.is_behind(number):
            return None
        played = self._played(now, number)
        return None if played.match.state.phase == "ended" else played

    def _record(self, now: Now, number: int) -> Record:
        """With its drivers' names."""
        if self._journal.is_behind(number):
            record = self._journal.record(number, self._played(now, number))
        else:
            record = self._stored(number, self._journal.count_facts(number))
        return naming.in_record(record, self._names())

    def _make_slider(self, now: Now, number: int, _entries: int, referee: bool) -> tuple[bool, list[Entry]]:
        match = self._replays[number]
        steps = moments(match.entries_for(referee=referee))
        if number == now.open_match and match.state.phase != "ended":
            return False, steps
        record = self._journal.record(number, played := Played(match, match.state.at_ms))
        fresh = self._journal.evidence(number, played._replace(until_ms=record.until_ms)).record(match)
        return disagree(record, fresh), steps

    def _try_out(self, now: Now, number: int, given: Given, tag: str | None) -> tuple[Fact, Played]:
        """A ruling on a past match is dated at its last moment, so that it sets no clock going.

        `tag` ends its id. A preview has none, and enrols no driver.
        """
        match, until_ms = played = self._played(now, number)
        entry_id, written = match.ruleset.events.parse_command(given.data)
        command = naming.in_event(written, self._journal.club.read().drivers.id_or_name)
        fact = Fact(entry_id or f"{command.do}#{tag or ''}", until_ms if given.at_ms is None else given.at_ms, command)
        if is_retry(match, fact.id, command, given.at_ms):
            return fact, played
        if given.seen:
            given.seen.require_fit(number, match, command, self._names())
        check_time(command, given.at_ms, self._journal.opened_ms(number), until_ms)
        match.check(fact)
        if tag and naming.names_a_driver(written):
            fact = fact._replace(
                event=self._journal.club.change(lambda club: naming.in_event(written, club.drivers.enrol))
            )
        (fork := match.fork()).add([fact], until_ms)
        return fact, Played(fork, until_ms)


def import_budget(raw: bytes, source: str) -> Budget:
    """An export's numbers are under no limit, so its cost is: several times that of a real match of its size."""
    check_json_limits(raw, source)  # before a worker is sent its copy
    size_mb = len(raw) / 1e6
    return Budget(cpu_s=1 + 5 * size_mb, memory_mb=50 + 60 * size_mb)


def too_costly(source: str) -> BadInput:
    text = "it needs more time or memory than any match of its size: export it again, and do not edit the file"
    return BadInput(explained(f"{source}: {text}", "export.edited"))


def _withdrawn(entry: Logged | None) -> Logged:
    assert entry
    return entry._replace(fields={**entry.fields, "standing": "withdrawn", "points": {}})

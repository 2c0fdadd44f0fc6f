"""A page of the log and one entry in full, alike from a match in memory and from a record."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from typing_extensions import TypedDict

from bridge.club.naming import Swap, in_entry
from bridge.engine.facts import Entry, Event
from bridge.engine.record import Record
from bridge.engine.ruleset import Ruleset
from bridge.engine.secrets import is_public
from bridge.engine.views import EntryView, entry_view
from bridge.errors import BadInput
from bridge.i18n import DEFAULT_LANGUAGE
from bridge.rulesets import RULESETS, Match
from bridge.schema import quote

# The details in which an entry names another.
REFERENCES = ("entry", "shot", "same_as")
PLAIN_TYPES = ("string", "integer", "number", "boolean", "array")
# What a page of the log may cost on the loop: a few milliseconds.
QUICK_SEARCHED, QUICK_SHOWN = 2_000, 200


class Audience(NamedTuple):
    language: str
    referee: bool


PUBLIC = Audience(DEFAULT_LANGUAGE, referee=False)


class Search(NamedTuple):
    before: str | None
    limit: int
    vehicle: str | None
    kinds: frozenset[str]
    without: frozenset[str]

    def admits(self, kind: str, vehicles: Sequence[str]) -> bool:
        wanted = (not self.kinds or kind in self.kinds) and kind not in self.without
        return wanted and (not self.vehicle or self.vehicle in vehicles)


class LogPage(TypedDict):
    entries: list[EntryView]
    next: str | None


class Dossier(TypedDict):
    entry: EntryView
    corrections: list[EntryView]
    related: list[EntryView]
    amendable: dict[str, dict[str, Any]]
    seen: str | None  # as in the state


def may_see(match: Match, entry: Entry, audience: Audience) -> bool:
    return audience.referee or is_public(match.state, entry)


def page_of_match(match: Match, search: Search, audience: Audience, names: Swap) -> LogPage:
    found = _find(match, match.log(before=search.before), search, audience)
    return _page((in_entry(entry_view(entry, audience.language), names) for entry in found), search)


def is_quick(match: Match, search: Search, audience: Audience) -> bool:
    """Whether that page is short, and near enough to be found without going through a long log."""
    entries = match.log(before=search.before)
    found = len(_find(match, islice(entries, QUICK_SEARCHED), search, audience))
    return found <= QUICK_SHOWN + 1 and (found > search.limit or next(entries, None) is None)


def page_of_record(record: Record, search: Search, audience: Audience) -> LogPage:
    entries = reversed(record.seen_by(referee=audience.referee).log)
    # This reads on to the entry after `before`.
    if search.before is not None and not any(one.fields["id"] == search.before for one in entries):
        raise _unknown(search.before)
    found = (one for one in entries if search.admits(one.fields["kind"], one.fields["vehicles"]))
    return _page((one.view(audience.language) for one in found), search)


def dossier_of_match(match: Match, entry_id: str, audience: Audience, seen: str, names: Swap) -> Dossier:
    def view(name: str) -> EntryView | None:
        entry = match.entries.get(name)
        if entry is None or not may_see(match, entry, audience):
            return None
        return in_entry(entry_view(entry, audience.language), names)

    return _dossier(view, match.ruleset, entry_id, seen if audience.referee else None)


def dossier_of_record(record: Record, entry_id: str, audience: Audience, seen: str) -> Dossier:
    def view(name: str) -> EntryView | None:
        return log[name].view(audience.language) if name in log else None

    copy = record.seen_by(referee=audience.referee)
    log = {one.fields["id"]: one for one in copy.log}
    return _dossier(view, RULESETS[copy.state["ruleset"]], entry_id, seen if audience.referee else None)


def _find(match: Match, entries: Iterable[Entry], search: Search, audience: Audience) -> list[Entry]:
    found = (one for one in entries if search.admits(one.kind, one.subjects) and may_see(match, one, audience))
    return list(islice(found, search.limit + 1))


def _page(found: Iterable[EntryView], search: Search) -> LogPage:
    page = list(islice(found, search.limit + 1))
    return LogPage(entries=page[: search.limit], next=page[-2]["id"] if len(page) > search.limit else None)


def _dossier(view: Callable[[str], EntryView | None], ruleset: Ruleset, entry_id: str, seen: str | None) -> Dossier:
    def views(ids: Iterable[object]) -> list[EntryView]:
        return [found for one in ids if isinstance(one, str) and (found := view(one))]

    if not (entry := view(entry_id)):
        raise _unknown(entry_id)
    return Dossier(
        entry=entry,
        corrections=views(entry["corrections"]),
        related=views(map(entry["details"].get, REFERENCES)),
        amendable=_plain_fields(ruleset.events.kinds[entry["event"]["do"]]) if entry["event"] else {},
        seen=seen,
    )


def _unknown(entry_id: str) -> BadInput:
    return BadInput(f"unknown entry {quote(entry_id)}: use the id that the log shows")


@cache
def _plain_fields(kind: type[Event]) -> dict[str, dict[str, Any]]:
    """The amendable fields that hold a value or a list, which are those that a form can show."""
    schema, fields = kind.model_json_schema(), {}
    for name in kind.amendable():
        described = schema["properties"].get(name, {})
        shape = described.get("anyOf", [described])[0]
        if shape.get("type") in PLAIN_TYPES:
            kept = {key: shape[key] for key in ("type", "enum", "minimum", "maximum") if key in shape}
            fields[name] = kept | {"nullable": {"type": "null"} in described.get("anyOf", [])}
    return fields

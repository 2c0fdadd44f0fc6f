"""Every place where a match names a driver: a vehicle's `driver`, and an amendment of one.

Each function gives a copy with every driver swapped: a name for its id on the way in, and an id for today's name, or
for None, on the way out. Nothing else in the program knows which of the two it holds.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from bridge.engine.corrections import Amend
from bridge.engine.facts import Event
from bridge.engine.record import Logged, Record
from bridge.engine.views import EntryView
from bridge.i18n import Line
from bridge.rulesets.common.roster import AddVehicle
from bridge.rulesets.common.setup import Setup
from bridge.schema import fold

Swap = Callable[[str], str | None]
AnyEvent = TypeVar("AnyEvent", bound=Event)
Roster = TypeVar("Roster", bound=Mapping[str, Any])
Fields = dict[str, Any]

NAMING_EVENTS = (AddVehicle.do, Amend.do)
# In a sentence, in place of a name that has been erased.
NOBODY = "\N{EM DASH}"


def names_a_driver(event: Event) -> bool:
    return event.do in NAMING_EVENTS and bool(drivers_in(lambda note: in_event(event, note)))


def drivers_in(swapped: Callable[[Swap], object]) -> list[str]:
    """All that one of the functions below would swap."""
    found: list[str] = []
    swapped(found.append)
    return list(dict.fromkeys(found))


def in_setup(setup: Setup, swap: Swap) -> Setup:
    vehicles = (one.model_copy(update={"driver": swap(one.driver)}) if one.driver else one for one in setup.vehicles)
    return setup.model_copy(update={"vehicles": tuple(vehicles)})


def in_event(event: AnyEvent, swap: Swap) -> AnyEvent:
    if isinstance(event, AddVehicle) and event.driver:
        return event.model_copy(update={"driver": swap(event.driver)})
    if isinstance(event, Amend):
        return event.model_copy(update={"set": _in_changes(event.set, swap)})
    return event


def in_vehicles(view: Roster, swap: Swap) -> Roster:
    """For a state, results or a match file."""
    vehicles = view.get("vehicles", [])
    if isinstance(vehicles, dict):
        return cast(Roster, {**view, "vehicles": {key: _in_fields(one, swap) for key, one in vehicles.items()}})
    return cast(Roster, {**view, "vehicles": [_in_fields(one, swap) for one in vehicles]})


def in_entry(entry: EntryView, swap: Swap) -> EntryView:
    if not _may_name(entry):
        return entry
    return cast(EntryView, {**_in_events(entry, swap), "text": _in_text(entry["text"], entry, swap)})


def in_line(said: Line, swap: Swap) -> Line:
    """Only an amendment's line says who drives, among its `changes`."""
    if isinstance(changes := said.values.get("changes"), list):
        return said._replace(values={**said.values, "changes": [in_line(one, swap) for one in changes]})
    return said._replace(values=_in_change(said.values, swap))


def in_record(record: Record, swap: Swap) -> Record:
    return record._replace(
        states={reader: in_vehicles(one, swap) for reader, one in record.states.items()},
        results={reader: in_vehicles(one, swap) for reader, one in record.results.items()},
        log=[_in_logged(one, swap) if _may_name(one.fields) else one for one in record.log],
        roster=in_vehicles(record.roster, swap),
    )


def _may_name(entry: Mapping[str, Any]) -> bool:
    return bool(entry["event"]) and entry["event"]["do"] in NAMING_EVENTS


def _in_logged(entry: Logged, swap: Swap) -> Logged:
    def in_words(said: Any) -> Any:
        if isinstance(said, list):
            return list(map(in_words, said))
        if not isinstance(said, dict):
            return said
        if isinstance(said.get("text"), str):  # an import's entry, as its file worded it
            return said | {"text": _in_text(said["text"], entry.fields, swap)}
        return {key: in_words(value) for key, value in _in_change(said, swap).items()}

    return entry._replace(fields=_in_events(entry.fields, swap), says=in_words(entry.says))


def _in_change(values: Mapping[str, Any], swap: Swap) -> Mapping[str, Any]:
    """For the values of a line, if it is one that tells a change of driver."""
    if values.get("field") == "driver" and isinstance(driver := values.get("value"), str) and driver.strip():
        return {**values, "value": swap(driver.strip()) or NOBODY}
    return values


def _in_text(text: str, entry: Mapping[str, Any], swap: Swap) -> str:
    """Only an amendment's text says who drives."""
    for driver in drivers_in(lambda note: _in_changes(entry["event"].get("set", {}), note)):
        text = text.replace(driver, swap(driver) or NOBODY)
    return text


def _in_events(entry: Mapping[str, Any], swap: Swap) -> Any:
    def in_one(event: Fields) -> Fields:
        return event | {"set": _in_changes(event["set"], swap)} if "set" in event else _in_fields(event, swap)

    return {**entry, **{key: in_one(entry[key]) for key in ("event", "original") if entry[key]}}


def _in_fields(fields: Fields, swap: Swap) -> Fields:
    return fields | {"driver": swap(fields["driver"])} if fields.get("driver") else fields


def _in_changes(changes: Fields, swap: Swap) -> Fields:
    """An amendment is kept as it was typed, so its keys may be in any letter case and its values of any type."""
    return {
        key: swap(value.strip()) if fold(key) == "driver" and isinstance(value, str) and value.strip() else value
        for key, value in changes.items()
    }

"""A spreadsheet's rows as a scenario's `forces` or `units`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bridge.campaign.areas.scenario import ListedSquad
from bridge.campaign.hexes.scenario import ListedUnit
from bridge.campaign.scenario import Where
from bridge.files.sheets import Place, Sheet, number, read_sheet
from bridge.schema import MISSING, Problem, fold, quote

# An area list has a row for each squad. These columns are its force's, and need filling only in the force's first row.
FORCE_COLUMNS = {"force": "id", "force_name": "name"} | {
    key: key for key in ("side", "at", "scout", "speed", "arrives")
}
SQUAD_COLUMNS = {"squad" if key == "id" else key: key for key in ListedSquad.model_fields}
NUMBERS = {
    *("count", "officers", "medics", "mechanics", "speed"),
    *("strength", "soft_attack", "hard_attack", "defence", "movement", "experience", "supply", "range"),
}
# People write a dash for "none". In these columns an empty cell means a default instead, so a dash is refused.
DEFAULTED = {"count", "experience", "supply", "range", "armoured", "on_foot"}
DASHES = ("-", "\u2013", "\u2014")
SWITCHES = {"scout", "armoured", "on_foot"}
# Beside the English words that pydantic knows: a tick, and what Italian and Spanish spreadsheets write.
TRUTHS = dict.fromkeys(("x", "si", "sì", "sí", "vero", "verdadero"), "true") | {"falso": "false"}


@dataclass
class Listing:
    path: Path
    sheet: Sheet
    entries: list[dict[str, Any]] = field(default_factory=list)
    # The row of each entry, and of each squad.
    places: dict[Where, Place] = field(default_factory=dict)

    def explain(self, problems: list[Problem]) -> list[str]:
        """The sheet's own mistakes and `problems`, whose paths start at an entry: by row, and one for each cause."""
        found, empty, of_the_list = list(self.sheet.mistakes), dict[Place, list[str]](), []
        for problem in problems:
            row = problem.path[:3] if problem.path[:3] in self.places else problem.path[:1]
            if not (place := self.places.get(row)):
                of_the_list.append(f"{self.path}: {problem.text}")
                continue
            key = next((part for part in problem.path[len(row) :] if isinstance(part, str)), "")
            column = self._column(key, of_a_squad=len(row) > 1)
            if problem.text != MISSING:
                found.append((place, f"{column}: {problem.text}" if column else problem.text))
            elif column in self.sheet.headers[header := _header_of(self.sheet, place)]:
                empty.setdefault(place, []).append(column)
            else:
                found.append((header, f"no column is called {column}: add it"))
        for place, columns in empty.items():
            found.append((place, f"{', '.join(columns)}: empty: fill in, or take the row out"))
        return [
            f"{place}: {text}" for place, text in sorted(dict.fromkeys(found), key=lambda one: one[0])
        ] + of_the_list

    def _column(self, key: str, *, of_a_squad: bool) -> str:
        names = SQUAD_COLUMNS if of_a_squad else FORCE_COLUMNS if "squads" in self.entries[0] else {}
        return next((column for column, its_key in names.items() if its_key == key), key)


def read_units(path: Path) -> Listing:
    sheet = _read(path, list(ListedUnit.model_fields))
    places: dict[Where, Place] = {(index,): place for index, place in enumerate(sheet.rows)}
    return Listing(path, sheet, list(sheet.rows.values()), places)


def read_forces(path: Path) -> Listing:
    sheet = _read(path, [*FORCE_COLUMNS, *SQUAD_COLUMNS])
    listing, indexes, last_names = Listing(path, sheet), dict[str, int](), dict[str, str]()
    for place, cells in sheet.rows.items():
        name = last_names[place.source] = fold(cells.get("force", last_names.get(place.source, "")))
        if (index := indexes.setdefault(name, len(indexes))) == len(listing.entries):
            listing.entries.append({"squads": []})
            listing.places[(index,)] = place
        force = listing.entries[index]
        sheet.mistakes += [(place, conflict) for conflict in _fill_in(force, cells)]
        if squad := {key: cells[column] for column, key in SQUAD_COLUMNS.items() if column in cells}:
            if "count" not in squad and "count" in sheet.headers[_header_of(sheet, place)]:
                # Beside other rows' counts, a gap is more likely a forgotten 10 than a 1.
                sheet.mistakes.append((place, "count: empty: write how many there are, even if it is 1"))
            listing.places[index, "squads", len(force["squads"])] = place
            force["squads"].append(squad)
    return listing


READERS: dict[str, tuple[str, Callable[[Path], Listing]]] = {
    "areas": ("forces", read_forces),
    "hexes": ("units", read_units),
}


def _fill_in(force: dict[str, Any], cells: dict[str, str]) -> list[str]:
    """Adds the row's columns to its force. Returns those on which it contradicts an earlier row."""
    return [
        f"{column}: an earlier row of this force has {quote(force[key])}: make them agree"
        for column, key in FORCE_COLUMNS.items()
        if column in cells and fold(force.setdefault(key, cells[column])) != fold(cells[column])
    ]


def _header_of(sheet: Sheet, row: Place) -> Place:
    return next(header for header in sheet.headers if header.source == row.source)


def _read(path: Path, columns: list[str]) -> Sheet:
    sheet = read_sheet(path, columns, is_no_total=lambda row: "at" in row)
    sheet.mistakes += [(place, problem) for place, cells in sheet.rows.items() for problem in _respell(cells)]
    return sheet


def _respell(cells: dict[str, str]) -> Iterator[str]:
    """Rewrites a row's cells as a scenario spells them. Yields what is wrong with those that are ambiguous."""
    for column, text in sorted(cells.items()):
        if text in DASHES and column not in DEFAULTED:
            del cells[column]
        elif column in SWITCHES:
            cells[column] = TRUTHS.get(fold(text), text)
        elif column in NUMBERS:
            try:
                cells[column] = number(text)
            except ValueError as error:
                cells[column] = "1"  # so that it is not refused a second time
                yield f"{column}: {error}"

"""Reading the club's own list of members and tanks into the garage.

A row is the garage's tank of that name. Without a name it is that driver's tank of that model. The list decides every
column in which it has anything, and the garage keeps the rest, along with the tanks that the list leaves out.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from typing_extensions import TypedDict

from bridge.club.club import Club
from bridge.club.drivers import name_key
from bridge.club.garage import (
    MAX_TANKS,
    Choices,
    Tank,
    TankForm,
    clash_text,
    clashes,
    free_id,
    free_name,
    plain_id,
    read_form,
    tank_from,
)
from bridge.club.views import GarageVehicleView, vehicle_view
from bridge.errors import explained
from bridge.files.csv import unguarded
from bridge.files.mistakes import mistakes, placed
from bridge.files.sheets import Place, Sheet, read_sheet
from bridge.i18n import Line, line, say
from bridge.rulesets.common.model_names import model_named

COLUMNS = ("driver", "vehicle", "model", "class", "board", "code", "battery")
TANK_COLUMNS, DRIVER_COLUMNS = {"model", "vehicle"}, {"driver", "name", "surname"}  # a list needs one of each
# By column, likeliest first. A list with no driver's column may have a person's name in two.
OTHER_HEADINGS = {
    "driver": (
        "pilota", "conducente", "conduttore", "guidatore", "carrista", "comandante", "commander", "driver_name",
        "nome_pilota", "full_name", "nome_e_cognome", "cognome_e_nome", "nominativo", "player", "giocatore", "member",
        "member_name", "socio", "nome_socio", "owner", "proprietario",
    ),
    "vehicle": (
        "veicolo", "vehicle_name", "tank_name", "name_tank", "nome_carro", "nome_veicolo", "nome_mezzo", "tank",
        "carro", "carro_armato", "mezzo",
    ),
    "model": ("modello", "tank_model", "modello_carro", "tank_type", "tipo_carro", "type", "tipo"),
    "class": ("classe", "weight_class", "categoria"),
    "board": ("scheda", "centralina"),
    "code": ("codice", "gun_code", "ir_code", "codice_cannone", "codice_ir", "cod_cannone", "cod_ir"),
    "battery": ("batteria", "pack", "battery_pack", "pacco", "pacco_batteria"),
    "name": ("nome", "first_name"),
    "surname": ("cognome", "last_name"),
}  # fmt: skip
# What people write in a cell to say that there is none.
BLANK = re.compile(r"[-\u2013\u2014?/]+|n/?a|none|no|nessun[oa]", re.IGNORECASE)
ELECTIVE = {"driver": "driver", "class": "class_", "board": "board", "code": "code", "battery": "battery"}


class ChangedVehicle(TypedDict):
    vehicle: GarageVehicleView
    fields: list[str]


class GarageImport(TypedDict):
    added: list[GarageVehicleView]
    changed: list[ChangedVehicle]
    unchanged: int
    new_drivers: list[str]
    remarks: list[str]


class Listed(NamedTuple):
    place: Place
    form: TankForm
    columns: set[str]  # those in which its worksheet has anything


def read_list(raw: bytes, source: str) -> Sheet:
    return read_sheet(
        Path(source),
        COLUMNS,
        is_no_total=lambda row: row.get("model", "")[:1].isalpha(),
        raw=raw,
        other_headings=OTHER_HEADINGS,
        header_matches=2,
        is_wanted=lambda columns: bool(columns & TANK_COLUMNS and columns & DRIVER_COLUMNS),
    )


def import_list(club: Club, sheet: Sheet, choices: Choices, language: str) -> GarageImport:
    """Raises BadInput with every mistake in it."""
    before, known = {key: vehicle_view(club, key) for key in club.garage}, club.drivers.listed()
    reading = _Reading(club, sheet, choices)
    reading.take_all()
    if reading.mistakes:
        raise mistakes(placed(f"{at}: {text}", _row(at), text) for at, text in sorted(reading.mistakes))
    after = {key: vehicle_view(club, key) for key in club.garage}
    fields = {key: _differences(was, after[key]) for key, was in before.items()}
    return GarageImport(
        added=[one for key, one in after.items() if key not in before],
        changed=[ChangedVehicle(vehicle=after[key], fields=changed) for key, changed in fields.items() if changed],
        unchanged=sum(fields.get(key) == [] for key in reading.places),
        new_drivers=[name for key, name in club.drivers.listed().items() if key not in known],
        remarks=[say([one], language) for one in dict.fromkeys(reading.remarks)],
    )


class _Reading:
    def __init__(self, club: Club, sheet: Sheet, choices: Choices) -> None:
        self._club, self._sheet, self._choices = club, sheet, choices
        self.mistakes = list(sheet.mistakes)
        self.remarks: list[Line] = [line(f"club.ignored.{kind}", names=tuple(n)) for kind, n in sheet.ignored.items()]
        self.places: dict[str, Place] = {}  # of each tank that the list has
        self._stated: dict[str, set[str]] = {}  # the columns that it gives for each

    def take_all(self) -> None:
        rows = {place: _cells(row) for place, row in self._sheet.rows.items()}
        filled: dict[str, set[str]] = {header.source: set() for header in self._sheet.headers}
        for place, cells in rows.items():
            filled[place.source] |= cells.keys()
        self._check_headers()
        if len(rows) > MAX_TANKS:
            text = f"the garage holds {MAX_TANKS:,} tanks at most: is this the right file?"
            self.mistakes.append((list(rows)[MAX_TANKS], explained(text, "club.full", most=MAX_TANKS)))
            return
        forms = {place: self._form(place, cells) for place, cells in rows.items()}
        listed = [Listed(place, form, filled[place.source]) for place, form in forms.items() if form]
        names = {name_key(one.form.name) for one in listed if one.form.name}
        # A row without a name must not take the tank that a later row names.
        ids = {one.place: self._take(one, names) for one in sorted(listed, key=lambda one: not one.form.name)}
        self._check_electronics([tank_id for place in rows if (tank_id := ids.get(place))])

    def _check_headers(self) -> None:
        for header, columns in self._sheet.headers.items():
            if not columns & TANK_COLUMNS:
                text = "no column says which tank it is: add one called model"
                self.mistakes.append((header, explained(text, "club.no_model_column")))
            if "driver" in columns and (unused := sorted(columns & {"name", "surname"})):
                self.remarks.append(line("club.ignored.columns", names=tuple(unused)))
            elif not columns & DRIVER_COLUMNS:
                text = "no column says who drives: add one called driver"
                self.mistakes.append((header, explained(text, "club.no_driver_column")))

    def _form(self, place: Place, cells: dict[str, str]) -> TankForm | None:
        headed = next(columns for header, columns in self._sheet.headers.items() if header.source == place.source)
        if "driver" not in headed and (person := [cells[key] for key in ("name", "surname") if key in cells]):
            cells["driver"] = " ".join(person)
        fields: dict[str, Any] = {key: cells.get(key) for key in COLUMNS}
        fields["name"] = name = fields.pop("vehicle")
        if not (name or cells.keys() & {"model", "class", "board", "code", "battery"}):
            self.remarks.append(line("club.no_tank", place=_row(place)))
            return None
        if name and not fields["model"]:
            fields |= self._model_from(name, has_column="model" in headed)
        if not isinstance(form := read_form(fields, self._choices), list):
            return form
        for path, text in form:
            column = "vehicle" if path[0] == "name" else str(path[0])
            self.mistakes.append((place, placed(f"{column}: {text}", line(f"club.column.{column}"), text)))
        return None

    def _model_from(self, name: str, *, has_column: bool) -> dict[str, str | None]:
        """For a row with a vehicle and no model. Many lists call a tank by its model alone."""
        is_model = model_named(name, self._choices.models)
        if (has_column or not is_model) and (known := self._named(name, set())):
            return {"model": self._club.garage[known].model}
        if has_column:
            return {"model": is_model}
        return {"model": name, "name": None}

    def _take(self, row: Listed, names: set[str]) -> str | None:
        garage, form = self._club.garage, row.form
        driver = self._driver(row)
        tank_id = self._named(form.name, names) if form.name else self._unnamed(driver, form.model)
        known = garage.get(tank_id or "")
        name = form.name or (known and known.name) or self._name_for(form.model)
        tank = tank_from(form, name, driver, self._choices)
        stated = row.columns | ({"driver"} if row.columns & {"name", "surname"} else set())
        if known:
            tank = replace(tank, **{key: getattr(known, key) for col, key in ELECTIVE.items() if col not in stated})
        if tank_id in self.places:
            if known and replace(tank, name=known.name) != known:
                self._repeated(row.place, "vehicle", name, self.places[tank_id])
            return None
        garage[tank_id := tank_id or free_id(name, garage)] = tank
        self.places[tank_id], self._stated[tank_id] = row.place, stated
        if not tank.driver:
            self.remarks.append(line("club.no_driver", place=_row(row.place), vehicle=name))
        return tank_id

    def _driver(self, row: Listed) -> str | None:
        if not (written := row.form.driver):
            return None
        now = self._club.drivers.name_of(driver := self._club.drivers.enrol(written))
        if name_key(now or "") != name_key(written):
            self.remarks.append(line("club.former_name", was=written, now=now))
        return driver

    def _named(self, name: str, names: set[str]) -> str | None:
        """A tank that was renamed on the page keeps its id, by which the list may still know it."""
        garage, key = self._club.garage, name_key(name)
        if found := next((tank_id for tank_id, tank in garage.items() if name_key(tank.name) == key), None):
            return found
        renamed = garage.get(tank_id := plain_id(name))
        return tank_id if renamed and name_key(renamed.name) not in names else None

    def _unnamed(self, driver: str | None, model: str) -> str | None:
        free = ((key, tank) for key, tank in self._club.garage.items() if key not in self.places)
        return next((key for key, tank in free if (tank.driver, tank.model) == (driver, model)), None)

    def _name_for(self, model: str) -> str:
        return free_name(self._choices.models[model], [tank.name for tank in self._club.garage.values()])

    def _check_electronics(self, listed: list[str]) -> None:
        """The list may move a board from a tank for which it says nothing, but may not give one to two."""
        garage = self._club.garage
        ids = {id(tank): tank_id for tank_id, tank in garage.items()}
        earlier: list[Tank] = [tank for tank_id, tank in garage.items() if tank_id not in self.places]
        for tank_id in listed:
            tank = garage[tank_id]
            for key, holder in list(clashes(tank, earlier)):
                holder_id = ids[id(holder)]
                if key == "name" or key not in self._stated[tank_id]:
                    self.mistakes.append((self.places[tank_id], clash_text(key, holder)))
                elif key in self._stated.get(holder_id, ()):
                    self._repeated(self.places[tank_id], key, getattr(tank, key), self.places[holder_id])
                else:
                    setattr(holder, key, None)
            earlier.append(tank)

    def _repeated(self, place: Place, column: str, value: object, first: Place) -> None:
        text = f"{first} already has the {column} {value!r}: give each its own"
        self.mistakes.append((place, explained(text, "club.repeated", place=_row(first), value=value)))


def _row(place: Place) -> Line:
    """As the page words it."""
    return line("club.row_in" if place.worksheet else "club.row", number=str(place.line), worksheet=place.worksheet)


def _cells(row: Mapping[str, str]) -> dict[str, str]:
    return {key: unguarded(text) for key, text in row.items() if not BLANK.fullmatch(text)}


def _differences(before: Mapping[str, object], after: Mapping[str, object]) -> list[str]:
    return [key for key in before if key not in ("driver_id", "title") and before[key] != after[key]]

"""The club's tanks, and what may be said of one."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from pydantic import Field, ValidationError

from bridge.club.drivers import name_key
from bridge.errors import explained
from bridge.i18n import catalog, languages
from bridge.rulesets import RULESETS
from bridge.rulesets.common.battery import IGNORED, pack_problem
from bridge.rulesets.common.model_names import find_models, model_named
from bridge.rulesets.common.setup import Setup
from bridge.rulesets.common.terms import BoardName, GunCode, Label
from bridge.schema import MISSING, Name, Problem, Strict, Text, fold, is_name, problems, quote, unknown

MAX_TANKS = 1_000
MAX_STEM_CHARS = 34  # of an id, which leaves room for a number
NEAREST_MODELS = 3
# For a pack that is known by its label, such as "7.2 V NiMH".
NOMINAL_V = {"nimh": 1.2, "lipo": 3.7, "liion": 3.7, "life": 3.3, "lead": 2.0}


@dataclass
class Tank:
    name: str
    model: str
    title: str  # the model's
    driver: str | None = None  # an id; None for a tank of the club's own
    class_: str | None = None
    board: str | None = None
    code: int | None = None
    battery: str | None = None


Garage = dict[str, Tank]  # by the id that each has in a match


class TankForm(Strict):
    """A tank of the garage, whole."""

    id: Name | None = Field(None, description="Of the tank to change. Left out, a tank is added.")
    name: Label | None = Field(None, description="Left out, it is called after its model.")
    model: Text = Field(description="Its id, or what people call it.")
    driver: Label | None = Field(None, description="A name, new or known.")
    class_: Text | None = Field(None, alias="class", description="In hit-count, if not its model's.")
    board: BoardName | None = None
    code: GunCode | None = None
    battery: Text | None = Field(None, description="Such as `nimh-6`, `2S LiPo` or `7.2 V NiMH`.")


class Choices(NamedTuple):
    """What a tank may be: whatever is built in, is in the garage already, or is the club's own in its latest match."""

    models: dict[str, str]  # the titles by id
    classes: list[str]
    chemistries: list[str]

    @classmethod
    def of(cls, garage: Garage, latest: Setup | None) -> "Choices":
        tables = [*_books(), *([latest.model_dump(include={"models", "rules", "batteries"})] if latest else [])]
        models = {one.model: one.title for one in garage.values()}
        models |= {key: model["title"] for table in tables for key, model in table["models"].items()}
        classes = [name for table in tables for name in table["rules"].get("classes", ())]
        classes += [one.class_ for one in garage.values() if one.class_]
        chemistries = [name for table in tables for name in table["batteries"]]
        return cls(models, list(dict.fromkeys(classes)), list(dict.fromkeys(chemistries)))


def read_form(given: Mapping[str, Any], choices: Choices) -> TankForm | list[Problem]:
    """With the ids of its model, class and pack in place of what people call them; or else every mistake in it."""
    fields, found = {fold(key): value for key, value in given.items() if value not in (None, "")}, []
    for key, read in (("model", _model), ("class", _class), ("battery", _battery)):
        if isinstance(fields.get(key), str):
            try:
                fields[key] = read(fields[key], choices)
            except ValueError as error:
                found.append(Problem((key,), error.args[0]))
    try:
        form = TankForm.model_validate(fields)
    except ValidationError as error:
        return found + problems(error)
    return found or form


def tank_from(form: TankForm, name: str, driver: str | None, choices: Choices) -> Tank:
    return Tank(name, form.model, choices.models[form.model], driver, form.class_, form.board, form.code, form.battery)


def clashes(tank: Tank, others: Collection[Tank]) -> Iterator[tuple[str, Tank]]:
    """Each field that must be its own, and the tank that has the same. A driver's own tanks may share electronics."""
    for other in others:
        if name_key(other.name) == name_key(tank.name):
            yield "name", other
        for key in ("board", "code") if not tank.driver or tank.driver != other.driver else ():
            if getattr(tank, key) and getattr(tank, key) == getattr(other, key):
                yield key, other


def clash_text(key: str, holder: Tank) -> str:
    text = f"{quote(holder.name)} already has the {key} {quote(getattr(holder, key))}: give each its own"
    return explained(text, "club.taken", vehicle=holder.name, value=getattr(holder, key))


def free_name(title: str, taken: Collection[str]) -> str:
    """For a tank that has no name of its own."""
    keys = set(map(name_key, taken))
    return next(name for n in count(1) if name_key(name := title[:50] + (f" ({n})" if n > 1 else "")) not in keys)


def plain_id(name: str) -> str:
    if is_name(fold(name)):
        return str(fold(name))
    return "-".join(re.findall(r"\w+", fold(name)))[:MAX_STEM_CHARS] or "tank"


def free_id(name: str, garage: Garage) -> str:
    stem = plain_id(name)
    return next(one for n in count(1) if (one := stem if n == 1 else f"{stem[:MAX_STEM_CHARS]}-{n}") not in garage)


@cache
def _books() -> list[dict[str, Any]]:
    return [kind.book.tables for one in RULESETS.values() if issubclass(kind := one.setup_type, Setup)]


def _model(text: str, choices: Choices) -> str:
    by_title = (key for key, title in choices.models.items() if name_key(title) == name_key(text))
    if found := model_named(text, choices.models) or next(by_title, None):
        return found
    if not text.strip():
        raise ValueError(MISSING)
    # "Heng Long Tiger I" is like no name as a whole.
    queries = (text, *(word for word in text.split() if len(word) > 2))
    nearest = next(filter(None, (find_models(query, choices.models) for query in queries)), [])[:NEAREST_MODELS]
    if not nearest:
        raise ValueError(unknown("model", text, choices.models))
    offered = " or ".join(f"{choices.models[one]!r} ({one})" for one in nearest)
    titles = tuple(choices.models[one] for one in nearest)
    raise ValueError(
        explained(f"unknown model {quote(text)}: did you mean {offered}?", "unknown", name=text[:60], choices=titles)
    )


def _class(text: str, choices: Choices) -> str:
    for name in choices.classes:
        if fold(text) in (name, *(catalog(language).get(f"ui.class.{name}") for language in languages())):
            return name
    raise ValueError(unknown("class", text, choices.classes))


def _battery(text: str, choices: Choices) -> str:
    if not pack_problem(written := fold(text), choices.chemistries):
        return str(written)
    letters = re.sub(r"[\W\d]", "", written)
    chemistry = next((name for name in choices.chemistries if name in letters), None)
    cells = re.search(r"(?<![\d.,])(\d{1,2})(?![\d.,]|\s*(v|ah))", written)
    volts = re.search(r"(\d+(?:[.,]\d+)?)\s*v", written)
    if cells:
        pack = f"{chemistry}-{cells[1]}"
    elif volts and chemistry in NOMINAL_V:
        pack = f"{chemistry}-{round(float(volts[1].replace(',', '.')) / NOMINAL_V[chemistry])}"
    else:
        pack = written
    if pack_problem(pack, choices.chemistries):
        fix = f"give its chemistry and cells, such as 'nimh-6' or '2S LiPo', or {IGNORED!r}"
        raise ValueError(explained(f"{quote(text)} is no battery: {fix}", "club.battery", name=text[:60]))
    return pack

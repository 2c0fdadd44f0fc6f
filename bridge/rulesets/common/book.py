"""A ruleset's numbers, from its TOML files, and how a club's own are laid over them.

This is for new input alone. A stored set-up is whole, and never meets today's book again.
"""

import tomllib
from collections.abc import Mapping
from functools import cached_property, reduce
from pathlib import Path
from typing import Any

from pydantic import Field

from bridge.errors import explained
from bridge.schema import Problem, fold, unknown

_WHOLE_MODEL = frozenset({"kind", "weight", "value", "repair_up_to", "gun", "crew", "turret", "ammo"})


class Book:
    """The tables in the TOML files under some folders, with those that every game has.

    The models in the file `kits` are our own rulings, so a club's whole model of the same id takes nothing from one.
    """

    def __init__(self, *folders: Path, kits: Path | None = None) -> None:
        self._folders = (Path(__file__).parent, *folders)
        self._kits = kits

    @cached_property
    def tables(self) -> dict[str, Any]:
        paths = (path for folder in self._folders for path in sorted(folder.rglob("*.toml")))
        tables: dict[str, Any] = reduce(overlay, (tomllib.loads(path.read_text("utf-8")) for path in paths), {})
        return tables | {"models": _fill_in(tables.get("models", {}), {})[0]}

    def under(self, table: str, given: Any) -> Any:
        """One table of a match file, with whatever it leaves out."""
        return self.models(given)[0] if table == "models" else overlay(self.tables.get(table), given)

    def models(self, given: Any) -> tuple[Any, list[Problem]]:
        """The book's and the `given` ones, each filled in from the one that it is `like`, and the mistakes in that."""
        if not isinstance(given, dict):
            return given, []
        own = {name: folded_keys(model) for name, model in folded_keys(given).items()}
        whole = {name for name, model in own.items() if isinstance(model, dict) and model.keys() >= _WHOLE_MODEL}
        if whole:
            whole &= tomllib.loads(self._kits.read_text("utf-8"))["models"].keys() if self._kits else set()
        return _fill_in(own, {name: model for name, model in self.tables["models"].items() if name not in whole})


def from_book() -> Any:
    """The default of a set-up's table: the book's."""
    return Field(default_factory=dict, validate_default=True)


def overlay(base: Any, changes: Any) -> Any:
    """`base` with `changes`: tables merge key by key, and anything else is replaced."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {fold(key): overlay(base.get(fold(key)), value) for key, value in changes.items()}


def changes_from(base: Mapping[str, Any], whole: Mapping[str, Any]) -> dict[str, Any]:
    """The least that `overlay` needs to make `whole` from `base`."""
    found = {}
    for key, value in whole.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            if inner := changes_from(base[key], value):
                found[key] = inner
        elif value != base.get(key):
            found[key] = value
    # A club's own model may lack armour that the book's of that name has.
    return found | {key: [] for key, value in base.items() if key not in whole and value and isinstance(value, list)}


def folded_keys(table: Any) -> Any:
    return {fold(key): value for key, value in table.items()} if isinstance(table, dict) else table


def _fill_in(own: dict[str, Any], book: dict[str, Any]) -> tuple[dict[str, Any], list[Problem]]:
    models, found = dict(book), []
    waiting = dict(own)
    while waiting:
        ready = [name for name, model in waiting.items() if _like(name, model) not in waiting.keys() - {name}]
        if not ready:
            circle = explained("goes round in a circle: start from a book model", "file.circle")
            found += [Problem((name, "like"), circle) for name in waiting]
            break
        for name in ready:
            model = waiting.pop(name)
            like = _like(name, model)
            if like == name or like in models:
                titled = {} if like == name and name in book else {"title": name}
                models[name] = overlay(models.get(like, {}) | titled, model)
                if isinstance(model, dict):
                    models[name].pop("like", None)
            else:
                found.append(Problem((name, "like"), unknown("model", like, models)))
    return models, found


def _like(name: str, model: Any) -> str:
    return str(fold(model.get("like") or name)) if isinstance(model, dict) else name

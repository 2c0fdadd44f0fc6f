"""A ruleset's numbers, from its TOML files, and how a club's own are laid over them.

This is for new input alone. A stored set-up is whole, and never meets today's book again.
"""

import tomllib
from collections.abc import Mapping
from functools import cached_property, reduce
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, Field

from bridge.errors import explained
from bridge.schema import Problem, fold, unknown

_WHOLE_MODEL = frozenset({"kind", "weight", "value", "gun", "crew", "turret", "ammo"})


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

    def under(self, table: str, given: Any, kind: Any = None) -> Any:
        """One table of a match file, of the type `kind`, with whatever it leaves out."""
        return self.models(given)[0] if table == "models" else overlay(self.tables.get(table), given, kind)

    def models(self, given: Any, *, without: str | None = None) -> tuple[Any, list[Problem]]:
        """The book's and the `given` ones, each filled in from the one that it is `like`, and the mistakes in that.

        The book does not supply the key `without`.
        """
        if not isinstance(given, dict):
            return given, []
        own = {name: folded_keys(model) for name, model in folded_keys(given).items()}
        whole = {name for name, model in own.items() if isinstance(model, dict) and model.keys() >= _WHOLE_MODEL}
        if whole:
            whole &= tomllib.loads(self._kits.read_text("utf-8"))["models"].keys() if self._kits else set()
        book = {name: model for name, model in self.tables["models"].items() if name not in whole}
        if without:
            book = {name: {key: model[key] for key in model if key != without} for name, model in book.items()}
        return _fill_in(own, book)


def from_book() -> Any:
    """The default of a set-up's table: the book's."""
    return Field(default_factory=dict, validate_default=True)


def or_blank(kind: Any) -> BeforeValidator:
    """For an optional key. TOML has no null, so `""` is how a file takes away a value that it would inherit."""
    return BeforeValidator(lambda given: None if given == "" else given, kind | Literal[""] | None)


def overlay(base: Any, changes: Any, kind: Any = None) -> Any:
    """`base` with `changes`: tables merge key by key, and anything else is replaced.

    Where the type `kind` shows a table to be a collection of plain values, an empty one replaces it too. Any other
    empty table is only a heading with nothing under it.
    """
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    if not changes and _is_collection(kind):
        return {}
    return base | {
        key: overlay(base.get(key), value, _kind_at(kind, key)) for key, value in folded_keys(changes).items()
    }


def changes_from(base: Mapping[str, Any], whole: Mapping[str, Any]) -> dict[str, Any]:
    """The least that `overlay` needs to make `whole` from `base`."""
    found = {}
    for key, value in whole.items():
        if value and isinstance(value, dict) and isinstance(base.get(key), dict):
            if inner := changes_from(base[key], value):
                found[key] = inner
        elif value != base.get(key):
            found[key] = value
    # A club's own model may lack the armour, or the HE gun, that the book's of that name has.
    lacking = {key: value for key, value in base.items() if key not in whole and not isinstance(value, dict)}
    return found | {key: [] if isinstance(value, list) else "" for key, value in lacking.items()}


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
                    models[name] |= {key: {} for key, value in model.items() if value == {}}
                    models[name].pop("like", None)
            else:
                found.append(Problem((name, "like"), unknown("model", like, models)))
    return models, found


def _like(name: str, model: Any) -> str:
    return str(fold(model.get("like") or name)) if isinstance(model, dict) else name


def _bare(kind: Any) -> Any:
    return _bare(get_args(kind)[0]) if get_origin(kind) is Annotated else kind


def _has_fields(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


def _kind_at(kind: Any, key: str) -> Any:
    if get_origin(kind) is dict:
        return _bare(get_args(kind)[1])
    return kind.model_fields[key].annotation if _has_fields(kind) and key in kind.model_fields else None


def _is_collection(kind: Any) -> bool:
    item = _kind_at(kind, "")
    return get_origin(kind) is dict and not _has_fields(item) and get_origin(item) is not dict

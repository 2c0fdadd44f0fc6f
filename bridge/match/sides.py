"""A side's id is in lower case, like every other. What people read keeps the capitals that the club gave it."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from bridge.schema import Folded, Text, fold, quote


def _only_capitals_differ(names: dict[str, str]) -> dict[str, str]:
    for side, name in names.items():
        if fold(name) != side:
            raise ValueError(f"{quote(name)} may differ from {quote(side)} only in its capitals: rename it in `sides`")
    return names


SideNames = Annotated[
    dict[Annotated[str, Folded], Text],
    AfterValidator(_only_capitals_differ),
    Field(description="By id, each side that is written with capitals. It is filled in from `sides`."),
]


def with_side_names(data: Any, *, except_for: tuple[str, ...] = ()) -> Any:
    """A file's table, with the capitals of its `sides` noted in `side_names` before they are folded away."""
    if not isinstance(data, dict):
        return data
    keys = {fold(key): key for key in data}
    sides, key = data.get(keys.get("sides")), keys.get("side_names", "side_names")
    if not isinstance(sides, list | tuple) or not isinstance(noted := data.get(key, {}), dict):
        return data
    written = {fold(side): side for side in sides if isinstance(side, str) and side != side.lower()}
    return data | {key: noted | {side: name for side, name in written.items() if side not in except_for}}

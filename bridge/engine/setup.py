"""What every match file says, whatever the game."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from bridge.errors import explained
from bridge.schema import Folded, Name, Strict, Text, fold, quote

DEFAULT_SIDES = ("allies", "axis")
MAX_SIDES = 8


def _enough_sides(sides: tuple[str, ...]) -> tuple[str, ...]:
    if not 2 <= len(set(sides)) == len(sides) <= MAX_SIDES:
        text = f'a match has 2 to {MAX_SIDES} different sides, such as ["allies", "axis"]'
        raise ValueError(explained(text, "sides", most=MAX_SIDES))
    return sides


def _only_capitals_differ(names: dict[str, str]) -> dict[str, str]:
    for side, name in names.items():
        if fold(name) != side:
            text = f"{quote(name)} may differ from {quote(side)} only in its capitals: rename it in `sides`"
            raise ValueError(explained(text, "file.capitals", name=name, side=side))
    return names


SideNames = Annotated[
    dict[Annotated[str, Folded], Text],
    AfterValidator(_only_capitals_differ),
    Field(description="By id, each side that is written with capitals. It is filled in from `sides`."),
]


def with_side_names(data: Any, *, except_for: tuple[str, ...] = ()) -> Any:
    """A file's table, with the capitals of its `sides` noted in `side_names` before they are lost."""
    if not isinstance(data, dict):
        return data
    keys = {fold(key): key for key in data}
    sides, key = data.get(keys.get("sides")), keys.get("side_names", "side_names")
    if not isinstance(sides, list | tuple) or not isinstance(noted := data.get(key, {}), dict):
        return data
    written = {fold(side): side for side in sides if isinstance(side, str) and side != side.lower()}
    return data | {key: noted | {side: name for side, name in written.items() if side not in except_for}}


class Setup(Strict):
    """A ruleset adds its roster and tables. Once validated it is whole: it holds every number of its game."""

    ruleset: Name
    name: Text = "Match"
    sides: Annotated[tuple[Name, ...], AfterValidator(_enough_sides)] = DEFAULT_SIDES
    side_names: SideNames = Field(default_factory=dict)
    objective: Text = ""
    time_limit_minutes: float | None = Field(None, gt=0, le=10_080, description="On the game clock.")
    seed: int | None = Field(None, ge=0, lt=2**63, description="Fixes the dice. Left out, each match draws its own.")

    @model_validator(mode="before")
    @classmethod
    def _keep_capitals(cls, data: Any) -> Any:
        # Each language has its own words for the default sides.
        return with_side_names(data, except_for=DEFAULT_SIDES)

    def seeded(self, seed: int) -> Self:
        """As it is stored: with its own seed, or failing that this one."""
        return self if self.seed is not None else self.model_copy(update={"seed": seed})

    def side_name(self, side: str) -> str:
        """What a text is given in place of a side's id."""
        return self.side_names.get(side, side)

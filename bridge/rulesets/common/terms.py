"""The vocabulary that boards and every game share."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from bridge.errors import explained
from bridge.schema import Folded, Text, quote

Calibre = Annotated[Literal["small", "medium", "large"], Folded]
Shell = Annotated[Literal["ap", "he"], Folded]
# Five-sensor builds know only `tracks` and `hull`.
Zone = Annotated[
    Literal["track_left", "track_right", "hull_front", "hull_side", "engine", "turret", "belly", "tracks", "hull"],
    Folded,
]
Level = Literal["unknown", "ok", "low", "flat"]

Points = Annotated[int, Field(ge=0, le=100_000)]
Seconds = Annotated[float, Field(ge=0, le=3_600)]
Label = Annotated[Text, Field(max_length=60)]
GunCode = Annotated[int, Field(ge=1, le=127)]
BOARD_PATTERN = r"^[a-z0-9_-]{1,32}$"


def _usable_as_board(name: str) -> str:
    if not re.fullmatch(BOARD_PATTERN, name):
        text = f"{quote(name)} cannot be a board's name: use 1 to 32 of a-z, 0-9, '-' and '_'"
        raise ValueError(explained(text, "board_name"))
    return name


BoardName = Annotated[str, Folded, AfterValidator(_usable_as_board)]


def label(unit_id: str, name: str | None) -> str:
    """What the log calls a unit."""
    return name or unit_id[0].title() + unit_id[1:]

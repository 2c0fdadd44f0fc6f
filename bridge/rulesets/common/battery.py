"""Battery packs, and the voltages at which they are low or flat."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, Self

from pydantic import Field, model_validator

from bridge.errors import explained
from bridge.i18n import Line, line
from bridge.schema import Strict, quote, unknown

IGNORED = "off"
# Likeliest first. Two LiPo cells and six of NiMH rest alike, and only the first is ruined by the other's cut-off.
USUAL_PACKS = ("lipo-2", "nimh-6", "lipo-3", "nimh-7", "lipo-4", "lead-6", "lipo-5", "lipo-6")
EMPTY_SHARE = 0.9
FULL_TIMES_LOW = 1.4  # as for NiMH, which has the widest range
# An unloaded pack rebounds, so it must climb this far past `low` before it counts as fresh.
REBOUND_MV_PER_CELL = 100
PACK = re.compile(r"(?P<chemistry>.+)-(?P<cells>[1-9]|1[0-9]|2[0-4])")


class Chemistry(Strict):
    low_v: float = Field(gt=0, le=20, description="Volts a cell below which the referee is warned.")
    flat_v: float = Field(gt=0, le=20, description="Volts a cell below which the model is stopped.")
    full_v: float | None = Field(None, gt=0, le=30, description="The most that a cell can give, just off its charger.")

    @model_validator(mode="after")
    def _low_comes_first(self) -> Self:
        if self.flat_v > self.low_v:
            text = f"flat_v ({self.flat_v}) is above low_v ({self.low_v}): swap them"
            raise ValueError(explained(text, "file.flat_v"))
        if self.full_v is not None and self.full_v <= self.low_v:
            text = f"full_v ({self.full_v}) is not above low_v ({self.low_v}): raise it"
            raise ValueError(explained(text, "file.full_v"))
        return self


Chemistries = Mapping[str, Chemistry]


class Thresholds(NamedTuple):
    """Those of a pack of unknown make are all 0."""

    low_mv: int = 0
    flat_mv: int = 0
    fresh_mv: int = 0
    full_mv: int = 0

    @property
    def empty_mv(self) -> float:
        """A pack that was stopped when flat rests above this."""
        return self.flat_mv * EMPTY_SHARE

    def rests_at(self, mv: int) -> bool:
        """Whether it is fit to play with at that voltage."""
        return self.low_mv <= mv <= self.full_mv


def pack_problem(battery: str, chemistries: Iterable[str]) -> str | None:
    if battery == IGNORED:
        return None
    if not (pack := PACK.fullmatch(battery)):
        text = f"{quote(battery)} is no battery: give its chemistry and cells, such as 'nimh-6' or 'lipo-2', or 'off'"
        return explained(text, "file.battery")
    known = list(chemistries)
    return None if pack["chemistry"] in known else unknown("chemistry", pack["chemistry"], known)


def thresholds(battery: str | None, chemistries: Chemistries) -> Thresholds:
    """A pack remembered from another match may be of a chemistry that this one lacks."""
    if not (pack := PACK.fullmatch(battery or "")) or not (cell := chemistries.get(pack["chemistry"])):
        return Thresholds()
    return _thresholds(int(pack["cells"]), cell.low_v, cell.flat_v, cell.full_v or cell.low_v * FULL_TIMES_LOW)


@lru_cache  # each heartbeat asks several times
def _thresholds(cells: int, low_v: float, flat_v: float, full_v: float) -> Thresholds:
    low_mv, flat_mv, full_mv = (round(volts * cells * 1000) for volts in (low_v, flat_v, full_v))
    return Thresholds(low_mv, flat_mv, low_mv + REBOUND_MV_PER_CELL * cells, full_mv)


def safer(one: str | None, other: str | None, chemistries: Chemistries) -> str | None:
    """Of two packs, the one that is stopped sooner."""
    if one is None or other is None:
        return one or other
    return max(one, other, key=lambda pack: thresholds(pack, chemistries).flat_mv)


def likeliest(mv: int, chemistries: Chemistries) -> str:
    """The first of the usual packs that rests at this voltage, or else the nearest."""

    def distance_mv(battery: str) -> int:
        pack = thresholds(battery, chemistries)
        return max(0, pack.low_mv - mv, mv - pack.full_mv)

    return min(USUAL_PACKS, key=distance_mv)


def pack_name(battery: str) -> Line:
    chemistry, _, cells = battery.rpartition("-")
    return line("ui.electronics.cells", chemistry=chemistry, n=int(cells))

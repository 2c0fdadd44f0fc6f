"""What hits will do to a vehicle, in terms that a board can apply with no rulebook and no link.

A table promises the least that the rules will give. So it leaves out whatever needs a die or a question, or depends on
what another board reports. docs/protocol.md says how a board reads it.
"""

from collections.abc import Mapping
from typing import NamedTuple, get_args

from pydantic import BaseModel, ConfigDict, Field

from bridge.rulesets.common.terms import Calibre, Zone

ZONES: tuple[Zone, ...] = get_args(get_args(Zone)[0])  # in the order of a row


class Gun(NamedTuple):
    """All that the tables of other vehicles depend on."""

    vehicle: str
    side: str
    code: int | None
    ap: Calibre | None = None
    he: Calibre | None = None
    reload_ms: int = 0


class Tally(NamedTuple):
    """Where a vehicle stands, in its table's terms."""

    damage: int
    broken: int = 0  # a bit for each of the table's `parts`
    lives: int = 0  # 0 is no limit
    wait_ms: int = 0  # for this long at most, a hit may not count
    moving: int = 0  # 1 if the referee has said that it is


class Row(BaseModel):
    """What one kind of gun does."""

    model_config = ConfigDict(frozen=True)

    damage: tuple[int, ...] = Field(
        description="The damage that is sure: one number for any hit, or one for each zone."
    )
    breaks: tuple[int, ...] = Field((), description="Likewise, sets of `parts`. The lowest that is whole breaks.")
    maybe: int = Field(0, description="The damage that it may do, where that is more.")
    mends: int = Field(0, description="The damage that it may take off.")


class HitTable(BaseModel):
    model_config = ConfigDict(frozen=True)

    rows: tuple[Row, ...] = ()
    guns: dict[str, str] = Field({}, description="For `ap`, `he` or `any` shell: at each shooter's number, its row.")
    codes: dict[str, int] = Field({}, description="The row of any other hit, by its `code` or for `any`.")
    out: int = Field(0, description="The damage that knocks the vehicle out.")
    parts: tuple[tuple[int, int, int], ...] = Field(
        (), description="`left`, `right` and `turret` with each one broken."
    )
    speeds: tuple[tuple[int, int], ...] = Field((), description="From this much damage, this speed.")
    dodges: int = Field(0, description="The set of zones on which a hit is doubtful while the vehicle moves.")
    steady: int = Field(0, description="The set of parts that end that, if any is broken.")
    gun_ms: int = Field(0, description="A hit this soon after another from the same gun is doubtful.")
    crowd: tuple[int, int] = Field((0, 0), description="So is one after this many other guns in this many ms.")
    deaf_ms: int = Field(0, description="A hit this soon after one that counted does nothing.")
    out_ms: int | None = Field(None, description="A wreck with a life left comes back after this long.")
    safe_ms: int = Field(0, description="And is then safe for this long.")
    sun: bool = Field(False, description="Plain light still matters after it has rested for 30 s.")


def by_code(rows: Mapping[int, int]) -> str:
    """One of a table's `guns`, from the row of each gun's number."""
    return "".join(str(rows.get(code, "-")) for code in range(max(rows, default=-1) + 1))


def heeds_sun(sun_after_s: float) -> bool:
    """Whether light that a board takes for the sun, after 30 s, is still a laser to the rules."""
    return not 0 < sun_after_s <= 30

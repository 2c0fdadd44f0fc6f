"""What hits will do to this tank, as the bridge's ruleset has worked it out. docs/protocol.md has the fields."""

from firmware.events import ZONES
from firmware.orders import number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Limits = tuple[int, int, bool, bool]  # the percent of each track's speed; the turret; the gun

FREE = (100, 100, True, True)
STOPPED = (0, 0, False, False)
_SHELLS = ("ap", "he", "any")


class Row:
    """What one kind of gun does. `damage` and `breaks` have a number for each zone, or one for any."""

    def __init__(self, fields: "dict[str, Any]") -> None:
        self.damage = [number(one) for one in fields["damage"]]
        self.breaks = [number(one) for one in fields.get("breaks") or [0] * len(self.damage)]
        self.maybe = number(fields.get("maybe", 0))
        self.mends = number(fields.get("mends", 0))
        if len(self.damage) not in (1, len(ZONES)) or len(self.breaks) != len(self.damage):
            raise ValueError("not one for each zone")


class Table:
    """Raises ValueError for a message with a bad field, so that a table is used whole or not at all."""

    def __init__(self, fields: "dict[str, Any]") -> None:
        try:
            self.id, self.out = number(fields["id"]), number(fields["out"])
            self._rows = [Row(one) for one in fields.get("rows", ())]
            self._guns = {shell: text.encode() for shell, text in fields.get("guns", {}).items() if shell in _SHELLS}
            self._codes = {code: self._rows[number(row)] for code, row in fields.get("codes", {}).items()}
            self._parts = [
                (number(left), number(right), bool(turret)) for left, right, turret in fields.get("parts", ())
            ]
            self._speeds = [(number(damage), number(speed)) for damage, speed in fields.get("speeds", ())]
            self.crowd, self.crowd_ms = (number(one) for one in fields.get("crowd", (0, 0)))
        except (KeyError, IndexError, TypeError, AttributeError):
            raise ValueError("not a table") from None
        self.dodges, self.steady = number(fields.get("dodges", 0)), number(fields.get("steady", 0))
        self.gun_ms, self.deaf_ms = number(fields.get("gun_ms", 0)), number(fields.get("deaf_ms", 0))
        self.out_ms = number(fields["out_ms"]) if "out_ms" in fields else None
        self.safe_ms = number(fields.get("safe_ms", 0))
        self.sun = fields.get("sun") is True

    def row(self, code: str, shooter: int = 0, shell: object = None) -> Row | None:
        guns = self._guns.get(str(shell)) or self._guns.get("any", b"")
        index = guns[shooter] - ord("0") if 0 < shooter < len(guns) else -1
        return self._rows[index] if 0 <= index < len(self._rows) else self._codes.get(code) or self._codes.get("any")

    def limits(self, damage: int, broken: int) -> "Limits":
        if damage >= self.out:
            return STOPPED
        left, turret = 100, True
        for least, speed in self._speeds:
            if damage >= least:
                left = min(left, speed)
        right = left
        for bit, part in enumerate(self._parts):
            if broken >> bit & 1:
                left, right, turret = min(left, part[0]), min(right, part[1]), turret and part[2]
        return left, right, turret, True

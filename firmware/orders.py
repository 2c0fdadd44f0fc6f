"""What the bridge allows this tank to do: the last `state` message."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_NUMBER = (1 << 30) - 1
_MAX_NAME = 16
UNNAMED = "-"  # a stop that came with no name


class Orders:
    """Raises ValueError for a message with a bad field, so that a `state` is obeyed whole or not at all."""

    def __init__(self, fields: "dict[str, Any]") -> None:
        self.left = number(fields.get("left"), 100)
        self.right = number(fields.get("right"), 100)
        self.turret = _flag(fields.get("turret"))
        self.gun = _flag(fields.get("gun"))
        self.code = number(fields.get("code") or 0, 127)
        self.ammo = _ammo(fields.get("ammo"))
        self.reload_ms = number(fields.get("reload_ms") or 0)
        self.cutoff_mv = number(fields.get("cutoff_mv") or 0)
        self.cutoff_ms = number(fields.get("cutoff_ms") or 0)
        self.silence_ms = number(fields.get("silence_ms") or 0)
        lamp = fields.get("lamp")
        self.lamp = lamp[:16] if isinstance(lamp, str) else "ok"
        self.frozen = _flag(fields.get("frozen", False))
        self.freed = fields.get("freed") is True
        self.folder = _name(fields.get("folder"))
        self.halt = (_name(fields.get("halt")) or UNNAMED) if lamp == "halt" else None
        self.bound = fields.get("bound") is True
        self.park = fields.get("park") is True

    def equals(self, other: "Orders") -> bool:
        return self.__dict__ == other.__dict__

    def fields(self) -> "dict[str, Any]":
        return dict(self.__dict__)


def free() -> Orders:
    """The orders of a tank that has never met a bridge."""
    return Orders({"left": 100, "right": 100, "turret": True, "gun": True, "reload_ms": 1000})


def freed(last: Orders) -> Orders:
    """The orders after the free button. The battery stays protected, and the gun keeps its name."""
    orders = free()
    orders.code, orders.cutoff_mv, orders.cutoff_ms = last.code, last.cutoff_mv, last.cutoff_ms
    orders.folder, orders.freed = last.folder, True
    return orders


def stopped(last: Orders, name: str) -> Orders:
    """The same orders under an emergency stop."""
    orders = Orders(last.fields())
    orders.left = orders.right = 0
    orders.turret = orders.gun = orders.freed = False
    orders.lamp, orders.halt = "halt", name
    return orders


def _name(value: object) -> str | None:
    return value if isinstance(value, str) and 0 < len(value) <= _MAX_NAME else None


def number(value: object, most: int = _MAX_NUMBER) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < 0:
        raise ValueError("not a whole number")
    if value > most and most != _MAX_NUMBER:
        raise ValueError("too large")
    return min(value, most)


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("not true or false")
    return value


def _ammo(value: object) -> dict[str, int] | None:
    if value is None:
        return None
    if not isinstance(value, dict):
        raise ValueError("not a table of rounds")
    return {"ap": number(value.get("ap")), "he": number(value.get("he"))}

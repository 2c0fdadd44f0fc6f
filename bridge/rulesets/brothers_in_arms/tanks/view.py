"""What pages, boards and campaigns are told of a vehicle. The names in the views are public."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from bridge.rulesets.brothers_in_arms.tanks.state import State
from bridge.rulesets.brothers_in_arms.tanks.vehicle import Vehicle
from bridge.rulesets.brothers_in_arms.terms import Drive
from bridge.rulesets.common.ruleset import FULL_SPEED, Orders
from bridge.rulesets.common.views import HealthView


class AmmoView(TypedDict):
    ap: int
    he: int


class TankView(HealthView):
    kind: str
    weight: str
    calibre: str | None
    turreted: bool
    repair_up_to: int
    repairable: bool
    repair_due_s: float | None
    drive: Drive
    turret: bool
    gun: bool
    broken: list[str]
    zones: dict[str, int]
    moving: bool
    unlocked: bool
    ammo: AmmoView
    # Each of these is there only where it says something.
    blinded: NotRequired[list[str]]
    wrecked_at: NotRequired[int]
    ruined: NotRequired[list[str]]
    slower_s: NotRequired[float]
    belts: NotRequired[dict[str, int]]


def tank_view(vehicle: Vehicle) -> TankView:
    model, condition = vehicle.model, vehicle.condition
    view: TankView = {
        "kind": model.kind,
        "weight": model.weight,
        "calibre": model.calibre("ap"),
        "turreted": model.turret,
        "value": model.value,
        "damage": condition.damage,
        "repair_up_to": model.repair_up_to,
        "status": vehicle.status,
        "repairable": condition.is_repairable(model),
        "repair_due_s": vehicle.repair.due_ms / 1000 if vehicle.repair else None,
        "drive": vehicle.drive,
        "turret": vehicle.turret,
        "gun": vehicle.gun,
        "broken": sorted(condition.broken),
        "zones": dict(condition.by_zone),
        "moving": vehicle.moving,
        "unlocked": vehicle.unlocked,
        "ammo": {"ap": vehicle.ap, "he": vehicle.he},
    }
    if model.wrecked_at:
        view["wrecked_at"] = model.wrecked_at
    if condition.ruined:
        view["ruined"] = sorted(condition.ruined)
    if vehicle.service.slower_ms:
        view["slower_s"] = vehicle.service.slower_ms / 1000
    if vehicle.bursts:
        view["belts"] = vehicle.belts
    return view


def orders(state: State, board: str) -> Orders:
    vehicle, rules = state.holder(board), state.setup.rules
    if vehicle is None or state.phase in ("setup", "ended"):
        return Orders(reload_ms=vehicle.model.reload_ms(rules) if vehicle else rules.reload_ms)
    ammo = vehicle.ap, vehicle.he
    return Orders(*_tracks(state, vehicle), vehicle.turret, vehicle.gun, ammo, vehicle.reload_ms(rules), _lamp(vehicle))


def outcome(vehicle: Vehicle) -> dict[str, Any]:
    condition, value, strength = vehicle.condition, vehicle.model.value, vehicle.model.strength
    return {
        "side": vehicle.side,
        "value": value,
        # A towed gun's damage counts sixths, not points.
        "value_lost": value if condition.fate else value * min(condition.damage, strength) // max(1, strength),
        "end": condition.fate or "survived",
        "wear": {
            "damage": condition.damage,
            "ammo": {"ap": vehicle.ap, "he": vehicle.he},
            "broken": sorted(condition.broken),
            "board": vehicle.spec.board,
        },
    }


def _tracks(state: State, vehicle: Vehicle) -> tuple[int, int]:
    if vehicle.unlocked:
        return FULL_SPEED, FULL_SPEED
    if state.phase == "frozen" or vehicle.drive == "none":
        return 0, 0
    return vehicle.condition.speeds(state.setup.rules.crawl_percent)


def _lamp(vehicle: Vehicle) -> Literal["ok", "damaged", "disabled", "repair"]:
    if vehicle.status == "active":
        return "damaged" if vehicle.condition.damage or vehicle.condition.broken else "ok"
    return "repair" if vehicle.status in ("repairing", "swapping") else "disabled"

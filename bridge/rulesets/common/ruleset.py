"""A `Ruleset` for any game of vehicles, less what makes it that game."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from bridge.engine import commands
from bridge.engine.corrections import Amend, Void
from bridge.engine.facts import Entry, Placed
from bridge.engine.ruleset import Voltage
from bridge.engine.timeline import Timeline
from bridge.rulesets.common import pairing, upkeep
from bridge.rulesets.common.hiding import Hide, Reveal
from bridge.rulesets.common.hit_table import Gun, HitTable, Tally
from bridge.rulesets.common.notices import BadReport, BatteryLevel, Notice
from bridge.rulesets.common.objectives import Hold
from bridge.rulesets.common.results import results
from bridge.rulesets.common.roster import Bind
from bridge.rulesets.common.setup import Setup, as_listed
from bridge.rulesets.common.views import UNHEARD, HealthView, Reading, game_view, vehicle_view

FULL_SPEED = 100
# A ruleset lists these, and its own `add_vehicle`, `board_shot` and `board_hit`.
EVENTS = (*commands.EVENTS, *upkeep.EVENTS, Amend, Void, Bind, Hold, Hide, Reveal, BatteryLevel, Notice, BadReport)


class Orders(NamedTuple):
    """What the game lets a board do. The emergency stop and a flat battery come on top."""

    left: int = FULL_SPEED  # percent
    right: int = FULL_SPEED
    turret: bool = True
    gun: bool = True
    ammo: tuple[int, int] | None = None  # AP and HE rounds, if they are counted
    reload_ms: int = 0
    lamp: Literal["ok", "damaged", "disabled", "repair", "held"] = "ok"


class VehicleRuleset:
    """A subclass gives `name`, `events`, the three types and `vehicle_view`, and overrides what else differs."""

    def vehicle_view(self, state: Any, vehicle: Any) -> HealthView:
        raise NotImplementedError

    def reach_ms(self, setup: Setup, timeline: Timeline, placed: Placed) -> int | None:
        return pairing.reach_ms(setup.timing, timeline, placed)

    def vehicle_orders(self, state: Any, board: str) -> Orders:
        """For a vehicle's board, or for one that is in nothing."""
        return Orders()

    def guns(self, state: Any) -> tuple[Gun, ...]:
        """When these change, every `hit_table` is made again."""
        return ()

    def hit_table(self, state: Any, vehicle: Any, guns: Sequence[Gun]) -> HitTable | None:
        """From the set-up, the vehicle's `spec` and `guns` alone. With none, a board waits for the bridge's word."""
        return None

    def tally(self, state: Any, vehicle: Any) -> Tally | None:
        """Of an active vehicle, in play. With none, its board makes no guess."""
        return None

    def orders(self, state: Any, board: str) -> Orders:
        if objective := state.setup.objective_with(board):
            return Orders(0, 0, turret=False, gun=False, lamp="held" if objective.id in state.holds else "ok")
        return self.vehicle_orders(state, board)

    def view(self, state: Any, now_ms: int, readings: Mapping[str, Reading], *, referee: bool) -> dict[str, Any]:
        vehicles = {
            one.id: {**vehicle_view(one, readings.get(one.spec.board, UNHEARD)), **self.vehicle_view(state, one)}
            for one in state.vehicles.values()
            if referee or one.id not in state.hidden
        }
        view = {**game_view(state, readings), "vehicles": vehicles}
        if state.setup.free_for_all:
            view["side_names"] = {one.id: one.name for one in state.vehicles.values()}
        return view

    def results(self, setup: Setup, view: Any, entries: Sequence[Entry], voltages: Sequence[Voltage]) -> dict[str, Any]:
        return results(setup, view, entries, voltages)

    def outcome(self, state: Any) -> dict[str, Any]:
        return {}

    def roster(self, state: Any, entries: Sequence[Entry]) -> dict[str, Any]:
        return {"vehicles": as_listed(vehicle.spec for vehicle in state.vehicles.values())}

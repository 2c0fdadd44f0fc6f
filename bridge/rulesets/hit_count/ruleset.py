"""The parts, joined into one ruleset."""

from collections.abc import Sequence
from typing import Any

from bridge.engine.events import EventTable
from bridge.engine.facts import Entry
from bridge.engine.ruleset import Voltage
from bridge.rulesets.common import ruleset as common
from bridge.rulesets.common.hit_table import Gun, HitTable, Tally
from bridge.rulesets.common.setup import Setup
from bridge.rulesets.common.state import details_of
from bridge.rulesets.hit_count import hit_table, view
from bridge.rulesets.hit_count.board_events import BoardHit, BoardShot
from bridge.rulesets.hit_count.by_hand import AddClassedVehicle, CountedHit, KnockOut, RepairOneHit, SetCount
from bridge.rulesets.hit_count.setup import HitCountSetup
from bridge.rulesets.hit_count.state import State, Step, Tank


class HitCount(common.VehicleRuleset):
    name = "hit-count"
    setup_type, state_type, step_type = HitCountSetup, State, Step
    events = EventTable(
        *common.EVENTS, AddClassedVehicle, BoardShot, BoardHit, CountedHit, KnockOut, RepairOneHit, SetCount
    )

    def vehicle_view(self, state: State, vehicle: Tank) -> view.CountView:
        return view.count_view(state, vehicle)

    def vehicle_orders(self, state: State, board: str) -> common.Orders:
        return view.orders(state, board)

    def guns(self, state: State) -> tuple[Gun, ...]:
        return hit_table.guns(state)

    def hit_table(self, state: State, vehicle: Tank, guns: Sequence[Gun]) -> HitTable | None:
        return hit_table.table(state, vehicle, guns)

    def tally(self, state: State, vehicle: Tank) -> Tally | None:
        return hit_table.tally(state, vehicle)

    def results(self, setup: Setup, view: Any, entries: Sequence[Entry], voltages: Sequence[Voltage]) -> dict[str, Any]:
        """Nobody sees a stock tank's misses, so it has no accuracy."""
        found = super().results(setup, view, entries, voltages)
        fired = {details_of(one).get("shooter") for one in entries if one.kind == "shot" and one.standing == "ok"}
        for name in found["vehicles"].keys() - fired:
            found["vehicles"][name]["accuracy"] = None
        return found

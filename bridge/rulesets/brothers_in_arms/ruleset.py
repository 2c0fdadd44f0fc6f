"""The arms, joined into one ruleset."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from bridge.engine.events import EventTable
from bridge.engine.facts import Entry, Placed
from bridge.engine.state import Phase
from bridge.engine.timeline import Timeline
from bridge.i18n import Line
from bridge.rulesets.brothers_in_arms.air import events as air_events
from bridge.rulesets.brothers_in_arms.air import state as air
from bridge.rulesets.brothers_in_arms.artillery import events as artillery_events
from bridge.rulesets.brothers_in_arms.infantry import aboard, tank_hunting, troops
from bridge.rulesets.brothers_in_arms.infantry import events as infantry_events
from bridge.rulesets.brothers_in_arms.infantry import view as infantry_view
from bridge.rulesets.brothers_in_arms.infantry.bunkers import count_bunkers
from bridge.rulesets.brothers_in_arms.infantry.prisoners import count_prisoners
from bridge.rulesets.brothers_in_arms.tanks import events as tanks_events
from bridge.rulesets.brothers_in_arms.tanks import hit_table, lasers
from bridge.rulesets.brothers_in_arms.tanks import view as tanks_view
from bridge.rulesets.brothers_in_arms.tanks.by_hand import HandHit
from bridge.rulesets.brothers_in_arms.tanks.damage import Blow
from bridge.rulesets.brothers_in_arms.tanks.tables import Model
from bridge.rulesets.brothers_in_arms.tanks.vehicle import Vehicle
from bridge.rulesets.brothers_in_arms.turns import events as turns_events
from bridge.rulesets.brothers_in_arms.turns.clocks import limit_aim
from bridge.rulesets.brothers_in_arms.view import arms_view
from bridge.rulesets.common import ruleset as common
from bridge.rulesets.common.book import Book
from bridge.rulesets.common.endings import end_if_due
from bridge.rulesets.common.gunfire import NAMED_LIGHT, Shot
from bridge.rulesets.common.hit_table import Gun, HitTable, Tally
from bridge.rulesets.common.upkeep import break_down_if_flat
from bridge.rulesets.common.views import Reading
from bridge.schema import Folded, fold


class Setup(air.Setup):
    """A match file. Once validated it holds every number of the book too."""

    book = Book(Path(__file__).parent, kits=Path(__file__).parent / "tanks/unlisted.toml")

    ruleset: Annotated[Literal["brothers-in-arms"], Folded] = "brothers-in-arms"


class Step(air.Step):
    """Every place where something in one arm sets off something in a later one."""

    naming_fields = (
        *air.Step.naming_fields,
        *("by", "soldier", "men", "targets", "carried_by", "bearer", "squad", "bunker", "into", "guns"),
    )
    word_tables: ClassVar[Mapping[str, tuple[str, ...]]] = {
        **air.Step.word_tables,
        **{
            one: (one,)
            for one in ("zone", "calibre", "shell", "weapon", "source", "task", "spot", "mount", "rank", "role")
        },
        **dict.fromkeys(("attack", "answer"), ("firepower",)),
        "what": ("handicap", "allowance", "spell", "arms.called_off"),
        "release": ("store",),
        "broken": ("zone", "part"),
    }

    def word_for(self, field: str, value: str) -> str | Line:
        aircraft = self.setup.air.aircraft.get(fold(value)) if field == "aircraft" else None
        return aircraft.title if aircraft else super().word_for(field, value)

    def name_of(self, key: str) -> str | None:
        squad = troops.find_squad(self.state, key.rpartition(".")[0])
        return super().name_of(key) or next((man.name for man in (squad.men if squad else ()) if man.id == key), None)

    def phase_changed(self, before: Phase) -> None:
        for vehicle_id in self.state.vehicles:
            break_down_if_flat(self, vehicle_id)
        if before == "setup":
            count_bunkers(self)
        elif self.state.phase == "frozen" and self.state.turn:
            limit_aim(self, range_m=0)
        elif self.state.phase == "ended":
            count_prisoners(self)

    def after_event(self) -> None:
        end_if_due(self)

    def as_crewed(self, vehicle: Vehicle) -> Model:
        return aboard.as_crewed(self.state, vehicle)

    def has_men_exposed(self, vehicle: Vehicle, blow: Blow) -> bool:
        return bool(aboard.exposed_to(self.state, vehicle, blow))

    def burst_among_men(self, vehicle_id: str, blow: Blow, dice: tuple[int, ...]) -> None:
        aboard.burst_among(self, vehicle_id, blow, dice)

    def vehicle_lost(self, vehicle_id: str) -> None:
        aboard.share_its_fate(self, vehicle_id)

    def strike_with(self, hit: HandHit, weapon: str, target: Vehicle) -> None:
        tank_hunting.strike_with(self, hit, weapon, target)


class BrothersInArms(common.VehicleRuleset):
    name = "brothers-in-arms"
    setup_type, state_type, step_type = Setup, air.State, Step
    events = EventTable(
        *common.EVENTS,
        *tanks_events.EVENTS,
        *turns_events.EVENTS,
        *infantry_events.EVENTS,
        *artillery_events.EVENTS,
        *air_events.EVENTS,
    )

    def reach_ms(self, setup: Any, timeline: Timeline, placed: Placed) -> int | None:
        reaches = [super().reach_ms(setup, timeline, placed), lasers.reach_ms(setup, timeline, placed)]
        if isinstance(shot := placed.event, Shot):
            # A hit that does not give its shell looks ahead for an HE shot, and a named dot for any.
            since_ms = placed.fact.at_ms - setup.timing.pairing_ms
            reaches.append(since_ms if shot.shell == "he" or timeline.first(NAMED_LIGHT, since_ms) else None)
        return min((one for one in reaches if one is not None), default=None)

    def vehicle_orders(self, state: air.State, board: str) -> common.Orders:
        return tanks_view.orders(state, board)

    def guns(self, state: air.State) -> tuple[Gun, ...]:
        return hit_table.guns(state)

    def hit_table(self, state: air.State, vehicle: Vehicle, guns: Sequence[Gun]) -> HitTable | None:
        return hit_table.table(state, vehicle, guns)

    def tally(self, state: air.State, vehicle: Vehicle) -> Tally:
        return hit_table.tally(vehicle)

    def vehicle_view(self, state: air.State, vehicle: Vehicle) -> tanks_view.TankView:
        return tanks_view.tank_view(vehicle)

    def view(self, state: air.State, now_ms: int, readings: Mapping[str, Reading], *, referee: bool) -> dict[str, Any]:
        view, arms = super().view(state, now_ms, readings, referee=referee), arms_view(state, now_ms, referee=referee)
        for vehicle_id, shown in view["vehicles"].items():
            if blinded := state.vehicles[vehicle_id].blinded(now_ms):
                shown["blinded"] = blinded
        return view | ({"arms": arms} if arms else {})

    def outcome(self, state: air.State) -> dict[str, Any]:
        vehicles = {vehicle.id: tanks_view.outcome(vehicle) for vehicle in state.vehicles.values()}
        return {"vehicles": vehicles, "soldiers": infantry_view.outcome(state)}

    def roster(self, state: air.State, entries: Sequence[Entry]) -> dict[str, Any]:
        return super().roster(state, entries) | infantry_view.roster(state, entries)

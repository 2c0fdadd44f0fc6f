"""An air strike: the call, each pass, and the fire that answers it."""

from collections.abc import Iterator
from itertools import count
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from bridge.engine import secrets
from bridge.engine.facts import Concerns
from bridge.engine.step import Unknown
from bridge.errors import refusal
from bridge.i18n import line
from bridge.rulesets.brothers_in_arms.air.state import Sortie, Step
from bridge.rulesets.brothers_in_arms.air.tables import Aircraft
from bridge.rulesets.brothers_in_arms.infantry import troops
from bridge.rulesets.brothers_in_arms.infantry.actions import DiceAction, require_within
from bridge.rulesets.brothers_in_arms.infantry.dice import Roller
from bridge.rulesets.brothers_in_arms.infantry.limits import Allow, require_allowed
from bridge.rulesets.brothers_in_arms.infantry.roster import SoldierSpec
from bridge.rulesets.brothers_in_arms.infantry.soldiers import Squad
from bridge.rulesets.brothers_in_arms.infantry.support import use_allowance
from bridge.rulesets.brothers_in_arms.terms import Count, Metres, one_source
from bridge.rulesets.brothers_in_arms.turns import clocks
from bridge.rulesets.common.actions import UNTIL_THE_END, Action
from bridge.rulesets.common.upkeep import cancel_repair
from bridge.schema import Folded, Name, Problem

MASSED = ""  # among the guns that have answered a pass, the machine guns


class Overhead(NamedTuple):
    id: str
    due_ms: int
    about: str
    title: str
    kind: str = "overhead"

    def ring(self, step: Step) -> None:
        step.say("air.overhead", aircraft=self.title, side=step.setup.side_name(self.about))


class AirStrike(Action):
    """Calls an aircraft. Any that the side still has over the field goes home."""

    do = "air_strike"

    side: Name
    aircraft: Name

    def play(self, step: Step) -> None:
        air, side = step.setup.air, step.side(self.side)
        if (aircraft := air.aircraft.get(self.aircraft)) is None:
            raise Unknown.among("aircraft", self.aircraft, air.aircraft)
        step.opponent(side)  # refused now, and not at its first pass, if there is none
        earlier = step.state.sorties.get(side)
        if earlier and not earlier.passes:
            raise refusal("already_called", side=step.setup.side_name(side))
        step.say("air.called", side=step.setup.side_name(side), aircraft=aircraft.title, minutes=air.arrives_minutes)
        use_allowance(step, side, "air_strikes")
        if earlier and not earlier.fate:
            step.say("air.relieved", aircraft=air.aircraft[earlier.aircraft].title)
        due_ms = step.state.clock_ms + round(air.arrives_minutes * 60_000)
        step.set_timer(timer := Overhead(f"{step.id}#done", due_ms, side, aircraft.title))
        stores = {name: store.times for name, store in aircraft.stores.items()}
        _put(step, side, Sortie(self.aircraft, timer.id, due_ms, stores))


class AirPass(DiceAction):
    """One pass: the dice choose a square for all that it releases. `blast` and `explosion` say what stood there."""

    do = "air_pass"

    side: Name
    release: dict[Name, Annotated[int, Field(ge=1, le=99)]] = Field({}, description="How many of each of its stores.")

    def throw(self, step: Step, roller: Roller) -> None:
        sortie, aircraft = _flying(step, self.side)
        if sortie.passes >= len(aircraft.passes):
            raise refusal("no_more_passes", aircraft=aircraft.title, most=len(aircraft.passes))
        step.say("air.pass", aircraft=aircraft.title, number=sortie.passes + 1, most=len(aircraft.passes))
        if (early_ms := sortie.due_ms - step.state.clock_ms) > 0:
            step.cancel_timer(sortie.timer)
            step.say("air.early", seconds=-(-early_ms // 1000))
        if stranger := next((name for name in self.release if name not in aircraft.stores), None):
            raise Unknown.among("store", stranger, aircraft.stores)
        stores = dict(sortie.stores)
        squares: list[dict[str, str | int]] = []
        for name, store in aircraft.stores.items():
            if (times := self.release.get(name, 0)) > (most := min(stores[name], store.each_pass or stores[name])):
                raise refusal("stores", aircraft=aircraft.title, store=name, most=most)
            stores[name] -= times
            falls = [(band, roller.throw(1, line("throw.square", band=band)).total) for band in store.bands * times]
            squares += [{"band": band, "square": square, "source": store.source} for band, square in falls]
            if falls:
                said = [line("grid.square", band=band, square=square) for band, square in falls]
                step.say("air.falls", store=name, squares=said)
        step.details["squares"] = squares
        due_ms = min(sortie.due_ms, step.state.clock_ms)
        _put(step, self.side, Sortie(sortie.aircraft, sortie.timer, due_ms, stores, sortie.passes + 1))
        clocks.interrupt(step, "reaction", step.opponent(self.side), aircraft.reaction_s)


class AntiAircraft(DiceAction):
    """One gun, or one group of machine guns, answers the pass that has just been made."""

    do = "anti_aircraft"
    alternatives = ("vehicle", "machine_guns")

    side: Name = Field(description="The side that fires.")
    vehicle: Name | None = None
    machine_guns: Count | None = None
    range_m: Metres | None = Field(None, description="From the centre of the grid.")
    allow: Allow = None

    @classmethod
    def cross_check(cls, data: dict[str, Any]) -> Iterator[Problem]:
        yield from one_source(data, cls.alternatives, "anti-aircraft fire")

    def concerns(self) -> Concerns:
        return Concerns(self.vehicle)

    def throw(self, step: Step, roller: Roller) -> None:
        air, flier = step.setup.air, step.opponent(step.side(self.side))
        sortie, aircraft = _flying(step, flier)
        if not sortie.passes:
            raise refusal("no_pass_yet", aircraft=aircraft.title)
        require_within(self.range_m, air.defence_m)
        if self.vehicle:
            self._fire_gun(step, self.vehicle, sortie, aircraft)
        else:
            self._fire_together(step, self.machine_guns or 0, sortie, aircraft)
        flak = aircraft.passes[sortie.passes - 1]
        throw = roller.throw(flak.dice, line("throw.at", target=aircraft.title))
        fate = flak.result(throw.total)
        step.say(f"air.{fate or 'missed'}", throw=throw.shown, least=flak.damaged_from)
        _put(step, flier, sortie._replace(fate=fate, fired_on_by=sortie.fired_on_by | {self.vehicle or MASSED}))
        if fate:
            step.award(self.side, air.value)
        if fate == "damaged":
            _bail_out(step, roller, flier, sortie, aircraft)

    def _fire_together(self, step: Step, guns: int, sortie: Sortie, aircraft: Aircraft) -> None:
        if guns < (least := step.setup.air.least_machine_guns):
            raise refusal("too_few_machine_guns", least=least)
        step.say("air.machine_guns", count=guns, aircraft=aircraft.title, number=sortie.passes)
        if MASSED in sortie.fired_on_by:
            require_allowed(step, self.allow, line("foul.massed_again"))

    def _fire_gun(self, step: Step, vehicle_id: str, sortie: Sortie, aircraft: Aircraft) -> None:
        gun = step.vehicle(vehicle_id)
        if not (gun.model.anti_aircraft and gun.gun and gun.side == self.side):
            raise refusal("no_anti_aircraft", vehicle=gun.name)
        if gun.id in sortie.fired_on_by:
            raise refusal("already_fired", vehicle=gun.name)
        step.say("air.gun", vehicle=gun.name, aircraft=aircraft.title, number=sortie.passes)
        secrets.reveal(step, [gun.id])
        cancel_repair(step, gun.id)


def _flying(step: Step, side: str) -> tuple[Sortie, Aircraft]:
    sortie = step.state.sorties.get(step.side(side))
    if sortie is None or sortie.fate:
        raise refusal("no_aircraft", side=step.setup.side_name(side))
    return sortie, step.setup.air.aircraft[sortie.aircraft]


def _put(step: Step, side: str, sortie: Sortie) -> None:
    step.state.sorties = {**step.state.sorties, side: sortie}


def _bail_out(step: Step, roller: Roller, side: str, sortie: Sortie, aircraft: Aircraft) -> None:
    """The crew comes down as a squad of its own."""
    ids = (f"{sortie.aircraft[:30]}-crew{f'-{number}' if number > 1 else ''}" for number in count(1))
    squad_id = next(one for one in ids if one not in step.state.units() and one not in step.state.hidden)
    crew = [SoldierSpec(role="pilot", rank=rank) for rank in aircraft.crew]
    troops.enlist(step, squad := Squad.from_specs(squad_id, aircraft.title, side, crew, step.setup.infantry))
    step.details["squad"] = squad_id
    for man in squad.men:
        throw = roller.throw(step.setup.air.bail_out_dice, line("throw.landing", who=man.name))
        step.say("air.bails_out", man=man.name, throw=throw.shown, metres=throw.total)


class CallOff(Action):
    """Ends a barrage or sends an aircraft home. One that cloud kept from making any pass can be called again."""

    do = "call_off"
    phases = UNTIL_THE_END

    side: Name
    what: Annotated[Literal["aircraft", "barrage"], Folded]

    def play(self, step: Step) -> None:
        side = step.side(self.side)
        if side not in (step.state.sorties if self.what == "aircraft" else step.state.salvos):
            raise refusal(f"no_{self.what}", side=step.setup.side_name(side))
        is_downed = self.what == "aircraft" and step.state.sorties[side].fate
        step.say("support.downed_off" if is_downed else f"support.{self.what}_off", side=step.setup.side_name(side))
        if self.what == "barrage":
            step.state.salvos = {one: n for one, n in step.state.salvos.items() if one != side}
            return
        sortie = (others := dict(step.state.sorties)).pop(side)
        step.state.sorties = others
        step.cancel_timer(sortie.timer)
        if not sortie.passes:
            use_allowance(step, side, "air_strikes", -1)


EVENTS = (AirStrike, AirPass, AntiAircraft, CallOff)

"""Finding soldiers, changing them, and what that does to the vehicle that they crew."""

from collections.abc import Iterable, Iterator

from bridge.engine.step import Unknown
from bridge.errors import explained, refusal
from bridge.rulesets.brothers_in_arms.infantry.soldiers import Soldier, Squad
from bridge.rulesets.brothers_in_arms.infantry.state import State, Step
from bridge.rulesets.brothers_in_arms.infantry.tables import Pace, pace
from bridge.rulesets.brothers_in_arms.tanks.vehicle import Vehicle
from bridge.rulesets.common.upkeep import cancel_repair
from bridge.schema import quote


def find_squad(state: State, squad_id: str) -> Squad | None:
    if found := state.squads.get(squad_id):
        return found
    vehicle = state.vehicles.get(squad_id)
    return Squad.crew_of(vehicle, state.setup.infantry) if vehicle and vehicle.model.kind != "tank" else None


def all_squads(state: State) -> Iterator[Squad]:
    for squad_id in {**state.squads, **state.vehicles}:
        if found := find_squad(state, squad_id):
            yield found


def all_men(state: State) -> Iterator[Soldier]:
    """Bar the crews to which nothing has yet happened."""
    return (man for one in state.squads.values() for man in one.men)


def men_in(state: State, place: str) -> list[Soldier]:
    """Those in a vehicle or a bunker, living or not."""
    crew = None if place in state.squads else find_squad(state, place)
    return [man for man in (*(crew.men if crew else ()), *all_men(state)) if man.aboard == place]


def squad(step: Step, squad_id: str) -> Squad:
    if (found := find_squad(step.state, squad_id)) is None:
        raise Unknown.among("squad", squad_id, (one.id for one in all_squads(step.state)))
    if squad_id in step.state.vehicles:
        step.vehicle(squad_id)
    step.mention(squad_id)
    return found


def soldier(step: Step, soldier_id: str) -> Soldier:
    """The man as he now is. The entry is from here on about his squad."""
    squad_id = soldier_id.rpartition(".")[0]
    if find_squad(step.state, squad_id):
        for man in squad(step, squad_id).men:
            if man.id == soldier_id:
                return man
    if (whole := find_squad(step.state, soldier_id)) and whole.men:
        first, last = whole.men[0].id, whole.men[-1].id
        text = f"{quote(soldier_id)} is a squad: name one of its men, {first} to {last}"
        raise Unknown("soldier", lambda: explained(text, "one_man"))
    raise Unknown.among("soldier", soldier_id, (man.id for one in all_squads(step.state) for man in one.men))


def men(step: Step, names: Iterable[str]) -> list[Soldier]:
    """Each name is a soldier's, or a squad's for all of its men who are still on the field."""
    found: dict[str, Soldier] = {}
    for name in names:
        if find_squad(step.state, name) or "." not in name:
            found |= {man.id: man for man in squad(step, name).men if man.is_on_field}
        else:
            found[name] = soldier(step, name)
    if not found:
        raise refusal("nobody")
    return list(found.values())


def require(man: Soldier, *statuses: str) -> Soldier:
    if man.status not in statuses:
        raise refusal("man_is", man=man.name, status=man.status)
    return man


def ready(step: Step, soldier_id: str) -> Soldier:
    """A man who is about to act."""
    man = require(soldier(step, soldier_id), "fit")
    if man.rank == "horse":
        raise refusal("horse", man=man.name)
    return man


def enlist(step: Step, new: Squad) -> None:
    step.state.squads = {**step.state.squads, new.id: new}


def put(step: Step, *changed: Soldier) -> None:
    crewed: dict[str | None, None] = {}
    for man in changed:
        old = squad(step, man.squad)
        was = old.men[man.number - 1]
        enlist(step, old._replace(men=(*old.men[: man.number - 1], man, *old.men[man.number :])))
        if (was.status, was.aboard, was.serving) != (man.status, man.aboard, man.serving):
            crewed |= dict.fromkeys(one.aboard for one in (was, man) if one.serving)
    for vehicle_id in crewed:
        vehicle = step.state.vehicles.get(vehicle_id or "")
        if vehicle and not vehicle.condition.fate:
            _recrew(step, step.vehicle(vehicle.id))


def team_pace(state: State, vehicle_id: str) -> Pace:
    horses = [one for one in men_in(state, vehicle_id) if one.rank == "horse"]
    return pace([one.wounds for one in horses if one.fate != "dead"], sum(one.fate == "dead" for one in horses))


def _recrew(step: Step, vehicle: Vehicle) -> None:
    aboard = men_in(step.state, vehicle.id)
    crew = [man for man in aboard if man.serving]
    if vehicle.armed:
        _serve_gun(step, vehicle, [man for man in crew if man.status == "fit"])
    elif vehicle.model.horses:
        step.say("transport.pace", vehicle=vehicle.name, pace=team_pace(step.state, vehicle.id))
    elif vehicle.model.kind == "motorcycle" and crew and all(man.fate == "dead" for man in crew):
        step.put(vehicle.changed(condition=vehicle.condition.lost(vehicle.model, "eliminated")))
        step.say("transport.rider_dead", vehicle=vehicle.name)
        cancel_repair(step, vehicle.id)
        put(step, *(man._replace(aboard=None) for man in aboard if not man.serving))


def _serve_gun(step: Step, vehicle: Vehicle, crew: list[Soldier]) -> None:
    gunners = sum(man.role == "gunner" for man in crew)
    service = step.setup.guns.service(vehicle.model, gunners=gunners, helpers=len(crew) - gunners)
    if service == vehicle.service:
        return
    step.put(vehicle := vehicle.changed(service=service))
    if service.silent:
        step.say("guns.silent", vehicle=vehicle.name, least=step.setup.guns.least_gunners)
    else:
        reload_ms = vehicle.model.reload_ms(step.setup.rules) + service.slower_ms
        step.say("guns.reload", vehicle=vehicle.name, seconds=reload_ms / 1000)

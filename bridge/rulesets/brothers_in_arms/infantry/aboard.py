"""What a blow to a vehicle does to the men in it."""

from bridge.engine import secrets
from bridge.rulesets.brothers_in_arms.infantry import casualties, troops
from bridge.rulesets.brothers_in_arms.infantry.dice import Roller
from bridge.rulesets.brothers_in_arms.infantry.soldiers import Soldier
from bridge.rulesets.brothers_in_arms.infantry.state import State, Step
from bridge.rulesets.brothers_in_arms.tanks.damage import Blow
from bridge.rulesets.brothers_in_arms.tanks.tables import WORTH_THEIR_CREW, Model
from bridge.rulesets.brothers_in_arms.tanks.vehicle import Vehicle


def exposed_to(state: State, vehicle: Vehicle, blow: Blow) -> list[Soldier]:
    """HE bursts among the passengers. The crew, behind its cab or shield, is for the referee to name."""
    if blow.shell != "he":
        return []
    return [man for man in troops.all_men(state) if man.aboard == vehicle.id and man.is_on_field and not man.serving]


def burst_among(step: Step, vehicle_id: str, blow: Blow, dice: tuple[int, ...]) -> None:
    passengers = exposed_to(step.state, step.state.vehicles[vehicle_id], blow)
    explosion, roller = step.setup.explosions[blow.calibre], Roller(step, dice)
    _reveal_squads(step, vehicle_id, passengers)
    for man in passengers:
        casualties.catch(step, roller, man.id, explosion, explosion.wounds_cm, cover=False)
    roller.finish()


def as_crewed(state: State, vehicle: Vehicle) -> Model:
    """Its model, with the crew that is still at its posts. The others have been scored as infantry, or yet may be."""
    if vehicle.model.kind == "tank":
        return vehicle.model
    crew = sum(man.serving and not man.fate and man.rank != "horse" for man in troops.men_in(state, vehicle.id))
    return vehicle.model.model_copy(update={"crew": crew})


def share_its_fate(step: Step, vehicle_id: str) -> None:
    """Passengers add their value to a lost vehicle's. So does the crew of one that has no value of its own."""
    vehicle = step.state.vehicles[vehicle_id]
    captured = vehicle.condition.fate == "captured"
    lost = [man for man in troops.men_in(step.state, vehicle_id) if man.is_on_field and man.rank != "horse"]
    _reveal_squads(step, vehicle_id, lost)
    for man in lost:
        if man.serving and vehicle.model.kind not in WORTH_THEIR_CREW:
            step.cancel_timer(man.cure)
            troops.put(step, man._replace(fate="captured" if captured else "dead", cure=None, job=None))
        elif not captured:
            casualties.hurt(step, man.id, "killed")
        elif not man.fate:
            casualties.take_prisoner(step, man)


def _reveal_squads(step: Step, vehicle_id: str, men: list[Soldier]) -> None:
    # An entry that names a hidden squad is secret, and everyone saw this hit.
    if vehicle_id not in step.state.hidden:
        secrets.reveal(step, [man.squad for man in men])

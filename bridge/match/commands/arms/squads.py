"""Squads: declaring them, carrying them, putting them to a gun, and refilling their kit."""

from collections import Counter

from pydantic import Field, StrictBool

from bridge.errors import refusal
from bridge.match.arms import troops
from bridge.match.arms.forces import Soldier, Squad
from bridge.match.arms.roster import MAX_SQUADS, SquadFields, squad_problems
from bridge.match.commands.arms.action import UNTIL_THE_END, Action, Names, opening
from bridge.match.commands.roster import claim_id
from bridge.match.commands.workshop import IN_THE_GAME, VehicleCommand
from bridge.match.step import Step, Unknown
from bridge.match.vehicle import Vehicle
from bridge.schema import Name


class AddSquad(Action, SquadFields):
    """Adds a squad, with the fields of the match file. Its men are then `SQUAD.1`, `SQUAD.2` and so on."""

    do = "add_squad"
    phases = UNTIL_THE_END

    squad: Name

    def play(self, step: Step) -> None:
        claim_id(step, self.squad, hidden=self.hidden)
        side, infantry = step.side(self.side), step.setup.infantry
        if len(step.field.forces.squads) >= MAX_SQUADS:
            raise refusal("too_many_squads", most=MAX_SQUADS)
        taken = Counter(man.role for man in troops.all_men(step.field) if man.side == side)
        for role, count in (taken + Counter(one.role for one in self.soldiers for _ in range(one.count))).items():
            if role in infantry.roles and (most := infantry.roles[role].most) is not None and count > most:
                raise refusal("too_many_of_role", role=role, most=most)
        if found := [*squad_problems(infantry, self, Counter())]:
            raise Unknown(self.squad, lambda: "; ".join(map(str, found)))
        troops.enlist(step, squad := Squad.declared(self.squad, self, infantry))
        step.say(
            "squads.added",
            squad=squad.name,
            side=step.setup.side_name(side),
            n=len(squad.men),
            value=sum(m.value for m in squad.men),
        )


class MenAction(Action):
    phases = UNTIL_THE_END

    men: Names = Field(min_length=1, description="Soldiers, or whole squads.")

    def on_field(self, step: Step) -> list[Soldier]:
        men = troops.men(step, self.men)
        return [troops.require(man, "fit", "wounded", "healing", "prisoner") for man in men]


class Embark(MenAction):
    """Puts men into a vehicle as passengers, or into a bunker: their own side's, or for prisoners their captors'."""

    do = "embark"

    into: Name

    def play(self, step: Step) -> None:
        men = self.on_field(step)
        if bunker := step.field.forces.bunkers.get(self.into):
            step.mention(bunker.id)
            place = bunker.name
            _require_welcome(men, bunker.side)
        else:
            vehicle = _usable(step, self.into)
            place = vehicle.name
            _require_welcome(men, vehicle.side)
            seated = [one for one in troops.men_in(step.field, vehicle.id) if one.is_on_field and not one.serving]
            if len({one.id for one in (*seated, *men)}) > vehicle.model.passengers:
                raise refusal("no_room", vehicle=place, most=vehicle.model.passengers, taken=len(seated))
        step.say("transport.embarked", men=[man.name for man in men], place=place)
        troops.put(step, *(man._replace(aboard=self.into, serving=False) for man in men))


class Disembark(MenAction):
    """Takes men out of their vehicle or bunker, gunners from their gun, or horses out of harness."""

    do = "disembark"

    def play(self, step: Step) -> None:
        if not (men := [man for man in troops.men(step, self.men) if man.aboard]):
            raise refusal("nobody_aboard")
        step.say("transport.disembarked", men=[man.name for man in men])
        troops.put(step, *(man._replace(aboard=None, serving=False) for man in men))


class Serve(MenAction):
    """Fills gaps in the crew of a gun or another open vehicle. Only gunners bring the reload time back down."""

    do = "serve"

    vehicle: Name

    def play(self, step: Step) -> None:
        vehicle = _usable(step, self.vehicle)
        men = [troops.require(man, "fit") for man in troops.men(step, self.men)]
        if stranger := next((man for man in men if man.side != vehicle.spec.side), None):
            raise refusal("other_side", man=stranger.name)
        staying = [one for one in troops.men_in(step.field, vehicle.id) if one.serving and one.status == "fit"]
        posts = 0 if vehicle.model.kind == "tank" else vehicle.model.crew + vehicle.model.horses
        if len({one.id for one in (*staying, *men)}) > posts:
            raise refusal("no_post", vehicle=vehicle.name, free=max(0, posts - len(staying)))
        step.say("transport.serving", men=[man.name for man in men], vehicle=vehicle.name)
        troops.put(step, *(man._replace(aboard=vehicle.id, serving=True) for man in men))


class Rearm(MenAction):
    """Refills men's kit from a depot or another unit. With `weapon`, they take that up in place of their own."""

    do = "rearm"

    weapon: Name | None = None

    def play(self, step: Step) -> None:
        infantry = step.setup.infantry
        if self.weapon and self.weapon not in infantry.weapons:
            raise Unknown.among("weapon", self.weapon, infantry.weapons)
        if not (men := [man for man in self.on_field(step) if not man.fate and man.rank != "horse"]):
            raise refusal("nobody")
        for man in men:
            weapon = self.weapon if self.weapon and infantry.roles[man.role].weapon != "none" else man.weapon
            kit = infantry.kit(man.side, man.rank, man.role, weapon)
            troops.put(step, man._replace(weapon=weapon, kit=kit, disarmed=False))
        key = "squads.rearmed_with" if self.weapon else "squads.rearmed"
        opening(step, key, men=[man.name for man in men], weapon=self.weapon)


class Refuel(VehicleCommand):
    """Marks a vehicle as taking on fuel, or as done. The book counts no fuel, and the vehicle stays a target."""

    do = "refuel"

    on: StrictBool = True

    def apply(self, step: Step) -> None:
        vehicle, forces = self.subject(step, *IN_THE_GAME) if self.on else step.vehicle(self.vehicle), step.field.forces
        refuelling = forces.refuelling | {vehicle.id} if self.on else forces.refuelling - {vehicle.id}
        step.field.forces = forces._replace(refuelling=refuelling)
        step.say("transport.refuelling" if self.on else "transport.refuelled", vehicle=vehicle.name)


def _require_welcome(men: list[Soldier], side: str) -> None:
    for man in men:
        if man.side == side:
            troops.require(man, "fit", "wounded", "healing")
        elif man.fate != "prisoner":
            raise refusal("other_side", man=man.name)


def _usable(step: Step, vehicle_id: str) -> Vehicle:
    vehicle = step.vehicle(vehicle_id)
    if vehicle.status not in IN_THE_GAME:
        raise refusal("status", vehicle=vehicle.name, status=vehicle.status)
    return vehicle

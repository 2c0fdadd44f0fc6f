"""Who is on the field, and which electronics each carries."""

from typing import Any

from pydantic import Field

from bridge.errors import refusal
from bridge.match import secrets
from bridge.match.facts import Command
from bridge.match.setup import MAX_VEHICLES, Battery, VehicleFields, VehicleSpec
from bridge.match.step import Step, Unknown
from bridge.match.vehicle import Vehicle
from bridge.rules.battery import pack_problem
from bridge.rules.terms import BoardName, GunCode
from bridge.schema import Name


class AddVehicle(Command, VehicleFields):
    """Adds a vehicle, with the fields of the match file."""

    do = "add_vehicle"

    vehicle: Name

    def apply(self, step: Step) -> None:
        field = step.field
        claim_id(step, self.vehicle, hidden=self.hidden)
        if (model := step.setup.models.get(self.model)) is None:
            raise Unknown.among("model", self.model, step.setup.models)
        step.side(self.side)
        _check_battery(step, self.battery)
        if len(field.vehicles) >= MAX_VEHICLES:
            raise refusal("too_many_vehicles", most=MAX_VEHICLES)
        if self.board and (holder := field.holder(self.board)):
            raise refusal("board_taken", board=self.board, vehicle=holder.name)
        _check_code(step, self.vehicle, self.code)
        fields = {name: getattr(self, name) for name in VehicleFields.model_fields}
        step.put(Vehicle.fielded(VehicleSpec(id=self.vehicle, **fields), model))
        field.index_electronics()
        step.say(
            "roster.added",
            vehicle=step.vehicle(self.vehicle).name,
            model=model.title,
            side=step.setup.side_name(self.side),
        )


class Bind(Command):
    """Changes a vehicle's electronics. A board that another vehicle holds is moved."""

    do = "bind"

    vehicle: Name
    board: BoardName | None = Field(description="null leaves the vehicle without a board.")
    battery: Battery | None = None
    code: GunCode | None = None

    def apply(self, step: Step) -> None:
        vehicle = step.vehicle(self.vehicle)
        _check_battery(step, self.battery)
        _check_code(step, vehicle.id, self.code)
        step.say("roster.bound" if self.board else "roster.unbound", vehicle=vehicle.name, board=self.board)
        if self.board and (holder := step.field.holder(self.board)) and holder.id != vehicle.id:
            _rewire(step, step.vehicle(holder.id), board=None)
            step.say("roster.unbound", vehicle=holder.name)
        spec = vehicle.spec
        _rewire(step, vehicle, board=self.board, battery=self.battery or spec.battery, code=self.code or spec.code)
        step.field.index_electronics()


def claim_id(step: Step, unit_id: str, *, hidden: bool) -> None:
    """For a new vehicle, squad or bunker. It comes first, so that a hidden one's entry is secret even if refused."""
    if hidden:
        secrets.hide(step, unit_id)
    if step.field.unit(unit_id):
        raise refusal("id_taken", id=unit_id)
    if not hidden:
        step.field.hidden -= {unit_id}  # left by a hidden unit of that name that was struck out


def _rewire(step: Step, vehicle: Vehicle, **changes: Any) -> None:
    spec = vehicle.spec.model_copy(update=changes)
    step.put(vehicle._replace(spec=spec, level="unknown", unplugged=False, bound_ms=step.at_ms))


def _check_battery(step: Step, battery: str | None) -> None:
    if battery is not None and (problem := pack_problem(battery, step.setup.batteries)):
        raise Unknown(battery, lambda: f"battery: {problem}")


def _check_code(step: Step, vehicle_id: str, code: int | None) -> None:
    if code and (holder := step.field.codes.get(code, vehicle_id)) != vehicle_id:
        step.mention(holder)
        raise refusal("code_taken", code=code, vehicle=step.field.vehicles[holder].name)

"""The tanks' part of the set-up and of the state."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from pydantic import Field, ValidationError, model_validator

from bridge.rulesets.brothers_in_arms.tanks.damage import Blow
from bridge.rulesets.brothers_in_arms.tanks.tables import WORTH_THEIR_CREW, Guns, HitRow, HouseRules, Model, Timing
from bridge.rulesets.brothers_in_arms.tanks.vehicle import Vehicle, VehicleSpec
from bridge.rulesets.common import setup as common_setup
from bridge.rulesets.common import state as common
from bridge.rulesets.common.book import folded_keys, from_book, overlay
from bridge.rulesets.common.setup import MAX_VEHICLES
from bridge.rulesets.common.terms import Calibre, Shell
from bridge.schema import Name, Problem, fold, written_names


class Setup(common_setup.Setup):
    rules: HouseRules = from_book()
    timing: Timing = from_book()
    models: dict[Name, Model] = from_book()
    vehicles: tuple[VehicleSpec, ...] = Field((), max_length=MAX_VEHICLES)
    hits: dict[Calibre, HitRow] = from_book()
    guns: Guns = from_book()

    @model_validator(mode="wrap")
    @classmethod
    def _with_the_clubs_threshold(cls, data: Any, validate: Callable[[Any], Self]) -> Self:
        """`repair_up_to_percent` takes the place of the book's thresholds, but not of one that the club has written."""
        file = folded_keys(data) if isinstance(data, dict) else {}
        rules, own = folded_keys(file.get("rules")), folded_keys(file.get("models", {}))
        if not isinstance(rules, dict) or rules.get("repair_up_to_percent") is None or not isinstance(own, dict):
            return validate(data)
        unset = [
            name
            for name, model in cls.book.models(own, without="repair_up_to")[0].items()
            if isinstance(model, dict) and "repair_up_to" not in model and _is_repairable(model)
        ]
        # The share can be worked out only once the models are known to be sound.
        models = overlay(own, {name: {"repair_up_to": 0} for name in unset})
        setup = validate(data | {next((key for key in data if fold(key) == "models"), "models"): models})
        for name in unset:
            setup.models[name] = setup.models[name].model_copy(update={"repair_up_to": setup._threshold(name)})
        return setup

    def _threshold(self, model: str) -> int:
        return self.models[model].strength * (self.rules.repair_up_to_percent or 0) // 100

    def as_played(self, model: str) -> dict[str, Any]:
        own = self.models[model]
        breaks_at = {} if own.kind in WORTH_THEIR_CREW else own.breaking_points(self.rules)
        return super().as_played(model) | {
            "reload_s": own.reload_ms(self.rules) / 1000,
            "breaks_at": dict.fromkeys(("tracks", "engine", "turret"), "never") | breaks_at,
        }

    def as_file(self) -> dict[str, Any]:
        """A threshold that is the club's share stays out, so that it follows a later change of that."""
        file = super().as_file()
        if self.rules.repair_up_to_percent is None:
            return file
        models = file.pop("models", {})
        for name, model in self.models.items():
            if model.kind not in WORTH_THEIR_CREW:
                models.setdefault(name, {})["repair_up_to"] = model.repair_up_to
                if model.repair_up_to == self._threshold(name):
                    del models[name]["repair_up_to"]
        return file | ({"models": own} if (own := {name: one for name, one in models.items() if one}) else {})

    @classmethod
    def cross_check(cls, data: dict[str, Any]) -> Iterator[Problem]:
        yield from super().cross_check(data)
        models = cls.book.models(own if isinstance(own := data.get("models"), dict) else {})[0]
        for index, name in written_names(data, "vehicles", "model").items():
            if type(damage := folded_keys(data["vehicles"][index]).get("damage")) is int and damage:
                # A mistake in the model is reported there.
                with suppress(ValidationError):
                    model = Model.model_validate(models.get(name))
                    found = model.past_its_strength("damage", damage)
                    yield from (Problem(("vehicles", index, *path), text) for path, text in found)


def _is_repairable(model: dict[str, Any]) -> bool:
    return str(fold(model.get("kind"))) not in WORTH_THEIR_CREW


@dataclass(kw_only=True)
class State(common.State[Vehicle]):
    setup: Setup
    refuelling: frozenset[str] = frozenset()

    def new_vehicle(self, spec: VehicleSpec) -> Vehicle:
        return Vehicle.fielded(spec, self.setup.models[spec.model])


class Details(common.Details, total=False):
    shell: Shell
    die: int


class Step(common.Step[Vehicle]):
    """The abstract methods are all that the tank rules need to know of infantry."""

    state: State
    setup: Setup
    details: Details

    def put(self, vehicle: Vehicle) -> None:
        before = self.state.vehicles.get(vehicle.id)
        if before and not vehicle.gun and before.gun:
            vehicle = vehicle.changed(gun_lost_ms=self.at_ms)
        self.state.vehicles[vehicle.id] = vehicle

    @abstractmethod
    def as_crewed(self, vehicle: Vehicle) -> Model:
        """Its model, with the crew that is still at its posts."""

    @abstractmethod
    def has_men_exposed(self, vehicle: Vehicle, blow: Blow) -> bool: ...

    @abstractmethod
    def burst_among_men(self, vehicle_id: str, blow: Blow, dice: tuple[int, ...]) -> None: ...

    @abstractmethod
    def vehicle_lost(self, vehicle_id: str) -> None: ...

    @abstractmethod
    def strike_with(self, hit: Any, weapon: str, target: Vehicle) -> None:
        """A `hit` by a soldier's weapon."""

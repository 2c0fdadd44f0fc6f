"""A hit-count match file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from bridge.rulesets.common import setup as common
from bridge.rulesets.common.book import Book, folded_keys, from_book
from bridge.rulesets.common.terms import Points, Seconds
from bridge.schema import Folded, Name, Problem, Strict, fold, unknown, written_names

MAX_HITS = 99

Percent = Annotated[int, Field(ge=0, le=100)]


class TankClass(Strict):
    hits: int = Field(ge=1, le=MAX_HITS, description="How many destroy it.")
    reload_s: Seconds = Field(description="The least time between two shots of a fitted tank.")
    invulnerable_s: Seconds = Field(description="How long it is safe after it comes back.")


class HitCountRules(common.HouseRules):
    classes: dict[Name, TankClass]
    deaf_s: Seconds = Field(description="After a hit that counts, a tank ignores its board's hits for this long.")
    respawn_s: Seconds = Field(description="How long a destroyed tank waits to come back.")
    lives: int = Field(ge=0, le=999, description="How many destructions eliminate a tank. 0 is no limit.")
    repair_s: Seconds = Field(description="How long a tank stands still to have one hit taken off.")
    points_per_hit: Points
    points_per_kill: Points = Field(description="On top of the hit's own.")
    slow_percent: Percent = Field(description="The speed of a tank that has taken up to half of its hits.")
    crawl_percent: Percent = Field(description="The speed of one that has taken more.")


class ClassedModel(common.Model):
    model_config = ConfigDict(serialize_by_alias=True)

    class_: Name = Field("light", alias="class")


class ClassedFields(common.VehicleFields):
    model_config = ConfigDict(serialize_by_alias=True)

    class_: Name | None = Field(None, alias="class", description="If not its model's.")


class ClassedVehicleSpec(ClassedFields, common.VehicleSpec):
    pass


class HitCountSetup(common.Setup):
    """A match file of the game that stock tanks play."""

    book = Book(Path(__file__).parent)

    ruleset: Annotated[Literal["hit-count"], Folded]
    rules: HitCountRules = from_book()
    models: dict[Name, ClassedModel] = from_book()
    vehicles: tuple[ClassedVehicleSpec, ...] = Field((), max_length=common.MAX_VEHICLES)

    def figures(self, model: str, class_name: str) -> TankClass:
        figures, reload_s = self.rules.classes[class_name], self.models[model].reload_s
        return figures if reload_s is None else figures.model_copy(update={"reload_s": reload_s})

    def as_played(self, model: str) -> dict[str, Any]:
        return super().as_played(model) | self.figures(model, self.models[model].class_).model_dump()

    @classmethod
    def cross_check(cls, data: dict[str, Any]) -> Iterator[Problem]:
        yield from super().cross_check(data)
        classes = [*cls.book.tables["rules"]["classes"], *_table(_table(data.get("rules")).get("classes"))]
        used: dict[tuple[str, str | int], Any] = {
            **{("vehicles", index): name for index, name in written_names(data, "vehicles", "class").items()},
            **{("models", model): fold(_table(own).get("class")) for model, own in _table(data.get("models")).items()},
        }
        for where, name in used.items():
            if isinstance(name, str) and name not in classes:
                yield Problem((*where, "class"), unknown("class", name, dict.fromkeys(classes)))


def _table(given: Any) -> dict[str, Any]:
    return folded_keys(given) if isinstance(given, dict) else {}

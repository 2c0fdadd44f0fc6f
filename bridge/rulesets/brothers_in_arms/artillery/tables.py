"""The barrage, and what shells and bombs do to a vehicle in the square where they fall."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from bridge.errors import explained
from bridge.i18n import line
from bridge.rulesets.brothers_in_arms.tanks import state as tanks
from bridge.rulesets.brothers_in_arms.tanks.condition import Condition
from bridge.rulesets.brothers_in_arms.tanks.damage import Impact
from bridge.rulesets.brothers_in_arms.tanks.tables import Model
from bridge.rulesets.brothers_in_arms.tanks.targets import batter, destroy
from bridge.rulesets.brothers_in_arms.terms import Count, Metres
from bridge.rulesets.common.terms import Seconds
from bridge.schema import Folded, Strict, fold, quote

BlastSource = Annotated[Literal["artillery", "bomb", "wing_bomb", "rocket"], Folded]
BlastTarget = Annotated[Literal["tank", "half_track", "truck", "towed_gun", "motorcycle", "limber", "other"], Folded]


def _readable_effect(given: object) -> object:
    if fold(given) not in ("eliminated", "immobilised") and not (type(given) is int and given >= 0):
        text = f'should be a number of damage points, "eliminated" or "immobilised", not {quote(given)}'
        raise ValueError(explained(text, "file.effect"))
    return fold(given)


Effect = Annotated[int | Literal["eliminated", "immobilised"], BeforeValidator(_readable_effect)]


class Artillery(Strict):
    least_guns: Count
    from_m: Metres
    howitzers_from_m: Metres
    salvos: Count
    most_above: float = Field(ge=0, le=1, description="The share of a vehicle in a square above which `most` holds.")
    reaction_s: Seconds

    def share(self, covered: float) -> Literal["most", "part"]:
        return "most" if covered > self.most_above else "part"


class BlastRow(Strict):
    most: Effect
    part: Effect
    engine: Effect | None = None


def blast_effect(rows: Mapping[BlastTarget, BlastRow], model: Model, share: str, *, engine: bool) -> Effect:
    row = rows.get(model.kind) or rows["other"]
    if engine and row.engine is not None:
        return row.engine
    return row.most if share == "most" else row.part


def take_blast(tables: tanks.Setup, model: Model, before: Condition, effect: Effect) -> Impact:
    if effect == "eliminated":
        return destroy(model, before)
    if effect == "immobilised":
        return Impact(before._replace(broken=before.broken | {"engine"}), 0, (line("blast.immobilised"),))
    return batter(tables, model, before, effect) if effect else Impact(before, 0, (line("blast.harmless"),))

"""What a shell does to a tank, a half-track or a truck."""

from collections.abc import Mapping
from typing import NamedTuple

from bridge.i18n import Line, line
from bridge.rulesets.brothers_in_arms.tanks.condition import Condition, Part
from bridge.rulesets.brothers_in_arms.tanks.tables import HitRow, HouseRules, Model
from bridge.rulesets.common.terms import Calibre, Shell, Zone

COLUMNS = {
    "track_left": "tracks",
    "track_right": "tracks",
    "hull_front": "hull",
    "hull_side": "hull",
    "hull": "hull",
    "engine": "engine",
    "turret": "turret",
}


class Blow(NamedTuple):
    zone: Zone
    calibre: Calibre
    shell: Shell = "ap"


class Impact(NamedTuple):
    condition: Condition
    points: int
    says: tuple[Line, ...]


def locate(model: Model, condition: Condition, zone: Zone, frontal: bool | None) -> Zone:
    """The part of this vehicle that a hit on `zone` strikes. `hull` stays so while `frontal` is unknown."""
    if zone == "tracks":
        return "track_right" if "track_left" in condition.broken else "track_left"
    if zone == "hull" and frontal is not None:
        return "hull_front" if frontal else "hull_side"
    if zone == "turret" and not model.turret:
        return "hull_side"
    return zone


def front_matters(model: Model, blow: Blow) -> bool:
    """Whether a hit on `hull` scores differently from the front and from the side."""
    turned = model.turns.get(blow.calibre, ())
    return (
        blow.zone == "hull" and not _bursts_outside(model, blow) and ("hull_front" in turned) != ("hull_side" in turned)
    )


def strike(model: Model, before: Condition, blow: Blow, hits: Mapping[Calibre, HitRow], rules: HouseRules) -> Impact:
    if _bursts_outside(model, blow):
        return Impact(before, 0, (line("nothing.he"),))
    if ("hull_side" if blow.zone == "hull" else blow.zone) in model.turns.get(blow.calibre, ()):
        return Impact(before, 0, (line("nothing.turned"),))
    row = hits[blow.calibre]
    if blow.zone == "belly":
        return _strike_belly(model, before, row)
    damage, breaks_at = getattr(row, COLUMNS[blow.zone]), model.breaking_points(rules)
    if not damage and 0 not in breaks_at.values():
        return Impact(before, 0, (line("nothing.no_points"),))
    part = _part_struck(model, before, blow) if _breaks(before, blow.zone, damage, breaks_at) else None
    return harm(model, before, damage, zone=blow.zone, part=part, cap=rules.cap_points)


def harm(model: Model, before: Condition, damage: int, *, zone: str, part: Part | None, cap: bool) -> Impact:
    """Adds `damage` points, and breaks `part`."""
    total = before.damage + damage
    after = Condition(
        total,
        before.broken | {part} if part else before.broken,
        "eliminated" if total >= model.strength else None,
        {**before.by_zone, zone: before.by_zone.get(zone, 0) + damage},
        before.ruined,
    )
    points = min(damage, before.value_left(model)) if cap else damage
    says = [line("damage.total", damage=total, value=model.value)]
    if points < damage:
        says.insert(0, line("damage.capped", damage=damage, left=points))
    if after.fate:
        return Impact(after, points, (*says, line("damage.eliminated")))
    if part and part not in before.broken:
        says.append(line(f"broken.{part}"))
        if after.drive != before.drive:
            says.append(line(f"can_drive.{after.drive}"))
    if before.damage <= model.repair_up_to < total:
        says.append(line("damage.past_repair", threshold=model.repair_up_to))
    return Impact(after, points, tuple(says))


def capture(model: Model, before: Condition, hits: Mapping[Calibre, HitRow]) -> Impact:
    each = max((row.crewman for row in hits.values() if row.belly == "immobilised"), default=0)
    return _with_crew(model, before, before.lost(model, "captured"), each)


def _bursts_outside(model: Model, blow: Blow) -> bool:
    return blow.shell == "he" and model.is_armour


def _breaks(before: Condition, zone: Zone, damage: int, breaks_at: Mapping[str, int]) -> bool:
    least = breaks_at.get(COLUMNS[zone])
    return least is not None and (before.by_zone.get(zone, 0) + damage if damage else 0) >= least


def _part_struck(model: Model, before: Condition, blow: Blow) -> Part | None:
    match blow.zone:
        case "engine" if blow.calibre in model.crawls_after and not before.broken & {"engine_weak", "engine"}:
            return "engine_weak"
        case "engine" | "turret" | "track_left" | "track_right":
            return blow.zone
    return None


def _strike_belly(model: Model, before: Condition, row: HitRow) -> Impact:
    if row.belly == "immobilised":
        return Impact(before._replace(broken=before.broken | {"belly"}), 0, (line("broken.belly"),))
    after = before.lost(model, "eliminated")._replace(
        broken=before.broken | {"belly"}, by_zone={**before.by_zone, "belly": before.value_left(model)}
    )
    impact = _with_crew(model, before, after, row.crewman)
    return impact._replace(says=(*impact.says, line("damage.eliminated")))


def _with_crew(model: Model, before: Condition, after: Condition, each: int) -> Impact:
    left = before.value_left(model)
    key = "rest_no_crew" if not model.crew else "rest_and_crew" if each else "rest"
    return Impact(after, left + model.crew * each, (line(f"damage.{key}", left=left, crew=model.crew, each=each),))

"""From a hit whose gun is known to its effect: the referee's questions, the die, the damage and the points."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from pydantic import Field, StrictBool

from bridge.engine import secrets
from bridge.i18n import Line, line
from bridge.rulesets.brothers_in_arms.tanks.damage import Blow, Impact, front_matters, locate
from bridge.rulesets.brothers_in_arms.tanks.state import Step
from bridge.rulesets.brothers_in_arms.tanks.targets import take_shell
from bridge.rulesets.brothers_in_arms.tanks.vehicle import Vehicle
from bridge.rulesets.brothers_in_arms.terms import Dice, Die, Metres
from bridge.rulesets.common import gunfire
from bridge.rulesets.common.terms import Calibre, Shell, Zone
from bridge.rulesets.common.upkeep import cancel_repair


class Hit(gunfire.Hit):
    zone: Zone
    range_m: Metres | None = None
    moving: StrictBool | None = Field(None, description="Whether the target was moving, whatever was declared.")
    frontal: StrictBool | None = Field(None, description="Whether it came from the target's front.")
    die: Die | None = Field(None, description="The club's own die, for a moving target.")
    dice: Dice = Field((), description="The club's own dice for a grenade, or for passengers under HE.")
    allow: StrictBool | None = Field(None, description="The referee's answer, where the hit asks whether it counts.")

    def can_strike(self, target: Vehicle) -> bool:
        return target.is_target


class Source(NamedTuple):
    """What made a hit. `doubts` are the reasons why it needs the referee's leave."""

    calibre: Calibre | None
    shell: Shell = "ap"
    shooter: Vehicle | None = None
    doubts: Sequence[Line] = ()
    weapon: str | None = None


def describe(step: Step, target: Vehicle, zone: str, source: Source) -> Line:
    """The opening of a hit's entry, such as "Tiger hit Sherman's turret, large calibre"."""
    shooter = source.shooter
    step.details.update(
        {"target": target.id, "zone": zone, "shooter": shooter.id if shooter else None, "calibre": source.calibre}
    )
    if source.calibre is None:
        return line("blow.unknown", target=target.name, zone=zone)
    step.details["shell"] = source.shell
    values = {"target": target.name, "zone": zone, "calibre": source.calibre, "shell": source.shell}
    if source.weapon:
        return line("blow.weapon", weapon=source.weapon, **values)
    return line("blow.by", shooter=shooter.name, **values) if shooter else line("blow.calibre", **values)


def nothing(step: Step, blow: Line, *reasons: Line) -> None:
    step.standing = "nothing"
    step.lines[:0] = line("hit.nothing", blow=blow), *reasons


def ask(step: Step, need: Literal["die", "shooter", "frontal", "allow", "zone"], blow: Line, *reasons: Line) -> None:
    step.standing, step.needs = "held", need
    step.lines = [line("hit.held", blow=blow), *reasons, *step.lines, line(f"ask.{need}")]


def why_no_target(target: Vehicle, hit: Hit, shooter: Vehicle | None) -> Line | None:
    if shooter and shooter.id == target.id:
        return line("nothing.self")
    if not hit.can_strike(target):
        return line("nothing.no_target", target=target.name, status=target.status)
    return line("nothing.denied") if hit.allow is False else None


def resolve(step: Step, hit: Hit, target_id: str, source: Source, *, moving: bool, zones: Sequence[Zone] = ()) -> None:
    """`zones` are those that it lit, if a board saw it."""
    target = step.state.vehicles[target_id]
    impacts = _impacts(step, target, source, zones or [hit.zone], hit.frontal)
    blow = _settle(step, impacts)
    said = describe(step, target, blow.zone, source)
    if reason := why_no_target(target, hit, source.shooter):
        return nothing(step, said, reason)
    if source.shooter:
        step.attacker = source.shooter.side
    if step.is_spared(target.side):
        return nothing(step, said, line("nothing.friendly"))
    impact, undecided = impacts[blow], front_matters(target.model, blow)
    is_open = len(impacts) > 1 and _is_open(step, impact, impacts.values())
    harmless, exposed = impact.condition == target.condition, step.has_men_exposed(target, blow)
    if harmless and not (undecided or exposed or is_open):
        return nothing(step, said, *impact.says)
    if source.doubts and not hit.allow:
        return ask(step, "allow", said, *source.doubts)
    if is_open or undecided:
        return ask(step, "zone" if is_open else "frontal", said)
    notes = [line("hit.allowed")] if source.doubts else []
    if moving and _needs_die(step, target, blow, hit):
        if hit.die is None and step.setup.rules.moving_die == "ask":
            return ask(step, "die", said)
        die = step.details["die"] = hit.die or step.roll()
        least = step.setup.rules.moving_hits_from
        if die < least:
            return nothing(step, said, line("die.miss", die=die, least=least))
        notes.append(line("die.hit", die=die))
    _own_up(step, source.shooter, target)
    if not harmless:
        suffer(step, target_id, impact)
    if exposed:
        step.burst_among_men(target_id, blow, hit.dice)
    return _scored(step, said, *notes, *impact.says)


def _impacts(
    step: Step, target: Vehicle, source: Source, zones: Sequence[Zone], frontal: bool | None
) -> dict[Blow, Impact]:
    """What the hit would do on each of those zones."""
    assert source.calibre is not None
    impacts = {}
    for zone in zones:
        blow = Blow(locate(target.model, target.condition, zone, frontal), source.calibre, source.shell)
        model = step.as_crewed(target) if blow.zone == "belly" else target.model
        impacts[blow] = take_shell(step.setup, model, target.condition, blow)
    return impacts


def _settle(step: Step, impacts: Mapping[Blow, Impact]) -> Blow:
    """One shot is one hit, however many zones it lit."""
    blows = list(impacts)
    if len(blows) == 1:
        return blows[0]
    spread = step.setup.rules.spread
    if spread == "die":
        blow = blows[step.roll("spread", faces=len(blows)) - 1]
    else:
        harm = {blow: (one.points, one.condition.damage, len(one.condition.broken)) for blow, one in impacts.items()}
        blow = min(blows, key=harm.__getitem__) if spread == "least" else blows[0]
    step.details["zones"] = [one.zone for one in blows]
    step.say(f"spread.{spread}", zones=step.details["zones"], zone=blow.zone)
    return blow


def _is_open(step: Step, chosen: Impact, impacts: Iterable[Impact]) -> bool:
    """Whether the referee is to say which zone counts."""
    return step.setup.rules.spread == "ask" and any(one[:2] != chosen[:2] for one in impacts)


def inflict(step: Step, blow: Line, target_id: str, impact: Impact, *notes: Line) -> None:
    """The end of a blow that asks no question and needs no die."""
    if step.is_spared(step.state.vehicles[target_id].side):
        return nothing(step, blow, line("nothing.friendly"))
    if impact.condition == step.state.vehicles[target_id].condition:
        return nothing(step, blow, *notes, *impact.says)
    suffer(step, target_id, impact)
    return _scored(step, blow, *notes, *impact.says)


def suffer(step: Step, target_id: str, impact: Impact) -> None:
    """Gives a vehicle its new condition, and the other side the points."""
    target = step.state.vehicles[target_id]
    step.put(target.changed(condition=impact.condition))
    step.score_against(target.side, impact.points)
    step.details.update({"damage": impact.condition.damage - target.condition.damage, "fate": impact.condition.fate})
    cancel_repair(step, target_id)
    if impact.condition.fate:
        step.vehicle_lost(target_id)


def _scored(step: Step, blow: Line, *reasons: Line) -> None:
    step.lines[:0] = line("hit.scored", blow=blow, n=sum(step.points.values())), *reasons


def _own_up(step: Step, shooter: Vehicle | None, target: Vehicle) -> None:
    """A hit that counts gives a hidden gun away, and friendly fire is called by its name."""
    if shooter is None:
        return
    if shooter.id in step.state.hidden:
        secrets.reveal(step, [shooter.id])
    if shooter.side == target.side:
        scorer = step.scorer(target.side)
        step.say("hit.friendly" if scorer else "hit.friendly_unscored", side=scorer and step.setup.side_name(scorer))


def _needs_die(step: Step, target: Vehicle, blow: Blow, hit: Hit) -> bool:
    from_front = blow.zone == "hull_front" or hit.frontal
    return step.setup.rules.moving_die != "off" and not from_front and target.drive in ("full", "crawl")

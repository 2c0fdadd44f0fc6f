"""What a board may make of its own hits. Each row is found by striking the vehicle under the rules themselves.

Only a hit that names its gun and its shell has a row. Any other waits to be paired with a shot.
"""

from collections.abc import Iterable, Sequence
from typing import get_args

from bridge.rulesets.brothers_in_arms.tanks.condition import Condition, Part
from bridge.rulesets.brothers_in_arms.tanks.damage import Blow, front_matters, locate
from bridge.rulesets.brothers_in_arms.tanks.state import Setup, State
from bridge.rulesets.brothers_in_arms.tanks.tables import Model
from bridge.rulesets.brothers_in_arms.tanks.targets import take_shell
from bridge.rulesets.brothers_in_arms.tanks.vehicle import Vehicle
from bridge.rulesets.common.hit_table import ZONES, Gun, HitTable, Row, Tally, by_code, heeds_sun
from bridge.rulesets.common.terms import Calibre, Shell, Zone

# Where one zone breaks two parts in turn, the first comes first here.
PARTS: tuple[Part, ...] = ("track_left", "track_right", "engine_weak", "engine", "turret", "belly")
SHELLS: tuple[Shell, ...] = get_args(get_args(Shell)[0])


def guns(state: State) -> tuple[Gun, ...]:
    """Those whose next shot is lawful, and no secret."""
    found = []
    for code, holder in state.codes.items():
        if (one := state.vehicles[holder]).gun and holder not in state.hidden:
            ap, he = one.model.calibre("ap") if one.ap else None, one.model.calibre("he") if one.he else None
            found.append(Gun(holder, one.side, code, ap, he, one.reload_ms(state.setup.rules)))
    return tuple(found)


def table(state: State, vehicle: Vehicle, guns: Sequence[Gun]) -> HitTable:
    setup, model = state.setup, vehicle.model
    rules, timing = setup.rules, setup.timing
    foes = [gun for gun in guns if gun.vehicle != vehicle.id and (rules.friendly_fire or gun.side != vehicle.side)]
    rows: list[Row] = []
    named: dict[str, str] = {}
    for shell in SHELLS:
        calibres = {gun.code: calibre for gun in foes if gun.code and (calibre := getattr(gun, shell))}
        found = {calibre: _row(setup, model, calibre, shell) for calibre in sorted(set(calibres.values()))}
        rows += dict.fromkeys(row for row in found.values() if row and row not in rows)
        if indices := {code: rows.index(row) for code, calibre in calibres.items() if (row := found[calibre])}:
            named[shell] = by_code(indices)
    lamed = [Condition(broken=frozenset({part})) for part in PARTS]
    return HitTable(
        rows=tuple(rows),
        guns=named,
        out=max(model.strength, 1),
        parts=tuple((*one.speeds(rules.crawl_percent), int("turret" not in one.broken)) for one in lamed),
        dodges=0 if rules.moving_die == "off" else _set(zone != "hull_front" for zone in ZONES),
        steady=_set(one.drive not in ("full", "crawl") for one in lamed),
        gun_ms=max([timing.pairing_ms, *(gun.reload_ms - timing.reload_slack_ms for gun in foes)]),
        crowd=(rules.max_attackers, timing.engagement_ms) if rules.reload_ms else (0, 0),
        sun=heeds_sun(rules.sun_after_s),
    )


def tally(vehicle: Vehicle) -> Tally:
    condition = vehicle.condition
    return Tally(condition.damage, _set(part in condition.broken for part in PARTS), moving=int(vehicle.moving))


def _row(setup: Setup, model: Model, calibre: Calibre, shell: Shell) -> Row | None:
    if shell == "he" and setup.rules.dice == "ask":
        return None  # among passengers, it waits for the referee's dice
    damage, breaks = zip(*(_effect(setup, model, zone, calibre, shell) for zone in ZONES), strict=True)
    return Row(damage=damage, breaks=breaks) if any(damage + breaks) else None


def _effect(setup: Setup, model: Model, zone: Zone, calibre: Calibre, shell: Shell) -> tuple[int, int]:
    def struck(broken: frozenset[Part]) -> Condition:
        before = Condition(broken=broken)
        blow = Blow(locate(model, before, zone, None), calibre, shell)
        return before if front_matters(model, blow) else take_shell(setup, model, before, blow).condition

    first = struck(frozenset())
    if first.fate:
        return max(model.strength, 1), 0
    second = struck(first.broken)
    if second.damage != first.damage:
        return min(first.damage, second.damage), 0  # a house model whose armour guards one track only
    return first.damage, _set(part in second.broken for part in PARTS)


def _set(members: Iterable[bool]) -> int:
    return sum(is_in << bit for bit, is_in in enumerate(members))

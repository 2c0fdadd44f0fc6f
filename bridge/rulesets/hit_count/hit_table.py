"""What a board may make of its own hits."""

from collections.abc import Sequence
from itertools import accumulate

from bridge.rulesets.common.gunfire import REPAIR_CODE
from bridge.rulesets.common.hit_table import Gun, HitTable, Row, Tally, by_code, heeds_sun
from bridge.rulesets.hit_count.board_events import TWO_SHOT_CODE
from bridge.rulesets.hit_count.hits import Blow
from bridge.rulesets.hit_count.state import State, Tank


def guns(state: State) -> tuple[Gun, ...]:
    return tuple(
        Gun(tank.id, tank.side, None if tank.id in state.hidden else tank.spec.code)
        for tank in state.vehicles.values()
        if tank.spec.code or tank.spec.board
    )


def table(state: State, tank: Tank, guns: Sequence[Gun]) -> HitTable:
    rules, figures = state.setup.rules, tank.figures
    whole = tank.changed(damage=0, fate=None, broken_down=False, repair=None)
    spared = {gun.vehicle for gun in guns if gun.side == tank.side and not rules.friendly_fire} - {tank.id}
    two_shot = Blow(whole, None, "two_shot").damage
    rows = {
        "named": Row(damage=(1,)),
        "harmless": Row(damage=(0,)),
        # A hit that names nobody may be paired with the shot of a friend.
        "any": Row(damage=(0,), maybe=1) if spared else Row(damage=(1,)),
        TWO_SHOT_CODE: Row(damage=(0,), maybe=two_shot) if spared else Row(damage=(two_shot,)),
        "plain": Row(damage=(0,), maybe=1),
        REPAIR_CODE: Row(damage=(0,), mends=1),
    }
    index = {name: number for number, name in enumerate(rows)}
    named = {gun.code: index["harmless" if gun.vehicle in spared else "named"] for gun in guns if gun.code}
    if tank.spec.code:
        named[tank.spec.code] = index["harmless"]
    # From the last hit down, so that each speed is left with the least damage that gives it.
    speeds = {state.speed(whole.changed(damage=damage)): damage for damage in range(figures.hits - 1, 0, -1)}
    fastest_to_come = list(accumulate(speeds, max))  # a house rule may have more damage give more speed
    return HitTable(
        rows=tuple(rows.values()),
        guns={"any": by_code(named)},
        codes={code: index[code] for code in ("any", TWO_SHOT_CODE, "plain", REPAIR_CODE)},
        out=figures.hits,
        speeds=tuple(zip(speeds.values(), fastest_to_come, strict=True)),
        gun_ms=state.setup.timing.pairing_ms,
        deaf_ms=round(rules.deaf_s * 1000),
        out_ms=round(rules.respawn_s * 1000),
        safe_ms=round(figures.invulnerable_s * 1000),
        sun=heeds_sun(rules.sun_after_s),
    )


def tally(state: State, tank: Tank) -> Tally | None:
    if state.phase == "frozen":
        return None  # the game clock stands still, and a board's does not
    rules = state.setup.rules
    wait_s = max(tank.figures.invulnerable_s if tank.shield else 0, rules.deaf_s if tank.last_hit else 0)
    return Tally(tank.damage, lives=rules.lives and rules.lives - tank.deaths, wait_ms=round(wait_s * 1000))

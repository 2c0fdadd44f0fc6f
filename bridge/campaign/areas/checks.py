"""Which orders are legal. Only the side's own forces and the map are consulted, so a refusal gives nothing away."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise, permutations

from bridge.campaign.areas.forces import Force
from bridge.campaign.areas.state import BATTLE, CONTACT, FINAL, ORDERS, RECON, AreaFront
from bridge.campaign.front import AnyOrder, legal_verbs, pick
from bridge.campaign.grid import edge_towards
from bridge.campaign.messages import broken_rule, message
from bridge.campaign.orders import (
    Assault,
    Cancel,
    Fallback,
    Merge,
    Move,
    Order,
    Prepare,
    Recall,
    Reorganise,
    Reserve,
    Support,
    Withdraw,
    order_text,
)
from bridge.errors import BadInput, Refused

# When each order may be written. Those of the fighting forces may come early, along with the scouts'.
PHASES: dict[str, tuple[str, ...]] = {
    "support": (RECON,),
    "move": (RECON, ORDERS),
    "fortify": (RECON, ORDERS),
    "ambush": (RECON, ORDERS),
    "assault": (RECON, ORDERS),
    "recall": (RECON, ORDERS),
    "withdraw": (CONTACT,),
    "reserve": (CONTACT,),
    "fallback": (CONTACT, BATTLE),
    "reorganise": (FINAL,),
    "merge": (FINAL,),
    "cancel": (RECON, ORDERS, CONTACT, BATTLE, FINAL),
}


def admit(front: AreaFront, side: str, order: Order) -> Order:
    if order.do not in PHASES:
        raise broken_rule("other_system", order=order.do)
    if front.phase not in PHASES[order.do]:
        raise broken_rule("wrong_phase", order=order.do, phase=front.phase, phases=PHASES[order.do])
    support = {granted.id: granted for granted in front.support if granted.side == side}
    if isinstance(order, Support):
        pick("support for this turn", order.unit, support)
        front.require_on_map([order.place])
    elif isinstance(order, Cancel):
        pick("force", order.unit, {**support, **front.of(side)})
    else:
        _check(front, pick("force", order.unit, front.of(side)), order)
    return order


def offered(front: AreaFront, force: Force) -> list[str]:
    unit, around, squads = force.id, front.grid.areas_around(force.at), [squad.id for squad in force.standing]
    trials: list[Order]
    if front.phase in (RECON, ORDERS):
        trials = [
            *(Move(unit=unit, path=(area,)) for area in around),
            Prepare(unit=unit, do="fortify"),
            Prepare(unit=unit, do="ambush"),
            Recall(unit=unit),
            *([Assault(unit=unit)] if front.enemy(force.side) in front.left_pockets else []),
        ]
    elif front.phase in (CONTACT, BATTLE):
        trials = [
            Withdraw(unit=unit),
            *(Fallback(unit=unit, place=area) for area in around),
            Reserve(unit=unit, move=1, edge="north", squads=(squads[0],)),
        ]
    else:
        trials = [
            *(Reorganise(unit=unit, squad=squad, into=into) for squad, into in permutations(squads, 2)),
            *(Merge(unit=unit, into=other.id) for other in front.at([force.at], force.side)),
        ]
    return legal_verbs(trials, partial(admit, front, force.side))


def due(front: AreaFront, kind: type[AnyOrder], *, scouts: bool | None = None) -> Iterator[tuple[Force, AnyOrder]]:
    """Takes the orders of a kind out of the books. One that events have made illegal lapses, and its side is told."""
    for side, order in front.orders(kind):
        force = front.forces.get(order.unit)
        if force and scouts not in (None, force.scout):
            continue
        book = front.order_books[side]
        del book[next(key for key in book if book[key] is order)]
        try:
            if force:
                _check(front, force, order)
        except (Refused, BadInput) as reason:
            why = reason.line if isinstance(reason, Refused) else message("areas.squad_gone")
            front.tell(side, "lapsed", order=order_text(order), why=why)
        else:
            if force:
                yield force, order


def _check(front: AreaFront, force: Force, order: Order) -> None:
    if force.pocket and not isinstance(order, Merge | Reorganise):
        raise broken_rule("pocket", force=force.name)
    if force.engaged and not isinstance(order, Withdraw | Fallback | Reserve):
        raise broken_rule("engaged", force=force.name)
    match order:
        case Move():
            _check_move(front, force, order.path)
        case Prepare() | Assault() | Recall():
            _check_stance(force, order)
        case Withdraw() | Fallback() | Reserve():
            _check_contact(front, force, order)
        case Reorganise():
            _check_reorganise(force, order)
        case Merge():
            _check_merge(front, force, order)


def _check_move(front: AreaFront, force: Force, path: tuple[str, ...]) -> None:
    front.require_on_map(path)
    conditions = front.conditions_for(force.side)
    if force.scout and front.phase != RECON:
        raise broken_rule("scouts_move_first", force=force.name)
    if force.flying and (grounding := next((one for one in conditions if not one.flying), None)):
        raise broken_rule("grounded", cause=grounding.name or grounding.id)
    for area in path[-1:] if force.flying else path:
        if not front.scenario.ground(area).passable:
            raise broken_rule("impassable", place=area)
    if force.flying and force.scout:
        return
    steps = list(pairwise((force.at, *path)))
    for here, there in steps:
        if not edge_towards(here, there):
            raise broken_rule("not_adjacent_area", here=here, there=there)
    speed = front.speed(force)
    if speed is not None and len(path) > speed:
        _check_march(front, force, steps, speed)


def _check_march(front: AreaFront, force: Force, steps: list[tuple[str, str]], speed: int) -> None:
    if len(steps) > (march := speed * force.book.march_factor):
        raise broken_rule("too_far", force=force.name, steps=len(steps), speed=speed, march=march)
    if ban := next((one for one in front.conditions_for(force.side) if not one.march), None):
        raise broken_rule("no_marching", cause=ban.name or ban.id, speed=speed)
    for here, there in steps:
        if frozenset((here, there)) not in front.scenario.map.road_links:
            raise broken_rule("march_off_road", speed=speed, here=here, there=there)


def _check_stance(force: Force, order: Prepare | Assault | Recall) -> None:
    if force.scout != isinstance(order, Recall):
        raise broken_rule("not_for_scouts" if force.scout else "only_scouts", force=force.name, order=order.do)
    if isinstance(order, Prepare) and not force.turns_still:
        raise broken_rule("not_still", force=force.name)


def _check_contact(front: AreaFront, force: Force, order: Withdraw | Fallback | Reserve) -> None:
    if not any(force is other for battle in front.clashes.values() for other in battle.forces):
        raise broken_rule("no_contact", force=force.name)
    if isinstance(order, Fallback):
        front.require_on_map([order.place])
        if not edge_towards(force.at, order.place):
            raise broken_rule("not_adjacent_area", here=force.at, there=order.place)
        if not front.scenario.ground(order.place).passable:
            raise broken_rule("impassable", place=order.place)
    if isinstance(order, Reserve):
        squads = {squad.id: squad for squad in force.standing}
        for squad in order.squads:
            pick("squad", squad, squads)
        if force.engaged:
            raise broken_rule("engaged", force=force.name)
        if not 1 <= order.move <= front.scenario.rules.battle_moves:
            raise broken_rule("reserve_move", moves=front.scenario.rules.battle_moves)
        if squads.keys() <= set(order.squads):
            raise broken_rule("all_in_reserve", force=force.name)


def _check_reorganise(force: Force, order: Reorganise) -> None:
    squads = {squad.id: squad for squad in force.standing}
    giver, taker = pick("squad", order.squad, squads), pick("squad", order.into, squads)
    if giver is taker:
        raise broken_rule("into_itself")
    if giver.kind != taker.kind:
        raise broken_rule("not_similar", squad=giver.name, into=taker.name)
    for squad in (giver, taker):
        if len(squad.figures) == squad.size:
            raise broken_rule("no_losses", squad=squad.name)
    if (total := len(giver.figures) + len(taker.figures)) > taker.size:
        raise broken_rule("over_size", into=taker.name, total=total, size=taker.size)


def _check_merge(front: AreaFront, force: Force, order: Merge) -> None:
    taker = pick("force", order.into, front.of(force.side))
    if taker is force:
        raise broken_rule("into_itself")
    if not (force.decimated or force.pocket):
        raise broken_rule("not_decimated", force=force.name)
    if taker.at != force.at:
        raise broken_rule("apart", force=force.name, into=taker.name)
    if taker.pocket or taker.engaged:
        raise broken_rule("pocket" if taker.pocket else "engaged", force=taker.name)

"""Phase 1: events, weather, arrivals and strategic support."""

from collections.abc import Sequence

from bridge.campaign.areas.forces import Force
from bridge.campaign.areas.scenario import Condition
from bridge.campaign.areas.scouting import attrition, observe
from bridge.campaign.areas.state import RECON, AreaFront
from bridge.campaign.front import UMPIRE
from bridge.campaign.orders import Support


def open_turn(front: AreaFront) -> None:
    front.turn += 1
    front.phase = RECON
    front.clear_orders()
    events = _read_table(front, "events", front.scenario.events)
    # Weather that is fixed for the turn beats the die's.
    weather = sorted(_read_table(front, "weather", front.scenario.weather), key=lambda row: not row.turns)[:1]
    front.conditions = events + weather
    for key, rows in (("event", events), ("weather", weather)):
        for row in rows:
            front.tell(row.side, f"areas.{key}", name=row.name or row.id)
            if row.side:
                front.bonus[row.side] += row.points
    _bring_in(front, {front.turn, *(event.id for event in events)})
    for force in front.forces.values():
        force.start_turn()
    front.support = [
        support
        for support in front.scenario.support
        if front.turn in (support.turns or [front.turn]) and front.die("support", support.id) >= support.needs
    ]
    for support in front.support:
        front.tell(support.side, "areas.support", name=support.name or support.id, effect=support.effect)
    front.update_holders()


def use_support(front: AreaFront) -> None:
    """Support for a battle stays in the book until one is fought."""
    granted = {support.id: support for support in front.support}
    for side, order in front.orders(Support):
        support = granted[order.unit]
        if support.effect == "battle":
            continue
        del front.order_books[side][order.unit, order.slot]
        name = support.name or support.id
        if support.effect == "reconnaissance":
            observe(front, side, name, order.place)
        else:
            front.tell(side, "areas.bombards", name=name, place=order.place)
            for force in front.at([order.place], front.enemy(side)):
                front.tell(force.side, "areas.bombarded", force=force.name, place=force.at)
                attrition(front, force, support.id, kills=support.kills)


def _read_table(front: AreaFront, table: str, rows: Sequence[Condition]) -> list[Condition]:
    current = [row for row in rows if front.turn in (row.turns or [front.turn])]
    die = front.die(table)
    if any(row.roll for row in current):
        front.tell(UMPIRE, f"areas.{table}_die", die=die)
    return [row for row in current if die in (row.roll or [die])]


def _bring_in(front: AreaFront, cues: set[int | str]) -> None:
    for listed in [listed for listed in front.awaited if listed.arrives in cues]:
        front.awaited.remove(listed)
        force = front.forces[listed.id] = Force.from_list(listed, front.scenario.book)
        if front.turn > 1:
            front.tell(force.side, "areas.arrives", force=force.name, place=force.at)

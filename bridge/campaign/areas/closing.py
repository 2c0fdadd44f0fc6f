"""Phase 7: recovery, reorganisation, merging, digging in, and the victory check."""

from bridge.campaign.areas.checks import due
from bridge.campaign.areas.forces import Force
from bridge.campaign.areas.scenario import Recovery
from bridge.campaign.areas.state import AreaFront
from bridge.campaign.orders import Merge, Prepare, Reorganise


def recover(front: AreaFront) -> None:
    """A force in a drawn battle is still fighting: its fallen wait until that is over."""
    for force in front.forces.values():
        if force.engaged:
            continue
        helpers = [(row, force.count(row.helper)) for row in front.scenario.recovery]
        for row, count in helpers:
            _tend(front, force, row, count * row.tries)
        force.squads = force.standing
        for squad in force.squads:
            squad.fallen = []


def close_turn(front: AreaFront) -> None:
    for force, reorganise in due(front, Reorganise):
        squads = {squad.id: squad for squad in force.squads}
        giver, taker = squads[reorganise.squad], squads[reorganise.into]
        taker.figures += giver.figures
        force.squads.remove(giver)
        front.tell(force.side, "areas.reorganised", squad=giver.name, into=taker.name, n=len(taker.figures))
    for force, merge in due(front, Merge):
        _merge(front, force, front.forces[merge.into])
    for force in front.forces.values():
        force.turns_still = 0 if force.moved or force.fought or force.engaged else force.turns_still + 1
    for side, prepare in front.orders(Prepare):
        digger = front.forces.get(prepare.unit)
        if digger and digger.turns_still:
            digger.prepared = prepare.do
            front.tell(side, f"areas.{prepare.do}", force=digger.name, place=digger.at)
    front.clear_orders()
    # A force that only an event could bring in keeps no side in the war.
    expected = [listed for listed in front.awaited if isinstance(listed.arrives, int) and not listed.scout]
    standing = {force.side for force in front.forces.values() if force.fights} | {listed.side for listed in expected}
    front.judge(standing, {side: _figures_lost(front, side) for side in front.sides})


def _tend(front: AreaFront, force: Force, row: Recovery, tries: int) -> None:
    patients = [(squad, figure) for squad in force.squads if squad.kind in row.kinds for figure in squad.fallen]
    for squad, figure in patients[:tries]:
        die = front.die("recovery", row.helper, figure.id)
        key = "recovered" if die >= row.needs else "not_recovered"
        front.tell(force.side, f"areas.{key}", figure=figure.name, helper=row.helper, die=die, needs=row.needs)
        if die >= row.needs:
            squad.fallen.remove(figure)
            figure.wear = None
            squad.figures = sorted([*squad.figures, figure], key=lambda one: one.role is None)


def _merge(front: AreaFront, giver: Force, taker: Force) -> None:
    del front.forces[giver.id]
    taker.squads += giver.squads
    taker.size += len(giver.figures)
    taker.had_officers |= giver.count("officer") > 0
    taker.scout &= giver.scout
    front.tell(giver.side, "areas.merged", force=giver.name, into=taker.name)


def _figures_lost(front: AreaFront, side: str) -> int:
    arrived = [listed for listed in front.scenario.forces if listed.side == side and listed not in front.awaited]
    fielded = sum(squad.count for listed in arrived for squad in listed.squads)
    return fielded - sum(len(force.figures) for force in front.of(side).values())

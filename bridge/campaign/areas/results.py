"""Reading a battle's result: who fell, who won, and whether the overruns and pockets that it claims are legal."""

from typing import NamedTuple

from bridge.campaign.areas.forces import Force
from bridge.campaign.areas.state import BATTLE, AreaFront, Battle
from bridge.campaign.facts import End, MatchOutcome, Result
from bridge.campaign.front import pick
from bridge.campaign.grid import edge_towards
from bridge.campaign.messages import broken_rule
from bridge.errors import BadInput, explained


class BattleResult(NamedTuple):
    fallen: set[str]
    captured: set[str]
    winner: str | None
    beaten: set[str]  # the sides that leave the field: none after a draw, both if both give up


def check(front: AreaFront, result: Result) -> None:
    """Raises unless the umpire may enter this result now."""
    battle = front.clash(result.clash)
    if front.phase != BATTLE:
        raise broken_rule("not_yet_fought")
    result.only("played", "objectives", "losses", "exits", "retreats", "pockets")
    for side in (*result.objectives, *result.retreats):
        pick("side", side, dict.fromkeys(front.sides))
    if sum(result.objectives.values()) > front.scenario.rules.objectives:
        raise broken_rule("too_many_objectives", objectives=front.scenario.rules.objectives)
    outcome = read(front, result)
    for name, edge in result.exits.items():
        _check_overrun(front, pick("force", name, {force.id: force for force in battle.forces}), edge, result, outcome)
    for name in result.pockets:
        _check_pocket(front, battle, name, outcome)


def read(front: AreaFront, result: Result) -> BattleResult:
    battle = front.clash(result.clash)
    ends = _ends(battle, result.played) if result.played else {}
    fallen = _fallen(battle, result, {name for name, end in ends.items() if end != "survived"})
    beaten = set(result.retreats) | {
        side
        for side in front.sides
        if all(
            figure.id in fallen for force in battle.of(side) if force.fights or force.pocket for figure in force.figures
        )
    }
    if not beaten:
        if not result.objectives:
            text = "objectives: a battle is won on objectives: give the number that each side holds"
            raise BadInput(explained(text, "objectives"))
        held = {side: result.objectives.get(side, 0) for side in front.sides}
        beaten = {side for side in front.sides if held[side] < max(held.values())}
    winner = front.enemy(*beaten) if len(beaten) == 1 else None
    return BattleResult(fallen, {name for name, end in ends.items() if end == "captured"}, winner, beaten)


def onward(force: Force) -> tuple[str, str] | None:
    """The area that a winning force stands in, and the next one that it has orders for."""
    way = force.route if force.head_on else [force.at, *force.route]
    return (way[0], way[1]) if len(way) > 1 else None


def _ends(battle: Battle, played: MatchOutcome) -> dict[str, End]:
    """By figure."""
    soldiers = {
        man.id: played.soldiers.get(f"{squad.id}.{number}", "survived")
        for force in battle.forces
        for squad in force.squads
        for number, man in enumerate(squad.on_foot, 1)
    }
    return {name: fate.end for name, fate in played.vehicles.items()} | soldiers


def _fallen(battle: Battle, result: Result, lost_in_match: set[str]) -> set[str]:
    squads = {squad.id: squad.figures for force in battle.forces for squad in force.standing}
    figures = {figure.id: [figure] for members in squads.values() for figure in members}
    fallen = lost_in_match & figures.keys()
    # Figures named one by one go first. A squad's number then falls on its rank and file, who are listed last.
    for name, count in sorted(result.losses.items(), key=lambda loss: loss[0] in squads):
        left = [figure.id for figure in pick("squad or figure", name, figures | squads) if figure.id not in fallen]
        if count > len(left):
            raise broken_rule("too_many_losses", unit=name, losses=count, left=len(left))
        fallen |= set(left[len(left) - count :])
    return fallen


def _check_overrun(front: AreaFront, force: Force, edge: str, result: Result, outcome: BattleResult) -> None:
    needed = front.scenario.rules.overrun_objectives
    if force.side != outcome.winner or result.objectives.get(force.side, 0) < needed:
        raise broken_rule("overrun_objectives", force=force.name, objectives=needed)
    if force.overran:
        raise broken_rule("overrun_twice", force=force.name)
    way = onward(force)
    if not way or all(figure.id in outcome.fallen for figure in force.figures):
        raise broken_rule("overrun_unordered", force=force.name)
    if (ordered := edge_towards(*way)) != edge:
        raise broken_rule("overrun_edge", force=force.name, place=way[1], edge=ordered)
    if not front.scenario.ground(way[1]).passable:
        raise broken_rule("impassable", place=way[1])


def _check_pocket(front: AreaFront, battle: Battle, name: str, outcome: BattleResult) -> None:
    force, squad = pick(
        "squad", name, {squad.id: (force, squad) for force in battle.forces for squad in force.standing}
    )
    if force.side not in outcome.beaten:
        raise broken_rule("pocket_not_beaten", squad=squad.name)
    if squad.book.is_decimated(squad.size, sum(figure.id not in outcome.fallen for figure in squad.figures)):
        raise broken_rule("pocket_decimated", squad=squad.name)
    if not (front.scenario.ground(force.at).shelter or force.prepared == "fortify" or force.pocket):
        raise broken_rule("pocket_no_shelter", place=force.at)

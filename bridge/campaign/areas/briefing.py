"""Phase 5: how each force comes to the battle, and how the umpire lays out the field."""

from collections.abc import Iterator
from dataclasses import replace

from bridge.campaign.areas.forces import Force
from bridge.campaign.areas.state import AreaFront, Battle
from bridge.campaign.front import News
from bridge.campaign.grid import OPPOSITE
from bridge.campaign.messages import message
from bridge.campaign.orders import Support
from bridge.i18n import Line

PREPARED = ("fortify", "ambush")
Briefing = Iterator[tuple[str | None, Line]]


def brief(front: AreaFront, battle: Battle) -> None:
    rules = front.scenario.rules
    veterans = {force.id for force in battle.forces if force.engaged and force.id in battle.postures}
    battle.postures = {
        force.id: battle.postures[force.id] if force.id in veterans else _posture(force) for force in battle.forces
    }
    layout = {"places": battle.places, "objectives": rules.objectives, "moves": rules.battle_moves}
    battle.briefing = [(None, message("brief.field", **layout))]
    if not veterans:
        battle.briefing += _scouting_penalties(front, battle)
    for force in battle.forces:
        force.fought = True
        if force.id in veterans:
            battle.briefing.append((None, message("brief.stays", force=force.name)))
        elif veterans and force.entry:
            battle.briefing.append((None, message("brief.reinforces", force=force.name, edge=force.entry)))
        else:
            battle.briefing += [(None, line) for line in _deployment(front, battle, force)]
        battle.briefing += _particulars(battle, force)
    battle.briefing += _support(front, battle)
    front.news += [News(front.turn, to, line) for to, line in battle.briefing]


def _posture(force: Force) -> str:
    if force.pocket:
        return "pocket"
    if force.scout:
        return "scouting"
    if force.entry:
        return "marching" if force.marching else "advancing"
    return force.prepared or "deployed"


def _scouting_penalties(front: AreaFront, battle: Battle) -> Briefing:
    found = [(force, battle.postures[force.id]) for force in battle.forces if force.scouted and force.fights]
    for force, posture in found:
        if posture == "marching":
            yield None, message("brief.caught_marching", force=force.name)
            for enemy in battle.of(front.enemy(force.side)):
                if enemy.fights and battle.postures[enemy.id] not in PREPARED:
                    battle.postures[enemy.id] = "ambush"
    for force, posture in found:
        if posture in PREPARED:
            battle.postures[force.id] = "deployed"
            yield None, message("brief.unmasked", force=force.name)
    if len({force.side for force, _ in found}) > 1:
        side, die = front.toss("deploy", battle.id)
        yield None, front.message("brief.first_by_die", side=side, die=die)
    elif exposed := [force for force, posture in found if posture in ("advancing", "deployed")]:
        yield None, front.message("brief.first", side=exposed[0].side)


def _deployment(front: AreaFront, battle: Battle, force: Force) -> Iterator[Line]:
    posture = battle.postures[force.id]
    # Reserves get no works or markers, whose number would give them away.
    here = replace(force, squads=[squad for squad in force.squads if squad.id not in battle.in_reserve(force)])
    yield message(
        f"brief.{posture}",
        force=force.name,
        edge=force.entry,
        cover_cm=force.book.cover_per_squad_cm * here.foot_squads,
        shelters=here.vehicles + here.guns,
        markers=force.book.markers_per_piece * (here.foot_squads + here.vehicles + here.guns + here.count("officer")),
    )
    if posture not in ("advancing", "marching") or not force.entry:
        return
    entries = [
        enemy.entry
        for enemy in battle.of(front.enemy(force.side))
        if enemy.entry and battle.postures[enemy.id] in ("advancing", "marching")
    ]
    flanks = [entry for entry in entries if entry not in (force.entry, OPPOSITE[force.entry])]
    if force.head_on:
        yield message("brief.head_on", force=force.name)
    elif flanks:
        yield message("brief.half_edge", force=force.name, half=OPPOSITE[flanks[0]])
    elif OPPOSITE[force.entry] in entries and force.entry in ("east", "west"):
        yield message("brief.line_in", force=force.name)


def _particulars(battle: Battle, force: Force) -> Briefing:
    for squad in force.standing:
        if squad.decimated:
            yield force.side if battle.hides(force, squad) else None, message("brief.decimated", squad=squad.name)
    if order := battle.reserves.get(force.id):
        names = [squad.name for squad in force.standing if squad.id in order.squads]
        yield force.side, message("brief.reserve", squads=names, move=order.move, edge=order.edge)


def _support(front: AreaFront, battle: Battle) -> Briefing:
    names = {support.id: support.name or support.id for support in front.support}
    for side, order in front.orders(Support):
        if order.place in battle.places:
            del front.order_books[side][order.unit, order.slot]
            yield side, front.message("brief.support", side=side, name=names[order.unit])

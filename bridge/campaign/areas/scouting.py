"""Phase 2: scouts move, look, and pay for it."""

from collections import Counter

from bridge.campaign.areas.checks import due
from bridge.campaign.areas.forces import Force
from bridge.campaign.areas.movement import set_out, tell_moves
from bridge.campaign.areas.state import AreaFront, Sighting
from bridge.campaign.messages import message
from bridge.campaign.orders import Move, Recall


def reconnoitre(front: AreaFront) -> None:
    moving = []
    for force, order in due(front, Move, scouts=True):
        moving.append(force)
        set_out(front, force, order.path[-1:] if force.flying else order.path)
        while force.route:
            force.step()
            if front.blocked(force.at, force.side):
                force.route = []
    tell_moves(front, moving)
    scouts = [force for force in front.forces.values() if force.scout and not force.pocket]
    # Everybody looks before anybody falls.
    under_fire = []
    for scout in scouts:
        observe(front, scout.side, scout.name, scout.at)
        enemies = front.at([scout.at], front.enemy(scout.side))
        if enemies and scout.flying:
            front.tell(enemies[0].side, "areas.overflown", place=scout.at, n=len(scout.figures))
        if any(scout.flying or enemy.scout for enemy in enemies):
            under_fire.append(scout)
    for scout in under_fire:
        front.tell(scout.side, "areas.flak" if scout.flying else "areas.skirmish", force=scout.name, place=scout.at)
        attrition(front, scout, "scouting")
    front.update_holders()


def recall(front: AreaFront) -> None:
    for force, _ in due(front, Recall):
        if force.set_out_from and force.set_out_from != force.at:
            force.go_to(force.set_out_from)
            front.tell(force.side, "areas.recalled", force=force.name, place=force.at)


def observe(front: AreaFront, side: str, observer: str, area: str) -> None:
    """Of scouts, only their number is learnt. Of other troops, how many squads, vehicles and guns of each kind."""
    enemies = front.at([area], front.enemy(side))
    kinds: Counter[str] = Counter()
    for enemy in enemies:
        enemy.scouted = True
        for squad in enemy.standing:
            kinds["scouts" if enemy.scout else squad.kind] += (
                1 if squad.kind == "infantry" and not enemy.scout else len(squad.figures)
            )
    if not enemies:
        front.sightings[side].pop(area, None)
        front.tell(side, "areas.sees_nobody", force=observer, place=area)
        return
    seen = message("areas.seen", troops=[message(f"areas.troops.{kind}", n=kinds[kind]) for kind in sorted(kinds)])
    front.sightings[side][area] = Sighting(front.turn, seen)
    if any(enemy.fights for enemy in enemies):
        front.believed[side][area] = front.enemy(side)
    front.tell(side, "areas.sees", force=observer, place=area, seen=seen)


def attrition(front: AreaFront, force: Force, cause: str, *, kills: int = 1) -> None:
    """A die for each figure, which is lost on `kills` or less."""
    dice = {figure.id: front.die("attrition", cause, figure.id) for figure in force.figures}
    front.tell(force.side, "areas.attrition", force=force.name, dice=list(dice.values()), kills=kills)
    front.kill(force, [figure for figure, die in dice.items() if die <= kills])

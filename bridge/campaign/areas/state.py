"""The state of an area campaign."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from bridge.campaign.areas.forces import Force, Squad
from bridge.campaign.areas.scenario import AreaScenario, Condition, ListedSupport
from bridge.campaign.front import Clash, Front
from bridge.campaign.orders import Reserve
from bridge.i18n import Line

# The phases in which the campaign waits for somebody. The others of the rules' seven need no decision.
RECON, ORDERS, CONTACT, BATTLE, FINAL = "recon", "orders", "contact", "battle", "final"


@dataclass
class Battle(Clash):
    forces: list[Force]
    assault: bool = False  # against a pocket, which is fought only by choice
    # By force: advancing, marching, deployed, fortify, ambush or scouting. Set once both sides have chosen to stand.
    postures: dict[str, str] = field(default_factory=dict)
    reserves: dict[str, Reserve] = field(default_factory=dict)
    briefing: list[tuple[str | None, Line]] = field(default_factory=list)

    def of(self, side: str) -> list[Force]:
        return [force for force in self.forces if force.side == side]

    def in_reserve(self, force: Force) -> Collection[str]:
        return self.reserves[force.id].squads if force.id in self.reserves else ()

    def hides(self, force: Force, squad: Squad) -> bool:
        """Whether the enemy cannot see the squad as the battle starts."""
        return squad.id in self.in_reserve(force) or (self.postures.get(force.id) == "ambush" and not force.engaged)


class Sighting(NamedTuple):
    turn: int
    line: Line


class AreaFront(Front[AreaScenario, Battle]):
    def __init__(self, scenario: AreaScenario, seed: int) -> None:
        super().__init__(scenario, seed)
        self.forces: dict[str, Force] = {}
        self.awaited = list(scenario.forces)
        self.conditions: list[Condition] = []
        self.support: list[ListedSupport] = []  # granted this turn
        self.left_pockets: set[str] = set()  # the sides that have ever done so, as both sides know
        self.drawn: list[Battle] = []
        self.sightings: dict[str, dict[str, Sighting]] = {side: {} for side in self.sides}

    def of(self, side: str) -> dict[str, Force]:
        return {force.id: force for force in self.forces.values() if force.side == side}

    def at(self, areas: Collection[str], side: str | None = None) -> list[Force]:
        return [force for force in self.forces.values() if force.at in areas and side in (None, force.side)]

    def blocked(self, area: str, side: str) -> bool:
        """Whether an enemy that would fight `side` is there."""
        return any(force.fights for force in self.at([area], self.enemy(side)))

    def conditions_for(self, side: str) -> list[Condition]:
        return [condition for condition in self.conditions if condition.side in (None, side)]

    def speed(self, force: Force) -> int | None:
        """Areas a turn at the pace of the slowest squad; None for no limit."""
        speeds = self.scenario.rules.speeds
        speed = force.speed or min(
            (speeds[squad.kind] for squad in force.standing if squad.kind in speeds), default=None
        )
        return speed and max(1, speed + sum(condition.speed for condition in self.conditions_for(force.side)))

    def kill(self, force: Force, figures: Collection[str], *, captured: Collection[str] = ()) -> None:
        lost = [figure for figure in force.figures if figure.id in figures]
        for squad in force.squads:
            squad.fallen += [figure for figure in squad.figures if figure.id in figures and figure.id not in captured]
            squad.figures = [figure for figure in squad.figures if figure.id not in figures]
        if lost:
            self.tell(force.side, "areas.losses", force=force.name, figures=[figure.name for figure in lost])
        if not force.figures:
            self.destroy(force, "wiped_out")

    def destroy(self, force: Force, why: str) -> None:
        del self.forces[force.id]
        force.squads = []
        self.tell(force.side, f"areas.{why}", force=force.name, place=force.at)

    def update_holders(self) -> None:
        """An area goes to the side that is alone in it. Scouts count only where nobody else is."""
        disputed = {area for battle in (*self.clashes.values(), *self.drawn) for area in battle.places}
        for force in self.forces.values():
            if force.pocket or force.at in disputed or (force.flying and not self.scenario.rules.aircraft_hold_ground):
                continue
            rivals = self.at([force.at], self.enemy(force.side))
            if not any(rival.fights or not force.fights for rival in rivals):
                self.held[force.at] = force.side
            sighting = self.sightings[force.side].get(force.at)
            if force.fights or not (sighting and sighting.turn == self.turn):
                self.believed[force.side][force.at] = force.side
            if force.fights and not any(rival.pocket for rival in rivals):
                self.sightings[force.side].pop(force.at, None)

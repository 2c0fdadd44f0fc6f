"""A force's control sheet: its squads, their figures, and what it has done this turn."""

from dataclasses import dataclass, field
from itertools import zip_longest

from bridge.campaign.areas.scenario import AreaBook, Kind, ListedForce, ListedSquad
from bridge.campaign.facts import Wear
from bridge.campaign.grid import OPPOSITE, Edge, edge_towards


@dataclass
class Figure:
    """One soldier, gun or vehicle. It keeps its equipment whichever squad it ends up in."""

    id: str
    name: str
    role: str | None
    model: str | None
    weapons: str
    wear: Wear | None = None


@dataclass
class Squad:
    id: str
    name: str
    kind: Kind
    size: int
    figures: list[Figure]
    book: AreaBook
    fallen: list[Figure] = field(default_factory=list)  # those that may yet be recovered

    @classmethod
    def from_list(cls, listed: ListedSquad, book: AreaBook) -> "Squad":
        name = listed.name or listed.id
        roles = ["officer"] * listed.officers + ["medic"] * listed.medics + ["mechanic"] * listed.mechanics
        figures = [
            Figure(figure, name if listed.count == 1 else f"{name} {number}", role, listed.model, listed.weapons)
            for number, (figure, role) in enumerate(zip_longest(listed.figure_ids, roles), 1)
        ]
        return cls(listed.id, name, listed.kind, listed.count, figures, book)

    @property
    def decimated(self) -> bool:
        return self.book.is_decimated(self.size, len(self.figures))

    @property
    def on_foot(self) -> list[Figure]:
        """Those who enter a match as soldiers, where they are `SQUAD.1`, `SQUAD.2` and so on."""
        return [figure for figure in self.figures if self.kind == "infantry" and not figure.model]


@dataclass
class Force:
    id: str
    name: str
    side: str
    at: str
    squads: list[Squad]
    book: AreaBook
    scout: bool = False
    speed: int | None = None
    pocket: bool = False
    size: int = field(init=False)
    had_officers: bool = field(init=False)

    turns_still: int = 0
    prepared: str | None = None  # "fortify" or "ambush"
    engaged: bool = False  # in a drawn battle, which goes on next turn

    # This turn's doings. An engaged force keeps its route and the way that it came.
    route: list[str] = field(default_factory=list)  # the areas that it has orders for and has not reached
    came_from: str | None = None
    entry: Edge | None = None  # the edge by which it comes onto the field
    set_out_from: str | None = None
    marching: bool = False
    head_on: bool = False  # met an enemy that was coming the other way
    moved: bool = False
    scouted: bool = False
    fought: bool = False
    overran: bool = False

    def __post_init__(self) -> None:
        self.size = len(self.figures)
        self.had_officers = self.count("officer") > 0

    @classmethod
    def from_list(cls, listed: ListedForce, book: AreaBook) -> "Force":
        squads = [Squad.from_list(squad, book) for squad in listed.squads]
        return cls(
            listed.id, listed.name or listed.id, listed.side, listed.at, squads, book, listed.scout, listed.speed
        )

    @property
    def figures(self) -> list[Figure]:
        return [figure for squad in self.squads for figure in squad.figures]

    @property
    def standing(self) -> list[Squad]:
        return [squad for squad in self.squads if squad.figures]

    @property
    def fights(self) -> bool:
        """Scouts and pockets stop nobody, and start no battle."""
        return not (self.scout or self.pocket)

    @property
    def flying(self) -> bool:
        return all(squad.kind == "flying" for squad in self.standing)

    @property
    def decimated(self) -> bool:
        leaderless = self.had_officers and not self.count("officer")
        return leaderless or self.book.is_decimated(self.size, len(self.figures))

    @property
    def foot_squads(self) -> int:
        return sum(squad.kind == "infantry" for squad in self.standing)

    @property
    def vehicles(self) -> int:
        return sum(len(squad.figures) for squad in self.squads if squad.kind in self.book.vehicles)

    @property
    def guns(self) -> int:
        return sum(len(squad.figures) for squad in self.squads if squad.kind == "artillery")

    def count(self, role: str) -> int:
        return sum(figure.role == role for figure in self.figures)

    def step(self) -> None:
        """Goes on to the next area of its route."""
        self.go_to(self.route.pop(0))

    def go_to(self, area: str) -> None:
        self.came_from, self.entry, self.at = self.at, edge_towards(area, self.at), area
        self.moved, self.prepared, self.head_on = True, None, False

    def meet_head_on(self) -> None:
        heading = edge_towards(self.at, self.route[0])
        self.entry = OPPOSITE[heading] if heading else None
        self.moved, self.prepared, self.head_on = True, None, True

    def start_turn(self) -> None:
        self.moved = self.scouted = self.fought = self.overran = False
        self.set_out_from = self.at
        if not self.engaged:
            self.route, self.came_from, self.entry = [], None, None
            self.marching = self.head_on = False

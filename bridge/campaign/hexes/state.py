"""The state of a hex campaign."""

from dataclasses import dataclass, field

from bridge.campaign.front import Clash, Front
from bridge.campaign.grid import hex_distance
from bridge.campaign.hexes.scenario import HexBook, HexRules, HexScenario, ListedUnit
from bridge.i18n import Line

ORDERS, COMBAT = "orders", "combat"


@dataclass(eq=False)
class Unit:
    listed: ListedUnit
    id: str
    name: str
    side: str
    at: str
    strength: int
    experience: int
    supply: int
    full_supply: int
    range: int  # of its guns, or of a headquarters' command
    sight: int
    armoured: bool
    on_foot: bool
    points: int = 0  # of movement, left this turn
    spent: bool = False  # spending a supply point ends a unit's turn

    @classmethod
    def from_list(cls, listed: ListedUnit, rules: HexRules, book: HexBook) -> "Unit":
        supply = rules.supply if listed.supply is None else listed.supply
        ranges = {"headquarters": rules.headquarters_range} | dict.fromkeys(book.guns, rules.artillery_range)
        return cls(
            listed,
            listed.id,
            listed.name or listed.id,
            listed.side,
            listed.at,
            listed.strength,
            listed.experience,
            supply,
            full_supply=max(supply, rules.supply),
            range=ranges.get(listed.branch, 0) if listed.range is None else listed.range,
            sight=rules.recon_sight if listed.branch in book.scouts else rules.sight,
            armoured=listed.branch not in book.unarmoured if listed.armoured is None else listed.armoured,
            on_foot=listed.branch in book.on_foot if listed.on_foot is None else listed.on_foot,
        )

    @property
    def commands(self) -> bool:
        return self.listed.branch == "headquarters"

    def spend_supply(self) -> None:
        self.supply, self.spent = max(0, self.supply - 1), True


@dataclass
class Combat(Clash):
    attackers: list[Unit]
    defender: Unit
    bombardment: bool = False

    @property
    def units(self) -> list[Unit]:
        return [*self.attackers, self.defender]


@dataclass
class Knowledge:
    """What one side has found out."""

    reports: dict[str, Line] = field(default_factory=dict)  # by enemy unit, for as long as it stays in sight
    fortified: set[str] = field(default_factory=set)


class HexFront(Front[HexScenario, Combat]):
    def __init__(self, scenario: HexScenario, seed: int) -> None:
        super().__init__(scenario, seed)
        self.map = scenario.map
        self.rules, self.book = scenario.rules, scenario.book
        self.units = {listed.id: Unit.from_list(listed, self.rules, self.book) for listed in scenario.units}
        self.fortified = set(self.map.fortified)
        self.knowledge = {side: Knowledge(fortified=set(self.fortified)) for side in self.sides}
        self.to_play: list[str] = []  # the sides that have not finished their half of the turn

    def of(self, side: str) -> dict[str, Unit]:
        return {unit.id: unit for unit in self.units.values() if unit.side == side}

    def unit_at(self, place: str) -> Unit | None:
        return next((unit for unit in self.units.values() if unit.at == place), None)

    def enemy_hexes(self, side: str) -> set[str]:
        return {unit.at for unit in self.units.values() if unit.side != side}

    def sees(self, side: str, place: str) -> bool:
        return not self.scenario.secret or any(
            unit.side == side and hex_distance(unit.at, place) <= unit.sight for unit in self.units.values()
        )

    def enemies_in_sight(self, side: str) -> list[Unit]:
        return [unit for unit in self.of(self.enemy(side)).values() if self.sees(side, unit.at)]

    def in_command(self, unit: Unit) -> bool:
        return any(
            other.commands and hex_distance(other.at, unit.at) <= other.range for other in self.of(unit.side).values()
        )

    def look_around(self) -> None:
        """After any move: hexes change hands, and each side learns or loses track."""
        for unit in self.units.values():
            self.held[unit.at] = unit.side
        for side, known in self.knowledge.items():
            seen = self.enemies_in_sight(side)
            known.reports = {unit.id: known.reports[unit.id] for unit in seen if unit.id in known.reports}
            known.fortified |= {place for place in self.fortified if self.sees(side, place)}
            self.believed[side] |= {unit.at: unit.side for unit in (*seen, *self.of(side).values())}

"""Soldiers, squads and bunkers at one moment. Like a vehicle they are immutable, so a snapshot costs nothing."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from bridge.rulesets.brothers_in_arms.infantry.roster import BunkerFields, SoldierSpec, SquadFields
from bridge.rulesets.brothers_in_arms.infantry.tables import Infantry
from bridge.rulesets.brothers_in_arms.tanks.vehicle import Vehicle
from bridge.rulesets.brothers_in_arms.terms import Rank
from bridge.rulesets.common.terms import label

# A `captured` crew was scored with its vehicle, so it does not double as a `prisoner` does.
Fate = Literal["dead", "prisoner", "captured"]
SoldierStatus = Literal["fit", "wounded", "healing", "dead", "prisoner", "captured"]


class Soldier(NamedTuple):
    squad: str
    number: int
    name: str
    side: str
    rank: Rank
    role: str
    weapon: str
    value: int
    kit: Mapping[str, int]
    wounds: int = 0
    fate: Fate | None = None
    scored: int = 0  # how much of his value the enemy has had
    aboard: str | None = None  # a vehicle or a bunker
    serving: bool = False  # as its crew, and not as a passenger
    cure: str | None = None  # the timer that heals him
    job: str | None = None  # the entry that set him to work
    disarmed: bool = False  # from his surrender until he is rearmed
    fired_on_by: tuple[tuple[str, int], ...] = ()  # who has just shot at him, and when on the game clock
    valour: Literal["earned", "decorated"] | None = None

    @property
    def id(self) -> str:
        return f"{self.squad}.{self.number}"

    @property
    def status(self) -> SoldierStatus:
        return self.fate or ("healing" if self.cure else "wounded" if self.wounds else "fit")

    @property
    def is_on_field(self) -> bool:
        return self.fate in (None, "prisoner")


class Squad(NamedTuple):
    id: str
    name: str
    side: str
    men: tuple[Soldier, ...]

    @classmethod
    def declared(cls, squad_id: str, spec: SquadFields, infantry: Infantry) -> "Squad":
        return cls.from_specs(squad_id, label(squad_id, spec.name), spec.side, spec.soldiers, infantry)

    @classmethod
    def crew_of(cls, vehicle: Vehicle, infantry: Infantry) -> "Squad":
        """The men of an open vehicle, and its horses. They go by its id."""
        model = vehicle.model
        crew = SoldierSpec(role="driver" if model.gun == "none" else "gunner", rank=model.crew_rank)
        specs = [crew] * model.crew + [SoldierSpec(rank="horse")] * model.horses
        squad = cls.from_specs(vehicle.id, vehicle.name, vehicle.side, specs, infantry)
        fate: Fate | None = "dead" if vehicle.spec.damage and vehicle.spec.damage >= model.strength else None
        return squad._replace(men=tuple(man._replace(aboard=vehicle.id, serving=True, fate=fate) for man in squad.men))

    @classmethod
    def from_specs(
        cls, squad_id: str, name: str, side: str, specs: Iterable[SoldierSpec], infantry: Infantry
    ) -> "Squad":
        men = []
        for number, spec in enumerate((one for one in specs for _ in range(one.count)), 1):
            role = infantry.roles[spec.role]
            rank = spec.rank or role.rank or "private"
            weapon = "none" if rank == "horse" else spec.weapon or role.weapon
            called = spec.name if spec.name and spec.count == 1 else f"{spec.name or name} {number}"
            value, kit = infantry.ranks[rank].value, infantry.kit(side, rank, spec.role, weapon)
            men.append(Soldier(squad_id, number, called, side, rank, spec.role, weapon, value, kit))
        return cls(squad_id, name, side, tuple(men))


class Bunker(NamedTuple):
    id: str
    name: str
    side: str
    guns: tuple[str, ...]
    breached: bool = False

    @classmethod
    def declared(cls, bunker_id: str, spec: BunkerFields) -> "Bunker":
        return cls(bunker_id, label(bunker_id, spec.name), spec.side, spec.guns)


class Flag(NamedTuple):
    bearer: str | None
    taken: bool = False

"""All that is on the field besides its vehicles. Like a vehicle it is immutable, so a snapshot costs nothing."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from bridge.match.arms.roster import BunkerFields, SoldierSpec, SquadFields
from bridge.match.setup import Setup
from bridge.match.vehicle import Vehicle
from bridge.rules.arms.aircraft import Downed
from bridge.rules.arms.infantry import Infantry
from bridge.rules.arms.support import Allowance
from bridge.rules.terms import Rank

NONE: Mapping[Any, Any] = MappingProxyType({})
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
        return cls.mustered(squad_id, _name(squad_id, spec.name), spec.side, spec.soldiers, infantry)

    @classmethod
    def crewing(cls, vehicle: Vehicle, infantry: Infantry) -> "Squad":
        """The men of an open vehicle, and its horses. They go by its id."""
        model = vehicle.model
        crew = SoldierSpec(role="driver" if model.gun == "none" else "gunner", rank=model.crew_rank)
        specs = [crew] * model.crew + [SoldierSpec(rank="horse")] * model.horses
        squad = cls.mustered(vehicle.id, vehicle.name, vehicle.spec.side, specs, infantry)
        fate: Fate | None = "dead" if vehicle.spec.damage and vehicle.spec.damage >= model.strength else None
        return squad._replace(men=tuple(man._replace(aboard=vehicle.id, serving=True, fate=fate) for man in squad.men))

    @classmethod
    def mustered(cls, squad_id: str, name: str, side: str, specs: Iterable[SoldierSpec], infantry: Infantry) -> "Squad":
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
        return cls(bunker_id, _name(bunker_id, spec.name), spec.side, spec.guns)


class Sortie(NamedTuple):
    """An aircraft, from its call until it goes home."""

    aircraft: str
    timer: str  # rings when it arrives
    due_ms: int
    stores: Mapping[str, int]
    passes: int = 0
    fired_on_by: frozenset[str] = frozenset()  # since its last pass
    fate: Downed | None = None


class Flag(NamedTuple):
    bearer: str | None
    taken: bool = False


class Spell(NamedTuple):
    """A stretch of the game clock that belongs to one side: its turn, or something that interrupts a turn."""

    kind: str
    side: str | None
    length_ms: int
    due_ms: int


class Aim(NamedTuple):
    at_ms: int
    clock_ms: int  # where the game clock froze, which tells this freeze from a later one
    limit_ms: int


class Forces(NamedTuple):
    squads: Mapping[str, Squad] = NONE  # a vehicle's crew is here only once something has happened to it
    bunkers: Mapping[str, Bunker] = NONE
    refuelling: frozenset[str] = frozenset()
    # These go by side.
    left: Mapping[str, Mapping[Allowance, int]] = NONE  # where that is no longer what it started with
    sorties: Mapping[str, Sortie] = NONE
    salvos: Mapping[str, int] = NONE  # fired so far, in a barrage that is not over
    observers: Mapping[str, str] = NONE
    waves: Mapping[str, int] = NONE
    flags: Mapping[str, Flag] = NONE
    turns_taken: int = 0
    turn: Spell | None = None
    interlude: Spell | None = None
    aim: Aim | None = None
    clock_starts: tuple[tuple[int, int], ...] = ()  # each time that the game clock was set going, and from where

    @classmethod
    def opening(cls, setup: Setup) -> "Forces":
        return cls(
            {spec.id: Squad.declared(spec.id, spec, setup.infantry) for spec in setup.squads},
            {spec.id: Bunker.declared(spec.id, spec) for spec in setup.bunkers},
        )


def _name(unit_id: str, name: str | None) -> str:
    return name or unit_id[0].upper() + unit_id[1:]

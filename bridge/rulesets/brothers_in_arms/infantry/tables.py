"""The infantry's tables, and what can be looked up in them."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from bridge.errors import explained
from bridge.rulesets.brothers_in_arms.tanks.tables import Kind, Model
from bridge.rulesets.brothers_in_arms.terms import (
    FLAME,
    MINE,
    Band,
    Chance,
    Count,
    DiceCount,
    Die,
    Harm,
    Metres,
    Minutes,
    Rank,
    Reach,
    row_at,
)
from bridge.rulesets.common.terms import Calibre, Points, Seconds
from bridge.schema import Folded, Name, Problem, Strict, invalid, unknown

MAX_SQUADS = 200
MAX_MEN_IN_SQUAD = 60
GRENADE = "grenade"
MACHINE_GUN = "machine_gun"
Pace = Literal["gallop", "trot", "walk", "none"]


class RankRow(Strict):
    value: Points
    dies_at_wounds: Annotated[int, Field(ge=1, le=10)]


class Role(Strict):
    rank: Rank | None = Field(None, description="The rank that it requires.")
    most: Count | None = Field(None, description="How many a side may have.")
    weapon: Name = "rifle"
    grenades: bool = True
    kit: dict[Name, Count] = Field({})


class Weapon(Strict):
    fires: Name | None = Field(None, description="The row of `small_arms` that its bearer shoots with.")
    rounds: Count | None = Field(None, description="Its bursts, rockets or bombs, if they are counted.")
    crew: Annotated[int, Field(ge=1, le=10)] = 1
    grenades: bool = Field(True, description="Whether its bearer has hand grenades too.")


class SmallArm(Strict):
    bands: tuple[Band, ...] = Field(min_length=1)
    sniper: tuple[Band, ...] = ()
    suspected: tuple[Band, ...] = Field((), description="At a target that the shooter cannot see.")
    moving: tuple[Band, ...] = Field((), description="From a vehicle on the move.")
    bursts: Annotated[Literal["never", "optional", "always"], Folded] = "never"
    ignores_cover: bool = False


class Infantry(Strict):
    grenades: Count
    no_grenades: dict[Name, tuple[Rank, ...]] = Field(description="The ranks that carry none, by side.")
    cover_fails_from: Die
    healing_minutes: Minutes
    observer_m: Metres
    observer_high_m: Metres
    melee: Band
    commando: Band
    most_commandos: Count
    most_on_one_man: Count = Field(description="How many soldiers may fire at one man at once. 0 is any number.")
    count_unnamed_kit: bool = Field(description="A rocket, bomb or charge with no `by` still comes out of a kit.")
    bunker_covers_gunners: bool = Field(description="The crew of a gun in a bunker is inside it.")
    most_squads: int = Field(ge=1, le=MAX_SQUADS, description="`add_squad` and `add_bunker` stop at this many.")
    most_in_squad: int = Field(ge=1, le=MAX_MEN_IN_SQUAD)
    ranks: dict[Rank, RankRow]
    roles: dict[Name, Role]
    weapons: dict[Name, Weapon]
    small_arms: dict[Name, SmallArm]

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        found = [
            Problem(("roles", name, "weapon"), unknown("weapon", role.weapon, self.weapons))
            for name, role in self.roles.items()
            if role.weapon not in self.weapons
        ] + [
            Problem(("weapons", name, "fires"), unknown("small arm", weapon.fires, self.small_arms))
            for name, weapon in self.weapons.items()
            if weapon.fires and weapon.fires not in self.small_arms
        ]
        if not self.melee.harm(6 * self.melee.dice):
            text = "no throw wounds or kills, so a fight would never end: lower the numbers"
            found.append(Problem(("melee",), explained(text, "file.melee")))
        if found:
            raise invalid(found)
        return self

    def kit(self, side: str, rank: Rank, role: str, weapon: str) -> dict[str, int]:
        """What such a man starts with, of all that is counted."""
        trade, arm = self.roles[role], self.weapons[weapon]
        kit = {weapon: arm.rounds} if arm.rounds is not None else {}
        if trade.grenades and arm.grenades and rank not in self.no_grenades.get(side, ()):
            kit[GRENADE] = self.grenades
        return kit | trade.kit

    def through_cover(self, harm: Harm, die: int) -> Harm | None:
        """What is left of a bullet's harm after the die for cover."""
        if die >= self.cover_fails_from:
            return harm
        return "wounded" if harm == "killed" else None


def pace(wounds: Sequence[int], dead: int) -> Pace:
    """The best that a team can do, given the wounds of each living horse in harness and the dead still in it."""
    if dead or wounds.count(0) < 2 <= len(wounds) < 4 or len(wounds) < 2:
        return "none"
    lame = len(wounds) - wounds.count(0)
    if len(wounds) < 4 or lame > 2:
        return "walk"
    return "trot" if lame else "gallop"


Centimetres = Annotated[float, Field(ge=0, le=10_000)]


class Danger(NamedTuple):
    harm: Harm
    cover_saves: bool


class Explosion(Strict):
    kills_cm: Centimetres | None = Field(None, description="Left out, it kills throughout its square of the grid.")
    wounds_cm: Centimetres = 0
    cover_saves: bool = Field(False, description="Whether cover gives a die even where it kills.")
    range_m: Metres | None = None
    grenadier_range_m: Metres | None = None
    uses: dict[Name, Count] = Field({})

    def danger(self, distance_cm: float) -> Danger | None:
        if self.kills_cm is None or distance_cm <= self.kills_cm:
            return Danger("killed", self.cover_saves)
        return Danger("wounded", cover_saves=True) if distance_cm <= self.wounds_cm else None

    def reach_m(self, role: str | None) -> float | None:
        """With no role known, the thrower may be the specialist."""
        return self.grenadier_range_m or self.range_m if role in ("grenadier", None) else self.range_m


class Punch(Reach):
    calibre: Calibre


class Rocket(Strict):
    from_m: Metres
    light: tuple[Punch, ...]
    medium: tuple[Punch, ...]
    heavy: tuple[Punch, ...]

    def against(self, model: Model) -> tuple[Punch, ...]:
        weight = model.weight if model.kind == "tank" else "light"
        return {"light": self.light, "medium": self.medium, "heavy": self.heavy}[weight]

    def calibre(self, model: Model, range_m: float) -> Calibre | None:
        """The shell that it equals, or None if it is out of range or has not yet armed."""
        punch = row_at(self.against(model), range_m)
        return punch.calibre if punch and range_m >= self.from_m else None


class Grenade(Strict):
    hatch: Chance
    roofless: Chance

    def chance(self, model: Model, *, hatch_open: bool) -> Chance | None:
        if model.kind != "tank":
            return self.roofless
        return self.hatch if hatch_open else None


class AntiTank(Strict):
    mine: Calibre
    flame_m: Metres
    flimsy: tuple[Kind, ...] = Field(description="A grenade that lands on one of these needs no dice.")
    rockets: dict[Name, Rocket]
    grenades: dict[Name, Grenade]

    @property
    def weapons(self) -> list[str]:
        return [*self.rockets, MINE, FLAME, *self.grenades]


class Engineers(Strict):
    minutes_by_men: tuple[Minutes, ...] = Field(min_length=1, description="How long a job takes one man, two, ...")
    roles: tuple[Name, ...] = Field(description="Who can do the work.")
    obstacles_each: Count
    breach_calibres: tuple[Calibre, ...]
    breach_charges: tuple[Name, ...]

    def job_ms(self, men: int) -> int:
        return round(self.minutes_by_men[min(men, len(self.minutes_by_men)) - 1] * 60_000)


class Scoring(Strict):
    handicaps: dict[Name, Points] = Field(min_length=1, description="What each prepared defence gives the other side.")
    medal: Points
    wound_percent: int = Field(ge=0, le=100, description="How much of a man's value a wound scores.")
    penalty_times: Count = Field(description="How many times his value it costs to harm a medic or a prisoner.")
    prisoners_times: int = Field(ge=1, le=100, description="How many times his value a prisoner is worth at the end.")
    surrender_m: Metres
    prisoners_per_guard: int = Field(ge=1, le=100)
    prisoners_who_talk: int = Field(ge=1, le=999, description="So many taken at once give their side's secrets away.")

    def guards(self, prisoners: int) -> int:
        return -(-prisoners // self.prisoners_per_guard)


EACH_SIDE = "each"
Allowance = Annotated[Literal["air_strikes", "barrages", "smoke", "obstacles", "reinforcements", "paradrops"], Folded]
Firepower = Annotated[Literal["machine_gun", "small", "medium", "large"], Folded]
Allowances = dict[Name, dict[Allowance, Count]]


class Support(Strict):
    smoke_s: Seconds
    covering_fire_s: Seconds
    fire_weights: dict[Firepower, Count] = Field(min_length=1)
    counts_as: dict[Name, Firepower] = Field(description="The infantry weapons that add to covering fire.")
    reinforcement_dice: tuple[DiceCount, ...] = Field(min_length=1, description="For the first wave, the second, ...")
    reinforcement_minutes: Minutes = Field(description="For each pip.")
    paratroop_dice: DiceCount
    most_paratroops: Count

    def volume(self, guns: Mapping[Firepower, int]) -> int:
        return sum(self.fire_weights[gun] * count for gun, count in guns.items())

    def wave_dice(self, waves_before: int) -> int:
        return self.reinforcement_dice[min(waves_before, len(self.reinforcement_dice) - 1)]


def allowed(allowances: Mapping[str, Mapping[Allowance, int]], side: str) -> dict[Allowance, int]:
    """What a side starts with. Of anything else it has no limit."""
    return {**allowances[EACH_SIDE], **allowances.get(side, {})}

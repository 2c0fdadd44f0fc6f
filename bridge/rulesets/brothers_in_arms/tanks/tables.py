"""The tanks' tables: house rules, what a hit is worth, and the models."""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from bridge.errors import explained
from bridge.rulesets.brothers_in_arms.terms import Count, Rank
from bridge.rulesets.common import setup as common
from bridge.rulesets.common.book import or_blank
from bridge.rulesets.common.setup import Milliseconds
from bridge.rulesets.common.terms import Calibre, Points, Seconds, Shell, Zone
from bridge.schema import Folded, Name, Problem, Strict, fold, invalid, quote


def _points_or_never(given: object) -> object:
    if fold(given) != "never" and not (type(given) is int and given >= 0):
        raise ValueError(f'should be a number of damage points, or "never", not {quote(given)}')
    return fold(given)


Breakable = Annotated[Literal["tracks", "engine", "turret"], Folded]
# The damage to a part that breaks it. Each track counts its own. A part that is not listed never breaks.
BreaksAt = dict[Breakable, Annotated[int | Literal["never"], BeforeValidator(_points_or_never)]]


class HouseRules(common.HouseRules):
    repair_minutes: float = Field(ge=0, le=1_440, description="How long a repair takes on the game clock.")
    repair_clears_damage: bool = Field(description="If false, a repair mends the parts and leaves the damage.")
    repair_up_to_percent: int | None = Field(
        None, ge=0, le=100, description="Each model's `repair_up_to` as a share of its value, unless you give it one."
    )
    breaks_at: BreaksAt = Field(description="The damage to a part that breaks it. At 0, even a hit worth nothing does.")
    cap_points: bool = Field(description="A hit scores no more than was left of the target's value.")
    moving_die: Annotated[Literal["auto", "ask", "off"], Folded] = Field(
        description="Who rolls for a hit on a moving target: the program, the referee, or nobody."
    )
    moving_hits_from: int = Field(ge=1, le=6, description="The lowest die that hits a moving target.")
    dice: Annotated[Literal["auto", "ask"], Folded] = Field(
        description="Who throws the other arms' dice when none are typed in: the program or the referee."
    )
    reload_s: Seconds = Field(description="The least time between two shots. 0 also lifts `max_attackers`.")
    max_attackers: int = Field(ge=1, le=100, description="How many guns may engage one target at once.")
    crawl_percent: int = Field(ge=1, le=100, description="The speed of a vehicle that can only crawl.")
    spread: Annotated[Literal["die", "least", "ask"], Folded] = Field(
        description="Which zone a shot hits that lights several: one by lot, the one that scores least, or as you say."
    )
    late_shot_s: Seconds = Field(description="A shot declared this long after an aiming dot may still take it.")
    named_dot_s: Seconds = Field(description="A dot whose shooter is named takes a shot declared this near to it.")
    default_calibre: Calibre | None = Field(None, description="The calibre of a stock gun whose shooter is unknown.")

    @property
    def reload_ms(self) -> int:
        return round(self.reload_s * 1000)

    @property
    def repair_ms(self) -> int:
        return round(self.repair_minutes * 60_000)


class Timing(common.Timing):
    reload_slack_ms: Milliseconds = Field(description="Two clocks and a trigger finger are never exact.")
    engagement_ms: Milliseconds = Field(description="How long a gun counts among a target's `max_attackers`.")
    last_shot_ms: Milliseconds = Field(description="A gun may fire this long after it is lost, so both can die.")
    # Twice round a gun's counter: more than any gun fires while a report of the first can still come.
    rounds_kept: int = Field(ge=2, le=1_000, description="Among how many of a gun's latest rounds a hit finds its own.")


class HitRow(Strict):
    """What one calibre does."""

    tracks: Points
    hull: Points
    engine: Points
    turret: Points
    belly: Annotated[Literal["immobilised", "eliminated"], Folded]
    crewman: Points = Field(description="Points for each of the crew: on a belly kill, or on capture if immobilised.")


Rounds = Annotated[int, Field(ge=0, le=9_999)]
Strength = Annotated[int, Field(ge=1, le=100_000)]
Kind = Annotated[Literal["tank", "half_track", "truck", "towed_gun", "motorcycle", "limber"], Folded]
# These are worth only the men who serve or ride them. They have no parts to break, and the book repairs none.
WORTH_THEIR_CREW: frozenset[Kind] = frozenset({"towed_gun", "motorcycle", "limber"})


class Load(Strict):
    """Rounds of armour-piercing and high-explosive shell."""

    ap: Rounds
    he: Rounds


class Model(common.Model):
    kind: Kind
    weight: Annotated[Literal["light", "medium", "heavy"], Folded]
    value: Points = Field(description="The damage that eliminates it, and what it is worth to the enemy.")
    repair_up_to: Points = Field(description="The most damage that can still be repaired.")
    gun: Annotated[Literal["small", "medium", "large", "none"], Folded]
    he_gun: Annotated[Calibre | None, or_blank(Calibre)] = Field(None, description="Its HE calibre, if that differs.")
    crew: Annotated[int, Field(ge=0, le=100)]
    turret: bool
    ammo: Load
    turns: dict[Calibre, tuple[Zone, ...]] = Field({}, description="The zones on which a calibre does nothing.")
    crawls_after: tuple[Calibre, ...] = Field((), description="Calibres whose first engine hit leaves it at a crawl.")
    breaks_at: BreaksAt | None = Field(None, description="For the parts that differ from the house rule.")
    wrecked_at: Annotated[Strength | None, or_blank(Strength)] = Field(None, description="If not at its `value`.")
    crew_rank: Rank = "private"
    horses: Annotated[int, Field(ge=0, le=12)] = 0
    passengers: Annotated[int, Field(ge=0, le=100)] = 0
    machine_guns: tuple[Name, ...] = Field((), description="Where each is mounted.")
    belts: Annotated[int, Field(ge=0, le=999)] = Field(0, description="For each machine gun.")
    anti_aircraft: bool = False

    @model_validator(mode="after")
    def _is_repairable_only_until_wrecked(self) -> Self:
        if found := self.past_its_strength("repair_up_to", self.repair_up_to):
            raise invalid(found)
        return self

    def past_its_strength(self, key: str, damage: int) -> list[Problem]:
        text = f"{damage} is more than the {self.strength} that wreck this model: give a lower number"
        return [Problem((key,), explained(text, "damage", most=self.strength))] if damage > self.strength else []

    @field_validator("turns")
    @classmethod
    def _only_calibres_turned(cls, turns: dict[Calibre, tuple[Zone, ...]]) -> dict[Calibre, tuple[Zone, ...]]:
        """An empty list is how a match file takes away the book's."""
        return {calibre: zones for calibre, zones in turns.items() if zones}

    @property
    def strength(self) -> int:
        """The damage that eliminates it."""
        return self.wrecked_at or self.value

    @property
    def is_armour(self) -> bool:
        return self.kind in ("tank", "half_track")

    def breaking_points(self, rules: HouseRules) -> dict[str, int]:
        """The parts that can break, and the damage to each that does it."""
        parts = {} if self.breaks_at == {} else rules.breaks_at | (self.breaks_at or {})
        return {part: points for part, points in parts.items() if points != "never"}

    def reload_ms(self, rules: HouseRules) -> int:
        return rules.reload_ms if self.reload_s is None else round(self.reload_s * 1000)

    def calibre(self, shell: Shell) -> Calibre | None:
        if self.gun == "none":
            return None
        return self.he_gun or self.gun if shell == "he" else self.gun


class Service(NamedTuple):
    """How well a gun is served."""

    slower_ms: int = 0
    silent: bool = False


class Guns(Strict):
    sixths: dict[Calibre, Count] = Field(min_length=1)
    least_gunners: Count
    reload_per_missing_s: Seconds

    def service(self, model: Model, *, gunners: int, helpers: int) -> Service:
        """Any fit man keeps a gun firing, but only a gunner keeps it fast."""
        missing = max(0, model.crew - gunners)
        silent = gunners + helpers < min(self.least_gunners, model.crew)
        return Service(round(missing * self.reload_per_missing_s * 1000), silent)


FULL_CREW = Service()

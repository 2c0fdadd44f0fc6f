"""What a campaign stores. The state of the war is a replay of these, in order, over the scenario and the seed."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, NonNegativeInt

from bridge.campaign.grid import Edge
from bridge.campaign.orders import Order, parse_order
from bridge.errors import BadInput
from bridge.schema import Name, Strict, fold, restore, unknown, validate


def _as_order(value: Any) -> Any:
    return parse_order(value) if isinstance(value, dict) else value


class Written(Strict):
    """The orders that were accepted from one side."""

    do: Literal["orders"] = "orders"
    side: Name
    orders: tuple[Annotated[Order, BeforeValidator(_as_order)], ...]


class Ready(Strict):
    do: Literal["ready"] = "ready"
    side: Name
    on: bool = True


class Resolve(Strict):
    """Carries out the phase that the campaign waits in."""

    do: Literal["resolve"] = "resolve"


class Join(Strict):
    """Adjacent clashes become one, on joined fields."""

    do: Literal["join"] = "join"
    clashes: Annotated[tuple[Name, ...], Field(min_length=2)]


class Fielded(Strict):
    """The clash is being fought as this match."""

    do: Literal["fielded"] = "fielded"
    clash: Name
    match: int


class Wear(Strict):
    """What a vehicle takes with it from a drawn battle into the next match."""

    damage: int = 0
    ammo: dict[str, int] | None = None
    broken: tuple[str, ...] = ()
    board: str | None = None  # so that the same model plays it again


End = Literal["survived", "eliminated", "captured"]


class Fate(Strict):
    """How one vehicle came out of a match."""

    side: Name
    value: int
    value_lost: int
    end: End = "survived"
    wear: Wear = Wear()


class MatchOutcome(Strict):
    """All that the campaign takes from a match. It is stored, so that a later correction can be noticed."""

    match: int
    winner: Name | None
    vehicles: dict[Name, Fate]
    soldiers: dict[str, End]


class TypedResult(Strict):
    """What the umpire says of how a clash ended."""

    losses: dict[Name, NonNegativeInt] = Field(default_factory=dict)
    # Areas
    objectives: dict[Name, NonNegativeInt] = Field(default_factory=dict)
    exits: dict[Name, Edge] = Field(default_factory=dict)
    retreats: tuple[Name, ...] = ()
    pockets: tuple[Name, ...] = ()
    # Hexes
    winner: Name | None = None
    overrun: bool = False
    formula: bool = False


class Result(TypedResult):
    """It takes effect when the phase is resolved; until then another one replaces it."""

    do: Literal["result"] = "result"
    clash: Name
    played: MatchOutcome | None = None

    def only(self, *fields: str) -> None:
        """Refuses the fields that mean nothing here."""
        given = self.model_dump(exclude_defaults=True).keys() - {"clash", *fields}
        if given:
            raise BadInput(f"{', '.join(sorted(given))}: not part of this result, which takes {', '.join(fields)}")


class Keep(Strict):
    """The umpire has seen that a match now reads as `played`, and lets the result on the map stand."""

    do: Literal["keep"] = "keep"
    clash: Name
    played: MatchOutcome | None


class Undo(Strict):
    """Takes back the umpire's latest step."""

    do: Literal["undo"] = "undo"
    keeps_orders: bool = False  # those written since the step


Fact = Written | Ready | Resolve | Join | Fielded | Result | Keep | Undo
KINDS: dict[str, type[Fact]] = {model.model_fields["do"].default: model for model in get_args(Fact)}


def parse_fact(data: dict[str, Any]) -> Fact:
    kind = fold(data.get("do"))
    if not isinstance(kind, str) or kind not in KINDS:
        raise BadInput(unknown("command", kind, KINDS))
    return validate(KINDS[kind], data | {"do": kind})


def stored_fact(data: dict[str, Any]) -> Fact:
    return restore(KINDS[data["do"]], data)

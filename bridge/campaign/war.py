"""What a campaign system offers to the replay, the views and `matches.py`."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple, Protocol

from bridge.campaign.facts import Result, Wear
from bridge.campaign.front import Front
from bridge.campaign.orders import Order
from bridge.campaign.view_types import Situation


class Entrant(NamedTuple):
    """A vehicle that a clash puts on the field."""

    id: str
    name: str
    side: str
    model: str
    wear: Wear | None = None
    hidden: bool = False


class FootSquad(NamedTuple):
    id: str
    name: str
    side: str
    roles: list[str | None]  # of each man
    hidden: bool = False


class Lineup(NamedTuple):
    vehicles: list[Entrant]
    squads: list[FootSquad]


class War(Protocol):
    """A method that raises has changed nothing. `viewer` is a side or `UMPIRE`."""

    @property
    def front(self) -> Front[Any, Any]: ...

    def admit(self, side: str, order: Order) -> Order:
        """The order as it will be carried out. It is judged on what `side` knows, so a refusal gives nothing away."""

    def review(self, side: str, order: Order) -> None:
        """Raises if an order that was admitted has since become illegal."""

    def resolve(self) -> None:
        """Carries out the present phase, and goes on to the next that needs somebody's decision."""

    def join(self, clashes: Sequence[str]) -> None: ...

    def check_result(self, result: Result) -> None: ...

    def lineup(self, clash: str) -> Lineup:
        """Raises if the clash cannot be fought as a match."""

    def situation(self, viewer: str, language: str) -> Situation: ...

    def automatic_orders(self, side: str, chance: Random) -> list[Order]: ...

    def automatic_result(self, clash: str, chance: Random) -> Result | None: ...

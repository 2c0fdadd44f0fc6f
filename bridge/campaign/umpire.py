"""What the umpire and the sides can do with a data folder's campaigns. The command line and the routes share it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from bridge.campaign import matches
from bridge.campaign.campaign import Campaign, Rejection
from bridge.campaign.facts import Fact, Keep, MatchOutcome, Resolve, Result, TypedResult
from bridge.campaign.front import UMPIRE, pick
from bridge.campaign.grid import parse_place
from bridge.campaign.hexes.movement import Route
from bridge.campaign.hexes.war import HexWar
from bridge.campaign.messages import broken_rule
from bridge.campaign.store import Store
from bridge.campaign.view_types import CampaignView
from bridge.campaign.views import FolderStatus, campaign_view
from bridge.errors import BadInput, Refused
from bridge.rulesets import replay
from bridge.rulesets.brothers_in_arms.ruleset import Setup
from bridge.schema import validate
from bridge.storage.journal.journal import Journal


class Umpire:
    """Where a method takes `step`, it is refused unless the campaign is still at the step that the caller saw."""

    def __init__(self, folder: Path) -> None:
        self.store = Store(folder)
        self._journal = Journal(folder)

    def view(self, name: str, viewer: str, language: str) -> CampaignView:
        campaign = self.store.read(name)
        if viewer != UMPIRE:
            campaign.require_side(viewer)
            return campaign_view(campaign, viewer, language)
        latest, played = self._latest_match(), self._played
        fielded = {clash: number for clash in campaign.war.front.clashes if (number := self.match_of(campaign, clash))}
        abandoned = [number for number in fielded.values() if number != latest and not played(number)]
        folder = FolderStatus(matches.flags(campaign, played), fielded, abandoned, self.store.backup_trouble)
        return campaign_view(campaign, UMPIRE, language, folder)

    def match_of(self, campaign: Campaign, clash: str) -> int | None:
        """The clash follows its match through edits of the set-up, unless they leave none of its units."""
        opened: int | None = campaign.war.front.clash(clash).match
        if opened is None:
            return None
        with suppress(BadInput, Refused):
            if (number := self._journal.as_edited(opened)) != opened:
                listed = replay(self._journal.setup(number)).state.units()
                if any(unit.id in listed for units in campaign.war.lineup(clash) for unit in units):
                    return number
        return opened

    def routes(self, name: str, viewer: str, unit: str, goal: str | None = None) -> dict[str, Route]:
        """On hexes, the cheapest path to `goal`, or without one to each hex that the unit can reach this turn."""
        war = self.store.read(name).war
        if not isinstance(war, HexWar):
            raise broken_rule("other_system", order="path")
        return war.routes(viewer, unit, None if goal is None else parse_place(goal))

    def write(self, name: str, side: str, orders: Sequence[object], step: int | None = None) -> list[Rejection]:
        with self._editing(name, step) as campaign:
            return campaign.write(side, orders)

    def setup(self, name: str, clash: str, step: int | None = None) -> Setup:
        campaign = self.store.read(name)
        _require_step(campaign, step)
        return matches.match_setup(campaign, clash)

    def add(self, name: str, fact: Fact, step: int | None = None) -> None:
        with self._editing(name, step) as campaign:
            campaign.add(fact)

    def resolve(self, name: str, step: int | None = None, *, whole_turn: bool = False) -> None:
        """A whole turn stops early at a clash, which needs somebody's decision."""
        with self._editing(name, step) as campaign:
            front = campaign.war.front
            turn = front.turn
            campaign.add(Resolve())
            while whole_turn and front.turn == turn and not (front.clashes or front.verdict):
                campaign.add(Resolve())

    def settle(self, name: str, clash: str, typed: TypedResult, match: int | bool, step: int | None = None) -> None:
        """Enters a clash's result. `match` adds what happened in that match, or if true in the clash's own."""
        result = validate(Result, typed.model_dump() | {"clash": clash})
        with self._editing(name, step) as campaign:
            if match is not False:
                number = self.match_of(campaign, result.clash) if match is True else match
                if number is None:
                    raise broken_rule("no_match", clash=result.clash)
                played = matches.take_result(
                    campaign, result.clash, number, self._journal.digest(self._journal.find(str(number)))
                )
                result = result.model_copy(update={"played": played})
            campaign.add(result)

    def keep(self, name: str, clash: str, step: int | None = None) -> None:
        """Clears the flag on a clash whose match was corrected, and leaves the map as it is."""
        with self._editing(name, step) as campaign:
            flag = pick("flagged clash", clash, {flag.clash: flag for flag in matches.flags(campaign, self._played)})
            campaign.add(Keep(clash=clash, played=self._played(flag.match)))

    @contextmanager
    def _editing(self, name: str, step: int | None) -> Iterator[Campaign]:
        with self.store.editing(name) as campaign:
            _require_step(campaign, step)
            yield campaign

    def _latest_match(self) -> int | None:
        """A campaign goes on without a journal."""
        with suppress(BadInput):
            return self._journal.find(None)
        return None

    def _played(self, number: int) -> MatchOutcome | None:
        """None for a match that has not ended. One that is gone is flagged like one that changed."""
        with suppress(BadInput):
            return matches.read_match(number, self._journal.digest(number))
        return None


def _require_step(campaign: Campaign, step: int | None) -> None:
    if step not in (None, campaign.step):
        raise broken_rule("moved_on")

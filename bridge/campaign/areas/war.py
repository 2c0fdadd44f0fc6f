"""The turn of an area campaign, phase by phase."""

from collections.abc import Sequence
from random import Random

from bridge.campaign.areas import aftermath, autoplay, checks, closing, contact, movement, opening, results, scouting
from bridge.campaign.areas.scenario import AreaScenario
from bridge.campaign.areas.state import BATTLE, CONTACT, FINAL, ORDERS, RECON, AreaFront
from bridge.campaign.areas.view import situation
from bridge.campaign.facts import Result
from bridge.campaign.messages import broken_rule
from bridge.campaign.orders import Order
from bridge.campaign.view_types import Situation
from bridge.campaign.war import Entrant, FootSquad, Lineup


class AreaWar:
    def __init__(self, scenario: AreaScenario, seed: int) -> None:
        self.front = AreaFront(scenario, seed)
        opening.open_turn(self.front)

    def resolve(self) -> None:
        front = self.front
        if front.phase == RECON:
            opening.use_support(front)
            scouting.reconnoitre(front)
            front.phase = ORDERS
        elif front.phase == ORDERS:
            scouting.recall(front)
            movement.move(front)
            contact.find_clashes(front, resumed=front.drawn)
            self._fight_or_close(CONTACT)
        elif front.phase == CONTACT:
            contact.withdraw(front)
            self._fight_or_close(BATTLE)
        elif front.phase == BATTLE:
            aftermath.settle_battles(front)
            self._fight_or_close(CONTACT)
        else:
            closing.close_turn(front)
            if not front.verdict:
                opening.open_turn(front)

    def _fight_or_close(self, phase: str) -> None:
        self.front.update_holders()
        self.front.phase = phase if self.front.clashes else FINAL
        if self.front.phase == FINAL:
            closing.recover(self.front)

    def admit(self, side: str, order: Order) -> Order:
        return checks.admit(self.front, side, order)

    def review(self, side: str, order: Order) -> None:
        if self.front.phase in checks.PHASES[order.do]:
            self.admit(side, order)

    def join(self, clashes: Sequence[str]) -> None:
        contact.join(self.front, clashes)

    def check_result(self, result: Result) -> None:
        results.check(self.front, result)

    def lineup(self, clash: str) -> Lineup:
        battle = self.front.clash(clash)
        if self.front.phase != BATTLE:
            raise broken_rule("not_yet_fought")
        lineup = Lineup([], [])
        for force in battle.forces:
            for squad in force.standing:
                hidden = battle.hides(force, squad)
                lineup.vehicles.extend(
                    Entrant(one.id, one.name, force.side, one.model, one.wear, hidden)
                    for one in squad.figures
                    if one.model
                )
                if men := squad.on_foot:
                    lineup.squads.append(FootSquad(squad.id, squad.name, force.side, [man.role for man in men], hidden))
        if not any(lineup):
            raise broken_rule("no_models", clash=clash)
        return lineup

    def situation(self, viewer: str, language: str) -> Situation:
        return situation(self.front, viewer, language)

    def automatic_orders(self, side: str, chance: Random) -> list[Order]:
        return autoplay.orders(self.front, side, chance)

    def automatic_result(self, clash: str, chance: Random) -> Result | None:
        return autoplay.result(self.front, self.front.clash(clash), chance) if self.front.phase == BATTLE else None

"""Between campaigns and matches: a clash becomes a match file, and a finished match becomes a result."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from bridge.campaign.campaign import Campaign
from bridge.campaign.facts import Fate, MatchOutcome
from bridge.campaign.messages import broken_rule, message
from bridge.campaign.war import Entrant, FootSquad
from bridge.i18n import Line
from bridge.rulesets.brothers_in_arms.ruleset import Setup
from bridge.rulesets.brothers_in_arms.tanks.vehicle import VehicleSpec
from bridge.rulesets.common.book import overlay
from bridge.rulesets.released import with_todays_rulings
from bridge.schema import fold, restore, validate
from bridge.storage.journal.matches import Digest

MAX_NAME_CHARS = 60
SOLDIERS: dict[str | None, dict[str, object]] = {"officer": {"rank": "officer"}, "medic": {"role": "medic"}}


class Flag(NamedTuple):
    """A match that was corrected after its result went onto the map."""

    clash: str
    match: int
    says: list[Line]


def match_setup(campaign: Campaign, clash: str) -> Setup:
    """The club's house rules with the clash's roster. Reserves and ambushers start hidden."""
    scenario, lineup = campaign.scenario, campaign.war.lineup(clash)
    file = with_todays_rulings(scenario.match.as_file())
    house = {key: value for key, value in file.items() if key not in ("attacker", "bunkers")}
    # A stored scenario may be older than the check on this, and any threshold past a model's strength plays alike.
    repairs = {
        name: {"repair_up_to": one.strength}
        for name, one in scenario.match.models.items()
        if one.repair_up_to > one.strength
    }
    absent = set(scenario.match.sides) - set(scenario.sides)
    where = ", ".join(scenario.map.names.get(place, place) for place in campaign.war.front.clash(clash).places)
    tanks = _stand_ins(lineup.vehicles, scenario.match.vehicles)
    own = {
        "name": f"{scenario.name[:80]} ({campaign.war.front.turn}): {where[:60]}",
        "sides": [scenario.side_name(side) for side in scenario.sides],
        "side_names": {},
        "allowances": {side: table for side, table in house.get("allowances", {}).items() if side not in absent},
        "vehicles": _named_apart([_vehicle(entrant, tanks.get(entrant.id)) for entrant in lineup.vehicles]),
        "models": overlay(house.get("models", {}), repairs),
        "squads": [_squad(squad) for squad in lineup.squads],
    }
    return validate(Setup, house | own)


def read_match(number: int, digest: Digest) -> MatchOutcome | None:
    """None until the match has ended."""
    summary = digest.seen_by(referee=True)
    if summary["phase"] != "ended":
        return None
    return restore(
        MatchOutcome, {"match": number, "winner": summary["winner"], "vehicles": {}, "soldiers": {}} | digest.outcome
    )


def take_result(campaign: Campaign, clash: str, number: int, digest: Digest) -> MatchOutcome:
    summary = digest.seen_by(referee=True)
    if (played := read_match(number, digest)) is None:
        raise broken_rule("match_not_ended", match=number)
    if digest.open_questions:
        raise broken_rule("match_questions", match=number)
    lineup = campaign.war.lineup(clash)
    expected = {*(entrant.id for entrant in lineup.vehicles), *(f"{squad.id}.1" for squad in lineup.squads)}
    if not expected & {*played.vehicles, *played.soldiers} or set(summary["sides"]) != set(campaign.scenario.sides):
        raise broken_rule("other_match", match=number, clash=clash)
    return played


def flags(campaign: Campaign, read: Callable[[int], MatchOutcome | None]) -> list[Flag]:
    found = []
    for clash, taken in campaign.taken.items():
        now = read(taken.match)
        if now not in (taken, campaign.seen[clash]):
            says = [
                message("flag.corrected", clash=clash, match=taken.match),
                *_changes(taken, now),
                message("flag.fix"),
            ]
            found.append(Flag(clash, taken.match, says))
    return found


def _vehicle(entrant: Entrant, tank: VehicleSpec | None) -> dict[str, Any]:
    listed = entrant._replace(name=entrant.name[:MAX_NAME_CHARS], wear=None)._asdict()
    electronics = tank.model_dump(include={"board", "code", "battery"}) if tank else {}
    wear = entrant.wear.model_dump(exclude={"board"}) if entrant.wear else {}
    return {key: value for key, value in (listed | electronics | wear).items() if value}


def _named_apart(vehicles: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Two units may have one name on the map, but not in a match's log."""
    seen: Counter[str] = Counter()
    for vehicle in vehicles:
        seen[key := fold(name := vehicle.get("name", vehicle["id"]))] += 1
        if seen[key] > 1:
            vehicle["name"] = f"{name[: MAX_NAME_CHARS - 6]} ({seen[key]})"
    return vehicles


def _squad(squad: FootSquad) -> dict[str, Any]:
    soldiers = [SOLDIERS.get(role, {}) | {"count": len(list(men))} for role, men in groupby(squad.roles)]
    return {
        "id": squad.id,
        "name": squad.name[:MAX_NAME_CHARS],
        "side": squad.side,
        "hidden": squad.hidden,
        "soldiers": soldiers,
    }


def _stand_ins(entrants: list[Entrant], fleet: tuple[VehicleSpec, ...]) -> dict[str, VehicleSpec]:
    """The club's tank that plays each vehicle: the one that played it before, one of its side, or any of its model."""
    preferences: list[Callable[[Entrant, VehicleSpec], bool]] = [
        lambda entrant, tank: entrant.wear is not None and entrant.wear.board == tank.board,
        lambda entrant, tank: entrant.side == tank.side,
        lambda entrant, tank: True,
    ]
    free = [tank for tank in fleet if tank.board or tank.code]
    cast: dict[str, VehicleSpec] = {}
    for suits in preferences:
        for entrant in entrants:
            tank = next((tank for tank in free if tank.model == entrant.model and suits(entrant, tank)), None)
            if tank and entrant.id not in cast:
                cast[entrant.id] = tank
                free.remove(tank)
    return cast


def _changes(taken: MatchOutcome, now: MatchOutcome | None) -> Iterator[Line]:
    if now is None:
        yield message("flag.not_ended")
        return
    if now.winner != taken.winner:
        yield message(
            "flag.winner", was=taken.winner or message("flag.nobody"), now=now.winner or message("flag.nobody")
        )
    for name in sorted(taken.vehicles | now.vehicles):
        if (before := taken.vehicles.get(name)) != (after := now.vehicles.get(name)):
            yield message("flag.vehicle", vehicle=name, was=_told(before), now=_told(after))
    if men := [
        man for man in sorted(taken.soldiers | now.soldiers) if taken.soldiers.get(man) != now.soldiers.get(man)
    ]:
        yield message("flag.soldiers", soldiers=men)


def _told(fate: Fate | None) -> Line:
    if fate is None:
        return message("flag.absent")
    return message(f"flag.{fate.end}", damage=fate.wear.damage, rounds=sum((fate.wear.ammo or {}).values()))

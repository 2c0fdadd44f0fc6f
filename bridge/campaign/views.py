"""A campaign as one viewer may know it: a side, or the umpire, who sees everything."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from bridge.campaign.campaign import Campaign
from bridge.campaign.front import UMPIRE, Clash
from bridge.campaign.matches import Flag
from bridge.campaign.messages import message
from bridge.campaign.orders import Order, order_text
from bridge.campaign.view_types import CampaignView, OrderView, SettlingView, UmpireView
from bridge.engine.state import EMPTY
from bridge.errors import BadInput, Refused
from bridge.i18n import DEFAULT_LANGUAGE, say


class FolderStatus(NamedTuple):
    """What the umpire is told of the data folder's matches and backups, which a campaign's own facts do not hold."""

    flags: Sequence[Flag] = ()
    fielded: Mapping[str, int] = EMPTY  # by clash, its match
    abandoned: Collection[int] = ()
    backup_trouble: str | None = None


NOTHING_TO_TELL = FolderStatus()


def campaign_view(
    campaign: Campaign, viewer: str, language: str = DEFAULT_LANGUAGE, folder: FolderStatus = NOTHING_TO_TELL
) -> CampaignView:
    scenario, front = campaign.scenario, campaign.war.front
    sides = scenario.sides if viewer == UMPIRE else (viewer,)
    held = front.held if viewer == UMPIRE or front.verdict or not scenario.secret else front.believed[viewer]
    return {
        "name": scenario.name,
        "system": scenario.system,
        "viewer": viewer,
        "sides": scenario.sides,
        "side_names": scenario.side_names,
        "turn": front.turn,
        "turns": scenario.turns,
        "phase": front.phase,
        "step": campaign.step,
        "ready": sorted(campaign.ready),
        "verdict": front.verdict and {"winner": front.verdict.winner, "points": dict(front.verdict.points)},
        "map": {
            "rows": scenario.map.rows,
            "names": scenario.map.names,
            "points": scenario.victory.places,
            "held": dict(sorted(held.items())),
        },
        **campaign.war.situation(viewer, language),
        "orders": [
            _order(campaign, side, order, language)
            for side in sides
            for _, order in sorted(front.order_books[side].items())
        ],
        "news": [
            {"turn": item.turn, "to": item.to, "text": item.text(language)}
            for item in front.news
            if viewer == UMPIRE or item.to in (None, viewer)
        ],
        "umpire": _umpire(campaign, folder, language) if viewer == UMPIRE else None,
    }


def explain(reason: BadInput | Refused, language: str) -> str:
    return say([reason.line], language) if isinstance(reason, Refused) else str(reason)


def _order(campaign: Campaign, side: str, order: Order, language: str) -> OrderView:
    """An order can be spoilt by a later one: an attack, say, when the move before it is changed."""
    problem = None
    try:
        campaign.war.review(side, order)
    except (BadInput, Refused) as reason:
        problem = explain(reason, language)
    return {"side": side, "text": order_text(order), "order": order.model_dump(mode="json"), "problem": problem}


def _umpire(campaign: Campaign, folder: FolderStatus, language: str) -> UmpireView:
    last, trouble = campaign.last_step, folder.backup_trouble
    return {
        "undo": say([message(f"undo.{last.do}", clash=getattr(last, "clash", None))], language) if last else None,
        "orders_at_stake": [order.model_dump(mode="json") for order in campaign.orders_at_stake],
        "clashes": {clash.id: _settling(campaign, clash, folder) for clash in campaign.war.front.clashes.values()},
        "flags": [
            {"clash": flag.clash, "match": flag.match, "text": say(flag.says, language)} for flag in folder.flags
        ],
        "warnings": [say([message("no_backup", cause=trouble)], language)] if trouble else [],
    }


def _settling(campaign: Campaign, clash: Clash, folder: FolderStatus) -> SettlingView:
    try:
        playable = any(campaign.war.lineup(clash.id))
    except Refused:
        playable = False
    result = clash.result.model_dump(mode="json", exclude_defaults=True) if clash.result else None
    match = folder.fielded.get(clash.id, clash.match)
    return {"playable": playable, "match": match, "abandoned": match in folder.abandoned, "result": result}

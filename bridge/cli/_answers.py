"""The answers that an open question can have."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from bridge.cli._fields import TRUTHS
from bridge.errors import BadInput
from bridge.i18n import Line, line
from bridge.schema import fold, quote, unknown

FACES = range(1, 7)
CALIBRES = ("small", "medium", "large")
OUT_OF_THE_GAME = ("eliminated", "captured", "destroyed")


class Answer(NamedTuple):
    word: str  # what is typed
    label: Line | str  # what is shown
    changes: dict[str, Any]  # the `set` of the amendment that gives it


ALLOW = Answer("yes", line("ui.question.allow"), {"allow": True})
DENY = Answer("no", line("ui.question.deny"), {"allow": False})


def answers(entry: Mapping[str, Any], state: Mapping[str, Any]) -> list[Answer]:
    """The likeliest first. Where several dice are wanted, these are for the next one."""
    details = entry["details"]
    match entry["needs"]:
        case None:
            return []
        case "die":
            return [Answer(str(face), str(face), {"die": face}) for face in FACES]
        case "dice":
            return [Answer(str(face), str(face), {"dice": [*details["dice"], face]}) for face in FACES]
        case "frontal":
            return [
                Answer(word, line(f"ui.question.{word}"), {"frontal": word == "front"}) for word in ("front", "side")
            ]
        case "zone":
            return [Answer(zone, line(f"zone.{zone}"), {"zone": zone}) for zone in details["zones"]]
        case "shooter":
            calibres = [Answer(one, line(f"calibre.{one}"), {"calibre": one}) for one in CALIBRES]
            return [*_guns(details, state["vehicles"]), *calibres, DENY]
    return [ALLOW, DENY]


def read_answer(text: str, entry: Mapping[str, Any], state: Mapping[str, Any]) -> dict[str, Any]:
    if not (offered := answers(entry, state)):
        raise BadInput(f"{quote(entry['id'])} asks nothing now: use `amend` to change it")
    word = fold(text)
    if entry["needs"] == "dice" and re.fullmatch(r"[1-6]([\s,+]+[1-6])*", word):
        return {"dice": [*entry["details"]["dice"], *map(int, re.findall("[1-6]", word))]}
    typed = {one: (ALLOW if truth else DENY) for one, truth in TRUTHS.items() if (ALLOW if truth else DENY) in offered}
    typed |= {fold(one.label): one for one in offered if isinstance(one.label, str)}
    # Of two that are typed alike, such as a vehicle called `large`, the earlier wins.
    typed |= {one.word: one for one in reversed(offered)}
    if word not in typed:
        raise BadInput(unknown("answer", text, [one.word for one in offered]))
    return typed[word].changes


def _guns(details: Mapping[str, Any], vehicles: Mapping[str, Any]) -> list[Answer]:
    """Enemies that can still fire come first."""
    target = details.get("target")
    side = vehicles.get(target or "", {}).get("side")
    guns = [
        key for key in details.get("candidates", vehicles) if key != target and vehicles.get(key, {}).get("calibre")
    ]
    guns.sort(key=lambda key: (vehicles[key]["status"] in OUT_OF_THE_GAME, vehicles[key]["side"] == side))
    return [Answer(key, vehicles[key]["name"], {"shooter": key}) for key in guns]

"""Makes whole what format 1 stored, from the numbers of the release that wrote it.

Format 1 left some numbers in the code, laid a stored set-up over the book again on each reading, and left an event's
defaults out. `released.json` has that book, those numbers and those defaults, and no number in it ever changes. A key
that a set-up or an event gains later is added there, with the value under which old matches keep their results.
"""

import json
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

from bridge.rulesets.common.book import overlay

LATER_RULINGS = {
    "rules": ("sun_after_s", "late_shot_s", "named_dot_s", "breaks_at"),
    "infantry": ("most_on_one_man", "count_unnamed_kit", "bunker_covers_gunners"),
}


@cache
def _release() -> Any:
    return json.loads(Path(__file__).with_suffix(".json").read_bytes())


def whole_setup(stored: dict[str, Any]) -> dict[str, Any]:
    whole: dict[str, Any] = deepcopy(overlay(_release()["setup"], stored))
    return whole


def with_todays_rulings(file: dict[str, Any]) -> dict[str, Any]:
    """For a new match from an old one's file. If it has every later ruling off, that was no club's choice."""
    off = {table: {key: _release()["setup"][table][key] for key in keys} for table, keys in LATER_RULINGS.items()}
    if any(not values.items() <= file.get(table, {}).items() for table, values in off.items()):
        return file
    rest = {table: {key: one for key, one in file[table].items() if key not in off[table]} for table in off}
    return {key: value for key, value in (file | rest).items() if value or key not in rest}


def whole_event(stored: dict[str, Any]) -> dict[str, Any]:
    defaults: dict[str, Any] = _release()["events"].get(str(stored.get("do")), {})
    whole = defaults | stored
    for key, inner in _release()["items"].get(str(stored.get("do")), {}).items():
        if isinstance(items := whole.get(key), list):
            whole[key] = [inner | item if isinstance(item, dict) else item for item in items]
    return whole

"""The log as CSV, in the form that Excel expects in the report's language."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import cast

from bridge.engine.record import ReaderCopy
from bridge.engine.views import EntryView
from bridge.exports.wording import Wording, clock_text
from bridge.files.csv import guarded
from bridge.rulesets.common.state import Details
from bridge.rulesets.views import StateView

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
HEADS = ("clock", "seconds", "kind", "standing", "shooter", "target", "zone", "calibre", "damage")


def as_csv(report: ReaderCopy, language: str) -> bytes:
    state: StateView = report.state
    words = Wording(language)
    heads = [words.say(f"report.head.{head}") for head in HEADS]
    heads += [words.say("report.head.points", side=state["side_names"].get(side, side)) for side in state["sides"]]
    heads += [words.say("report.head.text"), words.say("report.head.id")]
    return csv_file(chain([heads], (_row(state, entry.view(language), words) for entry in report.log)), words)


def csv_file(rows: Iterable[Sequence[str | int | None]], words: Wording) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if words.decimal_mark == "," else ",")
    for row in rows:
        writer.writerow([inert(cell) if isinstance(cell, str) else cell for cell in row])
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    return text.getvalue().encode("utf-8-sig")


def inert(text: str) -> str:
    return guarded(CONTROL.sub(" ", text))


def _row(state: StateView, entry: EntryView, words: Wording) -> list[str | int | None]:
    details = cast(Details, entry["details"])
    shooter, target = (state["vehicles"].get(one or "") for one in (details.get("shooter"), details.get("target")))
    return [
        clock_text(entry["clock_s"]),
        words.decimal(entry["clock_s"], 3),
        words.kind(entry["kind"]),
        words.word("ui.standing", entry["standing"]),
        shooter["name"] if shooter else None,
        target["name"] if target else None,
        words.word("zone", details.get("zone")),
        words.word("calibre", details.get("calibre")),
        details.get("damage") if entry["standing"] == "ok" else None,
        *(entry["points"].get(side) for side in state["sides"]),
        entry["text"],
        entry["id"],
    ]

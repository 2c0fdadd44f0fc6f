"""The report: one HTML file that needs nothing else, made for printing."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from importlib.resources import files
from itertools import chain
from xml.etree.ElementTree import Element, tostring

from bridge.engine.record import Logged, ReaderCopy
from bridge.exports.charts import battery_chart, score_chart
from bridge.exports.colours import side_class
from bridge.exports.markup import tag
from bridge.exports.wording import Wording, clock_text
from bridge.rulesets.views import Results

STYLE = files(__package__).joinpath("printable.css").read_text("utf-8")
POLICY = f"default-src 'none'; style-src 'sha256-{b64encode(sha256(STYLE.encode()).digest()).decode()}'"
VEHICLE_HEADS = ("vehicle", "model", "side", "status", "damage", "shots", "hits", "accuracy", "kills", "scored")
MAX_SCORE_COLUMNS = 8

Cell = Element | str | int


def as_html(report: ReaderCopy, language: str) -> bytes:
    found: Results = report.results
    words = Wording(language)
    parts = (_opening(found, words), _score(found, words), _vehicles(found, words), _batteries(found, words))
    return page(found["name"], language, chain(*parts, _log(report.log, found, words)))


def page(title: str, language: str, content: Iterable[Element]) -> bytes:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", **{"http-equiv": "Content-Security-Policy", "content": POLICY}),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", STYLE),
    )
    body = tag("body", tag("main", *content))
    return ("<!doctype html>\n" + tostring(tag("html", head, body, lang=language), "unicode", method="html")).encode()


def _opening(found: Results, words: Wording) -> Iterator[Element]:
    yield tag("h1", found["name"])
    about = (found["opened_utc"][:10], words.say("report.played", clock=clock_text(found["clock_s"])))
    yield tag("p.about", " · ".join(filter(None, (*about, found["objective"]))))
    verdict = "unfinished" if found["phase"] != "ended" else "winner" if found["winner"] else "draw"
    yield tag(
        "p.verdict", words.say(f"report.{verdict}", side=found["winner"] and _side(found, words, found["winner"]))
    )
    if found["open_questions"]:
        yield tag("p", words.say("report.open_questions", n=found["open_questions"]))
    totals = (
        tag(f"p.{side_class(found['sides'], side)}", _side(found, words, side), tag("b", found["score"][side]))
        for side in found["sides"]
    )
    yield tag("div.totals", *totals)


def _score(found: Results, words: Wording) -> Iterator[Element]:
    yield tag("h2", words.say("report.score_over_time"))
    yield score_chart(found, words)
    if found["hits_by_zone"]:
        yield tag("h2", words.say("report.hits_by_zone"))
        heads = [words.say("report.head.zone"), *(_side(found, words, side) for side in found["sides"])]
        rows: list[list[Cell]] = [
            [words.label("zone", zone), *hits.values()] for zone, hits in found["hits_by_zone"].items()
        ]
        yield table(heads, rows)


def _vehicles(found: Results, words: Wording) -> Iterator[Element]:
    rows: list[list[Cell]] = [
        [
            f"{one['name']} ({one['driver']})" if one["driver"] else one["name"],
            words.word("ui.model", one["title"]),
            _side(found, words, one["side"]),
            words.label("status", one["status"]),
            f"{one['damage']}/{one.get('wrecked_at') or one['value']}",
            one["shots"],
            one["hits"],
            "" if one["accuracy"] is None else f"{one['accuracy']:.0%}",
            one["kills"],
            one["points"],
        ]
        for one in sorted(found["vehicles"].values(), key=lambda one: -one["points"])
    ]
    yield tag("h2", words.say("report.vehicles"))
    yield table([words.say(f"report.head.{head}") for head in VEHICLE_HEADS], rows)


def _batteries(found: Results, words: Wording) -> Iterator[Element]:
    figures = [
        tag("figure", tag("figcaption", one["name"]), battery_chart(one["name"], one["battery_curve"], words))
        for one in found["vehicles"].values()
        if len(one["battery_curve"]["points"]) > 1
    ]
    if figures:
        yield tag("h2", words.say("report.batteries"))
        yield tag("p.about", words.say("report.battery_limits"))
        yield tag("div.figures", *figures)


def _log(log: list[Logged], found: Results, words: Wording) -> Iterator[Element]:
    # A column for each of many sides would leave no room for the text, which names those who score.
    sides = found["sides"] if len(found["sides"]) <= MAX_SCORE_COLUMNS else []
    rows: Iterator[list[Cell]] = (
        [
            clock_text(entry["clock_s"]),
            tag("s" if entry["standing"] == "void" else "span", entry["text"]),
            *(entry["points"].get(side, "") for side in sides),
        ]
        for entry in (one.view(words.language) for one in log)
        if entry["kind"] not in ("aiming", "sun")
    )
    heads = [words.say("report.head.clock"), words.say("report.head.text")]
    yield tag("h2", words.say("report.log"))
    yield table([*heads, *(_side(found, words, side) for side in sides)], rows)


def _side(found: Results, words: Wording, side: str) -> str:
    return found["side_names"].get(side) or words.label("side", side)


def table(heads: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Element:
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    head = tag("thead", tag("tr", *(tag("th", text) for text in heads)))
    return tag("div.scroller", tag("table", head, tag("tbody", *body)))

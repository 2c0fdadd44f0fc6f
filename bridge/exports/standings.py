"""The standings as a spreadsheet, and as a page to print."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from bridge.club.standings import Standings
from bridge.exports.charts import Frame
from bridge.exports.colours import COLOURS
from bridge.exports.markup import tag
from bridge.exports.printable import page, table
from bridge.exports.spreadsheet import csv_file
from bridge.exports.wording import Wording

COUNTS = ("points", "matches", "wins", "draws", "kills", "deaths")
# By table, the columns that say whose row it is. With the model too, a row would be wider than A4.
NAMES = {"drivers": ("driver",), "vehicles": ("name", "driver")}


class StandingsFormat(NamedTuple):
    media_type: str
    write: Callable[[Standings, str], bytes]


def title_of(standings: Standings, language: str) -> str:
    words, season = Wording(language), standings["season"]
    if day := standings["day"]:
        return words.say("club.standings.of_day", day=day.isoformat())
    if season is None:
        return words.say("club.standings.of_all")
    spans_two = standings["scoring"].season_starts > 1
    return words.say("club.standings.of_season", season=f"{season}/{(season + 1) % 100:02}" if spans_two else season)


def rules_of(standings: Standings, language: str) -> str:
    words, scoring = Wording(language), standings["scoring"]
    points = words.say("club.standings.scoring", win=scoring.win, draw=scoring.draw, kill=scoring.kill)
    return f"{points} {words.say('club.standings.tie_breaks')}"


def text_table(standings: Mapping[str, Any], which: str, language: str) -> list[list[str]]:
    """One of `NAMES`, with its headings first."""
    words, columns = Wording(language), ("place", *NAMES[which], *COUNTS, "accuracy")
    rows = ([str(_cell(row, key, words)) for key in columns] for row in standings[which])
    return [[words.say(f"club.head.{key}") for key in columns], *rows]


def _cell(row: Mapping[str, Any], key: str, words: Wording) -> str | int:
    value: str | int | None = row.get(key)
    if value is None:
        return ""
    return f"{value:.0%}" if key == "accuracy" else words.word("ui.model", value) if key == "title" else value


def _as_csv(standings: Standings, language: str) -> bytes:
    """One table, so that it can be sorted and filtered: the drivers, and then the tanks."""
    words, columns = Wording(language), ("place", "driver", "name", "title", *COUNTS, "accuracy")
    rows = (
        [words.say(f"club.standings.{which}"), *(_cell(row, key, words) for key in columns)]
        for which, listed in (("drivers", standings["drivers"]), ("vehicles", standings["vehicles"]))
        for row in listed
    )
    return csv_file([[words.say(f"club.head.{key}") for key in ("table", *columns)], *rows], words)


def _as_html(standings: Standings, language: str) -> bytes:
    return page(title_of(standings, language), language, _parts(standings, Wording(language)))


def _parts(standings: Standings, words: Wording) -> Iterator[Element]:
    yield tag("h1", title_of(standings, words.language))
    counted = words.say("club.standings.counted", n=standings["matches"])
    yield tag("p.about", f"{counted} {rules_of(standings, words.language)}")
    for which in NAMES:
        heads, *rows = text_table(standings, which, words.language)
        if rows:
            yield tag("h2", words.say(f"club.standings.{which}"))
            yield table(heads, rows)
        if rows and which == "drivers":
            yield tag("h2", words.say("club.standings.chart"))
            yield _chart(standings, words)


def _chart(standings: Standings, words: Wording) -> Element:
    """Of as many leaders as there are kinds of line. Each has a sample in the key, since the page may be grey."""
    leaders, steps = standings["drivers"][: len(COLOURS)], standings["steps"]
    frame = Frame(720, 240, len(steps), 0, max(10, -(-leaders[0]["points"] // 10) * 10))
    lines = [frame.line(f"side-{n}", enumerate([0, *row["progress"]])) for n, row in enumerate(leaders)]
    key = (
        tag("li", tag("svg", tag(f"polyline.side-{n}", points="0,5 40,5"), viewBox="0 0 40 10"), row["driver"])
        for n, row in enumerate(leaders)
    )
    # The lines begin before the first step, so that end has no name.
    chart = frame.chart(words.say("club.standings.chart"), "{:.0f}".format, lines, ends=("", steps[-1]))
    return tag("figure", chart, tag("ul.key", *key))


STANDINGS_FORMATS = {"csv": StandingsFormat("text/csv", _as_csv), "html": StandingsFormat("text/html", _as_html)}

"""The printed report's charts, as SVG."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bridge.exports.colours import side_class
from bridge.exports.markup import tag
from bridge.exports.wording import Wording, clock_text
from bridge.rulesets.common.results import BatteryCurve
from bridge.rulesets.views import Results

LEFT, EDGE, FOOT = 46, 10, 22


class Frame(NamedTuple):
    """A chart's size, and the seconds and the values that it spans."""

    width: int
    height: int
    seconds: float
    least: float
    most: float

    def x(self, seconds: float) -> float:
        return round(LEFT + (self.width - LEFT - EDGE) * seconds / (self.seconds or 1), 1)

    def y(self, value: float) -> float:
        share = (value - self.least) / ((self.most - self.least) or 1)
        return round(self.height - FOOT - (self.height - FOOT - EDGE) * share, 1)

    def line(self, style: str, points: Iterable[tuple[float, float]]) -> Element:
        return tag(f"polyline.{style}", points=" ".join(f"{self.x(at)},{self.y(value)}" for at, value in points))

    def chart(
        self, title: str, name_of: Callable[[float], str], lines: Sequence[Element], ends: tuple[str, str] | None = None
    ) -> Element:
        """`ends` name those of the foot, if it is not a time."""
        first, last = ends or (clock_text(0), clock_text(self.seconds))
        axes = [
            tag("text", first, x=LEFT, y=self.height - 4),
            tag("text.end", last, x=self.width - EDGE, y=self.height - 4),
        ]
        for value in (self.least, (self.least + self.most) / 2, self.most):
            axes.append(self.line("grid", [(0, value), (self.seconds or 1, value)]))
            axes.append(tag("text.end", name_of(value), x=LEFT - 6, y=self.y(value) + 4))
        return tag("svg", tag("title", title), *axes, *lines, viewBox=f"0 0 {self.width} {self.height}", role="img")


def score_chart(found: Results, words: Wording) -> Element:
    history = found["score_over_time"]
    scores = [points for moment in history for points in moment["score"].values()]
    frame = Frame(720, 220, found["clock_s"], min(scores) // 20 * 20, max(20, -(-max(scores) // 20) * 20))
    lines = []
    for side in found["sides"]:
        corners = [
            (moment["clock_s"], one["score"][side])
            for before, moment in zip([history[0], *history], history, strict=False)
            for one in (before, moment)
        ]
        lines.append(frame.line(side_class(found["sides"], side), corners))
    return frame.chart(words.say("report.score_over_time"), lambda value: f"{value:.0f}", lines)


def battery_chart(name: str, curve: BatteryCurve, words: Wording) -> Element:
    points, limits = curve["points"], [mv for mv in (curve["low_mv"], curve["flat_mv"]) if mv]
    values = [*(mv for _, mv in points), *limits]
    frame = Frame(240, 120, points[-1][0], min(values) // 200 * 200, max(values) // 200 * 200 + 200)
    lines = [
        *(frame.line("limit", [(0, mv), (frame.seconds, mv)]) for mv in limits),
        frame.line("curve", ((at, mv) for at, mv in points)),
    ]
    return frame.chart(name, lambda mv: f"{words.decimal(mv / 1000, 1)} V", lines)

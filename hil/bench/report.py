"""The figures as the Markdown table of docs/performance.md."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from hil.bench.modem import BAUDS, TRIED_BAUD
from hil.bench.trials import CLUB_SIZES, Figures

Row = Sequence[str]
Rounds = list[float]
PARTS = ("hits", "stop", "ack", "season", "list", "standings", "late")
CROWD_MS, CROWD_TIMES = 100, 10


class Report:
    def __init__(self) -> None:
        self.figures: defaultdict[str, Rounds] = defaultdict(list)

    def add(self, figures: Figures) -> None:
        for name, value in figures.items():
            self.figures[name].append(value)

    def table(self, parts: Sequence[str] = PARTS, other: "Report | None" = None) -> str:
        """`other` has the same figures of another checkout."""
        head, rows = ["Work", "Measured", "Beside it", "Target", "Result"], self._rows(parts)
        if other:
            head.append("The other checkout")
            rows = [
                (*ours, "; ".join(filter(None, (theirs[1], theirs[4]))))
                for ours, theirs in zip(rows, other._rows(parts), strict=True)
            ]
        return _table(head, *rows)

    def _rows(self, parts: Sequence[str]) -> list[Row]:
        makers = {
            "hits": (self._delays, self._loads, self._rest, self._links, self._clubs, self._modems),
            "stop": (self._stops,),
            "ack": (self._crowded_acks,),
            "season": (self._seasons,),
            "list": (self._lists,),
            "standings": (self._standings,),
            "late": (self._outboxes,),
        }
        return [row for part in parts for make in makers[part] for row in make()]

    def _n(self, name: str, unit: str = "") -> str:
        return _spread(self.figures[name], unit)

    def _under(self, work: str, name: str, most: float, unit: str, beside: str = "") -> Row:
        return work, self._n(name, unit), beside, f"under {most:g}{unit}", _verdict(median(self.figures[name]) < most)

    def _ratio(
        self, work: str, ours: str, other: str, unit: str, *, label: str, most: float = 0, least: float = 0
    ) -> Row:
        """Each round's ratio is taken first, as its two runs met the same noise."""
        ratios = [one / two for one, two in zip(self.figures[ours], self.figures[other], strict=True)]
        met = median(ratios) <= most if most else median(ratios) >= least
        target = f"at most {most:g}x" if most else f"at least {least:.2f}x"
        return (
            work,
            self._n(ours, unit),
            f"{label} {self._n(other, unit)}",
            target,
            f"{_verdict(met)}: {_spread(ratios, 'x')}",
        )

    def _delays(self) -> Iterator[Row]:
        for link, title in (("pty", "ptys"), ("mosquitto", "Mosquitto")):
            ours, floor, work = f"ack tankbridge {link}", f"ack floor {link}", f"Hit to durable `ack`, {title}"
            yield self._ratio(f"{work}, median", f"{ours} median", f"{floor} median", " ms", label="floor", most=2)
            if link == "mosquitto":
                peer = "ack node-red mosquitto median"
                yield self._ratio(f"{work}, median", f"{ours} median", peer, " ms", label="Node-RED", most=3)
            yield self._under(f"{work}, p99", f"{ours} p99", 10, " ms", f"floor {self._n(f'{floor} p99', ' ms')}")
        for name, work in (("state", "new `state` at the board"), ("pages", "the last of 20 pages")):
            yield self._under(
                f"Hit to {work}, p99", f"{name} p99", 20, " ms", f"median {self._n(f'{name} median', ' ms')}"
            )

    def _loads(self) -> Iterator[Row]:
        def against_peer(work: str, name: str, unit: str, **target: float) -> Row:
            ours, peer = f"{name} tankbridge mosquitto", f"{name} node-red mosquitto"
            return self._ratio(work, ours, peer, unit, label="Node-RED", **target)

        yield against_peer("Most hits a second, 100 boards", "rate", "", least=1 / 3)
        yield against_peer("Memory after that flood", "flood memory", " MB", most=0.75)
        yield against_peer("Memory after 200 hits a second", "steady memory", " MB", most=0.75)
        kept = f"{self._n('large memory', ' MB')} in all with 100,000"
        yield "Memory for each entry", self._n("kB a hit tankbridge mosquitto", " kB"), kept, "", ""
        for timing, title in (("on time", "on time"), ("late", "every other one late")):
            work, cost = f"CPU for a hit, {title}, 100,000 entries", f"cost {timing}"
            yield self._ratio(work, f"{cost} large", f"{cost} small", " ms", label="with 1,000:", most=1.5)

    def _rest(self) -> Iterator[Row]:
        yield self._under("Correcting the first of 5,000 entries", "correction", 200, " ms")
        yield self._under("Start to ready", "start", 1.5, " s")
        yield self._under("Start to ready with 5,000 entries", "start long", 2, " s")
        # A backlog would show as a delay that grows far past the two commits which a hit may wait for.
        holds, acks = median(self.figures["slow ack p99"]) < 150, f"`ack` p99 {self._n('slow ack p99', ' ms')}"
        yield "30 ms fsync: hits a second", self._n("slow rate"), acks, "200 offered; p99 under 150 ms", _verdict(holds)
        yield self._under("30 ms fsync: heartbeat to its answer, p99", "slow heartbeat p99", 20, " ms")
        yield self._under("30 ms fsync: reading `/api/state`, p99", "slow page p99", 20, " ms")
        yield self._under("Idle: 20 tanks, embedded broker, one page", "idle embedded", 3, "% of a core")

    def _acks(self, name: str) -> str:
        return f"`ack` median {self._n(f'{name} median', ' ms')}, p99 {self._n(f'{name} p99', ' ms')}"

    def _links(self) -> Iterator[Row]:
        acks = self._acks("ack tankbridge embedded")
        yield "Most hits a second, embedded broker", self._n("rate tankbridge embedded"), f"at 200: {acks}", "", ""
        yield "Most hits a second, ptys", self._n("rate tankbridge pty"), "", "", ""

    def _clubs(self) -> Iterator[Row]:
        sizes = [("embedded", "embedded broker", tanks) for tanks in CLUB_SIZES]
        for link, title, tanks in [*sizes, ("mosquitto", "Mosquitto", CLUB_SIZES[-1])]:
            club = f"club {link} {tanks}"
            yield f"{tanks} tanks, {title}", self._n(f"{club} cpu", "% of a core"), self._acks(club), "", ""

    def _in_a_crowd(self, work: str, name: str) -> Row:
        ours, quiet = f"crowd {name}", f"quiet {name}"
        ratios = [one / two for one, two in zip(self.figures[ours], self.figures[quiet], strict=True)]
        met = median(self.figures[ours]) <= CROWD_MS or median(ratios) <= CROWD_TIMES
        beside = f"quiet {self._n(quiet, ' ms')}; {self._n('crowd served')} exports sent"
        result = f"{_verdict(met)}: {_spread(ratios, 'x')}"
        return f"In a crowd: {work}", self._n(ours, " ms"), beside, f"{CROWD_MS} ms, or {CROWD_TIMES}x", result

    def _stops(self) -> Iterator[Row]:
        yield self._in_a_crowd("STOP to the last board", "stop")
        yield self._in_a_crowd("STOP to the disk", "stored")

    def _crowded_acks(self) -> Iterator[Row]:
        yield self._in_a_crowd("`ack`, p99", "ack p99")

    def _seasons(self) -> Iterator[Row]:
        for name, work, unit in (
            ("step", "a replay step", " ms"),
            ("results", "results", " ms"),
            ("start", "start", " s"),
        ):
            long, short = f"season {name} long", f"season {name} short"
            yield self._ratio(f"A long season: {work}", long, short, unit, label="10 matches:", most=1.5)

    def _lists(self) -> Iterator[Row]:
        work, ours, other = "A long season: the list, for each match", "season listed long", "season replay long"
        yield self._ratio(work, ours, other, " ms", label="one replay", most=0.1)

    def _standings(self) -> Iterator[Row]:
        for name, work in (("again", "a reading"), ("corrected", "one after a correction"), ("first", "the first")):
            long, short = f"standings {name} long", f"standings {name} short"
            yield self._ratio(
                f"A long season's standings: CPU for {work}", long, short, " ms", label="10 matches:", most=2
            )

    def _outboxes(self) -> Iterator[Row]:
        work = "CPU for 256 events, five minutes late"
        yield self._ratio(work, "outbox late", "outbox fresh", " ms", label="fresh", most=3)

    def _modems(self) -> Iterator[Row]:
        frames = ", ".join(f"`{kind}` {self._n(f'frame {kind}')}" for kind in ("status", "hit", "shot", "ack", "state"))
        yield "Modem: bytes a second for a tank", self._n("modem bytes"), f"frames: {frames}", "", ""
        tried = f"every hit scored; air {self._n('modem air', '%')} busy; {self._acks('modem ack')}"
        for baud in BAUDS:
            tanks = f"{self.figures[f'modem tanks {baud}'][0]:.0f}"
            yield f"Modem: tanks that fit at {baud:,} baud", tanks, tried if baud == TRIED_BAUD else "", "", ""


def _verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def _spread(rounds: Rounds, unit: str) -> str:
    """The median, and the least and the most in brackets."""
    middle = median(rounds)
    digits = 0 if middle >= 20 else 1 if middle >= 3 else 2
    extremes = f" ({min(rounds):,.{digits}f} to {max(rounds):,.{digits}f})" if len(rounds) > 1 else ""
    return f"{middle:,.{digits}f}{unit}{extremes}"


def _table(head: Row, *rows: Row) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))

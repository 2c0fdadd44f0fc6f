"""Each part of the console as lines of text, for a width and a number of rows."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from bridge.app.whereabouts import TOKEN_VARIABLE
from bridge.cli._answers import OUT_OF_THE_GAME
from bridge.cli._console.picture import Entry, Picture, State
from bridge.cli._lines import clock_text
from bridge.cli._referee import printable
from bridge.cli._stop import stop_report
from bridge.exports.colours import side_colour
from bridge.i18n import Line, line, say, word_in

ALARM, WARNING, HEADING = "bold #ffffff on #b00000", "bold #000000 on #ffd000", "bold"
STANDINGS = {"void": "dim strike", "held": "yellow", "refused": "red", "nothing": "dim"}
# Where the pages' colour is not one of a terminal's.
TERMINAL_COLOURS = {"blue": "#5f87ff", "purple": "#af5fff", "teal": "cyan", "pink": "#ff87d7", "grey": "#9e9e9e"}
NARROWEST_CELL = 16
LEAST_LOG_ROWS, ROWS_TO_WRAP = 4, 8
LONGEST_NAME, SHORTEST_NAME = 60, 7

_MEASURER = Console()
Vehicle = Mapping[str, Any]


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def shortened(name: str, most: int) -> str:
    """Names tend to differ at their ends, so the middle goes."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[len(name) - (most - 1) // 2 :]}"


def fitted(text: Text, width: int) -> Text:
    text = text.copy()
    text.truncate(width, overflow="ellipsis", pad=True)
    return text


def wrapped(text: Text, width: int, most: int) -> list[Text]:
    lines = list(text.wrap(_MEASURER, max(1, width)))
    for one in lines:
        one.rstrip()
    if len(lines) > most:
        lines[most - 1 :] = [Text(" ", text.style).join(lines[most - 1 : most + 1])]
    return [fitted(one, width) for one in lines]


class Drawing:
    def __init__(self, language: str) -> None:
        self._language = language

    def say(self, key: str, /, **values: object) -> str:
        return say([line(key, **values)], self._language)

    def said(self, words: Line | str) -> str:
        return words if isinstance(words, str) else say([words], self._language)

    def word(self, value: str, *tables: str) -> str:
        return self.said(word_in(tables, value) or value)

    def side(self, state: State, side: str) -> str:
        return state["side_names"].get(side) or self.word(side, "side")

    def score(self, state: State) -> Text:
        """Of many sides the leaders come first, since the line may be cut."""
        sides = (
            state["sides"] if len(state["sides"]) <= 2 else sorted(state["sides"], key=lambda one: -state["score"][one])
        )
        return Text("  ").join(
            plain(f"{self.side(state, one)} {state['score'][one]}", _style(state, one)) for one in sides
        )

    def header(self, state: State, clock_s: float, countdown_s: int | None, width: int) -> list[Text]:
        limit = f"/{clock_text(state['time_limit_s'])}" if state["time_limit_s"] else ""
        phase = plain(f" {clock_text(clock_s)}{limit} {self.say('ui.phase.' + state['phase'])} ", "bold reverse")
        if countdown_s is not None:
            phase = plain(f" {self.say('terminal.counting', n=countdown_s)} ", WARNING)
        held = [
            f"{one['name']}: {self.side(state, one['side'])}" for one in state["objectives"].values() if one["side"]
        ]
        return [
            fitted(Text("  ").join([phase, self.score(state), *map(plain, held), plain(state["name"], "dim")]), width)
        ]

    def link(self, picture: Picture, width: int) -> list[Text]:
        if picture.is_live:
            return []
        if not (picture.now or picture.problem):
            return [fitted(plain(self.say("ui.link.connecting")), width)]
        cause = picture.problem or self.say("terminal.silent")
        text = self.say("terminal.not_live", url=picture.url or "tankbridge", cause=cause)
        return wrapped(plain(text, WARNING), width, 3)

    def no_token(self, width: int) -> list[Text]:
        return wrapped(plain(self.say("terminal.no_token", variable=TOKEN_VARIABLE), WARNING), width, 3)

    def undelivered(self, problem: str | None, width: int) -> list[Text]:
        text = self.say("terminal.still_trying", cause=problem) if problem else self.say("terminal.sending_stop")
        return wrapped(plain(text, ALARM), width, 2)

    def stop(self, state: State, width: int, rows: int, *, is_live: bool) -> list[Text]:
        """Names are shortened until all of them fit."""
        if not state["halt"]["on"]:
            return []
        if not is_live:
            return wrapped(plain(self.say("terminal.stop_unknown"), ALARM), width, 1)
        waiting = len(state["halt"]["unconfirmed"])
        title = self.say("terminal.stop_waiting", n=waiting) if waiting else self.say("terminal.stop_on")
        for most in (LONGEST_NAME, 24, 16, 13, 11, 9, SHORTEST_NAME):
            report = stop_report(state, lambda name, most=most: shortened(name, most))  # type: ignore[misc]
            text = plain(f"{title} {' · '.join(map(self.said, report))}", ALARM)
            if len(text.wrap(_MEASURER, max(1, width))) <= rows:
                break
        return wrapped(text, width, rows)

    def alerts(self, state: State, width: int) -> list[Text]:
        found = warnings_in(state)
        more = f"(1/{len(found)}) " if len(found) > 1 else ""
        return [fitted(plain(f"[w] {more}{found[0]}", "bold yellow"), width)] if found else []

    def question(self, picture: Picture, asked: Mapping[str, str]) -> Text:
        entry = picture.known(asked["entry"])
        about = f"{clock_text(entry['clock_s'])} {entry['text']}" if entry else asked["entry"]
        return Text(" ").join([plain(self.word(asked["needs"], "ui.needs"), "bold yellow"), plain(about)])

    def questions(self, picture: Picture, asked: Sequence[Mapping[str, str]], width: int, rows: int) -> list[Text]:
        if not asked:
            return []
        title = self.rule(self.say("ui.question.count", n=len(asked)), width, "bold yellow")
        return [title, *(fitted(self.question(picture, one), width) for one in asked[: rows - 1])]

    def entry(self, entry: Entry) -> Text:
        # Not every terminal can strike a line through.
        mark = f"({self.say('ui.standing.void').lower()}) " if entry["standing"] == "void" else ""
        text = plain(entry["text"], STANDINGS.get(entry["standing"], ""))
        return Text.assemble((f"{clock_text(entry['clock_s']):>5} ", "dim"), mark, text)

    def log(self, picture: Picture, width: int, rows: int) -> list[Text]:
        """Where there is room, an entry may take two lines."""
        entries, room = picture.latest(rows - 1), rows - 1
        drawn = {entry["id"]: wrapped(self.entry(entry), width, 2 if rows > ROWS_TO_WRAP else 1) for entry in entries}
        while sum(len(drawn[entry["id"]]) for entry in entries) > room:
            entries = [entry for entry in picture.latest(len(entries) - 1) if entry["id"] in drawn]
        return [
            self.rule(self.say("terminal.latest"), width),
            *(one for entry in entries for one in drawn[entry["id"]]),
        ]

    def rule(self, title: str, width: int, style: str = HEADING) -> Text:
        text = Text.assemble(("── ", "dim"), plain(title, style), (" " + "─" * width, "dim"))
        text.truncate(width, overflow="crop")
        return text

    def roster(self, state: State, width: int, rows: int) -> list[Text]:
        """A line for each vehicle if they fit, and otherwise a cell."""
        if len(state["vehicles"]) <= rows:
            return [fitted(one, width) for one in self.vehicle_lines(state)]
        cells: list[tuple[Text, Text]] = []
        for side in state["sides"]:
            own = [one for one in state["vehicles"].values() if one["side"] == side]
            if own and not state["free_for_all"]:
                cells.append((plain(self.side(state, side), _style(state, side)), Text()))
            cells += [(self._name(state, one), plain(_damage(one))) for one in own]
        most_columns = max(1, width // NARROWEST_CELL)
        columns = min(most_columns, ceil(len(cells) / max(1, rows)))
        if len(cells) > (room := columns * max(1, rows)):
            left_out = sum(bool(figure) for _, figure in cells[room - 1 :])
            cells[room - 1 :] = [(plain(self.say("terminal.more_vehicles", n=left_out), "dim"), Text())]
        height, each = ceil(len(cells) / columns), width // columns
        return [Text().join(_cell(*cell, each) for cell in cells[row::height]) for row in range(height)]

    def vehicle_lines(self, state: State) -> list[Text]:
        vehicles = sorted(state["vehicles"].values(), key=lambda one: state["sides"].index(one["side"]))
        names = min(22, 2 + max((cell_len(one["name"]) for one in vehicles), default=0))
        sides = min(10, max((cell_len(self.side(state, one)) for one in state["sides"]), default=0))
        return [
            Text(" ").join(
                [
                    fitted(self._name(state, one), names),
                    *([] if state["free_for_all"] else [fitted(plain(self.side(state, one["side"]), "dim"), sides)]),
                    plain(f"{_damage(one):>7} "),
                    Text(", ").join(self._notes(one)),
                ]
            )
            for one in vehicles
        ]

    def _name(self, state: State, vehicle: Vehicle) -> Text:
        return Text.assemble(
            _mark(state, vehicle), " ", plain(vehicle["name"], _style(state, vehicle["side"], bold=False))
        )

    def _notes(self, vehicle: Vehicle) -> Iterable[Text]:
        """What matters most comes first."""
        is_out, battery = vehicle["status"] in OUT_OF_THE_GAME, vehicle["battery"]
        yield plain(self.word(vehicle["status"], "status"), "red" if is_out else "")
        if vehicle["board"] and vehicle["link"] != "up":
            yield plain(self.say(f"terminal.link.{vehicle['link']}"), "red")
        if battery["level"] in ("low", "flat"):
            yield plain(
                self.say(f"terminal.battery.{battery['level']}"), "red" if battery["level"] == "flat" else "yellow"
            )
        if vehicle.get("invulnerable"):
            yield plain(self.say("terminal.invulnerable"))
        if vehicle.get("broken") and not is_out:
            yield plain(
                self.say("terminal.broken", parts=[self.word(one, "part", "zone") for one in vehicle["broken"]])
            )
        if battery["mv"] is not None:
            yield plain(self.say("terminal.volts", volts=round(battery["mv"] / 1000, 1)), "dim")

    def keys(self, keys: Iterable[tuple[str, str]], width: int) -> list[Text]:
        """As many as fit. The last is kept, since it leads to the others."""
        parts = [Text.assemble(plain(f" {key} ", "reverse"), plain(f" {does}")) for key, does in keys]
        while len(parts) > 2 and Text(" ").join(parts).cell_len > width:
            del parts[-2]
        return [fitted(Text(" ").join(parts), width)]


def warnings_in(state: State) -> list[str]:
    problems = [link["problem"] for link in state["links"] if link["problem"]]
    return [*(alert["text"] for alert in state["alerts"]), *problems]


def _style(state: State, side: str, *, bold: bool = True) -> str:
    colour = side_colour(state["sides"], side)
    return ("bold " if bold else "") + TERMINAL_COLOURS.get(colour, colour)


def _mark(state: State, vehicle: Vehicle) -> Text:
    """The one thing about it that the referee should know."""
    if vehicle["board"] in state["halt"]["unconfirmed"]:
        return Text("!", ALARM)
    if vehicle["status"] != "active":
        return Text("x", "bold red") if vehicle["status"] in OUT_OF_THE_GAME else Text("~", "bold yellow")
    if vehicle["board"] and vehicle["link"] != "up":
        return Text("?", "bold red")
    return Text("b", "bold yellow") if vehicle["battery"]["level"] in ("low", "flat") else Text(" ")


def _damage(vehicle: Vehicle) -> str:
    return f"{vehicle['damage']}/{vehicle.get('wrecked_at', vehicle['value'])}"


def _cell(name: Text, figure: Text, width: int) -> Text:
    room = max(1, width - figure.cell_len - 2)
    if figure and len(name) > room > 4:  # past the mark, its end is kept
        tail = (room - 3) // 2
        name = Text().join([name[: room - tail - 1], Text("…"), name[len(name) - tail :]])
    return Text.assemble(fitted(name, room), " ", figure, ("│", "dim"))

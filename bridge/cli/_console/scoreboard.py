"""`watch` for a spectator's terminal. It reads no key, so it can be left on a projector."""

from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text

from bridge.cli._console.drawing import LEAST_LOG_ROWS, Drawing, fitted, plain, wrapped
from bridge.cli._console.picture import Picture, State
from bridge.cli._lines import clock_text, headline, status_text, warning_texts

COLUMNS = ("Vehicle", "Side", "Damage", "Status", "Battery", "Link")
STYLES = {"eliminated": "red", "captured": "red", "flat": "red", "lost": "red", "low": "yellow"}


class Scoreboard:
    """Rich draws it, from a thread of its own."""

    def __init__(self, picture: Picture, language: str) -> None:
        self._picture, self._drawing = picture, Drawing(language)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        draw, picture, (width, height) = self._drawing, self._picture, options.size
        lines = draw.link(picture, width)
        if state := picture.now:
            lines += wrapped(plain(f"{clock_text(picture.clock_s)}  {headline(state)}", "bold"), width, 2)
            lines += draw.stop(state, width, max(1, height // 3), is_live=picture.is_live)
            lines += wrapped(plain(" ".join(warning_texts(state)), "bold yellow"), width, 2)
            room = max(1, height - len(lines) - LEAST_LOG_ROWS - 1)
            table = [
                Text.assemble(*((one.text, one.style or "") for one in row))
                for row in console.render_lines(_table(state), options.update(height=None))
            ]
            lines += table if len(table) <= room else draw.roster(state, width, room)
            lines += draw.log(picture, width, max(1, height - len(lines) - 1))
        gap = [Text()] * (height - len(lines) - 1)
        yield Text("\n").join([*lines, *gap, fitted(plain(draw.say("terminal.spectator"), "dim"), width)])


def _table(state: State) -> Table:
    table = Table(*COLUMNS, box=None, pad_edge=False, header_style="underline")
    for vehicle in sorted(state["vehicles"].values(), key=lambda one: state["sides"].index(one["side"])):
        battery = vehicle["battery"]
        volts = "" if battery["mv"] is None else f" {battery['mv'] / 1000:.1f} V"
        table.add_row(
            plain(vehicle["name"]),
            plain(state["side_names"].get(vehicle["side"], vehicle["side"])),
            f"{vehicle['damage']}/{vehicle['value']}",
            plain(status_text(vehicle), STYLES.get(vehicle["status"], "")),
            plain(battery["level"] + volts, STYLES.get(battery["level"], "")),
            plain(vehicle["link"], STYLES.get(vehicle["link"], "")),
        )
    return table

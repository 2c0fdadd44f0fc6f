"""The console's keys, and its screen."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from bridge.cli._client import Client
from bridge.cli._console.dialog import NUMBERED, Dialog
from bridge.cli._console.drawing import LEAST_LOG_ROWS, Drawing, plain, warnings_in, wrapped
from bridge.cli._console.picture import Picture
from bridge.cli._console.rulings import Rulings
from bridge.cli._console.stop_key import StopKey
from bridge.cli._following import Follower
from bridge.errors import BadInput, Refused

# Each is a method of `Rulings` or of `Console`, and has its words under `terminal.key`.
KEYS = {
    "s": "start",
    "p": "pause",
    "f": "freeze",
    "e": "end",
    "a": "answer",
    "c": "correct",
    "x": "strike_out",
    "h": "hit",
    ":": "command",
    "r": "release",
    "l": "log",
    "v": "vehicles",
    "w": "warnings",
    "q": "leave",
    "?": "help",
}
LIST_KEYS = {"up": "cursor_up", "down": "cursor_down", "pageup": "page_up", "pagedown": "page_down"}
REDRAW_S = 0.1
MESSAGE_S = 10


class Console(App[None]):
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    CSS = """
    Screen { overflow: hidden; }
    Static { height: auto; text-wrap: nowrap; }
    #foot { dock: bottom; }
    """
    # With priority, keys are taken in the order in which they were pressed, and before any widget sees them.
    BINDINGS: ClassVar[list[BindingType]] = [
        # A key that follows Esc closely arrives as if Alt were held.
        Binding("space,ctrl+s,alt+space,alt+ctrl+s", "stop", priority=True),
        Binding("escape", "cancel", priority=True),
        Binding("ctrl+c,ctrl+q", "quit", priority=True),
        Binding("enter", "pick", priority=True),
        *(Binding(str(number), f"pick({number})", priority=True) for number in range(1, NUMBERED + 1)),
        *(Binding(key, f"move({move!r})", priority=True) for key, move in LIST_KEYS.items()),
        *(Binding(key, f"begin({job!r})", priority=True) for key, job in KEYS.items()),
    ]

    def __init__(self, find: Callable[[], Client], language: str) -> None:
        super().__init__()
        self.picture, self.stop_key, self._drawing = Picture(), StopKey(find), Drawing(language)
        self.dialog = Dialog(self._drawing)
        self._find, self._closing_down = find, threading.Event()
        self._rulings = Rulings(find, self.picture, self.stop_key, self.dialog, self._drawing, self._tell)
        self._top, self._latest, self._foot = (Static(id=name, markup=False) for name in ("top", "log", "foot"))
        self._job: asyncio.Task[None] | None = None
        self._message, self._told_at = Text(), 0.0
        self._drawn: object = None

    @property
    def is_busy(self) -> bool:
        return self._job is not None and not self._job.done()

    def compose(self) -> ComposeResult:
        yield from (self._top, self.dialog, self._latest, self._foot)

    def on_mount(self) -> None:
        follower = Follower(self._find, self.picture)
        threading.Thread(target=follower.follow, args=(self._closing_down,), daemon=True).start()
        self.set_interval(REDRAW_S, self._redraw_if_changed)
        self.redraw()

    def on_unmount(self) -> None:
        self._closing_down.set()

    def on_dialog_asked(self) -> None:
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("pick", "move"):
            return self.dialog.asking == "choice"
        return not self.is_busy if action == "begin" else True

    async def action_stop(self) -> None:
        self.stop_key.press()
        self._message = Text()
        if self.dialog.is_confirming:  # a release that was being typed
            await self.action_cancel()
        self.redraw()

    async def action_cancel(self) -> None:
        self._message = Text()
        if self._job and self._job.cancel():
            await asyncio.wait([self._job])
        self.redraw()

    async def action_pick(self, number: int | None = None) -> None:
        self.dialog.pick(number)
        await asyncio.sleep(0)  # the job asks its next question before the next key is taken

    async def action_move(self, move: str) -> None:
        await self.dialog.options.run_action(move)

    async def action_begin(self, name: str) -> None:
        self._message = Text()
        job = getattr(self._rulings, name, None) or getattr(self, f"_{name}")
        self._job = asyncio.create_task(self._see_through(job))
        self.run_worker(self._job)  # so that a bug in it is not swallowed
        await asyncio.sleep(0)

    def redraw(self) -> None:
        """STOP, the questions and the latest hits get their rows first. The roster or a dialog has the rest."""
        draw, picture, state = self._drawing, self.picture, self.picture.now
        width, height = self.size
        top = [
            *(draw.header(state, picture.clock_s, picture.countdown_s, width) if state else ()),
            *draw.link(picture, width),
        ]
        if self.stop_key.is_on_its_way:
            top += draw.undelivered(self.stop_key.problem, width)
        if state:
            top += [] if state["referee"] else draw.no_token(width)
            top += draw.stop(state, width, max(1, height // 3), is_live=picture.is_live)
            top += draw.alerts(state, width)
            top += draw.questions(picture, state["questions"], width, max(2, min(height // 6, height // 2 - len(top))))
        foot = [*(wrapped(self._message, width, 2) if self._message else ()), *draw.keys(self._keys(), width)]
        room = max(0, height - len(top) - len(foot) - LEAST_LOG_ROWS)
        if self.dialog.display:
            self.dialog.fit(width, room)
            log_rows = LEAST_LOG_ROWS
        else:
            roster = draw.roster(state, width, room) if state and room else []
            top, log_rows = top + roster, LEAST_LOG_ROWS + room - len(roster)
        for widget, lines in ((self._top, top), (self._latest, draw.log(picture, width, log_rows)), (self._foot, foot)):
            widget.update(Text("\n").join(lines))

    def _redraw_if_changed(self) -> None:
        if self._message and time.monotonic() - self._told_at > MESSAGE_S:
            self._message = Text()
        picture, stop = self.picture, self.stop_key
        shown = (
            picture.changes,
            picture.problem,
            picture.is_live,
            int(picture.clock_s),
            stop.is_on_its_way,
            stop.problem,
        )
        if (now := (*shown, picture.countdown_s, self.size, bool(self._message))) != self._drawn:
            self._drawn = now
            self.redraw()

    def _keys(self) -> list[tuple[str, str]]:
        say, state = self._drawing.say, self.picture.now
        is_typing = self.dialog.asking == "text" and not self.dialog.is_confirming
        stop = [("Ctrl-S" if is_typing else say("terminal.space"), say("ui.halt.stop"))]
        if self.dialog.display:
            return [*stop, (say("terminal.enter"), say("terminal.key.choose")), ("Esc", say("ui.cancel"))]
        wanted = "lvq"
        if state and state["referee"]:
            phase, before_start = state["phase"], "p" if state["starts_at_ms"] else "s"
            by_phase = {"setup": before_start + "cxh", "running": "pcxhe", "ended": "cxh"}.get(phase, "scxhe")
            wanted = "r" * state["halt"]["on"] + "a" * bool(state["questions"]) + by_phase + ":l"
        return [*stop, *((key, self._key_word(key)) for key in wanted + "?")]

    def _key_word(self, key: str) -> str:
        is_before_start = not self.picture.now or self.picture.now["phase"] == "setup"
        instead = {"p": "ui.countdown.cancel"} if is_before_start else {"s": "ui.battle.resume"}
        return self._drawing.say(instead.get(key, f"terminal.key.{KEYS[key]}"))

    def _tell(self, message: Text) -> None:
        self._message, self._told_at = message, time.monotonic()
        self.redraw()

    async def _see_through(self, job: Callable[[], Awaitable[None]]) -> None:
        try:
            with suppress(asyncio.CancelledError):
                await job()
        except (BadInput, Refused) as error:
            self._tell(self._rulings.trouble(error))
        if not self._closing_down.is_set() and self.is_running:
            self.dialog.close()
            self.redraw()

    async def _vehicles(self) -> None:
        lines = self._drawing.vehicle_lines(self.picture.now) if self.picture.now else []
        await self.dialog.show(self._key_word("v"), lines or [plain("-")])

    async def _warnings(self) -> None:
        await self._show(self._key_word("w"), warnings_in(self.picture.now) if self.picture.now else [])

    async def _help(self) -> None:
        say = self._drawing.say
        lines = [f"{key}  {say(f'terminal.does.{job}')}" for key, job in KEYS.items()]
        await self._show(self._key_word("?"), [say("terminal.does.stop"), *lines, say("terminal.marks")])

    async def _show(self, title: str, texts: list[str]) -> None:
        width, height = self.size
        await self.dialog.show(
            title, [part for text in texts or ["-"] for part in wrapped(plain(text), width - 1, height)]
        )

    async def _leave(self) -> None:
        self.exit()

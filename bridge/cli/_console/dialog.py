"""Asks the referee one thing at a time."""

import asyncio
from collections.abc import Sequence
from typing import Any, Literal, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Input, OptionList, Static

from bridge.cli._console.drawing import Drawing, fitted, plain, wrapped
from bridge.cli._referee import printable

Value = TypeVar("Value")
NUMBERED = 9
LONGEST_LINE = 1_000


class TypedLine(Input):
    takes_spaces = True

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return (self.takes_spaces or key != "space") and super().check_consume_key(key, character)


class Dialog(Vertical):
    """Its widgets are always mounted, so that it is ready for the very next key."""

    DEFAULT_CSS = """
    Dialog { display: none; }
    Dialog OptionList, Dialog OptionList:focus {
        height: 1fr; max-height: 100%; border: none; padding: 0; scrollbar-size-vertical: 1;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    """

    class Asked(Message):
        """It has a new question, which needs drawing."""

    def __init__(self, drawing: Drawing) -> None:
        super().__init__()
        self.asking: Literal["choice", "text"] | None = None
        self.options = OptionList(markup=False, compact=True)
        self.line = TypedLine(compact=True, select_on_focus=False, max_length=LONGEST_LINE)
        self._drawing, self._above = drawing, Static(markup=False)
        self._title, self._about, self._is_numbered = "", list[Text](), True
        self._answer: asyncio.Future[Any] | None = None

    @property
    def is_confirming(self) -> bool:
        """Whether it waits for a single word, so that Space is still the stop."""
        return self.asking == "text" and not self.line.takes_spaces

    def compose(self) -> ComposeResult:
        yield from (self._above, self.line, self.options)

    async def choose(self, title: str, about: Sequence[Text], options: Sequence[tuple[Text | str, Value]]) -> Value:
        labels = [plain(label) if isinstance(label, str) else label for label, _ in options]
        numbers = [f"{number} " if number <= NUMBERED else "  " for number in range(1, len(labels) + 1)]
        self.options.set_options(
            Text.assemble((number, "bold"), label) for number, label in zip(numbers, labels, strict=True)
        )
        self.options.highlighted = 0
        index: int = await self._ask("choice", title, about)
        return options[index][1]

    async def show(self, title: str, lines: Sequence[Text]) -> None:
        """A text that may need scrolling."""
        self.options.set_options(lines)
        self.options.highlighted = 0
        await self._ask("choice", title, [], numbered=False)

    async def type_in(self, title: str, about: Sequence[Text], text: str = "", *, takes_spaces: bool = True) -> str:
        self.line.value, self.line.takes_spaces = printable(text), takes_spaces
        self.line.cursor_position = len(text)
        typed: str = await self._ask("text", title, about)
        return typed.strip()

    def pick(self, number: int | None = None) -> None:
        """The option of that number, or else the one under the cursor."""
        if number is None or (self._is_numbered and number <= self.options.option_count):
            self._give(self.options.highlighted if number is None else number - 1)

    def close(self) -> None:
        self.asking, self.display = None, False
        self.screen.set_focus(None)

    def fit(self, width: int, rows: int) -> None:
        """The choices come first, and the text above them has the rows that they can spare."""
        below = 1 if self.asking == "text" else min(self.options.option_count, max(2, rows // 2))
        about = [part for text in self._about for part in wrapped(text, width, rows)]
        if len(about) > (room := max(0, rows - 1 - below)):
            about[max(0, room - 1) :] = [fitted(Text(f"{about[room - 1].plain.rstrip()} …"), width)] if room else []
        self._above.update(Text("\n").join([self._drawing.rule(self._title, width), *about]))
        self.styles.height = rows

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self.asking == "text":
            self._give(event.value)

    async def _ask(
        self, kind: Literal["choice", "text"], title: str, about: Sequence[Text], *, numbered: bool = True
    ) -> Any:
        self.asking, self._title, self._about, self._is_numbered = kind, title, list(about), numbered
        self.display, self.options.display, self.line.display = True, kind == "choice", kind == "text"
        self.screen.set_focus(self.line if kind == "text" else self.options)
        self._answer = asyncio.get_running_loop().create_future()
        self.post_message(self.Asked())
        return await self._answer

    def _give(self, answer: object) -> None:
        if self._answer and not self._answer.done():
            self.asking = None
            self.screen.set_focus(None)
            self._answer.set_result(answer)

"""What each of the console's keys asks, and what it then sends.

Each command goes with the `seen` of what the referee was shown, so one that another referee has overtaken is refused.
"""

import asyncio
import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from rich.text import Text

from bridge.cli._answers import answers
from bridge.cli._client import Client
from bridge.cli._console.dialog import Dialog
from bridge.cli._console.drawing import Drawing, plain
from bridge.cli._console.picture import Entry, Picture, State
from bridge.cli._console.stop_key import StopKey
from bridge.cli._errands import ERRANDS, call_off_countdown, count_down
from bridge.cli._fields import NAMING_VEHICLES, Field, command_name, with_ids
from bridge.cli._grammar import amendable_fields, form_of, read_command, stop_or_release, summaries, usage
from bridge.cli._referee import explaining, give, new_id
from bridge.cli._stop import send_release, stop_report
from bridge.errors import BadInput, Refused
from bridge.i18n import Line, languages, line, say
from bridge.schema import fold

Result = TypeVar("Result")
PAGE_ENTRIES = 100
MOST_NUMBERS_LISTED = 9
USUAL_CORRECTIONS = ("target", "zone", "shooter")
COUNTDOWNS_S = (5, 10, 30)


class Rulings:
    def __init__(
        self,
        find: Callable[[], Client],
        picture: Picture,
        stop: StopKey,
        dialog: Dialog,
        drawing: Drawing,
        tell: Callable[[Text], None],
    ) -> None:
        self._find, self._picture, self._stop = find, picture, stop
        self._dialog, self._drawing, self._say, self._tell = dialog, drawing, drawing.say, tell

    async def start(self) -> None:
        """Or resume. This key and `pause` each go one way only, so that a double press undoes nothing."""
        state = self._state
        if state["phase"] != "setup":
            return await self._give({"do": "resume"}, state["seen"])
        reasons = (await self._get("/api/readiness"))["reasons"]
        about = [plain(reason, "yellow") for reason in reasons]
        title = self._say("ui.checkin.not_ready", n=len(reasons)) if reasons else self._say("ui.checkin.ready")
        now = self._say("ui.checkin.start_anyway" if reasons else "ui.checkin.start_now")
        later = [(self._say("terminal.after_countdown", n=seconds), seconds) for seconds in COUNTDOWNS_S]
        if seconds := await self._dialog.choose(title, about, [(now, 0), *later]):
            return self._report(await self._call(lambda client: count_down(client, seconds, state["seen"])))
        return await self._give({"do": "start"}, state["seen"])

    async def pause(self) -> None:
        """Or call off a countdown."""
        if self._state["starts_at_ms"]:
            return self._report(await self._call(call_off_countdown))
        return await self._give({"do": "pause"}, self._state["seen"])

    async def freeze(self) -> None:
        await self._give({"do": "freeze"}, self._state["seen"])

    async def end(self) -> None:
        state, about = self._state, [plain(self._say("ui.battle.end_warning"))]
        if state["questions"]:
            about.append(plain(self._say("report.open_questions", n=len(state["questions"])), "yellow"))
        title = self._say("ui.battle.end")
        if await self._dialog.choose(title, about, [(title, True), (self._say("ui.cancel"), False)]):
            await self._give({"do": "end"}, state["seen"])

    async def release(self) -> None:
        """It takes a typed word, which no stray or repeating key can give."""
        if self._stop.is_on_its_way:
            await self._spell_out("ui.halt.withdraw", [])
            return self._stop.withdraw()
        if not (state := self._state)["halt"]["on"]:
            raise Refused(line("terminal.no_stop"))
        report = [plain(self._drawing.said(one), "dim") for one in stop_report(state)]
        await self._spell_out("ui.halt.release_now", [plain(self._say("ui.halt.warning")), *report])
        self._stop.withdraw()
        await self._call(lambda client: send_release(client, state["seen"]))
        return self._report(line("halt.off"))

    async def answer(self) -> None:
        if not (asked := self._state["questions"]):
            raise Refused(line("terminal.no_questions"))
        options = [(self._drawing.question(self._picture, one), one["entry"]) for one in asked]
        title = self._say("ui.question.count", n=len(asked))
        entry_id = await self._dialog.choose(title, [], options) if len(asked) > 1 else asked[0]["entry"]
        await self._answer(await self._get("/api/entry", id=entry_id))

    async def strike_out(self) -> None:
        await self._strike_out(await self._choose_entry("ui.entry.void", lambda entry: bool(entry["event"])))

    async def correct(self) -> None:
        await self._correct(await self._choose_entry("ui.entry.amend", self._can_be_corrected))

    async def log(self) -> None:
        dossier = await self._choose_entry("terminal.key.log", lambda _: True)
        entry = dossier["entry"]
        actions: list[tuple[str, Any]] = []
        if self._state["referee"] and entry["event"]:
            actions += [(self._say("terminal.key.answer"), self._answer)] * bool(entry["needs"])
            actions += [(self._say("ui.entry.amend"), self._correct)] * self._can_be_corrected(entry)
            actions += [
                (self._say("ui.entry.restore" if entry["standing"] == "void" else "ui.entry.void"), self._strike_out)
            ]
        about = list(map(self._drawing.entry, [entry, *dossier["corrections"]]))
        if action := await self._dialog.choose(entry["id"], about, [(self._say("ui.close"), None), *actions]):
            await action(dossier)

    async def hit(self) -> None:
        await self.command("hit ")

    async def command(self, text: str = "") -> None:
        """Any command, as `tankbridge do` takes it. After a mistake, what was typed is still there."""
        game, entry_id = self._state["ruleset"], new_id("typed")  # so one that is sent again counts once
        about = self._help(game, text) if text else [plain(self._say("terminal.command_hint"), "dim")]
        while True:
            text = await self._dialog.type_in(self._say("terminal.key.command"), about, text)
            try:
                if not text or text.endswith("?"):
                    text = text.removesuffix("?") or f"{await self._choose_command(game)} "
                    about = self._help(game, text)
                else:
                    return await self._command(_words(text), entry_id)
            except (BadInput, Refused) as error:
                about = [self.trouble(error)]

    def trouble(self, error: BadInput | Refused) -> Text:
        text = self._drawing.said(error.line) if isinstance(error, Refused) else " ".join(error.problems)
        return plain(text, "bold red")

    @property
    def _state(self) -> State:
        if not (self._picture.now and self._picture.is_live):
            raise Refused(line("terminal.wait_for_bridge"))
        return self._picture.now

    async def _command(self, words: Sequence[str], entry_id: str) -> None:
        if errand := ERRANDS.get(command_name(words[0])):
            return self._report(*await self._call(lambda client: errand.run(client, words[1:])))
        if emergency := stop_or_release(words):
            return self._stop.press() if emergency == "stop" else await self.release()
        state = self._state
        command = await self._call(
            lambda client: read_command(words, state, lambda key: client.get("/api/entry", id=key)["entry"])
        )
        return await self._give(command | {"id": entry_id}, state["seen"])

    async def _choose_command(self, game: str) -> str:
        options = [
            (Text.assemble(plain(f"{name:14}", "bold"), plain(about)), name) for name, about in summaries(game).items()
        ]
        return await self._dialog.choose(self._say("terminal.key.command"), [], options)

    def _help(self, game: str, text: str) -> list[Text]:
        name = next(iter(text.split()), "")
        fields = [
            f"{one.name.upper()}: {'|'.join(one.choices)}"
            if one.required
            else f"{one.flag} {'|'.join(one.choices) or one.placeholder}"
            for one in form_of(game, name)
            if one.choices or not one.required
        ]
        return [plain(usage(game, name), "bold"), *([plain("  ".join(fields), "dim")] if fields else [])]

    async def _answer(self, dossier: Mapping[str, Any]) -> None:
        """One answer may lead to another question, such as the next die."""
        if not dossier["entry"]["needs"]:
            raise Refused(line("terminal.answered_already"))
        while (entry := dossier["entry"])["needs"]:
            options = [(self._drawing.said(one.label), one.changes) for one in answers(entry, self._state)]
            title = self._drawing.word(entry["needs"], "ui.needs")
            changes = await self._dialog.choose(title, [self._drawing.entry(entry)], options)
            await self._give({"do": "amend", "entry": entry["id"], "set": changes}, dossier["seen"])
            dossier = await self._get("/api/entry", id=entry["id"])

    async def _strike_out(self, dossier: Mapping[str, Any]) -> None:
        """An entry that is struck out is restored, by striking out what struck it."""
        strike = next((one for one in reversed(dossier["corrections"]) if one["kind"] == "void"), None)
        command = {"do": "void", "entry": (strike or dossier["entry"])["id"]}
        await self._give_once_seen(command, dossier, "ui.entry.restore" if strike else "ui.entry.void")

    def _can_be_corrected(self, entry: Entry) -> bool:
        return entry["standing"] != "void" and bool(amendable_fields(self._state["ruleset"], entry))

    async def _correct(self, dossier: Mapping[str, Any]) -> None:
        entry, state = dossier["entry"], self._state
        fields = amendable_fields(state["ruleset"], entry)
        values, about = entry["details"] | entry["event"], [self._drawing.entry(entry)]
        options = [
            (f"{self._drawing.word(name, 'field')}: {self._value(one, values.get(name))}", one)
            for name, one in sorted(fields.items(), key=lambda named: named[0] not in USUAL_CORRECTIONS)
        ]
        field = await self._dialog.choose(self._say("ui.entry.amend"), about, options)
        title, choices = self._drawing.word(field.name, "field"), _choices(field, state)
        if choices:
            value = await self._dialog.choose(title, about, [(self._value(field, one), one) for one in choices])
        else:
            now = "" if values.get(field.name) is None else field.spell(values[field.name])
            text = await self._dialog.type_in(title, [*about, plain(field.hint(), "dim")], now)
            value = field.read(text or "none")
        command = {"do": "amend", "entry": entry["id"], "set": with_ids({field.name: value}, state)}
        await self._give_once_seen(command, dossier, "ui.entry.confirm_amend")

    def _value(self, field: Field, value: object) -> str:
        state = self._state
        if value is None or isinstance(value, bool):
            return "-" if value is None else self._say("ui.yes" if value else "ui.no")
        if not isinstance(value, str):
            return field.spell(value)
        if field.name == "side":
            return self._drawing.side(state, value)
        if field.name in NAMING_VEHICLES and value in state["vehicles"]:
            return str(state["vehicles"][value]["name"])
        return self._drawing.word(value, field.name) if field.choices else value

    async def _choose_entry(self, title: str, is_offered: Callable[[Entry], bool]) -> Mapping[str, Any]:
        """Its dossier. The list stands still while the referee reads it, whatever comes in meanwhile."""
        before = None
        while True:
            page = await self._get("/api/log", limit=PAGE_ENTRIES, before=before, without="sun")
            options = [(self._drawing.entry(one), one["id"]) for one in page["entries"] if is_offered(one)]
            if before := page["next"]:
                options.append((plain(self._say("terminal.older"), "bold"), None))
            if not options:
                raise Refused(line("terminal.no_entries"))
            if entry_id := await self._dialog.choose(self._say(title), [], options):
                dossier: Mapping[str, Any] = await self._get("/api/entry", id=entry_id)
                return dossier

    async def _give_once_seen(self, command: dict[str, Any], dossier: Mapping[str, Any], action: str) -> None:
        """Shows what a correction would change, and asks."""
        trial = await self._call(lambda client: client.post("/api/preview", command))
        score = Text.assemble(self._drawing.score(self._state), "  →  ", self._drawing.score(trial["state"]))
        changed = [self._drawing.entry(one) for one in trial["entries"] if one["id"] != "preview#"]
        options = [
            (self._say(action), "now"),
            (self._say("terminal.with_reason"), "reason"),
            (self._say("ui.cancel"), ""),
        ]
        if not (when := await self._dialog.choose(self._say("ui.preview.title"), [score, *changed], options)):
            return
        if when == "reason" and (reason := await self._dialog.type_in(self._say("ui.entry.reason"), changed[:1])):
            command = command | {"reason": reason}
        await self._give(command, dossier["seen"])

    async def _spell_out(self, title: str, about: Sequence[Text]) -> None:
        words = {say([line("terminal.release_word")], language) for language in languages()}
        asking = plain(self._say("terminal.type_to_confirm", word=line("terminal.release_word")), "bold")
        if fold(await self._dialog.type_in(self._say(title), [asking, *about], takes_spaces=False)) not in words:
            raise Refused(line("terminal.not_released"))

    async def _give(self, command: Mapping[str, Any], seen: str | None) -> None:
        self._tell(plain(self._say("ui.sent.sending"), "dim"))
        try:
            entry_id = await self._call(lambda client: give(client, command, seen=seen))
        except asyncio.CancelledError:
            self._tell(plain(self._say("terminal.see_log"), "yellow"))
            raise
        except (BadInput, Refused):
            self._tell(Text())
            raise
        self._report(line("ui.sent.stored", what=entry_id))
        with suppress(BadInput, Refused):  # it has been entered all the same
            self._tell(plain((await self._get("/api/entry", id=entry_id))["entry"]["text"], "green"))

    def _report(self, *lines: Line) -> None:
        self._tell(plain(" ".join(map(self._drawing.said, lines)), "green"))

    async def _get(self, path: str, **query: Any) -> Any:
        return await self._call(lambda client: client.get(path, **query))

    async def _call(self, request: Callable[[Client], Result]) -> Result:
        def run() -> Result:
            with explaining(client := self._find()):
                return request(client)

        return await asyncio.to_thread(run)


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        raise Refused(line("terminal.open_quote")) from None


def _choices(field: Field, state: State) -> list[object]:
    """Every value that it can have, if they can be listed."""
    least, most = field.limits
    found: list[object] = []
    if field.type == "boolean":
        found = [True, False]
    elif field.type == "integer" and least is not None and most is not None and most - least < MOST_NUMBERS_LISTED:
        found = list(range(int(least), int(most) + 1))
    elif field.type == "string":
        named = {"side": state["sides"], "objective": state["objectives"]}
        named |= dict.fromkeys(("target", "shooter", "vehicle"), state["vehicles"])
        found = list(field.choices or named.get(field.name, ()))
    return [*found, None] if found and field.nullable else found

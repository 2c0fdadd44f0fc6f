"""`tankbridge do`: any of the referee's commands, in words."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from bridge.cli import HOW_TO_HALT
from bridge.cli._client import UNREACHABLE, Client
from bridge.cli._errands import ERRANDS
from bridge.cli._fields import command_name
from bridge.cli._flags import Data, Language, MatchKey, Url
from bridge.cli._grammar import form_of, read_command, stop_or_release, summaries, usage
from bridge.cli._lines import entry_lines, headline
from bridge.cli._referee import PAST_MATCH_PATIENCE_S, explaining, find_bridge, give, printable
from bridge.cli._stop import stop_everything
from bridge.errors import BadInput
from bridge.i18n import DEFAULT_LANGUAGE, line, say
from bridge.rulesets import RULESETS
from bridge.schema import unknown

EXAMPLES = (
    "tankbridge do start",
    "tankbridge do hit sherman turret --shooter tiger",
    "tankbridge do points axis -20 'left the field'",
    "tankbridge do answer sherman/9f3a/12 tiger",
    "tankbridge do amend sherman/9f3a/12 --zone engine --preview",
    "tankbridge do void hit-5c0e21aa --match 3",
    "tankbridge do hit --help",
)
# The words after the command's name are its own, and so is --help.
SETTINGS = {"ignore_unknown_options": True, "help_option_names": []}


def do(
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="WORDS", help="A command from the lists below, and its fields.")
    ] = None,
    match: MatchKey = None,
    preview: Annotated[bool, typer.Option("--preview", help="Show what it would change, and store nothing.")] = False,
    ago_s: Annotated[
        float | None, typer.Option("--ago", metavar="SECONDS", min=0, max=604_800, help="When it happened, if not now.")
    ] = None,
    entry_id: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="Its entry's id. A repeat with the same one counts once.")
    ] = None,
    data: Data = None,
    url: Url = None,
    lang: Language = DEFAULT_LANGUAGE,
    wants_help: Annotated[bool, typer.Option("--help", "-h", help="Show this, or a command's own help.")] = False,
) -> None:
    """Give one of the referee's commands to the running bridge, and print its entry in the log.

    The fields that a command needs follow its name, and the others are flags. A vehicle goes by its id or its name. A
    list has commas, as in --dice 3,5, and `none` is nothing. Exits 1 if a rule refuses it.
    """
    if wants_help or not words:
        typer.echo(_help_of(context, words[0]) if words else _overview(context))
        raise typer.Exit(0 if wants_help else 2)
    name, emergency = command_name(words[0]), stop_or_release(words)
    if (emergency or name in ERRANDS) and (preview or ago_s is not None or entry_id or match):
        raise BadInput(f"{name} takes no --preview, --ago, --id or --match: leave that out")
    if emergency == "release":
        raise BadInput(HOW_TO_HALT)
    if emergency == "stop":
        raise typer.Exit(stop_everything(url, data, lang))
    with explaining(client := find_bridge(url, data, lang)):
        if match or preview:
            client.patience_s = PAST_MATCH_PATIENCE_S
        if name in ERRANDS:
            told = [say([one], client.language) for one in ERRANDS[name].run(client, words[1:])]
        else:
            told = _command(client, words, match, entry_id, ago_s, preview=preview)
    return typer.echo("\n".join(map(printable, told)))


def _command(
    client: Client, words: Sequence[str], match: str | None, entry_id: str | None, ago_s: float | None, *, preview: bool
) -> list[str]:
    def entry_of(key: str) -> Any:
        return client.get("/api/entry", id=key, match=match)["entry"]

    state = client.get("/api/state", match=match)
    command = read_command(words, state, entry_of) | ({"id": entry_id} if entry_id else {})
    at_ms = None if ago_s is None else state["now_ms"] - round(ago_s * 1000)
    if preview:
        trial = client.post("/api/preview", command, match=match, at_ms=at_ms)
        shown = [text for entry in trial["entries"] for text in entry_lines(entry, trial["state"], client.language)]
        return [*shown, headline(trial["state"]), say([line("terminal.previewed")], client.language)]
    entry_id = give(client, command, match=match, at_ms=at_ms, seen=state["seen"])
    try:
        entries = [entry_of(key) for key in (entry_id, command.get("entry")) if key]
        state = client.get("/api/state", match=match)
    except UNREACHABLE:  # it has been entered all the same, and must not be given again
        return [say([line("ui.sent.stored", what=entry_id)], client.language)]
    return [*(text for entry in entries for text in entry_lines(entry, state, client.language)), headline(state)]


def _overview(context: typer.Context) -> str:
    by_game, page = {game: summaries(game) for game in RULESETS}, context.make_formatter()
    shared = {
        name: about
        for name, about in next(iter(by_game.values())).items()
        if all(others.get(name) == about for others in by_game.values())
    }
    sections = {"Commands of every game": shared} | {
        f"Commands of {game}": {name: about for name, about in own.items() if name not in shared}
        for game, own in by_game.items()
    }
    for title, commands in sections.items():
        with page.section(title):
            page.write_dl(
                [(name, about.partition(". ")[0].rstrip(".") + ".") for name, about in sorted(commands.items())]
            )
    return f"{context.get_help()}\n\n{page.getvalue().rstrip()}"


def _help_of(context: typer.Context, written: str) -> str:
    name, page = command_name(written), context.make_formatter()
    about = {game: summaries(game) for game in RULESETS}
    if not (games := [game for game in RULESETS if name in about[game]]):
        raise BadInput(unknown("command", written, [one for names in about.values() for one in names]))
    is_alike = all(form_of(game, name) == form_of(games[0], name) for game in games)
    is_alike &= len({about[game][name] for game in games}) == 1
    for game in games[:1] if is_alike else games:
        where = "" if is_alike and len(games) == len(RULESETS) else f"   (in {game})"
        page.write_paragraph()
        page.write(f"Usage: tankbridge do {usage(game, name)}{where}\n\n")
        with page.indentation():
            page.write_text(about[game][name])
            if form := form_of(game, name):
                page.write_paragraph()
                page.write_dl(
                    [
                        (one.name.upper() if one.required else f"{one.flag} {one.placeholder}", one.hint())
                        for one in form
                    ]
                )
    return page.getvalue().rstrip()

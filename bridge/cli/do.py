"""`tankbridge do`: any of the referee's commands, in words."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from bridge.cli._client import Client
from bridge.cli._fields import field_name
from bridge.cli._flags import Data, Language, MatchKey, Url
from bridge.cli._grammar import form_of, read_command, summaries, usage
from bridge.cli._lines import entry_lines, headline
from bridge.cli._referee import explaining, find_bridge, give, printable
from bridge.cli._stop import stop_everything
from bridge.errors import BadInput
from bridge.files import load_toml
from bridge.i18n import DEFAULT_LANGUAGE, line, say
from bridge.rulesets import RULESETS, MatchFile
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
# What the API does on routes of its own: how each is typed, and what it does.
BESIDE_THE_RULES = {
    "open": ("open MATCH.toml", "Opens a new match from a file. The one in play is kept as it stands."),
    "take-over": ("take-over [BOARD...]", "Takes over the boards that play for another data folder, or those named."),
}


def do(
    context: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(metavar="COMMAND [FIELD...]", show_default=False)] = None,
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
    name = field_name(words[0]).replace("_", "-")
    if name in ("halt", *BESIDE_THE_RULES) and (preview or ago_s is not None or entry_id or match):
        raise BadInput(f"{name} takes no --preview, --ago, --id or --match: leave that out")
    if name == "halt":
        if [word.lower() for word in words[1:]] not in ([], ["on"], ["--on"]):
            raise BadInput("write `tankbridge halt` to stop the tanks, and `tankbridge halt --release` to free them")
        raise typer.Exit(stop_everything(url, data, lang))
    with explaining(client := find_bridge(url, data, lang)):
        if name in BESIDE_THE_RULES:
            told = _open(client, words[1:]) if name == "open" else _take_over(client, words[1:])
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
    entries = [entry_of(give(client, command, match=match, at_ms=at_ms, seen=state["seen"]))]
    if command["do"] in ("amend", "void"):
        entries.append(entry_of(command["entry"]))
    state = client.get("/api/state", match=match)
    return [*(text for entry in entries for text in entry_lines(entry, state, client.language)), headline(state)]


def _open(client: Client, words: Sequence[str]) -> list[str]:
    if len(words) != 1:
        raise BadInput(f"write `{BESIDE_THE_RULES['open'][0]}`")
    setup = load_toml(Path(words[0]), MatchFile).root
    client.post("/api/matches", setup.as_file() | {"seed": setup.seed}, replaces=client.get("/api/state")["match"])
    return [headline(client.get("/api/state"))]


def _take_over(client: Client, boards: Sequence[str]) -> list[str]:
    taken = client.post("/api/take-over", {"boards": boards or None})["boards"]
    lines = [line("notice.taken_over", board=board) for board in taken] or [line("terminal.none_foreign")]
    return [say([one], client.language) for one in lines]


def _overview(context: typer.Context) -> str:
    by_game, page = {game: summaries(game) for game in RULESETS}, context.make_formatter()
    shared = {name: about for name, (_, about) in BESIDE_THE_RULES.items()} | {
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
    name, page = field_name(written).replace("_", "-"), context.make_formatter()
    if name in BESIDE_THE_RULES:
        return "Usage: tankbridge do {}\n\n  {}".format(*BESIDE_THE_RULES[name])
    if name == "halt":
        return "Usage: tankbridge halt [--release]"
    if not (games := [game for game in RULESETS if name in summaries(game)]):
        raise BadInput(
            unknown("command", written, [*BESIDE_THE_RULES, *(one for game in RULESETS for one in summaries(game))])
        )
    is_alike = all(
        (form_of(game, name), summaries(game)[name]) == (form_of(games[0], name), summaries(games[0])[name])
        for game in games
    )
    for game in games[:1] if is_alike else games:
        where = "" if is_alike and len(games) == len(RULESETS) else f"   (in {game})"
        page.write_paragraph()
        page.write(f"Usage: tankbridge do {usage(game, name)}{where}\n\n")
        with page.indentation():
            page.write_text(summaries(game)[name])
            if form := form_of(game, name):
                page.write_paragraph()
                page.write_dl(
                    [
                        (one.name.upper() if one.required else f"{one.flag} {one.placeholder}", one.hint())
                        for one in form
                    ]
                )
    return page.getvalue().rstrip()

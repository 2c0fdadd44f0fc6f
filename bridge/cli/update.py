"""`tankbridge update`: firmware and settings over Wi-Fi, through the running bridge."""

import time
from collections.abc import Callable
from typing import Annotated, Any

import typer

from bridge.app.folder import board_name
from bridge.cli._changing import Country, ForgetWifi, SettingsFile, Wifi, asked_change
from bridge.cli._flags import Data, Url
from bridge.cli._referee import explaining, find_bridge, printable
from bridge.errors import BadInput
from bridge.i18n import line, say

EXAMPLES = (
    "tankbridge update",
    "tankbridge update --all",
    "tankbridge update --all --wifi NewRouter",
    "tankbridge update tiger --settings tiger.toml",
)
POLL_S = 0.25
PERCENT_STEP = 20


def update(
    boards: Annotated[list[str] | None, typer.Argument(metavar="BOARD", help="The boards to update.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every board that is on Wi-Fi.")] = False,
    settings: SettingsFile = None,
    wifi: Wifi = None,
    forget_wifi: ForgetWifi = None,
    country: Country = None,
    data: Data = None,
    url: Url = None,
) -> None:
    """Give boards this bridge's firmware, and any change of settings, over Wi-Fi.

    With no board and no --all, it lists each board's version. It needs `run`, and no battle under way.
    """
    names = list(dict.fromkeys(map(board_name, boards or ())))
    if (names and every) or (not (names or every) and (settings or wifi or forget_wifi or country)):
        raise BadInput("say which boards: name them, or give --all")
    client = find_bridge(url, data)
    change = asked_change(settings, wifi, forget_wifi, country).model_dump(mode="json", exclude_none=True)
    with explaining(client):
        fleet = client.get("/api/fleet")
        if not (names or every):
            _list(fleet)
            return
        begun = client.post("/api/fleet/update", change | {"boards": names or None})["boards"]
        all_done = _follow(lambda: client.get("/api/fleet")["boards"], begun)
        for name in names or fleet["boards"]:
            if name not in begun:
                typer.echo(f"{name}: {_why_left_out(fleet['boards'][name])}")
        if not fleet["boards"]:
            typer.echo("No board has been heard.")
        if not all_done:
            raise typer.Exit(1)


def _list(fleet: dict[str, Any]) -> None:
    typer.echo(say([line("ui.fleet.carried", fw=fleet["fw"])]))
    width = max(map(len, fleet["boards"]), default=0)
    for name, board in fleet["boards"].items():
        version = printable(board["fw"] or "-")
        typer.echo(f"{name:{width}}  {version:12}  {board['age']:7}  {board['obstacle'] or ''}".rstrip())


def _why_left_out(board: dict[str, Any]) -> str:
    return f"left out. {board['obstacle']}" if board["obstacle"] else "up to date."


def _follow(read_boards: Callable[[], dict[str, Any]], names: list[str]) -> bool:
    """Tells how each is going, until all are over. Returns whether all were updated."""
    told, all_done = dict.fromkeys(names, ""), True
    while told:
        time.sleep(POLL_S)
        boards = read_boards()
        for name in list(told):
            if not (latest := boards.get(name, {}).get("update")):
                raise BadInput("the bridge has restarted, which ends every update: run this again")
            if (text := _progress(latest)) != told[name]:
                typer.echo(f"{name}: {text}")
                told[name] = text
            if latest["stage"] in ("done", "failed"):
                all_done = all_done and latest["stage"] == "done"
                del told[name]
    return all_done


def _progress(latest: dict[str, Any]) -> str:
    stage = say([line(f"ui.fleet.stage.{latest['stage']}")])
    if latest["stage"] == "sending":
        return f"{stage}, {latest['percent'] // PERCENT_STEP * PERCENT_STEP}%"
    if latest["stage"] == "done":
        changes = [printable(change) for change in latest["changes"]]
        return "\n  ".join([stage, *changes]) if changes else say([line("ui.fleet.unchanged")])
    return f"{stage}. {latest['problem']}" if latest["problem"] else stage

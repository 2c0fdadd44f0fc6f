"""`tankbridge halt`: the emergency stop."""

from typing import Annotated

import typer

from bridge.cli._flags import Data, Language, Url
from bridge.cli._referee import explaining, find_bridge
from bridge.cli._stop import DEFAULT_WAIT_S, send_release, stop_everything
from bridge.i18n import DEFAULT_LANGUAGE, line, say

EXAMPLES = ("tankbridge halt", "tankbridge halt --wait 10", "tankbridge halt --release")


def halt(
    release: Annotated[bool, typer.Option("--release", help="Let the tanks move again.")] = False,
    wait_s: Annotated[
        float, typer.Option("--wait", metavar="SECONDS", min=0, help="How long to wait for the bridge and the boards.")
    ] = DEFAULT_WAIT_S,
    data: Data = None,
    url: Url = None,
    lang: Language = DEFAULT_LANGUAGE,
) -> None:
    """The emergency stop: every tank stops, and stays so until it is released.

    It names each tank that has not confirmed, and then exits 1. The stop stays on, and reaches that tank when it can.
    """
    if not release:
        raise typer.Exit(stop_everything(url, data, lang, wait_s))
    with explaining(client := find_bridge(url, data, lang)):
        send_release(client, client.get("/api/state")["seen"])
    typer.echo(say([line("halt.off")], client.language))

"""`tankbridge matches`."""

import typer

from bridge.cli._flags import Data, Url
from bridge.cli._lines import headline
from bridge.cli._referee import PAST_MATCH_PATIENCE_S, explaining, find_bridge, printable

EXAMPLES = ("tankbridge matches",)


def matches(data: Data = None, url: Url = None) -> None:
    """List the running bridge's matches, each with the key that `do`, `log` and `export` take."""
    with explaining(client := find_bridge(url, data)):
        found = client.get("/api/matches", timeout_s=PAST_MATCH_PATIENCE_S)
    width = max(map(len, [*found["matches"], *found["unreadable"]]), default=0)
    for key, match in found["matches"].items():
        opened = match["opened_utc"][:16].replace("T", " ")
        typer.echo(printable(f"{key:>{width}}  {opened} UTC  {headline(match)}"))
    for key in found["unreadable"]:
        typer.echo(printable(f"{key:>{width}}  cannot be read: run `tankbridge doctor`"))

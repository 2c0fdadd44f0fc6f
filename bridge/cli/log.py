"""`tankbridge log`: the entries, with the ids that corrections and answers need."""

from typing import Annotated

import typer

from bridge.cli._fields import with_ids
from bridge.cli._flags import Data, Language, MatchKey, Url
from bridge.cli._lines import entry_lines
from bridge.cli._referee import PAST_MATCH_PATIENCE_S, explaining, find_bridge, printable
from bridge.errors import BadInput
from bridge.i18n import DEFAULT_LANGUAGE, line, say
from bridge.schema import unknown

EXAMPLES = ("tankbridge log", "tankbridge log --questions", "tankbridge log --match 3 --vehicle tiger --limit 100")
PAGE_ENTRIES = 1_000


def log(
    questions: Annotated[bool, typer.Option("--questions", help="Every open question, and nothing else.")] = False,
    vehicle: Annotated[
        str | None, typer.Option("--vehicle", metavar="VEHICLE", help="Only the entries about this one.")
    ] = None,
    limit: Annotated[int, typer.Option("--limit", metavar="N", min=1, help="How many of the latest entries.")] = 20,
    match: MatchKey = None,
    data: Data = None,
    url: Url = None,
    lang: Language = DEFAULT_LANGUAGE,
) -> None:
    """Print the latest entries of the running bridge's log, each with its id, and the answers to any question."""
    with explaining(client := find_bridge(url, data, lang)):
        client.patience_s = PAST_MATCH_PATIENCE_S  # a long page of the log is read there too
        state = client.get("/api/state", match=match)
        about = with_ids({"vehicle": vehicle}, state)["vehicle"]
        if about is not None and about not in state["vehicles"]:
            raise BadInput(f"--vehicle: {unknown('vehicle', vehicle, state['vehicles'])}")
        if questions:
            asked = [client.get("/api/entry", id=one["entry"], match=match)["entry"] for one in state["questions"]]
            entries = [entry for entry in asked if not about or about in entry["vehicles"]]
        else:
            entries, before = [], None
            while len(entries) < limit:
                wanted = min(PAGE_ENTRIES, limit - len(entries))
                page = client.get("/api/log", limit=wanted, before=before, vehicle=about, match=match)
                entries, before = [*page["entries"][::-1], *entries], page["next"]
                if not before:
                    break
    for entry in entries:
        typer.echo("\n".join(map(printable, entry_lines(entry, state, client.language))))
    if not entries:
        typer.echo(
            say([line("terminal.no_questions" if questions else "terminal.no_entries")], client.language), err=True
        )

"""`tankbridge check`."""

from pathlib import Path
from typing import Annotated, Any

import tomli_w
import typer

from bridge.errors import BadInput
from bridge.files import load_toml
from bridge.rulesets import MatchFile, replay
from bridge.rulesets.common.model_names import model_named, unknown_model
from bridge.rulesets.common.setup import Setup
from bridge.schema import fold

EXAMPLES = ("tankbridge check match.toml", "tankbridge check match.toml --model panther")


def check(
    match_file: Annotated[Path, typer.Argument(metavar="MATCH.toml", help="The match file.")],
    models: Annotated[
        list[str] | None,
        typer.Option("--model", metavar="MODEL", help="Print this model as it will be played, as TOML. Repeatable."),
    ] = None,
) -> None:
    """List every mistake in a match file, or sum up its sides if it has none."""
    setup = load_toml(match_file, MatchFile).root
    if models:
        print(tomli_w.dumps({"models": dict(_as_played(setup, name) for name in models)}), end="")
        return
    state = replay(setup).state
    print(f"{match_file} has no mistakes{'' if state.fielded_sides() else ', but it lists no [[vehicles]]'}.")
    for side in state.score:
        print(f"  {setup.side_name(side)}: {state.sum_up(side)}")


def _as_played(setup: Setup, name: str) -> tuple[str, dict[str, Any]]:
    model = fold(name) if fold(name) in setup.models else model_named(name, setup.models)
    if model is None:
        raise BadInput(f"--model: {unknown_model(name, setup.models)}")
    return model, setup.as_played(model)

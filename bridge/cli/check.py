"""`tankbridge check`."""

from pathlib import Path
from typing import Annotated

import typer

EXAMPLES = ("tankbridge check match.toml",)


def check(match_file: Annotated[Path, typer.Argument(metavar="MATCH.toml", help="The match file.")]) -> None:
    """List every mistake in a match file, or sum up its sides if it has none."""
    from bridge.files import load_toml
    from bridge.match.arms.forces import Forces
    from bridge.match.setup import Setup

    setup = load_toml(match_file, Setup)
    is_empty = not (setup.vehicles or setup.squads)
    print(f"{match_file} has no mistakes{', but it lists no [[vehicles]]' if is_empty else ''}.")
    for side in setup.sides:
        values = [setup.models[vehicle.model].value for vehicle in setup.vehicles if vehicle.side == side]
        units = _counted(len(values), "vehicle", "vehicles")
        if squads := [squad for squad in Forces.opening(setup).squads.values() if squad.side == side]:
            men = [man.value for squad in squads for man in squad.men]
            units += f" and {_counted(len(squads), 'squad', 'squads')} ({_counted(len(men), 'man', 'men')})"
            values += men
        print(f"  {setup.side_name(side)}: {units}, worth {sum(values)} points")


def _counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"

"""The points that the start and the end of the battle bring."""

from typing import NamedTuple

from bridge.match import secrets
from bridge.match.arms import troops
from bridge.match.step import Step


class BunkerCounted(NamedTuple):
    """It rings at once: each bunker needs an entry of its own, since one may be a secret."""

    id: str
    bunker: str
    due_ms: int = 0
    kind: str = "handicap"

    def ring(self, step: Step) -> None:
        count_bunker(step, self.bunker)


def count_bunker(step: Step, bunker_id: str) -> None:
    bunker, points = step.field.forces.bunkers[bunker_id], step.setup.scoring.handicaps["bunker"]
    step.mention(bunker_id)
    step.award(attacker := step.setup.opponent(bunker.side), points)
    step.say(
        "bunker.counted",
        bunker=bunker.name,
        side=step.setup.side_name(bunker.side),
        points=points,
        attacker=step.setup.side_name(attacker),
    )


def opening_count(step: Step) -> None:
    for bunker in step.setup.bunkers:
        step.set_timer(BunkerCounted(f"{step.id}#bunker-{bunker.id}", bunker.id))


def final_count(step: Step) -> None:
    """Nothing is secret any longer, and prisoners who are still held count again."""
    secrets.reveal(step, step.field.hidden)
    times = step.setup.scoring.prisoners_times
    for side in step.setup.sides:
        if held := [man for man in troops.all_men(step.field) if man.fate == "prisoner" and man.side != side]:
            step.award(side, points := (times - 1) * sum(man.value for man in held))
            step.say("prisoners.final", side=step.setup.side_name(side), n=len(held), times=times, points=points)

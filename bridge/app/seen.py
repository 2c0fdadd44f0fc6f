"""The state that a command was made from, so that one which no longer fits is refused.

It is the match's number and how many facts it had, written "3.128". The boards add facts all the time, so a later one
is no reason to refuse unless it bears on the command: see `Command.is_overtaken_by`.
"""

from typing import NamedTuple, Self

from bridge.club import naming
from bridge.engine.events import dump_event
from bridge.engine.facts import Command
from bridge.errors import refusal
from bridge.rulesets import Match

SEEN_PATTERN = r"^-?[0-9]{1,12}\.[0-9]{1,12}$"


class Seen(NamedTuple):
    number: int
    facts: int

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*map(int, text.split(".")))

    def __str__(self) -> str:
        return f"{self.number}.{self.facts}"

    def require_fit(self, number: int, match: Match, command: Command, name_of: naming.Swap = str) -> None:
        """`name_of` is needed for any command that an amendment of a driver can overtake."""
        if number != self.number:
            raise refusal("earlier_match")
        if entry := match.overtaking(command, self.facts):
            raise refusal("overtaken", entry=naming.in_line(entry.says[0], name_of))


def is_retry(match: Match, entry_id: str, command: Command, at_ms: int | None = None) -> bool:
    """Whether the match has this very command already. Raises Refused if it has another under that id."""
    if (known := match.fact(entry_id)) is None:
        return False
    if dump_event(known.event) != dump_event(command) or at_ms not in (None, known.at_ms):
        raise refusal("id_in_use", id=entry_id)
    return True

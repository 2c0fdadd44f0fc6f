"""What a board needs to guess at its own hits: its table, its tally, and word of which hits that tally covers.

An `ack` goes out before its hit is scored, so it carries a `stamp` from a count that only rises. A `state` then says in
`covers` up to which stamp the board's hits are in it. The count follows bridge time, and so outlasts a restart.
"""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast
from zlib import crc32

from pydantic_core import to_json

from bridge.rulesets import Match
from bridge.rulesets.common.hit_table import Gun, HitTable
from bridge.rulesets.common.ruleset import VehicleRuleset
from bridge.rulesets.common.state import Vehicle
from bridge.wire.messages import MAX_TABLE_ID, Table

# The guns are looked over no oftener, so that a hit costs the same however many vehicles there are.
GUNS_EVERY_MS = 1_000
# A table goes in pieces about as long as a `state`, one at a time, so that a halt never waits long behind one.
PIECE_BYTES = 220


class Outlook(NamedTuple):
    """Its part of a board's `state`."""

    covers: int | None = None
    tally: tuple[int, ...] | None = None


NO_OUTLOOK = Outlook()


@dataclass
class _Board:
    covers: int
    unscored: list[tuple[int, str | None]] = field(default_factory=list)  # each stamp, and the entry that it awaits
    table: list[Table] = field(default_factory=list)  # in pieces
    made_from: tuple[Any, ...] = ()


class Guesses:
    def __init__(self, folder: str, started_ms: int) -> None:
        self.unanswered: set[str] = set()  # the boards that have a stamp which no state covers yet
        self._folder, self._stamp = folder, started_ms
        self._boards: dict[str, _Board] = {}
        self._guns: tuple[Gun, ...] = ()
        self._guns_ms = 0
        self._guns_of: object = None

    def stamp(self, board: str, entry_id: str | None, now_ms: int) -> int:
        """For the `ack` of a hit. `entry_id` is its own if the open match has yet to score it."""
        known, self._stamp = self._board(board), max(self._stamp + 1, now_ms)
        known.unscored.append((self._stamp, entry_id))
        self.unanswered.add(board)
        return self._stamp

    def outlook(self, match: Match, board: str, now_ms: int, *, halted: bool = False) -> Outlook:
        known, state = self._board(board), match.state
        while known.unscored and ((entry_id := known.unscored[0][1]) is None or match.knows(entry_id)):
            known.covers = known.unscored.pop(0)[0]
        if not known.unscored:
            self.unanswered.discard(board)
        vehicle = state.holder(board)
        if halted or not (state.in_play and vehicle and vehicle.status == "active") or vehicle.unlocked:
            return Outlook(known.covers)
        tally = cast(VehicleRuleset, match.ruleset).tally(state, vehicle)
        table = tally and self._table(match, known, vehicle, now_ms)
        return Outlook(known.covers, (table[0].id, *tally) if table and tally else None)

    def table(self, board: str, table_id: int) -> list[Table]:
        """The pieces of the one that a tally names."""
        return [piece for piece in self._board(board).table if piece.id == table_id]

    def keep_only(self, boards: Container[str]) -> None:
        self._boards = {name: one for name, one in self._boards.items() if name in boards or one.unscored}

    def _board(self, name: str) -> _Board:
        return self._boards.get(name) or self._boards.setdefault(name, _Board(self._stamp))

    def _table(self, match: Match, known: _Board, vehicle: Vehicle, now_ms: int) -> list[Table]:
        state, ruleset = match.state, cast(VehicleRuleset, match.ruleset)
        if state.codes is not self._guns_of or now_ms - self._guns_ms >= GUNS_EVERY_MS:
            guns, self._guns_of, self._guns_ms = ruleset.guns(state), state.codes, now_ms
            self._guns = self._guns if guns == self._guns else guns  # the same object is quick to compare
        if (made_from := (state.setup, vehicle.spec, self._guns)) != known.made_from:
            known.made_from, known.table = made_from, []
            if made := ruleset.hit_table(state, vehicle, self._guns):
                known.table = _in_pieces(made, board=vehicle.spec.board, folder=self._folder)
        return known.table


def _in_pieces(table: HitTable, **address: Any) -> list[Table]:
    fields, room = table.model_dump(exclude_defaults=True), 0
    pieces: list[dict[str, Any]] = []
    for name, value in fields.items():
        if (size := len(to_json({name: value}))) > room:
            pieces.append({})
            room = PIECE_BYTES
        pieces[-1][name], room = value, room - size
    table_id = crc32(to_json(fields)) % MAX_TABLE_ID + 1
    return [Table(id=table_id, piece=at, pieces=len(pieces), **address, **one) for at, one in enumerate(pieces)]

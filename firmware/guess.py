"""What the tank makes of its own hits, until the bridge has answered them. It errs only on the side of mercy.

A `state` that covers every hit so far gives the tally to start from. Each later hit is looked up in the table. A sure
one adds to `_least` and to `_most`, and a doubtful one only to `_most`. The limits follow from `_least`.

`_most` matters in a game where a wreck comes back. Once the tank may have been knocked out, the bridge may have it
back at full health `out_ms` later, so the guess ends then:

    hits              sure   doubtful   sure          with `out` 3, and `out_ms` 15 s
    _least, _most     1, 1   1, 2       2, 3          slowed; and from 15 s after the third hit, free
"""

import struct

from firmware import codes
from firmware.events import ZONES
from firmware.orders import Orders, number
from firmware.table import FREE, Row, Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.sensing import Hit
    from firmware.table import Limits

_MARGIN_MS = 50  # the bridge may place two hits this much nearer together, or further apart, than they were
_MOST_PIECES = 8
_MOST_RECENT = 12  # hits; any more within the table's times are a crowd
_ID, _DAMAGE, _BROKEN, _LIVES, _WAIT_MS, _MOVING = range(6)  # a tally's numbers
# The table's id, least and most damage, parts broken, lives, the wait, the time out; the two tracks; two sets of flags.
_LAYOUT = "<IIIHHIIBBBB"
_TURRET, _GUN = 1, 2
_GUESSING, _TRUSTED, _DEEMED_MOVING = 1, 2, 4


class Guess:
    """`changed` is set whenever `limits` or `packed` may give something new, and is for its reader to clear."""

    def __init__(self, table: Table | None, packed: bytes | None) -> None:
        self.table = table
        self.unstored_table: dict[str, Any] | None = None
        self.piece = 0  # how many of another table's have come
        self._pieces: dict[str, Any] = {}
        self.changed = self.awaits_answer = False
        self._rev: object = None
        self._offered: list[int] | None = None  # the latest state's tally
        self._covers = self._stamp = 0
        self._recent: list[tuple[int, int]] = []  # when each hit came, and who fired it
        self._start(None, 0)
        if packed:
            self._resume(packed)

    def _start(self, tally: list[int] | None, now_ms: int) -> None:
        self._id, self._least, self._broken, self._lives, self._wait_ms, moving = tally or [0] * 6
        self._most, self._base = self._least, (self._least, self._broken)
        self._is_deemed_moving, self._is_trusted = bool(moving), tally is not None
        self._is_guessing = self._is_surely_out = False
        self._limits: Limits = FREE
        self._ends_ms: int | None = None
        self._out_ms = self._deaf_until_ms = 0
        self._doubt_until_ms = now_ms + self._wait_ms + _MARGIN_MS if self._wait_ms else 0
        self._speed_of_last_life = 0  # the orders' speed, once the damage that caused it has gone
        self.changed = True

    def limits(self, orders: Orders) -> "Limits":
        left, right, turret, gun = self._limits
        if not (orders.left and orders.left == orders.right == self._speed_of_last_life):
            left, right = min(left, orders.left), min(right, orders.right)
        return left, right, turret and orders.turret, gun and orders.gun

    def lamp(self, orders: Orders) -> str:
        if not self._is_guessing or orders.lamp not in ("ok", "damaged"):
            return orders.lamp
        return "disabled" if not self._limits[3] else "damaged" if self._least or self._broken else "ok"

    def heeds(self, code: object) -> bool:
        """Whether a hit in this code needs the bridge's answer."""
        if code == "plain":
            return self.table is not None and self.table.row("plain") is not None
        return bool(self.table or self._offered or self._is_guessing)

    def hear_table(self, message: "dict[str, Any]") -> bool:
        """Takes a piece of one. Returns whether to ask for the next."""
        if message.get("id") != self._pieces.get("id"):
            self._pieces, self.piece = {}, 0
        if message.get("piece", 0) != self.piece or (self.table and message.get("id") == self.table.id):
            return False
        self._pieces.update(message)
        self.piece += 1
        if self.piece != message.get("pieces") and self.piece < _MOST_PIECES:
            return True
        fields, self._pieces, self.piece = self._pieces, {}, 0
        try:
            self.table, self.unstored_table = Table(fields), fields
        except ValueError:
            pass
        return False

    def hear_ack(self, stamp: object) -> None:
        if isinstance(stamp, int):
            self._stamp = max(self._stamp, stamp)

    def hear_state(self, state: "dict[str, Any]") -> None:
        """One that is being obeyed. If it does not cover the hits it frees nothing, unless no battle is on."""
        if state["rev"] == self._rev:
            return
        covers, tally = state.get("covers"), _tally(state.get("tally"))
        covers = covers if isinstance(covers, int) else 0
        if covers < self._covers:  # a spare computer, or a restored journal: its count may never reach the old stamp
            self._stamp = 0
        self._rev, self._offered, self._covers = state["rev"], tally, covers
        self.awaits_answer = self.changed = True
        if state.get("park") is True:
            self._start(None, 0)
        elif not self._is_guessing:
            self._limits = FREE
        if not (tally and self._follows_on(tally)):
            self._is_trusted = False

    def forget(self) -> None:
        """The tank has been freed by hand, or plays for another bridge."""
        self._rev, self._offered, self._covers, self._stamp = None, None, 0, 0
        self._start(None, 0)

    def settle(self, now_ms: int) -> None:
        """Call while it `awaits_answer`, once every hit has been acknowledged."""
        if self._rev is not None and self._covers >= self._stamp:
            self._start(self._offered, now_ms)
            self.awaits_answer = False

    def pass_time(self, now_ms: int) -> None:
        if self._ends_ms is None or now_ms < self._ends_ms:
            return
        table = self._table_in_force()
        self._is_trusted = table is not None and self._is_surely_out
        self._ends_ms, self._is_surely_out, self._limits, self.changed = None, False, FREE, True
        if table and self._is_trusted:
            self._speed_of_last_life = self._speed_of_last_life or table.limits(self._base[0], 0)[0]
            self._least = self._most = self._broken = 0

    def feel(self, hit: "Hit", moving: bool | None) -> None:
        at_ms = hit.at_ms
        if hit.stale and not (self.table and self.table.sun):
            return
        self.pass_time(at_ms)
        if self.heeds(hit.code):
            self.awaits_answer = self.changed = True
        if not (table := self._table_in_force()):
            self._is_trusted = False
            return
        fields = codes.meaning(hit.code, hit.payload)
        shooter = int(fields.get("shooter", 0))
        row, is_lawful = table.row(hit.code, shooter, fields.get("shell")), self._is_lawful(table, at_ms, shooter)
        if not row or self._least >= table.out:
            return
        if row.mends and self._least:
            self._least = max(self._least - row.mends, 0)
            self._limits = table.limits(self._least, self._broken)
        if at_ms >= self._deaf_until_ms:
            damage, breaks = self._effect(table, row, hit.zones, moving)
            is_sure = is_lawful and at_ms >= self._doubt_until_ms
            self._suffer(table, at_ms, damage * is_sure, max(damage, row.maybe), breaks * is_sure)

    def packed(self, orders: Orders) -> bytes:
        """With no guess it has the limits of the orders, which reach flash sooner this way than as a file."""
        left, right, turret, gun = self._limits if self._is_guessing else self.limits(orders)
        goes_on = self._is_trusted and self._ends_ms is None
        flags = self._is_guessing * _GUESSING | goes_on * _TRUSTED | self._is_deemed_moving * _DEEMED_MOVING
        tally = (self._id, self._least, self._most, self._broken, self._lives, self._wait_ms)
        out_ms = 0 if self._ends_ms is None else max(self._out_ms, 1)
        return struct.pack(_LAYOUT, *tally, out_ms, left, right, turret * _TURRET | gun * _GUN, flags)

    def _resume(self, packed: bytes) -> None:
        """The board cannot tell for how long it was off. So a wreck waits its whole time again."""
        table_id, least, most, broken, lives, wait_ms, out_ms, left, right, parts, flags = struct.unpack(
            _LAYOUT, packed
        )
        self._start([table_id, least, broken, lives, wait_ms, flags & _DEEMED_MOVING], 0)
        self._most, self._is_guessing, self._is_trusted = most, bool(flags & _GUESSING), bool(flags & _TRUSTED)
        self._limits = (left, right, bool(parts & _TURRET), bool(parts & _GUN))
        self._out_ms, self._ends_ms = out_ms, out_ms or None
        if table := self.table:  # it has forgotten who has just hit it
            self._doubt_until_ms = max(self._doubt_until_ms, table.gun_ms, table.crowd_ms, table.deaf_ms)

    def _table_in_force(self) -> Table | None:
        return self.table if self._is_trusted and self.table and self.table.id == self._id else None

    def _follows_on(self, tally: list[int]) -> bool:
        """Whether nothing but hits can have led to it from the tally that the guess began with."""
        is_no_better = tally[_DAMAGE] >= self._base[0] and not self._base[1] & ~tally[_BROKEN]
        return tally[_ID] == self._id and is_no_better and bool(tally[_MOVING]) == self._is_deemed_moving

    def _is_lawful(self, table: Table, at_ms: int, shooter: int) -> bool:
        """Unless its gun has fired too soon, or too many have. Each hit that names nobody may be another gun's."""
        is_lawful, others = True, set()
        for hit_ms, gun in self._recent:
            if shooter and gun == shooter:
                is_lawful = is_lawful and at_ms - hit_ms >= table.gun_ms + _MARGIN_MS
            elif at_ms - hit_ms <= table.crowd_ms + _MARGIN_MS:
                others.add(gun or -hit_ms)
        if len(self._recent) == _MOST_RECENT:
            forgotten_ms = self._recent.pop(0)[0]
            is_lawful = is_lawful and at_ms - forgotten_ms >= max(table.gun_ms, table.crowd_ms) + _MARGIN_MS
        self._recent.append((at_ms, shooter))
        return is_lawful and not 0 < table.crowd <= len(others)

    def _effect(self, table: Table, row: Row, zones: list[str], moving: bool | None) -> tuple[int, int]:
        """The damage and the parts, where no die decides them."""
        if len(row.damage) == 1:
            return row.damage[0], row.breaks[0]
        zone = ZONES.index(zones[0])
        may_dodge = (moving or self._is_deemed_moving) and table.dodges >> zone & 1 and not self._broken & table.steady
        return (0, 0) if may_dodge or len(set(zones)) > 1 else (row.damage[zone], row.breaks[zone])

    def _suffer(self, table: Table, at_ms: int, least: int, most: int, breaks: int) -> None:
        whole = breaks & ~self._broken
        self._least, self._most = min(self._least + least, table.out), min(self._most + most, table.out)
        self._broken |= whole & -whole  # the first that is still whole
        if least or breaks:
            self._is_guessing, self._limits = True, table.limits(self._least, self._broken)
            self._deaf_until_ms = at_ms + table.deaf_ms - _MARGIN_MS
        if most and table.deaf_ms:
            self._doubt_until_ms = max(self._doubt_until_ms, at_ms + table.deaf_ms + _MARGIN_MS)
        if self._most < table.out or table.out_ms is None or self._lives == 1 or self._ends_ms is not None:
            return
        self._out_ms, self._ends_ms = table.out_ms, at_ms + table.out_ms - _MARGIN_MS
        self._is_surely_out = self._least >= table.out
        if self._is_surely_out:
            safe_until_ms = at_ms + max(table.out_ms + table.safe_ms, table.deaf_ms)
            self._deaf_until_ms, self._doubt_until_ms = safe_until_ms - _MARGIN_MS, safe_until_ms + _MARGIN_MS
            self._lives, self._wait_ms = max(self._lives - 1, 0), table.safe_ms


def _tally(given: object) -> list[int] | None:
    if not isinstance(given, list) or len(given) <= _MOVING:
        return None
    try:
        return [number(one, 0xFFFF) if at in (_BROKEN, _LIVES) else number(one) for at, one in enumerate(given[:6])]
    except ValueError:
        return None

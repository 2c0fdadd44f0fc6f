"""The checks of how a board takes a `state`.

A model may be attached, and its board may be faulty. So every state here, even one that must be ignored, has the
tracks, the turret and the gun off. Only `rev` shows what the board made of it.
"""

import json
from typing import Any

from bridge.probe.bench import Bench, CutShort, Steps
from bridge.wire.framing import MAX_PAYLOAD_BYTES
from bridge.wire.messages import BoardState, encode

CHECKS = ("state", "long state", "other board", "bad CRC", "STOP", "stale state")
# The probe's folder and its stop. A bridge's names are hex, so one that a killed probe leaves is known for what it is.
NAME = "probe"
# As long as a bridge's `rev`, to find a type that is too small for one, and far from any that a bridge is at.
LEAST_REV, REV_LEAP = 1_000_000_000, 100_000
# Each `rev` is 1 past a multiple of this. A float rounds it to a multiple, and a bridge jumps to just above it.
REV_STEP = 16
JUMPED = range(2, 8)
REPEAT_MS = 1_000
ANSWER_MS = 5_000
# A board that is not tied changes folder once its own bridge has been silent for 7 s.
FIRST_ANSWER_MS = 9_000
HELD = {"left": 0, "right": 0, "turret": False, "gun": False, "lamp": "disabled"}
FREE = {"left": 100, "right": 100, "turret": True, "gun": True, "lamp": "ok"}
UNBOUND = {"code": None, "ammo": None, "reload_ms": 5000, "cutoff_mv": 0, "cutoff_ms": 0, "park": True}
TIED = "it is tied to a match of the data folder {folder}: end that match with the board on, or use --take-over"


class States:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._witness = bench, bench.witness
        self._home: str | None = None  # the folder that the board played for
        self._folder: str | None = None
        self._first_rev = self._rev = 0
        self._is_held = self._sent_stop = False

    @property
    def is_outbid(self) -> bool:
        """Whether a bridge, on some other link, has jumped past the probe."""
        rev = self._witness.status.rev if self._witness.status else None
        return bool(self._is_held and rev and rev > self._first_rev and rev % REV_STEP in JUMPED)

    def take_hold(self) -> Steps[bool]:
        """The first state. Returns whether it was confirmed, and raises CutShort for a board that is tied."""
        bench, status = self._bench, self._witness.status
        assert status
        # A board with no folder is given none, so that it never comes to play for the probe.
        self._home, self._folder = status.folder, status.folder and NAME
        self._first_rev = self._rev = (max(status.rev or 0, LEAST_REV) + REV_LEAP) // REV_STEP * REV_STEP + 1
        self._is_held = self._home in (None, NAME)
        state = self._next(take=self._home if bench.options.take_over else None)
        if (yield from self._confirmed(state, within_ms=FIRST_ANSWER_MS)):
            self._is_held = True
            bench.passes("state", "its `rev` came back")
            return True
        status = self._witness.statuses[-1].message
        self._is_held |= status.folder == NAME
        if not self._is_held:
            elsewhere = f"it stays with the data folder {self._home}: stop that bridge, or use --take-over"
            raise CutShort(TIED.format(folder=self._home) if status.tied else elsewhere)
        if status.rev is None:
            bench.fails("state", "`status` has no `rev`: give that of the last `state`, or no STOP is shown as obeyed")
        else:
            fix = f"keep it in 32 bits, and read lines of {MAX_PAYLOAD_BYTES:,} bytes, whatever fields they have"
            bench.fails("state", f"`rev` {state.rev} was sent, and {status.rev} came back: {fix}")
        bench.skips(CHECKS, "it confirms no `state`")
        return False

    def examine(self) -> Steps[None]:
        bench = self._bench
        state = self._next()
        if (yield from self._confirmed(state, _lengthened(state), f"of {MAX_PAYLOAD_BYTES:,} bytes")):
            bench.passes("long state", f"it takes {MAX_PAYLOAD_BYTES:,} bytes, and a field that it does not know")
        else:
            fix = "make room for that many, in an MQTT library too, and ignore unknown fields"
            bench.fails("long state", f"one of {MAX_PAYLOAD_BYTES:,} bytes was not confirmed: {fix}")
        state = self._next(board=_name_like(bench.board))
        yield from self._must_ignore("other board", state, f"for {state.board}", "compare all of `board` with its name")
        if bench.options.serial:
            state = self._next()
            # The line ends here, with a wrong CRC. The link's own CRC then makes a stray line.
            garbled = encode(state) + b"*00000000\n"
            yield from self._must_ignore("bad CRC", state, "with a wrong CRC", "check each line's CRC", garbled)
        yield from self._stop()

    def leave(self, *, free: bool) -> Steps[list[str]]:
        """Releases the probe's stop, and hands the board back. Returns what its owner must know."""
        bench, witness = self._bench, self._witness
        if not (witness.status and (self._is_held or witness.status.folder == NAME == self._folder)):
            return []
        is_released = True
        if self._sent_stop or witness.status.halt:
            state = self._next(release=witness.status.halt or NAME)
            is_released = (yield from self._confirmed(state)) and not self._is_stopped()
        last = self._next(folder=self._home, **(FREE if free and is_released else {}))
        if self._home != self._folder:
            last = last.model_copy(update={"take": NAME})
        is_confirmed = yield from self._confirmed(last)
        status, told = witness.statuses[-1].message, []
        if not is_released:
            told.append(f"{bench.board} MAY STILL BE UNDER A STOP: probe it again, or release it at a bridge.")
        elif last.left:
            told.append(f"{bench.board} {'is' if is_confirmed else 'was told that it is'} free to drive and fire.")
        else:
            held = f"{bench.board} {'is' if is_confirmed else 'may be'} left with its tracks, turret and gun off"
            told.append(f"{held}, so that nothing moves by itself. The next bridge frees it, and so does --free.")
        if status.folder == NAME:
            told.append("It plays for the probe's folder, until it meets a bridge or is taken over there.")
        elif self._home:
            told.append(f"It plays for the data folder {status.folder}, as before.")
        return told

    def _stop(self) -> Steps[None]:
        bench, began_ms = self._bench, self._bench.now_ms
        stop, self._sent_stop = self._next(lamp="halt", halt=NAME), True
        if not (yield from self._confirmed(stop, how="with a STOP")):
            bench.fails("STOP", "it was not confirmed: apply a `state` whose `lamp` is `halt` like any other")
            bench.skips(CHECKS, "the STOP was not confirmed")
            return
        took_ms, name = bench.now_ms - began_ms, self._witness.statuses[-1].message.halt
        stale = stop.model_copy(update={"rev": stop.rev - 2, "lamp": "ok", "halt": None, "release": name or NAME})
        fix = "ignore a `rev` lower than the one held, or a delayed message ends a STOP"
        yield from self._must_ignore("stale state", stale, "that is stale", fix)
        if name and not self._is_stopped():
            bench.fails("stale state", f"it ended the STOP: {fix}")
        elif name and (yield from self._confirmed(self._next(), how="with no `release`")) and not self._is_stopped():
            bench.fails("STOP", "it ended with no `release`: a board that names its stop keeps it until then")
            return
        bench.passes("STOP", f"confirmed in {took_ms:,} ms")

    def _is_stopped(self) -> bool:
        return bool(self._witness.statuses[-1].message.halt)

    def _next(self, **fields: Any) -> BoardState:
        self._rev += REV_STEP
        address = {"board": self._bench.board, "folder": self._folder, "rev": self._rev}
        return BoardState.model_validate(address | UNBOUND | HELD | fields)

    def _send(self, state: BoardState, payload: bytes | None, how: str) -> None:
        names = "".join(f" {name}={value}" for name in ("folder", "release", "take") if (value := getattr(state, name)))
        summary = f"state rev={state.rev} left={state.left} right={state.right} lamp={state.lamp}{names}"
        self._bench.send(payload or encode(state), f"{summary} ({how})" if how else summary)

    def _confirmed(
        self, state: BoardState, payload: bytes | None = None, how: str = "", within_ms: int = ANSWER_MS
    ) -> Steps[bool]:
        statuses = self._witness.statuses
        for _ in range(within_ms // REPEAT_MS):
            self._send(state, payload, how)
            if (yield from self._bench.until(lambda: statuses[-1].message.rev == state.rev, REPEAT_MS)):
                return True
            if statuses[-1].message.tied and not (self._is_held or state.take):
                break
        return False

    def _next_status(self) -> Steps[bool]:
        count = len(self._witness.statuses)
        return (yield from self._bench.until(lambda: len(self._witness.statuses) > count, ANSWER_MS))

    def _must_ignore(self, check: str, state: BoardState, how: str, fix: str, raw: bytes | None = None) -> Steps[None]:
        statuses, before = self._witness.statuses, len(self._witness.statuses)
        for _ in range(2):  # the first `status` may have crossed it, and a link may lose one
            self._send(state, raw, how)
            if not (yield from self._next_status()):
                self._bench.skips((check,), "no `status` came")
                return
        if any(heard.message.rev == state.rev for heard in statuses[before:]):
            self._bench.fails(check, f"it obeyed a `state` {how}: {fix}")
        else:
            self._bench.passes(check, f"it ignored a `state` {how}")


def _lengthened(state: BoardState) -> bytes:
    """With the unknown field first, so that a line that is cut short loses its `rev`."""
    fields = {"unknown": ""} | json.loads(encode(state))
    spare = MAX_PAYLOAD_BYTES - len(json.dumps(fields, separators=(",", ":")))
    return json.dumps(fields | {"unknown": "x" * spare}, separators=(",", ":")).encode()


def _name_like(board: str) -> str:
    """It starts as the board's does, which fools `strstr`. No board can have it, so none is held by it."""
    return f"{board}.2"

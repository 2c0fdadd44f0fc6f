"""All that has been heard from the board under the probe. Each message is shown as it was understood."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Generic, NamedTuple, TypeVar

from pydantic_core import from_json

from bridge.boards.battery import UNPLUGGED_MV
from bridge.schema import quote
from bridge.wire.habits import as_json
from bridge.wire.messages import BadBody, BadFrame, Overheard, Report, Status, Uplink, parse_uplink
from bridge.wire.remarks import Remark, explain_noise, wrong_topic

# A board that holds an event resends it within this time, and a bridge shows itself.
LISTEN_MS = 5_000
MAX_SHOWN_CHARS = 200
NEAR_ENOUGH = 0.8
Message = TypeVar("Message", bound=Uplink)


class Heard(NamedTuple, Generic[Message]):
    at_ms: int
    message: Message


class Witness:
    """Time is 0 when the probe begins. With no `board`, it follows the first that speaks."""

    def __init__(self, board: str | None, show: Callable[[str], None]) -> None:
        self.board = board
        self.others: set[str] = set()
        self.first_ms: int | None = None  # of anything that may be the board's, good or bad
        self.good = 0
        self.statuses: list[Heard[Status]] = []
        self.events: dict[str, list[Heard[Report]]] = {}  # each copy, by id
        self.remarks: dict[tuple[str, str], Remark] = {}  # the first of each outcome and cause
        self.counts: Counter[tuple[str, str]] = Counter()
        self.hears_a_bridge = False
        self._show = show
        self._sent: set[bytes] = set()

    @property
    def status(self) -> Status | None:
        return self.statuses[-1].message if self.statuses else None

    def hear(self, payload: bytes, topic_board: str | None, now_ms: int) -> Uplink | None:
        """The message, if it is the board's and could be read."""
        try:
            message = parse_uplink(payload)
        except Overheard:
            self.hears_a_bridge |= payload not in self._sent  # a line may echo
            self._line(now_ms, "board", f"a bridge's message: {_printable(payload)}")
            return None
        except BadFrame as error:
            if not self._is_another(topic_board or error.board):
                self._refuse(payload, error.remarks, now_ms)
            return None
        if self._is_another(topic_board or message.board):
            return None
        if topic_board and topic_board != message.board:
            self._refuse(payload, (wrong_topic(topic_board, message.board),), now_ms)
            return None
        self._take(message, payload, now_ms)
        return message

    def noise(self, raw: bytes, reason: str, now_ms: int) -> None:
        remark = explain_noise(raw, reason)
        if remark is None or raw in self._sent:
            self._line(now_ms, "board", f"text, skipped: {_printable(raw)}")
        elif self.first_ms is None and not raw.startswith(b"{"):  # the port was opened in the middle of it
            self._line(now_ms, "board", f"half a line, skipped: {_printable(raw)}")
            self.first_ms = now_ms
        else:
            self._refuse(raw, (remark,), now_ms)

    def sent(self, payload: bytes, summary: str, now_ms: int) -> None:
        self._sent.add(payload.strip())
        self._line(now_ms, "probe", summary)

    def ask(self, text: str) -> None:
        self._show(f"\n>>> {text}\n")

    def is_stored(self, event_id: str) -> bool:
        """Whether it may have happened before the probe began, and so belong to a match."""
        copies = self.events[event_id]
        first = copies[0].message
        reports = [(at_ms, one) for at_ms, one in copies if not isinstance(one, BadBody)]
        if any(one.old for _, one in reports):
            return True
        # A message may have waited in a buffer, so each of these is the latest that it can have happened.
        latest_ms = [at_ms - one.age for at_ms, one in reports if one.age is not None]
        if first.ms is not None:
            latest_ms += [at_ms - one.ms + first.ms for at_ms, one in self.statuses if one.boot == first.boot]
        if latest_ms:
            return min(latest_ms) < 0
        is_of_another_boot = self.status is not None and self.status.boot != first.boot
        return is_of_another_boot or copies[0].at_ms < (self.first_ms or 0) + LISTEN_MS

    def _is_another(self, board: str | None) -> bool:
        if board is None or self.board in (None, board):
            return False
        self.others.add(board)
        return True

    def _take(self, message: Uplink, payload: bytes, now_ms: int) -> None:
        self.board, self.good = message.board, self.good + 1
        if isinstance(message, Status):
            self.statuses.append(Heard(now_ms, message))
        else:
            self.events.setdefault(message.id, []).append(Heard(now_ms, message))
        if isinstance(message, BadBody):
            self._refuse(payload, message.remarks, now_ms)
            return
        fields = {name: getattr(message, name) for name in type(message).model_fields}
        told = [name for name in fields if name in message.model_fields_set and name not in ("v", "type")]
        text = " ".join(f"{name}={_plain(fields[name])}" for name in told if fields[name] is not None)
        self._line(now_ms, "board", f"{message.type} {text}")
        for remark in (*message.remarks, *_oddities(message, payload)):
            if self._note(remark, now_ms):
                self._explain(remark)

    def _refuse(self, raw: bytes, remarks: tuple[Remark, ...], now_ms: int) -> None:
        self._line(now_ms, "board", f"REFUSED {_printable(raw)}")
        for remark in remarks:
            self._note(remark, now_ms)
            self._explain(remark)

    def _note(self, remark: Remark, now_ms: int) -> bool:
        """Returns whether its cause is new."""
        self.first_ms = now_ms if self.first_ms is None else self.first_ms
        key = remark.outcome, remark.cause
        self.remarks.setdefault(key, remark)
        self.counts[key] += 1
        return self.counts[key] == 1

    def _explain(self, remark: Remark) -> None:
        self._show(f"{'':15}{'dropped: ' if remark.outcome == 'dropped' else ''}{remark.text}")

    def _line(self, now_ms: int, speaker: str, text: str) -> None:
        if self.first_ms is None and self.good:
            self.first_ms = now_ms
        self._show(f"{now_ms / 1000:6.2f} {speaker}:  {text}")


def _oddities(message: Uplink, payload: bytes) -> Iterator[Remark]:
    """What the daemon passes over, since a sound board may send it too."""
    known, sent = type(message).model_fields.keys(), from_json(as_json(payload))
    for name in sorted(sent.keys() - known):
        if meant := get_close_matches(name.strip().lower(), known - sent.keys(), n=1, cutoff=NEAR_ENOUGH):
            yield Remark("dropped", f"unknown.{name}", f"unknown field {quote(name)}: did you mean {meant[0]!r}?")
        else:
            yield Remark("taken", f"unknown.{name}", f"unknown field {quote(name)} is ignored")
    if isinstance(message, Status) and message.mv is not None and message.mv < UNPLUGGED_MV:
        text = f"mv: {message.mv} millivolts is an unplugged pack, which stops a tank: with none measured, leave it out"
        yield Remark("taken", "unplugged", text)


def _plain(value: object) -> str:
    return value if isinstance(value, str) and value.isalnum() else json.dumps(value, separators=(",", ":"))


def _printable(raw: bytes) -> str:
    """A board's bytes must not steer the terminal."""
    text = "".join(chr(byte) if 32 <= byte < 127 else f"\\x{byte:02x}" for byte in raw[:MAX_SHOWN_CHARS])
    return text + ("..." if len(raw) > MAX_SHOWN_CHARS else "")

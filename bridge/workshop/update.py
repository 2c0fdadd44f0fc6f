"""The bridge's half of one board's update over Wi-Fi, with time as an argument. docs/protocol.md has the messages."""

import hmac
import json
from base64 import b64decode, b64encode
from collections.abc import Generator
from contextlib import suppress
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from bridge.errors import BadInput, Explained
from bridge.i18n import Line, line
from bridge.wire.messages import Count, Status, Tag
from bridge.workshop.changes import Change, differences, stamped
from bridge.workshop.image import Firmware

UPDATE = b'{"v":1,"type":"update",'
TAG_BYTES = 16
PIECE_BYTES = 600
SUMMONS_FOR_MS = 8000  # by the board's clock

Stage = Literal["calling", "sending", "trying", "restarting", "done", "failed"]
# How long a board may give no sign. Each is longer than the board itself waits before it goes back to playing.
PATIENCE_MS: dict[Stage, int] = {"calling": 150_000, "sending": 75_000, "trying": 240_000, "restarting": 150_000}


class Hello(BaseModel):
    """From a board that has waited a second for its next step."""

    stage: Literal["ready", "trial"]
    boot: Tag
    n: Count


class Answer(BaseModel):
    sealed: Annotated[str, Field(max_length=1024)]


class Seal:
    """Each message is signed, and masked by a stream that its signature starts. So a resend is the same bytes."""

    def __init__(self, key: str) -> None:
        self._key = key.encode()

    def summons(self, status: Status) -> bytes:
        return _message(ms=status.ms, proof=self._tag(f"summons {status.boot} {status.ms}".encode()).hex())

    def step(self, hello: Hello, number: int, step: bytes) -> tuple[bytes, bytes]:
        """The message, and the tag that its answer is tied to."""
        tag = self._tag(f"step {hello.stage} {hello.boot} {number} ".encode() + step)
        return _message(sealed=b64encode(tag + self._masked(tag, step)).decode()), tag

    def dismissal(self, hello: Hello) -> bytes:
        return self.step(hello, hello.n, b"quit")[0]

    def opened(self, answer: Answer, step_tag: bytes) -> bytes | None:
        with suppress(ValueError):
            sealed = b64decode(answer.sealed)
            tag, plain = sealed[:TAG_BYTES], self._masked(sealed[:TAG_BYTES], sealed[TAG_BYTES:])
            if hmac.compare_digest(tag, self._tag(b"answer " + step_tag + plain)):
                return plain
        return None

    def _tag(self, message: bytes) -> bytes:
        return hmac.digest(self._key, message, sha256)[:TAG_BYTES]

    def _masked(self, tag: bytes, data: bytes) -> bytes:
        starts = range(0, len(data), sha256().digest_size)
        stream = b"".join(hmac.digest(self._key, b"stream " + tag + start.to_bytes(2), sha256) for start in starts)
        return bytes(one ^ other for one, other in zip(data, stream, strict=False))


def parse(payload: bytes) -> Hello | Answer | None:
    for model in (Answer, Hello):
        with suppress(ValidationError):
            return model.model_validate_json(payload)
    return None


class _Failure(Exception):
    def __init__(self, problem: Line) -> None:
        self.problem = problem


class Update:
    """`see` and `hear` return what to send to the board, if anything. The board's hellos bring about each resend."""

    def __init__(self, key: str, firmware: Firmware, change: Change, status: Status, now_ms: int) -> None:
        self.stage: Stage = "calling"
        self.percent = 0
        self.changes: list[str] = []
        self.problem: Line | None = None
        self._seal, self._firmware, self._change = Seal(key), firmware, change
        self._first = status  # of the boot that is called away
        self._summoned_ms: int | None = None
        self._sign_ms = now_ms
        self._stamp = status.flashed
        self._hello: Hello | None = None
        self._steps = self._script()
        self._number, self._step, self._step_tag = 0, b"", b""

    @property
    def is_over(self) -> bool:
        return self.stage in ("done", "failed")

    def see(self, status: Status, now_ms: int) -> bytes | None:
        """Call it often, with the board's latest `status`."""
        if self.is_over:
            return None
        if status.boot != self._first.boot:
            if self.stage == "restarting" and status.flashed == self._stamp:
                self.stage = "done"
            else:
                self.fail(line("update.not_up" if self.stage == "trying" else "update.restarted"))
        elif now_ms - self._sign_ms > PATIENCE_MS[self.stage]:
            self.fail(line("update.lost"))
        elif self.stage == "calling" and status.ms - self._first.ms > SUMMONS_FOR_MS:
            self.fail(line("update.ignored"))
        elif self.stage == "calling" and status.ms != self._summoned_ms:
            self._summoned_ms = status.ms
            return self._seal.summons(status)
        return None

    def hear(self, message: Hello | Answer, now_ms: int) -> bytes | None:
        if isinstance(message, Answer):
            answer = self._seal.opened(message, self._step_tag) if self.stage == "sending" else None
            return None if answer is None else self._next_step(answer, now_ms)
        if self.stage == "calling" and message.stage == "ready":
            self.stage, self._hello, self._number = "sending", message, message.n - 1
            return self._next_step(None, now_ms)
        if self.stage == "trying" and message.stage == "trial":
            self.stage, self._hello, self._number = "restarting", message, message.n - 1
            return self._sealed(b"keep", now_ms)
        if not self.is_over and self._hello and message.boot == self._hello.boot:
            return self._step
        return self._seal.dismissal(message)

    def fail(self, problem: Line) -> None:
        self.stage, self.problem = "failed", problem

    def _next_step(self, answer: bytes | None, now_ms: int) -> bytes:
        try:
            if answer == b"!":
                raise _Failure(line("update.flash"))
            return self._sealed(next(self._steps) if answer is None else self._steps.send(answer), now_ms)
        except _Failure as failure:
            self.fail(failure.problem)
            return self._sealed(b"quit", now_ms)

    def _sealed(self, step: bytes, now_ms: int) -> bytes:
        assert self._hello
        self._number, self._sign_ms = self._number + 1, now_ms
        self._step, self._step_tag = self._seal.step(self._hello, self._number, step)
        return self._step

    def _script(self) -> Generator[bytes, bytes, None]:
        """Yields each step, and is sent its answer. The last step has none."""
        stored = b""
        while piece := (yield f"read {len(stored)}".encode()):
            stored += piece
        before, joined = json.loads(stored), json.loads((yield b"network"))
        try:
            after = self._change.made_to(before, joined)
        except BadInput as error:
            (problem,) = error.problems
            assert isinstance(problem, Explained)
            raise _Failure(problem.line) from None
        self.changes = differences(before, after)
        if self._first.fw != self._firmware.version:
            self.changes.insert(0, f"firmware: {self._first.fw} -> {self._firmware.version}")
        if not self.changes:
            self.stage, self.percent = "restarting", 100
            yield b"quit"
        after = stamped(after)
        yield from self._delivery(self._firmware.update(after))
        self.stage, self._stamp = "trying", after["flashed"]
        yield b"try"

    def _delivery(self, files: dict[str, bytes]) -> Generator[bytes, bytes, None]:
        yield b"clear"
        yield b"folder"
        for folder in sorted({str(PurePosixPath(name).parent) for name in files} - {"."}):
            yield f"folder {folder}".encode()
        for count, (name, data) in enumerate(files.items(), 1):
            named = f"{name} {sha256(data).hexdigest()}".encode()
            if (yield b"copy " + named) != b"yes":
                for start in range(0, len(data), PIECE_BYTES):
                    yield b"add\n" + data[start : start + PIECE_BYTES]
                if (yield b"save " + named) != b"yes":
                    raise _Failure(line("update.flash"))
            self.percent = 100 * count // len(files)


def _message(**fields: object) -> bytes:
    return UPDATE + json.dumps(fields, separators=(",", ":")).encode()[1:]

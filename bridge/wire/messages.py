"""The messages of wire protocol version 1. Unknown fields are ignored, so that a newer board still plays."""

import json
import re
from typing import Annotated, Any, ClassVar, Literal, cast

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import from_json, to_json

from bridge.rulesets.common.hit_table import HitTable
from bridge.rulesets.common.terms import BOARD_PATTERN, Calibre, Shell, Zone
from bridge.schema import fold, problems, quote, unknown
from bridge.wire.framing import MAX_PAYLOAD_BYTES
from bridge.wire.habits import as_json, meaning
from bridge.wire.remarks import TOO_LONG, Outcome, Remark, refused

VERSION = 1
MAX_COUNT = 2**53 - 1  # the largest whole number that every JSON reader keeps exact
MAX_TABLE_ID = 999_999_999  # so that it fits 30 bits

Count = Annotated[int, Field(ge=0, le=MAX_COUNT)]
Tag = Annotated[str, Field(pattern=r"^[a-z0-9_-]{1,16}$")]
# A board that names a stop gets that name back as it spelt it.
StopName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,16}$")]
ShotCounter = Annotated[int, Field(ge=0, le=15)]
Code = Literal[
    "native",
    "milestag2",
    "tamiya",
    "tamiya_2shot",
    "tamiya_35",
    "henglong",
    "taigen",
    "fov",
    "vstank",
    "plain",
    "repair",
]


class Detail:
    """Marks a field that is dropped if it is odd. Its board is still alive, and the rest of its message matters."""


class BadFrame(Exception):
    """A message without a readable identity. It cannot be acknowledged. `board` is its sender, if that can be read."""

    def __init__(self, *remarks: Remark, board: str | None = None) -> None:
        super().__init__("; ".join(remark.text for remark in remarks))
        self.remarks, self.board = remarks, board


class Overheard(BadFrame):
    """A bridge's own message, as a shared radio channel carries it to every other."""

    def __init__(self, folder: object, *, is_state: bool) -> None:
        super().__init__(refused("overheard", "this is a bridge's message to a board"))
        self.folder, self.is_state = folder, is_state


class _Uplink(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)

    # These two are not on the wire. Only a message that was not well formed has its own.
    remarks: ClassVar[tuple[Remark, ...]] = ()
    boot_as_sent: ClassVar[object] = None

    v: Annotated[int, Field(ge=VERSION, le=VERSION)]
    board: Annotated[str, Field(pattern=BOARD_PATTERN)]
    boot: Tag
    folder: Annotated[Tag | None, Detail] = Field(None, description="The data folder that it plays for.")
    sim: Annotated[bool | None, Detail] = Field(None, description="It is simulated.")


class Status(_Uplink):
    """A board's heartbeat, sent each second."""

    type: Literal["status"]
    ms: Count
    mv: Annotated[Annotated[int, Field(ge=0, le=1_000_000)] | None, Detail] = None
    rev: Annotated[Count | None, Detail] = None
    fw: Annotated[Annotated[str, Field(max_length=64)] | None, Detail] = None
    flashed: Annotated[Tag | None, Detail] = Field(None, description="Changes with each flashing or update.")
    zones: Annotated[list[Zone] | None, Detail] = None
    rssi: Annotated[Annotated[int, Field(ge=-255, le=255)] | None, Detail] = None
    drive: Annotated[Literal["tracks", "mixed", "switch", "none"] | None, Detail] = None
    wifi: Annotated[str | None, Detail] = Field(None, description="Why its Wi-Fi is down.")
    dropped: Annotated[Count | None, Detail] = None
    freed: Annotated[bool | None, Detail] = None
    halt: Annotated[StopName | None, Detail] = Field(None, description="The name of the stop that it is under.")
    unkept: Annotated[bool | None, Detail] = Field(None, description="That stop would not outlast a power cut yet.")
    tied: Annotated[bool | None, Detail] = Field(None, description="It leaves its folder only if it is taken over.")
    rival: Annotated[bool | None, Detail] = Field(None, description="It hears two bridges.")
    table: Annotated[Count | None, Detail] = Field(None, description="The `id` of the table that it holds, or 0.")
    piece: Annotated[Count | None, Detail] = Field(None, description="How many pieces of another have come.")


class _Identified(_Uplink):
    seq: Count

    @property
    def id(self) -> str:
        return f"{self.board}/{self.boot}/{self.seq}"


class _Report(_Identified):
    ms: Count
    age: Count | None = None
    old: bool = False
    shot: ShotCounter | None = None
    shell: Shell | None = None


class HitReport(_Report):
    """Light on a sensor. Resent until acknowledged."""

    type: Literal["hit"]
    zone: Zone
    zones: Annotated[list[Zone] | None, Detail] = Field(None, description="Every zone that this one shot lit.")
    code: Code | None = None
    shooter: Annotated[int, Field(ge=1, le=127)] | None = None
    calibre: Calibre | None = None
    moving: bool | None = None
    guess: Annotated[bool | None, Detail] = Field(None, description="Its `ack` should have a `stamp`.")


class ShotReport(_Report):
    """The board's own gun fired. Resent until acknowledged."""

    type: Literal["shot"]
    code: Annotated[Code | list[Code] | None, Detail] = Field(None, description="What the gun sent.")


class BadBody(_Identified):
    """An event with a readable identity and a bad body. It is logged and acknowledged, or it would come for ever."""

    ms: Annotated[Count | None, Detail] = None
    problem: str


Report = HitReport | ShotReport | BadBody
Uplink = Status | Report
UPLINK: TypeAdapter[Status | HitReport | ShotReport] = TypeAdapter(
    Annotated[Status | HitReport | ShotReport, Field(discriminator="type")]
)
KINDS: dict[str, type[_Uplink]] = {"status": Status, "hit": HitReport, "shot": ShotReport}
MAX_CAUSES = 3
# Where pydantic's own words would not tell a maker what to do.
FIXES = {
    "v": "send 1",
    "board": "use 1 to 32 of a-z in lower case, 0-9, '_' and '-'",
    "boot": "use 1 to 16 of a-z, 0-9, '_' and '-', such as a random number in hex",
    "ms": "send the milliseconds since power-up, unsigned, as %lu prints them",
    "shot": "send the gun's counter modulo 16",
}


def parse_uplink(payload: bytes) -> Uplink:
    """Raises BadFrame."""
    if len(payload) > MAX_PAYLOAD_BYTES:
        raise BadFrame(TOO_LONG)
    try:
        return UPLINK.validate_json(payload)
    except ValidationError:
        return _make_out(_fields_of(payload))


def _fields_of(payload: bytes) -> dict[str, Any]:
    try:
        data = from_json(as_json(payload))
    except ValueError as error:
        fix = "use double quotes, true and false, no 0 before a number and no comma before }"
        if re.search(rb"}\*[0-9a-fA-F]+\s*$", payload):
            fix = "a CRC belongs on a serial line only, and once"
        raise BadFrame(refused("json", f"a message is not JSON ({error}): {fix}")) from None
    if not isinstance(data, dict):
        raise BadFrame(refused("json", "a message is not a JSON object: send each by itself, from { to }"))
    return {name: value for name, value in data.items() if value is not None}


def _make_out(data: dict[str, Any]) -> Uplink:
    kind = fold(data.get("type"))
    if kind in ("state", "ack", "table"):
        raise Overheard(data.get("folder"), is_state=kind == "state")
    if isinstance(kind, str) and kind in KINDS:
        message, remarks = _mended(KINDS[kind], data, kind)
    else:
        message, remarks = None, [refused("type", f"type: {unknown('value', data.get('type'), KINDS)}")]
    causes = [remark for remark in remarks if remark.outcome == "refused"][:MAX_CAUSES]
    if message is None and kind != "status":
        message, _ = _mended(BadBody, data | {"problem": "; ".join(cause.text for cause in causes)}, "event")
    if message is None:
        board = data.get("board")
        raise BadFrame(*causes, board=board if isinstance(board, str) and re.fullmatch(BOARD_PATTERN, board) else None)
    as_sent = data["boot"] if data["boot"] != message.boot else None
    return cast(Uplink, message.model_copy(update={"remarks": tuple(causes or remarks), "boot_as_sent": as_sent}))


def _mended(model: type[_Uplink], sent: dict[str, Any], kind: str) -> tuple[_Uplink | None, list[Remark]]:
    """The message, unless a field that it needs has no plain meaning; and a remark on each odd field."""
    data = dict(sent)
    remarks: dict[str, Remark] = {}
    while True:
        try:
            return model.model_validate(data), list(remarks.values())
        except ValidationError as error:
            odd = zip(error.errors(), problems(error), strict=False)
        before = dict(data)
        # A union gives an error for each of its branches, and a list for each item. The first will do.
        for name, (detail, problem) in {str(one[0]["loc"][0]): one for one in reversed(list(odd))}.items():
            outcome, text = _mend(data, name, model.model_fields[name], detail["type"], problem.text)
            if outcome == "taken":
                text = f"{_shown(sent[name])} is read as {_shown(data[name]) if name in data else 'left out'}"
            remarks[name] = Remark(outcome, f"{kind}.{name}", f"{name}: {text}")
        if data.keys() == before.keys() and all(data[name] is before[name] for name in data):
            return None, list(reversed(remarks.values()))


def _mend(data: dict[str, Any], name: str, field: FieldInfo, expected: str, problem: str) -> tuple[Outcome, str]:
    if name in data:
        value = data[name]
        meant = meaning(name, value, expected=expected)
        if meant is None and not field.is_required():
            del data[name]
            return "taken", ""
        if meant is not None and (type(meant), meant) != (type(value), value):
            data[name] = meant
            return "taken", ""
        if name in FIXES:
            problem = f"{_shown(value)} will not do: {FIXES[name]}"
    if Detail in field.metadata:
        del data[name]
        return "dropped", problem
    return "refused", problem


def _shown(value: object) -> str:
    return json.dumps(value) if isinstance(value, bool) else quote(value)


class _Downlink(BaseModel):
    model_config = ConfigDict(frozen=True)

    v: Literal[1] = 1
    board: str
    folder: str | None = Field(None, description="The sender's data folder.")


class Ack(_Downlink):
    """The event is on disk."""

    type: Literal["ack"] = "ack"
    boot: str
    seq: int
    stamp: int | None = Field(None, description="For a hit with `guess`: see a state's `covers`.")


def acknowledgement(report: Report, stamp: int | None = None) -> bytes:
    """Its `Ack`, with `boot` as the board spelt it, so that a plain comparison finds the event."""
    # No name here can hold a character that JSON escapes.
    folder = f'"folder":"{report.folder}",' if report.folder else ""
    boot = f'"{report.boot}"' if report.boot_as_sent is None else json.dumps(report.boot_as_sent)
    rest = f'"boot":{boot},"seq":{report.seq}' + ("" if stamp is None else f',"stamp":{stamp}')
    return f'{{"v":1,"board":"{report.board}",{folder}"type":"ack",{rest}}}'.encode()


class Ammo(BaseModel):
    model_config = ConfigDict(frozen=True)

    ap: int
    he: int


class BoardState(_Downlink):
    """All that a board may do. `left` and `right` are the percent of speed allowed."""

    # It comes first, so that a board sees a halt before it has read the rest.
    lamp: Literal["ok", "damaged", "disabled", "repair", "held", "halt"]
    type: Literal["state"] = "state"
    rev: int = 0
    left: int
    right: int
    turret: bool
    gun: bool
    code: int | None
    ammo: Ammo | None
    reload_ms: int
    cutoff_mv: int
    cutoff_ms: int
    frozen: bool = Field(False, description="An aiming freeze: a hit says `moving` from just before it.")
    bound: bool = Field(False, description="The board is in a match that has not ended.")
    park: bool = Field(False, description="No battle is on, so a wreck's power must not come back by itself.")
    halt: str | None = Field(None, description="With the lamp `halt`: the name of the stop.")
    release: str | None = Field(None, description="The name of a stop that the referee has released.")
    take: str | None = Field(None, description="The folder from which the referee takes the board over.")
    silence_ms: int = Field(0, description="The board stops by itself after this long with no word from its bridge.")
    covers: int | None = Field(None, description="It follows from every hit whose `ack` had this `stamp` or a lower.")
    tally: tuple[int, ...] | None = Field(None, description="A table's `id`; damage, parts, lives, wait and moving.")


class Table(HitTable, _Downlink):
    """A piece of the table of what hits will do to the board's vehicle, which it applies until they are ruled on."""

    type: Literal["table"] = "table"
    id: int
    piece: int
    pieces: int


# Each byte costs a board time.
_SENT_IF_USED = ("folder", "bound", "park", "halt", "release", "take", "silence_ms", "covers", "tally")


def encode(message: Ack | BoardState | Table) -> bytes:
    if isinstance(message, Table):
        unused = {name for name, field in HitTable.model_fields.items() if getattr(message, name) == field.default}
        rows = [row.model_dump(exclude_defaults=True) for row in message.rows]
        return to_json(message.model_dump(exclude=unused) | ({"rows": rows} if rows else {}))
    if isinstance(message, Ack):
        return message.model_dump_json(exclude_none=True).encode()
    unused = {name for name in _SENT_IF_USED if not getattr(message, name)}
    return message.model_dump_json(exclude=unused).encode()

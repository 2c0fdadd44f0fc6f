"""The roll of every board heard, which turns their messages into facts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bridge.boards.battery import UNKNOWN, BatteryFilter, Charge
from bridge.boards.clock import Boot, BootClock
from bridge.boards.sensors import Checks, Sensors
from bridge.engine.events import EventTable
from bridge.engine.facts import Event, Fact
from bridge.engine.state import EMPTY
from bridge.rulesets import Match
from bridge.rulesets.common.battery import IGNORED
from bridge.rulesets.common.notices import BadReport, BatteryLevel, Notice
from bridge.rulesets.common.state import State
from bridge.rulesets.common.views import LinkState, Reading
from bridge.schema import construct
from bridge.wire.messages import BadBody, Report, ShotReport, Status, Uplink

SILENCE_MS = 5_000
# Two boots count as twins until one has missed three heartbeats.
TWIN_MS = 3_000
# A second board that falls silent is waited for this long, before it is taken to be switched off.
TWIN_MISSED_MS = 60_000
# What is read this soon after a sleep may have waited in a port all through it.
BACKLOG_MS = 5_000
# Old events come only from the last few boots, and a board that reboots in a loop must not fill the memory.
BOOTS_KEPT = 64
# A clock is stored again only when it has moved by enough to matter.
CLOCK_STORE_STEP_MS = 50


class StoredClock(NamedTuple):
    board: str
    boot: str
    offset_ms: int
    learnt_ms: int


@dataclass(slots=True)
class Board:
    boots: dict[str, Boot] = field(default_factory=dict)  # least recently heard first
    heard_ms: int | None = None
    status: Status | None = None
    mv: int | None = None
    twin_until_ms: int | None = None
    battery: BatteryFilter = field(default_factory=BatteryFilter)
    battery_of: object = None  # the boot, the vehicle, and when that was bound

    def link(self, now_ms: int) -> LinkState:
        if self.heard_ms is None:
            # A boot that has not been heard in this run comes from the stored clocks.
            return "lost" if self.boots else "none"
        return "lost" if now_ms - self.heard_ms >= SILENCE_MS else "up"

    def has_twin(self, now_ms: int) -> bool:
        """Two boots are talking, or the one that talks is known to be the second of two."""
        latest = self.boots.get(self.status.boot) if self.status else None
        return self.hears_two(now_ms) or bool(latest and latest.is_twin)

    def hears_two(self, now_ms: int) -> bool:
        return self.twin_until_ms is not None and now_ms <= self.twin_until_ms

    def answering(self, now_ms: int) -> list[str]:
        """The boots that must each confirm a state. None can while one that may be switched on is silent."""
        found = []
        for name, boot in self.boots.items():
            if boot.status_ms is None:
                continue
            silent_ms, is_latest = now_ms - boot.status_ms, self.status is not None and name == self.status.boot
            if is_latest or silent_ms < (TWIN_MISSED_MS if boot.is_twin else TWIN_MS):
                if silent_ms >= SILENCE_MS:
                    return []
                found.append(name)
        return [] if len(found) == 1 and self.boots[found[0]].is_twin else found

    def boot(self, name: str) -> Boot:
        boot = self.boots[name] = self.boots.pop(name) if name in self.boots else Boot()
        if len(self.boots) > BOOTS_KEPT:
            del self.boots[next(iter(self.boots))]
        return boot


class Boards:
    def __init__(
        self,
        clocks: Iterable[StoredClock] = (),
        charges: Mapping[str, Charge] = EMPTY,
        checks: Mapping[str, Checks] = EMPTY,
    ) -> None:
        self.charges = charges  # by board, what outlasts a match. It is replaced whole when it changes
        self.sensors = Sensors(checks)
        self.known: dict[str, Board] = {}
        self._woke_ms: int | None = None
        self._to_store: dict[tuple[str, str], StoredClock] = {}
        for stored in sorted(clocks, key=lambda one: one.learnt_ms):
            boot = self._board(stored.board).boot(stored.boot)
            boot.clock = BootClock(stored.offset_ms, stored.learnt_ms)
            boot.stored_offset_ms = stored.offset_ms

    def hear(self, message: Uplink, now_ms: int, match: Match) -> list[Fact]:
        """The facts in a message. An event gives exactly one, with its own id, each time that it arrives."""
        board = self._board(message.board)
        board.heard_ms = now_ms
        boot = board.boot(message.boot)
        woke_ms = self._woke_ms if self._woke_ms is not None and now_ms - self._woke_ms < BACKLOG_MS else None
        if boot.clock is None:
            boot.met_on_waking_ms = woke_ms
        if isinstance(message, Status):
            at_ms = self._learn(message, boot, message.ms, now_ms)
            return [
                *_watch_for_twin(board, boot, message, at_ms, now_ms),
                *self._read(board, message, at_ms, now_ms, match),
            ]
        if not isinstance(message, BadBody) and message.age is not None and not message.old:
            self._learn(message, boot, message.ms + message.age, now_ms)
        placed_ms = None if isinstance(message, BadBody) else boot.place(message.ms, now_ms)
        at_ms = now_ms if placed_ms is None else placed_ms
        if woke_ms is not None and boot.met_on_waking_ms == woke_ms:
            at_ms = min(at_ms, woke_ms)  # its clock was learnt from that backlog, and cannot tell
        doubt: Literal["untimed", "twin"] | None = "twin" if board.hears_two(now_ms) or boot.is_twin else None
        if placed_ms is None and not isinstance(message, BadBody) and message.old:
            doubt = "untimed"
        return [Fact(message.id, at_ms, _event(match.ruleset.events, message, now_ms - at_ms, doubt))]

    def overhear(self, board: str, now_ms: int) -> None:
        """It has sent an event that is for another bridge."""
        self._board(board).heard_ms = now_ms

    def lose_time(self, since_ms: int) -> None:
        """Call after a gap of unknown length that began at `since_ms`."""
        for board in self.known.values():
            for boot in board.boots.values():
                boot.lose_time(since_ms)

    def wake(self, at_ms: int) -> None:
        """Call after a sleep that ended at `at_ms`."""
        self._woke_ms = at_ms

    def take_clocks(self) -> list[StoredClock]:
        """The clocks that are new or have moved since the last call, to be stored."""
        clocks, self._to_store = list(self._to_store.values()), {}
        return clocks

    def readings(self, now_ms: int) -> dict[str, Reading]:
        return {name: Reading(board.link(now_ms), board.mv) for name, board in self.known.items()}

    def charge(self, name: str, state: State) -> Charge:
        """What its match knows of a board's pack; or until that knows anything, what was known before."""
        vehicle, kept = state.holder(name), self.charges.get(name, UNKNOWN)
        listed = vehicle.spec.battery if vehicle else None
        if listed == IGNORED:
            return UNKNOWN
        if vehicle is None or vehicle.level == "unknown":
            return kept.carried_over(listed, state.setup.batteries)
        return Charge(vehicle.level, vehicle.unplugged, vehicle.likely_pack, listed, kept.mv)

    def _read(self, board: Board, status: Status, at_ms: int, now_ms: int, match: Match) -> list[Fact]:
        if status.mv is None or board.has_twin(now_ms):
            return []
        name, setup, vehicle = status.board, match.state.setup, match.state.holder(status.board)
        listed, charge = vehicle.spec.battery if vehicle else None, self.charge(name, match.state)
        board.mv = None if listed == IGNORED else status.mv
        if board.battery_of != (fitted := (status.boot, vehicle and (vehicle.id, vehicle.bound_ms))):
            board.battery, board.battery_of = BatteryFilter(), fitted
        if listed != IGNORED:
            charge = board.battery.read(status.mv, at_ms, charge, listed, setup.batteries, setup.rules.battery_dwell_ms)
        if (kept := charge.worth_keeping()) != self.charges.get(name):
            self.charges = {key: one for key, one in {**self.charges, name: kept}.items() if one}
        if vehicle is None or charge[:3] == (vehicle.level, vehicle.unplugged, vehicle.likely_pack):
            return []
        level = BatteryLevel(
            board=name, level=charge.level, mv=status.mv, unplugged=charge.unplugged, likely_pack=charge.likely
        )
        # Dated by its arrival, since it builds on the level and the binding that hold now.
        return [Fact(f"{name}#{charge.level}-{now_ms}", now_ms, level)]

    def _board(self, name: str) -> Board:
        return self.known.get(name) or self.known.setdefault(name, Board())

    def _learn(self, message: Uplink, boot: Boot, board_ms: int, now_ms: int) -> int:
        clock = boot.learn(board_ms, now_ms)
        if boot.stored_offset_ms is None or abs(clock.offset_ms - boot.stored_offset_ms) > CLOCK_STORE_STEP_MS:
            boot.stored_offset_ms = clock.offset_ms
            self._to_store[message.board, message.boot] = StoredClock(message.board, message.boot, *clock)
        return min(now_ms, boot.bridge_ms(clock, board_ms))


def clash(report: Report, now_ms: int) -> Fact:
    """The notice that an event came with a known identity but another `ms`. It is logged once for each identity."""
    notice = Notice(about="clash", values={"board": report.board, "entry": report.id})
    return Fact(f"{report.id}#clash", now_ms, notice)


def _event(events: EventTable, report: Report, delay_ms: int, doubt: Literal["untimed", "twin"] | None) -> Event:
    if isinstance(report, BadBody):
        return BadReport(board=report.board, ms=report.ms, problem=report.problem)
    if isinstance(report, ShotReport):
        return construct(
            events.kinds["board_shot"],
            board=report.board,
            ms=report.ms,
            delay_ms=delay_ms,
            counter=report.shot,
            shell=report.shell,
            codes=(report.code,) if isinstance(report.code, str) else tuple(report.code or ()),
            untimed=doubt == "untimed",
        )
    return construct(
        events.kinds["board_hit"],
        board=report.board,
        ms=report.ms,
        delay_ms=delay_ms,
        zone=report.zone,
        zones=tuple(report.zones or ()),
        code=report.code,
        shooter_code=report.shooter,
        counter=report.shot,
        shell=report.shell,
        calibre=report.calibre,
        driving=report.moving,
        doubt=doubt,
    )


def _watch_for_twin(board: Board, boot: Boot, status: Status, sent_ms: int, now_ms: int) -> list[Fact]:
    """After a reboot the old boot falls silent. One that still sends once another has been heard is a second board."""
    other = board.boots.get(board.status.boot) if board.status and board.status.boot != status.boot else None
    board.status, boot.status_ms = status, now_ms
    if boot.first_status_ms is None:
        boot.first_status_ms = now_ms
    if other is None or other.first_status_ms is None:
        return []
    overtaken = boot.first_status_ms <= other.first_status_ms <= sent_ms and boot.first_status_ms < now_ms
    if not (overtaken or board.hears_two(now_ms)):
        return []
    if overtaken and not boot.is_twin:
        other.is_twin = True
    is_news = not board.hears_two(now_ms)
    board.twin_until_ms = now_ms + TWIN_MS
    notice = Notice(about="twin", values={"board": status.board})
    return [Fact(f"{status.board}#twin-{now_ms}", now_ms, notice)] if is_news else []

"""The daemon as JSON: the match's own views, and beside them the equipment. The names here are public."""

from statistics import median_low
from typing import Literal, cast

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from bridge.app.alerts import Kind
from bridge.app.daemon import Daemon
from bridge.app.logbook import Audience, may_see
from bridge.app.traffic import Traffic
from bridge.club.naming import in_entry, in_vehicles
from bridge.engine.views import EntryView, entry_view
from bridge.i18n import say
from bridge.links.link import Link
from bridge.rulesets.common.views import LinkState
from bridge.rulesets.views import StateView, state_view
from bridge.wire.remarks import is_fault


class BoardView(TypedDict):
    vehicle: str | None
    link: LinkState
    via: list[str]
    confirmed: bool
    twin: bool
    mv: int | None
    fw: str | None
    behind: bool  # this bridge carries newer firmware
    zones: list[str] | None
    drive: str | None
    rssi: int | None
    freed: bool
    stopped: bool  # it says that it is under an emergency stop
    foreign: bool
    simulated: bool


class LinkView(TypedDict):
    name: str
    up: bool
    problem: str | None


class AlertView(TypedDict):
    kind: Kind
    board: str | None
    text: str


class HaltView(TypedDict):
    on: bool
    unconfirmed: list[str]
    silent: list[str]  # those of them that are not heard
    unstoppable: list[str]  # the vehicles with no board, or one that drives nothing


class PingView(TypedDict):
    now_ms: int
    clock_s: float


class BridgeStateView(StateView):
    match: int
    now_ms: int
    referee: bool
    seen: str | None  # for the referee to send with a command
    club: int  # it rises whenever what `/api/club` gives has changed
    practice: bool
    halt: HaltView
    starts_at_ms: int | None  # during a countdown, on the scale of `now_ms`
    boards: dict[str, BoardView]
    links: list[LinkView]
    alerts: list[AlertView]


class FrameView(TypedDict):
    at_ms: int
    way: Literal["up", "down"]
    text: str
    problem: str | None


class DelayView(TypedDict):
    median: int
    most: int


class TrafficView(LinkView):
    boards: list[str]
    received: int
    sent: int
    resends: int
    bad: dict[str, int]
    delay_ms: DelayView | None
    frames: list[FrameView]


class ComplaintView(TypedDict):
    text: str
    count: int
    at_ms: int  # of the latest
    fault: bool  # False for the little noise that any line has


class DiagnosticsView(TypedDict):
    now_ms: int
    waiting_for_disk: int
    logins: dict[str, str]
    complaints: list[ComplaintView]
    links: list[TrafficView]


def state(daemon: Daemon, audience: Audience) -> BridgeStateView:
    now_ms = daemon.now_ms()
    return cast(BridgeStateView, {**match_state(daemon, audience, now_ms), **equipment(daemon, audience, now_ms)})


def equipment(daemon: Daemon, audience: Audience, now_ms: int) -> dict[str, object]:
    """The keys of the state that are the bridge's, and not the match's."""
    field = daemon.match.state
    hidden = set() if audience.referee else {b for b, owner in field.boards.items() if owner in field.hidden}
    return {
        "match": daemon.current.number,
        "now_ms": now_ms,
        "referee": audience.referee,
        "seen": str(daemon.current.seen) if audience.referee else None,
        "starts_at_ms": daemon.countdown.zero_ms,
        "club": daemon.club.club.revision,
        "practice": daemon.club.club.is_practice(daemon.current.number),
        "halt": _halt(daemon, audience, hidden, now_ms),
        "boards": {
            board: _board(daemon, board, now_ms) for board in daemon.fleet.switchboard.contacts if board not in hidden
        },
        "links": [_link(link) for link in daemon.fleet.switchboard.traffic],
        "alerts": [
            {"kind": alert.kind, "board": alert.board, "text": say([alert.line], audience.language)}
            for alert in daemon.alerts.current()
            if alert.board not in hidden
        ],
    }


def match_state(daemon: Daemon, audience: Audience, now_ms: int) -> StateView:
    """Where the record stands in for the match, only each board's link and battery are as they are now."""
    live = state_view(daemon.match, now_ms, daemon.fleet.boards.readings(now_ms), referee=audience.referee)
    if daemon.current.record is None:
        return in_vehicles(live, daemon.club.name_of)
    ruled = daemon.current.record.seen_by(referee=audience.referee).state
    readings = {name: {"link": one["link"], "battery": one["battery"]} for name, one in live["vehicles"].items()}
    vehicles = {name: one | readings.get(name, {}) for name, one in ruled["vehicles"].items()}
    return in_vehicles(cast(StateView, live | ruled | {"vehicles": vehicles}), daemon.club.name_of)


def entry(daemon: Daemon, entry_id: str, audience: Audience) -> EntryView | None:
    """An entry of the change feed, or None if it is a secret from `audience`."""
    found = daemon.match.entries.get(entry_id) or daemon.feed.withdrawn[entry_id]
    if not may_see(daemon.match, found, audience):
        return None
    return in_entry(entry_view(found, audience.language), daemon.club.name_of)


def ping(daemon: Daemon) -> PingView:
    now_ms = daemon.now_ms()
    return {"now_ms": now_ms, "clock_s": daemon.match.state.clock_at(now_ms) / 1000}


def diagnostics(daemon: Daemon) -> DiagnosticsView:
    return {
        "now_ms": daemon.now_ms(),
        "waiting_for_disk": len(daemon.pending),
        "logins": dict(daemon.refused_logins()),
        "complaints": _complaints(daemon),
        "links": [_traffic(daemon, link, traffic) for link, traffic in daemon.fleet.switchboard.traffic.items()],
    }


def _halt(daemon: Daemon, audience: Audience, hidden: set[str], now_ms: int) -> HaltView:
    fleet, contacts = daemon.fleet, daemon.fleet.switchboard.contacts

    def is_on_the_field(board: str) -> bool:
        """One that is in no vehicle, and has been silent since before this match, is from an earlier one."""
        if board in daemon.match.state.boards or (contact := contacts.get(board)) is None:
            return board in daemon.match.state.boards
        return not contact.silent(now_ms) or contact.heard_ms > daemon.current.opening.at_ms

    powerless = {name for name, board in fleet.boards.known.items() if board.status and board.status.drive == "none"}
    waited_for = sorted(set(fleet.downlink.boards()) - hidden - powerless) if fleet.halted else []
    unconfirmed = [board for board in waited_for if is_on_the_field(board) and not fleet.is_stopped(board, now_ms)]
    silent = [board for board in unconfirmed if board not in contacts or contacts[board].silent(now_ms)]
    field = daemon.match.state
    unstoppable = [
        one.id
        for one in (field.vehicles.values() if fleet.halted else ())
        if (not one.spec.board or one.spec.board in powerless) and (audience.referee or one.id not in field.hidden)
    ]
    return {"on": fleet.halted, "unconfirmed": unconfirmed, "silent": silent, "unstoppable": unstoppable}


def _link(link: Link) -> LinkView:
    return {"name": link.name, "up": link.up, "problem": link.problem}


def _board(daemon: Daemon, name: str, now_ms: int) -> BoardView:
    board, contact = daemon.fleet.boards.known[name], daemon.fleet.switchboard.contacts[name]
    status = board.status
    return {
        "vehicle": daemon.match.state.boards.get(name),
        "link": board.link(now_ms),
        "via": [link.name for link in contact.live_links(now_ms)],
        "confirmed": daemon.fleet.confirmed(name, now_ms),
        "twin": board.has_twin(now_ms),
        "mv": board.mv,
        "fw": status.fw if status else None,
        "behind": daemon.upkeep.age(name) == "behind",
        "zones": list(dict.fromkeys(status.zones)) if status and status.zones is not None else None,
        "drive": status.drive if status else None,
        "rssi": status.rssi if status else None,
        "freed": bool(status and status.freed),
        "stopped": bool(status and status.halt),
        "foreign": daemon.fleet.is_foreign(name),
        "simulated": contact.simulated,
    }


def _complaints(daemon: Daemon) -> list[ComplaintView]:
    switchboard = daemon.fleet.switchboard
    statuses = (board.status for board in daemon.fleet.boards.known.values() if board.status)
    return [
        {
            "text": one.text,
            "count": one.count,
            "at_ms": one.at_ms,
            "fault": is_fault(one.remark, one.count, switchboard.traffic[one.link].received),
        }
        for one in switchboard.complaints.standing(daemon.now_ms(), {one.board: one for one in statuses})
    ]


def _traffic(daemon: Daemon, link: Link, traffic: Traffic) -> TrafficView:
    delays_ms = traffic.delays_ms
    return {
        **_link(link),
        "boards": sorted(name for name, contact in daemon.fleet.switchboard.contacts.items() if link in contact.links),
        "received": traffic.received,
        "sent": traffic.sent,
        "resends": traffic.resends,
        "bad": dict(traffic.bad),
        "delay_ms": {"median": median_low(delays_ms), "most": max(delays_ms)} if delays_ms else None,
        "frames": [
            {"at_ms": at_ms, "way": way, "text": raw.decode(errors="backslashreplace"), "problem": problem}
            for at_ms, way, raw, problem in traffic.frames
        ],
    }

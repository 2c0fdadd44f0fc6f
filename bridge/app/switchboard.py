"""Between the links and the fleet: checks what comes in, and knows by which links each board is reached."""

from collections import defaultdict

import structlog

from bridge.app.alerts import Alerts
from bridge.app.complaints import Complaints
from bridge.app.feed import Feed
from bridge.app.limits import EVENTS_AT_ONCE, EVENTS_PER_S, MAX_BOARDS, MESSAGES_PER_S, Allowance
from bridge.app.notices import Notices
from bridge.app.open_match import OpenMatch
from bridge.app.traffic import Traffic
from bridge.boards.downlink import Downlink
from bridge.boards.roll import SILENCE_MS, Boards
from bridge.links.link import Link
from bridge.wire.messages import BadFrame, Overheard, Uplink, parse_uplink
from bridge.wire.remarks import explain_noise, wrong_topic

log = structlog.get_logger()

# This many power-ups within this time are a loop, and not someone changing a battery.
REBOOT_LOOP_BOOTS = 5
REBOOT_LOOP_MS = 60_000


class Contact:
    """A board that has been heard in this run."""

    def __init__(self, board: str, now_ms: int) -> None:
        self.board = board
        self.heard_ms = now_ms
        self.messages = Allowance(2 * MESSAGES_PER_S, MESSAGES_PER_S, now_ms)
        self.events = Allowance(EVENTS_AT_ONCE, EVENTS_PER_S, now_ms)
        self.simulated = False
        self.marked_in: int | None = None  # the match whose log says that it is simulated
        self.dropped = 0
        self.sampled_ms: int | None = None
        self.links: dict[Link, int] = {}  # when it was last heard on each
        self._boots: dict[str, int] = {}  # when each of the latest was first heard

    def silent(self, now_ms: int) -> bool:
        return now_ms - self.heard_ms >= SILENCE_MS

    def live_links(self, now_ms: int) -> list[Link]:
        return [link for link, heard_ms in self.links.items() if now_ms - heard_ms < SILENCE_MS]

    def is_reboot_loop(self, boot: str, now_ms: int) -> bool:
        """Takes note of `boot`, and says whether it is one new boot too many."""
        if boot in self._boots:
            return False
        self._boots = dict([*self._boots.items(), (boot, now_ms)][-REBOOT_LOOP_BOOTS:])
        return len(self._boots) == REBOOT_LOOP_BOOTS and now_ms - min(self._boots.values()) < REBOOT_LOOP_MS


class Switchboard:
    def __init__(
        self,
        current: OpenMatch,
        boards: Boards,
        downlink: Downlink,
        alerts: Alerts,
        notices: Notices,
        feed: Feed,
        folder: str,
    ) -> None:
        self._folder = folder
        self._current, self._boards, self._downlink = current, boards, downlink
        self._alerts, self._notices, self._feed = alerts, notices, feed
        self.contacts: dict[str, Contact] = {}
        self.traffic: defaultdict[Link, Traffic] = defaultdict(Traffic)
        self.complaints = Complaints()
        self._next_sweep_ms = 0

    def take(self, link: Link, payload: bytes, board: str | None, now_ms: int) -> tuple[Contact, Uplink] | None:
        """The message and its sender, unless it is malformed or over a limit."""
        traffic = self.traffic[link]
        try:
            message = parse_uplink(payload)
        except BadFrame as error:
            if not isinstance(error, Overheard):
                self.complaints.note(link, board or error.board, error.remarks, now_ms)
            elif error.is_state and error.folder != self._folder:
                self._alerts.show("other_bridge", now_ms=now_ms)
            traffic.refused(now_ms, payload, "bad_message", str(error))
            return None
        if board is not None and board != message.board:
            self.complaints.note(link, board, [wrong_topic(board, message.board)], now_ms)
            traffic.refused(now_ms, payload, "wrong_topic", "the topic and `board` differ")
            return None
        if message.sim and not self._may_stand_in(message.board, now_ms):
            self._notices.warn("simulated", message.board, now_ms)
            traffic.refused(now_ms, payload, "bad_message", "a simulated board cannot stand in for this one")
            return None
        contact = self.contacts.get(message.board) or self._admit(message.board, now_ms)
        if not (contact and contact.messages.spend(now_ms)):
            if contact:
                self._notices.warn("babbling", contact.board, now_ms)
            traffic.refused(now_ms, payload, "over_limit")
            return None
        traffic.took(now_ms, payload)
        if message.remarks:
            self.complaints.note(link, message.board, message.remarks, now_ms, boot=message.boot)
        if contact.silent(now_ms):
            self._feed.publish()
        self._note_nature(contact, now_ms, simulated=bool(message.sim))
        contact.heard_ms = contact.links[link] = now_ms
        return contact, message

    def noise(self, link: Link, raw: bytes, reason: str, now_ms: int) -> None:
        remark = explain_noise(raw, reason)
        self.traffic[link].refused(now_ms, raw, reason, remark.text if remark else "")
        if remark:
            self.complaints.note(link, None, [remark], now_ms)

    def add(self, link: Link) -> None:
        self.traffic.setdefault(link, Traffic())

    def send(self, link: Link, board: str, payload: bytes, now_ms: int) -> None:
        link.send(board, payload)  # one that is down may still carry it
        if link.up:
            self.traffic[link].gave(now_ms, payload)

    def routes(self, board: str, now_ms: int) -> list[Link]:
        """The links on which `board` is live or, if it is silent, all on which it might be listening."""
        contact = self.contacts.get(board)
        live = [link for link in contact.live_links(now_ms) if link.up] if contact else []
        return live or list(self.traffic)

    def _may_stand_in(self, board: str, now_ms: int) -> bool:
        """Whether a simulated board may use this name: never one that a real board has, or may have in a battle."""
        contact, match = self.contacts.get(board), self._current.match
        if contact and not contact.silent(now_ms):
            return contact.simulated
        if board not in match.state.boards and not match.state.setup.objective_with(board):
            return True
        if contact and not contact.simulated and contact.heard_ms >= self._current.opening.at_ms:
            return False
        was_simulated = match.knows(f"{board}#stand_in") and not match.knows(f"{board}#real")
        return was_simulated or match.state.phase == "setup"

    def _note_nature(self, contact: Contact, now_ms: int, *, simulated: bool) -> None:
        """The log says which boards were simulated, and that is also how the next run knows."""
        board, current = contact.board, self._current
        if simulated and contact.marked_in != current.number:
            contact.marked_in = current.number
            self._notices.log_once("stand_in", board, now_ms)
        elif not simulated and (contact.simulated or not contact.links):
            if contact.marked_in == current.number or current.match.knows(f"{board}#stand_in"):
                self._notices.log_once("real", board, now_ms)
            if contact.simulated:  # or the two would pass for twins
                self._boards.known.pop(board, None)
                contact.links.clear()
        contact.simulated = simulated

    def _admit(self, board: str, now_ms: int) -> Contact | None:
        if len(self.contacts) >= MAX_BOARDS and now_ms >= self._next_sweep_ms:
            self._next_sweep_ms = now_ms + SILENCE_MS
            self._drop_silent_strangers(now_ms)
        if len(self.contacts) >= MAX_BOARDS and board not in self._current.match.state.boards:
            self._alerts.show("too_many_boards", now_ms=now_ms, limit=MAX_BOARDS)
            return None
        log.info("board heard", board=board)
        contact = self.contacts[board] = Contact(board, now_ms)
        self._feed.publish()
        return contact

    def _drop_silent_strangers(self, now_ms: int) -> None:
        for board, contact in list(self.contacts.items()):
            if contact.silent(now_ms) and board not in self._current.match.state.boards:
                del self.contacts[board]
                self._boards.known.pop(board, None)
                self._downlink.forget(board)

"""The bridge's dealings with boards: their messages become facts, and each is told what it may do."""

from collections.abc import Sequence

from bridge.app.alerts import Alerts
from bridge.app.feed import Feed
from bridge.app.latch import Latch
from bridge.app.notices import Notices
from bridge.app.open_match import OpenMatch
from bridge.app.pending import Pending, Waiting
from bridge.app.switchboard import Contact, Switchboard
from bridge.app.timekeeper import Timekeeper
from bridge.boards.downlink import Downlink
from bridge.boards.guesses import NO_OUTLOOK, Guesses
from bridge.boards.orders import Names, orders
from bridge.boards.roll import Boards, clash
from bridge.errors import refusal
from bridge.links.link import Link
from bridge.rulesets.common.battery import pack_name
from bridge.rulesets.common.notices import BatteryLevel
from bridge.rulesets.common.state import State
from bridge.storage.journal.tables import BatteryRow
from bridge.storage.journal.writer import Receipt
from bridge.wire.messages import HitReport, Report, Status, Uplink, acknowledgement, encode
from bridge.wire.remarks import OTHER_FOLDER

# Enough for a battery curve, at a tenth of the heartbeats.
BATTERY_SAMPLE_MS = 10_000
# A take-over is meant for the board as it is now, and must not lie in wait for it.
TAKE_OVER_MS = 10_000


class Fleet:
    """It is the links' `Listener`."""

    def __init__(
        self,
        current: OpenMatch,
        boards: Boards,
        pending: Pending,
        alerts: Alerts,
        notices: Notices,
        feed: Feed,
        time: Timekeeper,
        latch: Latch,
        folder: str,
    ) -> None:
        self._current, self._pending, self._time = current, pending, time
        self._alerts, self._notices, self._feed = alerts, notices, feed
        self._latch, self._folder = latch, folder
        self.boards = boards
        self.downlink = Downlink(time.now_ms())
        self.switchboard = Switchboard(current, boards, self.downlink, alerts, notices, feed, folder)
        self._guesses = Guesses(folder, time.now_ms())
        self._level_waiting: set[str] = set()
        self._taking_until_ms: dict[str, int] = {}

    @property
    def halted(self) -> bool:
        return self._latch.on

    def confirmed(self, board: str, now_ms: int) -> bool:
        """Whether every board of that name is heard, and has shown the state that it should hold."""
        known = self.boards.known.get(board)
        return known is not None and self.downlink.confirmed(board, known.answering(now_ms))

    def is_stopped(self, board: str, now_ms: int) -> bool:
        """Under the emergency stop. Another bridge's board is sent none that was only found, and has its own."""
        known, status = self.boards.known.get(board), self._status(board)
        if known and status and self._is_elsewhere(status) and not self._latch.pressed:
            return bool(status.halt and not status.unkept) and known.answering(now_ms) == [status.boot]
        return self.confirmed(board, now_ms)

    def is_foreign(self, board: str) -> bool:
        """Whether it plays for another bridge until the referee takes it over."""
        status = self._status(board)
        return bool(status and status.tied and self._is_elsewhere(status)) or self.downlink.has_given_up(board)

    def take_over(self, boards: Sequence[str] | None, now_ms: int) -> list[str]:
        """Those boards or, with None, every foreign one that is heard. Raises Refused."""
        contacts = self.switchboard.contacts
        foreign = [board for board in contacts if self.is_foreign(board) and not contacts[board].silent(now_ms)]
        if strangers := [board for board in boards or () if board not in foreign]:
            raise refusal("not_foreign", boards=strangers)
        taken = [board for board in foreign if boards is None or board in boards]
        for board in taken:
            status = self._status(board)
            self._taking_until_ms[board] = now_ms + TAKE_OVER_MS
            self.downlink.bid_again(board, status.rev if status and not self._is_elsewhere(status) else None)
            self._order(board, now_ms)
            self._send(board, now_ms)
            self._notices.log("taken_over", now_ms, board=board)
        return taken

    def received(self, link: Link, payload: bytes, board: str | None) -> None:
        now_ms = self._time.now_ms()
        if taken := self.switchboard.take(link, payload, board, now_ms):
            contact, message = taken
            self.hear(contact, link, message, now_ms)

    def noise(self, link: Link, raw: bytes, reason: str) -> None:
        self.switchboard.noise(link, raw, reason, self._time.now_ms())

    def changed(self, link: Link) -> None:
        self.switchboard.add(link)
        self._feed.publish()

    def hear(self, contact: Contact, link: Link, message: Uplink, now_ms: int) -> None:
        if contact.is_reboot_loop(message.boot, now_ms):
            self._notices.warn("reboots", contact.board, now_ms)
        if isinstance(message, Status):
            self._hear_status(contact, message, now_ms)
            self._send_table(link, message, now_ms)
            return
        if contact.board not in self.downlink:
            self._order(contact.board, now_ms)
        if self._is_elsewhere(message):
            self.boards.overhear(contact.board, now_ms)  # it is not ours to acknowledge, so its board keeps it
            self.switchboard.complaints.note(link, contact.board, [OTHER_FOLDER], now_ms, boot=message.boot)
        else:
            self._hear_event(contact, link, message, now_ms)

    def stored(self, waiting: Waiting, receipt: Receipt, now_ms: int) -> None:
        """`waiting` is on disk, by this commit or an earlier one."""
        if (report := waiting.report) is None:
            return
        stamp = None
        if isinstance(report, HitReport) and report.guess:
            is_new = receipt is Receipt.STORED and waiting.match == self._current.number
            stamp = self._guesses.stamp(report.board, waiting.fact.id if is_new else None, now_ms)
        ack = acknowledgement(report, stamp)
        for link in waiting.links:
            self.switchboard.send(link, report.board, ack, now_ms)
        if receipt is Receipt.CONFLICT:
            self._pending.submit(Waiting(clash(report, now_ms)))
        elif receipt is Receipt.DUPLICATE:
            self._count_resend(self.switchboard.contacts.get(report.board), waiting.links[0])
        elif waiting.match != self._current.number:
            self._notices.log("earlier_match", now_ms, board=report.board, match=waiting.match)

    def scored(self, waiting: Waiting) -> None:
        if isinstance(level := waiting.fact.event, BatteryLevel):
            self._level_waiting.discard(level.board)
        elif waiting.report and waiting.report.board in self._guesses.unanswered:
            self._order(waiting.report.board, self._time.now_ms())

    def follow(self, before: State | None, now_ms: int) -> None:
        """Tells each board whose orders may differ from those under `before`; with None, every board."""
        state, contacts = self._current.match.state, self.switchboard.contacts
        self._alerts.show_while(state.gap_until_ms is not None, "paused")
        if before and before.phase == state.phase and before.boards is state.boards and before.holds is state.holds:
            for vehicle_id, vehicle in state.vehicles.items():
                if before.vehicles.get(vehicle_id) is not vehicle and vehicle.spec.board:
                    self._order(vehicle.spec.board, now_ms)
            for board in list(self._guesses.unanswered):
                self._order(board, now_ms)
            return
        # On a slow line, a halt for a tank that is driving must not queue behind those for boards that are off.
        live = [board for board, contact in contacts.items() if not contact.silent(now_ms)]
        for board in dict.fromkeys([*live, *state.boards, *contacts]):
            self._order(board, now_ms)
        for board in self.downlink.boards():
            if board not in state.boards and board not in contacts:
                self.downlink.forget(board)

    def send_due(self, now_ms: int) -> None:
        for board in [board for board, until_ms in self._taking_until_ms.items() if now_ms >= until_ms]:
            del self._taking_until_ms[board]
            self._order(board, now_ms)
        if any(link.has_rival for link in self.switchboard.traffic):
            self._alerts.show("other_bridge", now_ms=now_ms)
        for board in self.downlink.boards():
            self._send(board, now_ms)
        self._guesses.keep_only(self.downlink)

    def _hear_event(self, contact: Contact, link: Link, report: Report, now_ms: int) -> None:
        (fact,) = self.boards.hear(report, now_ms, self._current.match)
        if not self._pending.has_room_for(contact.board):
            return
        if not contact.events.spend(now_ms):
            self._notices.warn("babbling", contact.board, now_ms)
        elif self._pending.submit(Waiting(fact, report, [link])):
            self.switchboard.traffic[link].delays_ms.append(now_ms - fact.at_ms)
        else:
            self._count_resend(contact, link)

    def _hear_status(self, contact: Contact, status: Status, now_ms: int) -> None:
        board, charges = contact.board, self.boards.charges
        confirmed = self.halted and self.confirmed(board, now_ms)
        for fact in self.boards.hear(status, now_ms, self._current.match):
            if not isinstance(fact.event, BatteryLevel):
                self._pending.submit(Waiting(fact))
            # Until a new level is stored and scored, each reading would announce it again.
            elif board not in self._level_waiting and contact.events.spend(now_ms):
                self._level_waiting.add(board)
                self._pending.submit(Waiting(fact))
        if self.boards.charges is not charges:
            self._pending.keep_charges(self.boards.charges)
        self._watch_pack(board, now_ms)
        self._answer(contact, status, now_ms)
        if self.halted and confirmed != self.confirmed(board, now_ms):
            self._feed.publish()
        if self.boards.known[board].has_twin(now_ms):
            self._alerts.show("twin", board, now_ms=now_ms)
        else:
            self._alerts.clear("twin", board)
            self._watch(contact, status, now_ms)
            if self.boards.sensors.hear(status, now_ms):
                self._pending.keep_checks(self.boards.sensors.boards)

    def _watch_pack(self, board: str, now_ms: int) -> None:
        vehicle = self._current.match.state.holder(board)
        if vehicle and vehicle.spec.battery and vehicle.likely_pack:
            packs = {"listed": pack_name(vehicle.spec.battery), "likely": pack_name(vehicle.likely_pack)}
            self._alerts.show("pack", board, now_ms=now_ms, vehicle=vehicle.name, **packs)
        else:
            self._alerts.clear("pack", board)

    def _answer(self, contact: Contact, status: Status, now_ms: int) -> None:
        board = contact.board
        if status.halt and self._latch.meet(status.halt, board, now_ms):
            self.follow(None, now_ms)
        if board not in self.downlink:
            self._order(board, now_ms)
        if self._is_elsewhere(status):
            self.downlink.reported_elsewhere(board, status.boot, stopped=bool(status.halt and not status.unkept))
        else:
            # A board that knows its folder shuts a rival out by itself.
            has_rival = status.folder is None and any(link.has_rival for link in contact.links)
            self.downlink.reported(board, status.boot, status.rev, now_ms, has_rival=has_rival)
            self._taking_until_ms.pop(board, None)
        self._order(board, now_ms)
        self._send(board, now_ms)
        if status.rival or self.downlink.is_outbid(board, now_ms):
            self._alerts.show("other_bridge", now_ms=now_ms)
        self._alerts.show_while(self.is_foreign(board), "foreign", board, now_ms=now_ms)

    def _status(self, board: str) -> Status | None:
        known = self.boards.known.get(board)
        return known.status if known else None

    def _is_elsewhere(self, message: Uplink) -> bool:
        return message.folder not in (None, self._folder)

    def _watch(self, contact: Contact, status: Status, now_ms: int) -> None:
        if status.dropped and status.dropped > contact.dropped:
            self._notices.warn("dropped", contact.board, now_ms, count=status.dropped)
        contact.dropped = status.dropped or 0
        due = contact.sampled_ms is None or now_ms - contact.sampled_ms >= BATTERY_SAMPLE_MS
        state = self._current.match.state
        playing = state.phase not in ("setup", "ended") and contact.board in state.boards
        if due and playing and status.mv is not None and self.boards.known[contact.board].mv is not None:
            contact.sampled_ms = now_ms
            self._pending.keep_reading(BatteryRow(self._current.number, now_ms, contact.board, status.mv))

    def _count_resend(self, contact: Contact | None, link: Link) -> None:
        self.switchboard.traffic[link].resends += 1
        if contact:
            contact.events.refund()

    def _order(self, board: str, now_ms: int) -> None:
        latch, status = self._latch, self._status(board)
        other_folder = status.folder if status and self._is_elsewhere(status) else None
        take = other_folder if board in self._taking_until_ms else None
        # A stop that was only found is not passed on to another bridge's boards, or each would hold the other's.
        halted = latch.on and (latch.pressed or not other_folder or take is not None)
        held = status.halt if status else None
        release = held if not latch.on and held and latch.has_released(held) else None
        names = Names(self._folder, latch.name if halted else None, release, take)
        match = self._current.match
        is_guessing = (status is not None and status.table is not None) or board in self._guesses.unanswered
        outlook = self._guesses.outlook(match, board, now_ms, halted=halted) if is_guessing else NO_OUTLOOK
        if self.downlink.want(orders(match, board, halted, self.boards.charge(board, match.state), names, outlook)):
            self._send(board, now_ms)

    def _send_table(self, link: Link, status: Status, now_ms: int) -> None:
        """Its next piece. Only to a board that holds its state, so that the two never both wait ahead of a halt."""
        state = None if self._is_elsewhere(status) else self.downlink.held(status.board, status.rev)
        if state and state.tally and state.tally[0] != status.table:
            pieces = self._guesses.table(status.board, state.tally[0])
            for piece in pieces[status.piece or 0 :][:1] or pieces[:1]:
                self.switchboard.send(link, status.board, encode(piece), now_ms)

    def _send(self, board: str, now_ms: int) -> None:
        contact = self.switchboard.contacts.get(board)
        if due := self.downlink.take(board, now_ms, silent=contact is None or contact.silent(now_ms)):
            payload = encode(due)
            for link in self.switchboard.routes(board, now_ms):
                self.switchboard.send(link, board, payload, now_ms)

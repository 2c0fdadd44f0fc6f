"""What goes to flash, and when. A note takes a millisecond. A file stops the loop, so it waits for a calm moment."""

from firmware import notes, storage
from firmware.guess import Guess
from firmware.orders import Orders
from firmware.outbox import PAGE, Outbox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firmware.pico.wiring import Wiring

NOTE_AFTER_MS = 50  # a healthy link has acknowledged an event by then, and so spares the flash
_NOTE_PUT_OFF_MS = 30  # from a turn that has parsed a message
_FILE_AFTER_MS = 500  # so that orders which come close together take one write
_FILE_UNDER_FIRE_MS = 2000  # while light is on a sensor, a hit or a halt may be about to come
_STOP_LEADS_FLASH_MS = 25  # a servo frame: neutral is on the lines before a write holds up the loop
_FLASH_REST_MS = 60  # between two writes, for the loop to catch up with the sticks and the sensors
_FLASH_RETRY_MS = 10000
_LITTLE_ROOM = 32  # in the notes
_LAST_ROOM = 24  # enough for what comes during two writes, and the rest after each
_FEW_EVENTS = 8


class Keeper:
    """It loads what the last power-up left. `orders` are those in flash."""

    def __init__(self, wiring: "Wiring") -> None:
        noted, packed = notes.parse(storage.read(notes.FILE))
        self.outbox = Outbox(storage.load_events(), noted)
        self.guess = Guess(storage.load_table(), packed)
        self.orders = self._seen = storage.load_orders()
        self.just_wrote = False
        self._wiring = wiring
        self._notes = notes.Notes(wiring.flash_block)
        self._noted_guess = b""
        self._guess_changed_ms: int | None = None
        self._orders_changed_ms: int | None = None
        self._calm_wanted_ms: int | None = None  # since when a file has waited
        self._ready_ms = 0
        storage.make_files()
        self._renew_notes(self.orders)

    def guess_changed(self, at_ms: int) -> None:
        if self._guess_changed_ms is None:
            self._guess_changed_ms = at_ms

    def write_file(self, orders: Orders, is_listening: bool, now_ms: int) -> bool:
        """Returns whether one was due. While messages are coming, only a stop is worth a file."""
        if orders is not self._seen:
            self._see(orders, now_ms)
        if now_ms < self._ready_ms or not (write := self._next_write(orders, is_listening, now_ms)):
            return False
        self._note(orders)
        self._wiring.servos.expect_pause()
        self.just_wrote, self._calm_wanted_ms = write(orders), None
        if not self.just_wrote:
            self._ready_ms = now_ms + _FLASH_RETRY_MS
        return True

    def write_notes(self, orders: Orders, is_listening: bool, now_ms: int) -> None:
        if self.just_wrote:  # the rest counts from the write's end, which only this turn knows
            self.just_wrote, self._ready_ms = False, now_ms + _FLASH_REST_MS
        if self._notes.room and self._has_news(now_ms - NOTE_AFTER_MS - is_listening * _NOTE_PUT_OFF_MS):
            self._note(orders)

    def store(self, orders: Orders) -> None:
        """Writes down now what would otherwise wait, ahead of a restart."""
        if self.outbox.records and self._store_page(orders) and len(self.outbox.records) > PAGE:
            self._store_page(orders)
        self._note(orders)
        if not orders.equals(self.orders):
            storage.save_orders(orders)

    def _see(self, orders: Orders, now_ms: int) -> None:
        if orders.halt and orders.halt != self._seen.halt:
            self._ready_ms = now_ms + _STOP_LEADS_FLASH_MS
        self._seen = orders
        if orders.equals(self.orders):
            self._orders_changed_ms = None
        elif self._orders_changed_ms is None:
            self._orders_changed_ms = now_ms

    def _has_news(self, by_ms: int) -> bool:
        return self.outbox.has_news(by_ms) or (self._guess_changed_ms is not None and self._guess_changed_ms <= by_ms)

    def _next_write(self, orders: Orders, is_listening: bool, now_ms: int) -> "Callable[[Orders], bool] | None":
        if orders.halt and orders.halt != self.orders.halt:
            return self._store_orders
        if self._notes.room < _LAST_ROOM and self._has_news(now_ms - NOTE_AFTER_MS):
            # Each event that the new notes must take makes their write, which is the longest, longer still.
            is_laden = self._notes.room > _FEW_EVENTS and self.outbox.unstored_count > _FEW_EVENTS
            return self._store_page if is_laden or self.outbox.needs_storing(now_ms) else self._renew_notes
        if is_listening:
            return None
        if self.outbox.needs_storing(now_ms):
            return self._store_page
        orders_are_due = self._orders_changed_ms is not None and now_ms - self._orders_changed_ms >= _FILE_AFTER_MS
        if not (orders_are_due or self.guess.unstored_table or 0 < self._notes.room < _LITTLE_ROOM):
            self._calm_wanted_ms = None
            return None
        if self._calm_wanted_ms is None:
            self._calm_wanted_ms = now_ms
        if self._wiring.sensing.is_busy() and now_ms - self._calm_wanted_ms < _FILE_UNDER_FIRE_MS:
            return None
        if orders_are_due:
            return self._store_orders
        return self._store_table if self.guess.unstored_table else self._renew_notes

    def _note(self, orders: Orders) -> None:
        outbox = self.outbox
        if outbox.notes_are_spent() and self._notes.add(notes.DONE):
            outbox.noted(is_afresh=True)
        if (news := outbox.unnoted()) and all(self._notes.add(notes.EVENT, record) for record in news):
            outbox.noted()
        if self._guess_changed_ms is not None:
            packed = self.guess.packed(orders)
            if packed == self._noted_guess or self._notes.add(notes.GUESS, packed):
                self._noted_guess, self._guess_changed_ms = packed, None

    def _renew_notes(self, orders: Orders) -> bool:
        packed = self.guess.packed(orders)
        if written := self._notes.renew(self.outbox.unstored(), packed):
            self.outbox.noted(is_afresh=True)
            self._noted_guess, self._guess_changed_ms = packed, None
        return written

    def _store_page(self, _: Orders) -> bool:
        page = self.outbox.page_to_store()
        if written := storage.save_events(page):
            self.outbox.stored(page)
        return written

    def _store_orders(self, orders: Orders) -> bool:
        if written := storage.save_orders(orders):
            self.orders, self._orders_changed_ms = orders, None
        return written

    def _store_table(self, _: Orders) -> bool:
        if written := storage.save_table(self.guess.unstored_table):
            self.guess.unstored_table = None
        return written

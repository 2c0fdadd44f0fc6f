"""Events wait here, and are sent again and again, until the bridge says that they are on its disk."""

from random import getrandbits

from firmware import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

CAPACITY = 256
IN_FLIGHT = 4
# An event goes to the notes first. Writing a page holds up the loop, so that waits until the notes have this many.
MOST_NOTED = 48
_NEAR_FULL_STORE_MS = 500  # or this long, if pages and notes together could hold more than a power-up can load
PAGE = CAPACITY // 2  # records in one write: they fit one block of flash, so that no write holds up the loop for long
_FIRST_RETRY_MS = 300
_LAST_RETRY_MS = 3000


class Page:
    """One of the outbox's two files, as it should be. If it `is_all` there is, the other is out of date."""

    def __init__(self, number: int, data: memoryview, is_all: bool) -> None:
        self.number = number
        self.data = data
        self.is_all = is_all


class Outbox:
    def __init__(self, stored: "Iterable[bytes]", noted: "Iterable[bytes]" = ()) -> None:
        self.records = events.Records(CAPACITY + 1)
        for record in stored:
            if len(self.records) < CAPACITY:
                self.records.append(record)
        self.dropped = 0
        self._retries: dict[bytes, tuple[int, int]] = {}  # when the next is due, and the wait that led to it
        self.unstored_count = 0  # of the newest, which are on no page
        self._unnoted = 0  # and how many of those are not in the notes either
        self._unnoted_ms = 0  # when the first of these happened
        self._in_notes = False
        self._on_first_page = 0  # how many of the oldest are known to be there
        self._on_pages = len(self.records)  # at most, with those that have been acknowledged since
        for record in noted:
            self.add(record)
        self.noted()

    def add(self, record: bytes) -> None:
        self.records.append(record)
        if self.unstored_count or events.kind(record) != events.STALE_PLAIN:
            if not self._unnoted:
                self._unnoted_ms = events.happened_ms(record)
            self.unstored_count += 1
            self._unnoted += 1
        if len(self.records) > CAPACITY:
            self._remove(self.records.least_needed())
            self.dropped += 1

    def due(self, now_ms: int) -> bytes | None:
        """The oldest event that should be sent now."""
        for record in self.records.first(IN_FLIGHT):
            if record not in self._retries or now_ms >= self._retries[record][0]:
                return record
        return None

    def sent(self, record: bytes, now_ms: int) -> None:
        wait_ms = min(2 * self._retries[record][1], _LAST_RETRY_MS) if record in self._retries else _FIRST_RETRY_MS
        # Jitter keeps boards that share a radio modem from colliding again.
        self._retries[record] = (now_ms + wait_ms + wait_ms * getrandbits(8) // 512, wait_ms)

    def hurry(self) -> None:
        """A link is back, so nothing need wait out its back-off."""
        self._retries.clear()

    def acknowledge(self, boot: object, seq: object) -> bool:
        """Returns whether that event was waiting."""
        # Only events at the front have been sent, and an event never moves back.
        for place, record in enumerate(self.records.first(IN_FLIGHT)):
            if events.identity(record) == (boot, seq):
                self._remove(place)
                return True
        return False

    def shots(self, shell: str) -> int:
        return self.records.shots(int(shell == "he"))

    def has_news(self, by_ms: int) -> bool:
        """Whether the notes lack an event that had happened by then, or hold only what is no longer needed."""
        return self._unnoted_ms <= by_ms if self._unnoted else self.notes_are_spent()

    def notes_are_spent(self) -> bool:
        return self._in_notes and not self.unstored_count

    def unnoted(self) -> list[bytes]:
        return list(self.records.last(self._unnoted))

    def unstored(self) -> "Iterator[bytes]":
        return self.records.last(self.unstored_count)

    def noted(self, is_afresh: bool = False) -> None:
        """The notes now have every event that is on no page; and if `is_afresh`, no other."""
        self._unnoted, self._in_notes = 0, self.unstored_count > 0 or (self._in_notes and not is_afresh)

    def needs_storing(self, now_ms: int) -> bool:
        """Whether the notes should hand over to the pages, or the pages hold only what has been acknowledged."""
        if not self.unstored_count:
            return self._on_pages > 0 and not self.records
        if self._on_pages + MOST_NOTED < CAPACITY:
            return self.unstored_count >= MOST_NOTED
        oldest_ms = events.happened_ms(self.records[len(self.records) - self.unstored_count])
        return abs(now_ms - oldest_ms) >= _NEAR_FULL_STORE_MS  # it may be by an earlier power-up's clock

    def page_to_store(self) -> Page:
        """Records only move forward, so the first page takes them before the second gives them up."""
        packed, count = self.records.packed(), len(self.records)
        if count > PAGE >= count - self._on_first_page:
            return Page(1, packed[self._on_first_page * events.RECORD_BYTES :], is_all=False)
        return Page(0, packed[: PAGE * events.RECORD_BYTES], is_all=count <= PAGE)

    def stored(self, page: Page) -> None:
        if page.number == 0:
            self._on_first_page = min(len(self.records), PAGE)
            self.unstored_count = min(self.unstored_count, len(self.records) - self._on_first_page)
        else:
            self.unstored_count = 0
        self._unnoted = min(self._unnoted, self.unstored_count)
        self._on_pages = len(self.records) if page.is_all else CAPACITY

    def _remove(self, place: int) -> None:
        self._retries.pop(self.records[place], None)
        self.records.remove(place)
        if place > len(self.records) - self.unstored_count:
            self.unstored_count -= 1
        if place > len(self.records) - self._unnoted:
            self._unnoted -= 1
        if place < self._on_first_page:
            self._on_first_page -= 1

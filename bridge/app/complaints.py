"""Why boards' messages are refused. Each cause is logged once, and stands for `doctor` until it may be mended."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import structlog

from bridge.links.link import Link
from bridge.wire.messages import Status
from bridge.wire.remarks import OTHER_FOLDER, Remark

log = structlog.get_logger()

# A cause that shows only in hits must still be there when its maker gets round to `doctor`.
STANDS_MS = 600_000
# Names are the sender's to choose, so this bounds both the memory and the log.
MAX_COMPLAINTS = 500
LEADS = {"taken": "understood", "dropped": "a field is dropped", "refused": "refused", "garbled": "refused"}


@dataclass
class Complaint:
    link: Link
    board: str | None
    boot: str | None
    remark: Remark
    at_ms: int
    count: int

    @property
    def text(self) -> str:
        sender = f"board {self.board} on {self.link.name}" if self.board else self.link.name
        return f"{sender}: {LEADS[self.remark.outcome]}: {self.remark.text}"


class Complaints:
    def __init__(self) -> None:
        self._known: dict[tuple[object, str, str], Complaint] = {}  # the longest unheard first

    def note(
        self, link: Link, board: str | None, remarks: Iterable[Remark], now_ms: int, *, boot: str | None = None
    ) -> None:
        for remark in remarks:
            key = board or link, remark.outcome, remark.cause
            before = self._known.pop(key, None)
            if not (before or self._make_room(now_ms)):
                return
            count = before.count + 1 if before else 1
            complaint = self._known[key] = Complaint(link, board, boot, remark, now_ms, count)
            if not before:
                (log.info if remark.outcome == "taken" else log.warning)(complaint.text, cause=remark.cause)

    def standing(self, now_ms: int, statuses: Mapping[str, Status]) -> list[Complaint]:
        """Those that lost something. `statuses` has the latest of each board, which may show it mended."""
        return [
            one
            for one in self._known.values()
            if one.remark.outcome != "taken"
            and now_ms - one.at_ms < STANDS_MS
            and not _is_overtaken(one, statuses.get(one.board or ""))
        ]

    def _make_room(self, now_ms: int) -> bool:
        if len(self._known) >= MAX_COMPLAINTS:
            key, oldest = next(iter(self._known.items()))
            if now_ms - oldest.at_ms >= STANDS_MS:
                del self._known[key]
        return len(self._known) < MAX_COMPLAINTS


def _is_overtaken(complaint: Complaint, status: Status | None) -> bool:
    """A board restarts with each new program. One that plays for another folder has an alert for as long as it does."""
    if status is None:
        return False
    return complaint.remark is OTHER_FOLDER or complaint.boot not in (None, status.boot)

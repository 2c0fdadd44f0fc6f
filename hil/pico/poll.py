"""`select`."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Protocol

    class _Stream(Protocol):
        def ready(self) -> int: ...


POLLIN, POLLOUT, POLLERR, POLLHUP = 1, 4, 8, 16


class _Poll:
    def __init__(self) -> None:
        self._watched: list[tuple[_Stream, int]] = []

    def register(self, stream: "_Stream", events: int) -> None:
        self._watched.append((stream, events | POLLERR | POLLHUP))

    def ipoll(self, timeout_ms: int) -> "Iterator[tuple[_Stream, int]]":
        """As on a board, the result is true even when nothing is ready."""
        if timeout_ms:
            raise NotImplementedError("the fake does not wait in a poll")
        return iter([(stream, stream.ready() & events) for stream, events in self._watched if stream.ready() & events])


poll = _Poll

"""A STOP on its way from the console."""

import threading
import time
from collections.abc import Callable

from bridge.cli._client import UNREACHABLE, Client, cause_of
from bridge.cli._referee import RETRY_S, new_id
from bridge.cli._stop import send_stop
from bridge.errors import BadInput

# A key that is held down repeats. Presses this close together are one entry in the log.
SAME_PRESS_S = 2


class StopKey:
    """It tries until the stop gets through or is withdrawn, however long the bridge is away."""

    def __init__(self, find: Callable[[], Client]) -> None:
        self.problem: str | None = None  # why the last attempt failed
        self._find = find
        self._entry_id, self._pressed_at = "", -float("inf")
        self._settled = threading.Event()
        self._settled.set()

    @property
    def is_on_its_way(self) -> bool:
        return not self._settled.is_set()

    def press(self) -> None:
        if not self.is_on_its_way:
            if time.monotonic() - self._pressed_at > SAME_PRESS_S:
                self._entry_id = new_id("halt")
            self.problem, self._settled = None, threading.Event()
            threading.Thread(target=self._deliver, args=(self._entry_id, self._settled), daemon=True).start()
        self._pressed_at = time.monotonic()

    def withdraw(self) -> None:
        """The next press is a new stop, however soon it comes."""
        self._pressed_at = -float("inf")
        self._settled.set()

    def wait(self, timeout_s: float) -> bool:
        """Whether no stop is left on its way."""
        return self._settled.wait(timeout_s)

    def _deliver(self, entry_id: str, settled: threading.Event) -> None:
        while not settled.is_set():
            try:
                send_stop(self._find(), entry_id)
            except (*UNREACHABLE, BadInput) as error:
                self.problem = cause_of(error)
                settled.wait(RETRY_S)
            else:
                settled.set()

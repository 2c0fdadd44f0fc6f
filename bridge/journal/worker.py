"""A thread for the loop to wait on. `run_in_executor` chains two futures, and each `ack` would wait for both."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

Result = TypeVar("Result")


class Worker:
    """Runs jobs in order. One whose caller has given up still runs."""

    def __init__(self, name: str) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], asyncio.Future[Any]] | None] = SimpleQueue()
        self._finished = False
        threading.Thread(target=self._work, name=name, daemon=True).start()

    def run(self, job: Callable[[], Result]) -> asyncio.Future[Result]:
        if self._finished:
            raise RuntimeError("this worker has finished")
        done: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._jobs.put((job, done))
        return done

    def finish(self) -> None:
        """The thread ends after the jobs that it has."""
        self._finished = True
        self._jobs.put(None)

    def _work(self) -> None:
        for job, done in iter(self._jobs.get, None):
            try:
                result, error = job(), None
            except Exception as raised:
                result, error = None, raised
            with suppress(RuntimeError):  # the loop has closed
                done.get_loop().call_soon_threadsafe(_settle, done, result, error)


def _settle(done: asyncio.Future[Any], result: object, error: Exception | None) -> None:
    if done.cancelled():
        return
    if error:
        done.set_exception(error)
    else:
        done.set_result(result)

"""Where readers wait for a worker. Those who ask for the same thing share one job, and there is room for only so many.

    one reader asks for the export   job 1 begins
    a second asks for the same       nothing has been stored since it began, so they share job 1
    a hit is stored
    two more ask for it              job 1 lacks that hit, so they share job 2, which waits for its turn

A job keeps its place until its last reader has been sent the result, so the memory is bounded as the work is.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from bridge.app.worker import Budget, Host, Worker

Result = TypeVar("Result")

MAX_READERS = 100
MAX_JOBS = 16
# An idle worker gives its memory back. Starting another takes about a second.
IDLE_S = 600


class Busy(Exception):
    """There is no room for another reader now."""


@dataclass(eq=False)
class _Job:
    asked: object
    task: asyncio.Task[Any] = field(init=False)
    begun_at: int | None = None  # in changes
    readers: int = 0


class Room(Generic[Host]):
    def __init__(self, worker: Worker[Host], changes: Callable[[], int]) -> None:
        """`changes` counts whatever makes an earlier result stale."""
        self._worker, self._changes = worker, changes
        self._thread = ThreadPoolExecutor(1, "room")  # it waits for the worker
        self._turn = asyncio.Lock()
        self._jobs: list[_Job] = []
        self._idle: asyncio.TimerHandle | None = None

    @asynccontextmanager
    async def seat(
        self, asked: object, prepare: Callable[[], Callable[[Host], Result]], budget: Budget | None = None
    ) -> AsyncIterator[Result]:
        """The result of the job that `prepare` gives when its turn comes. Raises Busy at once, or WorkerLost."""
        fresh = (None, self._changes())
        job = next((one for one in self._jobs if one.asked == asked and one.begun_at in fresh), None)
        if sum(one.readers for one in self._jobs) >= MAX_READERS or (job is None and len(self._jobs) >= MAX_JOBS):
            raise Busy
        if job is None:
            self._jobs.append(job := _Job(asked))
            job.task = asyncio.create_task(self._run(job, prepare, budget))
        job.readers += 1
        try:
            yield await asyncio.shield(job.task)
        finally:
            job.readers -= 1
            if not job.readers:
                self._jobs.remove(job)
                job.task.cancel()

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        if self._idle:
            self._idle.cancel()
        await asyncio.to_thread(self._worker.close)

    async def _run(self, job: _Job, prepare: Callable[[], Callable[[Host], Result]], budget: Budget | None) -> Result:
        loop = asyncio.get_running_loop()
        async with self._turn:
            job.begun_at = self._changes()
            if self._idle:
                self._idle.cancel()
            self._idle = loop.call_later(IDLE_S, self._thread.submit, self._worker.close)
            try:
                return await loop.run_in_executor(self._thread, self._worker.call, prepare(), budget)
            finally:
                job.asked = object()  # the game clock runs on, so nobody joins a job that is done

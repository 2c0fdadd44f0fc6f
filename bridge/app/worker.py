"""An object in a process of its own. A thread would not do: it shares the GIL, and so the boards' time, with the loop.

    worker = Worker(partial(Readings, folder))
    worker.call(methodcaller("summaries", ...))    # starts the process, which makes the object and calls it

The process ends with `close`, or by itself when the program that started it has gone.
"""

import gc
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

Host = TypeVar("Host")
Result = TypeVar("Result")

# A replay makes millions of objects that stay, and at Python's 700 the collector takes a third of its time.
GC_AFTER_OBJECTS = 50_000
# Where the system does not count a process's CPU time, a job gets this many times its budget by the clock.
WALL_CLOCK_SLACK = 10
# The CPU time in which a laptop starts a worker. A Raspberry Pi takes several times as long over everything.
START_S = 1.5


class Budget(NamedTuple):
    """What one job may use. Only Linux limits the memory, and a slow computer allows more time."""

    cpu_s: float
    memory_mb: float


class WorkerLost(Exception):
    """The process ended in the middle of a job. The next job starts another."""


class Worker(Generic[Host]):
    """One job at a time. Jobs, results and errors must pickle."""

    def __init__(self, make_host: Callable[[], Host], niceness: int = 0, *, may_fork: bool = False) -> None:
        """A fork saves loading the program again. It keeps the caller's ports and locks, so it is not for a daemon."""
        self._make_host, self._niceness, self._may_fork = make_host, niceness, may_fork
        self._running: tuple[BaseProcess, Any] | None = None

    def call(self, job: Callable[[Host], Result], budget: Budget | None = None) -> Result:
        patience_s = budget.cpu_s * WALL_CLOCK_SLACK if budget and sys.platform == "win32" else None
        try:
            pipe = self._pipe()
            pipe.send((job, budget))
            if not pipe.poll(patience_s):
                raise TimeoutError
            result: Result
            result, error = pipe.recv()
        except (EOFError, OSError) as lost:
            self.close()
            raise WorkerLost from lost
        if error:
            raise error
        return result

    def close(self) -> None:
        """From any thread. A job that is under way is lost."""
        running, self._running = self._running, None
        if running:
            running[0].kill()
            running[0].join()

    def _pipe(self) -> Any:
        if not (self._running and self._running[0].is_alive()):
            ours, theirs = multiprocessing.Pipe()
            arguments = (theirs, self._make_host, self._niceness)
            process: BaseProcess
            if self._may_fork and sys.platform == "linux" and threading.active_count() == 1:
                forked = partial(_serve_forked, ours, time.process_time())
                process = multiprocessing.get_context("fork").Process(target=forked, args=arguments, daemon=True)
            else:
                process = multiprocessing.get_context("spawn").Process(target=_serve, args=arguments, daemon=True)
            with theirs:
                process.start()
            self._running = process, ours
        return self._running[1]


def _serve_forked(callers_end: Connection, loaded_in_s: float, *arguments: Any) -> None:
    callers_end.close()  # or the pipe would stay open when the caller has gone
    _serve(*arguments, loaded_in_s=loaded_in_s)


def _serve(pipe: Connection, make_host: Callable[[], object], niceness: int, *, loaded_in_s: float = 0) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process of the terminal
    if sys.platform != "win32":
        os.nice(niceness)
    gc.set_threshold(GC_AFTER_OBJECTS)
    host = make_host()
    slowness = max(1, (loaded_in_s + time.process_time()) / START_S)
    with suppress(EOFError, ConnectionError):
        while True:
            job, budget = pipe.recv()
            pipe.send(_outcome(host, job, budget and budget._replace(cpu_s=budget.cpu_s * slowness)))
            del job  # it may hold a whole file


def _outcome(host: object, job: Callable[[Any], object], budget: Budget | None) -> tuple[object, Exception | None]:
    try:
        if budget is None:
            return job(host), None
        with _within(budget):
            return job(host), None
    except (MemoryError, SystemError):  # the second is how Python may fail with no memory even for the first
        os._exit(1)
    except Exception as error:
        error.add_note(traceback.format_exc())  # a traceback does not pickle
        return None, error


@contextmanager
def _within(budget: Budget) -> Iterator[None]:
    """Past its time the process is ended by the system, wherever it is. Past its memory it gets a MemoryError."""
    if sys.platform == "win32":
        yield
        return
    import resource  # Windows has none

    before = resource.getrlimit(resource.RLIMIT_AS)
    with suppress(OSError, ValueError):  # there is no /proc, or a lower limit holds already
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + math.ceil(budget.memory_mb * 1e6), before[1]))
    signal.setitimer(signal.ITIMER_PROF, budget.cpu_s)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        resource.setrlimit(resource.RLIMIT_AS, before)

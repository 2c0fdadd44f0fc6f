"""What `run` and `demo` share: a process tuned for short delays, and a clean stop."""

import gc
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from bridge.cli._flags import LogFormat

if TYPE_CHECKING:
    from bridge.web.service import Options, Service

# A batch of hits makes thousands of objects that die with it. At Python's 700, each is examined before it can.
GC_AFTER_OBJECTS = 5_000
# How long the journal's thread, or a port's, may wait for a busy loop. Python's own 5 ms is longer than a commit.
THREAD_TURN_S = 0.0005


@contextmanager
def tuned_process() -> Iterator[None]:
    """Goes round a whole command, so that its imports gain too."""
    gc.disable()  # start-up makes little garbage
    gc.set_threshold(GC_AFTER_OBJECTS)
    sys.setswitchinterval(THREAD_TURN_S)
    try:
        yield
    finally:
        gc.enable()


def run_main(main: Coroutine[Any, Any, None], log: LogFormat) -> None:
    import asyncio

    from bridge.daemon import logs

    logs.configure(as_json=log is LogFormat.JSON)
    asyncio.run(main)


async def serve_until_stopped(options: "Options", work: Callable[["Service"], Awaitable[object]] | None = None) -> None:
    """Serves until Ctrl-C or SIGTERM, or until `work` is done."""
    import asyncio

    from bridge.cli._greeting import greet
    from bridge.web.service import serve

    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    # `loop.add_signal_handler` is not to be had on Windows.
    for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: loop.call_soon_threadsafe(stop.set))
    async with serve(options) as service:
        # What is loaded by now stays, and a collector that went through it again would stall a hit for 30 ms.
        gc.freeze()
        gc.enable()
        greet(service, options)
        ends = [
            asyncio.ensure_future(end)
            for end in (stop.wait(), service.failed.wait(), *([work(service)] if work else []))
        ]
        done, waiting = await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        for task in waiting:
            task.cancel()
        await asyncio.gather(*waiting, return_exceptions=True)
        for task in done:
            task.result()

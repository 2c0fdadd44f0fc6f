"""The harness for a test that is not async: it lives on a thread, and each call waits for its result."""

import asyncio
import dataclasses
import inspect
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, contextmanager
from functools import partial
from threading import Thread
from typing import Any

from hil.field import POLL_S, Field


class Plain:
    """Stands for a part of the harness. All that is done to it is done on its loop, between two steps of the field."""

    def __init__(self, target: object, loop: asyncio.AbstractEventLoop) -> None:
        vars(self).update(_target=target, _loop=loop)

    def __getattr__(self, name: str) -> Any:
        value = _call(self._loop, getattr, self._target, name)
        if getattr(value, "__func__", None) is Field.until:
            return partial(_until, Plain(value.__self__, self._loop))
        return partial(_call, self._loop, value) if inspect.ismethod(value) else value

    def __setattr__(self, name: str, value: object) -> None:
        _call(self._loop, setattr, self._target, name, value)

    def __eq__(self, other: object) -> bool:
        return self._target is _bare(other)

    def __hash__(self) -> int:
        return id(self._target)


@contextmanager
def on_a_thread(opening: AbstractAsyncContextManager[object]) -> Iterator[Plain]:
    """Enters `opening` on a loop of its own."""
    started: Future[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = Future()

    async def serve() -> None:
        started.set_result((asyncio.get_running_loop(), done := asyncio.Event()))
        await done.wait()

    thread = Thread(target=lambda: asyncio.run(serve()), name="harness", daemon=True)
    thread.start()
    loop, done = started.result()
    try:
        with _entered(loop, opening) as entered:
            yield entered
    finally:
        loop.call_soon_threadsafe(done.set)
        thread.join()


def beside(part: Plain, opening: Callable[[Any], AbstractAsyncContextManager[object]]) -> Any:
    """A context manager that enters `opening(part)` on that part's loop."""
    return _entered(part._loop, opening(part._target))


@contextmanager
def _entered(loop: asyncio.AbstractEventLoop, opening: AbstractAsyncContextManager[object]) -> Iterator[Plain]:
    entered = _call(loop, opening.__aenter__)
    try:
        yield entered
    finally:
        _call(loop, opening.__aexit__, None, None, None)


def _call(loop: asyncio.AbstractEventLoop, function: Callable[..., Any], /, *given: object, **named: object) -> Any:
    async def run() -> object:
        result = function(*map(_bare, given), **{name: _bare(value) for name, value in named.items()})
        return _stand_in(await result if inspect.isawaitable(result) else result, loop)

    return asyncio.run_coroutine_threadsafe(run(), loop).result()


def _stand_in(value: object, loop: asyncio.AbstractEventLoop) -> object:
    if isinstance(value, dict) and any(map(_is_part, value.values())):
        return {name: _stand_in(one, loop) for name, one in value.items()}
    return Plain(value, loop) if _is_part(value) else value


def _is_part(value: object) -> bool:
    """As opposed to data, which a test may keep and compare."""
    is_data = isinstance(value, tuple) or dataclasses.is_dataclass(value)
    return type(value).__module__.startswith("hil.") and not is_data


def _bare(value: object) -> object:
    return value._target if isinstance(value, Plain) else value


def _until(field: Plain, condition: Callable[[], object], timeout_s: float = 30) -> object:
    """The condition is tried on the test's thread, where it may block on a port."""
    deadline_s = time.monotonic() + timeout_s
    while True:
        field.check()
        if result := condition():
            return result
        if time.monotonic() > deadline_s:
            raise field.timed_out(timeout_s)
        time.sleep(POLL_S)

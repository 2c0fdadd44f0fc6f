"""Spectators get the loop one at a time, so that a crowd of them is never ahead of a board or of the referee."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from aiohttp import hdrs, web

from bridge.app.room import MAX_READERS, Busy
from bridge.web.http import REFEREE

Result = TypeVar("Result")

CHUNK_BYTES = 131_072
# All spectators' files together go at 30 MB/s at most: more than a field's Wi-Fi carries, and it leaves the loop idle.
CHUNK_PAUSE_S = 0.004
# A reader who takes no chunk for this long gives up their seat.
STALL_S = 20


class Turnstile:
    def __init__(self) -> None:
        self._gate = asyncio.Lock()
        self._thread = asyncio.Lock()
        self._sending = asyncio.Lock()
        self._waiting_for_thread = 0

    async def wait(self) -> None:
        """Between one caller and the next, the loop does all else that is ready."""
        async with self._gate:
            await asyncio.sleep(0)

    async def on_thread(self, work: Callable[..., Result], *arguments: object) -> Result:
        """One at a time, so that the pool has room for the match. Raises Busy."""
        if self._waiting_for_thread >= MAX_READERS:
            raise Busy
        self._waiting_for_thread += 1
        try:
            async with self._thread:
                return await asyncio.to_thread(work, *arguments)
        finally:
            self._waiting_for_thread -= 1

    async def send(self, request: web.Request, response: web.StreamResponse, content: bytes) -> web.StreamResponse:
        """A chunk at a time, so that a file is neither copied for each of its readers nor sent in one turn."""
        response.content_length, whole = len(content), memoryview(content)
        try:
            await response.prepare(request)
            for start in range(0, 0 if request.method == hdrs.METH_HEAD else len(content), CHUNK_BYTES):
                await (asyncio.sleep(0) if request[REFEREE] else self._pause())
                async with asyncio.timeout(STALL_S):
                    await response.write(whole[start : start + CHUNK_BYTES])
        except (TimeoutError, ConnectionError):
            if request.transport:
                request.transport.abort()
        return response

    async def _pause(self) -> None:
        async with self._sending:
            await asyncio.sleep(CHUNK_PAUSE_S)


TURNSTILE = web.AppKey("turnstile", Turnstile)

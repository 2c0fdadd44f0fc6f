"""The referee's side of a daemon: its HTTP API."""

from typing import Any, Self

import aiohttp

State = dict[str, Any]


class CommandRefused(Exception):
    """The daemon did not take a command. `status` is 409 if a rule forbids it."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Referee:
    def __init__(self, url: str, token: str) -> None:
        self._url = url.rstrip("/")
        self._headers = {"Authorization": f"Bearer {token}"}

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(headers=self._headers, timeout=aiohttp.ClientTimeout(total=30))
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._session.close()

    async def get(self, path: str) -> Any:
        async with self._session.get(self._url + path, raise_for_status=True) as response:
            return await response.json()

    async def state(self) -> State:
        state: State = await self.get("/api/state")
        return state

    async def command(self, do: str, **fields: object) -> str:
        """Returns the id of its log entry."""
        return str((await self.post("/api/commands", {"do": do} | fields))["id"])

    async def post(self, path: str, body: object) -> Any:
        async with self._session.post(self._url + path, json=body) as response:
            answer = await response.json()
            if not response.ok:
                raise CommandRefused(response.status, answer["error"])
            return answer

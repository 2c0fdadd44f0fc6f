"""Talking to a running daemon over HTTP, as any other program would."""

import json
from collections.abc import Iterator
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from bridge.errors import BadInput

# The stream pings every 2 s.
SILENCE_S = 7
MAX_EVENT_BYTES = 16_000_000
# What a daemon that is away, or something else on its port, makes these calls raise.
UNREACHABLE = (OSError, HTTPException, ValueError)


class Declined(OSError):
    """The daemon has answered, and says why not."""

    def __init__(self, status: int, text: str) -> None:
        super().__init__(text)
        self.status = status


class Client:
    def __init__(self, url: str, *, token: str | None = None, language: str = "en") -> None:
        self.url = origin(url)
        self.language = language
        self.patience_s: float = SILENCE_S
        self._token = token
        # An office's proxy settings must not send a request for the tent's Wi-Fi to the internet.
        self._opener = build_opener(ProxyHandler({}))

    def get(self, path: str, *, timeout_s: float | None = None, **query: object) -> Any:
        with self._open(path, query, None, timeout_s) as reply:
            return json.load(reply)

    def post(self, path: str, body: object, *, timeout_s: float | None = None, **query: object) -> Any:
        with self._open(path, query, json.dumps(body).encode(), timeout_s) as reply:
            return json.load(reply)

    def events(self) -> Iterator[tuple[str, Any]]:
        """Each server-sent event's name and data, until the stream ends."""
        with self._open("/api/stream", {}) as reply:
            if reply.headers.get_content_type() != "text/event-stream":
                raise ValueError("it is not a tankbridge")
            name = ""
            while line := reply.readline(MAX_EVENT_BYTES):
                field, _, value = line.decode().partition(":")
                if field == "event":
                    name = value.strip()
                elif field == "data":
                    yield name, json.loads(value)

    def _open(
        self, path: str, query: dict[str, object], body: bytes | None = None, timeout_s: float | None = None
    ) -> HTTPResponse:
        given = {key: value for key, value in query.items() if value is not None} | {"lang": self.language}
        request = Request(f"{self.url}{path}?{urlencode(given)}", body, {"Content-Type": "application/json"})
        if self._token:
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        try:
            reply: HTTPResponse = self._opener.open(request, timeout=timeout_s or self.patience_s)
        except HTTPError as error:
            with error:
                if error.headers.get_content_type() != "application/json":
                    raise
                answer = json.load(error)
            if not isinstance(answer, dict) or "error" not in answer:
                raise
            raise Declined(error.code, str(answer["error"])) from None
        return reply


def cause_of(error: Exception) -> str:
    """Of one of `UNREACHABLE`."""
    cause = getattr(error, "reason", error)
    return str(getattr(cause, "strerror", None) or cause)


def origin(url: str) -> str:
    """Takes what a browser's address bar shows. That may hold the token, so it is not repeated."""
    try:
        parts = urlsplit(url.strip() if "://" in url else f"http://{url.strip()}")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and " " not in parts.netloc:
            return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    except ValueError:
        pass
    raise BadInput("that is not the address of a page: write it like http://192.168.1.20:8080")

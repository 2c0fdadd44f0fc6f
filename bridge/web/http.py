"""What every route needs: the daemon, the audience, a bounded request, a JSON reply."""

import asyncio
import io
from collections.abc import Mapping
from typing import Any

from aiohttp import hdrs, web
from pydantic import Field
from pydantic_core import to_json
from typing_extensions import TypedDict

from bridge.app.daemon import Daemon
from bridge.app.logbook import Audience
from bridge.app.readings import CURRENT
from bridge.errors import BadInput, Explained
from bridge.exports.formats import file_name
from bridge.files import parse_json
from bridge.i18n import DEFAULT_LANGUAGE, Line, languages, line, say
from bridge.schema import Model, Strict, validate

DAEMON = web.AppKey("daemon", Daemon)
BEARER = web.RequestKey("bearer", str)  # the token or key that came with it, if any
REFEREE = web.RequestKey("referee", bool)

MAX_BODY_BYTES = 16_384
BODY_TIMEOUT_S = 30


class Mistake(TypedDict):
    """In a referee's words. `path` leads to the field, with lists counted from 0."""

    path: list[str | int]
    text: str


class MatchQuery(Strict):
    match: str | None = Field(None, description="The key of a past match, in place of the one in play.")

    @property
    def key(self) -> str:
        return self.match or CURRENT


class Failure(Exception):
    """A refusal that is HTTP's own affair. `BadInput` (422) and `Refused` (409) need no wrapping."""

    def __init__(self, status: int, reason: Line) -> None:
        super().__init__(status, reason)
        self.status, self.line = status, reason


def language_of(request: web.Request) -> str:
    """From `?lang=`: `it-CH` is Italian, and a language that we lack is English."""
    asked = request.query.get("lang", "").strip().lower().partition("-")[0]
    return asked if asked in languages() else DEFAULT_LANGUAGE


def mistakes_in(error: BadInput, language: str) -> list[Mistake]:
    """Empty unless a form or an opened file could have caused them."""
    worded = [one for one in error.problems if isinstance(one, Explained)]
    return [Mistake(path=list(one.path), text=say([one.line], language)) for one in worded]


def audience_of(request: web.Request) -> Audience:
    return Audience(language_of(request), request[REFEREE])


def read_query(request: web.Request, model: type[Model]) -> Model:
    return validate(model, {name: value for name, value in request.query.items() if name != "lang"})


async def read_body(request: web.Request, max_bytes: int = MAX_BODY_BYTES) -> bytes:
    body = io.BytesIO()  # `request.read` would hold a large import twice
    try:
        async with asyncio.timeout(BODY_TIMEOUT_S):
            async for chunk in request.content.iter_any():
                if body.tell() + len(chunk) > max_bytes:
                    raise Failure(413, line("http.too_large", limit=max_bytes))
                body.write(chunk)
    except (TimeoutError, ConnectionError, web.RequestPayloadError):
        raise Failure(400, line("http.cut_short")) from None
    return body.getvalue()


async def read_json(request: web.Request, max_bytes: int = MAX_BODY_BYTES) -> dict[str, Any]:
    """The request's body, which must be one JSON object."""
    return parse_json(await read_body(request, max_bytes), "the body")


def reply(data: object, *, status: int = 200, headers: Mapping[str, str] | None = None) -> web.Response:
    """`data` may hold pydantic models."""
    return web.Response(body=to_json(data), status=status, headers=headers, content_type="application/json")


def attachment(media_type: str, match_name: str, extension: str) -> dict[str, str]:
    """The headers of a file to save."""
    return {
        hdrs.CONTENT_TYPE: media_type if extension == "xlsx" else f"{media_type}; charset=utf-8",
        hdrs.CONTENT_DISPOSITION: f'attachment; filename="{file_name(match_name, extension)}"',
    }

"""Finding the daemon as its referee, and giving it commands. `halt` needs this, so it loads little."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

from bridge.app.whereabouts import TOKEN_VARIABLE, Whereabouts, token_in_environment
from bridge.cli._client import UNREACHABLE, Client, Declined, cause_of, origin
from bridge.errors import BadInput, Refused
from bridge.i18n import DEFAULT_LANGUAGE, languages, line

ATTEMPTS = 3
RETRY_S = 0.3
# A past match is read by a process that may have to start first, on a small and busy computer.
PAST_MATCH_PATIENCE_S = 60
REFUSALS = (409, 503)
JOINERS = "\u200c\u200d"  # invisible, but part of the spelling of Persian and the Indic scripts


class NoBridge(BadInput):
    """None is running in the data folder."""


def known_language(written: str) -> str:
    if (language := written.strip().lower()) not in languages():
        raise BadInput(f"--lang: unknown language {written[:20]!r}: use one of {', '.join(languages())}")
    return language


def find_bridge(url: str | None, data: Path | None, language: str = DEFAULT_LANGUAGE) -> Client:
    """With the token, if there is one. A folder's token goes only to the daemon that runs in that folder."""
    folder, language = Whereabouts(data), known_language(language)
    if url:
        token = next(iter(parse_qs(url.strip().partition("#")[2]).get("token", ())), token_in_environment())
        with suppress(OSError):
            if not token and (running := folder.running()) and running.url == origin(url):
                token = folder.kept_token() or ""
        return Client(url, token=token, language=language)
    if running := folder.running():
        return Client(running.url, token=folder.kept_token(), language=language)
    raise NoBridge(f"no bridge is running in {folder.path}: give the --data that you gave `run`, or use --url")


def new_id(do: str) -> str:
    return f"{do}-{os.urandom(4).hex()}"


def give(client: Client, command: Mapping[str, Any], **query: Any) -> str:
    """Returns its entry's id. It is sent again if no answer comes, which its id makes safe."""
    command = {"id": new_id(command["do"]), **command}
    for attempts_left in reversed(range(ATTEMPTS)):
        try:
            return str(client.post("/api/commands", command, **query)["id"])
        except Declined:
            raise
        except UNREACHABLE as error:
            cause = cause_of(error)
        time.sleep(RETRY_S if attempts_left else 0)
    raise Refused(line("terminal.unanswered", cause=cause, id=command["id"]))


@contextmanager
def explaining(client: Client) -> Iterator[None]:
    """Turns whatever goes wrong with its requests into `Refused` or `BadInput`."""
    try:
        yield
    except BrokenPipeError:  # whoever read our own output has gone
        raise
    except Declined as error:
        if error.status in REFUSALS:
            raise Refused(line("terminal.declined", why=printable(str(error)))) from None
        if error.status == 401:
            raise Refused(line("terminal.no_token", variable=TOKEN_VARIABLE)) from None
        raise BadInput(*map(printable, str(error).split("\n"))) from None
    except UNREACHABLE as error:
        raise Refused(line("terminal.unreachable", url=client.url, cause=printable(cause_of(error)))) from None


def printable(text: str) -> str:
    """A name must not be able to send a terminal commands, or forge a line."""
    return "".join(letter if letter.isprintable() or letter in JOINERS else " " for letter in text)

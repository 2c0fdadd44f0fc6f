"""The flags that several commands share."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bridge.errors import BadInput
from bridge.links.network import is_loopback, listening_host
from bridge.schema import quote

DEFAULT_PORT = 8080


class LogFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


Data = Annotated[Path | None, typer.Option("--data", metavar="DIR", help="Where matches and secrets are kept.")]
Http = Annotated[
    str | None,
    typer.Option(
        "--http",
        metavar="HOST:PORT",
        help="Where the page is served. [default: 127.0.0.1:8080; with --lan, 0.0.0.0:8080]",
    ),
]
Serial = Annotated[
    list[str] | None,
    typer.Option(
        "--serial",
        metavar="PORT",
        help="A device, COM3, a pyserial URL, or auto; add @57600 for a baud rate. Repeatable.",
    ),
]
Mqtt = Annotated[
    str, typer.Option("--mqtt", metavar="BROKER", help="embedded[:PORT], off, or mqtt[s]://[user:password@]host:port.")
]
Lan = Annotated[bool, typer.Option("--lan", help="Let phones and boards on the local network connect.")]
Log = Annotated[LogFormat, typer.Option("--log", case_sensitive=False, help="The form of the log on stderr.")]
Url = Annotated[
    str | None,
    typer.Option(
        "--url",
        metavar="URL",
        help="The referee's address of another computer's bridge; or its page's, with TANKBRIDGE_TOKEN set.",
    ),
]
Language = Annotated[str, typer.Option("--lang", metavar="CODE", help="The language: en or it.")]
MatchKey = Annotated[
    str | None, typer.Option("--match", metavar="KEY", help="A past match, by its key in `tankbridge matches`.")
]


def parse_http(text: str | None, *, lan: bool) -> tuple[str, int]:
    default_host = listening_host(lan=lan)
    if text is None:
        return default_host, DEFAULT_PORT
    found = re.fullmatch(r"(?:\[([0-9a-f:]+)\]|([a-z0-9.-]*)):([0-9]{1,5})", text.strip().lower())
    if not found or int(found[3]) > 65_535:
        raise BadInput(f"--http {quote(text)} is no address: write HOST:PORT, such as 127.0.0.1:8080")
    host = found[1] or found[2] or default_host
    if not lan and not is_loopback(host):
        raise BadInput(f"--http {quote(text)} would let other computers in: add --lan if you mean that")
    return host, int(found[3])

"""What `flash` and `update` share: the flags that change a board's settings."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from bridge.errors import BadInput
from bridge.files import load_toml
from bridge.schema import validate
from bridge.workshop.changes import Change
from bridge.workshop.settings import BoardSettings
from bridge.workshop.wifi import PASSWORD_VARIABLE

SettingsFile = Annotated[Path | None, typer.Option("--settings", metavar="FILE", help="New pins, zones and drive.")]
Wifi = Annotated[
    str | None,
    typer.Option("--wifi", metavar="NETWORK", help=f"Add a network. It asks for the password, or {PASSWORD_VARIABLE}."),
]
ForgetWifi = Annotated[
    list[str] | None, typer.Option("--forget-wifi", metavar="NETWORK", help="Forget a network. Repeatable.")
]
Country = Annotated[
    str | None, typer.Option("--country", metavar="XX", help="Where it is used: this sets the Wi-Fi channels.")
]


def asked_change(settings: Path | None, wifi: str | None, forget: list[str] | None, country: str | None) -> Change:
    fields = {
        "settings": load_toml(settings, BoardSettings) if settings else None,
        "add_network": None if wifi is None else {"ssid": wifi, "password": _password(wifi)},
        "forget_networks": forget or (),
        "country": country or None,
    }
    return validate(Change, fields)


def _password(ssid: str) -> str:
    if (password := os.environ.get(PASSWORD_VARIABLE)) is not None:
        return password
    if not sys.stdin.isatty():
        raise BadInput(f"set {PASSWORD_VARIABLE} to the network's password, or to nothing if it is open")
    return str(typer.prompt(f"Password of {ssid}", default="", hide_input=True, show_default=False))

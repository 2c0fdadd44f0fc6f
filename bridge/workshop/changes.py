"""Changing the settings that a board has. Whatever a change does not name stays as it is."""

import json
import secrets
from collections.abc import Iterator
from typing import Any

from pydantic import Field

from bridge.errors import BadInput, explained
from bridge.schema import Strict
from bridge.workshop.settings import BoardSettings, as_file
from bridge.workshop.wifi import MAX_NETWORKS, Country, Network, Ssid, networks

Settings = dict[str, Any]  # a board's `settings.json`


class Change(Strict):
    settings: BoardSettings | None = Field(None, description="A whole settings file, as JSON.")
    add_network: Network | None = None
    forget_networks: tuple[Ssid, ...] = Field((), max_length=MAX_NETWORKS)
    country: Country | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.settings or self.add_network or self.forget_networks or self.country)

    def made_to(self, before: Settings, joined: dict[str, str] | None = None) -> Settings:
        """`joined` is the network by which the board is reached, unless that is by cable."""
        wifi = self._wifi(before["wifi"], joined)
        return self.settings.for_firmware(before["board"], wifi) if self.settings else before | {"wifi": wifi}

    def _wifi(self, before: Settings | None, joined: dict[str, str] | None) -> Settings | None:
        known = [one for one in networks(before) if one["ssid"] not in self.forget_networks]
        if self.add_network:
            new = self.add_network.model_dump()
            # Over Wi-Fi a router keeps its old password until every board has been told. Only the board knows which.
            old = [one for one in known if joined and one["ssid"] == new["ssid"] and one != new]
            if joined and joined["ssid"] == new["ssid"]:
                old = [one for one in old if one == joined]
            known = [new, *old, *(one for one in known if one["ssid"] != new["ssid"])]
        if len(known) > MAX_NETWORKS:
            text = f"a board knows {MAX_NETWORKS} networks at most: forget one"
            raise BadInput(explained(text, "many_networks", limit=MAX_NETWORKS))
        if not known and joined:
            raise BadInput(explained("that is the board's only network: add another first", "last_network"))
        if not known:
            return None
        country = self.country or (before["country"] if before else "")
        kept = {key: value for key, value in (before or {}).items() if key != "others"}
        return kept | known[0] | {"country": country} | ({"others": known[1:]} if known[1:] else {})


def stamped(settings: Settings) -> Settings:
    """A board says its stamp in each `status`, which shows that it runs what was last written to it."""
    return settings | {"flashed": secrets.token_hex(3)}


def differences(before: Settings, after: Settings) -> list[str]:
    """A line for each, under the keys of a settings file. No secret is in them."""
    old, new = (dict(_flat({"board": one["board"]} | as_file(one) | wifi_summary(one))) for one in (before, after))
    changed = sorted(key for key in old | new if old.get(key) != new.get(key))
    lines = [f"{key}: {old.get(key, 'none')} -> {new.get(key, 'none')}" for key in changed]
    had = networks(before["wifi"])
    renewed = [one["ssid"] for one in networks(after["wifi"]) if one not in had]
    return lines + [f"wifi.password: {_shown(ssid)}" for ssid in renewed if any(one["ssid"] == ssid for one in had)]


def wifi_summary(settings: Settings) -> dict[str, Any]:
    if not (wifi := settings["wifi"]):
        return {}
    broker = wifi["broker"]
    summary = {
        "networks": list(dict.fromkeys(one["ssid"] for one in networks(wifi))),
        "country": wifi["country"] or None,
        "broker": f"{broker['host']}:{broker['port']}",
        "finds_bridge": bool(wifi.get("find")),
        "takes_updates": "key" in wifi,
    }
    return {"wifi": {key: value for key, value in summary.items() if value is not None}}


def _flat(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        elif key == "sensors":
            yield from _flat({f"{key}[{number}]": sensor for number, sensor in enumerate(value, 1)})
        else:
            yield prefix + key, _shown(value)


def _shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)

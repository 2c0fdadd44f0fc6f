"""What a board needs to reach the broker over Wi-Fi."""

from contextlib import suppress
from ipaddress import IPv4Address
from typing import Annotated, Any, NamedTuple

from babel import Locale
from pydantic import AfterValidator, Field

from bridge.errors import BadInput, explained
from bridge.links.mqtt.address import PLAIN_PORT
from bridge.links.network import EVERYWHERE
from bridge.schema import Strict, quote

PASSWORD_VARIABLE = "TANKBRIDGE_WIFI_PASSWORD"
MAX_NETWORKS = 6  # a board tries each in turn, and a new version on trial has two minutes to find its bridge
WORLDWIDE = "XX"
# Regions that CLDR names, and that are no country of ISO 3166.
_NO_COUNTRIES = ("AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "XK", "ZZ")


class Address(NamedTuple):
    host: str
    port: int


def broker_address(text: str) -> Address:
    host, _, port = text.strip().partition(":")
    with suppress(ValueError):
        address = Address(str(IPv4Address(host)), int(port or PLAIN_PORT))
        if 0 < address.port < 65_536 and address.host != EVERYWHERE:
            return address
    raise BadInput(
        f"--broker {quote(text)} will not do: give the referee's computer as numbers, such as 192.168.1.20 or"
        " 192.168.1.20:1883. Looking up a name would hold up the tank's drive"
    )


def _a_name(ssid: str) -> str:
    if not 0 < len(ssid.encode()) <= 32:
        raise ValueError(explained("a network's name has 1 to 32 bytes", "ssid"))
    return ssid


def _a_password(password: str) -> str:
    if password and not 8 <= len(password.encode()) <= 64:
        text = "a Wi-Fi password has 8 to 64 characters, or none for an open network"
        raise ValueError(explained(text, "wifi_password"))
    return password


def _a_country(written: str) -> str:
    code = written.strip().upper()
    if code == WORLDWIDE or (code.isalpha() and code in Locale("en").territories and code not in _NO_COUNTRIES):
        return code
    text = f"{quote(written)} is no country's code: give its two letters in ISO 3166, such as IT, or GB for the UK"
    raise ValueError(explained(text, "country"))


Ssid = Annotated[str, AfterValidator(_a_name)]
Country = Annotated[str, AfterValidator(_a_country)]


class Network(Strict):
    ssid: Ssid
    password: Annotated[str, AfterValidator(_a_password)] = Field("", repr=False, description="Empty if it is open.")


def networks(wifi: dict[str, Any] | None) -> list[dict[str, str]]:
    """Those in a board's settings, in the order in which it tries them."""
    known = [wifi, *wifi.get("others", ())] if wifi else []
    return [{"ssid": one["ssid"], "password": one["password"]} for one in known]

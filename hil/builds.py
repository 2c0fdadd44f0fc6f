"""Settings for simulated boards, as `tankbridge flash` writes them to a real one."""

from dataclasses import dataclass, field
from typing import Any

from tankbridge._apart import own

with own("firmware"):
    from firmware.codes import BURST_MS


Settings = dict[str, Any]
SEVEN_ZONES = ("track_left", "track_right", "hull_front", "hull_side", "engine", "turret", "belly")
FIVE_ZONES = ("tracks", "hull", "engine", "turret", "belly")
# Added to the settings of a board that plays beside real ones. A test's board, which stands for a real one, has none.
SIMULATED: Settings = {"simulated": True}


@dataclass(frozen=True)
class Broker:
    """An MQTT broker, and the username and password of each board.

    A board with one of `keys` is as `flash` leaves it: it finds its bridge before it logs in, and takes updates.
    """

    host: str
    port: int
    logins: dict[str, tuple[str, str]] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)


def build(
    board: str,
    *,
    drive: str = "tracks",
    zones: tuple[str, ...] | None = None,
    sensor: str = "ir",
    gun: str | list[str] = "native",
    coded_laser: bool = False,
    beacon: bool = False,
    receiver: str | None = None,
    modem_baud: int | None = None,
    broker: Broker | None = None,
) -> Settings:
    """The standard wiring, that of `config/board.toml`. USB is always there; a modem and Wi-Fi are extra links.

    A `receiver` (`ppm`, `sbus`, `ibus` or `crsf`) is on the first radio pin, with the controls on channels 1 to 6.
    A `gun` of two codes has `native` first. One with a `coded_laser` has an infrared LED only for a second code.
    A `drive` of `none` is the clip-on, `config/board-clip-on.toml`; a `beacon` is `config/board-beacon.toml`.
    """
    if beacon or drive == "none":
        unwired = build(board, drive="switch", sensor=sensor, modem_baud=modem_baud, broker=broker)
        return unwired | {
            "sensors": _sensors(zones or ("turret",) * (4 if beacon else 1), sensor),
            "drive": unwired["drive"] | {"type": "none"},
            "buttons": {},
            "outputs": {"lamp": 17},
            "battery": None,
            "free_pin": None,
        }
    switched = drive == "switch"
    code, *second = [gun] if isinstance(gun, str) else gun
    gun_inputs = {"trigger": 12, "shell": 13, "aim": 14}
    radio = {} if switched else {"first": 9, "second": 10, "turret": 11} | gun_inputs
    channels = {name: number for number, name in enumerate(radio, 1)}
    return {
        "board": board,
        "sensors": _sensors(zones or SEVEN_ZONES, sensor),
        "codes": list(BURST_MS),
        "drive": {
            "type": drive,
            "neutral_us": 1500,
            "deadband_us": 60,
            "reverse_steering": False,
            "positional_turret": False,
        },
        "gun_code": code,
        "second_code": second[0] if second else None,
        "coded_laser": coded_laser,
        "radio": {} if receiver else radio,
        "receiver": receiver and {"protocol": receiver, "pin": 9, "channels": channels},
        "buttons": gun_inputs if switched else {},
        "servos": {} if switched else {"first": 18, "second": 19, "turret": 20},
        "outputs": {"laser": 16, "lamp": 17}
        | ({} if code == "plain" or (coded_laser and not second) else {"emitter": 15})
        | ({"power": 18} if switched else {}),
        "battery": {"pin": 26, "full_scale_mv": 18810, "cutoff_mv": 0},
        "free_pin": 21,
        "service_pin": 22,
        "modem": {"uart": 0, "tx": 0, "rx": 1, "baud": modem_baud} if modem_baud else None,
        "wifi": _wifi(board, broker) if broker else None,
    }


def _sensors(zones: tuple[str, ...], kind: str) -> list[Settings]:
    return [{"zone": zone, "pin": pin, "kind": kind, "active_low": True} for pin, zone in enumerate(zones, 2)]


def _wifi(board: str, broker: Broker) -> Settings:
    username, password = broker.logins.get(board, ("", ""))
    login = {"host": broker.host, "port": broker.port, "username": username, "password": password}
    own = {"find": True, "key": broker.keys[board]} if board in broker.keys else {}
    return {"ssid": "field", "password": "simulated", "country": "", "broker": login} | own

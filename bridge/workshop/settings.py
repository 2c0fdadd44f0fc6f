"""A board's settings file. The firmware trusts its settings, so every check is made here."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from bridge.rulesets.common.terms import Zone
from bridge.schema import Folded, Problem, Strict, invalid, with_folded_keys, written_names

STANDARD_FILE = Path(__file__).with_name("standard.toml")
_GPIOS = (*range(23), 26, 27, 28)
_ADC_MV = 3300
_IBUS_CHANNELS = 14
_UARTS = ({"tx": {0, 12, 16, 28}, "rx": {1, 13, 17}}, {"tx": {4, 8, 20}, "rx": {5, 9, 21}})
_FINE_ZONES = {"tracks": ("track_left", "track_right"), "hull": ("hull_front", "hull_side")}
_DRIVE_KEYS = {"tracks": ("left", "right"), "mixed": ("throttle", "steering"), "switch": ("power",), "none": ()}
_NO_WIRE = 'a "none" drive has no wire into a model: remove this, or change the type'

Infrared = Literal["native", "milestag2", "tamiya", "tamiya_2shot", "tamiya_35", "henglong", "taigen", "fov", "vstank"]
Heard = Literal[Infrared, "repair"]
Place = tuple[str | int, ...]


def _on_the_board(number: int) -> int:
    if number not in _GPIOS:
        raise ValueError(f"a Pico W has no free GP{number}: use the GP number, 0 to 22 or 26 to 28, not the leg's")
    return number


Pin = Annotated[int, Field(strict=True), AfterValidator(_on_the_board)]
ChannelNumber = Annotated[int, Field(strict=True, ge=1, le=16)]


class Sensor(Strict):
    zone: Zone
    pin: Pin
    kind: Annotated[Literal["ir", "light", "laser"], Folded] = "ir"
    active: Annotated[Literal["low", "high"], Folded] = "low"


class Receiver(Strict):
    """A radio receiver that sends all its channels down one wire."""

    protocol: Annotated[Literal["ppm", "sbus", "ibus", "crsf"], Folded]
    pin: Pin


class ServoLine(Strict):
    radio: Pin | None = None
    channel: ChannelNumber | None = None
    out: Pin

    @classmethod
    def cross_check(cls, data: dict[str, Any]) -> Iterator[Problem]:
        if ("radio" in data) == ("channel" in data):
            yield Problem((), "give one of `radio` and `channel`, such as { radio = 9, out = 18 }")


class TurretLine(ServoLine):
    positional: bool = False


class Drive(Strict):
    type: Annotated[Literal["tracks", "mixed", "switch", "none"], Folded]
    left: ServoLine | None = None
    right: ServoLine | None = None
    throttle: ServoLine | None = None
    steering: ServoLine | None = None
    power: Pin | None = None
    turret: TurretLine | None = None
    reverse_steering: bool = False
    neutral_us: int = Field(1500, ge=1300, le=1700)
    deadband_us: int = Field(60, ge=20, le=200)

    @classmethod
    def cross_check(cls, data: dict[str, Any]) -> Iterator[Problem]:
        kind = str(data.get("type")).strip().lower()
        for owner, keys in _DRIVE_KEYS.items() if kind in _DRIVE_KEYS else ():
            for key in keys:
                if owner == kind and key not in data:
                    yield Problem((key,), f'is missing: a "{kind}" drive needs it')
                elif owner != kind and key in data:
                    yield Problem((key,), f'belongs to a "{owner}" drive: remove it, or change the type')
        if kind == "none" and "turret" in data:
            yield Problem(("turret",), _NO_WIRE)

    def lines(self) -> dict[str, ServoLine]:
        """Under the firmware's names."""
        lines = {"first": self.left or self.throttle, "second": self.right or self.steering, "turret": self.turret}
        return {name: line for name, line in lines.items() if line}


class Control(Strict):
    radio: Pin | None = None
    channel: ChannelNumber | None = None
    button: Pin | None = None

    @classmethod
    def cross_check(cls, data: dict[str, Any]) -> Iterator[Problem]:
        if len(data) != 1:
            yield Problem((), "give one of `radio`, `channel` and `button`, such as { radio = 12 }")


def _listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _native_first(codes: tuple[str, ...]) -> tuple[str, ...]:
    if len(codes) != 1 and (len(codes) != 2 or codes.count("native") != 1 or "plain" in codes):
        raise ValueError('give one code, or "native" and one stock code, such as ["native", "tamiya"]')
    return tuple(sorted(codes, key=lambda code: code != "native"))


GunCode = Annotated[Literal[Infrared, "plain"], Folded]


class Gun(Strict):
    code: Annotated[tuple[GunCode, ...], BeforeValidator(_listed), AfterValidator(_native_first)] = ("native",)
    emitter: Pin | None = None
    laser: Pin | None = None
    coded_laser: bool = False
    trigger: Control
    shell: Control | None = None
    aim: Control | None = None

    @classmethod
    def cross_check(cls, data: dict[str, Any]) -> Iterator[Problem]:
        written = data.get("code", "native")
        codes = {str(code).strip().lower() for code in (written if isinstance(written, list) else [written])}
        plain, coded = codes == {"plain"}, data.get("coded_laser") is True
        if plain and "emitter" in data:
            yield Problem(("emitter",), 'a "plain" gun shoots with its laser: remove this, or choose another code')
        if coded and "native" not in codes:
            yield Problem(("coded_laser",), 'a laser can carry only "native": add that to `code`, or remove this')
        elif coded and len(codes) > 1 and "emitter" not in data:
            yield Problem(("emitter",), "is missing: stock tanks see only infrared, so give the LED's pin")
        elif not plain and not coded and "emitter" not in data:
            hint = 'give the infrared LED\'s pin, or set coded_laser = true or code = "plain"'
            yield Problem(("emitter",), f"is missing: {hint}")
        if (plain or coded or "aim" in data) and "laser" not in data:
            yield Problem(("laser",), "is missing: give the laser's pin")

    def controls(self, kind: str) -> dict[str, int]:
        controls = {"trigger": self.trigger, "shell": self.shell, "aim": self.aim}
        return {name: pin for name, one in controls.items() if one and (pin := getattr(one, kind)) is not None}


class Battery(Strict):
    pin: Pin
    top_ohms: int = Field(47_000, ge=1000, le=1_000_000)
    bottom_ohms: int = Field(10_000, ge=1000, le=1_000_000)
    calibration: float = Field(1, ge=0.8, le=1.2)
    cutoff_mv: int = Field(0, ge=0, le=60_000)

    @property
    def full_scale_mv(self) -> int:
        return round(_ADC_MV * (self.top_ohms + self.bottom_ohms) / self.bottom_ohms * self.calibration)

    @model_validator(mode="after")
    def _can_measure(self) -> Self:
        found = []
        if self.pin < 26:
            found.append(Problem(("pin",), f"GP{self.pin} cannot measure a voltage: use 26, 27 or 28"))
        if not 6000 <= self.full_scale_mv <= 100_000:
            found.append(Problem((), f"this divider reads up to {self.full_scale_mv / 1000:.1f} V: aim for 6 to 100 V"))
        if 0 < self.cutoff_mv < 2000 or self.cutoff_mv >= self.full_scale_mv:
            found.append(Problem(("cutoff_mv",), "give the whole pack's millivolts, such as 6000"))
        if found:
            raise invalid(found)
        return self


class Panel(Strict):
    lamp: Pin | None = None
    free_button: Pin | None = None
    service_jumper: Pin | None = None


class Modem(Strict):
    tx: Pin
    rx: Pin
    baud: int = Field(115_200, ge=9600, le=921_600)

    @property
    def uart(self) -> int | None:
        return next((unit for unit, pins in enumerate(_UARTS) if self.tx in pins["tx"] and self.rx in pins["rx"]), None)

    @model_validator(mode="after")
    def _is_a_uart(self) -> Self:
        if self.uart is None:
            raise ValueError("these pins are not a UART's: use tx = 0 and rx = 1, or 4 and 5, 8 and 9, or 12 and 13")
        return self


class BoardSettings(Strict):
    sensors: tuple[Sensor, ...] = Field(min_length=1, max_length=16)
    codes: tuple[Annotated[Heard, Folded], ...] = get_args(Heard)
    receiver: Receiver | None = None
    drive: Drive
    gun: Gun | None = None
    battery: Battery | None = None
    panel: Panel = Field(default_factory=Panel)
    modem: Modem | None = None

    @classmethod
    def cross_check(cls, data: dict[str, Any]) -> Iterator[Problem]:
        written = with_folded_keys(data)
        yield from _shared_pins([(place, pin) for place, pin in _numbers(written, _PIN_KEYS) if pin in _GPIOS])
        yield from _wrong_channels(written.get("receiver"), list(_numbers(written, {"channel"})))
        yield from _mixed_zones(written_names(data, "sensors", "zone"))
        drive = written.get("drive")
        if isinstance(drive, dict) and str(drive.get("type")).strip().lower() == "none":
            # The bridge would take a clip-on's own cell for the drive battery, and its gun for one that it can stop.
            yield from (Problem((part,), _NO_WIRE) for part in ("gun", "battery") if part in written)

    def _inputs(self, kind: str) -> dict[str, int]:
        """The pin or the channel of each stick and switch that has this kind of input."""
        lines = {
            name: number for name, line in self.drive.lines().items() if (number := getattr(line, kind)) is not None
        }
        return lines | (self.gun.controls(kind) if self.gun else {})

    def for_firmware(self, board: str, wifi: dict[str, Any] | None) -> dict[str, Any]:
        """What goes into `settings.json` on the board."""
        drive, gun, battery, lines = self.drive, self.gun, self.battery, self.drive.lines()
        outputs = {"lamp": self.panel.lamp, "power": drive.power}
        outputs |= {"emitter": gun.emitter, "laser": gun.laser} if gun else {}
        return {
            "board": board,
            "sensors": [
                {"zone": one.zone, "pin": one.pin, "kind": one.kind, "active_low": one.active == "low"}
                for one in self.sensors
            ],
            "codes": list(self.codes),
            "drive": drive.model_dump(include={"type", "neutral_us", "deadband_us", "reverse_steering"})
            | {"positional_turret": bool(drive.turret and drive.turret.positional)},
            "gun_code": gun.code[0] if gun else "native",
            "second_code": gun.code[1] if gun and len(gun.code) > 1 else None,
            "coded_laser": bool(gun and gun.coded_laser),
            "radio": self._inputs("radio"),
            "receiver": self.receiver and self.receiver.model_dump() | {"channels": self._inputs("channel")},
            "buttons": gun.controls("button") if gun else {},
            "servos": {name: line.out for name, line in lines.items()},
            "outputs": {name: pin for name, pin in outputs.items() if pin is not None},
            "battery": battery
            and {"pin": battery.pin, "full_scale_mv": battery.full_scale_mv, "cutoff_mv": battery.cutoff_mv},
            "free_pin": self.panel.free_button,
            "service_pin": self.panel.service_jumper,
            "modem": self.modem and {"uart": self.modem.uart} | self.modem.model_dump(),
            "wifi": wifi,
        }


def as_file(stored: dict[str, Any]) -> dict[str, Any]:
    """The settings file that gives a board's `settings.json`. That of the first release lacks a few keys."""
    drive, outputs, receiver = stored["drive"], stored["outputs"], stored.get("receiver") or {}
    sources = {"radio": stored["radio"], "channel": receiver.get("channels", {}), "button": stored["buttons"]}
    inputs = {name: {kind: number} for kind, numbers in sources.items() for name, number in numbers.items()}
    names = dict(zip(("first", "second"), _DRIVE_KEYS[drive["type"]], strict=False))
    lines = {names.get(name, name): inputs[name] | {"out": out} for name, out in stored["servos"].items()}
    if drive["positional_turret"]:
        lines["turret"]["positional"] = True
    second_code, modem = stored.get("second_code"), stored["modem"]
    gun = {
        "code": [stored["gun_code"], second_code] if second_code else stored["gun_code"],
        "emitter": outputs.get("emitter"),
        "laser": outputs.get("laser"),
        "coded_laser": stored.get("coded_laser") or None,
    } | {name: inputs.get(name) for name in ("trigger", "shell", "aim")}
    panel = {"lamp": outputs.get("lamp"), "free_button": stored["free_pin"], "service_jumper": stored["service_pin"]}
    tuning = {key: drive[key] for key in ("type", "neutral_us", "deadband_us", "reverse_steering")}
    file = {
        "codes": stored["codes"],
        "sensors": [
            {
                "zone": one["zone"],
                "pin": one["pin"],
                "kind": one["kind"],
                "active": "low" if one["active_low"] else "high",
            }
            for one in stored["sensors"]
        ],
        "receiver": {"protocol": receiver["protocol"], "pin": receiver["pin"]} if receiver else None,
        "drive": _given(tuning | {"power": outputs.get("power")} | lines),
        "gun": _given(gun) if "trigger" in inputs else None,
        "battery": stored["battery"] and _divider(**stored["battery"]),
        "panel": _given(panel),
        "modem": modem and {key: modem[key] for key in ("tx", "rx", "baud")},
    }
    return _given(file)


def _divider(pin: int, full_scale_mv: int, cutoff_mv: int) -> dict[str, Any]:
    """A board keeps only what its divider reads up to. These resistors and this calibration give the same."""
    top, bottom = (Battery.model_fields[name].default for name in ("top_ohms", "bottom_ohms"))
    if not 0.8 <= full_scale_mv * bottom / (_ADC_MV * (top + bottom)) <= 1.2:
        top = round(full_scale_mv * bottom / _ADC_MV - bottom, -2)
    calibration = round(full_scale_mv * bottom / (_ADC_MV * (top + bottom)), 6)
    ohms = {"top_ohms": int(top), "bottom_ohms": bottom}
    return {"pin": pin} | ohms | {"calibration": calibration, "cutoff_mv": cutoff_mv}


def _given(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value is not None}


_PIN_KEYS = {"pin", "radio", "out", "power", "button", "emitter", "laser", "tx", "rx", *Panel.model_fields}


def _shared_pins(pins: list[tuple[Place, int]]) -> Iterator[Problem]:
    users: dict[int, Place] = {}
    for place, pin in pins:
        if (first := users.setdefault(pin, place)) != place:
            yield Problem(place, f"GP{pin} is already {_named(first)}: give each its own")
    outs = {pin: place for place, pin in pins if place[-1] == "out"}
    for pin, place in outs.items():
        if pin - 16 in outs:
            yield Problem(place, f"GP{pin} and GP{pin - 16} would carry the same servo pulses: move one")


def _mixed_zones(zones: dict[int, str]) -> Iterator[Problem]:
    used = set(zones.values())
    for index, zone in zones.items():
        if finer := used.intersection(_FINE_ZONES.get(zone, ())):
            text = f"{zone!r} is for five-zone builds and {min(finer)!r} for seven: use one kind"
            yield Problem(("sensors", index, "zone"), text)


def _wrong_channels(receiver: object, channels: list[tuple[Place, int]]) -> Iterator[Problem]:
    if channels and receiver is None:
        yield Problem(("receiver",), 'is missing: a `channel` needs it, such as { protocol = "sbus", pin = 9 }')
    if receiver is not None and not channels:
        yield Problem(("receiver",), "nothing uses it: write `channel = 1` in the place of `radio = 9`, and so on")
    is_ibus = isinstance(receiver, dict) and str(receiver.get("protocol")).strip().lower() == "ibus"
    users: dict[int, Place] = {}
    for place, number in channels:
        if is_ibus and number > _IBUS_CHANNELS:
            yield Problem(place, f"iBUS has {_IBUS_CHANNELS} channels")
        if (first := users.setdefault(number, place)) != place:
            yield Problem(place, f"channel {number} is already {_named(first)}: give each its own")


def _numbers(data: object, keys: set[str], place: Place = ()) -> Iterator[tuple[Place, int]]:
    """Each number that stands under one of these keys, however deep."""
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _numbers(value, keys, (*place, key))
    elif isinstance(data, int) and place[-1] in keys:
        yield place, data


def _named(place: Place) -> str:
    return str(Problem(place, "")).rstrip(": ")

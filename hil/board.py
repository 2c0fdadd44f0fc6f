"""A simulated tank: the firmware on a fake Pico W, with a radio, sensors, servos, a pack and links around it."""

import json
import struct
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from hil import pio
from hil.builds import Settings
from hil.cores import Core, CPythonCore, FirmwareFailed, Message, MicroPythonCore
from hil.light import received
from hil.links import Cable, Wifi
from hil.pack import Pack
from hil.pico.chip import EDGE_LAYOUT
from hil.radios import AT_REST_US, NEUTRAL_US, channel_of
from hil.signals import Receiver, Signals

_FULL_US = 500
# On MicroPython a slice's input passes through the firmware's small heap, so it comes in small helpings.
_EDGES_A_SLICE = 24
_BYTES_A_SLICE = 256
_THUMB_US = 150_000  # from one move of a switch to the next


class Board:
    """Its time is virtual and passes only in `run`. A `Field` keeps boards in step with a real daemon's clock.

    `flash` is a folder that outlives power cuts. `micropython` is the program to run on, or None for this CPython.
    `turn_ms` slows the firmware's loop, to spare a computer that runs many boards.
    """

    def __init__(
        self, settings: Settings, flash: Path, *, micropython: str | None = None, seed: int = 0, turn_ms: int = 0
    ) -> None:
        self.settings, self.flash, self.turn_ms = settings, flash, turn_ms
        self.name: str = settings["board"]
        self.now_us = 0
        self.pack = Pack()
        self.flash_full = self.wifi_chip_stalled = False
        self.other_access_points: list[tuple[str, str]] = []  # in reach too, and leading to the same network
        self.restarts: list[str] = []  # the cause of each that the board made by itself
        self.bursts: deque[pio.Burst] = deque(maxlen=16)
        self.shots = 0
        self.targets: list[tuple[Board, str]] = []  # the board and zone of each sensor on which the gun rests
        self.laser_circuit: Callable[[Sequence[int]], Sequence[int]] = received  # what a `laser` sensor makes of a shot
        self.report: Message = {}
        self._random = Random(f"{self.name}/{seed}")
        self.usb, self.modem = Cable(self._random), Cable(self._random)
        self.wifi = Wifi(self._random, settings["wifi"] and (settings["wifi"]["ssid"], settings["wifi"]["password"]))
        self._micropython = micropython
        self._core: Core | None = None
        self._booted_us = self._dot_until_us = 0
        self._sending_until_us: dict[int, int] = {}  # by state machine
        self._held: set[int] = set()
        self._datagrams: list[str] | None = None  # for its UDP socket, while it has one
        self._shell = "ap"
        self._trigger_moves: deque[tuple[int, bool]] = deque()
        self._lasered: list[tuple[Board, str]] = []
        self.signals = Signals()
        self._channels: dict[str, int] = {}
        if receiver := settings.get("receiver"):
            self._channels = receiver["channels"]
            self.signals.plug(Receiver(receiver["protocol"], receiver["pin"]))
        for name in (*settings["radio"], *self._channels):
            self.stick(name, AT_REST_US[name])
        for pin in (*settings["buttons"].values(), settings["free_pin"], settings["service_pin"]):
            self.signals.invert(pin)
        for sensor in settings["sensors"]:
            if sensor["active_low"]:
                self.signals.invert(sensor["pin"])
        flash.mkdir(parents=True, exist_ok=True)
        (flash / "settings.json").write_text(json.dumps(settings))

    @property
    def link(self) -> Cable | Wifi:
        """The link that the build is meant to play on."""
        return self.wifi if self.settings["wifi"] else self.modem if self.settings["modem"] else self.usb

    @property
    def running(self) -> bool:
        return self._core is not None

    @property
    def error(self) -> str | None:
        """The traceback that the firmware recorded when it last failed."""
        path = self.flash / "error.txt"
        return path.read_text() if path.exists() else None

    def power_on(self) -> None:
        if not self._core:
            self._core = MicroPythonCore(self._micropython, self.flash) if self._micropython else CPythonCore()
            self._booted_us, self._sending_until_us, self.report = self.now_us, {}, {}

    def power_off(self) -> None:
        """A power cut: the firmware gets no warning, even in the middle of a flash write."""
        if self._core:
            self._core.cut_power()
        self._core, self.report, self._dot_until_us = None, {}, 0
        self._carry_datagrams()
        self.wifi.send(None, self.now_us)

    def stick(self, name: str, width_us: int) -> None:
        """Moves `left` or `right` (`throttle` or `steering` on a mixed radio), or `turret`."""
        name = channel_of(name)
        if self.signals.receiver and name in self._channels:
            self.signals.receiver.widths_us[self._channels[name]] = width_us
        else:
            self.signals.pulse_widths_us[self.settings["radio"][name]] = width_us

    def radio(self, on: bool) -> None:
        self.signals.radio_on = on

    def hold(self, name: str, on: bool = True) -> None:
        """Works `trigger`, `shell` (on is HE), `aim`, the `free` button or the `service` jumper."""
        if name in self.settings["radio"] or name in self._channels:
            self.stick(name, 2000 if on else 1000)
            return
        pin = self.settings["buttons"][name] if name in self.settings["buttons"] else self.settings[f"{name}_pin"]
        if on != (pin in self._held):
            self._held ^= {pin}
            self.signals.switch(pin, on, self.now_us)

    def fire(self, at: "Board | None" = None, zone: str = "hull_side", shell: str = "ap") -> None:
        """Chooses the shell, pulls the trigger and lets it go. The firmware decides whether there is a shot."""
        self.targets = [(at, zone)] if at else []
        pull_us = self.now_us
        if shell != self._shell:
            self._shell, pull_us = shell, pull_us + _THUMB_US
            self.hold("shell", shell == "he")
        self._trigger_moves = deque([(pull_us, True), (pull_us + _THUMB_US, False)])

    def shine(self, zone: str, pulses_us: Sequence[int], after_ms: float = 0) -> None:
        """Modulated infrared light on a zone."""
        for pin in self._sensors(zone, "ir", "laser"):
            self.signals.pulse(pin, received(pulses_us), self.now_us + round(after_ms * 1000))

    def lase(self, zone: str, pulses_us: Sequence[int], after_ms: float = 0) -> None:
        """A coded laser's shot on a zone, which an infrared receiver does not see."""
        for pin in self._sensors(zone, "laser"):
            self.signals.pulse(pin, self.laser_circuit(pulses_us), self.now_us + round(after_ms * 1000))

    def illuminate(self, zone: str, on: bool = True, *, coded: bool = False) -> None:
        """Plain light comes to rest on a zone, or leaves it. A `laser` sensor sees only a `coded` laser's dot."""
        for pin in self._sensors(zone, "light", "laser") if coded else self._sensors(zone, "light"):
            self.signals.switch(pin, on, self.now_us)

    def servo(self, name: str) -> int | None:
        """The width of the pulses going to a speed controller, or None if there are none."""
        return dict(self.report.get("pulse_widths_us", ())).get(self.settings["servos"][channel_of(name)])

    def output(self, name: str) -> bool:
        """Whether `laser`, `lamp` or `power` is on. A coded laser is on while it shows its aiming dot."""
        levels = dict(self.report.get("outputs", ()))  # of the pins that PIO does not have
        return bool(
            levels.get(self.settings["outputs"].get(name), name == "laser" and self.now_us < self._dot_until_us)
        )

    def run(self, duration_ms: int, slice_ms: int = 20, weigh_heap: bool = False) -> None:
        """Lets time pass. Bytes and light enter and leave the board between slices."""
        end_us = self.now_us + duration_ms * 1000
        while self.now_us < end_us:
            until_us = min(end_us, self.now_us + slice_ms * 1000)
            if self._micropython:
                until_us = max(self.signals.horizon_us(until_us, _EDGES_A_SLICE), self.now_us + 1)
            self._run_slice(until_us, weigh_heap)

    def _run_slice(self, until_us: int, weigh_heap: bool) -> None:
        if self._trigger_moves and self._trigger_moves[0][0] <= self.now_us:
            self.hold("trigger", self._trigger_moves.popleft()[1])
        request = self._request(until_us) | {"weigh_heap": weigh_heap}
        self.now_us = until_us
        if self._core:
            try:
                self.report = self._core.exchange(request)
            except FirmwareFailed:
                self.power_off()
                raise
        self.usb.send(bytes.fromhex(self.report.get("usb", "")), until_us)
        self.modem.send(bytes.fromhex(self.report.get("modem", "")), until_us)
        self.wifi.send(self.report.get("tcp"), until_us)
        self._carry_datagrams()
        self._carry_light()
        if ended := self.report.get("ended"):
            self.power_off()
            if ended != "repl":
                self.restarts.append(ended)
                self.power_on()

    def _request(self, until_us: int) -> Message:
        edges = [] if self.report else [(0, pin, level) for pin, level in self.signals.levels()]
        edges += [(max(at_us - self._booted_us, 0), pin, level) for at_us, pin, level in self.signals.edges(until_us)]
        pack_mv = self.pack.draw(self._load(), (until_us - self.now_us) / 1e6)
        most = _BYTES_A_SLICE if self._micropython else 16 * _BYTES_A_SLICE
        return {
            "until_us": until_us - self._booted_us,
            "least_sleep_ms": self.turn_ms,
            "edges": b"".join(struct.pack(EDGE_LAYOUT, *edge) for edge in edges).hex(),
            "adc_mv": pack_mv * 3300 / self.settings["battery"]["full_scale_mv"] if self.settings["battery"] else 0,
            "usb": self.usb.receive(until_us, most).hex(),
            "usb_room": self.usb.room,
            "usb_detached": not self.usb.attached,
            "modem": self.modem.receive(until_us, min(most, self._modem_bytes(until_us))).hex(),
            "access_point": self.wifi.in_reach,
            "wifi_chip_stalled": self.wifi_chip_stalled,
            "tcp": self.wifi.receive(until_us, most),
            "udp": self._datagrams or [],
            "other_access_points": [list(one) for one in self.other_access_points],
            "flash": str(self.flash),
            "flash_full": self.flash_full,
        }

    def _modem_bytes(self, until_us: int) -> int:
        """A long line that came all at once would overrun a buffer that no wire can."""
        baud = self.settings["modem"]["baud"] if self.settings["modem"] else 0
        return max(_BYTES_A_SLICE, baud * (until_us - self.now_us) // 10_000_000)

    def _carry_datagrams(self) -> None:
        if "udp" in self.report:
            self._datagrams = self.wifi.ask(self.report["udp"])
        elif self._datagrams is not None:
            self.wifi.ask(None)
            self._datagrams = None

    def _load(self) -> float:
        if not self.settings["servos"]:
            return 0.5 * self.output("power")
        return sum(abs((self.servo(name) or NEUTRAL_US) - NEUTRAL_US) for name in ("left", "right")) / (2 * _FULL_US)

    def _carry_light(self) -> None:
        were_shots = [self._modulate(fed) for fed in self.report.get("pio", ())]
        self.shots += any(were_shots)
        lasered = list(self.targets) if self.targets and self.output("laser") else []
        if lasered != self._lasered:
            coded = bool(self.settings.get("coded_laser"))
            for target, zone in self._lasered:
                target.illuminate(zone, False, coded=coded)
            for target, zone in lasered:
                target.illuminate(zone, coded=coded)
            self._lasered = lasered

    def _modulate(self, fed: Message) -> bool:
        """Sends what a state machine was given, and returns whether that was a shot. No words is a restart."""
        at_us, is_laser = self._booted_us + fed["at_us"], fed["pin"] == self.settings["outputs"].get("laser")
        if at_us < self._sending_until_us.get(fed["unit"], 0) or (
            fed["words"] and is_laser and at_us < self._dot_until_us
        ):
            raise FirmwareFailed("a state machine was restarted or fed in the middle of a burst")
        if not fed["words"]:
            self._dot_until_us = 0
            return False
        burst = pio.run(fed["lines"], fed["hz"], fed["words"])
        end_us = at_us + burst.after_us + sum(burst.pulses_us)
        if is_laser and len(burst.pulses_us) == 1:
            self._dot_until_us = end_us
            return False
        self._sending_until_us[fed["unit"]] = end_us
        self.bursts.append(burst)
        for target, zone in self.targets:
            (target.lase if is_laser else target.shine)(zone, burst.pulses_us, burst.after_us / 1000)
        return True

    def _sensors(self, zone: str, *kinds: str) -> list[int]:
        sensors = [sensor for sensor in self.settings["sensors"] if sensor["zone"] == zone]
        if not sensors:
            raise ValueError(f"{self.name} has no sensor on {zone!r}")
        return [sensor["pin"] for sensor in sensors if sensor["kind"] in kinds]

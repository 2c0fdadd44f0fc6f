"""A tank on the emulated chip, with a radio, sensors, servos, a pack and links around it."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from random import Random

from hil import radios
from hil.builds import Settings
from hil.emulated import flash
from hil.emulated.chip import Chip
from hil.emulated.network import Uplink
from hil.emulated.trace import Trace
from hil.emulated.wires import Wires
from hil.light import received
from hil.links import Cable, Wifi
from hil.pack import Pack

_LEAD_US = 1  # `run` may overshoot by an instruction, so a radio frame is laid out a little before it is due


class EmulatedBoard:
    """`files` go on its flash, and their `settings.json`, if any, says how it is wired. Time passes only in `run`."""

    def __init__(self, files: Mapping[str, bytes], *, uf2: Path | None = None, seed: int = 0) -> None:
        if not (uf2 := uf2 or flash.named_uf2()):
            raise FileNotFoundError(flash.NO_UF2)
        self.settings: Settings = json.loads(files.get("settings.json", "{}"))
        self._now_us = 0.0
        self.trace = Trace()
        self.wires = Wires()
        self.pack = Pack()
        self.failsafe = False  # what a receiver on one pin says of its link
        self.restarts: list[str] = []  # the cause of each that the board made by itself
        self.chip: Chip | None = None
        self._random = Random(seed)
        self.usb = Cable(self._random)
        self.wifi = Wifi(self._random, ("any name", "any password"))
        self.uplink: Uplink = self.wifi
        self._uf2, self._packed = uf2, flash.pack(files)
        self._wake_at: Callable[[float], None] = lambda at_us: None
        self._radio_on = True
        self._receiver = self.settings.get("receiver")
        self._next_frame_us = 0.0
        self._held: set[int] = set()
        self._widths_us = dict(radios.AT_REST_US)
        for sensor in self.settings.get("sensors", ()):
            self.wires.rest(sensor["pin"], sensor["active_low"])
        for pin in self.settings.get("radio", {}).values():
            self.wires.rest(pin, False)
        if self._receiver:
            self.wires.rest(self._receiver["pin"], radios.IDLES_HIGH[self._receiver["protocol"]])

    @property
    def now_us(self) -> float:
        return self.chip.now_us if self.chip else self._now_us

    @property
    def files(self) -> dict[str, bytes]:
        """What is on the flash now."""
        return flash.unpack(self.chip.flash.packed if self.chip else self._packed)

    @property
    def printed(self) -> str:
        return self.trace.printed.decode(errors="replace")

    def power_on(self) -> None:
        if not self.chip:
            self.chip = Chip(self._uf2, self._packed, self.now_us, self.usb, self.uplink, self.trace, self._random)
            self._wake_at = self.chip.alarm(self._carry_signals)
            for pin, level in self.wires.levels().items():
                self.chip.drive(pin, level)

    def power_off(self) -> None:
        """A power cut: the firmware gets no warning."""
        if self.chip:
            self._packed, self._now_us, self.chip = self.chip.flash.packed, self.chip.now_us, None
            self.uplink.send(None, int(self.now_us))
            for edges_us in self.trace.edges_us.values():
                edges_us += [self.now_us] * (len(edges_us) % 2)

    def stick(self, name: str, width_us: int) -> None:
        """Moves `left` or `right` (`throttle` or `steering` on a mixed radio), or `turret`, from the next frame."""
        self._widths_us[radios.channel_of(name)] = width_us

    def radio(self, on: bool) -> None:
        self._radio_on = on

    def hold(self, name: str, on: bool = True) -> None:
        """Works `trigger`, `shell` (on is HE), `aim`, the `free` button or the `service` jumper."""
        pin = self.settings["buttons"].get(name, self.settings.get(f"{name}_pin"))
        if pin is None:
            self.stick(name, 2000 if on else 1000)
        elif on != (pin in self._held):
            self._held ^= {pin}
            self.wires.rest(pin, True)
            self.wires.switch(pin, on, self.now_us)

    def play(self, pin: int, pulses_us: Iterable[float], after_ms: float = 0) -> float:
        """Any marks and spaces, on any pin. Returns the time at which they end."""
        return self.wires.pulse(pin, pulses_us, self.now_us + after_ms * 1000)

    def shine(self, zone: str, pulses_us: Iterable[int], after_ms: float = 0) -> float:
        """Modulated light on a zone's infrared receivers. Returns the time at which their output ends."""
        output_us = received(pulses_us)
        return max(self.play(pin, output_us, after_ms) for pin in self._sensors(zone, "ir"))

    def illuminate(self, zone: str, on: bool = True) -> None:
        """Plain light comes to rest on a zone, or leaves it."""
        for pin in self._sensors(zone, "light"):
            self.wires.switch(pin, on, self.now_us)

    def servo_pin(self, name: str) -> int:
        pin: int = self.settings["servos"][radios.channel_of(name)]
        return pin

    def servo(self, name: str) -> int | None:
        """The width of the last pulse to a speed controller, or None if they have stopped."""
        pulses = self.trace.pulses(self.servo_pin(name), self.now_us - 2 * radios.SERVO_FRAME_US)
        return round(pulses[-1].length_us) if pulses else None

    def output(self, name: str) -> bool:
        """Whether `laser`, `lamp` or `power` is on."""
        return len(self.trace.edges_us[self.settings["outputs"][name]]) % 2 == 1

    def run(self, duration_ms: float) -> None:
        end_us = self.now_us + duration_ms * 1000
        while self.now_us < end_us:
            if self._next_frame_us - _LEAD_US <= self.now_us:
                self._begin_frame()
            until_us = min(end_us, self._next_frame_us - _LEAD_US)
            if not (chip := self.chip):
                self._now_us = until_us
                self.wires.advance(until_us, lambda pin, level: None)
                continue
            self._carry_signals()
            chip.run(until_us)
            if chip.reset_by:
                self.restarts.append(chip.reset_by)
                self.power_off()
                self.power_on()

    def run_until(self, condition: Callable[[], object], timeout_ms: float = 10_000, step_ms: float = 1) -> None:
        deadline_us = self.now_us + timeout_ms * 1000
        while not condition():
            if self.now_us >= deadline_us:
                error = self.files.get("error.txt", self.trace.printed[-600:]).decode(errors="replace")
                raise TimeoutError(f"it did not happen within {timeout_ms} ms of the chip's time\n{error}")
            self.run(step_ms)

    def _sensors(self, zone: str, kind: str) -> list[int]:
        if pins := [one["pin"] for one in self.settings["sensors"] if (one["zone"], one["kind"]) == (zone, kind)]:
            return pins
        raise ValueError(f"there is no {kind} sensor on {zone!r}")

    def _begin_frame(self) -> None:
        receiver = self._receiver
        frame_us = radios.FRAME_US[receiver["protocol"]] if receiver else radios.SERVO_FRAME_US
        at_us, self._next_frame_us = self._next_frame_us, self._next_frame_us + frame_us
        if self._radio_on and receiver:
            widths_us = {number: self._widths_us[name] for name, number in receiver["channels"].items()}
            self.wires.pulse(receiver["pin"], radios.frame(receiver["protocol"], widths_us, self.failsafe), at_us)
        elif self._radio_on:
            by_pin = [(pin, self._widths_us[name]) for name, pin in self.settings.get("radio", {}).items()]
            for pin, width_us, after_us in radios.servo_frame(by_pin):
                self.wires.pulse(pin, [width_us], at_us + after_us)
        if self.chip and (battery := self.settings.get("battery")):
            pack_mv = self.pack.draw(0, frame_us / 1e6)
            self.chip.apply_mv(battery["pin"], pack_mv * 3300 / battery["full_scale_mv"])

    def _carry_signals(self) -> None:
        assert self.chip
        self.wires.advance(self.chip.now_us + 0.001, self.chip.drive)
        if (at_us := self.wires.next_change_us) is not None:
            self._wake_at(at_us)

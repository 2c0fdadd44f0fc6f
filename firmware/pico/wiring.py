"""The pins, under the names that the settings give them. A part that a build leaves out is simply absent."""

from time import sleep_ms, ticks_diff, ticks_ms

from machine import ADC, Pin

from firmware.controls import Button, Channel
from firmware.pico.emitter import Emitter
from firmware.pico.flash_block import FlashBlock
from firmware.pico.inputs import Edges
from firmware.pico.servos import Servos, start_line
from firmware.radio import Ppm, ServoLine
from firmware.sensing import Sensing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.pico.inputs import Listener
    from firmware.pico.recorder import Recorder
    from firmware.sensing import Hit
    from firmware.serial_radio import SerialReceiver

_STALLED_MS = 20


def make_safe(settings: "dict[str, Any]") -> None:
    """Emitters dark, motor supply off, servo lines at neutral. It needs no other state, so it works after any error."""
    for number in settings["outputs"].values():
        Pin(number, Pin.OUT, value=0)
    for name in _driving_lines(settings):
        start_line(settings["servos"][name], settings["drive"]["neutral_us"])


def is_grounded(number: int | None) -> bool:
    if number is None:
        return False
    pin = Pin(number, Pin.IN, Pin.PULL_UP)
    sleep_ms(2)  # for the pull-up to charge the wire
    return not pin.value()


class Wiring:
    def __init__(self, settings: "dict[str, Any]") -> None:
        outputs, sensors, modem = settings["outputs"], settings["sensors"], settings["modem"]
        self._outputs = {name: Pin(number, Pin.OUT, value=0) for name, number in outputs.items() if name != "emitter"}
        led, laser = outputs.get("emitter"), outputs["laser"] if settings.get("coded_laser") else None
        modulated = [number for number in (led, laser) if number is not None]
        self._emitter = Emitter(led, laser, settings["gun_code"], settings.get("second_code")) if modulated else None
        self._coded_laser = None if laser is None else self._emitter
        self.servos = Servos(settings["servos"], settings["drive"]["neutral_us"], _driving_lines(settings))
        self._buttons = {name: Button() for name in settings["buttons"]}
        self._contacts = [
            (self._buttons[name], Pin(gp, Pin.IN, Pin.PULL_UP)) for name, gp in settings["buttons"].items()
        ]
        self._converter = ADC(Pin(settings["battery"]["pin"])) if settings["battery"] else None
        self._free_pin = settings["free_pin"]
        self.flash_block = FlashBlock()
        self._turn_began = ticks_ms()

        self.sensing = Sensing([(one["zone"], one["kind"]) for one in sensors], settings["codes"])
        watched: list[tuple[int, bool, Listener]] = [
            (one["pin"], one["active_low"], listener) for one, listener in zip(sensors, self.sensing.inputs)
        ]
        busy_pins = modulated + ([modem["tx"], modem["rx"]] if modem else [])
        self.channels = {name: Channel() for name in settings["radio"]}
        self.sources: dict[str, ServoLine | Ppm | SerialReceiver] = {}  # of each channel
        self._serial: tuple[SerialReceiver, Recorder] | None = None
        for name, number in settings["radio"].items():
            line = self.sources[name] = ServoLine(self.channels[name])
            watched.append((number, False, line))
        if receiver := settings.get("receiver"):
            self._add_receiver(receiver, watched, busy_pins)
        self._channel_list = list(self.channels.values())
        self.edges = Edges(watched, busy_pins)

    def begin_turn(self) -> None:
        self._turn_began = ticks_ms()

    def has_turn_stalled(self) -> bool:
        """If so, its `now_ms` is stale: hits would be dated too early, and could pass for repeats of older ones."""
        return ticks_diff(ticks_ms(), self._turn_began) > _STALLED_MS

    def free_button_held(self) -> bool:
        return is_grounded(self._free_pin)

    def read(self, now_ms: int) -> "list[Hit]":
        """Brings the sticks and switches up to date, and returns the new hits."""
        edges = self.edges
        edges.advance()
        if edges.log.overrun:
            self.sensing.resume(edges.log.from_us)
        edges.hand_out(now_ms)
        if self._serial:
            self._serial[0].read(self._serial[1].head())
        for channel in self._channel_list:
            channel.update(now_ms)
        for button, pin in self._contacts:
            button.update(not pin.value(), now_ms)
        return self.sensing.poll(edges.log.until_us, now_ms - edges.behind_ms)

    def stick(self, name: str) -> int | None:
        return self.channels[name].width_us if name in self.channels else None

    def control(self, name: str) -> bool | None:
        control = self.channels.get(name) or self._buttons.get(name)
        return control.on if control else None

    def battery_reading(self) -> int | None:
        return self._converter.read_u16() if self._converter else None

    def switch(self, name: str, on: bool) -> None:
        if name in self._outputs:
            self._outputs[name].value(on)

    def emit(self, payload: int, second_payload: int, now_ms: int) -> None:
        if self._emitter:
            self._emitter.send(payload, second_payload, now_ms)

    def aim(self, on: bool, was_on: bool, now_ms: int) -> None:
        """Call in each turn while the laser is on, and as it goes out."""
        if self._coded_laser:
            is_new = self._coded_laser.aim(on, now_ms)
        else:
            is_new = not was_on
            self.switch("laser", on)
        if is_new:
            self.sensing.own_laser(now_ms)

    def _add_receiver(
        self, receiver: "dict[str, Any]", watched: "list[tuple[int, bool, Listener]]", busy_pins: list[int]
    ) -> None:
        """One that has all its channels on one pin."""
        protocol, numbers = receiver["protocol"], receiver["channels"]
        self.channels.update({name: Channel() for name in numbers})
        mapped = [(number, self.channels[name]) for name, number in numbers.items()]
        source: Ppm | SerialReceiver
        if protocol == "ppm":
            source = Ppm(mapped)
            watched.append((receiver["pin"], False, source))
        else:
            # Most builds can spare the memory of these.
            from firmware import serial_radio
            from firmware.pico import serial_line

            line = serial_line.listen(receiver["pin"], *serial_radio.LINES[protocol])
            source = serial_radio.SerialReceiver(protocol, mapped, line.words, line.times_us)
            self._serial = (source, line)
            busy_pins.append(receiver["pin"])
        for name in numbers:
            self.sources[name] = source


def _driving_lines(settings: "dict[str, Any]") -> list[str]:
    """The servo lines on which neutral means rest. A positional turret would swing round to it."""
    return [name for name in settings["servos"] if name != "turret" or not settings["drive"]["positional_turret"]]

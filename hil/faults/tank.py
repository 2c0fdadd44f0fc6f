"""A simulated tank as the run handles it: from outside, by its light, its plugs, its battery lead and its servos."""

import asyncio
import time
from collections.abc import Sequence

from firmware import codes
from hil.builds import Broker, Settings, build
from hil.faults.ledger import Hit, Ledger, Shot
from hil.faults.oracle import Outputs
from hil.faults.plan import MQTT_FAULTS, SERIAL_FAULTS, Link
from hil.field import Field
from hil.light import decode, shot
from hil.line import Faults
from hil.links import Cable, Wifi
from hil.ports import Air, Port
from hil.radios import NEUTRAL_US
from hil.stored import EVENT_FILES, stored_events

_MODEMS_ON_A_CHANNEL = 4
_POWER_UP_US = 500_000  # the sensors are not read until the Wi-Fi chip has its firmware, and the notes are renewed
_STICKS = ("left", "right", "turret")
_FULL_US = 500
_SETTLE_MS = 400
# Longer than the firmware takes to put an event, or new orders, in flash.
_STORING_MS = 1200


class Tank:
    def __init__(self, field: Field, name: str, link: Link, port: Port | None, broker: Broker) -> None:
        self.name = name
        self.board = field.add(_settings(name, link, broker), port)
        self.board.radio(False)  # its pulses are most of a board's cost, and only `try_controls` needs them
        self.board.usb.stalled = "usb" not in link  # no computer reads it
        self.ledger = Ledger()
        parts: dict[str, Cable | Wifi] = {"usb": self.board.usb, "modem": self.board.modem, "wifi": self.board.wifi}
        self.links = [parts[part] for part in link.split("+")]
        self._began_s = time.monotonic()
        self._awake_us = _POWER_UP_US
        self._last_event_us = 0

    @property
    def awake(self) -> bool:
        return self.board.running and self.board.now_us >= self._awake_us

    @property
    def lag_s(self) -> float:
        """How far a busy computer has let the board fall behind real time."""
        return time.monotonic() - self._began_s - self.board.now_us / 1e6

    @property
    def backlog(self) -> int:
        """How many events wait in flash. It sets the pace of a run, and is never evidence."""
        paths = (self.board.flash / name for name in EVENT_FILES)
        return len(stored_events({path.name: path.read_bytes() for path in paths if path.exists()}))

    @property
    def drained(self) -> bool:
        """Whether the board has nothing more to send."""
        return self.awake and self.board.now_us - self._last_event_us > _STORING_MS * 1000 and not self.backlog

    async def live(self, duration_ms: int) -> None:
        """Waits until the board's own time is this far past the present."""
        until_us = self.board.now_us + (self.lag_s * 1000 + duration_ms) * 1000
        while self.board.now_us < until_us:  # noqa: ASYNC110 (a board gives no signal)
            await asyncio.sleep(0.03)

    def take(self, hit: Hit) -> None:
        self.board.shine(hit.zone, shot("native", hit.shooter, hit.counter))
        self._note(hit, sum(codes.frame("native", codes.payload_of("native", hit.shooter, hit.counter, "ap"))))

    def note_shots(self) -> None:
        """Enters the bursts that have left the gun since the last call."""
        while self.board.bursts:
            (seen,) = decode(self.board.bursts.popleft().pulses_us)
            self._note(Shot(self.name, int(seen["shot"])))

    def cut_power(self) -> None:
        self.note_shots()
        self.ledger.note_power_cut(self.name, self.board.now_us)
        self.board.power_off()

    def restore_power(self) -> None:
        self.board.power_on()
        self._awake_us = self.board.now_us + _POWER_UP_US

    def spoil_frames(self) -> None:
        for link in self.links:
            link.faults = MQTT_FAULTS if isinstance(link, Wifi) else SERIAL_FAULTS

    def spare_frames(self) -> None:
        for link in self.links:
            link.faults = Faults()

    async def restart_alone(self) -> None:
        """Switches off and on, out of the bridge's hearing until `spare_frames`: it has only what it remembers."""
        for link in self.links:
            link.faults = Faults(drop=1)
        await self.live(_STORING_MS)
        self.cut_power()
        self.restore_power()
        await self.live(_POWER_UP_US // 1000)

    async def try_controls(self) -> Outputs:
        """Pushes every stick forward and pulls the trigger, as its driver would."""
        board, shots = self.board, self.board.shots
        board.radio(True)
        await self.live(_SETTLE_MS)  # a track is freed only with its stick at rest
        for stick in _STICKS:
            board.stick(stick, NEUTRAL_US + _FULL_US)
        board.fire()
        await self.live(_SETTLE_MS)
        left, right, turret = (_percent(board.servo(stick)) for stick in _STICKS)
        for stick in _STICKS:
            board.stick(stick, NEUTRAL_US)
        board.radio(False)
        self.note_shots()
        return Outputs(left, right, turret > 0, board.shots > shots)

    def _note(self, event: Hit | Shot, after_us: int = 0) -> None:
        self.ledger.note(event, self.board.now_us + after_us)
        self._last_event_us = self.board.now_us


def muster(field: Field, links: dict[str, Link], broker: Broker) -> tuple[list[Tank], Sequence[str]]:
    """Switches on a tank for each name. Also returns the serial ports on which they speak."""
    tanks, names = [], []
    channel: list[Port] = []
    for name, link in links.items():
        port: Port | None = None
        if "usb" in link:
            port = pty = field.pty()
            names.append(pty.name)
        elif link == "modem":
            if not channel:
                air = Air(pty := field.pty())
                channel = [air.join() for _ in range(_MODEMS_ON_A_CHANNEL)]
                names.append(pty.name)
            port = channel.pop()
        tanks.append(Tank(field, name, link, port, broker))
    return tanks, names


def _settings(name: str, link: Link, broker: Broker) -> Settings:
    """The standard build, but with the gun on buttons, so that it fires while the radio is off."""
    settings = build(name, modem_baud=115_200 if link == "modem" else None, broker=broker if "wifi" in link else None)
    settings["buttons"] = {control: settings["radio"].pop(control) for control in ("trigger", "shell", "aim")}
    return settings


def _percent(width_us: int | None) -> int:
    """To the nearest ten, since an interrupt's delay is in every pulse that the board measures."""
    return round(((width_us or NEUTRAL_US) - NEUTRAL_US) * 10 / _FULL_US) * 10

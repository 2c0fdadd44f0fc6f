"""Boards that run from their own flash, and a bridge to update them that needs no socket."""

import json
import shutil

from bridge.wire.messages import parse_uplink
from bridge.workshop.changes import Change
from bridge.workshop.image import FIRMWARE, Firmware
from bridge.workshop.update import UPDATE, Hello, Seal, Update, parse
from hil.builds import Broker, build
from hil.emulated.peers import StandInBroker

KEY = "0123456789abcdef" * 2
OLD_ADDRESS = "127.0.0.9"


def edited_firmware(folder, **edits):
    """Another version: each of these modules has some text added to its end."""
    shutil.copytree(FIRMWARE, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for module, text in edits.items():
        with (folder / f"{module}.py").open("a") as file:
            file.write(text)
    return Firmware(folder)


def put(files, flash):
    for name, contents in files.items():
        (flash / name).parent.mkdir(parents=True, exist_ok=True)
        (flash / name).write_bytes(contents)


async def flashed_board(bridge, field, name, firmware, port=None):
    """Switches on a board that was flashed for a real daemon, when its computer had another address."""
    logins = {name: (name, bridge.folder.board_login(name).password)}
    keys = {name: bridge.folder.update_key(name, create=True)}
    broker = Broker(OLD_ADDRESS, port or bridge.service.mqtt_port, logins, keys)
    board = field.add(settings := build(name, broker=broker))
    board.turn_ms = 20
    board.radio(False)
    put(firmware.image(settings), board.flash)
    await field.until(lambda: bridge.daemon.fleet.confirmed(name, bridge.daemon.now_ms()))
    return board


class Keeper(StandInBroker):
    """It keeps the board's time. `sent` is all that it gave the board; `tamper` may change or drop each."""

    def __init__(self, address="192.0.2.1:1883"):
        super().__init__(address)
        self.in_reach = ("field", "simulated")
        self.status = self.update = None
        self.sent, self.tamper = [], lambda payload: [payload]
        self._now_ms = self._read = 0

    def begin(self, firmware, key=KEY, **change):
        self.update = Update(key, firmware, Change(**change), self.status, self._now_ms)
        return self.update

    def send(self, tcp, now_us):
        super().send(tcp, now_us)
        self._now_ms = now_us // 1000
        fresh, self._read = self.heard[self._read :], len(self.heard)
        for payload in (json.dumps(message, separators=(",", ":")).encode() for message in fresh):
            if payload.startswith(UPDATE):
                self._hear(parse(payload))
            elif (message := parse_uplink(payload)).type == "status":
                self.status = message
                self.publish("tank", b"{}")  # a sign of life, which leaves its orders as they are
        if self.update:
            self._give(self.update.see(self.status, self._now_ms))

    def receive(self, now_us, most):
        return super().receive(now_us, most) | {"serial": self._serial, "backlog": 0}

    def _hear(self, message):
        if self.update and not self.update.is_over:
            self._give(self.update.hear(message, self._now_ms))
        elif isinstance(message, Hello):
            self._give(Seal(KEY).dismissal(message))

    def _give(self, payload):
        if payload:
            self.sent.append(payload)
            for one in self.tamper(payload):
                self.publish("tank", one)

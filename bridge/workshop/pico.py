"""A Pico W on a USB port, reached with mpremote."""

import errno
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import serial

from bridge.errors import BadInput
from bridge.links.serial.opening import explain_port_error
from bridge.wire.framing import Deframer, frame
from bridge.workshop.changes import Settings, differences
from bridge.workshop.image import MAIN, SETTINGS

INSTALL_GUIDE = (
    "If the board is new, it needs MicroPython first:",
    "  1. Download the latest .uf2 file from https://micropython.org/download/RPI_PICO_W/",
    "  2. Hold the board's BOOTSEL button while you plug it in. A drive called RPI-RP2 appears.",
    "  3. Copy the file to that drive. The board restarts as a serial port.",
    "  4. Run this command again with that port. `tankbridge doctor` lists the ports.",
)
_ANSWER_S = 15
_COPY_S = 300
_HEARTBEAT_S = 1.5
_RESTART_S = 10

# Scripts for the board. Each prints one line of JSON.
_SURVEY = """
import json, sys
def has(module, name):
    try:
        return hasattr(__import__(module), name)
    except ImportError:
        return False
def has_hard_timers():
    try:
        __import__("machine").Timer(-1, period=1000, callback=id, hard=True).deinit()
    except (ImportError, AttributeError, TypeError):
        return False
    return True
is_pico_2 = "RP2350" in getattr(sys.implementation, "_machine", "")
has_wifi = has("network", "WLAN") and has("socket", "TCP_NODELAY")
print(json.dumps([has("rp2", "DMA") and has_hard_timers(), has_wifi, is_pico_2]))
"""
_CONTENTS = """
import binascii, json
def read(name):
    try:
        with open(name, "rb") as file:
            return binascii.hexlify(file.read()).decode()
    except OSError:
        return ""
print(json.dumps([read("settings.json"), read("firmware/__init__.py")]))
"""
# With main.py gone until the end, a copy that is cut short leaves a board that does nothing.
_CLEAR = """
import json, os
stale = ["main.py", "firmware", "next", "service", "update", "crowded", "error.txt"]
try:
    with open("settings.json") as file:
        if json.load(file)["board"] != {board!r}:
            stale += ["outbox.bin", "outbox2.bin", "notes.bin", "orders.json", "table.json"]
except (OSError, ValueError, KeyError):
    pass
def remove(path):
    if os.stat(path)[0] & 0x4000:
        for name in os.listdir(path):
            remove(path + "/" + name)
        os.rmdir(path)
    else:
        os.remove(path)
for name in stale:
    if name in os.listdir():
        remove(name)
"""
_DIGESTS = """
import binascii, hashlib, json
def digest(name):
    with open(name, "rb") as file:
        return binascii.hexlify(hashlib.sha256(file.read()).digest()).decode()
print(json.dumps([digest(name) for name in {names!r}]))
"""


class Pico:
    def __init__(self, port: str) -> None:
        self._port = port

    def halt(self, service_request: bytes) -> None:
        """Brings the board to its REPL. Running firmware ignores Ctrl-C, and has to be asked."""
        with closing(self._open(patience_s=0)) as line:
            if not any(_statuses(line, _HEARTBEAT_S)):
                return
            line.write(b"\n" + frame(service_request))
            # The board restarts to be rid of its watchdog, and takes its USB port with it.
            deadline_s = time.monotonic() + _RESTART_S
            with suppress(OSError):
                while b"service mode" not in line.readline() and time.monotonic() < deadline_s:
                    pass
        self._open(_RESTART_S).close()

    def contents(self) -> tuple[Settings | None, str | None]:
        """Its settings, unless they are missing or damaged, and its firmware's version."""
        stored, package = map(bytes.fromhex, json.loads(self._mpremote("exec", _CONTENTS)))
        version = found[1].decode() if (found := re.search(rb'VERSION = "([!-~]+)"', package)) else None
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            settings: Settings = json.loads(stored)
            differences(settings, settings)  # it reads every key
            return settings, version
        return None, version

    def check_suits(self, wifi: bool) -> None:
        can_run, has_wifi, is_pico_2 = json.loads(self._mpremote("exec", _SURVEY))
        if is_pico_2:
            raise BadInput(f"{self._port} is a Pico 2, whose chip the firmware does not know: use a Pico W")
        if not can_run:
            raise BadInput(f"{self._port} is not a Pico W with a recent MicroPython.", *INSTALL_GUIDE)
        if wifi and not has_wifi:
            raise BadInput(f"{self._port} has no Wi-Fi, or its MicroPython is too old for it.", *INSTALL_GUIDE)

    def install(self, files: dict[str, bytes], board: str) -> None:
        with tempfile.TemporaryDirectory(prefix="tankbridge-flash-") as folder:
            for name, contents in files.items():
                path = Path(folder, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(contents)
            copy = ("cp", "-r", "firmware", SETTINGS, MAIN, ":.")
            self._mpremote("exec", _CLEAR.format(board=board), "+", *copy, copying_from=folder)
        digests = json.loads(self._mpremote("exec", _DIGESTS.format(names=list(files))))
        for (name, contents), digest in zip(files.items(), digests, strict=True):
            if sha256(contents).hexdigest() != digest:
                raise BadInput(f"{name} was damaged on its way to the board: try another USB cable")

    def self_test(self, seconds: int, of_range: bool) -> Iterator[str]:
        script = f"from firmware.pico import selftest; selftest.{'count_frames' if of_range else 'run'}({seconds})"
        command = self._command("exec", script)
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            assert process.stdout
            yield from (line.decode(errors="replace").rstrip() for line in process.stdout)
        if process.returncode:
            raise BadInput("the self-test did not run: flash the board first, with --board NAME")

    def restart(self) -> None:
        forget_service = "import os\nif 'service' in os.listdir(): os.remove('service')"
        self._mpremote("exec", forget_service, "+", "reset")

    def statuses(self, seconds: float) -> Iterator[dict[str, Any]]:
        """The heartbeats of a board that has just been restarted."""
        deadline_s = time.monotonic() + seconds
        while (left_s := deadline_s - time.monotonic()) > 0:
            with closing(self._open(_RESTART_S)) as line:
                yield from _statuses(line, left_s)

    def _open(self, patience_s: float) -> serial.SerialBase:
        deadline_s = time.monotonic() + patience_s
        while True:
            try:
                return serial.serial_for_url(self._port, 115_200, timeout=0.1, write_timeout=2, exclusive=True)
            except (OSError, ValueError) as error:
                if time.monotonic() >= deadline_s:
                    raise _cannot_open(self._port, error) from None
            time.sleep(0.2)

    def _command(self, *arguments: str) -> list[str]:
        return [sys.executable, "-m", "mpremote", "connect", f"port:{self._port}", *arguments]

    def _mpremote(self, *arguments: str, copying_from: str | None = None) -> str:
        timeout_s = _COPY_S if copying_from else _ANSWER_S
        try:
            done = subprocess.run(self._command(*arguments), capture_output=True, cwd=copying_from, timeout=timeout_s)
        except subprocess.TimeoutExpired:
            raise _no_answer(self._port) from None
        said = (done.stdout + done.stderr).decode(errors="replace").strip()
        if "could not enter raw repl" in said:
            raise _no_answer(self._port)
        if done.returncode:
            raise BadInput(
                f"mpremote failed on {self._port} ({said.rpartition(chr(10))[2]}): plug it in again and retry"
            )
        return done.stdout.decode()


def _statuses(line: serial.SerialBase, seconds: float) -> Iterator[dict[str, Any]]:
    deframer, deadline_s = Deframer(), time.monotonic() + seconds
    with suppress(OSError):  # the port went away
        while time.monotonic() < deadline_s:
            for payload in deframer.feed(line.read(512)):
                message = None
                with suppress(ValueError, RecursionError):
                    message = json.loads(payload) if isinstance(payload, bytes) else None
                if isinstance(message, dict) and message.get("type") == "status":
                    yield message


def _cannot_open(port: str, error: Exception) -> BadInput:
    if getattr(error, "errno", None) == errno.ENOENT or "FileNotFoundError" in str(error):
        return BadInput(
            f"there is no board at {port}. Check the name, and that the cable carries data.", *INSTALL_GUIDE
        )
    return BadInput(explain_port_error(port, error))


def _no_answer(port: str) -> BadInput:
    jumper = "If it has been flashed before, ground its service jumper and plug it in again."
    return BadInput(f"MicroPython does not answer on {port}. {jumper}", *INSTALL_GUIDE)

"""The real daemon, as a process that can be stopped, killed and started again on the same data."""

import asyncio
import json
import secrets
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from os import environ, pathsep
from pathlib import Path

from hil.builds import Broker
from hil.referee import Referee
from tankbridge._apart import ROOT

_PATIENCE_S = 60


class Daemon:
    """`mqtt` is what `--mqtt` takes. The system picks the ports at the first start, and a restart keeps them."""

    def __init__(
        self,
        data: Path | str,
        match_file: Path | str | None = None,
        *,
        serial: Sequence[str] = (),
        mqtt: str = "embedded:0",
        program: Sequence[str] = (sys.executable, "-P", "-m", "bridge"),
    ) -> None:
        self.data = Path(data).absolute()
        self.log = self.data.with_name(f"{self.data.name}.log")
        self.token = secrets.token_hex(16)
        self.url = "http://127.0.0.1:0"
        self.mqtt_port: int | None = None
        self.process: subprocess.Popen[bytes] | None = None
        self._program = program
        self._mqtt = mqtt
        self._arguments = [*([str(match_file)] if match_file else []), *(f"--serial={port}" for port in serial)]

    async def start(self) -> None:
        """Returns once the daemon is ready."""
        process = self.process = self._spawn()
        deadline_s = time.monotonic() + _PATIENCE_S
        while process.poll() is None and time.monotonic() < deadline_s:
            with suppress(OSError, ValueError):
                running = json.loads((self.data / "running.json").read_text())
                self.url, self.mqtt_port = running["url"].rstrip("/"), running["mqtt_port"]
                return
            await asyncio.sleep(0.02)
        self.kill()
        raise RuntimeError(f"the daemon did not start:\n{self.log.read_text()}")

    def kill(self) -> None:
        """`kill -9`."""
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None

    async def stop(self) -> None:
        if self.process:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                await asyncio.to_thread(self.process.wait, _PATIENCE_S)
            self.kill()

    def referee(self) -> Referee:
        return Referee(self.url, self.token)

    async def broker(self, *boards: str) -> Broker:
        """The embedded broker, with a login for each of `boards`."""
        if self.mqtt_port is None:
            raise RuntimeError("this daemon has no embedded broker")
        logins = {}
        for board in boards:
            command = [*self._program, "credentials", board, f"--data={self.data}"]
            printed = await asyncio.to_thread(subprocess.check_output, command, env=self._environment(), text=True)
            login = json.loads(printed)
            logins[board] = (login["username"], login["password"])
        return Broker("127.0.0.1", self.mqtt_port, logins)

    def _environment(self) -> dict[str, str]:
        """With `-P`, this path keeps a project's own `bridge` from being run as the daemon."""
        path = pathsep.join(filter(None, [str(ROOT), environ.get("PYTHONPATH")]))
        return environ | {"TANKBRIDGE_TOKEN": self.token, "PYTHONPATH": path}

    def _spawn(self) -> subprocess.Popen[bytes]:
        (self.data / "running.json").unlink(missing_ok=True)  # a killed daemon leaves it behind
        mqtt = f"embedded:{self.mqtt_port}" if self.mqtt_port else self._mqtt
        places = [f"--data={self.data}", f"--http={self.url.removeprefix('http://')}", f"--mqtt={mqtt}"]
        with self.log.open("ab") as log:
            return subprocess.Popen(
                [*self._program, "run", *self._arguments, *places],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self._environment(),
            )

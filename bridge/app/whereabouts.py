"""Where a data folder's daemon is, and its token. `halt` needs no more, so this loads little."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from bridge.errors import BadInput

TOKEN_VARIABLE = "TANKBRIDGE_TOKEN"


class Running(NamedTuple):
    pid: int
    url: str
    mqtt_port: int | None
    lan: bool


class Whereabouts:
    def __init__(self, path: Path | None = None) -> None:
        self.path = (path or user_data_path("tankbridge", appauthor=False)).expanduser().absolute()

    def running(self) -> Running | None:
        if not (announced := self._announced()):
            return None
        try:
            with self._lock_file("daemon.lock").acquire(timeout=0):
                return None  # left behind by a crash
        except Timeout:
            return announced

    def kept_token(self) -> str | None:
        """The token, without making one."""
        return token_in_environment() or self._read("token") or None

    def _announced(self) -> Running | None:
        with suppress(BadInput, ValueError, TypeError):
            return Running(**json.loads(self._read("running.json")))
        return None

    def _lock_file(self, name: str) -> FileLock:
        return FileLock(self.path / name, mode=0o600, thread_local=False)

    def _read(self, name: str) -> str:
        if not (path := self.path / name).exists():
            return ""
        with suppress(OSError, ValueError):
            if (text := path.read_text("ascii").strip()).isprintable():
                return text
        from bridge.files import read_text  # it takes longer to load than all the rest of `halt`

        return read_text(path).strip()


def token_in_environment() -> str:
    return os.environ.get(TOKEN_VARIABLE, "").strip()

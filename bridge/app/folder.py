"""The data folder: its lock, its secrets, and how to find the daemon that runs in it."""

import hmac
import json
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import Timeout

from bridge.app.whereabouts import TOKEN_VARIABLE, Running, Whereabouts, token_in_environment
from bridge.errors import BadInput
from bridge.files import write_private
from bridge.links.mqtt.access import Login
from bridge.rulesets.common.terms import BOARD_PATTERN
from bridge.schema import fold, quote

SECRET_BYTES = 16
ID_BYTES = 4
# `running` holds the lock for an instant, which must not turn away a daemon that starts just then.
LOCK_PATIENCE_S = 0.3
SECRETS_PATIENCE_S = 10


class DataFolder(Whereabouts):
    """Nothing is created until it is needed, and then only its owner may read it."""

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            why = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise BadInput(f"{self.path} cannot be the data folder ({why}): choose another with --data") from None

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Held by the one program that may write the journal. The system lets go of it if that program dies."""
        self.create()
        lock = self._lock_file("daemon.lock")
        try:
            lock.acquire(timeout=LOCK_PATIENCE_S)
        except Timeout:
            other = self._announced()
            where = f" (process {other.pid}, at {other.url})" if other else ""
            raise BadInput(
                f"tankbridge is already running in {self.path}{where}: stop it, or choose another folder with --data"
            ) from None
        try:
            self._withdraw()
            yield
        finally:
            self._withdraw()
            lock.release()

    def announce(self, running: Running) -> None:
        """Tells other commands where the daemon is, until its lock is released."""
        write_private(self.path / "running.json", json.dumps(running._asdict()))

    def token(self, *, replace: bool = False) -> str:
        """The referee's token. It is read at each call, so that a replaced one stops working at once."""
        if replace and token_in_environment():
            raise BadInput(f"the token comes from {TOKEN_VARIABLE}: change that, or unset it")
        if not replace and (kept := self.kept_token()):
            return kept
        with self._changing():
            if replace or not self._read("token"):
                write_private(self.path / "token", f"{secrets.token_hex(SECRET_BYTES)}\n")
            return self._read("token")

    def id(self) -> str:
        """What boards know this folder by. It is no secret, and is in no backup: a spare computer has its own."""
        with self._changing():
            if not re.fullmatch("[0-9a-f]{8}", self._read("id")):
                write_private(self.path / "id", f"{secrets.token_hex(ID_BYTES)}\n")
            return self._read("id")

    def board_login(self, board: str, *, replace: bool = False) -> Login:
        return self.login(board_name(board), replace=replace)

    def login(self, username: str, *, replace: bool = False) -> Login:
        """The broker login of `username`, made on first use."""
        with self._changing():
            passwords = self.passwords()
            if replace or username not in passwords:
                passwords[username] = secrets.token_hex(SECRET_BYTES)
                self._write_table("logins.json", passwords)
        return Login(username, passwords[username])

    def passwords(self) -> dict[str, str]:
        """Every broker login given out so far."""
        return self._read_table("logins.json", "restore it, or delete it and flash each board again")

    def update_key(self, board: str, *, create: bool = False) -> str | None:
        """What a board's updates are sealed with. It changes with its login, but never crosses the air."""
        if create:
            with self._changing():
                if not self._read("update-key"):
                    write_private(self.path / "update-key", f"{secrets.token_hex(SECRET_BYTES)}\n")
        if not ((secret := self._read("update-key")) and (password := self.passwords().get(board))):
            return None
        return hmac.digest(secret.encode(), f"{board} {password}".encode(), "sha256")[:SECRET_BYTES].hex()

    def note_flashed(self, board: str, host: str | None, *, asks_on: int | None = None) -> None:
        """Remembers where a board looks for its broker, if anywhere. One that finds its bridge `asks_on` a UDP port."""
        with self._changing():
            fixed, seekers = self.flashed(), self._read_table("seekers.json", "delete it")
            for table in (fixed, seekers):
                table.pop(board, None)
            if host:
                (seekers if asks_on else fixed)[board] = f"{host}:{asks_on}" if asks_on else host
            self._write_table("flashed.json", fixed)
            self._write_table("seekers.json", seekers)

    def flashed(self) -> dict[str, str]:
        """The boards that call one address and no other, so that `doctor` can see it change."""
        return self._read_table("flashed.json", "delete it")

    def boards_on_wifi(self) -> set[str]:
        return {*self.flashed(), *self._read_table("seekers.json", "delete it")}

    def seekers(self) -> set[tuple[str, int]]:
        """Where the other boards on Wi-Fi ask for their bridge first."""
        table = self._read_table("seekers.json", "delete it")
        places = (re.fullmatch(r"(.+):([0-9]{1,5})", place) for place in table.values())
        return {(place[1], int(place[2])) for place in places if place}

    def _withdraw(self) -> None:
        with suppress(OSError):
            (self.path / "running.json").unlink()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self.create()
        with self._lock_file("secrets.lock").acquire(timeout=SECRETS_PATIENCE_S):
            yield

    def _read_table(self, name: str, fix: str) -> dict[str, str]:
        with suppress(ValueError, RecursionError):
            table = json.loads(self._read(name) or "{}")
            if isinstance(table, dict) and all(isinstance(value, str) and value for value in table.values()):
                return table
        raise BadInput(f"{self.path / name} is damaged: {fix}")

    def _write_table(self, name: str, table: dict[str, str]) -> None:
        write_private(self.path / name, json.dumps(table, indent=2, sort_keys=True) + "\n")


def board_name(written: str) -> str:
    name: str = fold(written)
    if not re.fullmatch(BOARD_PATTERN, name):
        raise BadInput(f"{quote(written)} cannot name a board: use 1 to 32 of a-z, 0-9, '_' and '-'")
    return name

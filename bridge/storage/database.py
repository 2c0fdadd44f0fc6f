"""One SQLite file of a data folder: its transactions, its checks, its copies and its upgrade.

A file is always whole. A new one, or a copy, is written under another name and then renamed. An upgrade is one
transaction, which sets the format number too, so after a crash at any point the file is wholly old or wholly new:

    format 1 on disk -> take the file from every other program -> copy it to backups/ -> BEGIN
      -> each step of `Schema.upgrades` -> set the format -> COMMIT -> format 2 on disk

The first transaction on an older file upgrades it. Checks and copies leave it as it is.
"""

import os
import sqlite3
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any, NamedTuple
from urllib.parse import quote

from filelock import FileLock

from bridge.errors import BadInput
from bridge.files import replacing, sync_folder
from bridge.storage.tables import BadRow, Table

BACKUPS = "backups"
# In the name of the copy that is made before an upgrade. No match or campaign has such a name.
OLD_FORMAT = "format_"
BUSY_PATIENCE_S = 5
# What SQLite keeps beside a file while it is in use, or after a crash.
COMPANIONS = ("-wal", "-shm", "-journal")
# The errors that are the system's fault, and not the file's.
OUT_OF_REACH = ("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_PERM", "SQLITE_READONLY")

Audit = Callable[[sqlite3.Connection], object]


class Schema(NamedTuple):
    file_name: str
    mark: bytes  # four letters in the file's header, which tell its kind
    tables: tuple[Table[Any], ...]
    upgrades: tuple[Callable[[sqlite3.Connection], None], ...]  # from format 1 to 2, from 2 to 3, and so on
    backup_word: str  # in the names of its backups
    advice: str  # what to do about a damaged one
    contents: str = ""  # a query, for every format, of each thing stored: whose it is, its name and its kind
    later_contents: str = ""  # the same, of the tables that older formats lack

    @property
    def format(self) -> int:
        return len(self.upgrades) + 1


class Damaged(BadInput):
    pass


class DiskTrouble(Exception):
    """A write failed, and nothing of it counts. The text is SQLite's or the system's."""


class Database:
    """It holds nothing open, so any thread or process may use the same file at the same time."""

    def __init__(self, folder: Path, schema: Schema, *, path: Path | None = None) -> None:
        """`path` names a copy, in place of the folder's own file."""
        self.folder, self.schema = folder, schema
        self.path = path or folder / schema.file_name

    def exists(self) -> bool:
        """False only where there has never been one."""
        # A new file here would hide the loss, and its backups would in time displace the real ones.
        if not self.path.exists() and (self.companion("-wal").exists() or self.backups()):
            raise self.damaged("it is missing")
        return self.path.exists()

    def create(self) -> None:
        """Makes an empty file, unless there is one."""
        with self._explaining(), self.alone():
            if not self.exists():
                with replacing(self.path) as draft, closing(sqlite3.connect(draft)) as connection:
                    connection.execute("PRAGMA journal_mode = OFF")
                    self._lay_out(connection)

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """A snapshot. Where there has never been a file, it is empty and leaves no trace."""
        return self._transaction(write=False)

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """All that the block writes is on disk when it ends; none of it, if it raises."""
        return self._transaction(write=True)

    def connect(self, *, write: bool, pragmas: str = "") -> sqlite3.Connection:
        """For a writer that keeps its connection. Raises SQLite's own errors."""
        # A reader must be able to write too, if a crash has left a transaction to roll back.
        mode = "rw" if write or self.companion("-journal").exists() else "ro"
        connection = sqlite3.connect(f"{uri(self.path.absolute())}?mode={mode}", BUSY_PATIENCE_S, uri=True)
        connection.isolation_level = None
        try:
            # EXTRA syncs the folder too, where a commit deletes a file. macOS needs `fullfsync` to reach the platter.
            # Without `secure_delete`, a driver's name that is erased would stay in the file's free space.
            safely = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON"
            connection.executescript(f"{safely}; {pragmas}" if write else "")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def copy_at(self, path: Path) -> "Database":
        return Database(self.folder, self.schema._replace(advice="name another backup"), path=path)

    def format(self) -> int:
        with self._open(write=False) as (_, found):
            return found

    def verify(self, audit: Audit | None = None) -> None:
        """Raises unless every table, index and row is sound, and `audit` passes on the rows in today's format."""
        with self._open(write=False) as (connection, found):
            self._verify(connection, found, rows=True, audit=audit)

    def contents(self) -> list[tuple[str, object, str]]:
        with self._open(write=False) as (connection, found):
            queries = (self.schema.contents, self.schema.later_contents if found == self.schema.format else "")
            return [row for query in queries for row in connection.execute(query)]

    def copy_into(self, draft: Path, *, rows: bool = True) -> None:
        """Only if its structure is sound and, with `rows`, every row."""
        with self._open(write=False) as (connection, found):
            self._verify(connection, found, rows=rows)
            _copy(connection, draft)

    def backups(self) -> list[Path]:
        """Oldest first. They are numbered, since a Raspberry Pi's dates prove nothing."""
        return sorted((self.folder / BACKUPS).glob(f"{'[0-9]' * 6}-{self.schema.backup_word}-*.sqlite"))

    @contextmanager
    def new_backup(self, occasion: str, *, again: bool) -> Iterator[Path]:
        """The draft of the next backup. Hold `alone`."""
        folder, word, earlier = self.folder / BACKUPS, self.schema.backup_word, self.backups()
        folder.mkdir(mode=0o700, exist_ok=True)
        sync_folder(self.folder)
        for unfinished in folder.glob(f".*-{word}-*"):
            unfinished.unlink()
        number = int(earlier[-1].name[:6]) if earlier else 0
        again = again and bool(earlier) and earlier[-1].stem.endswith(f"-{word}-{occasion}")
        with replacing(folder / f"{number + (not again):06}-{word}-{occasion}.sqlite") as draft:
            yield draft

    def alone(self) -> AbstractContextManager[object]:
        """Inside, no other thread or process creates, upgrades, backs up or restores this file."""
        return FileLock(self.folder / f"{self.schema.file_name}.lock", mode=0o600)

    def companion(self, ending: str) -> Path:
        return self.path.with_name(self.path.name + ending)

    def damaged(self, cause: object) -> Damaged:
        cause = " ".join(str(cause).split())
        return Damaged(f"{self.path} is damaged ({cause:.120}) and has been left as it is: {self.schema.advice}")

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        if not self.exists():
            with closing(sqlite3.connect(":memory:")) as connection:
                self._lay_out(connection)
                connection.execute("PRAGMA query_only = ON")
                yield connection
            return
        while True:
            with self._open(write=write) as (connection, found):
                if found == self.schema.format:
                    yield connection
                    connection.execute("COMMIT")
                    return
            self._upgrade()

    @contextmanager
    def _open(self, *, write: bool) -> Iterator[tuple[sqlite3.Connection, int]]:
        """A transaction that has begun, and the file's format."""
        with self._explaining():
            # SQLite would take an empty file for a new database, and delete the log beside it.
            if not self.path.stat().st_size:
                raise self.damaged("it is empty")
            with closing(self.connect(write=write)) as connection:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection, self._format_of(connection)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            if isinstance(error, OSError) or getattr(error, "sqlite_errorname", "").startswith(OUT_OF_REACH):
                cause = getattr(error, "strerror", error)
                fix = "check the disk's free space and permissions, and that no other program has it open"
                raise BadInput(f"{self.path} cannot be used ({cause}): {fix}") from None
            raise self.damaged(error) from None

    def _lay_out(self, connection: sqlite3.Connection) -> None:
        connection.execute(f"PRAGMA application_id = {int.from_bytes(self.schema.mark)}")
        connection.execute(f"PRAGMA user_version = {self.schema.format}")
        for table in self.schema.tables:
            connection.execute(table.definition)

    def _format_of(self, connection: sqlite3.Connection) -> int:
        (mark,) = connection.execute("PRAGMA application_id").fetchone()
        (found,) = connection.execute("PRAGMA user_version").fetchone()
        if mark != int.from_bytes(self.schema.mark) or found < 1:
            raise self.damaged(f"it is not tankbridge's {self.schema.file_name}")
        if found > self.schema.format:
            raise BadInput(
                f"{self.path} is from a newer release: it has format {found}, and this one reads up to "
                f"{self.schema.format}. It has been left as it is: upgrade tankbridge, or use another --data folder"
            )
        return int(found)

    def _verify(self, connection: sqlite3.Connection, found: int, *, rows: bool, audit: Audit | None = None) -> None:
        (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise self.damaged(verdict)
        if rows and found < self.schema.format:
            # Only an upgrade can read an older format's rows, so one is tried on a temporary copy.
            with closing(sqlite3.connect("", isolation_level=None)) as trial:
                connection.backup(trial)
                self._run_upgrades(trial, found)
                self._verify(trial, self.schema.format, rows=True, audit=audit)
        elif rows:
            for table in self.schema.tables:
                deque(table.select(connection), maxlen=0)
            if audit:
                audit(connection)

    def _upgrade(self) -> None:
        with self._explaining(), self.alone():
            with self._open(write=False) as (connection, found):
                if found == self.schema.format:  # another program was first
                    return
                self._verify(connection, found, rows=False)
            # The lock is refused while an older release has the file open, and keeps it out from here on.
            locking = "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT"
            with closing(self.connect(write=True, pragmas=locking)) as connection:
                # An upgrade that is tried again and again must not fill the disk.
                with self.new_backup(f"{OLD_FORMAT}{found}", again=True) as draft:
                    _copy(connection, draft)
                for ending in ("", *COMPANIONS):
                    with suppress(OSError):  # it may be absent, or on a disk that has no modes
                        self.companion(ending).chmod(0o600)
                try:
                    self._run_upgrades(connection, found)
                except BadRow:
                    self.backups()[-1].unlink()  # it is as damaged, and `restore` must find the one before
                    raise

    def _run_upgrades(self, connection: sqlite3.Connection, found: int) -> None:
        connection.execute("BEGIN IMMEDIATE")
        for step in self.schema.upgrades[found - 1 :]:
            step(connection)
        connection.execute(f"PRAGMA user_version = {self.schema.format}")
        connection.execute("COMMIT")


def uri(path: PurePath) -> str:
    """`Path.as_uri` makes the computer of a Windows share into the address's host, which SQLite refuses."""
    written = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{written}" if written.startswith("/") else f"file:///{written}"


def _copy(connection: sqlite3.Connection, draft: Path) -> None:
    """Into one file, with no log beside it."""
    with closing(sqlite3.connect(draft)) as copy:
        connection.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")

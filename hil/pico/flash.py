"""`os` and `open`, on a folder of the host. As with littlefs, a file's new contents exist only once it is closed.

Until then it has its old ones, or is empty if it is new; and a write that has failed leaves it so.
Any change to a directory may erase its block. Here every write does, by turns as its file opens and as it closes.
"""

import os

from hil.pico.blocks import place
from hil.pico.chip import chip
from hil.pico.runtime import dupterm as dupterm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO, Any

_BLOCK_BYTES = 4096
_INLINE_BYTES = 512  # a larger file does not fit in its directory, and erases blocks of its own
_ERASE_US = 50000  # for each block, with interrupts off
_COMMIT_US = 2000
_ENOSPC = 28
_host_open = open
_replace = getattr(os, "replace", os.rename)
_writes = 0
folder = ""  # the working one, with its slash
before_change: "Callable[[], object]" = int  # called wherever a power cut would leave the flash otherwise
on_chdir: "Callable[[str], object]" = str

urandom = os.urandom


class _Draft:
    def __init__(self, name: str) -> None:
        global _writes
        _writes += 1
        before_change()
        if _writes % 2:
            chip.wait_masked(_ERASE_US)
        self._path = _path(name)
        _host_open(self._path, "ab").close()
        self._file = _host_open(self._path + ".part", "wb")
        self._size, self._has_failed = 0, False

    def __enter__(self) -> "_Draft":
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()
        if self._has_failed:
            os.remove(self._path + ".part")
            return
        before_change()
        chip.wait_masked(0 if _writes % 2 else _ERASE_US)
        _replace(self._path + ".part", self._path)
        place(self._path)

    def write(self, data: bytes) -> int:
        if chip.request["flash_full"]:
            self._has_failed = True
            raise OSError(_ENOSPC)
        before = _blocks(self._size)
        self._size += len(data)
        chip.wait_masked(_ERASE_US * (_blocks(self._size) - before))
        return self._file.write(data)


def _blocks(size: int) -> int:
    return (size + _BLOCK_BYTES - 1) // _BLOCK_BYTES if size > _INLINE_BYTES else 0


def open_file(name: str, mode: str) -> "IO[bytes] | _Draft":
    chip.wait(0)  # nothing happens once the power is gone
    return _Draft(name) if mode == "wb" else _host_open(_path(name), "rb")


def rename(old: str, new: str) -> None:
    _commit()
    _replace(_path(old), _path(new))


def remove(name: str) -> None:
    _commit()
    os.remove(_path(name))


def mkdir(name: str) -> None:
    _commit()
    os.mkdir(_path(name))


def rmdir(name: str) -> None:
    _commit()
    os.rmdir(_path(name))


def chdir(name: str) -> None:
    global folder
    on_chdir(_path(name))
    folder += name + "/"


def listdir(name: str = "") -> list[str]:
    return os.listdir(_path(name))


def stat(name: str) -> "os.stat_result":
    return os.stat(_path(name))


def _commit() -> None:
    before_change()
    chip.wait_masked(_COMMIT_US)


def _path(name: str) -> str:
    return f"{chip.request['flash']}/{folder}{name}"


def _report(report: "dict[str, Any]") -> None:
    report["flash_writes"] = _writes


chip.on_report.append(_report)

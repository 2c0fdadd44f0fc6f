"""`rp2.Flash`: the blocks under the file system. Only a file of exactly one block, written since power-up, has one."""

import os

from hil.pico.chip import chip

_BLOCKS, _BLOCK_BYTES, _PAGE_BYTES = 212, 4096, 256
_PROGRAM_US = 400
_host_open = open
_numbers: dict[str, int] = {}  # by the file's path
_programmed = 0


def place(path: str) -> None:
    """The file has been written anew."""
    last = _numbers.pop(path, len(_numbers) * 50)
    if os.stat(path)[6] == _BLOCK_BYTES:
        _numbers[path] = (last + 7) % _BLOCKS


class Flash:
    def ioctl(self, command: int, _: int) -> int:
        assert command == 4, "only the file system may erase"
        return _BLOCKS

    def readblocks(self, number: int, buffer: bytearray, offset: int) -> None:
        buffer[:] = bytes(len(buffer))
        for path in _paths(number):
            try:
                with _host_open(path, "rb") as file:
                    file.seek(offset)
                    file.readinto(buffer)
            except OSError:
                pass  # it has been removed

    def writeblocks(self, number: int, page: bytearray, offset: int) -> None:
        """As flash does, it can only turn ones to zeros."""
        global _programmed
        (path,) = _paths(number)
        assert len(page) == _PAGE_BYTES
        assert offset in range(0, _BLOCK_BYTES, _PAGE_BYTES)
        chip.wait_masked(_PROGRAM_US)
        with _host_open(path, "r+b") as file:
            file.seek(offset)
            before = file.read(_PAGE_BYTES)
            file.seek(offset)
            file.write(bytes(old & new for old, new in zip(before, page)))
        _programmed += 1


def _paths(number: int) -> list[str]:
    return [path for path, its in _numbers.items() if its == number]


chip.on_report.append(lambda report: report.update(flash_notes=_programmed))

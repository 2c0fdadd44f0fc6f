"""The Pico W's flash chip: MicroPython's image, the file system behind it, and the time that a write takes."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath

from littlefs import LittleFS, UserContext
from rp2040py.device.load_flash import load_uf2
from rp2040py.peripherals.ssi import CMD_BLOCK_ERASE, CMD_PAGE_PROGRAM, CMD_SECTOR_ERASE, RPSSI
from rp2040py.rp2040 import RP2040

NO_UF2 = "download a .uf2 from https://micropython.org/download/RPI_PICO_W/ and run `make chip PICO_UF2=that-file`"
_FILES = slice(0x12C000, 0x200000)
_BLOCK_BYTES = 4096
# The W25Q16JV's typical times.
_BUSY_US = {CMD_PAGE_PROGRAM: 400, CMD_SECTOR_ERASE: 45_000, CMD_BLOCK_ERASE: 150_000}
_SSI = 0x18000


def named_uf2() -> Path | None:
    return Path(name).expanduser() if (name := os.environ.get("PICO_UF2")) else None


def pack(files: Mapping[str, bytes]) -> bytes:
    """A file system with these files, by their paths."""
    context = UserContext(buffer=bytearray(b"\xff" * (_FILES.stop - _FILES.start)))
    file_system = _file_system(context)
    file_system.format()
    file_system.mount()
    for name, contents in files.items():
        if "/" in name:
            file_system.makedirs(str(PurePosixPath(name).parent), exist_ok=True)
        with file_system.open(name, "wb") as file:
            file.write(contents)
    return bytes(context.buffer)


def unpack(packed: bytes) -> dict[str, bytes]:
    file_system, files = _file_system(UserContext(buffer=bytearray(packed))), {}
    file_system.mount()
    for folder, _, names in file_system.walk("/"):
        for name in names:
            path = str(PurePosixPath(folder, name))
            with file_system.open(path, "rb") as file:
                files[path.lstrip("/")] = file.read()
    return files


def _file_system(context: UserContext) -> LittleFS:
    blocks = len(context.buffer) // _BLOCK_BYTES
    return LittleFS(context, block_size=_BLOCK_BYTES, block_count=blocks, prog_size=256, mount=False)


def _root_revisions(packed: bytearray) -> tuple[bytearray, bytearray]:
    """The root is in the first two blocks, and each begins with a count of its erasures."""
    return packed[:4], packed[_BLOCK_BYTES : _BLOCK_BYTES + 4]


class Flash(RPSSI):
    """rp2040py's writes take no time. This one tells `busy` how many microseconds the processor must wait."""

    def __init__(self, mcu: RP2040, uf2: Path, packed: bytes, busy: Callable[[int], None]) -> None:
        super().__init__(mcu, "SSI")
        self._busy = busy
        mcu.ssi = mcu.peripherals[_SSI] = self
        load_uf2(uf2, mcu)
        mcu.flash[_FILES] = packed

    @property
    def packed(self) -> bytes:
        return bytes(self.rp2040.flash[_FILES])

    def fill_directory(self) -> None:
        """Leaves the root's block so full that the next write must erase one, which otherwise one in 13 does."""
        context = UserContext(buffer=bytearray(self.packed))
        file_system = _file_system(context)
        file_system.mount()
        revisions = _root_revisions(context.buffer)
        while _root_revisions(context.buffer) == revisions:
            self.rp2040.flash[_FILES] = context.buffer
            file_system.setattr("main.py", "p", b"p")

    def _apply_command(self) -> None:
        if self._write_enabled and self._tx_buffer and self._tx_buffer[0] in _BUSY_US:
            self._busy(_BUSY_US[self._tx_buffer[0]])
        super()._apply_command()

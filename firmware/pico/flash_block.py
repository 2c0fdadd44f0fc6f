"""One block of the flash, reached past the file system. It is known by its first bytes, and is never erased here."""

import rp2

_PAGE_BYTES = 256
_ERASED = b"\xff" * _PAGE_BYTES  # programming a byte of ones changes nothing
_COUNT_BLOCKS = 4  # for `ioctl`


class FlashBlock:
    def __init__(self) -> None:
        self._flash = rp2.Flash()
        self._number = 0
        self._heading = b""
        self._found = bytearray()
        self._page = bytearray(_PAGE_BYTES)

    def find(self, heading: bytes) -> bool:
        """The file system takes its blocks in rotation, so the search starts from the last."""
        self._heading, self._found = heading, bytearray(len(heading))
        count = self._flash.ioctl(_COUNT_BLOCKS, 0) or 0
        for _ in range(count):
            self._number = (self._number + 1) % count
            if self._has_heading():
                return True
        return False

    def program(self, offset: int, data: bytes) -> bool:
        """Into erased bytes, within one page. False if the block has gone to another file."""
        if not self._has_heading():
            return False
        page, start = self._page, offset % _PAGE_BYTES
        page[:] = _ERASED
        page[start : start + len(data)] = data
        self._flash.writeblocks(self._number, page, offset - start)  # with an offset, it does not erase
        return True

    def _has_heading(self) -> bool:
        self._flash.readblocks(self._number, self._found, 0)
        return self._found == self._heading

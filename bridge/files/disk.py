"""Reading a whole file within a limit, and writing one all at once."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bridge.errors import BadInput


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            # A bounded read sets aside the whole bound, so it is only for what has no size, such as a pipe.
            raw = b"" if size > max_bytes else file.read() if size else file.read(max_bytes + 1)
    except OSError as error:
        raise BadInput(f"{path}: {_why_unreadable(path, error)}") from None
    if max(size, len(raw)) > max_bytes:
        raise BadInput(f"{path}: the file is over the limit of {max_bytes:,} bytes: is it the right one?")
    return raw


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """An empty draft that only its owner may read. It takes the place of `path` if the block ends well.

    A crash or a power cut leaves the old file or the new, never a part.
    """
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".draft")
    os.close(handle)
    draft = Path(name)
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
        sync_folder(path.parent)
    except OSError as error:
        error.filename = error.filename or str(path)  # a failed write names no file
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_private(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def sync_folder(folder: Path) -> None:
    """Makes a rename or a removal in it outlast a power cut. Windows has no such call."""
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _why_unreadable(path: Path, error: OSError) -> str:
    if os.path.isdir(path):
        return "is a folder: name a file in it"
    if os.path.isfile(hidden := f"{path}.txt"):
        return f"no such file, but there is {Path(hidden).name}: take .txt off its name"
    if isinstance(error, FileNotFoundError):
        return "no such file: check the name and the folder"
    return f"cannot be read: {error.strerror}"

"""The files that go on a board, and the version by which they are known."""

import json
import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

FIRMWARE = Path(__file__).parents[2] / "firmware"
MAIN = "main.py"
SETTINGS = "settings.json"
RELEASED = "0.1.0"  # the one version that has no fingerprint
_PACKAGE = "firmware/__init__.py"

Age = Literal["current", "behind", "ahead", "unknown"]


class Firmware:
    """Its `version` ends with a fingerprint of the source, so that two builds of one release are told apart."""

    def __init__(self, folder: Path = FIRMWARE) -> None:
        paths = {f"firmware/{path.relative_to(folder).as_posix()}": path for path in folder.rglob("*.py")}
        files = {name: paths[name].read_text("utf-8") for name in sorted(paths)}
        self.main = files.pop(f"firmware/{MAIN}").encode()
        (number,) = re.findall(r'VERSION = "(.+)"', files[_PACKAGE])
        self.version = f"{number}+{sha256(json.dumps(files).encode()).hexdigest()[:6]}"
        files[_PACKAGE] = files[_PACKAGE].replace(f'"{number}"', f'"{self.version}"')
        self._files = {name: text.encode() for name, text in files.items()}

    def update(self, settings: Mapping[str, Any]) -> dict[str, bytes]:
        """Each file that an update replaces, by its path on the board."""
        # MicroPython's JSON reader does not join surrogate pairs, so text goes as it is.
        return self._files | {SETTINGS: json.dumps(settings, ensure_ascii=False).encode()}

    def image(self, settings: Mapping[str, Any]) -> dict[str, bytes]:
        """Each file that `flash` writes."""
        return self.update(settings) | {MAIN: self.main}

    def age_of(self, version: str | None) -> Age:
        """A board of someone's own making has a version that is `unknown`."""
        if version in (self.version, RELEASED):
            return "current" if version == self.version else "behind"
        if not (version and (theirs := _number(version))):
            return "unknown"
        return "ahead" if theirs > _number(self.version) else "behind"


def _number(version: str) -> tuple[int, ...]:
    found = re.fullmatch(r"([0-9]+)\.([0-9]+)\.([0-9]+)\+[0-9a-f]{6}", version)
    return tuple(map(int, found.groups())) if found else ()

"""Programs that some tests need: skip with the install hint where one is missing, but fail in CI."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SEARCH_PATH = os.pathsep.join([str(ROOT / ".tools/micropython/bin"), os.environ.get("PATH", ""), "/usr/sbin"])
HINTS = {
    "WebKitWebDriver": "apt-get install webkit2gtk-driver",
    "Xvfb": "apt-get install xvfb",
    "cc": "apt-get install gcc",
    "chromium": "apt-get install chromium",
    "firefox-esr": "apt-get install firefox-esr",
    "micropython": "make micropython",
    "mosquitto": "apt-get install mosquitto",
    "mosquitto_passwd": "apt-get install mosquitto",
    "mpy-cross": "make micropython",
    "ngspice": "apt-get install ngspice",
    "openssl": "apt-get install openssl",
    "systemd-analyze": "apt-get install systemd",
}


def need(program):
    """The path of `program`."""
    if path := shutil.which(program, path=SEARCH_PATH):
        return path
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return stop(f"{program} is not installed: run `{HINTS[program]}`")

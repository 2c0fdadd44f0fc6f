"""Installs the last commit as a user would, outside the checkout, and runs it.

Usage: python -m tests.operating.check_install [WAY...]   where a way is pip-wheel, pip-git, uv-wheel or uv-git
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from tests.support.tools import ROOT, need
from tests.workshop.usb_pico import UsbPico

PACKAGES = ("bridge", "firmware", "hil", "tankbridge")
DEFAULT_WAYS = ("pip-wheel", "uv-git")
PATIENCE_S = 90


def call(*command: str | Path, **options: Any) -> str:
    return str(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout)


def require(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"  {claim}", flush=True)


def build_wheel(clone: Path) -> Path:
    """By way of the source archive, which proves that too."""
    call(sys.executable, "-m", "build", "--outdir", "dist", clone, stderr=subprocess.STDOUT)
    [wheel] = Path("dist").absolute().glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    odd = held ^ set(call("git", "ls-files", *PACKAGES, cwd=clone).splitlines())
    require(not odd, f"the wheel holds {', '.join(PACKAGES)}, whole, and nothing else {sorted(odd) or ''}")
    return wheel


def install(tool: str, source: str, home: Path) -> Path:
    if tool == "pip":
        call(sys.executable, "-m", "venv", home)
        call(home / "bin/pip", "install", "--disable-pip-version-check", "--quiet", source)
    else:
        places = {"UV_TOOL_DIR": str(home / "tools"), "UV_TOOL_BIN_DIR": str(home / "bin")}
        uv = (sys.executable, "-m", "uv", "tool", "install", "--quiet", "--python", sys.executable)
        call(*uv, source, env=os.environ | places)
    return home / "bin/tankbridge"


def wait_for(condition: Callable[[], object]) -> object:
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.2)
    return result


@contextmanager
def serving(data: Path, *command: str | Path) -> Iterator[Callable[[str], bytes]]:
    flags = ("--data", str(data), "--http", "127.0.0.1:0", "--mqtt", "embedded:0")
    log, announcement = data.with_suffix(".log"), data / "running.json"
    with log.open("w") as output, subprocess.Popen([*command, *flags], stdout=output, stderr=output) as daemon:
        try:
            wait_for(lambda: announcement.exists() or daemon.poll() is not None)
            url = json.loads(announcement.read_text())["url"]
            yield lambda path: build_opener(ProxyHandler({})).open(url + path, timeout=PATIENCE_S).read()
        except BaseException:
            print(log.read_text(), file=sys.stderr)
            raise
        finally:
            daemon.terminate()
    require(daemon.returncode == 0, f"{command[1]} stops cleanly")


def use(tankbridge: Path, home: Path, examples: Path) -> None:
    require(call(tankbridge, "--version").startswith("tankbridge "), "--version answers")
    with serving(home / "demo", tankbridge, "demo") as get:
        require(b"<html" in get("/").lower(), "demo serves its page")
        require(wait_for(lambda: any(json.loads(get("/api/state"))["score"].values())), "demo scores")
    with serving(home / "club", tankbridge, "run", examples / "match.toml") as get:
        require(json.loads(get("/api/state"))["vehicles"], "run opens the example match")
    with closing(UsbPico(home, need("micropython"))) as pico:
        flashed = call(tankbridge, "flash", pico.port.name, "--board", "tiger", "--data", home / "club")
    require("tiger is running firmware" in flashed, "flash starts the firmware on a simulated Pico")


def main(ways: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        clone = Path(folder, "clone")
        call("git", "clone", "--quiet", ROOT, clone)
        sources = {"wheel": str(build_wheel(clone)), "git": f"git+{clone.as_uri()}"}
        for way in ways or DEFAULT_WAYS:
            print(f"Installing by {way}", flush=True)
            tool, _, source = way.partition("-")
            home = Path(folder, way)
            use(install(tool, sources[source], home), home, clone / "config")


if __name__ == "__main__":
    main(sys.argv[1:])

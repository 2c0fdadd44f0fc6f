"""The two interpreters that can run the firmware from `main.py`. Each takes a request and gives back a report."""

import builtins
import json
import os
import shutil
import subprocess
import threading
from functools import cache
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from types import CodeType, ModuleType
from typing import Any, Protocol

from hil.pico import FAKES

Message = dict[str, Any]
ROOT = Path(__file__).parents[1]
HEAP = "304k"  # less room than a Pico W's 205 kB: objects here are twice the size, and the fakes share it
_HANG_S = 60
# The fakes share the firmware's heap, so they are packed together as main.py packs the firmware.
_BOOT = "import gc; gc.threshold(4096); from hil.pico.process import run; run()"
# Apart from the fakes, all that the firmware may import: modules that a Pico W has too.
_PORTABLE = frozenset({"array", "binascii", "errno", "hashlib", "io", "json", "random", "struct"})


class FirmwareFailed(Exception):
    """The firmware, or a fake that it misused, raised an error."""


class Core(Protocol):
    def exchange(self, request: Message) -> Message: ...

    def cut_power(self) -> None: ...


class CPythonCore:
    """The firmware on a thread, which runs only while its caller waits: a test sees no concurrency."""

    def __init__(self) -> None:
        self._requests: SimpleQueue[Message] = SimpleQueue()
        self._reports: SimpleQueue[Message | Exception] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="firmware", daemon=True)
        self._thread.start()

    def exchange(self, request: Message) -> Message:
        self._requests.put(request)
        report = self._reports.get(timeout=_HANG_S)
        if isinstance(report, Exception):
            raise FirmwareFailed(repr(report)) from report
        return report

    def cut_power(self) -> None:
        self._requests.put({"power_cut": True})
        self._thread.join(_HANG_S)

    def _run(self) -> None:
        modules = _Modules()
        hardware = modules.load("hil.pico.chip")
        hardware.chip.exchange = self._answer
        try:
            modules.install_fakes()
            hardware.chip.begin(self._requests.get())
            modules.load("firmware.main")
        except (hardware.Stopped, KeyboardInterrupt):
            pass
        except Exception as error:
            self._reports.put(error)
        self._reports.put(hardware.chip.report() | {"ended": hardware.chip.stopped or "repl"})

    def _answer(self, report: Message) -> Message:
        self._reports.put(report)
        return self._requests.get()


class _Modules:
    """One board's own copies of the firmware and the fakes, so that many boards can share a process."""

    def __init__(self) -> None:
        self._loaded: dict[str, ModuleType] = {}
        self._for_fakes = vars(builtins) | {"__import__": self._import_for_fake}
        self._for_firmware = vars(builtins) | {"__import__": self._import_for_firmware}

    def install_fakes(self) -> None:
        fakes = {name: self.load(f"hil.pico.{module}") for name, module in FAKES.items()}
        self._for_firmware.update(open=fakes["os"].open_file, print=fakes["sys"].print_line)

    def load(self, name: str) -> ModuleType:
        if name not in self._loaded:
            module = self._loaded[name] = ModuleType(name)
            vars(module)["__builtins__"] = self._for_fakes if name.startswith("hil.") else self._for_firmware
            exec(self._flashed(name) or _compiled(name), vars(module))
        return self._loaded[name]

    def _flashed(self, name: str) -> CodeType | None:
        """If the board's flash holds a copy of the firmware, that copy runs."""
        if name.startswith("hil."):
            return None
        flash = Path(self.load("hil.pico.chip").chip.request["flash"])
        if not (flash / "main.py").exists():
            return None
        parts = ["main"] if name == "firmware.main" else name.split(".")
        path = _source(flash.joinpath(self.load("hil.pico.flash").folder, *parts))
        if not path.exists():
            raise ImportError(f"no module named {name!r}")
        return _compiled_copy(path.read_bytes(), path.name)

    def _import_for_fake(self, name: str, *details: Any) -> ModuleType:
        return self.load(name) if name.startswith("hil.pico.") else builtins.__import__(name, *details)

    def _import_for_firmware(self, name: str, _globals: Any, _locals: Any, wanted: Any, _level: int) -> ModuleType:
        if name in FAKES:
            return self.load(f"hil.pico.{FAKES[name]}")
        if name in _PORTABLE:
            return import_module(name)
        if name.partition(".")[0] != "firmware":
            raise ImportError(f"a Pico W has no module named {name!r}")
        module = self.load(name)
        for part in wanted or ():
            if not hasattr(module, part):
                setattr(module, part, self.load(f"{name}.{part}"))
        return module


@cache
def _compiled(name: str) -> CodeType:
    path = _source(ROOT.joinpath(*name.split(".")))
    return compile(path.read_bytes(), path, "exec")


@cache
def _compiled_copy(source: bytes, file_name: str) -> CodeType:
    return compile(source, file_name, "exec")


def _source(module: Path) -> Path:
    return module / "__init__.py" if module.is_dir() else module.with_suffix(".py")


def find_micropython() -> str | None:
    """The unix port that `make micropython` installs, or else the one on the PATH."""
    return shutil.which("micropython", path=ROOT / ".tools/micropython/bin") or shutil.which("micropython")


class MicroPythonCore:
    """The firmware on MicroPython's unix port. If `flash` holds a copy of the firmware, that copy runs."""

    def __init__(self, program: str, flash: Path) -> None:
        path = os.pathsep.join(map(str, (".", ROOT, ROOT / "firmware")))
        self._process = subprocess.Popen(
            [program, "-X", f"heapsize={HEAP}", "-c", _BOOT],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"MICROPYPATH": path},
            cwd=flash,
            bufsize=-1,
        )

    def exchange(self, request: Message) -> Message:
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(json.dumps(request, separators=(",", ":")).encode() + b"\n")
        self._process.stdin.flush()
        line = self._process.stdout.readline()
        try:
            report: Message = json.loads(line)
        except ValueError:
            raise FirmwareFailed((line + self._process.communicate()[0]).decode(errors="replace")) from None
        return report

    def cut_power(self) -> None:
        if self._process.returncode is None:
            self._process.kill()
            self._process.communicate()

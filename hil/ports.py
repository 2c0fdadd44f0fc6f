"""The far end of a board's serial line: a pty, a `socket://` port for systems without ptys, or a test's own hands."""

import json
import os
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from tankbridge._apart import own

with own("firmware"):
    from firmware.framing import Deframer, frame


_READ_BYTES = 4096


class Port(Protocol):
    """No call blocks."""

    def read(self) -> bytes: ...

    def write(self, data: bytes) -> int:
        """Returns how many bytes it took. An unplugged port takes them all, and they are lost."""

    def plug(self) -> None: ...

    def unplug(self) -> None: ...


class PtyPort:
    """A real pseudo-terminal. `name` is a link to it, which goes and comes as a USB device's does."""

    def __init__(self, link: Path) -> None:
        self.name = str(link)
        self._ends: tuple[int, int] | None = None
        self.plug()

    def plug(self) -> None:
        import tty  # not on Windows

        if not self._ends:
            # Holding the device's end open keeps it raw, so that nothing is echoed while no daemon has it.
            self._ends = ours, device = os.openpty()
            tty.setraw(device)
            os.set_blocking(ours, False)
            os.symlink(os.ttyname(device), self.name)

    def unplug(self) -> None:
        if self._ends:
            os.unlink(self.name)
            for end in self._ends:
                os.close(end)
            self._ends = None

    def read(self) -> bytes:
        with suppress(BlockingIOError):
            return os.read(self._ends[0], _READ_BYTES) if self._ends else b""
        return b""

    def write(self, data: bytes) -> int:
        with suppress(BlockingIOError):
            return os.write(self._ends[0], data) if self._ends else len(data)
        return 0


class SocketPort:
    """A port that pyserial opens by the URL in `name`. While unplugged it keeps its number, and hangs up on callers."""

    def __init__(self, port: int = 0) -> None:
        self._listener = socket.create_server(("127.0.0.1", port))
        self._listener.setblocking(False)
        self.name = f"socket://127.0.0.1:{self._listener.getsockname()[1]}"
        self._caller: socket.socket | None = None
        self._plugged = True

    def plug(self) -> None:
        self._plugged = True

    def unplug(self) -> None:
        self._plugged = False
        self._hang_up()

    def close(self) -> None:
        self.unplug()
        self._listener.close()

    def read(self) -> bytes:
        self._answer()
        try:
            if self._caller and (data := self._caller.recv(_READ_BYTES)):
                return data
        except BlockingIOError:
            return b""
        except OSError:
            pass
        self._hang_up()
        return b""

    def write(self, data: bytes) -> int:
        try:
            return self._caller.send(data) if self._caller else len(data)
        except BlockingIOError:
            return 0
        except OSError:
            self._hang_up()
            return len(data)

    def _answer(self) -> None:
        with suppress(OSError):
            caller, _ = self._listener.accept()
            self._hang_up()
            self._caller = caller
            caller.setblocking(False)
            caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if not self._plugged:
            self._hang_up()

    def _hang_up(self) -> None:
        if self._caller:
            self._caller.close()
            self._caller = None


class Air:
    """Radio modems on one channel: many boards share `port`, and each hears all that the bridge sends."""

    def __init__(self, port: Port) -> None:
        self._port = port
        self._modems: list[_Modem] = []
        self._waiting = b""

    def join(self) -> Port:
        self._modems.append(_Modem(self))
        return self._modems[-1]

    def relay(self, data: bytes) -> None:
        if len(self._waiting) < _READ_BYTES:  # a modem has no way to hold a sender back
            self._waiting += data
        if self._waiting:
            self._waiting = self._waiting[self._port.write(self._waiting) :]
        if heard := self._port.read():
            for modem in self._modems:
                modem.heard = (modem.heard + heard)[-4 * _READ_BYTES :]


class _Modem:
    def __init__(self, air: Air) -> None:
        self.heard = b""
        self._air = air
        self._plugged = True

    def plug(self) -> None:
        self._plugged, self.heard = True, b""

    def unplug(self) -> None:
        self._plugged = False

    def read(self) -> bytes:
        self._air.relay(b"")
        heard, self.heard = self.heard, b""
        return heard if self._plugged else b""

    def write(self, data: bytes) -> int:
        self._air.relay(data if self._plugged else b"")
        return len(data)


class Probe:
    """A port for a test that plays the bridge itself. `heard` has each message from the board, and `raw` each byte."""

    def __init__(self) -> None:
        self.heard: list[dict[str, Any]] = []
        self.raw = bytearray()
        self.acknowledging = True
        self._deframer = Deframer()
        self._outgoing = b""
        self._plugged = True

    def events(self, kind: str = "hit") -> list[dict[str, Any]]:
        """Each hit or shot once, however often it was sent."""
        return list({(one["boot"], one["seq"]): one for one in self.heard if one["type"] == kind}.values())

    def status(self) -> dict[str, Any]:
        return [one for one in self.heard if one["type"] == "status"][-1]

    def send(self, **message: object) -> None:
        self.send_raw(frame(json.dumps({"v": 1} | message).encode()))

    def send_raw(self, data: bytes) -> None:
        self._outgoing += data

    def plug(self) -> None:
        self._plugged = True

    def unplug(self) -> None:
        self._plugged = False

    def read(self) -> bytes:
        data, self._outgoing = self._outgoing[:_READ_BYTES], self._outgoing[_READ_BYTES:]
        return data if self._plugged else b""

    def write(self, data: bytes) -> int:
        if self._plugged:
            self.raw += data
            for message in map(json.loads, self._deframer.feed(data)):
                self.heard.append(message)
                if self.acknowledging and "seq" in message:
                    self.acknowledge(message)
        return len(data)

    def acknowledge(self, event: dict[str, Any]) -> None:
        self.send(type="ack", **{key: event[key] for key in ("board", "folder", "boot", "seq") if key in event})

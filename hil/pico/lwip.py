"""`socket`: one TCP connection and one UDP socket at a time, which the host carries on real ones."""

import errno

from hil.pico.chip import chip
from hil.pico.poll import POLLHUP, POLLIN, POLLOUT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

AF_INET, SOCK_STREAM, SOCK_DGRAM, IPPROTO_TCP, TCP_NODELAY = 2, 1, 2, 6, 64
_QUEUED_DATAGRAMS = 4
_MEMORY_BYTES = 4000  # with more than this untaken, lwIP waits for memory, even on a non-blocking socket
_SEGMENTS = 32  # likewise; each send takes one, however short
_MEMORY_WAIT_US = _LINGER_US = 10000000
_MAX_SEND_BYTES = 800
_lingering: list[tuple[int, int]] = []  # the untaken segments of closed sockets: until when, and how large


class _Socket:
    current: "_Socket | None" = None
    serial = 0

    def __init__(self) -> None:
        if _Socket.current:
            raise OSError(errno.ENOMEM)  # stands for a leak, which would use up lwIP's few sockets
        _Socket.current = self
        _Socket.serial += 1
        self.address: tuple[str, int] | None = None
        self.state = "connecting"
        self.sent = self.received = b""
        self.untaken: list[int] = []  # the size of each segment
        self._blocking = True

    def setblocking(self, flag: bool) -> None:
        self._blocking = flag

    def setsockopt(self, level: int, option: int, value: int) -> None:
        if (level, option) != (IPPROTO_TCP, TCP_NODELAY):
            raise NotImplementedError

    def connect(self, address: tuple[str, int]) -> None:
        if self._blocking:
            raise NotImplementedError("a blocking socket would stop the loop")
        if not all(part.isdigit() for part in address[0].split(".")):
            raise ValueError("invalid arguments")
        self.address = address
        raise OSError(errno.EINPROGRESS, "EINPROGRESS")

    def ready(self) -> int:
        """As in lwIP, a socket is writable after a reset."""
        if self.state == "connecting":
            return 0
        if self.state == "reset":
            return POLLHUP | POLLOUT
        return (POLLIN if self.received or self.state == "closed" else 0) | POLLOUT

    def recv(self, count: int) -> bytes:
        if not self.ready() & POLLIN:
            raise OSError(errno.ECONNRESET if self.state == "reset" else errno.EAGAIN, "no data")
        data, self.received = self.received[:count], self.received[count:]
        return data

    def send(self, data: bytes) -> int:
        if self.state == "reset":
            raise OSError(errno.ECONNRESET, "ECONNRESET")
        if self.state == "connecting":
            raise OSError(errno.EAGAIN, "EAGAIN")
        while _lingering and _lingering[0][0] <= chip.now_us:
            _lingering.pop(0)
        held = self.untaken + [size for _, size in _lingering]
        if sum(held) > _MEMORY_BYTES or len(held) >= _SEGMENTS:
            chip.wait(_MEMORY_WAIT_US)
        data = data[:_MAX_SEND_BYTES]
        self.sent += data
        self.untaken.append(len(data))
        return len(data)

    def close(self) -> None:
        if self.state != "reset":
            _lingering.extend([(chip.now_us + _LINGER_US, size) for size in self.untaken])
        _Socket.current = None


class _Datagrams:
    current: "_Datagrams | None" = None

    def __init__(self) -> None:
        if _Datagrams.current:
            raise OSError(errno.ENOMEM)
        _Datagrams.current = self
        self.sent: list[tuple[str, int, str]] = []
        self.received: list[str] = []

    def setblocking(self, flag: bool) -> None:
        pass

    def ready(self) -> int:
        return POLLIN if self.received else 0

    def sendto(self, data: bytes, address: tuple[str, int]) -> None:
        self.sent.append((address[0], address[1], data.hex()))

    def recv(self, count: int) -> bytes:
        return bytes.fromhex(self.received.pop(0))[:count]

    def close(self) -> None:
        _Datagrams.current = None


def socket(family: int = AF_INET, kind: int = SOCK_STREAM) -> "Any":
    return _Datagrams() if kind == SOCK_DGRAM else _Socket()


def _take(request: "dict[str, Any]") -> None:
    if udp := _Datagrams.current:
        udp.received = (udp.received + request.get("udp", []))[:_QUEUED_DATAGRAMS]
    current, news = _Socket.current, request["tcp"]
    if current and news and news["serial"] == _Socket.serial:
        current.state = news["state"]
        while current.untaken and sum(current.untaken[1:]) >= news["backlog"]:
            current.untaken.pop(0)
        current.received += bytes.fromhex(news["data"])


def _report(report: "dict[str, Any]") -> None:
    if udp := _Datagrams.current:
        report["udp"], udp.sent = udp.sent, []
    current = _Socket.current
    if current and current.address:
        report["tcp"] = {"serial": _Socket.serial, "address": current.address, "data": current.sent.hex()}
        current.sent = b""


chip.on_request.append(_take)
chip.on_report.append(_report)

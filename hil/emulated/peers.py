"""A bridge and a broker that answer at once, so that a run on the chip is the same every time."""

import json
from collections.abc import Callable
from typing import Any

from firmware.framing import frame
from firmware.mqtt import Packets
from firmware.signing import Signer
from hil.ports import Probe

_CONNECT, _PUBLISH, _SUBSCRIBE, _PINGREQ = 0x10, 0x30, 0x82, 0xC0


class TimedProbe(Probe):
    """Adds `heard_us` to each message: the time at which its last byte arrived. `on_message` gets each."""

    def __init__(self, now_us: Callable[[], float], on_message: Callable[[dict[str, Any]], None] | None = None) -> None:
        super().__init__()
        self.stamp = 2_500_000_000  # that of a data folder which is a month old
        self._now_us, self._on_message = now_us, on_message

    def send(self, **message: object) -> None:
        """As the bridge writes it. Each byte costs the chip time."""
        self.send_raw(frame(json.dumps({"v": 1} | message, separators=(",", ":")).encode()))

    def acknowledge(self, event: dict[str, Any]) -> None:
        self.stamp += "guess" in event
        names = {key: event[key] for key in ("board", "folder") if key in event}
        stamp = {"stamp": self.stamp} if "guess" in event else {}
        self.send(**names, type="ack", boot=event["boot"], seq=event["seq"], **stamp)

    def write(self, data: bytes) -> int:
        known = len(self.heard)
        taken = super().write(data)
        for message in self.heard[known:]:
            message["heard_us"] = self._now_us()
            if self._on_message:
                self._on_message(message)
        return taken


class StandInBroker:
    """An uplink with no socket. It accepts any login, and keeps what is published.

    It tells a board that looks for its bridge that the broker is at `address`, with proof of `password`.
    """

    def __init__(self, address: str, password: str = "") -> None:
        self.in_reach: object = True
        self.address, self.password = address, password
        self.heard: list[dict[str, Any]] = []
        self._serial: int | None = None
        self._packets = Packets()
        self._answers = b""

    def send(self, tcp: dict[str, Any] | None, now_us: int) -> None:
        if (serial := tcp["serial"] if tcp else None) != self._serial:
            self._serial, self._packets, self._answers = serial, Packets(), b""
        for first, body in self._packets.feed(bytes.fromhex(tcp["data"]) if tcp else b""):
            if first == _CONNECT:
                self._answers += b"\x20\x02\0\0"
            elif first == _SUBSCRIBE:
                self._answers += b"\x90\x03" + body[:2] + b"\0"
            elif first == _PINGREQ:
                self._answers += b"\xd0\0"
            elif first == _PUBLISH:
                self.heard.append(json.loads(body[2 + int.from_bytes(body[:2]) :]))

    def ask(self, datagrams: list[tuple[str, int, str]] | None) -> list[str]:
        challenges, address = [bytes.fromhex(data).split()[-1] for _, _, data in datagrams or ()], self.address.encode()
        proofs = [Signer(self.password).proof(b"broker " + challenge + b" " + address) for challenge in challenges]
        return [(address + b" " + proof).hex() for proof in proofs]

    def publish(self, board: str, payload: bytes) -> None:
        topic = f"tankbridge/boards/{board}/down".encode()
        body = len(topic).to_bytes(2) + topic + payload
        length = [len(body)] if len(body) < 128 else [len(body) & 127 | 128, len(body) >> 7]
        self._answers += bytes([_PUBLISH, *length]) + body

    def receive(self, now_us: int, most: int) -> dict[str, Any]:
        data, self._answers = self._answers[:most], self._answers[most:]
        return {"state": "open", "data": data.hex()}

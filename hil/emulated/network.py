"""The Wi-Fi chip, and an access point that leads to this computer's loopback address and nowhere else.

rp2040py's own bridge relays TCP and UDP to real addresses, so it is never made. This one answers ARP and DHCP, carries
TCP that is addressed to `THIS_COMPUTER`, passes on a board's search for its bridge, and drops all else.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from rp2040py.external.cyw43 import bus, net
from rp2040py.external.cyw43.nat import GATEWAY_IP, GATEWAY_MAC, ArpResponder, DhcpServer
from rp2040py.rp2040 import RP2040

# On the chip, 127.0.0.1 is the chip itself. A broker on this computer goes in its settings under this address.
THIS_COMPUTER = ".".join(map(str, GATEWAY_IP))
_ASKED_AT = {GATEWAY_IP: "127.0.0.1", b"\xff" * 4: "255.255.255.255"}
_POLL_NS = 1_000_000
_JOIN_FAILS_NS = 3_000_000_000
_NO_NETWORKS = 3
_SEGMENT_BYTES = 536
_SEQUENCE_MASK = 0xFFFFFFFF


class Uplink(Protocol):
    """The far side of the access point: `hil.links.Wifi`, or a test's own broker."""

    @property
    def in_reach(self) -> object: ...

    def send(self, tcp: dict[str, Any] | None, now_us: int) -> None: ...

    def receive(self, now_us: int, most: int) -> dict[str, Any] | None: ...

    def ask(self, datagrams: list[tuple[str, int, str]] | None) -> list[str]: ...


class WifiChip(bus.GSPIBus):
    """It joins at once, whatever the name and password, and reports the loss of the network at once."""

    def __init__(self, mcu: RP2040, uplink: Uplink) -> None:
        super().__init__()
        self.stalled = False  # it answers no command, and the driver waits
        self._uplink, self._clock = uplink, mcu.clock
        self._access_point = AccessPoint(uplink, self.queue_rx_ethernet_frame)
        self.nat_bridge = self._access_point  # type: ignore[assignment]  # it has the two methods that the bus calls
        self._poll_alarm = mcu.clock.create_alarm(self._poll)
        self._failure_alarm = mcu.clock.create_alarm(self._fail_to_join)
        self.attach_gpio(mcu)

    def take_word(self, word: int) -> None:
        """As if its 32 bits had been clocked in."""
        self._shift_reg, self._bits_in_word = word >> 1, 31
        self._on_clock_rising(bool(word & 1))

    def _write_wlan(self, data: bytes) -> None:
        if not self.stalled:
            super()._write_wlan(data)

    def _queue_join_events(self) -> None:
        if self._uplink.in_reach:
            self._failure_alarm.cancel()
            self._poll_alarm.schedule(_POLL_NS)
            super()._queue_join_events()
        else:
            self._failure_alarm.schedule(_JOIN_FAILS_NS)

    def _fail_to_join(self) -> None:
        self.queue_rx_packet(self._build_async_event(bus.CYW43_EV_SET_SSID, _NO_NETWORKS))

    def _poll(self) -> None:
        if self._uplink.in_reach:
            self._access_point.carry(int(self._clock.nanos / 1000))
            self._poll_alarm.schedule(_POLL_NS)
        else:
            self._access_point.reset()
            self._queue_disassoc_events()


@dataclass
class _Call:
    """A TCP connection. Nothing is lost between the chip and the access point, so nothing is ever sent again."""

    mac: bytes
    address: bytes
    port: int
    far_port: int
    received: int  # the next sequence number from the chip
    window: int
    sent: int = 0
    acknowledged: int = 0
    waiting: bytes = b""


class AccessPoint:
    """It carries one connection at a time, as the firmware makes them: a new one takes the place of the last."""

    def __init__(self, uplink: Uplink, deliver: Callable[[bytes], None]) -> None:
        self._uplink, self._deliver = uplink, deliver
        self._call: _Call | None = None

    def reset(self) -> None:
        self._call = None
        self._uplink.send(None, 0)

    def handle_outbound_ethernet_frame(self, frame: bytes) -> None:
        ethernet = net.parse_ethernet(frame)
        if not ethernet or not self._uplink.in_reach:
            return
        if reply := ArpResponder().maybe_handle(ethernet) or DhcpServer().maybe_handle(ethernet):
            self._deliver(reply)
            return
        packet = net.parse_ipv4(ethernet.payload) if ethernet.ethertype == net.ETHERTYPE_IPV4 else None
        if packet and packet.proto == net.IP_PROTO_UDP and packet.dst_ip in _ASKED_AT:
            self._ask(ethernet.src_mac, packet.src_ip, _ASKED_AT[packet.dst_ip], net.parse_udp(packet.payload))
        if not packet or packet.proto != net.IP_PROTO_TCP or packet.dst_ip != GATEWAY_IP:
            return
        if segment := net.parse_tcp(packet.payload):
            self._take(ethernet.src_mac, packet.src_ip, segment)

    def carry(self, now_us: int) -> None:
        if not (call := self._call):
            return
        address = ("127.0.0.1", call.far_port)
        self._uplink.send({"serial": call.port, "address": address, "data": call.waiting.hex()}, now_us)
        call.waiting = b""
        room = min(call.window - (call.sent - call.acknowledged), _SEGMENT_BYTES)
        far = self._uplink.receive(now_us, room) if room > 0 else None
        if not far or far["state"] == "connecting":
            return
        if far["state"] != "reset" and not call.sent:
            self._reply(call, net.TCP_SYN)
            call.sent = 1
        if data := bytes.fromhex(far["data"]):
            self._reply(call, net.TCP_PSH, data)
            call.sent += len(data)
        if far["state"] != "open":
            self._reply(call, net.TCP_FIN if far["state"] == "closed" else net.TCP_RST)
            self.reset()

    def _ask(self, mac: bytes, address: bytes, host: str, question: net.UdpDatagram | None) -> None:
        if question and question.payload.startswith(b"tankbridge?"):
            for answer in self._uplink.ask([(host, question.dst_port, question.payload.hex())]):
                sent = net.pack_udp(GATEWAY_IP, address, question.dst_port, question.src_port, bytes.fromhex(answer))
                packet = net.pack_ipv4(GATEWAY_IP, address, net.IP_PROTO_UDP, sent)
                self._deliver(net.pack_ethernet(mac, GATEWAY_MAC, net.ETHERTYPE_IPV4, packet))

    def _take(self, mac: bytes, address: bytes, segment: net.TcpSegment) -> None:
        call = self._call
        if not call or call.port != segment.src_port:
            if segment.flags == net.TCP_SYN:
                self._call = _Call(mac, address, segment.src_port, segment.dst_port, segment.seq + 1, segment.window)
            return
        call.acknowledged, call.window = segment.ack, segment.window
        if segment.payload:
            if segment.seq == call.received & _SEQUENCE_MASK:
                call.waiting += segment.payload
                call.received += len(segment.payload)
            self._reply(call, 0)
        if segment.flags & (net.TCP_FIN | net.TCP_RST):
            self._reply(call, net.TCP_RST)
            self.reset()

    def _reply(self, call: _Call, flags: int, data: bytes = b"") -> None:
        ends = (GATEWAY_IP, call.address, call.far_port, call.port)
        mss = 1460 if flags == net.TCP_SYN else None
        segment = net.pack_tcp(*ends, call.sent, call.received, flags | net.TCP_ACK, 0xFFFF, data, mss=mss)
        packet = net.pack_ipv4(GATEWAY_IP, call.address, net.IP_PROTO_TCP, segment)
        self._deliver(net.pack_ethernet(call.mac, GATEWAY_MAC, net.ETHERTYPE_IPV4, packet))

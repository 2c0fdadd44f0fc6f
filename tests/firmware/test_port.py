"""The firmware against the ways of MicroPython's rp2 port, its Wi-Fi driver, lwIP and littlefs."""

import pytest

from firmware import codes
from firmware.outbox import CAPACITY
from hil.builds import Broker
from hil.light import shot
from hil.line import split_packets
from tests.firmware.test_outages import SHORTEST, delivered, out_of_reach

NOWHERE = Broker("192.0.2.1", 1883)  # the harness calls no such address


class FadingWifi:
    """In the place of a board's Wi-Fi. Each connection logs in, and then nothing more gets through."""

    in_reach = ("field", "simulated")

    def __init__(self):
        self.backlogs = {}
        self._news = None

    def send(self, tcp, now_us):
        self._news = None
        if tcp:
            serial, data = tcp["serial"], bytes.fromhex(tcp["data"])
            answer = {b"\x10": "20020000", b"\x82": "9003000100"}.get(data[:1], "")
            self.backlogs[serial] = self.backlogs.get(serial, b"") + (b"" if answer else data)
            self._news = {"serial": serial, "state": "open", "backlog": len(self.backlogs[serial]), "data": answer}

    def receive(self, now_us, most):
        return self._news


def test_connections_that_stall_one_after_another_never_fill_lwips_memory(rig):
    tank = rig(broker=NOWHERE)
    tank.board.wifi, tank.probe.acknowledging = FadingWifi(), False
    for shooter in range(4):
        tank.board.shine("turret", shot(shooter=shooter + 10))
        tank.run(150)
    tank.run(30_000, slice_ms=100)
    assert tank.board.restarts == []
    sent = [split_packets(backlog)[0] for backlog in tank.board.wifi.backlogs.values()]
    assert all(any(b'"hit"' in packet for packet in packets) for packets in sent[:4]), "each is still of use"
    # That happens late in the third, which has a resend left or not by chance. The fourth has the room all its life.
    assert len(sent[3]) > len(sent[1]), "the first one's memory comes back"


def test_a_network_that_is_lost_just_after_joining_is_joined_again_at_once(rig):
    tank = rig(broker=NOWHERE)
    tank.run(500)
    assert tank.board.wifi.connections == 1
    tank.board.wifi.cut()
    tank.run(100)
    tank.board.wifi.mend()
    tank.run(1000)
    assert tank.board.wifi.connections == 2


def test_why_a_join_failed_is_told_while_the_next_is_under_way(rig):
    tank = rig(broker=NOWHERE)
    tank.board.wifi.cut()
    tank.run(10_000, slice_ms=100)
    assert {status["wifi"] for status in tank.probe.heard[4:]} == {"the network is out of reach"}
    tank.board.wifi.mend()
    tank.run(2000, slice_ms=100)
    assert tank.probe.status()["wifi"] == "calling the broker"


def test_the_shortest_burst_is_seen_though_a_write_erases_twice(rig):
    tank = out_of_reach(rig, 30)
    # Each moment is tried twice, since the directory is erased by turns before and after the file's own block.
    moments_ms = [after_ms for after_ms in range(500, 660, 10) for _ in range(2)]
    for shooter, after_ms in enumerate(moments_ms):
        writes = tank.board.report["flash_writes"]
        tank.board.shine("engine", shot(shooter=shooter))
        tank.board.shine("belly", codes.burst("native", SHORTEST), after_ms)
        tank.run(1600, slice_ms=200)
        if (tank.board.report["flash_writes"] - writes) % 2 == 0:
            tank.board.shine("hull_side", shot(shooter=shooter))
            tank.run(900, slice_ms=300)
    assert delivered(tank).count(("belly",)) == len(moments_ms)
    assert tank.board.report["longest_turn_us"] < 220_000


@pytest.mark.parametrize("into_write_ms", range(0, 150, 25))
def test_a_hit_that_meets_a_write_of_a_full_outbox_is_in_flash_within_a_second(rig, into_write_ms):
    tank = out_of_reach(rig, CAPACITY)
    tank.board.shine("engine", shot())
    while tank.board.report["flash_writes"] < 2:
        tank.run(5)
    tank.run(into_write_ms)
    tank.board.shine("belly", shot(counter=1))
    tank.run(1000)
    tank.cycle_power()
    assert ("belly",) in delivered(tank)


def test_a_frame_that_a_flash_write_cuts_short_on_the_modem_is_not_obeyed(rig):
    tank = rig(modem_baud=115_200)
    tank.order()
    while not tank.board.report["flash_writes"]:
        tank.run(1)
    tank.order(left=0)
    assert tank.sticks(1900, 1900) == (1900, 1900)
    for _ in range(2):  # the first ends the line that was cut
        tank.order(left=0)
    assert tank.servos() == (1500, 1900)

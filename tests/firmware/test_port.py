"""The firmware against the ways of MicroPython's rp2 port, its Wi-Fi driver, lwIP and littlefs."""

import pytest

from firmware.outbox import CAPACITY
from hil.builds import Broker, build
from hil.light import shot
from hil.line import split_packets
from tests.firmware.test_outages import NEARLY_FULL, delivered, out_of_reach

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


def test_a_stalled_wifi_chip_is_not_asked_for_its_signal(rig):
    tank = rig(broker=NOWHERE)
    tank.board.wifi = FadingWifi()
    tank.run(2000)
    assert tank.probe.status()["rssi"] == -58
    tank.board.wifi_chip_stalled = True
    tank.run(5000, slice_ms=100)
    assert tank.board.report["longest_turn_us"] < 20_000


@pytest.mark.parametrize(("positional", "turret_us"), [(False, 1500), (True, 1800)])
def test_a_join_that_waits_on_a_stalled_wifi_chip_leaves_no_motor_running(rig, positional, turret_us):
    settings = build("tank", broker=NOWHERE)
    settings["drive"]["positional_turret"] = positional
    tank = rig(settings=settings)
    tank.run(500)
    tank.board.stick("turret", 1800)
    assert tank.sticks(1900, 1100) == (1900, 1100)
    tank.board.wifi_chip_stalled = True
    tank.board.wifi.cut()
    tank.board.shine("engine", shot("taigen"), after_ms=300)
    tank.run(80)
    assert (*tank.servos(), tank.board.servo("turret")) == (1500, 1500, turret_us)
    tank.run(1100)
    assert (tank.servos(), tank.hits("zone"), tank.board.restarts) == ((1900, 1100), [("engine",)], [])


@pytest.mark.parametrize("after_ms", [100, 300, 600, 900])
def test_a_hit_that_comes_while_the_wifi_chip_holds_up_the_loop_keeps_its_time(rig, after_ms):
    tank = rig(settings=build("tank", broker=NOWHERE))
    tank.run(500)
    tank.board.shine("turret", shot("native"))
    tank.run(200)
    tank.board.wifi_chip_stalled = True
    tank.board.wifi.cut()
    tank.board.shine("engine", shot("native", counter=1), after_ms=after_ms)
    tank.run(2400)
    (first_ms,), (second_ms,) = tank.hits("ms")
    assert second_ms - first_ms == pytest.approx(200 + after_ms, abs=5)


def test_a_flash_write_does_not_jerk_the_tracks(rig):
    tank = out_of_reach(rig, NEARLY_FULL)
    tank.board.radio(True)
    tank.sticks(1500, 1500)
    tank.sticks(1900, 1900)
    tank.board.shine("engine", shot())
    for _ in range(1000):
        tank.run(1)
        assert tank.servos() == (1900, 1900)
    assert tank.board.report["flash_writes"] > 1


@pytest.mark.parametrize("into_write_ms", range(0, 200, 25))
def test_a_hit_that_meets_a_write_of_a_full_outbox_is_in_flash_within_150_ms(rig, into_write_ms):
    tank = out_of_reach(rig, CAPACITY)
    tank.board.shine("engine", shot())
    tank.run_to_write()
    tank.run(into_write_ms)
    tank.board.shine("belly", shot(counter=1))
    tank.run(150)
    tank.cycle_power()
    assert ("belly",) in delivered(tank)


def test_a_frame_that_a_flash_write_cuts_short_on_the_modem_is_not_obeyed(rig):
    tank = rig(modem_baud=115_200)
    tank.order()
    tank.run_to_write()
    tank.order(left=0)
    assert tank.sticks(1900, 1900) == (1900, 1900)
    for _ in range(2):  # the first ends the line that was cut
        tank.order(left=0)
    assert tank.servos() == (1500, 1900)

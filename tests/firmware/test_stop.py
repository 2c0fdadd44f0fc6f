"""A board keeps its stop, and knows whose word frees it."""

import pytest

from firmware.tank import FREE_FROM_STOP_MS
from hil.builds import Broker
from hil.light import shot
from tests.firmware.test_port import FadingWifi

OURS = {"folder": "ours", "bound": True}
STOP = {"left": 0, "right": 0, "turret": False, "gun": False, "lamp": "halt", "halt": "one"}


def drives(tank):
    tank.sticks(1500, 1500)
    return tank.sticks(1900, 1900) != (1500, 1500)


@pytest.mark.parametrize("cut_after_ms", [10, 40, 70, 100, 130, 200])
def test_a_stop_that_was_confirmed_outlasts_a_power_cut(rig, cut_after_ms):
    tank = rig()
    tank.probe.send(**{"type": "state", "board": "tank", "rev": 7} | OURS | STOP)
    tank.run(cut_after_ms, slice_ms=10)
    confirmed = tank.probe.status()["rev"] == 7
    tank.cycle_power()
    assert confirmed or cut_after_ms < 200
    assert not (confirmed and drives(tank))


def test_the_tracks_stop_before_the_flash_is_written(rig):
    tank = rig()
    assert drives(tank)
    writes = tank.board.report["flash_writes"]
    tank.probe.send(**{"type": "state", "board": "tank", "rev": 1} | OURS | STOP)
    while tank.servos() != (1500, 1500):
        tank.run(5)
    assert tank.board.report["flash_writes"] == writes


def test_a_stop_that_flash_will_not_take_is_obeyed_and_never_confirmed(rig):
    tank = rig()
    tank.board.flash_full = True
    tank.order(**OURS, **STOP)
    tank.run(1500)
    status = tank.probe.status()
    assert (drives(tank), status["rev"], status["halt"], status["unkept"]) == (False, 0, "one", True)


@pytest.mark.parametrize(
    ("state", "frees"),
    [
        (OURS, False),
        (OURS | {"release": "two"}, False),
        ({"folder": "other", "release": "one"}, False),
        ({}, False),
        (OURS | {"release": "one"}, True),
    ],
)
def test_only_its_own_bridge_s_release_of_that_very_stop_frees_it(rig, state, frees):
    tank = rig()
    tank.order(**OURS, **STOP)
    tank.run(200)
    tank.cycle_power()
    tank.order(**state)
    assert drives(tank) == frees


@pytest.mark.parametrize(
    ("held_ms", "in_reach", "frees"),
    [(3000, False, False), (FREE_FROM_STOP_MS, True, False), (FREE_FROM_STOP_MS, False, True)],
)
def test_the_free_button_lifts_a_stop_only_when_held_for_long_and_far_from_a_bridge(rig, held_ms, in_reach, frees):
    tank = rig()
    tank.order(**OURS, **STOP)
    tank.run(200)
    tank.board.hold("free")
    tank.cycle_power()
    tank.board.turn_ms = 50
    for _ in range(2):
        if in_reach:
            tank.order(**OURS, **STOP)
        tank.run(held_ms // 2, slice_ms=100)
    tank.board.hold("free", False)
    tank.board.turn_ms = 0
    tank.run(1100)
    assert (drives(tank), "halt" in tank.probe.status()) == (frees, not frees)


def test_an_ack_from_another_bridge_takes_no_hit_away(rig):
    tank = rig()
    tank.order(**OURS)
    tank.probe.acknowledging = False
    tank.board.shine("turret", shot("native"))
    tank.run(300)
    [hit] = tank.probe.events()
    for folder, is_kept in [(None, True), ("other", True), ("ours", False)]:
        tank.probe.send(type="ack", board="tank", folder=folder, boot=hit["boot"], seq=hit["seq"])
        tank.run(100)
        tank.probe.heard.clear()
        tank.run(3000, slice_ms=100)
        assert bool(tank.probe.events()) == is_kept


def test_a_wreck_with_a_power_switch_waits_for_its_driver_when_the_match_ends(rig):
    tank = rig(drive="switch")
    tank.order(left=0, right=0, lamp="disabled")
    tank.order(park=True)
    tank.run(3000, slice_ms=100)
    assert not tank.board.output("power")
    tank.fire()
    tank.run(2000, slice_ms=100)
    assert tank.board.output("power")


class DroppingBroker(FadingWifi):
    """It answers pings too, as Mosquitto does for a login that its ACL denies."""

    def send(self, tcp, now_us):
        super().send(tcp, now_us)
        if tcp:
            self._news["backlog"] = 0
            self._news["data"] += "d000" * (b"\xc0\0" in bytes.fromhex(tcp["data"]))


def test_a_broker_that_takes_the_login_and_drops_the_messages_is_reported(rig):
    tank = rig(broker=Broker("192.0.2.1", 1883))
    tank.board.wifi, tank.board.turn_ms = DroppingBroker(), 20
    tank.run(14_000, slice_ms=100)
    assert "ACL" in tank.probe.status()["wifi"]


@pytest.mark.parametrize(("board", "stops"), [("tank", True), ("tank-2", False)])
def test_the_first_bytes_of_a_halt_stop_the_tracks(rig, board, stops):
    tank = rig()
    assert drives(tank)
    tank.probe.send_raw(b'{"v":1,"board":"%s","folder":"ours","lamp":"halt",%s\n' % (board.encode(), b"?" * 250))
    tank.run(40)
    assert (tank.servos() == (1500, 1500)) == stops
    tank.run(100)
    assert drives(tank), "one that proves damaged is no stop"

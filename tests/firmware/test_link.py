from itertools import pairwise

import pytest

from firmware import events, notes
from firmware.outbox import CAPACITY, Outbox
from hil.builds import Broker
from hil.light import shot
from hil.line import Faults


def strike(tank, count, gap_ms=150):
    for number in range(count):
        tank.board.shine("turret", shot(shooter=number % 100 + 10, counter=number // 100))
        tank.run(gap_ms, slice_ms=50)


def sendings(tank):
    return [message for message in tank.probe.heard if message["type"] == "hit"]


def test_a_heartbeat_each_second_with_a_clock_that_outlasts_the_ticks(rig):
    tank = rig()
    tank.run(5000)
    assert [message["ms"] for message in tank.probe.heard] == pytest.approx(range(0, 6000, 1000), abs=30)
    boot = tank.probe.status()["boot"]
    tank.cycle_power()
    assert len(boot) == 12
    assert tank.probe.status()["boot"] != boot


def test_four_events_fly_at_once_backing_off_until_each_is_acknowledged(rig):
    tank = rig()
    tank.probe.acknowledging = False
    strike(tank, 6)
    tank.run(12_000, slice_ms=100)
    assert {message["seq"] for message in sendings(tank)} == {1, 2, 3, 4}
    first = [message for message in sendings(tank) if message["seq"] == 1]
    waits = [later["age"] - earlier["age"] for earlier, later in pairwise(first)]
    assert waits[:4] == sorted(waits[:4])
    assert 300 <= waits[0] <= 500
    assert 3000 <= waits[-1] <= 4600
    assert len({message["ms"] for message in first}) == 1

    tank.probe.send(type="ack", board="tank", boot="another", seq=1)
    tank.probe.send(type="ack", board="tank2", boot=first[0]["boot"], seq=1)
    tank.probe.send(type="ack", board="tank", boot=first[0]["boot"], seq=2)
    tank.run(100)
    assert {message["seq"] for message in sendings(tank)} == {1, 2, 3, 4, 5}


def test_a_late_or_damaged_state_frees_nothing(rig):
    tank = rig()
    tank.order(rev=5, left=0, right=0)
    assert tank.probe.status()["rev"] == 5, "it confirms at once"
    for late_or_damaged in ({"rev": 4}, {"rev": 6, "left": 101}, {"rev": 6, "gun": "yes"}, {"rev": 6, "v": 2}):
        tank.order(**late_or_damaged)
    tank.run(1000)
    assert (tank.sticks(1900, 1900), tank.probe.status()["rev"]) == ((1500, 1500), 5)


def test_a_power_cut_loses_no_event_older_than_150_ms_and_heals_nothing(rig):
    tank = rig()
    tank.order(left=0)
    tank.board.usb.cut()
    strike(tank, 2)
    tank.run(900)
    tank.board.shine("engine", shot())
    tank.run(50)
    tank.cycle_power()
    tank.board.usb.mend()
    tank.run(2000)
    assert sorted(tank.hits("seq", "zone", "old", "age")) == [(1, "turret", True, None), (2, "turret", True, None)]
    assert (tank.sticks(1900, 1900), tank.probe.status()["rev"]) == ((1500, 1900), 0)

    tank.probe.heard.clear()
    tank.cycle_power()
    assert tank.hits() == [], "what has been acknowledged is gone from flash"


@pytest.mark.parametrize("into_write_ms", [5, 55, 101, 103])
def test_a_power_cut_while_the_notes_are_renewed_keeps_what_was_there(rig, into_write_ms):
    tank = rig()
    tank.probe.acknowledging = False
    strike(tank, 1)
    tank.board.power_off()
    tank.board.power_on()
    tank.run_to_write()
    tank.run(into_write_ms - 1)
    tank.cycle_power()
    assert 1 in [message["seq"] for message in sendings(tank) if message.get("old")]


def test_a_healthy_link_wears_no_flash(rig):
    tank = rig()
    tank.order()
    tank.run(1000)
    writes = tank.board.report["flash_writes"], tank.board.report["flash_notes"]
    for shooter in range(5):
        tank.board.shine("turret", shot(shooter=shooter))
        tank.run(150, slice_ms=10)
    tank.order()
    tank.run(2000)
    assert (tank.board.report["flash_writes"], tank.board.report["flash_notes"]) == writes


def test_a_hundred_hits_out_of_reach_take_three_files(rig):
    tank = rig()
    tank.board.radio(False)
    tank.board.turn_ms, tank.probe.acknowledging = 20, False
    writes = tank.board.report["flash_writes"]
    strike(tank, 100)
    tank.run(300)
    assert tank.board.report["flash_writes"] - writes == 3
    tank.probe.acknowledging = True
    tank.cycle_power()
    tank.run(5000)
    assert sorted(tank.hits("seq")) == [(seq,) for seq in range(1, 101)]


def test_a_shot_that_meets_a_flash_write_still_hits(rig):
    tank = rig()
    for counter, after_ms in enumerate(range(340, 500, 10)):
        tank.order(reload_ms=counter)
        tank.board.shine("turret", shot(counter=counter), after_ms)
        tank.run(700, slice_ms=100)
    assert len(tank.hits()) == 16


def test_the_sun_on_a_sensor_stops_wearing_the_flash(rig):
    tank = rig(sensor="light")
    tank.board.turn_ms, tank.probe.acknowledging = 50, False
    tank.board.radio(False)
    at_start = tank.board.report["flash_writes"]
    tank.board.illuminate("turret")
    tank.run(52_000, slice_ms=1000)
    notes_so_far = tank.board.report["flash_notes"]
    tank.run(8000, slice_ms=1000)
    assert (tank.board.report["flash_writes"], tank.board.report["flash_notes"]) == (at_start + 1, notes_so_far)


def test_a_full_outbox_gives_up_plain_light_then_shots_then_the_oldest_hit():
    def hit(seq, code="native"):
        return events.hit("aabbccddeeff", seq, 0, ["turret"], code, 0, None, False)

    outbox = Outbox([hit(1), events.shot("aabbccddeeff", 2, 0, 0, "ap", ["native"]), hit(3, "plain")])
    fronts = []
    for seq in range(4, CAPACITY + 4):
        outbox.add(hit(seq))
        fronts.append([events.identity(record)[1] for record in outbox.records.first(3)])
    assert fronts[-4:] == [[1, 2, 3], [1, 2, 4], [1, 4, 5], [4, 5, 6]]
    assert (len(outbox.records), outbox.dropped) == (256, 3)


def test_damaged_or_full_flash_stops_nothing(rig):
    tank = rig()
    tank.probe.acknowledging = False
    strike(tank, 2, gap_ms=700)
    tank.board.power_off()
    noted = tank.board.flash / "notes.bin"
    first, _ = notes.parse(noted.read_bytes())[0]
    noted.write_bytes(noted.read_bytes().replace(first, first[:20] + b"\xff" * 8) + b"half")
    (tank.board.flash / "outbox.bin").write_bytes(b"\xff" * 40)
    (tank.board.flash / "table.json").write_bytes(b"[1]")
    (tank.board.flash / "orders.json").write_bytes(b'{"left": ')
    tank.board.flash_full = True
    tank.probe.heard.clear()
    tank.cycle_power()
    strike(tank, 1, gap_ms=1500)
    assert tank.hits("seq", "old") == [(2, True), (1, None)]
    assert (tank.sticks(1900, 1900), tank.board.restarts) == ((1900, 1900), [])


def test_the_free_button_frees_a_wreck_until_its_next_state(rig):
    tank = rig()
    wreck = {"left": 0, "right": 0, "gun": False}
    tank.order(**wreck)
    tank.board.hold("free")
    tank.run(1000)
    assert tank.sticks(1900, 1900) == (1500, 1500), "the button counts only at power-up"
    tank.sticks(1500, 1500)
    tank.cycle_power()
    tank.board.hold("free", False)
    tank.run(500)
    tank.cycle_power()
    assert (tank.sticks(1900, 1900), tank.probe.status()["freed"]) == ((1900, 1900), True)
    tank.order(**wreck)
    assert (tank.servos(), tank.probe.status().get("freed")) == ((1500, 1500), None)


@pytest.mark.parametrize("parts", [{}, {"modem_baud": 9600}, {"broker": Broker("192.0.2.1", 1883)}], ids=str)
def test_a_far_end_that_does_not_read_or_answer_never_holds_up_the_drive(rig, parts):
    tank = rig(**parts)
    tank.board.usb.stalled = tank.board.modem.stalled = True
    strike(tank, 10)
    tank.run(8000, slice_ms=100)
    assert tank.sticks(1900, 1100) == (1900, 1100)
    assert tank.board.report["longest_turn_us"] < 60_000, "nothing takes longer than a flash write"
    tank.board.usb.stalled = tank.board.modem.stalled = False
    tank.run(8000, slice_ms=100)
    assert len(tank.hits()) == 10


@pytest.mark.parametrize("stalled", [False, True])
def test_pulling_the_usb_cable_out_of_a_running_tank_does_not_hang_it(rig, stalled):
    tank = rig()
    tank.board.usb.stalled = stalled
    tank.run(1000)
    tank.board.usb.cut()
    strike(tank, 3)
    tank.run(5000, slice_ms=100)
    assert (tank.sticks(1900, 1100), tank.board.restarts) == ((1900, 1100), [])
    assert tank.board.report["longest_turn_us"] < 60_000
    tank.board.usb.stalled = False
    tank.board.usb.mend()
    tank.run(5000, slice_ms=100)
    assert len(tank.hits()) == 3


def test_every_hit_crosses_a_terrible_line(rig):
    tank = rig(modem_baud=57_600)
    tank.board.link.faults = Faults(drop=0.15, duplicate=0.2, corrupt=0.1, split=0.5, delay_ms=300)
    strike(tank, 15)
    tank.run(30_000, slice_ms=100)
    assert sorted(tank.hits("seq", "shooter")) == [(seq, seq + 9) for seq in range(1, 16)]
    assert len(sendings(tank)) > 20

import pytest

from firmware.codes import CODES
from firmware.framing import frame
from firmware.reporter import SERVICE_REQUEST
from hil.builds import Broker, build
from hil.cores import _compiled
from hil.firmware_bench import heap_over
from hil.light import shot
from tests.support.tools import ROOT, need


@pytest.fixture
def bug(monkeypatch):
    """Plants a statement in the firmware, which runs once the lamp is ordered to `repair`."""

    def plant(statement):
        source = (ROOT / "firmware/lamp.py").read_text()
        source = source.replace(
            "    if just_hit:", f"    while ordered == 'repair':\n        {statement}\n    if just_hit:"
        )
        planted = compile(source, "lamp.py", "exec")
        monkeypatch.setattr("hil.cores._compiled", lambda name: planted if name == "firmware.lamp" else _compiled(name))

    return plant


def test_an_error_leaves_all_dark_and_still_keeps_the_last_hit_and_restarts(bug, rig):
    bug("1 / 0")
    tank = rig()
    tank.probe.acknowledging = False
    tank.board.hold("aim")
    tank.board.shine("turret", shot())
    assert (tank.sticks(1900, 1900), tank.board.output("laser")) == ((1900, 1900), True)
    tank.order(lamp="repair")
    assert (tank.servos(), tank.board.output("laser")) == ((1500, 1500), False)
    tank.run(200)
    assert (tank.board.flash / "outbox.bin").stat().st_size == 28
    tank.run(1100)
    assert tank.board.restarts == ["reset"]
    assert "ZeroDivisionError" in tank.board.error


def test_the_watchdog_ends_a_hang_within_two_seconds(bug, rig):
    bug("__import__('time', None, None, (), 0).sleep_ms(10)")
    tank = rig()
    tank.board.hold("aim")
    tank.sticks(1900, 1900)
    tank.order(lamp="repair")
    tank.run(2200)
    assert (tank.board.restarts, tank.servos(), tank.board.output("laser")) == (["watchdog"], (1500, 1500), False)


def test_the_service_jumper_boots_without_the_watchdog(rig):
    tank = rig()
    assert tank.board.report["watchdog"]
    tank.board.hold("service")
    tank.cycle_power()
    assert not tank.board.running
    assert tank.probe.raw.endswith(b"tankbridge: service mode\r\n")


def test_ctrl_c_does_not_stop_a_tank_but_a_service_request_does_until_the_next_power_up(rig):
    tank = rig()
    tank.probe.send_raw(b"\x03\n")
    assert tank.sticks(1900, 1900) == (1900, 1900)
    tank.probe.send_raw(frame(SERVICE_REQUEST))
    tank.run(500)
    assert not tank.board.running
    tank.cycle_power()
    assert tank.board.running


def test_a_service_request_counts_only_on_usb(rig):
    tank = rig(modem_baud=115_200)
    tank.probe.send_raw(frame(SERVICE_REQUEST))
    tank.run(500)
    assert (tank.board.running, tank.board.restarts) == (True, [])


def test_a_board_without_settings_says_so(rig):
    tank = rig()
    (tank.board.flash / "settings.json").unlink()
    tank.cycle_power()
    assert b"run `tankbridge flash`" in tank.probe.raw


def test_a_build_with_only_a_sensor_and_a_switch_plays(rig):
    bare = {"buttons": {}, "outputs": {"power": 18}, "battery": None, "free_pin": None, "service_pin": None}
    tank = rig(settings=build("tank", drive="switch", zones=("hull",)) | bare)
    tank.order(cutoff_mv=6000, cutoff_ms=0)
    tank.board.shine("hull", shot())
    tank.run(2000)
    assert (tank.hits("zone"), tank.board.output("power"), tank.probe.status().get("mv")) == ([("hull",)], True, None)


def test_a_wrong_wifi_password_is_told_over_usb(rig):
    tank = rig(broker=Broker("192.0.2.1", 1883))
    tank.board.wifi.access_point = ("field", "another password")
    tank.run(4000)
    assert tank.probe.status()["wifi"] == "the network refused the password"


def test_on_micropython_a_full_outbox_fits_in_the_heap():
    assert heap_over(need("micropython"), minutes=2).high_water < 276_000  # of 304k; the chip has more to spare


def test_on_micropython_every_code_is_decoded_across_the_wrap_of_the_ticks_and_garbage_is_ignored(rig):
    tank = rig(micropython=need("micropython"))
    for garbage in (b'{["tank"]:1}', b'"tank', b'["tank"' + b"[" * 900, b'{"board":"tank\xff\xfe"}', b"tank" * 250):
        tank.probe.send_raw(frame(garbage))
    for code in CODES:
        tank.board.shine("turret", shot(code, 9))
        tank.run(1100)
    assert tank.hits("code") == [(code,) for code in CODES]
    assert (tank.board.restarts, tank.board.error) == ([], None)

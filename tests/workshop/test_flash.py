import asyncio
import json
import struct

import pytest

from bridge.files import load_toml, parse_toml
from bridge.links.mqtt.address import Embedded
from bridge.workshop import pico as pico_module
from bridge.workshop.image import Firmware
from bridge.workshop.settings import BoardSettings
from hil.light import received, shot
from hil.pico.chip import EDGE_LAYOUT
from hil.ports import PtyPort
from hil.signals import Receiver, Signals
from tests.support.tools import ROOT, need
from tests.workshop.usb_pico import UsbPico


@pytest.fixture
def pico(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    pico = UsbPico(tmp_path, need("micropython"))
    yield pico
    pico.close()


def lit(pin, pulses_us, ppm_pin):
    signals = Signals()
    signals.plug(Receiver("ppm", ppm_pin))
    signals.invert(pin)
    signals.pulse(pin, received(pulses_us), 100_000)
    return b"".join(struct.pack(EDGE_LAYOUT, *edge) for edge in signals.edges(250_000))


async def test_a_blank_board_is_flashed_joins_the_bridge_and_later_tests_itself(pico, bridge, tankbridge, monkeypatch):
    await bridge.start(mqtt=Embedded(0))
    monkeypatch.setenv("TANKBRIDGE_WIFI_PASSWORD", 'pa"ss\\wörd🙂')
    (pico.flash / "settings.json").write_text('{"board": "another"}')
    (pico.flash / "firmware/pico").mkdir(parents=True)
    (pico.flash / "firmware/pico/outdated.py").write_text("")
    (pico.flash / "orders.json").write_text("{}")
    wifi = ["--wifi", "Club field", "--broker", f"127.0.0.1:{bridge.service.mqtt_port}", "--data", bridge.folder.path]

    flashed = await asyncio.to_thread(tankbridge, "flash", pico.port.name, "--board", "Tiger", *wifi)

    assert flashed.code == 0, flashed.err
    assert "tiger is running firmware" in flashed.out
    assert "has reached the broker" in flashed.out
    assert (await bridge.state())["boards"]["tiger"]["zones"][0] == "track_left"
    assert (pico.flash / "firmware/pico/wifi.py").read_bytes() == (ROOT / "firmware/pico/wifi.py").read_bytes()
    assert not (pico.flash / "firmware/pico/outdated.py").exists()
    assert json.loads((pico.flash / "settings.json").read_text())["wifi"]["password"] == 'pa"ss\\wörd🙂'
    assert bridge.folder.passwords()["tiger"] not in flashed.out + flashed.err
    assert (bridge.folder.flashed(), bridge.folder.seekers()) == ({}, {("127.0.0.1", bridge.service.mqtt_port)})
    assert (await bridge.get("/api/fleet"))["boards"]["tiger"].items() >= {"age": "current", "obstacle": None}.items()

    # The firmware is now running, with its watchdog on and Ctrl-C off.
    pico.light(lit(7, shot(shooter=9), ppm_pin=10))
    tested = await asyncio.to_thread(tankbridge, "flash", pico.port.name, "--self-test", "--seconds", 1)

    assert tested.code == 0, tested.err
    lines = tested.out.splitlines()
    assert {"lit: turret (GP7)", "battery: 7.40 V", "left: no radio pulses"} <= set(lines)
    assert 'right: a train of pulses in each frame: set protocol = "ppm" under [receiver]' in lines
    assert "hit on turret: code native, shell ap, shooter 9, shot 0" in lines
    assert "never lit: track_left (GP2), track_right (GP3)" in tested.out
    assert "tiger is running firmware" in tested.out


async def test_the_range_test_counts_each_shot_s_whole_frames(pico, tankbridge):
    clipped = shot(shooter=9)[:-40]  # the beam leaves during the fourth frame
    pico.light(lit(7, clipped, ppm_pin=10))
    tested = await asyncio.to_thread(tankbridge, "flash", pico.port.name, "--board", "tiger", "--range", "--seconds", 1)

    assert tested.code == 0, tested.err
    assert "0.1 s: turret (GP7) 3 of 5 native" in tested.out.splitlines()
    assert "engine (GP6) 0, turret (GP7) 3, belly (GP8) 0" in tested.out


def test_a_second_flash_keeps_a_power_switch_and_the_wifi_and_prints_them(pico, tankbridge, tmp_path):
    wifi = {"ssid": "club", "password": "the club's own", "country": "IT"}
    wifi["broker"] = {"host": "192.0.2.1", "port": 1883, "username": "tiger", "password": "another folder's"}
    switched = load_toml(ROOT / "config/board-switch.toml", BoardSettings)
    (pico.flash / "settings.json").write_text(json.dumps(before := switched.for_firmware("tiger", wifi)))
    (pico.flash / "next").mkdir()
    (pico.flash / "next/kept").write_text("1")

    flashed = tankbridge("flash", pico.port.name)
    assert flashed.code == 0, flashed.err
    assert {"tiger keeps its settings.", f"firmware: none -> {Firmware().version}"} <= set(flashed.out.splitlines())
    after = (pico.flash / "settings.json").read_text()
    assert (json.loads(after).items() >= before.items(), (pico.flash / "next").exists()) == (True, False)

    shown = tankbridge("flash", pico.port.name, "--settings", ROOT / "config/board.toml", "--dry-run")
    assert {"  drive.power: 18 -> none", "  drive.left.out: none -> 18"} <= set(shown.out.splitlines())
    assert (pico.flash / "settings.json").read_text() == after

    printed = tankbridge("flash", pico.port.name, "--print").out
    assert parse_toml(printed, BoardSettings, "printed") == switched
    assert ('# networks: ["club"]' in printed, "'s" in printed) == (True, False)


def test_a_pico_2_is_refused(tankbridge, monkeypatch):
    monkeypatch.setattr(pico_module.Pico, "halt", lambda *_: None)
    answers = iter(['["", ""]', "[true, true, true]"])
    monkeypatch.setattr(pico_module.Pico, "_mpremote", lambda *_: next(answers))
    outcome = tankbridge("flash", "COM3", "--board", "tiger")
    assert (outcome.code, "is a Pico 2" in outcome.err) == (2, True)


def test_no_board_at_the_port_gets_the_install_guide(tankbridge, tmp_path):
    outcome = tankbridge("flash", tmp_path / "ttyACM0", "--board", "tiger")
    assert outcome.code == 2
    assert "BOOTSEL" in outcome.err


def test_a_device_that_is_not_micropython_gets_the_install_guide(tankbridge, tmp_path, monkeypatch):
    monkeypatch.setattr(pico_module, "_ANSWER_S", 0.5)
    monkeypatch.setattr(pico_module, "_HEARTBEAT_S", 0.1)
    port = PtyPort(tmp_path / "ttyUSB0")
    outcome = tankbridge("flash", port.name, "--board", "tiger")
    port.unplug()
    assert outcome.code == 2
    assert "does not answer" in outcome.err
    assert "BOOTSEL" in outcome.err


async def test_a_port_that_the_daemon_holds_is_left_alone(bridge, tankbridge):
    await bridge.start()
    outcome = tankbridge("flash", bridge.pty.path, "--board", "tiger")
    assert (outcome.code, "is in use" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "password", "said"),
    [
        (["--print", "--board", "tiger"], None, "give it alone"),
        (["--board", "Tiger 1"], None, "cannot name a board"),
        (["--country", "UK"], None, "GB for the UK"),
        (["--country", "QQ"], None, "no country's code"),
        (["--board", "tiger", "--wifi", "club", "--broker", "laptop.local"], "password", "as numbers"),
        (["--board", "tiger", "--wifi", "club", "--broker", "127.0.0.1:70000"], "password", "as numbers"),
        (["--board", "tiger", "--wifi", "club", "--broker", "127.0.0.1"], None, "TANKBRIDGE_WIFI_PASSWORD"),
        (["--board", "tiger", "--wifi", "club", "--broker", "127.0.0.1"], "short", "8 to 64"),
        (["--board", "tiger", "--wifi", "club", "--broker", "127.0.0.1", "--country", "Italy"], "", "two letters"),
    ],
)
def test_bad_arguments_are_refused_before_the_board_is_touched(
    tankbridge, tmp_path, monkeypatch, arguments, password, said
):
    monkeypatch.delenv("TANKBRIDGE_WIFI_PASSWORD", raising=False)
    if password is not None:
        monkeypatch.setenv("TANKBRIDGE_WIFI_PASSWORD", password)
    outcome = tankbridge("flash", tmp_path / "absent", "--data", tmp_path / "data", *arguments)
    assert outcome.code == 2
    assert said in outcome.err

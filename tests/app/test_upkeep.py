"""Simulated boards on Wi-Fi, as `flash` leaves them, against the real daemon and its broker."""

import asyncio
import json
import shutil
import socket
from functools import partial

import pytest

from bridge.app.assembly import Options, signpost
from bridge.app.folder import DataFolder
from bridge.links.mqtt.address import BrokerAddress, Embedded
from bridge.links.mqtt.finding import Signpost, answer
from bridge.workshop.image import Firmware
from hil.fixtures import field
from tests.links.mosquitto import Mosquitto
from tests.support.bridge import Bridge
from tests.support.tools import ROOT
from tests.support.updates import OLD_ADDRESS, edited_firmware, flashed_board

__all__ = ["field"]
CURRENT = Firmware()


@pytest.fixture
async def bridge(tmp_path):
    async with Bridge(tmp_path / "data", ticking=True) as bridge:
        yield await bridge.start(mqtt=Embedded(0))


@pytest.fixture(scope="module")
def older(tmp_path_factory):
    return edited_firmware(tmp_path_factory.mktemp("older") / "firmware", lamp="# older\n")


@pytest.fixture
def flashed(bridge, field):
    return partial(flashed_board, bridge, field)


async def test_the_command_lists_the_boards_and_updates_those_that_are_behind(
    bridge, flashed, older, tankbridge, tmp_path
):
    tiger, sherman = await asyncio.gather(flashed("tiger", older), flashed("sherman", CURRENT))
    await bridge.board("pak").status(fw="0.1.0")
    bridge.folder.note_flashed("unheard", OLD_ADDRESS, asks_on=1883)

    async def update(*arguments):
        return await asyncio.to_thread(tankbridge, "update", *arguments, "--data", bridge.folder.path)

    assert {name: one["behind"] for name, one in (await bridge.state())["boards"].items()} == {
        "tiger": True,
        "sherman": False,
        "pak": True,
    }
    assert f"tiger    {older.version}  behind" in (await update()).out
    refused = await update("pak")
    assert (refused.code, "Flash it once with a cable" in refused.err) == (1, True)

    updated = await update("--all")
    assert updated.code == 0, updated
    assert {"sherman: up to date.", "tiger: Updated", "tiger: Trying it out"} <= set(updated.out.splitlines())
    assert updated.out.splitlines()[-1].startswith("unheard: left out. It is not heard.")
    assert "pak: left out. Its firmware is too old" in updated.out
    assert (await bridge.state())["boards"]["tiger"]["fw"] == CURRENT.version
    assert (tiger.restarts, sherman.restarts) == (["reset"] * 3, [])

    (tmp_path / "sbus.toml").write_text((ROOT / "config/board-sbus.toml").read_text(), "utf-16")
    assert "name the boards" in (await update("--all", "--settings", tmp_path / "sbus.toml")).err
    updated = await update("sherman", "--settings", tmp_path / "sbus.toml", "--country", "it")
    assert {'  receiver.protocol: none -> "sbus"', '  wifi.country: none -> "IT"'} <= set(updated.out.splitlines())
    assert json.loads((sherman.flash / "settings.json").read_text())["receiver"]["protocol"] == "sbus"


async def test_a_battle_ends_an_update_and_allows_no_other(bridge, flashed, older, field):
    tiger = await flashed("tiger", older)
    assert (await bridge.post("/api/fleet/update", {}, referee=False))[0] == 401
    assert (await bridge.request("GET", "/api/fleet", referee=False))[0] == 401
    assert await bridge.post("/api/fleet/update", {}) == (200, {"boards": ["tiger"]})
    assert (await bridge.post("/api/fleet/update", {"boards": ["tiger"]}))[0] == 409
    await field.until(lambda: bridge.daemon.upkeep.updates["tiger"].percent)
    await bridge.command("start")

    await field.until(
        lambda: len(tiger.restarts) == 2 and bridge.daemon.fleet.confirmed("tiger", bridge.daemon.now_ms())
    )
    seen = (await bridge.get("/api/fleet"))["boards"]["tiger"]
    assert (seen["fw"], seen["update"]["stage"]) == (older.version, "failed")
    assert "The battle started" in seen["update"]["problem"]
    await bridge.command("pause")
    status, refusal = await bridge.post("/api/fleet/update", {})
    assert (status, "during a battle" in refusal["error"]) == (409, True)


async def test_a_board_follows_its_data_folder_to_a_spare_computer_and_no_other_bridge(
    bridge, flashed, field, tmp_path
):
    tiger, port = await flashed("tiger", CURRENT), bridge.service.mqtt_port
    bridge.folder.note_flashed("tiger", OLD_ADDRESS, asks_on=port)
    await bridge.stop()
    async with Bridge(tmp_path / "stranger") as stranger:
        stranger.folder.board_login("tiger")
        await stranger.start(mqtt=Embedded(port))
        calls, until_us = tiger.wifi.connections, tiger.now_us + 1_500_000
        await field.until(lambda: tiger.now_us > until_us)
        assert (tiger.wifi.connections, stranger.daemon.refused_logins()) == (calls, {})

    shutil.copytree(bridge.folder.path, tmp_path / "spare")
    async with Bridge(tmp_path / "spare", ticking=True) as spare:
        await spare.start(mqtt=Embedded(0))  # on another port, too
        await field.until(lambda: spare.daemon.fleet.confirmed("tiger", spare.daemon.now_ms()))
        assert (await spare.get("/api/fleet"))["boards"]["tiger"]["obstacle"] is None


async def test_through_a_clubs_own_mosquitto_a_board_is_found_and_updated(bridge, flashed, older, field):
    await bridge.stop()
    bridge.folder.board_login("tiger")
    mosquitto = Mosquitto(bridge.folder)
    await mosquitto.start()
    try:
        await bridge.start(mqtt=mosquitto.address)
        await flashed("tiger", older, mosquitto.port)
        assert await bridge.post("/api/fleet/update", {}) == (200, {"boards": ["tiger"]})
        await field.until(lambda: bridge.daemon.upkeep.updates["tiger"].is_over, 60)
        assert (await bridge.get("/api/fleet"))["boards"]["tiger"]["age"] == "current"
    finally:
        await mosquitto.stop()


@pytest.mark.parametrize(
    ("embedded", "lan", "flashed_for", "host"),
    [
        (True, False, "192.0.2.1", "127.0.0.1"),
        (True, True, None, "0.0.0.0"),
        (False, False, None, "127.0.0.1"),
        (False, False, "192.0.2.1", "0.0.0.0"),
    ],
)
def test_the_network_is_answered_only_if_boards_can_reach_the_broker(
    monkeypatch, tmp_path, embedded, lan, flashed_for, host
):
    monkeypatch.setattr(Signpost, "standing", lambda _, *where: where)
    folder, broker = DataFolder(tmp_path), BrokerAddress("localhost", 1884)
    folder.note_flashed("tiger", flashed_for, asks_on=1883)
    options = Options(folder, lan=lan, mqtt=Embedded(1884) if embedded else broker)
    assert signpost(options, broker) == (host, {1883, 1884} if flashed_for else {1884})


async def test_a_replaced_login_replaces_the_key(bridge):
    folder = bridge.folder
    assert folder.update_key("tiger", create=True) is None
    keys = set()
    for board, replace in (("tiger", False), ("sherman", False), ("tiger", True)):
        keys |= {folder.board_login(board, replace=replace).password, folder.update_key(board)}
    assert len(keys) == 6


@pytest.mark.parametrize(
    ("broker", "told"),
    [
        (BrokerAddress("localhost", 1884), ("127.0.0.1", 1884)),
        (BrokerAddress("127.0.0.1", 8883, tls=object()), ("127.0.0.1", None)),
        (BrokerAddress("192.0.2.5", 1883), ("192.0.2.5", 1883)),
    ],
    ids=["own", "tls", "elsewhere"],
)
async def test_the_bridge_points_to_a_clubs_own_broker_and_answers_only_its_own_boards(broker, told):
    loop, challenge = asyncio.get_running_loop(), b"a" * 32
    with socket.socket(type=socket.SOCK_DGRAM) as board, socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
        free.close()
        board.setblocking(False)
        async with Signpost(broker, lambda: {"tiger": "secret", "tankbridge.bridge": "x"}).standing(
            "127.0.0.1", [port]
        ):
            async with asyncio.timeout(20):
                while True:
                    for name in (b"\xff", b"panther", b"tankbridge.bridge", b"tiger"):
                        board.sendto(b"tankbridge? " + name + b" " + challenge, ("127.0.0.1", port))
                    try:
                        heard = await asyncio.wait_for(loop.sock_recv(board, 100), 0.1)
                        break
                    except TimeoutError:
                        continue
    assert heard == answer("secret", challenge, told[0], told[1] or port)

"""The whole chain at the chip's speed: light, a sensor, the real daemon as a process, and a servo line."""

import asyncio
import re
from dataclasses import replace
from random import Random

import pytest

from bridge.workshop.image import Firmware
from hil.builds import build
from hil.emulated import clutter
from hil.emulated.board import EmulatedBoard
from hil.emulated.network import THIS_COMPUTER
from hil.light import shot
from hil.links import Wifi

pytestmark = pytest.mark.usefixtures("uf2")


class SlowWifi(Wifi):
    """Turns MQTT's keep-alive off. The broker counts it in real seconds, and the chip's are far longer."""

    def send(self, tcp, now_us):
        if tcp:
            data = re.sub(rb"(?s)(?<=^\x10.\x00\x04MQTT\x04.)..", b"\0\0", bytes.fromhex(tcp["data"]))
            tcp = tcp | {"data": data.hex()}
        super().send(tcp, now_us)


@pytest.mark.parametrize("link", ["usb", "mqtt"])
async def test_a_shot_at_the_left_track_under_flicker_stops_only_that_track(arena, link):
    await arena.enlist("gunner", "tiger-1", "axis")
    await arena.enlist("tank")
    # Before the board starts: the daemon dates a hit by the board's clock, which here falls far behind its own.
    await arena.referee.command("start")
    broker = replace(await arena.daemon.broker("tank"), host=THIS_COMPUTER) if link == "mqtt" else None
    board = EmulatedBoard(Firmware().image(build("tank", broker=broker)))
    board.uplink = SlowWifi(Random(0), board.wifi.access_point)
    board.usb.port = None if broker else arena.serial_port()

    async def run_until(condition):
        await asyncio.to_thread(board.run_until, condition)

    async def confirm_orders():
        for _ in range(100):
            await asyncio.to_thread(board.run, 50)
            if (await arena.referee.state())["boards"].get("tank", {}).get("confirmed"):
                return
        pytest.fail("the board did not confirm its orders")

    def servos():
        return pytest.approx((board.servo("left"), board.servo("right")), abs=5)

    board.power_on()
    await run_until(lambda: board.trace.feeds_us)
    await confirm_orders()
    await asyncio.to_thread(board.run, 200)  # the sticks are at neutral, which frees the tracks
    board.stick("left", 1900)
    board.stick("right", 1900)
    await run_until(lambda: servos() == (1900, 1900))

    for zone in ("turret", "engine"):
        board.shine(zone, clutter.flicker(Random(zone), 2_000_000))
    board.shine("track_left", shot("native", shooter=1), after_ms=100)

    await run_until(lambda: servos() == (1500, 1900))
    board.stick("right", 1200)
    await run_until(lambda: servos() == (1500, 1200))
    assert (await arena.vehicle("tank", drive="pivot"))["damage"] == 40
    assert board.restarts == []

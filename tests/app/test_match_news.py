"""`tankbridge/match`, and the manual's smoke unit."""

import asyncio
import os
import re
import sys
from asyncio.subprocess import PIPE
from contextlib import AsyncExitStack

import pytest

from bridge.app import match_news
from bridge.links.mqtt.access import READER_USER
from bridge.links.mqtt.address import Embedded
from bridge.rulesets import MatchFile
from tests.links.mosquitto import Mosquitto
from tests.support.bridge import DUEL
from tests.support.tools import ROOT
from tests.support.waiting import PATIENCE_S, until

KILLS = {
    "brothers-in-arms": {"do": "hit", "target": "sherman", "zone": "belly", "shooter": "tiger"},
    "hit-count": {"do": "knock_out", "target": "sherman", "shooter": "tiger"},
}
RELAY_ON, RELAY_OFF = bytes.fromhex("a00101a2"), bytes.fromhex("a00100a1")


@pytest.fixture(autouse=True)
def quick_looks(monkeypatch):
    monkeypatch.setattr(match_news, "LOOK_S", 0.01)


async def told(reader, **expected):
    await until(lambda: reader.received and expected.items() <= reader.received[-1].items(), f"news of {expected}")


@pytest.mark.parametrize(("ruleset", "outside"), [("brothers-in-arms", False), ("hit-count", True)])
async def test_a_match_is_told_from_its_countdown_to_its_winner(bridge, ruleset, outside):
    async with AsyncExitStack() as stack:
        login, broker = bridge.folder.login(READER_USER), Mosquitto(bridge.folder)
        if outside:
            await broker.start()
            stack.push_async_callback(broker.stop)
        match = MatchFile.model_validate(DUEL | {"ruleset": ruleset, "time_limit_minutes": 5}).root
        await bridge.start(match, mqtt=broker.address if outside else Embedded(0))
        stack.push_async_callback(bridge.stop)
        reader = await bridge.subscriber(bridge.service.mqtt_port or broker.port, "tankbridge/match", login=login)
        details = await bridge.subscriber(
            bridge.service.mqtt_port or broker.port, "tankbridge/log", "tankbridge/vehicles/sherman", login=login
        )
        await bridge.post("/api/countdown", {"seconds": 3})
        await told(reader, phase="setup", countdown_s=3, ruleset=ruleset, time_limit_s=300)
        bridge.pass_time(3000)
        await told(reader, phase="running", countdown_s=None)
        bridge.pass_time(7500)
        await bridge.command(**KILLS[ruleset])
        score = (await bridge.state())["score"]
        await told(reader, clock_s=7, score=score, losses={"allies": 1, "axis": 0})
        await until(lambda: any(one.get("details", {}).get("fate") for one in details.received))
        await until(lambda: any(one.get("status") in ("destroyed", "eliminated") for one in details.received))
        await bridge.post("/api/commands", {"do": "end"})
        await told(reader, phase="ended", winner="axis")


async def test_a_hidden_vehicles_loss_and_its_points_are_not_told(bridge):
    lurker = {"id": "lurker", "model": "sherman-m4a1", "side": "allies", "hidden": True}
    await bridge.start(DUEL | {"vehicles": [*DUEL["vehicles"], lurker]}, mqtt=Embedded(0))
    login = bridge.folder.login(READER_USER)
    reader = await bridge.subscriber(bridge.service.mqtt_port, "tankbridge/match", login=login)
    await bridge.command("start")
    await bridge.command(**KILLS["brothers-in-arms"] | {"target": "lurker"})
    await bridge.command("pause")
    await told(reader, phase="paused", score={"allies": 0, "axis": 0}, losses={"allies": 0, "axis": 0})
    await bridge.command("reveal", units=["lurker"])
    await told(reader, losses={"allies": 1, "axis": 0})


@pytest.mark.parametrize("ruleset", KILLS)
async def test_the_manuals_example_smokes_once_for_a_kill(bridge, ruleset):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/audience.md").read_text("utf-8"), re.DOTALL)
    await bridge.start(MatchFile.model_validate(DUEL | {"ruleset": ruleset}).root, mqtt=Embedded(0))
    relay, port = os.openpty()
    os.set_blocking(relay, False)
    given = ["127.0.0.1", str(bridge.service.mqtt_port), bridge.folder.login(READER_USER).password, os.ttyname(port)]
    program = await asyncio.create_subprocess_exec(sys.executable, "-c", example, *given, stdout=PIPE)

    async def has_heard(phase):
        await asyncio.wait_for(program.stdout.readuntil(phase), PATIENCE_S)

    try:
        await bridge.command("start")
        await has_heard(b"running")
        await bridge.command(**KILLS[ruleset], id="kill")
        await bridge.command("amend", entry="kill", set={"shooter": "tiger"}, reason="The same kill, scored again")
        await bridge.post("/api/commands", {"do": "end"})
        await has_heard(b"ended")
        assert os.read(relay, 100) == RELAY_ON + RELAY_OFF
    finally:
        program.kill()
        await program.wait()
        os.close(relay)
        os.close(port)

"""A home-made board's messages: what they score, and what its maker is told."""

import json

from structlog.testing import capture_logs

from bridge.app.complaints import MAX_COMPLAINTS, STANDS_MS
from bridge.links.mqtt.address import Embedded
from bridge.wire.framing import frame
from tests.support.waiting import until


async def faults(bridge):
    return [one["text"] for one in (await bridge.get("/api/diagnostics"))["complaints"] if one["fault"]]


async def test_a_board_written_in_c_scores_and_keeps_driving(bridge):
    await bridge.start()
    await bridge.command("start")
    sherman = bridge.board("sherman", boot="9F3A")
    for _ in range(8):
        await sherman.status(mv=7.8)
        bridge.pass_time(1000)
    hit = sherman.event(seq=0, shooter=0, calibre="small", moving=0)
    bridge.pty.write(frame(json.dumps(hit).encode()).replace(b"\n", b"\r\r\n"))
    await until(lambda: sherman.acks(hit))
    await bridge.settle()
    vehicle = await bridge.vehicle("sherman")
    assert (vehicle["damage"], (await sherman.status())["left"]) == (20, 100)
    assert await faults(bridge) == []


async def test_each_cause_is_logged_once_and_stands_until_it_may_be_mended(bridge):
    await bridge.start()
    sherman = bridge.board("sherman")
    with capture_logs() as lines:
        for _ in range(3):
            bridge.pty.write(json.dumps(sherman.message("status")).encode() + b"\nready\n")
            bridge.pty.send(sherman.message("status", board="Sherman"))
            await sherman.hit("gun")
            await sherman.status(drive="track")
    told = [line["event"] for line in lines if line["log_level"] == "warning"]
    for text, part in zip(told, ["no CRC", "lower case", "zone: unknown value", "did you mean 'tracks'"], strict=True):
        assert part in text
    assert len(await faults(bridge)) == 4
    await bridge.board("sherman", boot="b").status()
    assert len(await faults(bridge)) == 2
    bridge.pass_time(STANDS_MS)
    assert await faults(bridge) == []


async def test_a_little_noise_is_no_fault(bridge):
    await bridge.start()
    sherman = bridge.board("sherman")
    bridge.pty.write(b'{"board":"sherman"}*12345678\n')
    await sherman.status()
    assert len(await faults(bridge)) == 1
    for _ in range(10):
        await sherman.status()
    assert await faults(bridge) == []


async def test_events_for_another_folder_are_explained(bridge):
    await bridge.start()
    bridge.pty.send(bridge.board("sherman").event(folder="0badf00d"))
    await bridge.board("tiger").status()
    assert "another data folder" in "".join(await faults(bridge))


async def test_a_flood_of_names_does_not_fill_the_log(bridge):
    await bridge.start()
    with capture_logs() as lines:
        for number in range(MAX_COMPLAINTS + 50):
            bridge.pty.send({"v": 2, "type": "status", "board": f"b{number}", "boot": "a", "ms": 0})
        await bridge.board("tiger").status()
    assert sum("cause" in line for line in lines) == MAX_COMPLAINTS


async def test_the_wrong_topic_is_explained(bridge):
    await bridge.start(mqtt=Embedded(0), serial=())
    tiger = await bridge.mqtt_board("tiger")
    tiger.wire.send(tiger.message("status"), board="Tiger")
    tiger.wire.send(tiger.message("status", board="panzer"), board="tiger")
    await tiger.status()
    found = await bridge.get("/api/diagnostics")
    assert found["logins"] == {"tiger": "it published on a topic that is not its own: use tankbridge/boards/tiger/up"}
    assert "came on the topic of 'tiger'" in found["complaints"][0]["text"]

import asyncio
import sqlite3
import subprocess
import sys

from bridge.cli import _stop
from tests.support.bridge import DUEL
from tests.support.waiting import until


async def obeying(*boards):
    for board in boards:
        await board.state(lamp="halt")
        board.confirm()


async def heard(bridge, *names):
    boards = [bridge.board(name) for name in names]
    for board in boards:
        await board.status()
    return boards


async def test_it_stops_the_tanks_waits_for_their_word_and_releases(bridge, referee):
    await bridge.start()
    boards = await heard(bridge, "tiger", "sherman")
    stopped, _ = await asyncio.gather(referee("halt", "--wait", 20), obeying(*boards))
    assert (stopped.code, stopped.out) == (0, "EMERGENCY STOP.\nEvery board has confirmed.\n")
    assert (await referee("halt", "--release"))[:2] == (0, "Emergency stop released.\n")
    await boards[0].state(left=100)


async def test_it_and_the_doctor_name_each_tank_that_may_still_move(bridge, referee):
    by_hand = {"id": "m3", "name": "Old\x1b[2J truck", "model": "m3", "side": "allies"}
    absent = {"id": "cat", "model": "panther", "side": "axis", "board": "cat-board", "hidden": True}
    await bridge.start(DUEL | {"vehicles": [*DUEL["vehicles"], by_hand, absent]})
    tiger, _ = await heard(bridge, "tiger", "sherman")
    await bridge.command("halt", on=True)
    await obeying(tiger)
    await until(lambda: bridge.daemon.fleet.is_stopped("tiger", bridge.daemon.now_ms()))
    named = [
        "Not confirmed: Sherman",
        "Not confirmed, and silent: Cat",
        "Cannot be stopped, so call it out: Old [2J truck",
    ]
    code, out, _ = await referee("halt", "--wait", 0)
    assert (code, out.splitlines()[1:]) == (1, named)
    code, out, _ = await referee("doctor", "--mqtt", "off")
    assert code == 1
    assert all(f"FAULT  the emergency stop is on. {one}" in out for one in named[:2])
    assert ("Tiger" in out, "\x1b" in out) == (False, False)


async def test_with_no_bridge_it_says_that_nothing_has_stopped(bridge, referee):
    code, out, err = await referee("halt")
    assert (code, out, bridge.folder.path.exists()) == (2, "", False)
    assert all(text in err for text in ("STOP HAS NOT GOT THROUGH", "no bridge is running"))
    await bridge.start()
    await bridge.stop()
    code, out, err = await referee("halt", "--url", bridge.url, "--wait", 0, "--lang", "IT")
    assert (code, out) == (1, "")
    assert "LO STOP NON È ARRIVATO" in err


async def test_a_stop_is_reported_though_the_disk_holds_up_its_answer(bridge, referee, monkeypatch):
    await bridge.start(DUEL | {"vehicles": []})
    monkeypatch.setattr(_stop, "ATTEMPT_S", 1)
    other_writer = sqlite3.connect(bridge.folder.path / "journal.sqlite", isolation_level=None)
    other_writer.execute("BEGIN IMMEDIATE")
    try:
        code, out, _ = await referee("halt", "--wait", 10)
    finally:
        other_writer.close()
    assert (code, out.splitlines()[0]) == (0, "EMERGENCY STOP.")


async def test_another_computer_needs_the_referees_address_and_gets_no_token_of_this_one(bridge, tankbridge, tmp_path):
    await bridge.start(DUEL | {"vehicles": []})
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "token").write_text(bridge.token)
    refused = await asyncio.to_thread(tankbridge, "halt", "--url", bridge.url, "--data", elsewhere)
    assert (refused.code, "referee's token" in refused.err, (await bridge.state())["halt"]["on"]) == (1, True, False)
    taken = await asyncio.to_thread(
        tankbridge, "halt", "--url", f"{bridge.url}/#token={bridge.token}", "--data", elsewhere
    )
    assert (taken.code, (await bridge.state())["halt"]["on"]) == (0, True)


async def test_a_token_that_was_saved_by_hand_is_read(bridge, referee):
    await bridge.start(DUEL | {"vehicles": []})
    (bridge.folder.path / "token").write_text("our-own-token\r\n", "utf-16")
    assert (await referee("halt")).code == 0


async def test_it_loads_nothing_slow(bridge):
    await bridge.start(DUEL | {"vehicles": []})
    arguments = ["halt", "--data", str(bridge.folder.path)]
    script = (
        f"import atexit, sys, bridge.cli; atexit.register(lambda: print(*sys.modules)); bridge.cli.main({arguments})"
    )
    loaded = set((await asyncio.to_thread(subprocess.check_output, [sys.executable, "-c", script], text=True)).split())
    assert (await bridge.state())["halt"]["on"]
    assert not {"typer", "pydantic", "aiohttp", "textual", "rich", "structlog", "babel", "bridge.rulesets"} & loaded

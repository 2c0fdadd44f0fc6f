import asyncio
import signal
import sys

import pytest

from bridge.cli import _following
from bridge.cli._client import Client
from bridge.cli._following import Follower
from bridge.cli._lines import Lines
from tests.support.waiting import PATIENCE_S

HIT = {"target": "sherman", "zone": "turret", "calibre": "large"}


async def test_piped_it_prints_each_entry_once_across_a_restart(bridge):
    await bridge.start()
    await bridge.command("start")
    watch = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "bridge", "watch", "--data", bridge.folder.path, stdout=-1, stderr=-1
    )
    lines = []

    async def printed(text):
        async with asyncio.timeout(PATIENCE_S):
            while not any(text in line for line in lines):
                lines.append((await watch.stdout.readline()).decode())
                assert lines[-1], await watch.stderr.read()

    try:
        await printed("Duel (running): allies 0, axis 0")
        hit = await bridge.command("hit", **HIT)
        await printed("damage 80/140, active, turret out")
        await bridge.restart()
        await bridge.command("void", entry=hit)
        await printed("(struck out)")
        await bridge.command("points", side="axis", points=5, reason="last word")
        await printed("last word")
        await bridge.command("halt", on=True)
        await printed("Not confirmed, and silent: Sherman, Tiger")
        await printed("Emergency stop: every motor")
    finally:
        watch.send_signal(signal.SIGINT)
        errors = (await asyncio.wait_for(watch.communicate(), PATIENCE_S))[1]
    entries = [line for line in lines if line.startswith("[")]
    assert len(entries) == len(set(entries)) == len(await bridge.log()) + 1
    assert any(line.startswith("Waiting for") for line in lines)
    assert (watch.returncode, errors, "\x1b" in "".join(lines)) == (0, b"", False)


async def test_it_catches_up_on_more_than_a_page(bridge, capsys, monkeypatch):
    monkeypatch.setattr(_following, "PAGE_ENTRIES", 2)
    await bridge.start()
    await bridge.command("start")
    follower, client = Follower(None, Lines()), Client(bridge.url)
    await asyncio.to_thread(follower._catch_up, client)
    for number in range(7):
        await bridge.command("points", side="axis", points=1, reason=f"bonus {number}")
    await asyncio.to_thread(follower._catch_up, client)
    printed = [line for line in capsys.readouterr().out.splitlines() if line.startswith("[0:")]
    assert printed == [f"[0:00] {entry['text']}" for entry in await bridge.log()]


@pytest.mark.parametrize("arguments", [["ftp://pi"], ["http://pi:x/#token=secret"], ["http://"], ["--lang", "xx"]])
def test_bad_input(tankbridge, arguments):
    outcome = tankbridge("watch", *arguments)
    assert outcome.code == 2
    assert "secret" not in outcome.err

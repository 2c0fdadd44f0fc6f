"""The countdown starts the match at zero, and anything in doubt calls it off."""

import pytest

from tests.support.bridge import DUEL
from tests.support.waiting import until


async def count(bridge, **order):
    status, body = await bridge.post("/api/countdown", order)
    assert status == 200, body
    return body["id"]


async def phase_after_zero(bridge):
    bridge.pass_time(5000)
    await until(lambda: bridge.daemon.countdown.zero_ms is None)
    await bridge.settle()
    return (await bridge.state())["phase"]


async def test_everyone_sees_the_same_zero_and_the_start_is_logged_there(bridge):
    await bridge.start()
    async with bridge.stream() as stream:
        assert (await stream.until("state"))["starts_at_ms"] is None
        entry = await count(bridge, id="go")
        state = await stream.until("state", lambda state: state["starts_at_ms"])
    assert (state["phase"], state["starts_at_ms"] - state["now_ms"]) == ("setup", 5000)
    assert await count(bridge, id="go") == entry
    assert (await bridge.post("/api/countdown", {}))[0] == 409
    assert await phase_after_zero(bridge) == "running"
    assert [(one["id"], one["at_ms"]) for one in await bridge.log("start")] == [("go", state["starts_at_ms"])]
    assert await count(bridge, id="go") == entry
    for route in ("/api/countdown", "/api/countdown/cancel"):
        assert (await bridge.post(route, {}))[0] == 409


async def test_a_plain_start_does_not_wait_for_it(bridge):
    await bridge.start()
    await count(bridge)
    entry = await bridge.command("start")
    assert (await bridge.state())["starts_at_ms"] is None
    assert await phase_after_zero(bridge) == "running"
    assert [one["id"] for one in await bridge.log("start")] == [entry]


async def cancel(bridge):
    assert (await bridge.post("/api/countdown/cancel", {}))[0] == 200
    await count(bridge, id="first")  # the first request, late on its way


async def stop_and_release(bridge):
    await bridge.command("halt", on=True)
    assert "emergency stop is on" in (await bridge.post("/api/countdown", {}))[1]["error"]
    await bridge.command("halt", on=False)


async def edit_the_set_up(bridge):
    assert (await bridge.post("/api/matches?replaces=1", DUEL))[0] == 200


async def restart(bridge):
    await bridge.restart(away_ms=1000)


async def sleep(bridge):
    bridge.computer.sleep(30_000)


@pytest.mark.parametrize("interrupt", [cancel, stop_and_release, edit_the_set_up, restart, sleep])
async def test_it_is_called_off_and_can_be_begun_again(bridge, interrupt):
    await bridge.start()
    await count(bridge, id="first")
    await interrupt(bridge)
    assert await phase_after_zero(bridge) == "setup"
    await count(bridge)
    assert await phase_after_zero(bridge) == "running"


async def test_a_cancel_wins_while_the_start_still_waits_for_the_disk(bridge):
    await bridge.start()
    await count(bridge)
    async with bridge.daemon.recorder.turn():
        bridge.pass_time(5000)
        assert (await bridge.post("/api/countdown/cancel", {}))[0] == 200
    assert await phase_after_zero(bridge) == "setup"


async def test_only_the_referee_counts_and_only_whole_seconds(bridge):
    await bridge.start()
    for route in ("/api/countdown", "/api/countdown/cancel"):
        assert (await bridge.post(route, {}, referee=False))[0] == 401
    for order in ({"seconds": 0}, {"seconds": 2.5}, {"seconds": 601}, {"id": "a#b"}):
        assert (await bridge.post("/api/countdown", order))[0] == 422
    assert (await bridge.post("/api/countdown?seen=7.0", {}))[0] == 409

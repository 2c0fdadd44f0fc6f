"""A sensor that has been shot stays tested for the day, until its board is flashed again."""

import pytest

from tests.support.bridge import DUEL

BUILD = {"fw": "1.0", "zones": ["turret", "engine", "belly"]}


async def ticked(bridge, vehicle="tiger"):
    await bridge.settle()
    return [zone for zone, shot in (await bridge.get("/api/readiness"))["sensors"][vehicle].items() if shot]


async def next_match(bridge, match=DUEL):
    bridge.pass_time(1000)
    assert (await bridge.post("/api/matches", match))[0] == 200


@pytest.fixture
async def tiger(bridge):
    """Its turret was shot at check-in and its engine in the battle before this one."""
    await bridge.start()
    board = bridge.board("tiger")
    await board.status(**BUILD)
    await board.hit("turret")
    await bridge.command("void", entry=await board.hit("belly"))
    await bridge.command("start")
    await board.hit("engine")
    await next_match(bridge)
    return board


async def test_checks_follow_the_board_through_matches_and_restarts_until_the_next_day(bridge, tiger):
    assert await ticked(bridge) == ["turret", "engine"]
    await bridge.restart(away_ms=5000)
    await bridge.board("tiger", boot="b").status(**BUILD)
    await next_match(bridge, {"vehicles": [{"id": "other", "model": "tiger-2", "side": "axis", "board": "tiger"}]})
    assert await ticked(bridge, "other") == ["turret", "engine"]
    await bridge.restart(away_ms=86_400_000)
    assert await ticked(bridge, "other") == []


@pytest.mark.parametrize("change", [{"fw": "1.1"}, {"flashed": "anew"}, {"zones": ["turret", "engine"]}])
async def test_flashing_clears_them_even_while_the_bridge_is_off(bridge, tiger, change):
    await tiger.hit("engine")
    await bridge.restart(away_ms=5000)
    flashed = bridge.board("tiger", boot="b")
    await flashed.status(**BUILD | change)
    assert await ticked(bridge) == []
    await bridge.restart(away_ms=1000)
    await flashed.hit("turret")
    await next_match(bridge)
    assert await ticked(bridge) == ["turret"]


async def test_the_referee_can_have_them_tested_again(bridge, tiger):
    assert (await bridge.post("/api/readiness/retest", {"vehicle": "tigre"}))[0] == 422
    assert (await bridge.post("/api/readiness/retest", {"vehicle": "tiger"}))[0] == 200
    assert await ticked(bridge) == []

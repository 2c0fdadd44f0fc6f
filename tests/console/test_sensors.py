"""What the console makes of lasers, the sun and battery packs."""

import pytest
from playwright.async_api import expect

from tests.console.steps import card, score_is, sheet, tap
from tests.support.bridge import DUEL
from tests.support.pages import bridge, browser, chromium

__all__ = ["bridge", "browser", "chromium"]
pytestmark = pytest.mark.asyncio(loop_scope="module")


async def in_play(bridge, browser, **rules):
    await bridge.start(DUEL | {"rules": rules})
    await bridge.command("start")
    return await browser.referee(bridge), bridge.board("sherman")


async def test_an_aiming_dot_becomes_a_hit_in_two_taps(bridge, browser):
    page, sherman = await in_play(bridge, browser)
    await sherman.deliver(sherman.message("hit", seq=1, age=0, zone="engine", code="plain"))
    await tap(page, "Last aiming dot: Sherman, engine", exact=False)
    await tap(sheet(page), "Tiger")
    await score_is(page, 0, 60)
    assert (await bridge.vehicle("tiger"))["ammo"]["ap"] == 14


async def test_a_card_shows_a_blinded_sensor_while_the_sun_is_on_it(bridge, browser):
    page, sherman = await in_play(bridge, browser, sun_after_s=2)
    for seq in range(1, 5):
        bridge.pass_time(1000)
        await sherman.deliver(sherman.message("hit", seq=seq, age=0, zone="turret", code="plain"))
    await expect(card(page, "sherman")).to_contain_text("Blinded: Turret")
    bridge.pass_time(5000)
    await bridge.command("pause")
    await expect(card(page, "sherman")).not_to_contain_text("Blinded")


async def test_the_referee_says_which_zone_a_wide_beam_hit(bridge, browser):
    page, sherman = await in_play(bridge, browser, spread="ask")
    await sherman.hit("turret", zones=["turret", "engine"], shooter=(await bridge.vehicle("tiger"))["code"])
    await expect(page.locator(".answers button")).to_have_text(["engine", "turret"], ignore_case=True)
    await tap(page.locator(".answers"), "engine", exact=False)
    await score_is(page, 0, 60)


async def test_check_in_shows_a_guessed_pack_and_a_wrong_one(bridge, browser):
    tiger, sherman = DUEL["vehicles"]
    await bridge.start({"vehicles": [tiger | {"battery": None}, sherman]})
    page, boards = await browser.referee(bridge), [bridge.board("tiger"), bridge.board("sherman")]
    await page.goto(f"{bridge.url}/#/checkin")
    for _ in range(6):
        bridge.pass_time(1000)
        for board in boards:
            await board.status(mv=12_400)
    await expect(card(page, "tiger")).to_contain_text("LiPo, 3 cells (guessed)")
    await expect(card(page, "sherman")).to_contain_text("Pack looks like LiPo, 3 cells")


async def test_a_tick_from_an_earlier_match_stays_until_the_referee_asks_for_a_new_test(bridge, browser):
    await bridge.start()
    await bridge.board("tiger").hit("turret")
    await bridge.post("/api/matches", DUEL)
    page = await browser.referee(bridge)
    await expect(card(page, "tiger")).to_contain_text("1/7")
    await tap(page, "Tiger: Electronics")
    await tap(sheet(page), "Test its sensors again")
    await expect(card(page, "tiger")).to_contain_text("0/7")

"""A stock club's day, with no electronics and with clip-ons."""

import re

import pytest
from playwright.async_api import expect

from tests.console.steps import SCREENS, card, double_tap, each_screen, in_play, sheet, slow_commands, submit, tap
from tests.console.test_fit import cut_off
from tests.support.browser import DISPLAY, LAPTOP
from tests.support.pages import bridge, browser, chromium

__all__ = ["bridge", "browser", "chromium"]
pytestmark = pytest.mark.asyncio(loop_scope="module")

SIDES = ["red", "blue", "green", "yellow", "purple", "teal", "pink", "grey"]
MODELS = ["tiger-1", "t-34", "stug-3", "leopard-2", "panther", "abrams"]
DRIVERS = ["Anna", "Massimiliano", None]
TANKS = [
    {"id": f"tank {n}" if n else "tiger", "model": MODELS[n % 6], "side": SIDES[n % 8], "driver": DRIVERS[n % 3]}
    for n in range(24)
]
EIGHT_SIDES = {"ruleset": "hit-count", "sides": SIDES, "vehicles": TANKS, "objectives": [{"id": "hill"}]}
FREE_FOR_ALL = {"ruleset": "hit-count", "free_for_all": True, "vehicles": TANKS, "rules": {"lives": 3}}
THREE_SIDES = EIGHT_SIDES | {"sides": SIDES[:3], "vehicles": [TANKS[0] | {"board": "clip"}, *TANKS[1:3]]}
THE_BOOKS_WORDS = re.compile(r"(?i)calibre|\b(AP|HE|zone|ammunition|infantry|squad|die|dice|armour|repairable)\b")


async def skirmish(bridge):
    """So that every state of a tank is on show."""
    await bridge.command("knock_out", target="tank 4", shooter="tank 1")
    bridge.pass_time(16_000)
    for target in ("tiger", "tiger", "tank 2", "tank 2", "tank 3"):
        await bridge.command("hit", target=target, shooter="tank 1")
    await bridge.command("repair", vehicle="tank 3")
    await bridge.command("knock_out", target="tank 1")


async def test_one_tap_scores_and_a_second_names_the_shooter(bridge, browser):
    await in_play(bridge, EIGHT_SIDES)
    page = await browser.referee(bridge, "battle")
    await slow_commands(page)
    await double_tap(page, page.get_by_role("button", name="Hit: Tiger"))
    await expect(card(page, "tiger")).to_contain_text("8/9")
    await tap(page, "KO: Tank 1")
    await expect(card(page, "tank 1")).to_contain_text("Back in")
    await tap(page.locator(".dock"), "Tank 7 Massimiliano")
    await expect(page.locator(".top .total").last).to_have_text("Grey1")
    assert len(await bridge.log("hit")) == 2
    await tap(page, "Hit: Tank 2")
    await tap(page.locator(".dock"), "Undo")
    await expect(card(page, "tank 2")).to_contain_text("3/3")
    bridge.pass_time(15_000)
    await bridge.command("freeze")
    await expect(card(page, "tank 1")).to_contain_text("Invulnerable 12 s")


async def test_a_clip_ons_count_is_put_right_in_one_tap_and_stop_names_it(bridge, browser):
    await in_play(bridge, THREE_SIDES | {"rules": {"deaf_s": 0}})
    clip = bridge.board("clip")
    await clip.status(drive="none")
    await clip.hit("turret", code="tamiya_2shot")
    page = await browser.referee(bridge, "battle")
    await tap(page, "+1 hit left: Tiger")
    await expect(card(page, "tiger")).to_contain_text("5/9")
    await clip.hit("turret", code="tamiya_2shot")
    await tap(card(page, "tiger"), "Who fired?", exact=False)
    await tap(page.locator(".dock"), "Tank 2")
    await expect(page.locator(".top .total b")).to_have_text(["0", "0", "1"])
    await tap(page, "+1 hit left: Tiger")
    await expect(page.locator(".top .total b")).to_have_text(["0", "0", "0"])
    await card(page, "tiger").locator(".card-text").tap()
    await submit(page, "9 hits left")
    await expect(card(page, "tiger")).to_contain_text("9/9")
    await tap(page, "Hill: Blue")
    await expect(page.locator(".objective p")).to_contain_text("Blue")
    await tap(page, "STOP", exact=False)
    await expect(page.get_by_role("alert")).to_contain_text("Cannot be stopped, so call it out: Tiger, Tank 1, Tank 2")
    await expect(page.get_by_role("alert")).not_to_contain_text("confirmed")


async def test_set_up_starts_from_the_kind_of_game_and_keeps_the_tanks(bridge, browser):
    await bridge.start(None)
    page = await browser.referee(bridge, "setup")
    await page.get_by_role("radio", name="King of the hill").tap()
    await page.get_by_role("radio", name="3", exact=True).tap()
    for side, typed, title in ((0, "königstiger", "Tiger II"), (1, "t34/85", "T-34"), (2, "pz iv", "Panzer IV")):
        await page.get_by_role("button", name="Add a vehicle").nth(side).tap()
        await sheet(page).get_by_role("searchbox").fill(typed)
        await expect(sheet(page).locator(".tile b").first).to_have_text(title)
        await sheet(page).locator(".tile").first.tap()
    await page.locator(".roster-row").nth(1).tap()
    await sheet(page).get_by_label("Driver").fill("Anna")
    await sheet(page).get_by_role("radio", name="Light").tap()
    await submit(page, "Save")
    await tap(page, "On to check-in")
    await expect(page.locator(".checking")).to_have_count(3)
    state = await bridge.state()
    assert (state["ruleset"], state["sides"], list(state["objectives"])) == ("hit-count", SIDES[:3], ["hill"])
    assert [(one["value"], one["driver"]) for one in state["vehicles"].values()] == [(9, None), (3, "Anna"), (6, None)]
    await page.goto(f"{bridge.url}/#/setup")
    await page.get_by_role("radio", name="Last tank standing").tap()
    await tap(page, "On to check-in")
    await expect(page.locator(".checking")).to_have_count(3)
    assert (await bridge.state())["sides"] == ["tiger-ii", "t-34", "panzer-iv"]
    await page.goto(f"{bridge.url}/#/setup")
    await page.get_by_role("radio", name="Brothers in Arms").tap()
    await submit(page, "Change the game")
    await tap(page, "On to check-in")
    await expect(page.locator(".checking")).to_have_count(3)
    state = await bridge.state()
    assert [(one["side"], one["value"]) for one in state["vehicles"].values()] == [
        ("allies", 180),
        ("axis", 140),
        ("allies", 140),
    ]


async def test_another_kind_of_game_asks_before_it_drops_what_was_typed(bridge, browser):
    await bridge.start(None)
    page = await browser.referee(bridge, "setup")
    await page.get_by_role("radio", name="King of the hill").tap()
    await page.get_by_label("What it is called").fill("The mill")
    await page.get_by_role("radio", name="Team deathmatch").tap()
    await expect(sheet(page)).to_contain_text("the places to hold")
    await tap(sheet(page), "Close")
    await expect(page.get_by_role("radio", name="King of the hill")).to_be_checked()
    await expect(page.get_by_label("What it is called")).to_have_value("The mill")


async def test_the_scoreboard_gives_the_score_that_wins(bridge, browser):
    await in_play(bridge, EIGHT_SIDES | {"rules": {"score_to_win": 30}})
    page = await browser.open(f"{bridge.url}/#/scoreboard", size=DISPLAY)
    await expect(page.locator(".scoreboard h1")).to_contain_text("First to 30")


@pytest.mark.parametrize("match", [EIGHT_SIDES, FREE_FOR_ALL], ids=["eight sides", "free-for-all"])
async def test_nothing_is_cut_off_on_a_phone_in_italian(bridge, browser, match):
    await in_play(bridge, match)
    await skirmish(bridge)
    page = await browser.referee(bridge, language="it")
    await tap(page, "Colpo: Tiger")
    await expect(page.locator(".dock .answers")).to_be_visible()
    assert await cut_off(page) == []
    async for screen in each_screen(page, bridge):
        assert await cut_off(page) == [], screen


async def test_nothing_of_the_book_is_shown(bridge, browser):
    await in_play(bridge, EIGHT_SIDES)
    await skirmish(bridge)
    page = await browser.referee(bridge, "battle")

    async def words_of_the_book():
        return THE_BOOKS_WORDS.findall(await page.locator("body").text_content())

    for opener in (card(page, "tiger").locator(".card-text"), page.get_by_role("button", name="Actions")):
        await opener.tap()
        await expect(sheet(page).locator(".tile").first).to_be_visible()
        assert await words_of_the_book() == []
        await tap(sheet(page), "Close")
    await page.locator(".attention .entry").tap()
    await tap(sheet(page), "Correct")
    await sheet(page).get_by_label("Shooter").select_option("tiger")
    await expect(sheet(page)).to_contain_text("Red 0 → 1")
    assert await words_of_the_book() == []
    await tap(sheet(page), "Close")
    found = {screen: await words_of_the_book() async for screen in each_screen(page, bridge)}
    assert found | {"match/1": []} == {screen: [] for screen in SCREENS}


@pytest.mark.parametrize("match", [EIGHT_SIDES, FREE_FOR_ALL], ids=["eight sides", "free-for-all"])
async def test_the_scoreboard_fits_24_tanks_and_no_colour_stands_alone(bridge, browser, match):
    await in_play(bridge, match)
    await skirmish(bridge)
    page = await browser.open(f"{bridge.url}/#/scoreboard", size=DISPLAY, language="it")
    await expect(page.locator(".card")).to_have_count(24)
    for size in (DISPLAY, LAPTOP):
        await page.set_viewport_size(size)
        await page.evaluate("import('/base/dom.js').then((dom) => dom.drawNow())")
        assert await cut_off(page) == []
        assert await page.evaluate("document.documentElement.scrollHeight") == size["height"]
        name_px = await card(page, "tiger").evaluate("(one) => parseFloat(getComputedStyle(one).fontSize)")
        assert name_px >= size["height"] / 60
    marks = await page.locator(".card .side").evaluate_all(
        """(all) => all.map((one) => getComputedStyle(one, "::before"))
            .map((mark) => [mark.backgroundColor, mark.clipPath + mark.borderRadius])"""
    )
    assert len({colour for colour, _ in marks}) == len({shape for _, shape in marks}) == 8


async def test_a_driver_sees_the_countdown_and_the_hits_left(bridge, browser):
    await in_play(bridge, EIGHT_SIDES)
    await bridge.command("knock_out", target="tiger")
    await bridge.command("pause")
    page = await browser.open(f"{bridge.url}/#/vehicle/tiger")
    await expect(page.get_by_role("timer")).to_have_text("Back in 15 s")
    await expect(page.locator(".orders")).to_have_text("Do not moveDo not fire")
    await bridge.command("set_count", vehicle="tiger", hits_left=4)
    await expect(page.get_by_role("img", name="4 hits left of 9.")).to_be_visible()
    await expect(page.locator(".orders")).to_have_text("Speed 25%You may fire")

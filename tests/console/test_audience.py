"""The countdown and the horn on every screen, and the overlay for a video stream."""

import pytest
from playwright.async_api import expect

from bridge.rulesets import MatchFile
from tests.console.steps import sheet, submit, tap
from tests.support.bridge import DUEL
from tests.support.browser import DISPLAY
from tests.support.pages import bridge, browser, chromium

__all__ = ["bridge", "browser", "chromium"]
pytestmark = pytest.mark.asyncio(loop_scope="module")

TONE_SPY = """window.tones = []; const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { tones.push(this.frequency.value); start.call(this, at); }"""
COUNT, GO, HORN = 660, 1320, 233
MARKUP = "<img src=x>"


async def sounded(pages, tone):
    for page in pages:
        await page.wait_for_function("(tone) => tones.includes(tone)", arg=tone)


async def test_every_screen_counts_down_aloud_and_stop_stays_within_reach(bridge, browser):
    await bridge.start()
    referee = await browser.referee(bridge, "battle", script=TONE_SPY)
    others = [await browser.open(f"{bridge.url}/#/{name}", script=TONE_SPY) for name in ("scoreboard", "vehicle/tiger")]
    for page in others:
        await page.locator("main h1").tap()
        await expect(page.get_by_role("button", name="Tap for sound")).to_be_hidden()
    pages = [referee, *others]

    async def begin():
        await tap(referee, "Start")
        await sheet(referee).get_by_label("30 s").tap()
        await submit(referee, "Start anyway")
        for page in pages:
            await expect(page.get_by_role("timer")).to_contain_text("Get ready")

    for name in ("Call it off", "STOP: Emergency stop"):
        await begin()
        await tap(referee, name)
        for page in pages:
            await expect(page.get_by_role("timer")).to_be_hidden()
    await bridge.command("halt", on=False)
    await begin()
    bridge.pass_time(27_000)
    await sounded(pages, COUNT)
    assert [GO in await page.evaluate("tones") for page in pages] == [False] * 3
    bridge.pass_time(3000)
    await sounded(pages, GO)
    await bridge.command("end")
    await sounded(pages, HORN)


async def test_the_overlay_is_transparent_keeps_secrets_and_shows_the_parts_asked_for(bridge, browser):
    tiger, sherman = DUEL["vehicles"]
    lurker = {"id": "lurker", "model": "sherman-m4a1", "side": "allies", "hidden": True}
    await bridge.start({"time_limit_minutes": 5, "vehicles": [tiger | {"driver": MARKUP}, sherman, lurker]})
    await bridge.command("start")
    kills = [await bridge.command("hit", target=one, zone="belly", shooter="tiger") for one in ("sherman", "lurker")]
    await bridge.command("pause")
    page = await browser.referee(bridge, size=DISPLAY)  # its token is not to be used
    await page.goto(f"{bridge.url}/overlay")
    await expect(page.locator(".kills li")).to_have_text([f"0:00{MARKUP} TigerSherman "])
    public = (await bridge.get("/api/state", referee=False))["score"]
    await expect(page.locator(".points b")).to_have_text([str(public["allies"]), str(public["axis"])])
    await expect(page.locator(".time")).to_have_text("5:00Paused")
    for ground in ("html", "body", ".overlay"):
        await expect(page.locator(ground)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    await bridge.command("void", entry=kills[0])
    await expect(page.locator(".kills li")).to_have_count(0)

    await page.goto(f"{bridge.url}/overlay?show=Tanks,+clock,scroe&lang=it")
    await expect(page.locator(".tanks li")).to_have_count(2)
    await expect(page.get_by_role("alert")).to_contain_text("non ha una parte di nome scroe")
    assert await page.locator(".points, .kills").count() == 0
    assert await page.evaluate("localStorage['tankbridge.language']") is None

    await page.goto(f"{bridge.url}/overlay?show=kills,score")
    await bridge.post("/api/matches", MatchFile.model_validate(DUEL | {"ruleset": "hit-count"}).root.as_file())
    await bridge.command("start")
    await bridge.command("knock_out", target="sherman")
    await bridge.command("end")
    await expect(page.locator(".kills li")).to_have_text(["0:00Sherman is knocked out"])
    await expect(page.locator(".result")).to_have_text("Victory for Axis")

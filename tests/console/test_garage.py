"""A club's afternoon on a phone: its list goes into the garage, and battle follows battle in a few taps."""

import pytest
from playwright.async_api import expect

from tests.club.support import DRIVERS, LIST, STOCK, duel, ok, play, table, upload
from tests.console.steps import count_down, go, sheet, submit, tap
from tests.support.pages import bridge, browser, chromium

__all__ = ["bridge", "browser", "chromium"]
pytestmark = pytest.mark.asyncio(loop_scope="module")

# The page counts what it gets, so no step of the test can go uncounted.
TAP_COUNTER = 'window.taps = 0; addEventListener("pointerdown", () => (taps += 1), true)'
MARKUP = "<img src=x>"


async def taps_since_last_asked(page):
    return await page.evaluate("() => { const count = taps; taps = 0; return count; }")


async def start(page):
    await tap(page, "Start")
    await tap(sheet(page), "Start the battle")
    await expect(page.get_by_role("timer")).to_be_visible()


async def fits_a_phone(page):
    assert await page.evaluate("document.documentElement.scrollWidth") <= 360
    assert await page.locator("img[src=x]").count() == 0


async def test_fourteen_tanks_take_20_taps_at_most_and_the_next_battle_4(bridge, browser):
    await bridge.start(None)
    await ok(bridge, "/api/matches", STOCK)
    await upload(bridge, LIST)
    page = await browser.referee(bridge, script=TAP_COUNTER)
    for name in DRIVERS:  # the long way: "Everyone" is one tap
        await page.get_by_role("checkbox", name=name).tap()
    await tap(page, "Deal the sides")
    await start(page)
    assert await taps_since_last_asked(page) == 17
    await count_down(page, bridge)
    first = (await bridge.state())["vehicles"]
    assert sorted(one["driver"] for one in first.values()) == DRIVERS

    driver = await browser.open(f"{bridge.url}/#/driver")
    await driver.get_by_role("link", name=DRIVERS[0]).tap()
    for tab in ("Standings", "My page"):
        await go(driver, tab)
    await expect(driver.locator(".driver header")).to_contain_text(first["t0"]["side"], ignore_case=True)
    enemy = next(key for key, one in first.items() if one["side"] != first["t0"]["side"])
    await bridge.command("knock_out", shooter="t0", target=enemy)
    await bridge.command("end")
    await expect(driver.locator("main")).to_contain_text("Place 1 today, with 4 points")

    await page.locator(".controls").get_by_role("link", name="Results").tap()
    await tap(page, "Next battle")
    await expect(page.locator(".team li")).to_have_count(14)
    [side] = [one["side"] for one in (await bridge.get("/api/club"))["players"] if one["vehicle"] == "t0"]
    await expect(driver.locator(".next-battle .place")).to_have_text(side, ignore_case=True)
    await start(page)
    assert await taps_since_last_asked(page) == 4
    await expect(driver.get_by_role("timer")).to_contain_text(f"{side} · T0", ignore_case=True)


async def test_the_referee_chooses_the_game_moves_a_driver_and_plays_for_practice(bridge, browser):
    await bridge.start(None)
    await upload(bridge, LIST)
    page, scoreboard = await browser.referee(bridge), await browser.open(f"{bridge.url}/#/scoreboard")
    await tap(page, "Everyone")
    await page.get_by_text("The game").tap()
    await page.get_by_label("Team deathmatch").tap()
    await page.get_by_role("radio", name="3", exact=True).tap()
    await tap(page, "Deal the sides")
    bench = page.get_by_role("region", name="Bench").locator(".who b")
    await expect(bench).to_have_count(2)
    await expect(page.get_by_role("button", name="Start")).to_be_visible()
    late = await bench.first.text_content()
    await tap(page, f"Move {late} to: Green")
    await expect(scoreboard.get_by_role("region", name="Green")).to_contain_text(late)
    await fits_a_phone(page)
    [benched] = [one for one in (await bridge.get("/api/club"))["players"] if not one["side"]]
    tank = {"id": benched["vehicle"], "driver": benched["driver"], "model": "t-34", "board": "resting"}
    await ok(bridge, "/api/garage/vehicles", tank)
    for board in ("resting", "stray"):
        await bridge.board(board).status()
    await page.get_by_role("switch", name="Practice").tap()
    await tap(page, "Check-in")
    await expect(page.locator(".status-line")).to_contain_text("Practice")
    await expect(page.locator(".new-boards .chip")).to_have_text(["stray"])
    assert "resting" not in str(await bridge.get("/api/readiness"))
    state = await bridge.state()
    assert (state["ruleset"], state["time_limit_s"], len(state["vehicles"])) == ("hit-count", 600, 13)
    assert [one["side"] for one in state["vehicles"].values() if one["driver"] == late] == ["green"]

    await play(bridge, kills=())
    assert await table(bridge) == {}
    await page.goto(f"{bridge.url}/#/results")
    await tap(page, "In the standings")
    await sheet(page).get_by_role("switch", name="Practice").tap()
    await submit(page, "Save")
    assert len(await table(bridge)) == 13


async def test_the_garage_is_imported_and_edited_and_the_standings_follow(bridge, browser):
    await bridge.start(None)
    page = await browser.referee(bridge, "garage")

    async def choose(text):
        file = {"name": "club.csv", "mimeType": "text/csv", "buffer": text.encode("cp1252")}
        await page.get_by_label("Import a list").set_input_files(file)

    async def edit(driver):
        await tap(page, f"{driver}: Rename, merge or erase")

    await choose("Pilota;Modello\nAlfa;Tigger")
    await expect(sheet(page).locator(".note.bad")).to_contain_text("Tiger I")
    await tap(sheet(page), "Close")
    await choose(f"Pilota;Modello;Codice\nAlfa;Tiger I;1\nBravo;T-34;2\n{MARKUP};Panther;3")
    await expect(sheet(page)).to_contain_text("New: 3")
    assert (await bridge.get("/api/club"))["vehicles"] == []
    await submit(page, "Import")

    await tap(page, "Add a tank")
    await tap(sheet(page), "KV-1", exact=False)
    await sheet(page).get_by_label("Driver").fill("Alpha")
    await sheet(page).get_by_label("Gun code").fill("2")
    await tap(sheet(page), "Save")
    await expect(sheet(page).locator(".mistake")).to_contain_text("T-34")
    await sheet(page).get_by_label("Gun code").fill("4")
    await submit(page, "Save")
    await fits_a_phone(page)

    for match in (duel("Alfa", "Bravo"), duel("Alpha", MARKUP)):
        await play(bridge, match)
    await edit("Alpha")
    await tap(sheet(page), "Merge", exact=False)
    await sheet(page).get_by_label("is the same person as").select_option(label="Alfa")
    await submit(page, "Merge")
    await edit("Alfa")
    await sheet(page).get_by_label("Name").fill("Zulu")
    await submit(page, "Save")
    await edit("Bravo")
    await tap(sheet(page), "Erase the name", exact=False)
    await submit(page, "Erase the name")
    async with page.expect_download() as download:
        await tap(page, "Export as CSV")
    assert (await (await download.value).path()).read_text("utf-8-sig").count("Zulu") == 2

    await page.goto(f"{bridge.url}/#/standings")
    await tap(page, "The club's points")
    await sheet(page).get_by_label("Points for a win").fill("10")
    await submit(page, "Save")
    public = await browser.open(f"{bridge.url}/#/standings", language="it")
    await public.get_by_label("Periodo").select_option(label="Questa stagione")
    await expect(public.locator("tbody tr").first.locator("> *")).to_have_text(
        ["1 Zulu", "22", "2", "2", "2", "0", "\N{EN DASH}"]
    )
    await expect(public.locator("main")).not_to_contain_text("Bravo")
    await expect(public.locator(".chart .solid").first).to_be_attached()
    await fits_a_phone(public)
    async with public.expect_download() as download:
        await tap(public, "Da stampare")
    assert "Zulu" in (await (await download.value).path()).read_text("utf-8")

"""A whole club day on a phone, against the daemon as a process and tanks that run the real firmware."""

import csv
import json
import tomllib

import pytest
from playwright.async_api import expect

from hil import light
from hil.builds import build
from hil.daemon import Daemon
from hil.field import Field
from hil.ports import Air
from tests.console.steps import begin_hit, card, go, order, score_is, sheet, submit, tap
from tests.support.pages import browser, chromium

__all__ = ["browser", "chromium"]
pytestmark = pytest.mark.asyncio(loop_scope="module")

SENSORS = ("turret", "track_left", "hull_side")
TIGER, SHERMAN, STUART = "tiger-i", "sherman-m4a1", "mark-iii"
TIGERS_CODE, SHERMANS_CODE = 1, 2


async def test_a_club_day(browser, tmp_path):
    async with Field(step_ms=40, turn_ms=20) as field:
        port = field.serial_port()
        daemon = Daemon(tmp_path / "data", serial=[port.name], mqtt="off")
        await daemon.start()
        try:
            page = await browser.referee(daemon)
            await set_up(page)
            tiger, sherman = await check_in(page, field, Air(port))
            await hits(page, tiger, sherman)
            await question(page, tiger)
            await dispute(page)
            await repair(page, field, sherman)
            await flat_battery(page, tiger)
            await restart(page, daemon, sherman)
            await end_and_export(page)
        finally:
            await daemon.stop()


async def saved(page, button):
    async with page.expect_download() as download:
        await tap(page, button)
    return (await (await download.value).path()).read_text("utf-8-sig")


async def set_up(page):
    await page.get_by_label("Name", exact=True).fill("Spring meet")
    await page.get_by_label("Objective").fill("Hold the ford")
    await page.get_by_label("Time limit").fill("45")
    sides = {
        side: page.locator("section").filter(has=page.get_by_role("heading", name=side)) for side in ("Allies", "Axis")
    }
    for side, model in (("Axis", "Tiger I 180"), ("Allies", "Sherman M4A1"), ("Allies", "Mark III")):
        await tap(sides[side], "Add a vehicle")
        await tap(sheet(page), model, exact=False)
    await expect(sides["Allies"].locator("header")).to_contain_text("250 points")
    await tap(sides["Axis"], "Tiger I", exact=False)
    await sheet(page).get_by_label("Battery pack").select_option("nimh-6")
    await submit(page, "Save")
    await page.get_by_text("House rules").tap()
    await page.get_by_label("Minutes for a repair").fill("0.05")
    await page.get_by_label("Seconds that a pack").fill("1")
    await page.get_by_label("Seconds to reload").fill("0")
    file = tomllib.loads(await saved(page, "Save as a file"))
    assert file["rules"] == {"repair_minutes": 0.05, "battery_dwell_s": 1, "reload_s": 0}
    assert [vehicle["id"] for vehicle in file["vehicles"]] == [TIGER, SHERMAN, STUART]
    await tap(page, "On to check-in")


async def check_in(page, field, air):
    boards = []
    for name, vehicle in (("first", TIGER), ("second", SHERMAN)):
        boards.append(field.add(build(name, zones=SENSORS), air.join()))
        await tap(card(page, vehicle), f"Bind {name}")
        await expect(card(page, vehicle)).to_contain_text("Shoot each zone: 0/3")
    tiger, sherman = boards
    for counter, zone in enumerate(SENSORS):
        tiger.shine(zone, light.shot("native", SHERMANS_CODE, counter))
        await expect(card(page, TIGER).locator(".tick")).to_have_count(counter + 1)
    await expect(card(page, TIGER)).to_contain_text("All sensors tested")
    await tap(page, "Start · 1 thing to check")
    await expect(sheet(page)).to_contain_text("Sherman M4A1 has sensors that nobody has shot")
    await sheet(page).get_by_label("At once").tap()
    await submit(page, "Start anyway")
    await expect(page.locator(".clock")).to_contain_text("left")
    return tiger, sherman


async def hits(page, tiger, sherman):
    tiger.fire(at=sherman, zone="turret")
    await score_is(page, 0, 80)
    await expect(card(page, SHERMAN)).to_contain_text("Turret jammed")
    await expect(card(page, TIGER)).to_contain_text("AP 14")
    await begin_hit(page, SHERMAN, "Turret", "Tiger I")
    await expect(sheet(page)).to_contain_text("Its board reported a hit")
    await tap(sheet(page), "Close")
    await begin_hit(page, STUART, "Left track", "Tiger I")
    await submit(page, "Confirm the hit")
    await score_is(page, 0, 120)
    await expect(page.get_by_role("log")).to_contain_text("Mark III: pivot only.")


async def question(page, tiger):
    tiger.shine("hull_side", light.shot("tamiya"))
    await expect(page.locator(".attention")).to_contain_text("Who fired?")
    await tap(page.locator(".attention"), "Sherman M4A1")
    await score_is(page, 30, 120)


async def dispute(page):
    await go(page, "Log")
    await page.get_by_role("combobox", name="Vehicle").select_option(SHERMAN)
    await page.get_by_label("Kind").select_option(label="Hits")
    await tap(page, "80 points", exact=False)
    await expect(sheet(page).locator(".facts")).to_contain_text("Board second")
    await tap(sheet(page), "Correct")
    await sheet(page).get_by_label("Zone").select_option("track_left")
    await expect(sheet(page).locator(".preview")).to_contain_text("120 → 80")
    await score_is(page, 30, 120)
    await sheet(page).get_by_label("Reason").fill("Crossed wires")
    await submit(page, "Confirm the correction")
    await score_is(page, 30, 80)
    await tap(page, "Crossed wires", exact=False)
    await expect(sheet(page)).to_contain_text("At first: Turret")
    await tap(sheet(page), "Close")
    await go(page, "Battle")


async def repair(page, field, sherman):
    for stick in ("left", "right"):
        sherman.stick(stick, 2000)
    await field.until(lambda: (sherman.servo("left"), sherman.servo("right")) == (1500, 2000))
    await order(page, SHERMAN, "Repair")
    await expect(page.get_by_role("log")).to_contain_text("Sherman M4A1 is repaired.")
    await expect(card(page, SHERMAN)).to_contain_text("0/140")
    for stick in ("left", "right"):
        sherman.stick(stick, 1500)


async def flat_battery(page, tiger):
    tiger.pack.charge = 0
    await expect(card(page, TIGER)).to_contain_text("Broken down")
    await card(page, TIGER).tap()
    await expect(sheet(page).get_by_role("button", name="Return")).to_contain_text("Fit a fresh pack first")
    await tap(sheet(page), "Close")
    tiger.pack.charge = 1
    await expect(card(page, TIGER)).not_to_contain_text("Flat")
    await order(page, TIGER, "Return")
    await expect(card(page, TIGER)).to_contain_text("In action")


async def restart(page, daemon, sherman):
    daemon.kill()
    await expect(page.get_by_role("alert")).to_contain_text("Connection lost")
    sherman.shine("hull_side", light.shot("native", TIGERS_CODE, 9))
    await daemon.start()
    await score_is(page, 30, 120)
    await expect(page.get_by_text("This page is out of date")).to_be_hidden()


async def end_and_export(page):
    await tap(page, "Actions")
    await tap(sheet(page), "End the battle")
    await submit(page, "End the battle")
    await expect(page.locator(".verdict")).to_have_text("Victory for Axis")
    await page.get_by_role("slider").fill("0")
    await expect(page.locator(".legend b")).to_have_text(["0", "0"])
    rows = list(csv.DictReader((await saved(page, "CSV")).splitlines()))
    assert sum(int(row["Points for Axis"] or 0) for row in rows) == 120
    assert "Hold the ford" in await saved(page, "Report")
    exported = await saved(page, "JSON")
    assert json.loads(exported)["results"]["score"] == {"allies": 30, "axis": 120}
    await page.get_by_role("link", name="Past matches").tap()
    await page.get_by_label("Import").set_input_files(
        {"name": "meet.json", "mimeType": "application/json", "buffer": exported.encode()}
    )
    await page.wait_for_url("**/#/results/import-*")
    await expect(page.locator(".headline .total b")).to_have_text(["30", "120"])

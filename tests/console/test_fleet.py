"""A referee with a phone finds a board behind at check-in, updates it, and gives it another network."""

import json

import pytest
from playwright.async_api import expect

from bridge.links.mqtt.address import Embedded
from hil.field import Field
from tests.console.steps import sheet, submit, tap
from tests.support.pages import bridge, browser, chromium
from tests.support.tools import ROOT
from tests.support.updates import edited_firmware, flashed_board

__all__ = ["bridge", "browser", "chromium"]
pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_from_check_in_to_an_updated_board(bridge, browser, tmp_path):
    await bridge.start(mqtt=Embedded(0))
    await bridge.board("sherman").status(fw="0.1.0")
    async with Field() as field:
        older = edited_firmware(tmp_path / "firmware", lamp="# older\n")
        tiger = await flashed_board(bridge, field, "tiger", older)
        page = await browser.referee(bridge, "checkin")
        await expect(page.locator(".versions")).to_contain_text(f"tiger{older.version} Behind")
        await page.get_by_role("link", name="2 boards are behind").tap()
        await expect(page.locator('[data-board="sherman"]')).to_contain_text("Flash it once with a cable")

        panel = page.locator('[data-board="tiger"]')
        await tap(panel, "Settings")
        await sheet(page).get_by_label("Network to add").fill("<b>home")
        await sheet(page).get_by_label("Its password").fill("short")
        await sheet(page).get_by_label("Country").fill("uk")
        await sheet(page).locator("[type=file]").set_input_files(ROOT / "config/board-sbus.toml")
        await expect(sheet(page)).to_contain_text("as in board-sbus.toml")
        await tap(sheet(page), "Send")
        await expect(sheet(page).locator(".mistake")).to_contain_text(["8 to 64 characters", "GB for the United"])
        await sheet(page).get_by_label("Its password").fill("long enough")
        await sheet(page).get_by_label("Country").fill("gb")
        await submit(page, "Send")
        await expect(panel.get_by_role("progressbar")).to_be_visible()
        await field.until(lambda: bridge.daemon.upkeep.updates["tiger"].is_over, 60)

        await expect(panel).to_contain_text('wifi.networks: ["field"] -> ["<b>home", "field"]')
        await expect(panel).to_contain_text("Up to date")
        stored = json.loads((tiger.flash / "settings.json").read_text())
        assert (stored["wifi"]["country"], stored["receiver"]["protocol"]) == ("GB", "sbus")

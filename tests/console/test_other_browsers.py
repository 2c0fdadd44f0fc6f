"""The core of a referee's day, in the engine of an iPhone and in Firefox."""

import pytest

from tests.support.webdriver import firefox, webkit

SUBMIT = ".sheet footer button"


@pytest.mark.parametrize("launch", [webkit, firefox])
async def test_set_up_a_live_hit_a_correction_and_the_stop(bridge, tmp_path_factory, launch):
    await bridge.start(None)
    async with launch(tmp_path_factory.mktemp("browser")) as page:
        await page.goto(f"{bridge.url}/#token={bridge.token}")
        await page.tap("Name", ".field label")
        await page.type("Meet")
        for side, model in enumerate(("Sherman M4A1", "Tiger I ")):
            await page.tap("Add a vehicle", f".panel.side-{side} > button")
            await page.tap(model, ".tile")
        await page.tap("On to check-in")

        board = bridge.board("first")
        await board.status()
        await page.tap("Bind first")
        await page.shows(".card", "Shoot each zone")
        await page.tap("Start")
        await page.tap("Start anyway", SUBMIT)
        await page.shows(".countdown", "Meet")
        bridge.pass_time(5000)
        await page.shows(".clock", "In play")
        await page.shows(".status-line", "Meet")
        await board.hit("turret", shooter=2)
        await page.shows(".card", "Turret jammed")

        await page.tap("80 points", ".attention .entry")
        await page.tap("Strike out", ".sheet button")
        await page.shows(".preview", "80 → 0")
        await page.tap("Strike out", SUBMIT)
        await page.shows(".card", " 0/140")

        await page.tap("STOP")
        await board.state(left=0, lamp="halt")
        await page.shows(".banner", "Emergency stop")

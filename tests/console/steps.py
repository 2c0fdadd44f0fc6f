"""What a referee does, in the words that the page shows."""

import asyncio
from pathlib import Path

from playwright.async_api import expect

from bridge.files import load_toml
from bridge.rulesets.brothers_in_arms.ruleset import Setup
from tests.support.bridge import DUEL

# Every screen of the console, with something that shows once it has loaded. `match/1` is a past one.
SCREENS = {
    "battle": ".card",
    "checkin": ".card",
    "day": ".panel",
    "diagnostics": "details",
    "driver": "h1",
    "fleet": ".note",
    "garage": ".panel",
    "join": ".qr",
    "log": ".entry",
    "match/1": ".standing",
    "matches": ".panel",
    "menu": ".tile",
    "overlay": ".address",
    "records": ".paper",
    "results": ".card",
    "setup": ".roster-row",
    "standings": ".panel",
    "vehicle/tiger": ".driver",
    "scoreboard": ".card",
}
DELAY_S = 0.2
# The page's own timer sends the second tap, to whatever is then under the finger, so a busy computer cannot delay it.
TAP_AGAIN = """(gapMs) => { window.tappedAgain = new Promise((done) => addEventListener("click", (first) => {
    const {clientX, clientY} = first;
    const again = new MouseEvent("click", {bubbles: true, cancelable: true, detail: 2, clientX, clientY});
    setTimeout(() => done(document.elementFromPoint(clientX, clientY).dispatchEvent(again)), gapMs);
}, {capture: true, once: true})); }"""


def combined_arms(**rules):
    file = load_toml(Path(__file__).parents[2] / "config" / "combined-arms.toml", Setup).as_file()
    return file | {"rules": rules}


async def in_play(bridge, match=DUEL):
    """The second match of the day."""
    await bridge.start(DUEL | {"name": "Morning"})
    for command in ("start", "end"):
        await bridge.command(command)
    assert (await bridge.post("/api/matches", match))[0] == 200
    await bridge.command("start")


async def each_screen(page, bridge):
    for screen, content in SCREENS.items():
        await page.goto(f"{bridge.url}/#/{screen}")
        await expect(page.locator("main").locator(content).first).to_be_visible()
        yield screen


async def tap(scope, name, *, exact=True):
    await scope.get_by_role("button", name=name, exact=exact).tap()


def sheet(page):
    return page.get_by_role("dialog")


def card(page, vehicle):
    return page.locator(f'[data-vehicle="{vehicle}"]')


async def go(page, tab):
    await page.get_by_role("navigation").get_by_role("link", name=tab).tap()


async def submit(page, name):
    await tap(sheet(page), name)
    await expect(sheet(page)).to_be_hidden()


async def count_down(page, bridge):
    """For a bridge whose time stands still."""
    await expect(page.get_by_role("timer")).to_be_visible()
    bridge.pass_time(5000)
    await expect(page.get_by_role("timer")).to_be_hidden()


async def order(page, vehicle, action):
    await card(page, vehicle).tap()
    await sheet(page).locator(".tile").filter(has=page.get_by_text(action, exact=True)).tap()
    await expect(sheet(page)).to_be_hidden()


async def begin_hit(page, target, zone, shooter):
    """Three taps: the fourth confirms it."""
    await card(page, target).tap()
    await tap(sheet(page), zone)
    await tap(sheet(page), shooter, exact=False)


async def score_is(page, allies, axis):
    await expect(page.locator(".score-line .total b")).to_have_text([str(allies), str(axis)])


async def slow_commands(page):
    async def delay(route):
        await asyncio.sleep(DELAY_S)
        await route.continue_()

    await page.route("**/commands*", delay)


async def double_tap(page, control, gap_ms=400):
    await page.evaluate(TAP_AGAIN, gap_ms)
    await control.tap()
    await page.evaluate("tappedAgain")

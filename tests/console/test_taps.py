"""A tap does no more than was meant."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.console.steps import (
    begin_hit,
    card,
    combined_arms,
    count_down,
    double_tap,
    in_play,
    score_is,
    sheet,
    slow_commands,
    submit,
    tap,
)
from tests.support.bridge import DUEL
from tests.support.pages import bridge, browser, chromium
from tests.support.waiting import until

__all__ = ["bridge", "browser", "chromium"]
pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_double_tap_on_any_command_makes_one_entry(bridge, browser):
    await in_play(bridge, combined_arms(moving_die="ask"))
    await bridge.command("hit", target="tiger", zone="engine", calibre="small", moving=True)
    page = await browser.referee(bridge, "battle")
    await slow_commands(page)
    kinds = [entry["kind"] for entry in await bridge.log()]
    # Each is the kind of entry, and the taps that lead to it. Every one of them is doubled.
    for number, (kind, *names) in enumerate(
        [
            ("amend", "6"),
            ("turn", "Next turn"),
            ("aim", "Aim past"),
            ("void", "Undo: Aim"),
            ("void", "Redo: Aim"),
            ("resume", "Resume"),
            ("timer", "Timer", "Counter-move", "Enter"),
            ("carry_on", "Back to the turn"),
            ("shot", "Pershing", "Fires AP"),
            ("hit", "Pershing", "Turret", "Large calibre", "Confirm the hit"),
            ("pause", "Pause"),
            ("end", "End", "End the battle"),
        ]
    ):
        for name in names:
            scope = sheet(page) if await sheet(page).count() else page.locator("main")
            named = scope.get_by_role("button", name=re.compile(f"^{name}")).or_(scope.get_by_role("radio", name=name))
            await double_tap(page, named.first, (400, 120)[number % 2])
        kinds.append(kind)
        await expect(page.locator(".status-line")).not_to_have_text("Sending…")
        await expect(sheet(page)).to_be_hidden()
        await until(lambda: len(bridge.daemon.match.entries) >= len(kinds), kind)
        assert [entry["kind"] for entry in await bridge.log()] == kinds


async def test_what_another_referee_brings_up_takes_no_tap_at_once(bridge, browser):
    await in_play(bridge)
    page = await browser.referee(bridge)
    await expect(page.locator("[data-settling]")).to_have_count(0)
    await page.evaluate("""() => { window.tappable = new Promise((done) => new MutationObserver(() => {
        const button = document.querySelector(".controls .button");
        const {x, y} = button.getBoundingClientRect();
        if (button.textContent === "Resume") done(button.contains(document.elementFromPoint(x + 20, y + 20)));
    }).observe(document.body, {subtree: true, characterData: true, childList: true})); }""")
    await bridge.command("pause")
    assert not await page.evaluate("tappable")
    await tap(page, "Resume")
    await expect(page.locator(".clock")).to_contain_text("In play")


async def test_undo_asks_before_it_rescores_other_entries_and_can_be_redone(bridge, browser):
    await bridge.start()
    page = await browser.referee(bridge, "battle")
    await tap(page, "Start")
    await submit(page, "Start anyway")
    await count_down(page, bridge)
    await bridge.board("sherman").hit("turret", shooter=1)
    await score_is(page, 0, 80)
    await tap(page, "Undo: Start")
    await expect(sheet(page)).to_contain_text("Axis 80 → 0")
    await submit(page, "Take it back")
    await score_is(page, 0, 0)
    await tap(page, "Redo: Start")
    await submit(page, "Do it again")
    await score_is(page, 0, 80)


async def test_dice_tapped_ahead_of_their_answers_all_count(bridge, browser):
    await in_play(bridge, combined_arms(dice="ask"))
    await bridge.command("fire", by="able.4", targets=["grenadiers.6", "grenadiers.7"], range_m=7, cover=True)
    page, let_through = await browser.referee(bridge, "battle"), asyncio.Event()

    async def hold(route):
        await let_through.wait()
        await route.continue_()

    await page.route("**/api/commands*", hold)
    for face in "56":
        await tap(page.locator(".attention"), face)
    await expect(page.locator(".attention .thrown")).to_have_text(["5", "6"])
    let_through.set()
    await expect(page.locator(".attention")).to_contain_text("cover")
    assert (await bridge.log("fire"))[0]["event"]["dice"] == [5, 6]


async def test_a_form_is_refused_once_another_referee_or_another_match_has_overtaken_it(bridge, browser):
    await in_play(bridge)
    hit = await bridge.command("hit", target="sherman", zone="hull_side", shooter="tiger")
    page = await browser.referee(bridge)
    await page.locator(".attention .entry").tap()
    await tap(sheet(page), "Correct")
    await sheet(page).get_by_label("Zone").select_option("engine")
    await bridge.command("amend", entry=hit, set={"zone": "turret"})
    await tap(sheet(page), "Confirm the correction")
    await expect(page.locator(".toast")).to_contain_text("this came first: “Corrected")
    await score_is(page, 0, 80)
    await page.reload()
    await begin_hit(page, "sherman", "Engine", "Tiger")
    await bridge.post("/api/matches", DUEL)
    await expect(sheet(page)).to_contain_text("nothing here has been entered")
    await expect(sheet(page).get_by_role("button", name="Confirm the hit")).to_have_count(0)


async def test_a_man_keeps_his_ring_when_the_explosion_changes_and_the_only_thrower_is_chosen(bridge, browser):
    await in_play(bridge, combined_arms())
    page = await browser.referee(bridge, "battle")
    await card(page, "tiger").tap()
    await tap(sheet(page), "Anti-tank")
    await sheet(page).get_by_role("radio", name="Bazooka").tap()
    await expect(sheet(page).get_by_role("checkbox", name="Able 3")).to_be_checked()
    await tap(sheet(page), "Close")
    await tap(page, "Explosion")
    await sheet(page).get_by_role("group", name="Targets").get_by_role("checkbox").first.tap()
    wounding = sheet(page).locator(".target").get_by_role("radio").last
    await wounding.tap()
    await sheet(page).get_by_label("Source").select_option("large")
    await expect(sheet(page).get_by_label("Range in metres")).to_have_count(0)
    await expect(wounding).to_be_checked()

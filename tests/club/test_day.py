"""From one battle to the next, through the API."""

import asyncio
from collections import Counter

import pytest

from bridge.app.worker import Worker
from tests.club.support import DRIVERS, LIST, STOCK, duel, ok, play, refused, table, upload

DAY_MS = 86_400_000


@pytest.fixture
async def club(bridge):
    await bridge.start(None)
    assert (await upload(bridge, LIST))[0] == 200
    await ok(bridge, "/api/club/attendance")
    return bridge


def sides(view):
    return {one["driver"]: one["side"] for one in view["players"]}


async def test_one_request_opens_the_next_battle_with_the_last_ones_game_and_rules(club):
    game = STOCK | {"time_limit_minutes": 7, "rules": {"lives": 2}}
    dealt = await ok(club, "/api/club/deal", {"game": game})
    assert Counter(sides(dealt).values()) == {"red": 7, "blue": 7}
    assert dealt["line_up"]["strength"] == {"red": 42, "blue": 42}
    await ok(club, "/api/club/battle")
    assert {one["driver"]: one["side"] for one in (await club.state())["vehicles"].values()} == sides(dealt)
    await play(club, kills=())
    assert (await club.get("/api/club"))["line_up"]["status"] == "played"

    second = await ok(club, "/api/club/battle?lang=it")
    state = await club.state()
    assert (state["name"], state["phase"], state["time_limit_s"]) == ("Battaglia 2", "setup", 420)
    assert {one["lives_left"] for one in state["vehicles"].values()} == {2}
    assert sides(second) != sides(dealt)
    await play(club, kills=())
    assert sides(await ok(club, "/api/club/battle", {"deal": False})) == sides(second)


async def test_the_bench_rotates_through_a_restart_and_counts_only_battles_that_start(club):
    await ok(club, "/api/club/deal", {"most_tanks": 12})
    for number in range(7):
        await ok(club, "/api/club/battle")
        await ok(club, "/api/club/battle", {"deal": True})
        await play(club, kills=())
        if number == 3:
            await club.restart()
    view = await club.get("/api/club")
    assert {(one["played"], one["sat_out"]) for one in view["players"]} == {(6, 1)}
    assert len((await club.get("/api/matches"))["matches"]) == view["battles"] == 7


async def test_a_real_worker_deals_by_the_standings_and_its_refusals_keep_their_language(bridge):
    await bridge.start(None, workers=Worker)
    await upload(bridge, "driver,model\nAnna,T-34\nBea,T-34\nCarlo,T-34\nDario,T-34\n")
    assert "almeno 2" in await refused(bridge, "/api/club/deal?lang=it")
    await play(bridge, duel("Anna", "Carlo"))
    await play(bridge, duel("Bea", "Dario"))
    await ok(bridge, "/api/club/attendance")
    status, answer = await bridge.post("/api/club/deal", {"game": {"time_limit_minutes": 0}})
    assert (status, answer["mistakes"][0]["path"]) == (422, ["time_limit_minutes"])
    for _ in range(8):
        dealt = sides(await ok(bridge, "/api/club/deal"))
        assert dealt["Anna"] != dealt["Bea"]


async def test_tomorrow_nobody_has_come_yet(club):
    await ok(club, "/api/club/deal")
    await club.restart(DAY_MS)
    view = await club.get("/api/club")
    assert (view["players"], view["line_up"], len(view["vehicles"])) == ([], None, 14)
    assert "at least 2" in await refused(club, "/api/club/battle")


async def test_a_driver_with_no_token_learns_the_next_side_and_not_the_garage(club):
    await ok(club, "/api/club/attendance", {"driver": "Nino", "came": False})
    before = (await club.state())["club"]
    await ok(club, "/api/club/deal")
    await ok(club, "/api/club/move", {"driver": "anna", "side": "Axis"})
    await ok(club, "/api/club/move", {"driver": "Bea", "side": None})
    view = await club.get("/api/club", referee=False)
    assert (sides(view)["Anna"], sides(view)["Bea"]) == ("axis", None)
    assert [one["name"] for one in view["drivers"]] == DRIVERS[:-1]
    assert (view["vehicles"], view["game"]) == ([], None)
    assert (await club.state())["club"] == view["revision"] > before
    assert (await club.post("/api/club/deal", {}, referee=False))[0] == 401
    assert "not ticked" in await refused(club, "/api/club/move", {"driver": "Nino", "side": "axis"})


async def test_a_guest_borrows_a_tank_that_is_free(club):
    await ok(club, "/api/garage/drivers", {"name": "Olga"})
    assert "borrow" in await refused(club, "/api/club/attendance", {"driver": "Olga"})
    assert "Anna is driving" in await refused(club, "/api/club/attendance", {"driver": "Olga", "vehicle": "t0"})
    await ok(club, "/api/club/attendance", {"driver": "Anna", "came": False})
    await ok(club, "/api/club/attendance", {"driver": "Olga", "vehicle": "t0"})
    await ok(club, "/api/club/battle")
    assert (await club.vehicle("t0"))["driver"] == "Olga"


async def test_a_board_bound_at_check_in_goes_into_the_garage_and_a_later_edit_stands(club):
    await ok(club, "/api/club/battle")
    await club.command("bind", vehicle="t0", board="first", code=5)
    await ok(club, "/api/garage/vehicles", {"id": "t1", "name": "t1", "model": "T-34", "driver": "Bea", "code": 9})
    await ok(club, "/api/club/battle", {"deal": True})
    vehicles = (await club.state())["vehicles"]
    assert (vehicles["t0"]["board"], vehicles["t0"]["code"], vehicles["t1"]["code"]) == ("first", 5, 9)
    await club.command("bind", vehicle="t2", board="first")
    await play(club, kills=())
    boards = {one["id"]: one["board"] for one in (await club.get("/api/club"))["vehicles"] if one["board"]}
    assert boards == {"t2": "first"}


async def test_a_match_in_play_or_set_up_by_hand_is_never_lost(club):
    number = (await ok(club, "/api/matches", duel()))["match"]
    answers = await asyncio.gather(*(club.post("/api/club/battle", {"replaces": number}) for _ in range(2)))
    assert sorted(status for status, _ in answers) == [200, 409]
    assert list((await club.get("/api/matches"))["matches"])[:2] == [str(number + 1), str(number)]
    await club.command("start")
    assert "End it first" in await refused(club, "/api/club/battle")
    assert (await ok(club, "/api/club/deal"))["line_up"]["status"] == "dealt"


@pytest.mark.parametrize(
    ("asked", "sizes"),
    [
        ({"game": {"sides": ["a", "b", "c"]}}, [2, 4, 4, 4]),
        ({"game": {"sides": ["a", "b", "c"]}, "even_sides": False, "method": "random"}, [4, 5, 5]),
        ({"game": {"ruleset": "hit-count", "free_for_all": True}, "most_tanks": 9}, [5, 9]),
    ],
)
async def test_any_number_of_sides(club, asked, sizes):
    dealt = sides(await ok(club, "/api/club/deal", asked))
    assert sorted(Counter(dealt.values()).values()) == sizes
    await ok(club, "/api/club/battle")
    assert {one["driver"] for one in (await club.state())["vehicles"].values()} == set(filter(dealt.get, dealt))


async def test_a_practice_battle_stays_one_through_an_edit_of_its_set_up(club):
    number = (await ok(club, "/api/club/battle", {"practice": True}))["match"]
    await ok(club, f"/api/matches?replaces={number}", duel())
    assert (await club.state())["practice"]
    await play(club)
    assert await table(club) == {}


async def test_squads_and_bunkers_stay_for_as_long_as_the_game_has_a_place_for_them(club):
    async def units(**deal):
        await ok(club, "/api/club/deal", deal)
        await ok(club, "/api/club/battle")
        arms = (await club.state()).get("arms") or {}
        return [*arms.get("squads", ()), *arms.get("bunkers", ())]

    gun, squad = {"id": "pak", "model": "pak-40", "side": "axis"}, {"side": "allies", "soldiers": [{"count": 3}]}
    fort = {"id": "fort", "side": "axis", "guns": ["pak"]}
    await ok(club, "/api/matches", {"vehicles": [gun], "squads": [squad | {"id": "able"}], "bunkers": [fort]})
    assert await units() == ["able", "fort"]
    await club.command("add_squad", squad="baker", **squad)
    assert await units() == ["able", "baker", "fort"]
    await play(club, kills=())
    assert await units() == ["able", "baker", "fort"]
    assert await units(game={"sides": ["allies", "axis", "partisans"]}) == ["able", "baker"]
    assert await units(game=STOCK) == []


async def test_without_the_token_the_line_up_tells_nothing_of_a_hidden_tank(club):
    whole = await ok(club, "/api/club/battle")
    await club.command("hide", units=["t3"])
    view = await club.get("/api/club", referee=False)
    assert view["players"] == [one for one in whole["players"] if one["vehicle"] != "t3"]
    shown = (await club.get("/api/state", referee=False))["vehicles"].values()
    assert sum(view["line_up"]["strength"].values()) == sum(one["value"] for one in shown)
    assert len(view["drivers"]) == len((await club.get("/api/club"))["players"]) == 14
    await play(club, kills=())
    assert len((await club.get("/api/club", referee=False))["players"]) == 14


async def test_a_drivers_next_side_is_that_of_the_match_as_it_was_last_set_up(club):
    number = (await ok(club, "/api/club/battle"))["match"]
    await ok(club, f"/api/matches?replaces={number}", duel(red="Bea", blue="Anna"))
    view = await club.get("/api/club", referee=False)
    assert sides(view) == dict.fromkeys(DRIVERS) | {"Anna": "blue", "Bea": "red"}
    assert (view["line_up"]["status"], view["line_up"]["sides"]) == ("opened", ["red", "blue"])
    await ok(club, "/api/matches", duel("Olga", "Pia"))
    assert (await club.get("/api/club"))["line_up"] is None


async def test_opening_the_same_line_up_again_keeps_the_changes_to_its_set_up(club):
    number = (await ok(club, "/api/club/battle"))["match"]
    await club.command("add_vehicle", vehicle="pak", model="pak-40", side="axis")
    assert (await ok(club, "/api/club/battle", {"practice": True}))["practice"] == [str(number)]
    assert "pak" in (await club.state())["vehicles"]
    await ok(club, "/api/garage/vehicles", {"id": "t0", "name": "t0", "model": "T-34", "driver": "Anna"})
    await ok(club, "/api/club/battle")
    assert (await club.vehicle("t0"))["model"] == "t-34"

"""The routes of a real bridge: who is told what, and the way from a clash through a match back to the map."""

import asyncio
import json

import pytest

from bridge.app.commands import Commands
from bridge.campaign.store import Store
from tests.campaign.table import areas, force, hexes, squad, unit

PAGE = "/api/campaigns/test"
FLEET = {
    "rules": {"repair_minutes": 5},
    "vehicles": [
        {"id": "one", "model": "sherman-m4a1", "side": "allies", "board": "one", "code": 1},
        {"id": "two", "model": "sherman-m4a1", "side": "allies", "board": "two", "code": 2, "battery": "nimh-6"},
        {"id": "cat", "model": "tiger-1", "side": "axis", "board": "cat", "code": 3},
    ],
}


class Club:
    def __init__(self, bridge):
        self.bridge = bridge

    async def start(self, game):
        await self.bridge.start(None, serial=[])
        self.store = Store(self.bridge.folder.path)
        self.keys = self.store.keys(self.store.create(game.campaign.scenario, seed=1))
        return self

    async def ask(self, side, path="", body=None):
        headers = {"Authorization": f"Bearer {self.keys.get(side, side)}"}
        return await self.bridge.request("POST" if body else "GET", PAGE + path, headers=headers, json=body)

    async def orders(self, side, *orders):
        status, answer = await self.ask(side, "/orders", {"orders": orders})
        assert (status, answer.get("refused")) == (200, []), answer

    async def umpire(self, do, expect=200, **fields):
        status, answer = await self.bridge.post(f"{PAGE}/commands", {"do": do} | fields)
        assert status == expect, answer
        return answer

    async def hit(self, target, zone, shooter):
        return await self.bridge.command("hit", target=target, zone=zone, shooter=shooter)


@pytest.fixture
async def on_areas(bridge):
    shermans, reserve = squad("sherman", "armour", 2, model="sherman-m4a1"), squad("late", "armour", 1, model="m16")
    tiger = force("blue", "C3", squad("tiger", "armour", 1, model="tiger-1"), squad("grenadiers", officers=1, medics=1))
    game = areas(force("red", "B3", shermans, reserve), tiger, force("blue-hidden", "G7"), match=FLEET)
    return await Club(bridge).start(game)


@pytest.fixture
async def on_hexes(bridge):
    red = unit("red", "E4", strength=30, models="sherman-m4a1 sherman-m4a1")
    blue = unit("blue-cats", "E5", models="tiger-1", experience=5)
    return await Club(bridge).start(hexes(red, blue, unit("blue-hidden", "A4"), match=FLEET))


async def to_battle(club, *at_contact):
    await club.orders("red", "red move C3")
    await club.umpire("resolve", turn=True)
    await club.orders("red", *at_contact)
    await club.umpire("resolve")
    await club.umpire("fight", clash="t1-c3")


async def test_a_club_without_campaigns_has_none_and_no_file(bridge):
    await bridge.start()
    assert await bridge.get("/api/campaigns") == {"campaigns": []}
    assert not list(bridge.folder.path.glob("campaign*"))


async def test_each_route_needs_its_key(on_areas):
    club, bridge = on_areas, on_areas.bridge
    for path in ("/api/campaigns", PAGE, f"{PAGE}/paths?unit=red", "/api/campaigns/none"):
        assert (await bridge.request("GET", path, referee=False))[0] == 401
    assert (await club.ask("wrong", "/orders", {"orders": ["red move B2"]}))[0] == 401
    assert (await club.ask("red", "/commands", {"do": "resolve"}))[0] == 401
    assert (await club.ask("red", "/orders", {"side": "blue", "orders": ["blue move C2"]}))[0] == 403
    assert [(await club.ask("red", f"?side={other}"))[0] for other in ("blue", "umpire", "red")] == [403, 403, 200]
    as_red = {"Authorization": f"Bearer {club.keys['red']}"}
    other = club.store.create(club.store.read("test").scenario, 1)
    for path in ("/api/campaigns", f"/api/campaigns/{other}", "/api/diagnostics"):
        assert (await bridge.request("GET", path, headers=as_red))[0] == 401
    assert (await club.ask("red", "/links"))[0] == 401
    assert (await bridge.get(f"{PAGE}/links"))["sides"]["red"][
        "url"
    ] == f"{bridge.url}/campaign#campaign=test&key={club.keys['red']}"
    club.store.replace_key("test", "red")
    assert [(await club.ask(side))[0] for side in ("red", "blue")] == [401, 200]


async def test_a_sides_replies_hold_nothing_of_the_enemy_and_do_not_change_when_it_writes(on_areas):
    club = on_areas
    _, before = await club.ask("red")
    await club.orders("blue", "blue-hidden move G6", "blue move C4")
    assert (await club.ask("red"))[1] == before == await club.bridge.get(f"{PAGE}?side=red")
    assert len((await club.bridge.get(PAGE))["orders"]) == 2
    await club.umpire("resolve", turn=True)
    replies = [
        await club.ask("red"),
        await club.ask("red", "/orders", {"orders": ["tigre move C2", "blue-hiden cancel"]}),
    ]
    for secret in ("tiger", "grenadiers", "blue-hidden", "G7", "G6", "C4", "seed", club.keys["blue"]):
        assert secret not in json.dumps(replies)


async def test_an_enemy_is_refused_like_a_unit_that_does_not_exist_and_bends_no_path(on_hexes):
    _, answer = await on_hexes.ask(
        "red", "/orders", {"orders": ["blue-hidden move A5", "blue-absent move A5", "red move A4"]}
    )
    assert [one["error"] for one in answer["refused"]] == [
        f"unknown unit 'blue-{name}': use one of red" for name in ("hidden", "absent")
    ]
    assert (await on_hexes.ask("red", "/paths?unit=blue-hidden"))[0] == 422
    assert (await on_hexes.ask("red", "/paths?unit=red&to=a4"))[1]["A4"]["cost"] == 4
    assert (await on_hexes.ask("red", "/paths?unit=red"))[1]["A4"]["cost"] == 4


async def test_illegal_orders_are_refused_in_the_callers_language_and_the_others_are_kept(on_areas):
    body = {"orders": ["blue move D4", {"unit": "blue-hidden", "do": "move", "path": ["G6"]}, None], "ready": True}
    status, answer = await on_areas.ask("blue", "/orders?lang=it", body)
    assert (status, [one["position"] for one in answer["refused"]]) == (200, [0, 2])
    assert "mai in diagonale" in answer["refused"][0]["error"]
    assert ([one["text"] for one in answer["campaign"]["orders"]], answer["campaign"]["ready"]) == (
        ["blue-hidden move G6"],
        [],
    )
    await on_areas.umpire("resolve", step=0)
    await on_areas.umpire("resolve", step=0, expect=409)
    assert (await on_areas.ask("blue", "/orders", {"orders": ["blue move C4"], "step": 0}))[0] == 409


async def test_a_clash_becomes_one_match_with_the_clubs_tanks_and_secret_reserves(on_areas):
    club, bridge = on_areas, on_areas.bridge
    await to_battle(club, "red reserve 2 north late")
    await asyncio.gather(club.umpire("fight", clash="t1-c3"), club.umpire("fight", clash="t1-c3"))
    state = await bridge.get("/api/state", referee=False)
    assert (state["match"], state["sides"], bridge.daemon.match.state.setup.rules.repair_minutes) == (
        2,
        ["red", "blue"],
        5,
    )
    roster = {name: (one["side"], one["board"], one["code"]) for name, one in state["vehicles"].items()}
    assert roster == {"sherman-1": ("red", "one", 1), "sherman-2": ("red", "two", 2), "tiger": ("blue", "cat", 3)}
    assert (await bridge.vehicle("late"))["model"] == "m16"
    men = bridge.daemon.match.state.squads["grenadiers"].men
    assert [(man.rank, man.role) for man in men[:3]] == [
        ("officer", "soldier"),
        ("nco", "medic"),
        ("private", "soldier"),
    ]
    assert "has not ended" in (await club.umpire("result", 409, clash="t1-c3", match=True))["error"]


async def test_a_draw_carries_damage_ammunition_and_the_same_tanks_into_the_next_match(on_areas):
    club, bridge = on_areas, on_areas.bridge
    await to_battle(club)
    await bridge.command("start")
    await club.hit("sherman-1", "belly", "tiger")
    await club.hit("sherman-2", "track_left", "tiger")
    await bridge.command("end")
    await club.umpire(
        "result", clash="t1-c3", match=True, result={"objectives": {"red": 1, "blue": 1}, "losses": {"grenadiers": 2}}
    )
    await bridge.restart()
    for _ in range(2):
        view = await club.umpire("resolve", turn=True)
    assert [one["strength"] for one in view["units"]] == [2, 9, 4]
    await club.umpire("resolve")
    await club.umpire("fight", clash="t2-c3")
    vehicles = (await bridge.state())["vehicles"]
    assert "sherman-1" not in vehicles
    assert [vehicles["sherman-2"][key] for key in ("damage", "drive", "board")] == [40, "pivot", "two"]
    assert vehicles["tiger"]["ammo"] == {"ap": 13, "he": 15}
    assert (
        "none of the units"
        in (await club.umpire("result", 409, clash="t2-c3", match=await other_match(bridge)))["error"]
    )


async def test_soldiers_lost_in_the_match_come_off_the_list_and_prisoners_are_not_recovered(on_areas, dice):
    dice["recovery"] = 6
    await to_battle(on_areas)
    await on_areas.bridge.command("start")
    await on_areas.bridge.command("surrender", men=["grenadiers.1"])
    await on_areas.bridge.command("end")
    await on_areas.umpire("result", clash="t1-c3", match=True, result={"objectives": {"blue": 1}})
    blue = (await on_areas.umpire("resolve"))["units"][1]
    assert (blue["strength"], blue["marks"]) == (10, ["decimated"])


async def other_match(bridge):
    number = await bridge.daemon.commands.new_match(type(bridge.daemon.match.state.setup)())
    await bridge.command("start")
    await bridge.command("end")
    return number


async def fight_on_hexes(club):
    """Red loses 140 of 280 in value, and blue 40 of 180. Returns the id of the hit that killed."""
    await club.orders("red", "red attack E5")
    await club.umpire("resolve")
    await club.umpire("fight", clash="t1-e5")
    assert "blue-cats" not in json.dumps(await club.bridge.state())
    await club.bridge.command("start")
    assert "being fought as matches" in (await club.umpire("resolve", 409))["error"]
    kill = await club.hit("e4-1", "belly", "e5-1")
    await club.hit("e5-1", "engine", "e4-2")
    await club.bridge.command("end")
    await club.umpire("result", clash="t1-e5", match=True)
    view = await club.umpire("resolve")
    assert [one["strength"] for one in view["units"]] == [15, 16, 20]
    assert "The fight was won by blue." in [item["text"] for item in view["news"]]
    assert view["umpire"]["flags"] == []
    return kill


async def test_a_corrected_match_is_flagged_and_can_be_taken_again(on_hexes):
    await on_hexes.bridge.command("void", entry=await fight_on_hexes(on_hexes))
    view = await on_hexes.bridge.get(PAGE)
    assert "Winner: was blue, now red. e4-1: was eliminated" in view["umpire"]["flags"][0]["text"]
    assert view["units"][0]["strength"] == 15
    await on_hexes.umpire("undo")
    await on_hexes.umpire("result", clash="t1-e5", match=True)
    view = await on_hexes.umpire("resolve")
    assert (view["units"][0]["strength"], view["umpire"]["flags"]) == (30, [])


async def test_a_match_that_is_corrected_while_another_is_open_is_flagged_too(on_hexes):
    kill, bridge = await fight_on_hexes(on_hexes), on_hexes.bridge
    fought = await other_match(bridge) - 1
    assert (await bridge.post(f"/api/commands?match={fought}", {"do": "void", "entry": kill}))[0] == 200
    assert "Winner: was blue, now red." in (await bridge.get(PAGE))["umpire"]["flags"][0]["text"]


async def test_a_flag_that_was_kept_comes_back_with_the_next_correction(on_hexes):
    kill = await fight_on_hexes(on_hexes)
    await on_hexes.bridge.command("void", entry=kill)
    assert (await on_hexes.umpire("keep", clash="t1-e5"))["umpire"]["flags"] == []
    await on_hexes.bridge.command("void", entry=(await on_hexes.bridge.log("end"))[0]["id"])
    assert "no longer a finished match" in (await on_hexes.bridge.get(PAGE))["umpire"]["flags"][0]["text"]


async def test_a_match_in_play_is_not_replaced(on_hexes):
    await on_hexes.orders("red", "red attack E5")
    await on_hexes.umpire("resolve")
    await on_hexes.bridge.command("start")
    assert "Another match is being fought" in (await on_hexes.umpire("fight", 409, clash="t1-e5"))["error"]
    assert (await on_hexes.bridge.state())["match"] == 1


async def test_a_match_that_starts_while_a_clash_waits_to_open_is_not_replaced(on_hexes, monkeypatch):
    await on_hexes.orders("red", "red attack E5")
    await on_hexes.umpire("resolve")
    new_match = Commands.new_match

    async def overtaken_by_start(commands, *arguments, **options):
        await commands.give({"do": "start"})
        return await new_match(commands, *arguments, **options)

    monkeypatch.setattr(Commands, "new_match", overtaken_by_start)
    assert "Another match is being fought" in (await on_hexes.umpire("fight", 409, clash="t1-e5"))["error"]
    state = await on_hexes.bridge.state()
    assert (state["match"], state["phase"]) == (1, "running")


async def test_a_clash_follows_its_match_through_edits_of_the_set_up(on_hexes):
    bridge = on_hexes.bridge
    await on_hexes.orders("red", "red attack E5")
    await on_hexes.umpire("resolve")
    await on_hexes.umpire("fight", clash="t1-e5")
    for number in (2, 3):
        roster = await bridge.get(f"/api/matches/{number}/roster")
        assert (await bridge.post(f"/api/matches?replaces={number}", roster | {"time_limit_minutes": number}))[0] == 200
    settling = (await on_hexes.umpire("fight", clash="t1-e5"))["umpire"]["clashes"]["t1-e5"]
    assert (settling["match"], settling["abandoned"], (await bridge.state())["match"]) == (4, False, 4)
    await bridge.command("start")
    await bridge.command("end")
    taken = await on_hexes.umpire("result", clash="t1-e5", match=True)
    assert taken["umpire"]["clashes"]["t1-e5"]["result"]["played"]["match"] == 4


async def test_a_clash_does_not_follow_an_edit_that_leaves_none_of_its_units(on_hexes):
    await on_hexes.orders("red", "red attack E5")
    await on_hexes.umpire("resolve")
    await on_hexes.umpire("fight", clash="t1-e5")
    assert (await on_hexes.bridge.post("/api/matches?replaces=2", {}))[0] == 200
    assert (await on_hexes.bridge.get(PAGE))["umpire"]["clashes"]["t1-e5"]["abandoned"]


async def test_a_clash_whose_match_was_replaced_unfinished_can_be_opened_again(on_hexes):
    await on_hexes.orders("red", "red attack E5")
    await on_hexes.umpire("resolve")
    assert not (await on_hexes.umpire("fight", clash="t1-e5"))["umpire"]["clashes"]["t1-e5"]["abandoned"]
    await other_match(on_hexes.bridge)
    assert (await on_hexes.bridge.get(PAGE))["umpire"]["clashes"]["t1-e5"]["abandoned"]
    settling = (await on_hexes.umpire("fight", clash="t1-e5"))["umpire"]["clashes"]["t1-e5"]
    assert (settling["match"], settling["abandoned"]) == (4, False)

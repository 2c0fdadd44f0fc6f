from tests.support.bridge import DUEL

ZONES = ["turret", "engine"]


async def reasons(bridge):
    await bridge.settle()
    return (await bridge.get("/api/readiness"))["reasons"]


async def checked_in(bridge, match=DUEL):
    await bridge.start(match)
    boards = [bridge.board("tiger"), bridge.board("sherman")]
    for board in boards:
        await board.status(mv=7_600, zones=ZONES)
        for zone in ZONES:
            await board.hit(zone)
    return boards


async def test_each_shot_zone_is_ticked_off(bridge):
    await bridge.start()
    tiger = bridge.board("tiger")
    await tiger.status(mv=7_600, zones=ZONES)
    await tiger.hit("turret")
    found = await bridge.get("/api/readiness")
    assert found["sensors"]["tiger"] == {"turret": True, "engine": False}
    assert found["reasons"] == [
        "Tiger has sensors that nobody has shot: engine.",
        "Sherman's board, sherman, is silent. Switch it on, or unbind it.",
    ]


async def test_a_board_that_lists_no_sensors_is_known_by_its_hits(bridge):
    await bridge.start()
    await bridge.board("tiger").hit("tracks")
    sensors = (await bridge.get("/api/readiness"))["sensors"]
    assert sensors["tiger"] == {"hull": False, "turret": False, "tracks": True, "engine": False, "belly": False}
    assert len(sensors["sherman"]) == 7


async def test_a_low_pack_and_the_stop_are_reasons(bridge):
    tiger, sherman = await checked_in(bridge)
    assert await reasons(bridge) == []
    for _ in range(7):
        bridge.pass_time(1_000)
        await tiger.status(mv=6_400, zones=ZONES)
        await sherman.status(mv=7_600, zones=ZONES)
    await bridge.command("halt", on=True)
    assert await reasons(bridge) == ["The emergency stop is on.", "Tiger's battery is low. Fit a fresh pack."]


async def test_a_gun_that_sends_anothers_code_is_found_out(bridge):
    tiger, sherman = await checked_in(bridge)
    await sherman.shot(shot=1)
    await tiger.hit("turret", shooter=1, shot=1)
    assert await reasons(bridge) == [
        "Sherman's gun sends code 1, which is Tiger's. Change one of them, and fire again."
    ]
    bridge.pass_time(2_000)
    await sherman.shot(shot=2)
    await tiger.hit("turret", shooter=2, shot=2)
    assert await reasons(bridge) == []


async def test_guns_without_codes_cannot_be_told_apart(bridge):
    await checked_in(bridge, {"vehicles": [vehicle | {"code": None} for vehicle in DUEL["vehicles"]]})
    [reason] = await reasons(bridge)
    assert "have no code, so their hits cannot be told apart: Tiger, Sherman" in reason


async def test_a_club_without_electronics_needs_only_two_sides(bridge):
    await bridge.start({"vehicles": [{"id": "tiger", "model": "tiger-1", "side": "axis"}]})
    assert await reasons(bridge) == ["Allies has no vehicle."]
    await bridge.command("add_vehicle", vehicle="fury", model="sherman-m4a1", side="allies")
    assert await reasons(bridge) == []


async def test_ticks_outlive_a_change_of_the_set_up_and_a_battle(bridge):
    await checked_in(bridge)
    for number, minutes in ((1, 30), (2, 45)):
        await bridge.post(f"/api/matches?replaces={number}", DUEL | {"time_limit_minutes": minutes})
    assert await reasons(bridge) == []
    await bridge.command("start")
    await bridge.post("/api/matches?replaces=3", DUEL)
    assert await reasons(bridge) == []

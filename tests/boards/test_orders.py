"""What a board is told."""

import pytest

from tests.support.battle import Battle

FREE = 100, 100, True, True
STOPPED = 0, 0, False, False


def allowed(battle, board="m4a1", halted=False):
    state = battle.orders(board, halted)
    return state.left, state.right, state.turret, state.gun


@pytest.mark.parametrize(
    ("target", "zones", "expected"),
    [
        ("m4a1", [], FREE),
        ("m4a1", ["track_left"], (0, 100, True, True)),
        ("m4a1", ["track_right"], (100, 0, True, True)),
        ("m4a1", ["engine"], (0, 0, True, True)),
        ("m4a1", ["turret"], (100, 100, False, True)),
        ("m4a1", ["belly"], STOPPED),
        ("jagd", ["engine"], (30, 30, False, True)),
        ("jagd", ["engine", "track_left"], (0, 30, False, True)),
    ],
)
def test_damage(target, zones, expected):
    battle = Battle()
    for zone in zones:
        battle.hit(target, zone, "medium")
    assert allowed(battle, target) == expected


def test_the_whole_state():
    battle = Battle()
    battle.do("shot", vehicle="m4a1")
    battle.hit("m4a1", "hull_side", "small")
    assert battle.orders("m4a1").model_dump(exclude={"left", "right", "turret", "gun"}) == {
        "v": 1,
        "type": "state",
        "board": "m4a1",
        "rev": 0,
        "code": 5,
        "ammo": {"ap": 14, "he": 15},
        "reload_ms": 5000,
        "cutoff_mv": 6000,
        "cutoff_ms": 5000,
        "lamp": "damaged",
        "frozen": False,
        "bound": True,
        "park": False,
        "silence_ms": 0,
        **dict.fromkeys(["folder", "halt", "release", "take", "covers", "tally"]),
    }


def test_a_pause_frees_nothing_and_the_end_frees_everything():
    battle = Battle()
    battle.hit("m4a1", "belly", "large")
    battle.do("pause")
    assert allowed(battle) == STOPPED
    battle.do("end")
    assert (allowed(battle), battle.orders("m4a1").ammo, battle["m4a1.drive"]) == (FREE, None, "none")


def test_a_freeze_stops_only_the_tracks():
    battle = Battle()
    battle.do("freeze")
    assert (allowed(battle), battle["m4a1.drive"]) == ((0, 0, True, True), "full")
    assert battle.orders("m4a1").frozen


def test_unlock_frees_only_the_tracks():
    battle = Battle()
    battle.hit("m4a1", "belly", "large")
    battle.do("unlock", vehicle="m4a1", on=True)
    assert (allowed(battle), battle["m4a1.drive"]) == ((100, 100, False, False), "none")
    battle.do("unlock", vehicle="m4a1", on=False)
    assert allowed(battle) == STOPPED


@pytest.mark.parametrize("way_out", ["repair", "swap_battery", "break_down"])
@pytest.mark.parametrize("at", [100, 2000])
def test_a_model_that_was_driven_off_obeys_the_game_when_it_is_back(way_out, at):
    battle = Battle()
    battle.hit("m4a1", "track_left", "small")
    battle.do("unlock", vehicle="m4a1", on=True)
    battle.do(way_out, vehicle="m4a1")
    battle.wait(at)
    if battle["m4a1.status"] != "active":
        assert allowed(battle)[:2] == (100, 100)
        battle.do("return", vehicle="m4a1")
    battle.hit("m4a1", "engine", "small")
    assert allowed(battle) == (0, 0, True, True)


@pytest.mark.parametrize("start", [True, False])
def test_a_halt_and_a_flat_battery_outweigh_everything(start):
    battle = Battle(start=start)
    battle.do("unlock", vehicle="m4a1", on=True)
    assert allowed(battle, halted=True) == STOPPED
    battle.volts("m4a1", 5900, 6)
    assert allowed(battle) == STOPPED


def test_an_unbound_board_is_free_but_for_a_halt():
    battle = Battle()
    battle.do("freeze")
    assert (allowed(battle, "spare"), allowed(battle, "spare", halted=True)) == (FREE, STOPPED)

"""A tank that takes its own damage, until a `state` answers its hits; and one that stops when it hears nothing."""

import pytest

from hil.emulated.rig import TABLE, TABLE_ID
from hil.light import shot

OURS = {"folder": "ours", "bound": True}
LARGE = 2  # a gun's number in that table
UNHARMED = [TABLE_ID, 0, 0, 0, 0, 0]


@pytest.fixture
def tank(rig):
    """It has its table in flash, and nobody acknowledges its hits."""
    tank = rig()
    tank.order(**OURS, covers=10, tally=UNHARMED)
    send_table(tank)
    tank.run(1100)
    tank.probe.acknowledging = False
    return tank


def send_table(tank, order=(0, 1), **changes):
    for piece in order:
        place = {"type": "table", "board": "tank", "id": TABLE_ID, "piece": piece, "pieces": len(TABLE)}
        tank.probe.send(**OURS | place | TABLE[piece] | changes)
        tank.run(100)


def drive(tank):
    tank.sticks(1500, 1500)
    servos = tank.sticks(1900, 1900)
    tank.sticks(1500, 1500)
    return servos


def hit(tank, zone, after_ms=300):
    tank.run(after_ms, slice_ms=100)
    tank.board.shine(zone, shot(shooter=LARGE))
    tank.run(100)


def acknowledge(tank, stamp):
    for event in tank.probe.events():
        tank.probe.send(type="ack", board="tank", **OURS, boot=event["boot"], seq=event["seq"], stamp=stamp)
    tank.run(60)


def test_a_track_stops_at_once_and_the_hit_asks_for_an_answer(tank):
    hit(tank, "track_left")
    assert (drive(tank), tank.hits("guess"), tank.probe.status()["table"]) == ((1500, 1900), [(True,)], TABLE_ID)


def test_a_hit_on_a_moving_tank_waits_for_the_die(tank):
    tank.sticks(1900, 1900)
    hit(tank, "track_left")
    assert tank.servos() == (1900, 1900)


def test_only_a_state_that_covers_the_hit_frees_the_track(tank):
    hit(tank, "track_left")
    tank.order(**OURS, covers=11, tally=UNHARMED)
    assert drive(tank) == (1500, 1900), "the hit has not been acknowledged"
    acknowledge(tank, 12)
    tank.order(**OURS, covers=11, tally=UNHARMED)
    assert drive(tank) == (1500, 1900), "the state was made before it"
    tank.order(**OURS, covers=12, tally=UNHARMED, right=0)
    assert drive(tank) == (1900, 1500)


@pytest.mark.parametrize("was_answered", [False, True])
def test_a_spare_computer_whose_count_is_behind_still_answers(tank, was_answered):
    hit(tank, "track_left")
    acknowledge(tank, 11)
    if was_answered:
        tank.order(**OURS, covers=11, tally=UNHARMED)
    tank.order(**OURS, covers=3, tally=UNHARMED)
    assert drive(tank) == (1900, 1900)
    hit(tank, "track_right", after_ms=5000)
    acknowledge(tank, 4)
    assert drive(tank) == (1900, 1500)
    tank.order(**OURS, covers=4, tally=UNHARMED)
    assert drive(tank) == (1900, 1900)


def test_an_answer_that_overtakes_its_ack_counts_no_hit_twice(tank):
    hit(tank, "turret")
    tank.order(**OURS, covers=11, tally=[TABLE_ID, 80, 16, 0, 0, 0], turret=False)
    hit(tank, "turret", after_ms=5000)
    assert drive(tank) == (1900, 1900), "160 of its 180"
    hit(tank, "hull_side", after_ms=5000)
    tank.fire()
    assert (drive(tank), tank.board.shots) == ((1500, 1500), 0)


@pytest.mark.parametrize("is_acknowledged", [False, True])
def test_the_guess_and_the_table_outlast_a_quick_hand_on_the_switch(tank, is_acknowledged):
    hit(tank, "track_left")
    if is_acknowledged:
        acknowledge(tank, 11)
    tank.cycle_power()
    assert drive(tank) == (1500, 1900)
    hit(tank, "track_right", after_ms=5000)
    assert drive(tank) == (1500, 1500)


def test_a_restriction_from_the_bridge_outlasts_a_quick_hand_too(tank):
    tank.order(**OURS, left=0)
    tank.run(40)
    tank.cycle_power()
    assert drive(tank) == (1500, 1900)
    tank.order(**OURS)
    assert drive(tank) == (1900, 1900)


@pytest.mark.parametrize("way", ["end", "button", "take"])
def test_the_end_of_the_match_the_free_button_and_a_take_over_drop_the_guess(tank, way):
    hit(tank, "belly")
    assert drive(tank) == (1500, 1500)
    if way == "button":
        tank.board.hold("free")
        tank.cycle_power()
        tank.board.hold("free", False)
        tank.run(100)
    else:
        tank.order(**OURS | ({"park": True} if way == "end" else {"folder": "other", "take": OURS["folder"]}))
    tank.run(100)
    tank.cycle_power()
    assert drive(tank) == (1900, 1900)


@pytest.mark.parametrize(
    "spoilt",
    [
        {"folder": "other"},
        {"rows": [{"damage": [1, 2]}]},
        {"rows": [{"damage": ["1"]}]},
        {"rows": 3},
        {"guns": {"ap": 1}},
        {"codes": {"any": 9}},
        {"parts": [[0, 0]]},
        {"crowd": [1]},
        {"out": None},
    ],
    ids=str,
)
def test_a_table_that_is_spoilt_or_another_bridges_is_not_taken(rig, spoilt):
    tank = rig()
    tank.order(**OURS, tally=UNHARMED)
    send_table(tank, **spoilt)
    hit(tank, "belly", after_ms=600)
    assert (drive(tank), tank.probe.status()["table"], tank.board.restarts) == ((1900, 1900), 0, [])


def test_the_pieces_of_a_table_are_asked_for_in_turn_however_they_come(rig):
    tank = rig()
    tank.order(**OURS, tally=UNHARMED)
    send_table(tank, order=(1, 0, 0))
    assert (tank.probe.status()["table"], tank.probe.status()["piece"]) == (0, 1)
    send_table(tank, order=(1, 0))
    tank.run(1000)
    assert (tank.probe.status()["table"], tank.probe.status().get("piece")) == (TABLE_ID, None)


@pytest.mark.parametrize("tally", [None, [1, 0, 0, 0, 0, 0], UNHARMED[:3], [TABLE_ID, -1, 0, 0, 0, 0], "none"])
def test_without_a_tally_for_its_table_it_makes_no_guess(tank, tally):
    tank.order(**OURS, covers=10, tally=tally)
    hit(tank, "belly")
    assert drive(tank) == (1900, 1900)


def test_silence_stops_the_model_until_its_bridge_is_heard_again(rig):
    tank = rig()
    tank.order(**OURS, silence_ms=2000)
    tank.sticks(1900, 1900)
    tank.run(1700, slice_ms=100)
    tank.order(folder="other")
    assert tank.servos() == (1900, 1900)
    tank.run(200)
    tank.fire()
    assert (tank.servos(), tank.board.shots) == ((1500, 1500), 0)
    tank.cycle_power()
    assert drive(tank) == (1500, 1500)
    tank.sticks(1900, 1900)
    tank.order(**OURS, silence_ms=2000)
    assert (tank.servos(), drive(tank)) == ((1500, 1500), (1900, 1900)), "it does not leap"


@pytest.mark.parametrize("has_ended", [False, True])
def test_a_power_switch_that_silence_opened_waits_for_its_driver_if_the_match_has_ended(rig, has_ended):
    tank = rig(drive="switch")
    tank.order(**OURS, silence_ms=3000)
    tank.run(3100, slice_ms=100)
    assert not tank.board.output("power")
    tank.order(**OURS | ({"park": True} if has_ended else {"silence_ms": 3000}))
    tank.run(2100, slice_ms=100)
    assert tank.board.output("power") is not has_ended

"""Which network a board joins, and whom it gives its login."""

import pytest

from hil import work
from hil.builds import Broker, build
from tests.firmware.test_budget import TURN_US
from tests.support.updates import Keeper

FIELD, HOME, PUB = ("field", "simulated"), ("home", "another one"), ("pub", "")


class Network(Keeper):
    """It notes where the board asks, and what it calls."""

    def __init__(self):
        super().__init__("192.0.2.77:1884")
        self.password, self.asked, self.called = "secret", [], []
        self.searches_ended = 0
        self.change = lambda answers: answers

    def ask(self, datagrams):
        self.asked += datagrams or ()
        self.searches_ended += datagrams is None
        return self.change(super().ask(datagrams))

    def send(self, tcp, now_us):
        if tcp and tcp["serial"] != self._serial:
            self.called.append(tuple(tcp["address"]))
        super().send(tcp, now_us)


@pytest.fixture
def start(workbench):
    def start(*others):
        settings = build("tank", broker=Broker("192.0.2.1", 1883, {"tank": ("tank", "secret")}, {"tank": "key"}))
        settings["wifi"]["others"] = [{"ssid": ssid, "password": password} for ssid, password in others]
        board, probe = workbench(settings)
        board.wifi, board.turn_ms = Network(), 20
        board.radio(False)
        return board, probe, board.wifi

    return start


def test_a_board_calls_the_address_that_its_bridge_vouches_for_and_asks_there_first_next_time(start):
    board, _, network = start()
    board.run(1500)
    assert (network.called, network.status.board) == ([("192.0.2.77", 1884)], "tank")
    network.in_reach = None
    board.run(100)
    network.in_reach = FIELD
    board.run(1500)
    assert [(host, port) for host, port, _ in network.asked] == [("192.0.2.1", 1883), ("192.0.2.77", 1883)]


def replayed():
    """Gives the answer to the challenge before."""
    heard = []

    def change(answers):
        heard.extend(answers)
        return heard[-3:-2] if answers else []

    return change


@pytest.mark.parametrize(
    ("password", "change"),
    [
        ("another folder's", lambda answers: answers),
        ("secret", lambda answers: [one.replace(b".77:".hex(), b".66:".hex()) for one in answers]),
        ("secret", replayed()),
        ("secret", lambda answers: ["", "ff" * 200, "20", b"192.0.2.77:1884 ".hex()]),
    ],
    ids=["stranger", "other address", "old answer", "flood of garbage"],
)
def test_nobody_else_is_called_or_learns_the_password(start, password, change):
    with work.metered() as meter:
        board, probe, network = start()
        network.password, network.change = password, change
        board.run(4000)
    assert (network.called, board.restarts) == ([], [])
    assert probe.status()["wifi"] == "its own bridge does not answer on this network"
    assert {host for host, _, _ in network.asked} == {"192.0.2.1", "255.255.255.255"}
    assert not any(b"secret" in bytes.fromhex(data) for _, _, data in network.asked)
    assert max(meter.turns_us[2:]) <= TURN_US


def test_a_broker_that_the_bridge_has_left_is_left_too(start):
    board, _, network = start()
    board.run(1500)
    network.publish, network.address = lambda *_: None, "192.0.2.9:1883"
    board.run(14_000)
    assert network.called == [("192.0.2.77", 1884), ("192.0.2.9", 1883)]


def test_each_network_is_tried_and_the_last_good_one_is_soon_joined_again(start):
    board, _, network = start(PUB, HOME)
    network.in_reach = HOME
    board.run(8000)
    assert len(network.called) == 1
    for away_ms in (100, 4000, 7000, 10_000):
        calls, network.in_reach = len(network.called), None
        board.run(away_ms)
        network.in_reach = HOME
        board.run(3700)
        assert len(network.called) == calls + 1, away_ms
    assert board.report["longest_turn_us"] < 40_000


def test_a_network_without_the_bridge_is_left_for_the_next(start):
    board, _, network = start(HOME)
    board.other_access_points, network.password = [HOME], "nobody's"
    board.run(14_000)
    assert network.searches_ended == 0
    board.run(2500)
    network.in_reach = None  # which a board that has moved to the other does not notice
    board.run(500)
    assert network.searches_ended == 1
    network.password = "secret"
    board.run(600)
    assert len(network.called) == 1

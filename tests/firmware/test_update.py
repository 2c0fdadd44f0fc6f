"""Updates over Wi-Fi: the firmware on the fake Pico, run from its own flash, against the bridge's real steps."""

import json
import os
import shutil
from base64 import b64decode
from random import Random

import pytest

from bridge.workshop.image import Firmware
from bridge.workshop.update import Seal
from bridge.workshop.wifi import networks
from hil.board import Board
from hil.builds import Broker, build
from hil.cores import _Modules
from hil.light import shot
from hil.ports import Probe
from tests.firmware.rig import FREE
from tests.support.tools import need
from tests.support.updates import KEY, Keeper, edited_firmware, put

OLD = Firmware()
HOME = {"ssid": "home", "password": "a sécret phrase"}
OTHER_FILES = "".join(f"# line {number}\n" for number in range(100))


@pytest.fixture(scope="module")
def new(tmp_path_factory):
    return edited_firmware(tmp_path_factory.mktemp("new") / "firmware", lamp=OTHER_FILES)


class Tank:
    """Its left track is lost, it holds a hit that no bridge has acknowledged, and its driver pushes both sticks."""

    def __init__(self, flash, *, firmware=OLD, micropython=None, **parts):
        settings = build("tank", broker=Broker("192.0.2.1", 1883, keys={"tank": KEY}), **parts)
        self.board = board = Board(settings, flash, micropython=micropython, turn_ms=20)
        put(firmware.image(settings), flash)
        self.keeper = board.wifi = Keeper()
        self.probe = board.usb.port = Probe()
        self.probe.acknowledging = False
        board.radio(False)
        board.power_on()
        self.until(lambda: self.keeper.status)
        self.order(left=0)
        board.shine("turret", shot())
        board.run(1000)

    def order(self, rev=1, **changes):
        self.probe.send(**{"type": "state", "board": "tank", "rev": rev} | FREE | changes)
        self.board.run(100)

    def until(self, condition, each=lambda: None):
        for _ in range(15_000):
            if condition():
                return
            is_waiting = self.keeper.update and self.keeper.update.stage == "trying"
            self.board.turn_ms = 200 if is_waiting else 20
            self.board.run(self.board.turn_ms, slice_ms=200)
            each()
        pytest.fail(f"it did not happen: {self.board.error}")

    def update(self, firmware, each=lambda: None, **change):
        update = self.keeper.begin(firmware, **change)
        self.until(lambda: update.is_over, each)
        return update

    def settings(self):
        return json.loads((self.board.flash / "settings.json").read_bytes())

    def check_plays(self, firmware, last_error=None):
        """After one more power cut, it runs that version, whole, with its hit and its restriction."""
        board = self.board
        board.power_off()
        self.keeper.update = self.keeper.status = None
        self.probe.heard.clear()
        board.power_on()
        self.until(lambda: self.keeper.status and self.probe.events("hit"))
        assert self.keeper.status.fw == firmware.version
        for name, contents in firmware.image(self.settings()).items():
            assert name == "settings.json" or (board.flash / name).read_bytes() == contents, name
        assert [hit["zone"] for hit in self.probe.events("hit")] == ["turret"]
        board.radio(True)
        for width_us in (1500, 1900):
            board.stick("left", width_us)
            board.stick("right", width_us)
            board.run(200)
        assert (board.servo("left"), board.servo("right")) == (1500, 1900)
        assert (board.error and board.error.splitlines()[-1]) == last_error
        board.radio(False)


@pytest.fixture
def make(tmp_path):
    tanks = []

    def make(**options):
        tanks.append(Tank(tmp_path / f"flash{len(tanks)}", **options))
        return tanks[-1]

    yield make
    for tank in tanks:
        tank.board.power_off()


@pytest.mark.parametrize("interpreter", ["cpython", "micropython"])
def test_firmware_and_settings_are_replaced_and_no_secret_can_be_read(make, new, interpreter):
    tank = make(micropython=need("micropython") if interpreter == "micropython" else None)
    update = tank.update(new, add_network=HOME)

    assert (update.stage, update.percent) == ("done", 100)
    assert update.changes == [
        f"firmware: {OLD.version} -> {new.version}",
        'wifi.networks: ["field"] -> ["home", "field"]',
    ]
    assert tank.settings()["wifi"].items() >= HOME.items()
    tank.check_plays(new)
    messages = [*map(json.loads, tank.keeper.sent), *tank.keeper.heard]
    carried = b"".join(b64decode(one.get("sealed", "")) + json.dumps(one).encode() for one in messages)
    assert [word for word in (b"phrase", b"simulated", KEY.encode(), b"# line") if word in carried] == []


@pytest.mark.parametrize("drive", ["tracks", "switch"])
def test_outputs_are_at_rest_throughout(make, new, drive):
    tank = make(drive=drive)
    board, seen = tank.board, set()
    tank.order(rev=2)
    board.radio(True)
    board.run(2500)

    def work_the_controls():
        on = board.now_us // 400_000 % 2 == 1
        for control in ("trigger", "aim"):
            board.hold(control, on)
        for stick in board.settings["servos"]:
            board.stick(stick, 1900 if on else 1500)
        if 0 < len(board.restarts) < 3:
            seen.update(board.servo(name) for name in board.settings["servos"])
            seen.update(name for name in ("power", "laser") if board.output(name))
            seen.add(board.shots - shots[0])
        else:
            shots[0] = board.shots

    shots = [0]
    assert tank.update(new, work_the_controls).stage == "done"
    assert seen - {None} == ({0, 1500} if drive == "tracks" else {0})


def test_a_power_cut_at_every_write_leaves_one_whole_version_with_its_hit_and_restriction(
    make, new, tmp_path, monkeypatch
):
    """A cut leaves only the flash. So that is copied ahead of each change, and a board is started on each copy."""
    tank, cuts, install_fakes = make(), [], _Modules.install_fakes
    assert tank.update(OLD, country="IT").stage == "done"  # so that there is an earlier update's folder to clear

    def copy_file(source, target):
        (os.link if source.endswith(".py") else shutil.copy)(source, target)  # source files are never written in place

    def copy():
        cuts.append(shutil.copytree(tank.board.flash, tmp_path / f"cut{len(cuts)}", copy_function=copy_file))

    def watch_the_flash(modules):
        install_fakes(modules)
        modules.load("hil.pico.flash").before_change = copy

    with monkeypatch.context() as patch:
        patch.setattr(_Modules, "install_fakes", watch_the_flash)
        tank.check_plays(OLD)
        assert tank.update(new, country="GB").stage == "done"
        tank.board.power_off()
    first_kept = next(number for number, cut in enumerate(cuts) if (cut / "next/kept").exists())
    assert first_kept > 3 * len(OLD.image({})), "each file is removed, opened and closed"
    assert sum((cut / "next/kept").exists() for cut in cuts) == 5, "the closing of that mark, and four steps into place"
    for number, tank.board.flash in enumerate(cuts):
        tank.check_plays(OLD if number < first_kept else new)
        assert tank.settings()["wifi"]["country"] == ("IT" if number < first_kept else "GB")
        tank.board.power_off()


@pytest.mark.parametrize(("stage", "problem"), [("sending", "update.restarted"), ("trying", "update.not_up")])
def test_the_bridge_tells_of_a_power_cut_and_the_next_attempt_works(make, new, stage, problem):
    tank = make()
    update = tank.keeper.begin(new)
    tank.until(lambda: update.stage == stage and update.percent > 50)
    tank.board.run(200)
    tank.board.power_off()
    tank.board.power_on()
    tank.until(lambda: update.is_over)
    assert update.problem.key == problem
    assert tank.update(new).stage == "done"


@pytest.mark.parametrize(
    "edits",
    [
        {"tank": "def ("},
        {"lamp": "def lit(pattern, now_ms):\n    return 1 / 0\n"},
        {"lamp": "from time import sleep_ms\nwhile True:\n    sleep_ms(1000)\n"},
        {"lamp": "from time import sleep_ms\ndef lit(pattern, now_ms):\n    sleep_ms(9000)\n"},
        {"allegiance": "Allegiance.hear = lambda *_: False\n"},
        {"signing": "TAG_BYTES = 15\n"},
        {"pico/start": "_loop = None\n"},
        {"pico/ports": "Usb.read = None\n"},
    ],
    ids=[
        "syntax",
        "error",
        "hangs at start",
        "hangs in a turn",
        "deaf to orders",
        "could take no update",
        "loop",
        "usb",
    ],
)
def test_a_version_that_does_not_come_up_leaves_the_previous_one(make, tmp_path, edits):
    tank = make()
    update = tank.keeper.begin(edited_firmware(tmp_path / "broken", **edits))
    tank.until(lambda: update.is_over)
    assert update.problem.key in ("update.not_up", "update.restarted")
    tank.check_plays(OLD)


def test_settings_that_do_not_reach_the_bridge_are_given_up(make):
    tank = make()
    before = tank.settings()
    update = tank.update(OLD, add_network=HOME, forget_networks=["field"])
    assert (update.problem.key, tank.settings()) == ("update.not_up", before)
    assert tank.update(OLD, forget_networks=["field"]).problem.key == "mistake.last_network"
    tank.check_plays(OLD)


def test_a_mistyped_password_is_corrected_without_losing_the_one_that_works(make):
    tank = make()
    for password in ("next year's", "next yaer's", "next season's"):
        assert tank.update(OLD, add_network={"ssid": "field", "password": password}).stage == "done"
    assert [one["password"] for one in networks(tank.settings()["wifi"])] == ["next season's", "simulated"]


def test_a_build_that_cannot_spare_the_loop_its_room_is_taken_and_plays_without(make, tmp_path):
    crowded = """
def _serve(settings, room, serve=_serve, links=_links):
    global _links
    _links = lambda *given: exec("raise MemoryError") if room else links(*given)
    serve(settings, room)
"""
    tank, heavy = make(), edited_firmware(tmp_path / "heavy", **{"pico/start": crowded})
    assert tank.update(heavy).stage == "done"
    tank.check_plays(heavy, last_error="MemoryError")


def test_a_full_flash_ends_an_update_and_harms_nothing(make, new):
    tank = make()
    update = tank.update(new, lambda: setattr(tank.board, "flash_full", tank.keeper.update.percent > 50))
    assert update.problem.key == "update.flash"
    tank.board.flash_full = False
    tank.check_plays(OLD)


def test_steps_that_are_lost_repeated_or_altered_do_no_harm(make, new):
    tank, random = make(), Random(1)

    def tamper(payload):
        altered = payload[:-12] + payload[-12:-2].swapcase() + payload[-2:]
        return random.choices([[payload], [], [payload, payload], [altered], [payload[:40], payload]], (8, 1, 1, 1, 1))[
            0
        ]

    tank.keeper.tamper = tamper
    assert tank.update(new).stage == "done"
    tank.check_plays(new)


def test_a_recorded_update_cannot_be_played_again(make, new):
    tank = make()
    assert tank.update(new).stage == "done"
    recorded = list(tank.keeper.sent)
    assert tank.update(OLD).stage == "done"

    def replay():
        restarts = len(tank.board.restarts)
        for payload in recorded:
            tank.keeper.publish("tank", payload)
            tank.board.run(100)
        assert (len(tank.board.restarts), tank.board.report["flash_writes"]) == (restarts, changes)

    changes = tank.board.report["flash_writes"]
    replay()
    # Nor to a board that its own bridge has just called.
    update = tank.keeper.begin(new)
    tank.keeper.tamper = lambda payload: [payload] if update.stage == "calling" else []
    tank.until(lambda: update.stage == "sending")
    changes = tank.board.report["flash_writes"]
    replay()
    tank.check_plays(OLD)


def test_a_summons_counts_only_with_the_boards_key_at_once_and_outside_a_battle(make, new):
    tank = make()
    assert tank.update(new, key="another board's").problem.key == "update.ignored"
    held_back = Seal(KEY).summons(tank.keeper.status)
    tank.board.run(5100)
    for payload in (held_back, held_back[:30], held_back.replace(b'"ms":', b'"ms":null,"n":')):
        tank.keeper.publish("tank", payload)
    tank.order(rev=2, bound=True)
    assert tank.update(new).problem.key == "update.ignored"
    assert tank.board.restarts == []
    tank.order(rev=3, bound=True, park=True)
    assert tank.update(new).stage == "done"


def test_a_parked_wreck_is_not_restarted_until_its_driver_is_there(make, new):
    tank = make(drive="switch")
    tank.order(rev=2, left=0, right=0)
    tank.order(rev=3, park=True)
    assert (tank.update(new).problem.key, tank.board.output("power")) == ("update.ignored", False)
    tank.board.fire()
    tank.board.run(500)
    assert tank.update(new).stage == "done"


def test_a_board_that_is_left_waiting_goes_back_to_play(make, new):
    tank = make()
    update = tank.keeper.begin(new)
    tank.keeper.tamper = lambda payload: [payload] if update.percent < 50 else []
    tank.until(lambda: update.is_over)
    assert update.problem.key == "update.restarted"
    tank.check_plays(OLD)


def test_an_update_that_would_change_nothing_writes_nothing(make):
    tank = make()
    update = tank.update(OLD, add_network={"ssid": "field", "password": "simulated"})
    assert (update.stage, update.changes, (tank.board.flash / "next").exists()) == ("done", [], False)

"""What `flash` keeps of a board's settings, and what it changes."""

import json

import pytest
import tomli_w

from bridge.app.folder import DataFolder
from bridge.cli import _flashing
from bridge.cli._flashing import Plan, Wishes
from bridge.errors import BadInput
from bridge.files import load_toml, parse_toml
from bridge.workshop.changes import Change, differences
from bridge.workshop.image import Firmware
from bridge.workshop.settings import STANDARD_FILE, BoardSettings, as_file
from bridge.workshop.wifi import Address, networks
from hil.builds import Broker, build
from tests.released.release import unpack
from tests.support.tools import ROOT

CLUB, HOME = {"ssid": "club", "password": "the club's"}, {"ssid": "home", "password": ""}


@pytest.fixture(autouse=True)
def _on_a_network(monkeypatch):
    monkeypatch.setattr(_flashing, "lan_addresses", lambda: ["192.0.2.20"])


@pytest.fixture
def folder(tmp_path):
    return DataFolder(tmp_path / "club")


def flash(found, folder, *, names_folder=False, board=None, broker=None, find=None, fresh=False, **change):
    plan = Plan(found, Wishes(folder, names_folder, board, Change(**change), broker, find, fresh))
    lines, settings = plan.lines(), plan.settle()
    plan.note_done()
    return json.loads(json.dumps(settings)), lines


def printed_and_read(settings):
    file = parse_toml(tomli_w.dumps(as_file(settings)), BoardSettings, "printed")
    return file.for_firmware(settings["board"], settings["wifi"])


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/board*.toml")), ids=lambda path: path.stem)
def test_printed_settings_give_the_same_board(path):
    settings = load_toml(path, BoardSettings).for_firmware("tank", None)
    assert printed_and_read(settings) == settings


def test_any_divider_is_printed_as_one_that_reads_the_same():
    for full_scale_mv in range(6000, 100_001, 1237):
        settings = build("tank") | {"battery": {"pin": 27, "full_scale_mv": full_scale_mv, "cutoff_mv": 0}}
        assert printed_and_read(settings) == settings


def test_a_released_boards_settings_are_kept_and_can_be_printed(folder, tmp_path):
    paths = list(unpack("boards", tmp_path).glob("*/settings.json"))
    assert paths
    for found in (json.loads(path.read_text()) for path in paths):
        after, lines = flash(found, folder)
        assert printed_and_read(found).items() >= found.items()
        assert (differences(found, after), lines) == ([], [])
        assert after.items() >= (found | {"wifi": after["wifi"]}).items()
        assert (after["wifi"] or {}).items() >= (found["wifi"] or {}).items()


def test_a_released_board_of_this_folder_learns_to_find_its_bridge_and_take_updates(folder):
    login = folder.board_login("tank")
    folder.note_flashed("tank", "192.0.2.1")
    found = build("tank", broker=Broker("192.0.2.1", 1884, {"tank": ("tank", login.password)}))
    after, lines = flash(found, folder)
    assert lines == ["wifi.finds_bridge: false -> true", "wifi.takes_updates: false -> true"]
    assert (after["wifi"]["broker"], after["wifi"]["key"]) == (found["wifi"]["broker"], folder.update_key("tank"))
    assert (folder.flashed(), folder.seekers()) == ({}, {("192.0.2.1", 1884)})

    trusting, _ = flash(after, folder, find=False, broker=Address("192.0.2.3", 1883))
    assert flash(trusting, folder)[1] == []
    assert (folder.flashed(), folder.seekers()) == ({"tank": "192.0.2.3"}, set())


def test_a_board_stays_with_its_bridge_until_it_is_told_to_move(folder, tmp_path):
    ours, _ = flash(None, folder, board="tank", add_network=CLUB, broker=Address("192.0.2.1", 1883))
    home = DataFolder(tmp_path / "home")
    home.board_login("tank")
    assert flash(ours, home, settings=load_toml(STANDARD_FILE, BoardSettings))[0]["wifi"] == ours["wifi"]
    at_home_too = flash(ours, home, add_network=HOME)[0]["wifi"]
    assert networks(at_home_too) == [HOME, CLUB]
    assert (at_home_too["broker"], at_home_too["key"]) == (ours["wifi"]["broker"], ours["wifi"]["key"])
    assert flash(ours, home, board="tank", add_network=HOME)[0]["wifi"]["folder"] == home.id()

    moved, lines = flash(ours, home, names_folder=True)
    assert moved["wifi"]["broker"]["password"] == home.passwords()["tank"]
    assert lines == [
        'wifi.broker: "192.0.2.1:1883" -> "192.0.2.20:1883"',
        f"wifi.login: from now on, that of {home.path}",
    ]

    replaced = folder.board_login("tank", replace=True)
    assert flash(ours, folder)[0]["wifi"]["broker"] == ours["wifi"]["broker"] | {"password": replaced.password}
    renamed, _ = flash(ours, folder, board="tiger")
    assert (renamed["wifi"]["broker"]["username"], networks(renamed["wifi"])) == ("tiger", [CLUB])


def test_networks_are_added_changed_and_forgotten(folder):
    settings, _ = flash(None, folder, board="tank", add_network=CLUB, country="it")
    settings, _ = flash(settings, folder, add_network=HOME)
    assert (networks(settings["wifi"]), settings["wifi"]["country"]) == ([HOME, CLUB], "IT")

    renewed = CLUB | {"password": "a newer one"}
    over_wifi = Change(add_network=renewed).made_to(settings, HOME)
    assert networks(over_wifi["wifi"]) == [renewed, CLUB, HOME]
    assert Change(add_network=renewed).made_to(over_wifi, CLUB) == over_wifi
    for joined, kept in ((CLUB, [CLUB]), (renewed, [renewed]), (HOME, [renewed, CLUB])):
        latest = CLUB | {"password": "the latest"}
        assert networks(Change(add_network=latest).made_to(over_wifi, joined)["wifi"]) == [latest, *kept, HOME]
    settings, lines = flash(settings, folder, add_network=renewed)
    assert networks(settings["wifi"]) == [renewed, HOME]
    assert lines == ['wifi.networks: ["home", "club"] -> ["club", "home"]', 'wifi.password: "club"']

    assert flash(settings, folder, fresh=True)[0]["wifi"] is None
    assert flash(settings, folder, forget_networks=["club", "home"])[0]["wifi"] is None
    assert folder.seekers() == set()
    with pytest.raises(BadInput, match="it knows club, home"):
        flash(settings, folder, forget_networks=["Club"])
    for number in range(4):
        settings, _ = flash(settings, folder, add_network={"ssid": f"pub {number}"})
    with pytest.raises(BadInput, match="6 networks at most"):
        flash(settings, folder, add_network={"ssid": "one more"})


@pytest.mark.parametrize(
    ("wishes", "said"),
    [
        ({}, "--board NAME"),
        ({"board": "tank", "country": "IT"}, "add --wifi"),
        ({"board": "a", "find": False}, "add --"),
    ],
)
def test_a_blank_board_needs_a_name_and_a_network(folder, wishes, said):
    with pytest.raises(BadInput, match=said):
        flash(None, folder, **wishes)
    assert not folder.path.exists()


def test_versions_are_told_apart():
    firmware = Firmware()
    versions = [firmware.version, "0.1.0", "0.1.0+000000", "0.0.9+abcdef", "10.0.0+abcdef", "1.0", "esp32", None]
    assert [firmware.age_of(one) for one in versions] == ["current", *["behind"] * 3, "ahead", *["unknown"] * 3]

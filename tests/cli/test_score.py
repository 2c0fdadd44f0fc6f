"""`tankbridge score` and `tankbridge check`."""

import json
import re
import tomllib

import pytest

from bridge.rulesets.brothers_in_arms.ruleset import Setup
from bridge.rulesets.brothers_in_arms.tanks.tables import HouseRules
from tests.support.battle import CLUB_FILE
from tests.support.tools import ROOT

START = '{"do": "start"}'
HIT = '{"at": 5, "do": "hit", "target": "m4a1", "zone": "engine", "calibre": "small"}'


@pytest.fixture
def score(tankbridge, tmp_path):
    def run(*lines):
        (tmp_path / "script.jsonl").write_text("\n".join(lines), "utf-8")
        return tankbridge("score", CLUB_FILE, tmp_path / "script.jsonl")

    return run


def test_the_example_script(tankbridge):
    code, out, err = tankbridge("score", ROOT / "config/match.toml", ROOT / "config/script.jsonl", "--log")
    assert (code, json.loads(out)["score"], json.loads(out)["winner"]) == (0, {"allies": 30, "axis": 80}, "axis")
    assert "12.0  Tiger hit Sherman's turret, large calibre: 80 points. 80 of 140. Turret jammed." in err


def test_a_refused_command_is_reported_and_the_script_goes_on(score):
    code, out, err = score(START, "", START, HIT)
    assert (code, json.loads(out)["vehicles"]["m4a1"]["damage"]) == (1, 30)
    assert "script.jsonl:3: refused: That cannot be done while the match is running." in err


def test_a_bad_board_message_is_only_logged(score):
    code, out, err = score(START, '{"v": 1, "type": "hit", "board": "M4 A1"}', HIT)
    assert (code, json.loads(out)["score"]["axis"]) == (0, 30)
    assert "script.jsonl:2: bad board message" in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (HIT.replace("m4a1", "m4a2"), "unknown vehicle 'm4a2'"),
        ('{"at": 4}', "before the previous line's 5"),
        ('{"at": "soon"}', "should be seconds"),
        ('{"at": NaN}', "is not JSON"),
        ('{"at": 7,5}', "decimal comma"),
        ("{\u201cdo\u201d: 1}", "curly quote"),
        ('{"target": "m4a1"}', "do: is missing"),
        ("[1]", "is not an object"),
        ("start", "not JSON"),
        ("[" * 50_000, "recursion limit"),
        ("{" + " " * 70_000 + "}", "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_line_gives_no_state(score, line, message):
    code, out, err = score(START, HIT, line)
    assert (code, out) == (2, "")
    assert "script.jsonl:3: " in err
    assert message in err


def test_every_malformed_line_is_listed_and_none_for_anothers_mistake(score):
    code, _, err = score(
        START,
        '{"at": 500}',
        '{"at": 6, "do": "pause"}',
        '{"at": 7, "do": "add_vehicle", "vehicle": {"id": "cub", "model": "tiger-1", "side": 5}}',
        HIT.replace("m4a1", "cub").replace('"at": 5', '"at": 8'),
        '{"do": "resoom"}',
        '{"do": "void", "entry": "pause#2"}',
    )
    assert (code, sorted(set(re.findall(r"jsonl:(\d)", err)))) == (2, ["3", "4", "6"])


def test_a_blank_line_changes_no_die(score):
    hits = [HIT.replace("engine", "hull_side").replace("}", ', "moving": true}')] * 6
    assert score(START, *hits) == score("", START, "", *hits)


def test_check_sums_up_a_sound_file(tankbridge):
    code, out, _ = tankbridge("check", ROOT / "config/house-rules.toml")
    assert code == 0
    assert "axis: 1 vehicle, worth 160 points" in out


def test_check_counts_squads_in_a_sides_worth(tankbridge):
    _, out, _ = tankbridge("check", ROOT / "config/combined-arms.toml")
    # 140 + 180 + 70; an officer, three NCOs and twelve privates.
    assert "allies: 3 vehicles and 2 squads (16 men), worth 970 points" in out


def test_check_gives_the_line_of_every_mistake(tankbridge, tmp_path):
    (tmp_path / "match.toml").write_text(
        '[rules]\nreload = 3\n\n[[vehicles]]\nid = "a"\nmodel = "tigre-1"\nside = "axis"'
    )
    code, _, err = tankbridge("check", tmp_path / "match.toml")
    first, second = err.splitlines()
    assert code == 2
    assert all(part in first for part in ("match.toml:2: ", "'reload_s'"))
    assert all(part in second for part in ("match.toml:6: ", "'tiger-1'"))


def test_the_example_shows_every_house_rule_at_its_default():
    shown = tomllib.loads((ROOT / "config/house-rules.toml").read_text())["rules"]
    assert shown == Setup().rules.model_dump(exclude_none=True)
    assert HouseRules.model_fields.keys() - shown.keys() == {"default_calibre", "repair_up_to_percent", "score_to_win"}

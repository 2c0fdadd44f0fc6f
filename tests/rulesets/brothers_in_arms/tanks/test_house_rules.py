"""A club's own rules and models."""

import re
import tomllib
import unicodedata
from pathlib import Path

import pytest
import tomli_w

from bridge.errors import BadInput, Refused
from bridge.rulesets import MatchFile, stored_setup
from bridge.rulesets.brothers_in_arms.tanks.tables import Model
from bridge.rulesets.hit_count.setup import ClassedModel
from bridge.rulesets.released import whole_setup, with_todays_rulings
from bridge.schema import fold, is_name, validate
from tests.support.battle import Battle, club, stock_club

MANUAL = Path(__file__).parents[4] / "docs/rules.md"


def own(like="tiger-1", **keys):
    """A match of the club's own `cat`, on the board of that name, and a plain Sherman."""
    vehicles = [
        {"id": "cat", "model": "cat", "side": "axis", "board": "cat", "code": 1},
        {"id": "plain", "model": "sherman-m4a1", "side": "allies", "board": "plain", "code": 2},
    ]
    return {"models": {"cat": {"like": like, **keys}}, "vehicles": vehicles}


def saved_and_opened(setup):
    return validate(MatchFile, tomllib.loads(tomli_w.dumps(setup.as_file()))).root


def test_a_tiger_with_no_armour_written_has_none():
    battle = Battle(own(turns={}))
    battle.hit("cat", "turret", "small")
    assert battle["cat.damage"] == 40


@pytest.mark.parametrize(
    ("model", "written", "played"),
    [
        ("tiger-1", {"turns": {}}, {}),
        ("jagdpanther", {"crawls_after": []}, ()),
        ("tiger-1", {"machine_guns": []}, ()),
        ("sherman-m4a4", {"he_gun": ""}, None),
        ("pak-40", {"wrecked_at": ""}, None),
        ("tiger-1", {"reload_s": 0}, 0),
        ("tiger-1", {"breaks_at": {}}, {}),
    ],
)
def test_an_empty_value_replaces_the_inherited_one_through_a_save(model, written, played):
    setup = club({"models": {model: written, "heir": {"like": model}}})
    (key,) = written
    assert [getattr(setup.models[name], key) for name in (model, "heir")] == [played, played]
    assert saved_and_opened(setup) == setup


def test_an_empty_collection_replaces_the_books_in_any_table():
    setup = club({"infantry": {"no_grenades": {}}, "allowances": {"allies": {}}}, breaks_at={})
    assert (setup.infantry.no_grenades, setup.allowances["allies"], setup.rules.breaks_at) == ({}, {}, {})
    assert saved_and_opened(setup) == setup


def test_a_heading_with_nothing_under_it_changes_nothing():
    assert club({"hits": {"small": {}}, "models": {"tiger-1": {}}, "batteries": {}, "allowances": {}}) == club()


@pytest.mark.parametrize(
    ("tables", "says"),
    [
        (own(ammo={}), "models.cat.ammo.ap: is missing"),
        ({"guns": {"sixths": {}}}, "guns.sixths: is empty"),
        (own(breaks_at={"track": 5}), "models.cat.breaks_at.track: unknown value 'track': did you mean 'tracks'"),
        ({"rules": {"breaks_at": {"engine": True}}}, 'rules.breaks_at.engine: should be a number .* or "never"'),
        (own(value=100) | {"rules": {"repair_up_to_percent": 101}}, "^rules.repair_up_to_percent: [^\n]*$"),
        ({"rules": {"repair_up_to_percent": 50}, "models": {"a": 3, "b": {"like": "c"}}}, "models.b.like: unknown"),
    ],
)
def test_what_cannot_be_played_is_a_mistake(tables, says):
    with pytest.raises(BadInput, match=says):
        club(tables)


def test_a_hit_worth_no_points_breaks_nothing_and_cancels_no_repair():
    battle = Battle(own() | {"hits": {"small": {"tracks": 0, "hull": 0}}})
    battle.hit("plain", "turret", "small")
    battle.do("repair", vehicle="plain")
    hits = [battle.hit("plain", zone, "small") for zone in ("track_left", "hull_side")]
    assert battle.see("plain.broken", "plain.status") == (["turret"], "repairing")
    assert all("no points for that" in battle.text(hit) for hit in hits)


def test_a_match_of_the_release_still_throws_that_track_and_its_rematch_does_not():
    vehicles = club(own("mark-3")).model_dump(mode="json")["vehicles"][1:]
    released = stored_setup(whole_setup({"hits": {"small": {"tracks": 0}}, "vehicles": vehicles}))
    rematch = validate(MatchFile, with_todays_rulings(released.as_file())).root
    for setup, broken in ((released, ["track_left"]), (rematch, [])):
        battle = Battle(roster=lambda _, setup=setup: setup)
        battle.hit("plain", "track_left", "small")
        assert battle["plain.broken"] == broken


def test_a_part_breaks_at_its_own_damage_and_a_model_comes_before_the_club():
    battle = Battle(own(breaks_at={"Tracks": "Never"}), breaks_at={"tracks": 60, "turret": "never"})
    for zone in ("track_left", "track_right", "turret"):
        battle.hit("plain", zone, "medium" if zone != "turret" else "small")
    assert battle.see("plain.broken", "plain.drive") == ([], "full")
    battle.hit("plain", "tracks", "medium")
    assert battle.see("plain.broken", "plain.drive") == (["track_left"], "pivot")
    for zone in ("track_left", "track_left", "engine"):
        battle.hit("cat", zone, "medium")
    assert battle["cat.broken"] == ["engine"]


def test_a_repair_starts_a_parts_count_again():
    battle = Battle(own(), breaks_at={"tracks": 60}, repair_minutes=0.1)
    battle.hit("plain", "track_left", "medium")
    battle.do("repair", vehicle="plain")
    battle.hit("plain", "track_left", "medium")
    assert battle.see("plain.damage", "plain.broken") == (30, [])


def test_an_engine_weakens_only_when_it_would_break():
    battle, drives = Battle(own("jagdpanther", breaks_at={"engine": 60})), []
    for _ in range(3):
        battle.hit("cat", "engine", "small")
        drives.append(battle["cat.drive"])
    assert drives == ["full", "crawl", "none"]


def test_the_clubs_threshold_gives_way_only_to_one_that_it_has_written():
    models = {"tiger-1": {"repair_up_to": 140}, "heir": {"like": "tiger-1"}, "small": {"like": "tiger-2", "value": 99}}
    setup = club({"models": models}, repair_up_to_percent=50)
    expected = {"mark-3": 55, "tiger-2": 90, "tiger-1": 140, "heir": 140, "small": 49, "pak-40": 0}
    assert {name: setup.models[name].repair_up_to for name in expected} == expected
    assert saved_and_opened(setup) == setup == stored_setup(setup.model_dump(mode="json"))
    saved = setup.as_file()
    assert saved["models"].keys() == models.keys()
    later = validate(MatchFile, saved | {"rules": {"repair_up_to_percent": 100}}).root
    assert [later.models[name].repair_up_to for name in ("mark-3", "small", "tiger-1")] == [110, 99, 140]


def test_a_repair_is_refused_past_the_clubs_threshold():
    battle = Battle(own(), repair_up_to_percent=25)
    battle.hit("plain", "turret", "small")
    with pytest.raises(Refused, match="35"):
        battle.do("repair", vehicle="plain")


@pytest.mark.parametrize(("clubs", "models", "needs"), [(5, 9, ["allow"]), (0, 9, ["allow"]), (9, 5, []), (9, 0, [])])
def test_a_models_own_reload_goes_to_its_board_and_judges_its_shots(clubs, models, needs):
    battle = Battle(own(reload_s=models), reload_s=clubs, start=False)
    assert battle.orders("cat").reload_ms == models * 1000
    battle.do("start", at=0)
    for counter, at in enumerate((10, 16)):
        battle.report("hit", "plain", at=at, zone="hull_side", code="native", shooter=1, counter=counter)
    assert battle["needs"] == needs
    assert [battle.orders(board).reload_ms for board in ("cat", "plain")] == [models * 1000, clubs * 1000]


def test_a_models_own_reload_comes_before_its_class():
    battle = Battle({**own(reload_s=4), "sides": ["allies", "axis"]}, roster=stock_club)
    assert [battle.orders(board).reload_ms for board in ("cat", "plain")] == [4000, 5000]


def test_check_prints_a_model_as_it_will_be_played(tankbridge, tmp_path):
    rules = {"reload_s": 7, "repair_up_to_percent": 50, "breaks_at": {"engine": 80}}
    (file := tmp_path / "match.toml").write_text(tomli_w.dumps(own(turns={}, breaks_at={"turret": "never"})))
    file.write_text(file.read_text() + tomli_w.dumps({"rules": rules}))
    code, out, _ = tankbridge("check", file, "--model", "Cat", "--model", "King Tiger")
    printed = tomllib.loads(out)
    expected = {"value": 180, "repair_up_to": 90, "reload_s": 7, "turns": {}}
    assert (code, list(printed["models"])) == (0, ["cat", "tiger-2"])
    assert printed["models"]["cat"].items() >= expected.items()
    assert printed["models"]["cat"]["breaks_at"] == {"tracks": 1, "engine": 80, "turret": "never"}
    assert validate(MatchFile, printed).root.as_played("cat") == printed["models"]["cat"]
    assert "did you mean 'cat'" in tankbridge("check", file, "--model", "catt").err


def test_the_manual_lists_every_key_of_a_model():
    table = MANUAL.read_text().partition("| Model key |")[2].partition("\n\n")[0]
    listed = [key for row in table.splitlines()[2:] for key in re.findall(r"`(\w+)`", row.split("|")[1])]
    keys = {field.alias or name for kind in (Model, ClassedModel) for name, field in kind.model_fields.items()}
    assert sorted(listed) == sorted(keys)


@pytest.mark.parametrize(
    "word",
    [
        "İzmir",
        "Königstiger",
        "Τίγρης",
        "Тигр",
        "अर्जुन",
        "เสือโคร่ง",
        "تیز\u200cتک",
        "キング・タイガー",
        "호랑이",
        "Col·lega",
    ],
)
def test_an_id_may_be_a_word_of_any_script_however_it_is_typed(word):
    decomposed = unicodedata.normalize("NFD", word)
    battle = Battle({"sides": [word, "b"], "vehicles": [{"id": decomposed, "model": "m3", "side": word.upper()}]})
    for typed in (word, decomposed, word.upper()):
        battle.hit(typed, "hull", "small")
    assert battle[f"{fold(word)}.damage"] == 60


@pytest.mark.parametrize("line", ["[models.königstiger]", "[models.अर्जुन]", "models.тигр.value = 9"])
def test_a_key_in_another_script_is_told_to_take_quotes(tankbridge, tmp_path, line):
    (tmp_path / "match.toml").write_text(line, "utf-8")
    assert 'between quotes, as in [models."königstiger"]' in tankbridge("check", tmp_path / "match.toml").err


def test_turkish_is_typed_with_the_usual_i():
    assert {fold(typed) for typed in ("İzmir", "İZMİR", "izmir", "I\u0307zmir")} == {"izmir"}


@pytest.mark.parametrize("text", ["a/b", "é+", "é#", "\u0301a", "é\u202eb", "é\n", "é" * 41, ""])
def test_what_would_spoil_a_topic_or_a_line_is_still_no_id(text):
    assert not is_name(text)

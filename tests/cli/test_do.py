"""`do`, `log` and `matches`."""

import json
import shlex

import pytest

from bridge.cli._client import Client
from bridge.cli._fields import fields_of
from bridge.cli._grammar import form_of, read_command, stop_or_release, summaries
from bridge.cli._program import load
from bridge.engine.events import event_fields
from bridge.errors import BadInput
from bridge.rulesets import DEFAULT, RULESETS
from tests.support.battle import Battle, stock_club
from tests.support.bridge import DUEL
from tests.support.tools import ROOT

NAMED = {"vehicles": [{"id": "t-131", "name": "Old Faithful", "model": "tiger-1", "side": "axis"}]}
EVERY_COMMAND = [(game, do) for game, ruleset in RULESETS.items() for do in ruleset.events.commands]


def read(text, state=None, entry=None):
    return read_command(shlex.split(text), state or Battle(NAMED).playback.state(), lambda _: entry)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("START", {}),
        (
            "hit 'old faithful' turret --shooter=b --moving",
            {"target": "t-131", "zone": "turret", "shooter": "b", "moving": True},
        ),
        (
            "hit --no-moving --zone hull a --range-m 2.5",
            {"target": "a", "zone": "hull", "moving": False, "range_m": 2.5},
        ),
        (
            "hit a hull --frontal no --dice 3,4 --dice 5",
            {"target": "a", "zone": "hull", "frontal": False, "dice": [3, 4, 5]},
        ),
        ("points axis -20 none", {"side": "axis", "points": -20, "reason": "none"}),
        ("unlock 131 off", {"vehicle": "131", "on": False}),
        ("hold hill none", {"objective": "hill", "side": None}),
        ("swap-battery a", {"vehicle": "a"}),
        ("add-vehicle b m3 --ammo ap=1,he=0", {"vehicle": "b", "model": "m3", "ammo": {"ap": 1, "he": 0}}),
        ("air-pass axis --release wing_bombs=2", {"side": "axis", "release": {"wing_bombs": 2}}),
        (
            "fire 2 a.1 --targets b.1,b.2 --targets soldier=b.3,cover=yes",
            {
                "range_m": 2,
                "by": "a.1",
                "targets": [{"soldier": "b.1"}, {"soldier": "b.2"}, {"soldier": "b.3", "cover": True}],
            },
        ),
        ("add-squad a axis 6 --name A", {"squad": "a", "side": "axis", "soldiers": [{"count": 6}], "name": "A"}),
        (
            "add-squad a axis --soldiers rank=nco --soldiers count=5,role=engineer",
            {"squad": "a", "side": "axis", "soldiers": [{"rank": "nco"}, {"count": 5, "role": "engineer"}]},
        ),
    ],
)
def test_words_become_the_apis_command(text, fields):
    assert read(text) == {"do": text.split()[0].lower().replace("-", "_"), **fields}


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("strat", "did you mean 'start'"),
        ("knock-out a", "command of hit-count"),
        ("hit a", "zone: is missing: write `hit TARGET ZONE`. One of: track_left"),
        ("hit a hull --shoter b", "did you mean '--shooter'"),
        ("hit a hull --shooter", "--shooter needs a value"),
        ("hit a hull --die 1 --die 2", "--die is given twice"),
        ("points axis 5 left the field", "'the' is a word too many.*quotes"),
        ("unlock a maybe", "yes or no"),
        ("amend", "entry: is missing"),
    ],
)
def test_a_mistake_is_told_with_its_fix(text, says):
    with pytest.raises(BadInput, match=says):
        read(text)


def test_every_command_of_the_example_scripts_can_be_typed():
    lines = [json.loads(one) for path in (ROOT / "config").glob("*.jsonl") for one in path.read_text().splitlines()]
    events, state = RULESETS[DEFAULT].events, Battle().playback.state()
    commands = [{key: one[key] for key in one if key not in ("at", "id")} for one in lines if "do" in one]
    assert len(commands) > 15
    for given in (one for one in commands if one["do"] != "amend"):
        command, words = events.parse_command(given)[1], [given["do"]]
        for name, field in fields_of(type(command)).items():
            if name in (fields := event_fields(command)):
                values = fields[name] if field.item and field.item.parts else [fields[name]]
                words += [f"{field.flag}={field.spell(value)}" for value in values]
        assert events.parse_command(read_command(words, state, None))[1] == command


def test_every_command_has_help_for_every_field_and_none_is_a_flag_of_dos_own(tankbridge):
    overview, own = tankbridge("do", "--help").out, {flag for one in load("do").params for flag in one.opts}
    for game, do in EVERY_COMMAND:
        name = do.replace("_", "-")
        assert f"\n  {name} " in overview
        assert summaries(game)[name]
        assert not own & {field.flag for field in form_of(game, do)}
    shown = tankbridge("do", "hit", "--help").out
    assert all(
        text in shown for text in ("hit TARGET ZONE   (in brothers", "hit TARGET   (in hit-count)", "From 1 to 6")
    )


def test_the_form_is_that_of_the_matchs_own_game():
    state = Battle(roster=stock_club).playback.state()
    assert read("hit a", state) == {"do": "hit", "target": "a"}
    assert read("add-vehicle a m3 --class heavy", state)["class"] == "heavy"


async def test_a_match_is_refereed_from_the_command_line(bridge, referee):
    await bridge.start()
    assert (await referee("do", "start")).out.endswith("Duel (running): allies 0, axis 0\n")
    held = await bridge.board("sherman").hit("turret", code="tamiya")
    listed = (await referee("log", "--questions")).out
    assert f"tankbridge do answer {held} {{tiger | small | medium | large | no}}" in listed
    assert "did you mean 'tiger'" in (await referee("do", "answer", held, "tigre")).err
    assert "axis 80" in (await referee("do", "answer", held, "Tiger")).out
    assert "asks nothing now" in (await referee("do", "answer", held, "tiger")).err
    assert "axis 60" in (await referee("do", "amend", held, "--zone", "engine", "--preview")).out
    assert (await bridge.state())["score"]["axis"] == 80
    assert "axis 60" in (await referee("do", "amend", held, "--zone", "engine", "--reason", "saw it")).out
    bonus = (await referee("do", "points", "allies", "-5", "\x1b[2Jlate")).out
    assert ("\x1b" in bonus, "allies -5" in bonus) == (False, True)
    assert "Gone, far" in (await referee("do", "amend", bonus.split()[0], "--set", "reason=Gone, far")).out
    assert "(struck out)" in (await referee("do", "void", bonus.split()[0])).out
    assert (await referee("do", "end")).code == 0
    printed = (await referee("log")).out.splitlines()
    assert [one.split()[0] for one in printed] == [entry["id"] for entry in await bridge.log()]
    assert "motore" in (await referee("log", "--lang", "it", "--vehicle", "Sherman")).out


async def test_a_past_match_is_corrected_while_the_next_is_open(bridge, referee):
    await bridge.start()
    await bridge.command("start")
    hit = await bridge.command("hit", target="sherman", zone="turret", calibre="large")
    assert "end it first" in (await referee("do", "open", ROOT / "config/hit-count.toml")).err
    await bridge.command("end")
    assert (await referee("do", "open", ROOT / "config/hit-count.toml")).code == 0
    key = next(one.split()[0] for one in (await referee("matches")).out.splitlines() if "Duel" in one)
    assert hit in (await referee("log", "--match", key)).out
    assert "axis 40" in (await referee("do", "amend", hit, "--calibre", "small", "--match", key)).out
    assert (await bridge.get(f"/api/state?match={key}"))["score"]["axis"] == 40
    assert ((await bridge.state())["ruleset"], await bridge.log()) == ("hit-count", [])


async def test_dice_are_answered_together_or_one_by_one(bridge, referee):
    await bridge.start(DUEL | {"rules": {"dice": "ask"}})
    await referee("do", "add-squad", "able", "allies", "3")
    await referee("do", "add-squad", "fritz", "axis", "3")
    await referee("do", "start")
    entry = (await referee("do", "melee", "able.1", "fritz.1")).out.split()[0]
    for dice in ("1", "1,6 6"):
        assert (await referee("do", "answer", entry, dice)).code == 0
    assert (await bridge.log("melee"))[0]["event"]["dice"] == [1, 1, 6, 6]


async def test_a_command_whose_answer_is_lost_counts_once(bridge, referee, monkeypatch):
    await bridge.start()
    await bridge.command("start")
    post, lost = Client.post, []

    def losing_the_first(*arguments, **options):
        answer = post(*arguments, **options)
        if not lost:
            lost.append(answer)
            raise ConnectionResetError
        return answer

    monkeypatch.setattr(Client, "post", losing_the_first)
    assert (await referee("do", "points", "axis", "5", "bonus")).out.startswith(lost[0]["id"])
    assert (await bridge.state())["score"]["axis"] == 5


async def test_a_hit_can_be_dated_before_a_pause(bridge, referee):
    await bridge.start()
    for do in ("start", "pause"):
        await bridge.command(do)
        bridge.pass_time(10_000)
    assert "axis 80" in (await referee("do", "hit", "sherman", "turret", "--shooter", "tiger", "--ago", 15)).out


async def test_exit_codes_and_the_stop(bridge, referee):
    await bridge.start(DUEL | {"vehicles": []})
    for words, code, says in [
        ("pause", 1, "being set up"),
        ("repair nobody", 2, "unknown vehicle"),
        ("void nothing", 2, "unknown entry"),
        ("points axis 2,5 why", 2, "points"),
        ("start --match 99", 2, "99"),
        ("countdown 601", 2, "600"),
        ("countdown", 2, "countdown SECONDS|off"),
        ("halt off", 2, "halt --release"),
        ("release", 2, "halt --release"),
        ("halt --release", 2, "halt --release"),
        ("halt --on=false", 2, "halt --release"),
        ("take-over tiger", 1, "nothing to take over"),
    ]:
        outcome = await referee("do", *words.split())
        assert (outcome.code, outcome.out, says in outcome.err) == (code, "", True), outcome


@pytest.mark.parametrize("words", ["halt", "halt yes", "HALT --on true", "halt all now", "stop"])
async def test_no_slip_after_halt_holds_up_the_stop(bridge, referee, words):
    await bridge.start({"vehicles": []})
    assert ((await referee("do", *words.split())).code, (await bridge.state())["halt"]["on"]) == (0, True)


def test_whoever_types_stop_is_told_of_halt(tankbridge):
    outcome = tankbridge("stop")
    assert (outcome.code, "`tankbridge halt`" in outcome.err) == (2, True)


def test_no_games_command_is_taken_for_the_stop():
    assert {name for game in RULESETS for name in summaries(game) if stop_or_release([name])} == {"halt"}

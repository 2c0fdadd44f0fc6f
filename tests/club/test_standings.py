import csv
import io
import json
import sqlite3
import time
from contextlib import closing
from datetime import date

import pytest

from bridge.club.calendar import Period
from bridge.club.club import Club
from bridge.club.results import Entrant, Result
from bridge.club.standings import MAX_STEPS, Scorebook
from bridge.storage.journal.matches import Digest
from tests.club.support import download, duel, ok, play, refused, table
from tests.released.release import unpack
from tests.support.bridge import DUEL, Bridge

HOUR_MS = 3_600_000
ANNA_WON = {"Anna": (4, 1, 1, 1, 0), "Bea": (0, 1, 0, 0, 1)}


@pytest.fixture
def in_honolulu(monkeypatch):
    """Where the fake computer starts at 22:00 on 14 January 2027, though by UTC it is the 15th."""
    if not hasattr(time, "tzset"):
        pytest.skip("the time zone cannot be set here")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "HST10")
        time.tzset()
        yield
    time.tzset()


async def test_they_follow_each_correction_and_each_mark_at_once(bridge, tankbridge):
    await bridge.start(None)
    (kill,) = await play(bridge, duel())
    assert await table(bridge) == ANNA_WON
    void = await bridge.command("void", entry=(await bridge.log("end"))[0]["id"])
    assert await table(bridge) == {}
    assert json.loads(tankbridge("standings", "--json", "--data", bridge.folder.path).out)["drivers"] == []
    await bridge.command("void", entry=void)
    assert await table(bridge) == ANNA_WON

    await play(bridge, duel(), [("sherman", "tiger")] * 2)
    assert await table(bridge) == {"Bea": (5, 2, 1, 2, 1), "Anna": (4, 2, 1, 1, 2)}
    await ok(bridge, "/api/commands?match=2", {"do": "void", "entry": kill})
    assert await table(bridge) == {"Bea": (6, 2, 1, 2, 0), "Anna": (1, 2, 0, 0, 2)}
    assert (await ok(bridge, "/api/club/matches/3", {"practice": True}))["practice"] == ["3"]
    await ok(bridge, "/api/club/scoring", {"draw": 2})
    assert await table(bridge, keys=("place", "points")) == {"Anna": (1, 2), "Bea": (1, 2)}
    await ok(bridge, "/api/club/matches/current", {"practice": False})
    served = await bridge.get("/api/standings")
    assert [(row["id"], row["driver"], row["progress"]) for row in served["vehicles"]] == [
        ("sherman", "Bea", [2, 7]),
        ("tiger", "Anna", [2, 2]),
    ]
    await bridge.stop()
    assert json.loads(tankbridge("standings", "--json", "--data", bridge.folder.path).out) == served


async def test_the_books_game_has_deaths_and_accuracy_and_names_no_hidden_driver_before_the_end(bridge):
    tiger, sherman = DUEL["vehicles"]
    ambush = {"id": "pak", "model": "pak-40", "side": "axis", "driver": "Carlo", "hidden": True}
    await bridge.start(DUEL | {"vehicles": [tiger | {"driver": "Anna"}, sherman | {"driver": "Bea"}, ambush]})
    await bridge.command("start")
    await bridge.command("shot", vehicle="tiger")
    bridge.pass_time(90_000)
    await bridge.command("hit", target="sherman", zone="belly", shooter="tiger")
    assert [one["name"] for one in (await bridge.get("/api/club", referee=False))["drivers"]] == ["Anna", "Bea"]
    await bridge.command("end")
    keys = ("wins", "kills", "deaths", "accuracy")
    assert await table(bridge, keys=keys) == {"Anna": (1, 1, 0, 0.5), "Carlo": (1, 0, 0, None), "Bea": (0, 0, 1, None)}


async def test_of_three_sides_two_draw_and_a_driver_of_two_tanks_plays_one_match(bridge):
    await bridge.start(None)
    match = duel(sides=["red", "blue", "green"])
    match["vehicles"] += [
        {"id": "kv", "model": "kv-1", "side": "green", "driver": "Carlo"},
        {"id": "su", "model": "su-100", "side": "green", "driver": "carlo"},
    ]
    await play(bridge, match, [("tiger", "kv"), ("sherman", "su")])
    found = await table(bridge, keys=("points", "matches", "draws", "deaths"))
    assert found == {"Anna": (2, 1, 1, 0), "Bea": (2, 1, 1, 0), "Carlo": (0, 1, 0, 2)}


async def test_an_import_counts_and_a_battle_counts_once(bridge, tmp_path):
    await bridge.start(None)
    await play(bridge, duel())
    files = [await bridge.get(f"/api/matches/2/export?lang={language}") for language in ("en", "it")]
    async with Bridge(tmp_path / "other") as other:
        await other.start(None)
        for one in (bridge, other):
            keys = {(await ok(one, "/api/imports", file))["match"] for file in files}
            assert (len(keys), await table(one)) == (2, ANNA_WON)


async def test_an_export_takes_its_marks_along_and_they_hold_for_an_earlier_copy(bridge, tmp_path):
    await bridge.start(None)
    files = []
    for key, mark in ((2, {"practice": True}), (3, {"day": "2026-08-31"})):
        await play(bridge, duel())
        files.append(await bridge.get(f"/api/matches/{key}/export"))
        await ok(bridge, f"/api/club/matches/{key}", mark)
        files.append(await bridge.get(f"/api/matches/{key}/export"))
    async with Bridge(tmp_path / "other") as other:
        await other.start(None)
        for file in files:
            await ok(other, "/api/imports", file)
        assert (await table(other), (await other.get("/api/standings"))["days"]) == (ANNA_WON, ["2026-08-31"])


@pytest.mark.usefixtures("in_honolulu")
async def test_a_match_counts_for_the_local_day_on_which_it_was_started(bridge):
    await bridge.start(None)
    await play(bridge, duel())
    await ok(bridge, "/api/matches", duel(red="Carlo"))
    await bridge.restart(12 * HOUR_MS)
    await play(bridge)
    assert await table(bridge, "?day=2027-01-14") == ANNA_WON
    assert list(await table(bridge, "?day=today")) == ["Carlo", "Bea"]
    season = await bridge.get("/api/standings?season=current")
    assert (season["season"], season["steps"], season["matches"]) == (2027, ["2027-01-14", "2027-01-15"], 2)

    await ok(bridge, "/api/club/matches/2", {"day": "2026-08-31"})
    await ok(bridge, "/api/club/scoring", {"season_starts": 9})
    assert (await bridge.get("/api/standings"))["seasons"] == [2026, 2025]
    assert await table(bridge, "?season=2025") == ANNA_WON
    assert "unknown match" in await refused(bridge, "/api/club/matches/9", {"practice": True}, 422)
    for query, fix in (("day=14/01/2027", "2027-01-15"), ("season=27", "year"), ("day=today&season=2027", "keep one")):
        status, answer = await bridge.request("GET", f"/api/standings?{query}")
        assert (status, fix in answer["error"]) == (422, True)


async def test_a_reading_takes_in_only_the_digests_that_are_new(bridge, monkeypatch):
    await bridge.start(None)
    for _ in range(5):
        await play(bridge, duel(), ())
    await table(bridge)
    await play(bridge, duel(), ())
    await bridge.daemon.club_day.standings(Period(), referee=False)
    loaded, load = [], Digest.load
    monkeypatch.setattr(Digest, "load", lambda stored: loaded.append(stored) or load(stored))
    assert (await table(bridge))["Anna"][1] == 6
    assert len(loaded) == 2


async def test_the_exports_keep_names_as_text_and_state_the_rules(bridge):
    await bridge.start(None)
    await play(bridge, duel(red="=1+1", blue="<b>Bea</b>"))
    raw = await download(bridge, "/api/standings/export?lang=it", referee=False)
    rows = list(csv.DictReader(io.StringIO(raw.decode("utf-8-sig")), delimiter=";"))
    assert [(row["Classifica"], row["Pilota"], row["Veicolo"], row["Punti"]) for row in rows[::2]] == [
        ("Piloti", "'=1+1", "", "4"),
        ("Carri", "'=1+1", "Tiger", "4"),
    ]
    page = (await download(bridge, "/api/standings/export?format=html&season=current")).decode()
    assert all(text in page for text in ("2027 season", "&lt;b&gt;Bea", "<polyline", "3 for a win", "Ties go"))
    assert b"0 matches count" in await download(bridge, "/api/standings/export?format=html&season=1999")


def test_the_releases_matches_count_and_a_damaged_one_is_named(tmp_path, tankbridge):
    sound, spoilt = (unpack("club", tmp_path / name) / "data" for name in ("sound", "spoilt"))
    with closing(sqlite3.connect(spoilt / "journal.sqlite")) as database, database:
        database.execute("UPDATE facts SET at_ms = at_ms + 1 WHERE match = 3")
    ended = tankbridge("export", "--list", "--data", sound).out.count("\tended\t")
    assert json.loads(tankbridge("standings", "--json", "--data", sound).out)["matches"] == ended > 1
    code, out, err = tankbridge("standings", "--json", "--data", spoilt)
    assert (code, json.loads(out)["matches"], "match 3" in err) == (0, ended - 1, True)


def book_of(*matches):
    """Each match is a day, and by driver a result, kills and deaths."""
    book = Scorebook()
    for number, (day, played) in enumerate(matches, 1):
        entrants = [Entrant(name, name, "T-34", name, *how, 0, 0) for name, how in played.items()]
        book.put(number, Result(number, "Match", f"{day}T12:00:00", number, 1, entrants))
    return book


def test_ties_go_to_wins_kills_fewer_deaths_and_fewer_matches_and_are_then_shared():
    first = {"wins": ("win", 0, 9), "kills": ("loss", 3, 9), "deaths": ("draw", 2, 0), "more": ("draw", 2, 1)}
    first |= {"b": ("draw", 2, 1), "a": ("draw", 2, 1)}
    book = book_of(("2027-03-01", first), ("2027-03-01", {"more": ("loss", 0, 0)}))
    rows = book.standings(Club(), Period())["drivers"]
    assert {row["points"] for row in rows} == {3}
    assert [(row["place"], row["driver"]) for row in rows] == [
        *((1, "wins"), (2, "kills"), (3, "deaths"), (4, "a"), (4, "b"), (6, "more"))
    ]


def test_a_long_seasons_chart_is_thinned_and_ends_at_the_total():
    days = [date.fromordinal(date(2027, 1, 1).toordinal() + 3 * number) for number in range(100)]
    found = book_of(*((day, {"Anna": ("win", 0, 0)}) for day in days)).standings(Club(), Period(season=2027))
    assert (len(found["steps"]), found["steps"][-1]) == (MAX_STEPS, str(days[-1]))
    assert found["drivers"][0]["progress"][-1] == found["drivers"][0]["points"] == 300

"""A damaged journal is reported and never overwritten, and a backup brings the matches back."""

import re
import sqlite3
from contextlib import closing
from random import Random

import pytest

from bridge.errors import BadInput
from bridge.storage.journal.journal import SCHEMA, Journal
from tests.released.release import unpack
from tests.support.bridge import DUEL

PAGE_BYTES = 4096


@pytest.fixture
async def journal(bridge):
    """Of a bridge that played a match to its end, and stopped."""
    await bridge.start()
    await bridge.command("start")
    await bridge.board("sherman").hit("turret")
    await bridge.command("points", side="allies", points=12345, reason="flag")
    await bridge.command("end")
    await bridge.stop()
    return bridge.folder.path / SCHEMA.file_name


DAMAGE = {
    "emptied": lambda data: b"",
    "header overwritten": lambda data: b"x" * 100 + data[100:],
    "another program's": lambda data: data[:68] + b"GPKG" + data[72:],  # the header's application id
    "cut short": lambda data: data[: 3 * PAGE_BYTES],
    "a page zeroed": lambda data: data[: 3 * PAGE_BYTES] + bytes(PAGE_BYTES) + data[4 * PAGE_BYTES :],
    "a digit changed": lambda data: data.replace(b"12345", b"12845"),
    "a set-up spoilt": lambda data: data.replace(b'"repair_minutes":2', b'"repair_minutes":3'),
}


@pytest.mark.parametrize("damage", DAMAGE)
async def test_damage_is_reported_the_file_is_kept_and_restore_brings_the_match_back(
    bridge, journal, damage, tankbridge
):
    journal.write_bytes(damaged := DAMAGE[damage](journal.read_bytes()))
    with pytest.raises(BadInput, match=r"is damaged .* `tankbridge restore`"):
        await bridge.start(new=True)
    assert journal.read_bytes() == damaged

    assert tankbridge("restore", "--data", bridge.folder.path).code == 0
    assert (bridge.folder.path / "replaced-1" / journal.name).read_bytes() == damaged
    await bridge.start(None)
    state = await bridge.state()
    assert (state["phase"], state["score"]) == ("ended", {"allies": 12345, "axis": 40})


async def test_a_journal_that_has_gone_missing_is_not_quietly_replaced(bridge, journal):
    journal.unlink()
    with pytest.raises(BadInput, match="it is missing"):
        await bridge.start()


async def test_a_newer_format_is_refused_untouched(bridge, journal):
    with closing(sqlite3.connect(journal)) as database:
        database.execute(f"PRAGMA user_version = {SCHEMA.format + 1}")
    before = journal.read_bytes()
    with pytest.raises(BadInput, match="upgrade tankbridge"):
        await bridge.start()
    assert journal.read_bytes() == before


async def test_restore_refuses_a_damaged_backup_a_missing_one_and_a_running_bridge(
    bridge, journal, tmp_path, tankbridge
):
    (backup,) = Journal(journal.parent).database.backups()
    (spoilt := tmp_path / "spoilt.sqlite").write_bytes(DAMAGE["a page zeroed"](backup.read_bytes()))

    def refusal(*arguments):
        code, _, err = tankbridge("restore", *arguments)
        assert code == 2
        return err

    assert "is damaged" in refusal(spoilt, "--data", bridge.folder.path)
    assert "there is no backup" in refusal("--data", tmp_path / "elsewhere")
    await bridge.start()
    assert "already running" in refusal("--data", bridge.folder.path)
    assert not list(bridge.folder.path.glob("replaced-*"))


def test_a_digit_changed_anywhere_in_the_file_is_found_unless_it_is_in_no_row(journal):
    def rows():
        with closing(sqlite3.connect(journal)) as database:
            return list(database.iterdump())

    sound, before, found = journal.read_bytes(), rows(), 0
    digits = [match.start() for match in re.compile(rb"[0-8]").finditer(sound, PAGE_BYTES)]
    for at in Random(1).sample(digits, 200):
        journal.write_bytes(sound[:at] + bytes([sound[at] + 1]) + sound[at + 1 :])
        try:
            Journal(journal.parent).database.verify()
        except BadInput:
            found += 1
        else:
            assert rows() == before
    assert found > 100


def test_doctor_finds_damage_in_a_past_match_of_format_1_and_upgrades_nothing(tmp_path, tankbridge):
    path = unpack("club", tmp_path) / "data" / SCHEMA.file_name
    tamper(path, "UPDATE facts SET at_ms = at_ms + 1 WHERE match = 2")
    code, out, _ = tankbridge("doctor", "--data", path.parent, "--mqtt", "off", "--http", ":0")
    assert (code, "is damaged (match 2" in out, Journal(path.parent).database.format()) == (1, True, 1)


def tamper(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        assert database.execute(statement).rowcount


async def test_doctor_finds_a_change_in_any_column_of_any_table(bridge, tankbridge):
    await bridge.start()
    await bridge.command("start")
    await bridge.board("sherman").status(mv=7_400)
    await bridge.command("end")
    await bridge.post("/api/garage/drivers", {"name": "Anna"})
    await bridge.stop()
    path = bridge.folder.path / SCHEMA.file_name
    sound = path.read_bytes()
    with closing(sqlite3.connect(path)) as database:
        columns = database.execute(
            "SELECT tables.name, columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns"
        ).fetchall()
    assert {table for table, _ in columns} == {table.name for table in SCHEMA.tables}
    for table, column in columns:
        path.write_bytes(sound)
        tamper(path, f"UPDATE {table} SET {column} = coalesce({column}, '') || '1'")
        with pytest.raises(BadInput, match="is damaged"):
            Journal(path.parent).database.verify()
    code, out, _ = tankbridge("doctor", "--data", path.parent, "--mqtt", "off", "--http", "127.0.0.1:0")
    assert (code, "fails its checksum" in out) == (1, True)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE digests SET digest = replace(digest, '12345', '12845')",
        "DELETE FROM facts WHERE match = 1 AND position = 3",
    ],
)
async def test_a_damaged_past_match_is_not_shown_and_hides_no_other(bridge, journal, statement):
    await bridge.start(new=True)
    tamper(journal, statement)
    listed = await bridge.get("/api/matches")
    assert (list(listed["matches"]), listed["unreadable"]) == (["2"], ["1"])
    status, answer = await bridge.request("GET", "/api/matches/1/results")
    assert (status, "is damaged" in answer["error"]) == (422, True)


async def test_an_upgrade_leaves_a_damaged_past_match_unreadable_and_takes_the_others(bridge, tmp_path, tankbridge):
    path = unpack("club", tmp_path) / "data" / SCHEMA.file_name
    tamper(path, "UPDATE facts SET at_ms = at_ms + 1 WHERE match = 2")
    await bridge.start(None)
    assert (await bridge.get("/api/matches"))["unreadable"] == ["2"]
    assert (await bridge.post("/api/matches", DUEL))[0] == 200
    await bridge.stop()
    assert "is damaged (match 2" in tankbridge("doctor", "--data", path.parent, "--mqtt", "off", "--http", ":0").out


def test_an_upgrade_stops_at_damage_in_the_match_to_resume_and_restore_goes_back_past_it(tmp_path, tankbridge):
    journal = Journal(unpack("club", tmp_path) / "data")
    tamper(journal.database.path, "UPDATE facts SET at_ms = at_ms + 1 WHERE match = (SELECT max(number) FROM matches)")
    backups = journal.database.backups()
    with pytest.raises(BadInput, match="is damaged"):
        journal.open()
    assert (journal.database.format(), journal.database.backups()) == (1, backups)
    assert tankbridge("restore", "--data", journal.database.folder).code == 0
    assert journal.open().matches


def test_a_journal_that_an_older_release_has_open_is_not_upgraded(tmp_path, monkeypatch):
    monkeypatch.setattr("bridge.storage.database.BUSY_PATIENCE_S", 0.05)
    journal = Journal(unpack("gunnery", tmp_path) / "data")
    with closing(sqlite3.connect(journal.database.path)) as older:
        older.executescript("PRAGMA journal_mode = WAL; SELECT * FROM bridge")
        with pytest.raises(BadInput, match="no other program has it open"):
            journal.find(None)
        assert older.execute("PRAGMA user_version").fetchone() == (1,)

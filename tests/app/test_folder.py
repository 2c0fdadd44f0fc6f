import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from bridge.app.folder import DataFolder
from bridge.app.whereabouts import Running
from bridge.errors import BadInput


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv("TANKBRIDGE_TOKEN", raising=False)
    return DataFolder(tmp_path / "club" / "data")


def test_a_second_daemon_is_refused_and_told_of_the_first(folder):
    with folder.lock():
        folder.announce(Running(42, "http://127.0.0.1:1", None, lan=False))
        with pytest.raises(BadInput, match=r"already running.*process 42"), DataFolder(folder.path).lock():
            pass
        assert folder.running().pid == 42
    with folder.lock():
        assert folder.running() is None


def test_what_a_crash_left_behind_is_not_a_running_daemon(folder):
    folder.create()
    folder.announce(Running(42, "http://127.0.0.1:1", None, lan=False))
    assert folder.running() is None


def test_only_the_owner_can_read_anything(folder):
    before = os.umask(0)
    try:
        folder.token(), folder.board_login("tiger")
    finally:
        os.umask(before)
    assert {path.stat().st_mode & 0o077 for path in (folder.path, *folder.path.iterdir())} == {0}


def test_secrets_are_random_and_kept(folder, tmp_path):
    other = DataFolder(tmp_path / "other")
    assert folder.token() == DataFolder(folder.path).token() != other.token()
    assert folder.board_login("tiger") != other.board_login("tiger")
    assert folder.board_login("tiger").password not in repr(folder.board_login("tiger"))


def test_logins_made_at_once_are_all_kept(folder):
    with ThreadPoolExecutor(4) as pool:
        logins = set(pool.map(lambda number: DataFolder(folder.path).board_login(f"b{number % 4}"), range(8)))
    assert sorted((login.username, login.password) for login in logins) == sorted(folder.passwords().items())


@pytest.mark.parametrize("damage", ["{", "[]", json.dumps({"tiger": ""}), json.dumps({"tiger": 1})])
def test_damaged_logins_are_reported_and_not_overwritten(folder, damage):
    folder.create()
    (folder.path / "logins.json").write_text(damage)
    with pytest.raises(BadInput, match=r"logins\.json is damaged"):
        folder.board_login("sherman")
    assert (folder.path / "logins.json").read_text() == damage


def test_an_emptied_token_file_does_not_mean_an_empty_token(folder):
    folder.create()
    (folder.path / "token").write_text("\n")
    assert len(folder.token()) == 32


def test_a_failed_write_keeps_the_old_secret(folder, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    token = folder.token()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        folder.token(replace=True)
    assert (folder.token(), list(folder.path.glob(".token*"))) == (token, [])

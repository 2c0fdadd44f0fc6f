import errno
import json
import os

import pytest


def test_a_login_stays_the_same_until_it_is_replaced(tankbridge, tmp_path):
    def login(*arguments):
        return json.loads(tankbridge("credentials", *arguments, "--data", tmp_path).out)

    tiger, sherman = login("tiger"), login("sherman")
    assert (set(tiger), tiger["username"]) == ({"username", "password"}, "tiger")
    assert login(" Tiger ") == tiger
    assert tiger["password"] not in (sherman["password"], login("--reader")["password"])
    assert tiger != login("tiger", "--replace") == login("tiger")
    assert login("sherman") == sherman


async def test_a_replaced_token_stops_working_at_once(tankbridge, bridge):
    await bridge.start()
    old = bridge.token
    new = json.loads(tankbridge("credentials", "--referee", "--replace", "--data", bridge.folder.path).out)["token"]
    for token, expected in ((old, 401), (new, 200)):
        headers = {"Authorization": f"Bearer {token}"}
        assert (await bridge.request("POST", "/api/commands", json={"do": "start"}, headers=headers))[0] == expected


def test_a_token_from_the_environment_cannot_be_replaced(tankbridge, tmp_path, monkeypatch):
    monkeypatch.setenv("TANKBRIDGE_TOKEN", "given")
    assert json.loads(tankbridge("credentials", "--referee", "--data", tmp_path).out) == {"token": "given"}
    assert tankbridge("credentials", "--referee", "--replace", "--data", tmp_path).code == 2


def test_a_full_disk_is_named_with_its_fix(tankbridge, tmp_path, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_space)
    outcome = tankbridge("credentials", "--referee", "--data", tmp_path)
    assert outcome.code == 2
    assert outcome.err == f"{tmp_path / 'token'}: No space left on device: free some space on that disk\n"


def test_mosquittos_files_are_private_and_hold_no_password(tankbridge, tmp_path):
    tiger = json.loads(tankbridge("credentials", "tiger", "--data", tmp_path).out)
    own = json.loads(tankbridge("credentials", "--mosquitto", tmp_path / "out", "--data", tmp_path).out)
    files = sorted((tmp_path / "out").iterdir())
    assert [(path.name, path.stat().st_mode & 0o777) for path in files] == [
        ("tankbridge.acl", 0o600),
        ("tankbridge.passwords", 0o600),
    ]
    for text in (path.read_text() for path in files):
        for login in (tiger, own):
            assert login["username"] in text
            assert login["password"] not in text


@pytest.mark.parametrize(
    "arguments", [(), ("tiger", "--reader"), ("",), ("../x",), ("+",), ("tankbridge.bridge",), ("a\nb",), ("x" * 33,)]
)
def test_bad_input_makes_nothing(tankbridge, tmp_path, arguments):
    assert tankbridge("credentials", *arguments, "--data", tmp_path / "data")[:2] == (2, "")
    assert not (tmp_path / "data").exists()

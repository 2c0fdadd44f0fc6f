import asyncio
import os
import shutil
import socket

import pytest

from bridge.app.folder import DataFolder
from bridge.cli import _checkup
from bridge.links.mqtt.access import PRESENCE_TOPIC, READER_USER, Login
from bridge.links.mqtt.address import Embedded
from bridge.storage.backups import back_up
from bridge.storage.journal.backups import back_up_journal
from bridge.storage.journal.journal import Journal
from bridge.storage.journal.tables import NOTES, NoteRow
from tests.links.mosquitto import Mosquitto, free_ports
from tests.links.support import Peer


@pytest.fixture
def folder(tmp_path):
    return DataFolder(tmp_path / "data")


@pytest.fixture
def faults(tankbridge, folder, monkeypatch):
    """The faults that `doctor` prints, as one text. The computer is at 192.168.1.20, with no USB ports."""
    monkeypatch.setattr(_checkup, "lan_addresses", lambda: ["192.168.1.20"])
    monkeypatch.setattr(_checkup, "usb_ports", list)

    def examine(*flags):
        outcome = tankbridge("doctor", "--data", folder.path, "--http", "127.0.0.1:0", "--mqtt", "embedded:0", *flags)
        found = [line for line in outcome.out.splitlines() if line.startswith("FAULT")]
        assert outcome.code == bool(found), outcome
        return "\n".join(found)

    return examine


def test_a_sound_computer_is_left_as_it_was(faults, folder):
    assert faults() == ""
    assert not folder.path.exists()


def test_ports_in_use(faults):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "already in use): stop what is there, or use --http" in faults("--http", f"127.0.0.1:{port}")
        assert f"port {port} is in use" in faults("--mqtt", f"embedded:{port}")


def test_a_full_disk(faults, monkeypatch, tmp_path):
    nearly_full = shutil.disk_usage(tmp_path)._replace(free=3_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: nearly_full)
    assert "only 3 MB are free" in faults()


def test_a_data_folder_that_is_a_file(faults, folder):
    folder.path.touch()
    assert "cannot write in" in faults()


def test_serial_ports(faults, monkeypatch, tmp_path):
    assert "is not there" in faults("--serial", tmp_path / "ttyACM0")
    assert not faults("--serial", "loop://")
    assert "try another cable" in faults("--serial", "auto")
    # Root may open anything, so the refusal has to be staged.
    monkeypatch.setattr(_checkup, "usb_ports", lambda: ["/dev/ttyACM0"])
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert "usermod -aG dialout" in faults()


def test_a_changed_address_names_the_boards_that_point_at_the_old_one(faults, folder):
    for board, host in {"tiger": "192.168.1.7", "sherman": "192.168.1.20", "pak": "192.168.1.7"}.items():
        folder.note_flashed(board, host)
    assert faults().startswith("FAULT  pak, tiger will look for the broker at 192.168.1.7, which")


def test_a_journal_that_has_gone_missing(faults, folder):
    (folder.path / "backups").mkdir(parents=True)
    (folder.path / "backups/000001-match-1.sqlite").touch()
    assert "(it is missing) and has been left as it is: run `tankbridge restore`" in faults()


def test_stored_files(faults, folder):
    folder.token()
    (folder.path / "token").chmod(0o644)
    (folder.path / "journal.sqlite").write_bytes(b"rubbish" * 1000)
    found = faults()
    assert "chmod 600" in found
    assert "journal.sqlite is damaged" in found


def test_a_changed_digit_in_the_latest_backup(faults, folder):
    folder.create()
    (database := Journal(folder.path).database).create()
    with database.writing() as connection:
        NOTES.insert(connection, [NoteRow("note", "1234567")])
    backup = back_up_journal(database).path
    assert faults() == ""
    backup.write_bytes(backup.read_bytes().replace(b"1234567", b"1234568"))
    assert f"{backup} is damaged" in faults()
    backup.unlink()
    assert b"1234567" in back_up_journal(database).path.read_bytes()
    assert faults() == ""


def test_a_changed_digit_in_an_earlier_backup(faults, folder):
    folder.create()
    (database := Journal(folder.path).database).create()
    with database.writing() as connection:
        NOTES.insert(connection, [NoteRow("note", "1234567")])
    earlier, latest = back_up(database, 1).path, back_up(database, 2).path
    earlier.write_bytes(earlier.read_bytes().replace(b"1234567", b"1234568"))
    found = faults()
    assert (f"{earlier} is damaged" in found, str(latest) in found) == (True, False)


def test_an_unreachable_broker(faults):
    assert "cannot reach" in faults("--mqtt", f"mqtt://127.0.0.1:{free_ports(1)[0]}")


async def test_a_login_is_tried_without_a_word_to_the_readers(faults, folder):
    await (broker := Mosquitto(folder)).start()
    try:
        reader = await Peer(*await asyncio.open_connection("127.0.0.1", broker.port)).log_in(folder.login(READER_USER))
        await reader.subscribe(PRESENCE_TOPIC)
        url, login = f"mqtt://{{}}:{{}}@127.0.0.1:{broker.port}", broker.address.login
        assert "refused the login" in await asyncio.to_thread(faults, "--mqtt", url.format(login.username, "wrong"))
        assert await asyncio.to_thread(faults, "--mqtt", url.format(login.username, login.password)) == ""
        await reader.settle()
        reader.writer.close()
    finally:
        await broker.stop()


async def test_a_login_that_the_acl_denies_is_a_fault(faults, folder):
    await (broker := Mosquitto(folder)).start()
    try:
        login = folder.login(READER_USER)
        url = f"mqtt://{login.username}:{login.password}@127.0.0.1:{broker.port}"
        assert "check the broker's ACL" in await asyncio.to_thread(faults, "--mqtt", url)
    finally:
        await broker.stop()


async def test_a_running_bridge_is_asked_how_it_is(faults, folder, bridge, tmp_path):
    await bridge.start(mqtt=Embedded(0), serial=[str(tmp_path / "unplugged")])
    folder.board_login("tiger")
    folder.note_flashed("tiger", "192.168.1.20")
    tiger = await Peer(*await asyncio.open_connection("127.0.0.1", bridge.service.mqtt_port)).log_in(
        Login("tiger", "old")
    )
    tiger.writer.close()
    ports = "--serial", tmp_path / "unplugged", "--serial", "COM7"
    found = await asyncio.to_thread(faults, "--http", bridge.url.removeprefix("http://"), *ports)
    assert found.count("does not use") == found.count("start it again with --serial COM7") == 1
    for fault in ("unplugged is not there", "tiger: its login was refused", "start it again with --lan"):
        assert fault in found
    assert "in use" not in found


async def test_why_a_board_is_refused_is_said_once(faults, bridge):
    await bridge.start()
    bridge.pty.write(b'{"v":1,"type":"status","board":"tiger","boot":"a","ms":5}\n' * 3)
    await bridge.board("sherman").status(zones="turret")
    no_crc, zones = (await asyncio.to_thread(faults)).splitlines()
    assert "a line has no CRC: end this one with *" in no_crc
    assert no_crc.endswith("(3 times, the last 0 s ago)")
    assert f"board sherman on {bridge.pty.path}: a field is dropped: zones: should be a list" in zones

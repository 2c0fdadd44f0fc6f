"""A rename, a merge or an erasure reaches every match, whichever way the name came in."""

import asyncio
import json

import pytest

from bridge.links.mqtt.access import READER_USER
from bridge.links.mqtt.address import Embedded
from tests.club.support import download, duel, ok, play, refused, table
from tests.support.waiting import until

NAME = "Zoë Quirke"


async def driver_id(bridge, name):
    return next(one["id"] for one in (await bridge.get("/api/club"))["drivers"] if one["name"] == name)


async def name_her_in_every_way(bridge):
    await ok(bridge, "/api/matches", duel(red=NAME))
    await bridge.command("start")
    await bridge.command("add_vehicle", id="late", vehicle="kv", model="kv-1", side="red", driver=NAME.upper())
    await bridge.command("add_vehicle", id="later", vehicle="su", model="su-100", side="blue", driver="Carlo")
    await bridge.command("amend", id="mended", entry="later", set={"Driver": f" {NAME} "})
    await bridge.command("amend", entry="late", set={"driver": "Dario"})


async def all_that_is_shown(bridge, tankbridge):
    """By where it is shown, for each place that has a driver."""
    shown, data = {}, ("--data", bridge.folder.path)
    for key in (await bridge.get("/api/matches"))["matches"].keys() - {"1"}:
        paths = [f"/api/{path}match={key}" for path in ("state?", "log?", "log?limit=1000&", "entry?id=mended&")]
        paths += [f"/api/matches/{key}/{path}" for path in ("results", "roster", "replay?moment=1")]
        paths += [f"/api/matches/{key}/export?format={form}" for form in ("json", "csv", "html")]
        shown |= {path: (await download(bridge, path)).decode() for path in paths}
        preview = await ok(bridge, f"/api/preview?match={key}", {"do": "void", "entry": "mended"})
        shown[f"preview {key}"] = json.dumps(preview, ensure_ascii=False)
        for form in ("json", "csv", "html"):
            shown[f"export {key} {form}"] = tankbridge("export", key, "--format", form, *data).out
    for path in ("club", "standings", "standings/export", "standings/export?format=html"):
        shown[path] = (await download(bridge, f"/api/{path}")).decode()
    return shown | {tuple(command): tankbridge(*command, *data).out for command in (["standings"], ["garage", "list"])}


async def test_a_name_is_shown_everywhere_until_it_is_erased_and_then_nowhere(bridge, tankbridge):
    await bridge.start(None)
    await name_her_in_every_way(bridge)
    await bridge.command("end")
    exported = await bridge.get("/api/matches/2/export")
    await ok(bridge, "/api/imports", exported)
    await name_her_in_every_way(bridge)
    shown = await all_that_is_shown(bridge, tankbridge)
    assert [where for where, text in shown.items() if NAME not in text] == []
    assert [where for where, text in shown.items() if "driver-0" in text] == ["club", "standings"]

    await ok(bridge, f"/api/garage/drivers/{await driver_id(bridge, NAME)}/erase")
    await ok(bridge, "/api/imports", exported)
    shown = await all_that_is_shown(bridge, tankbridge)
    assert [where for where, text in shown.items() if "quirke" in text.lower()] == []
    assert [where for where, text in shown.items() if "driver-0" in text] == ["club", "standings"]
    assert (await bridge.vehicle("tiger"))["driver"] is None
    await bridge.stop()
    files = [bridge.daemon.journal.database.path, bridge.daemon.journal.database.backups()[-1]]
    assert [path for path in files if b"quirke" in path.read_bytes().lower()] == []


async def test_an_import_whose_log_stands_as_its_file_words_it_loses_the_name_too(bridge):
    await bridge.start(None)
    await name_her_in_every_way(bridge)
    exported = await bridge.get("/api/matches/2/export")
    next(one for one in exported["log"] if one["id"] == "mended")["standing"] = "nothing"
    key = (await ok(bridge, "/api/imports", exported))["match"]
    assert NAME in (await bridge.get(f"/api/entry?id=mended&match={key}"))["entry"]["text"]
    await ok(bridge, f"/api/garage/drivers/{await driver_id(bridge, NAME)}/erase")
    assert b"Quirke" not in await download(bridge, f"/api/matches/{key}/export")


async def test_open_pages_and_mqtt_follow_a_change_made_on_the_command_line(bridge, tankbridge):
    await bridge.start(None, mqtt=Embedded(0))
    await name_her_in_every_way(bridge)
    reader = await bridge.subscriber(
        bridge.service.mqtt_port, "tankbridge/vehicles/su", login=bridge.folder.login(READER_USER)
    )
    async with bridge.stream() as stream:
        assert (await stream.until("state"))["vehicles"]["tiger"]["driver"] == NAME
        done = await asyncio.to_thread(tankbridge, "garage", "rename", NAME, "Zoe", "--data", bridge.folder.path)
        assert done.code == 0
        entry = await stream.until("entry", lambda one: one["id"] == "mended")
        assert (entry["event"]["set"], "Zoe" in entry["text"]) == ({"Driver": "Zoe"}, True)
        await stream.until("state", lambda state: state["vehicles"]["tiger"]["driver"] == "Zoe")
    await until(lambda: '"Zoe"' in json.dumps(reader.received))


async def test_a_rename_and_a_merge_keep_the_history_and_the_old_names_lead_on(bridge):
    await bridge.start(None)
    await play(bridge, duel(red="Ana"))
    await play(bridge, duel(red="A. Rossi"))
    merged = await driver_id(bridge, "A. Rossi")
    assert "merge the two" in await refused(bridge, "/api/garage/drivers/Ana/rename", {"name": "a.  rossi"})
    await ok(bridge, "/api/garage/drivers/Ana/rename", {"name": "Anna"})
    assert set(await table(bridge)) == {"Anna", "A. Rossi", "Bea"}
    await ok(bridge, f"/api/garage/drivers/{merged}/merge", {"into": "Anna"})
    assert (await bridge.get("/api/club", referee=False))["drivers"][0]["former_ids"] == [merged]
    await play(bridge, duel(red="ana"))
    assert await table(bridge) == {"Anna": (12, 3, 3, 3, 0), "Bea": (0, 3, 0, 0, 3)}
    assert (await bridge.get("/api/state?match=3"))["vehicles"]["tiger"]["driver"] == "Anna"

    await ok(bridge, "/api/garage/drivers", {"name": "Ana"})
    await play(bridge, duel(red="Ana"))
    assert (await table(bridge))["Ana"] == (4, 1, 1, 1, 0)
    await ok(bridge, "/api/garage/drivers/Anna/erase")
    assert (await bridge.get("/api/state?match=3"))["vehicles"]["tiger"]["driver"] is None
    assert set(await table(bridge)) == {"Ana", "Bea"}


@pytest.mark.parametrize("query", ["", "?match=2"])
async def test_only_a_command_that_is_stored_enrols_its_driver_and_a_retry_is_one(bridge, query):
    await bridge.start(None)
    await play(bridge, duel())
    if query:
        await ok(bridge, "/api/matches", duel())
    add = {"do": "add_vehicle", "id": "late", "vehicle": "kv", "model": "kv-1", "side": "red", "driver": "Carlo"}
    assert (await ok(bridge, f"/api/preview{query}", add | {"driver": "Tried"}))["state"]["vehicles"]["kv"]["driver"]
    await refused(bridge, f"/api/commands{query}", add | {"vehicle": "tiger", "driver": "Refused"})
    for _ in range(2):
        await ok(bridge, f"/api/commands{query}", add)
    await refused(bridge, f"/api/commands{query}", {"do": "amend", "entry": "late", "set": {"driver": "x" * 61}}, 422)
    assert [one["name"] for one in (await bridge.get("/api/club"))["drivers"]] == ["Anna", "Bea", "Carlo"]


@pytest.mark.parametrize("match", [2, 3])
async def test_a_refusal_quotes_the_name_in_the_amendment_that_came_first(bridge, match):
    await bridge.start(None)
    await name_her_in_every_way(bridge)
    if match == 3:
        await name_her_in_every_way(bridge)
    path = f"/api/commands?match=2&seen={(await bridge.get('/api/state?match=2'))['seen']}"
    await ok(bridge, path, {"do": "amend", "entry": "late", "set": {"driver": "Elsa"}})
    assert "Elsa" in await refused(bridge, path, {"do": "amend", "entry": "late", "set": {"driver": "Fabio"}})


async def test_a_backup_brings_the_names_and_the_garage_to_another_computer(bridge, tankbridge, tmp_path):
    await bridge.start(None)
    await ok(bridge, "/api/garage/vehicles", {"name": "Otto", "model": "Tiger I", "driver": "Anna"})
    await play(bridge, duel())
    await bridge.stop()
    backup, spare = bridge.daemon.journal.database.backups()[-1], ("--data", tmp_path / "spare")
    assert tankbridge("restore", backup, *spare).code == 0
    assert json.loads(tankbridge("standings", "--json", *spare).out)["drivers"][0]["driver"] == "Anna"
    assert json.loads(tankbridge("garage", "list", "--json", *spare).out)["vehicles"][0]["id"] == "otto"
    tankbridge("garage", "rename", "Anna", "Annie", *spare)
    assert "the club: 1 driver" in tankbridge("restore", backup, *spare).out

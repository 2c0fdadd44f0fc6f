import asyncio
import csv
import io
import json
import os
import subprocess
import sys
import tracemalloc
from html.parser import HTMLParser

import pytest

from bridge.app.readings import import_budget
from bridge.app.worker import Worker
from bridge.cli import import_
from bridge.exports.formats import file_name
from bridge.exports.spreadsheet import inert
from bridge.storage.database import Database
from bridge.storage.journal.journal import SCHEMA
from tests.exports.support import ROSTER, SCORE, export, fight
from tests.released.release import unpack


def rows(content, delimiter):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=delimiter))


async def send_import(bridge, content, **options):
    return await bridge.request("POST", "/api/imports?name=mine.json&lang=it", data=io.BytesIO(content), **options)


@pytest.mark.parametrize(
    ("language", "delimiter", "heads", "seconds"),
    [
        ("en", ",", ["Points for Allies", "Points for Axis"], "40.200"),
        ("it", ";", ["Punti Alleati", "Punti Asse"], "40,200"),
    ],
)
async def test_csv_is_in_the_form_of_that_languages_excel(bridge, language, delimiter, heads, seconds):
    await fight(bridge)
    head, *body = rows(await export(bridge, "csv", language=language), delimiter)
    assert {len(row) for row in body} == {len(head)}
    assert len(body) == len(await bridge.log())
    assert [sum(int(row[head.index(name)] or 0) for row in body) for name in heads] == list(SCORE.values())
    assert body[-1][:2] == ["0:00:40", seconds]


@pytest.mark.parametrize("language", ["en", "it"])
@pytest.mark.parametrize("delimiter", [",", ";"])
async def test_no_cell_is_a_formula_in_either_excel(bridge, language, delimiter):
    await fight(bridge, end=False)
    await bridge.command("add_vehicle", vehicle="odd", name='=HYPERLINK("x")', model="tiger-1", side="axis")
    await bridge.command("hit", target="stuart", zone="engine", shooter="odd", id="+cmd")
    cells = [cell for row in rows(await export(bridge, "csv", language=language), delimiter) for cell in row]
    assert any("HYPERLINK" in cell for cell in cells)
    assert {cell for cell in cells if cell.startswith(tuple("=+-@"))} <= {"-5"}


@pytest.mark.parametrize("text", ["=1", " +1", "\t-1", "\r@x", '"=1', "\uff1d1"])
def test_what_a_spreadsheet_would_run_gets_an_apostrophe(text):
    assert inert(text).startswith("'")


async def test_the_report_is_whole_in_itself_and_keeps_text_as_text(bridge):
    await fight(bridge)
    tags, attributes, text = set(), set(), []

    class Reader(HTMLParser):
        handle_data = staticmethod(text.append)

        def handle_starttag(self, tag, found):
            tags.add(tag)
            attributes.update(name for name, _ in found)

    Reader().feed((await export(bridge, "html", language="it")).decode())
    assert {"svg", "table", "s"} <= tags
    assert not {"script", "link", "img"} & tags
    assert not {"src", "href", "style"} & attributes
    assert {"Vittoria: Asse", ROSTER["name"]} <= set(text)
    assert "<script>alert(1)</script>" in "".join(text)
    (strike,) = await bridge.log("void")
    assert "Annullato: Colpo al tempo 0:30 (Tiger)." in "".join(text)
    assert strike["details"]["entry"] not in "".join(text)


async def test_json_imports_to_the_same_result_and_leaves_the_match_in_play(bridge):
    await fight(bridge, end=False)
    await bridge.command("repair", vehicle="tiger")
    bridge.pass_time(60_000)
    await bridge.command("hit", target="stuart", zone="engine", shooter="tiger", moving=True)  # the seed's die
    content, state = await export(bridge, "json"), await bridge.state()
    status, imported = await send_import(bridge, content)
    assert status == 200
    assert json.loads(await export(bridge, "json", match=imported["match"])) == json.loads(content)
    assert await send_import(bridge, content) == (200, imported)
    assert list((await bridge.get("/api/matches"))["matches"]) == ["1", imported["match"]]
    assert await bridge.state() == state
    assert (await send_import(bridge, content, referee=False))[0] == 401


def _tampered(change):
    def spoil(document):
        change(document, document["journal"]["facts"])
        return json.dumps(document).encode()

    return spoil


def _fact(name, **event):
    return {"id": name, "at_ms": 0, "event": event}


SPOILED = [
    (lambda document: json.dumps(document).encode()[:500], "not JSON", "incompleto"),
    (lambda _: b"[" * 100_000, "not JSON", "Non è una partita"),
    (lambda _: b"[" + b"[]," * 4_000_000, "over the limit", "file giusto"),
    (lambda _: b'{"name": "x"}', "not an exported match", "Non è una partita"),
    (_tampered(lambda document, _: document.update(version=2)), "upgrade", "più recente"),
    (_tampered(lambda document, _: document.pop("journal")), "spectator's copy", "spettatore"),
    (_tampered(lambda document, _: document["results"]["score"].update(allies=999)), "but it states", "modificato"),
    (_tampered(lambda _, facts: facts.append(facts[0])), "twice", "modificato"),
    (_tampered(lambda _, facts: facts.append(_fact("x", do="void", entry="x"))), "not before it", "modificato"),
    (_tampered(lambda _, facts: facts.append(_fact("x", do="board_shot", board="a"))), "BOARD/BOOT/SEQ", "modificato"),
    (_tampered(lambda _, facts: facts.append(_fact("x", do="notice", about="future"))), "unknown here", "più recente"),
]


async def test_a_bad_import_says_why_and_stores_nothing(bridge):
    await fight(bridge)
    content = await export(bridge, "json")
    for spoil, cause, in_italian in SPOILED:
        status, body = await send_import(bridge, spoil(json.loads(content)))
        assert (status, body["error"][:9]) == (422, "mine.json")
        assert cause in body["error"]
        assert [in_italian in one["text"] for one in body["mistakes"]] == [True]
    assert list((await bridge.get("/api/matches"))["matches"]) == ["1"]


async def test_a_large_import_is_held_only_once(bridge, tmp_path):
    await bridge.start(None)
    size = (file := tmp_path / "lists.json").write_bytes(b"[" + b"[]," * 5_000_000)
    tracemalloc.start()
    try:
        with file.open("rb") as content:
            status, _ = await bridge.request("POST", "/api/imports", data=content)
        _, most_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert status == 422
    assert most_bytes < 1.5 * size


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a fork is not safe")
async def test_the_import_command_loads_the_program_only_once(bridge, tmp_path):
    await fight(bridge)
    (file := tmp_path / "match.json").write_bytes(await export(bridge, "json"))
    command = [sys.executable, "-m", "bridge", "import", file, "--data", tmp_path / "other"]
    listing_imports = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = await asyncio.to_thread(subprocess.run, command, env=listing_imports, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr.count(b" bridge.app.readings\n")) == (0, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the memory has no limit")
async def test_an_absurd_number_costs_a_worker_and_nothing_else(bridge, tmp_path, tankbridge):
    squad = {"id": "able", "side": "allies", "soldiers": [{"count": 3}]}
    await bridge.start(ROSTER | {"squads": [squad]}, workers=Worker)
    document = json.loads(await export(bridge, "json"))
    document["journal"]["setup"]["squads"][0]["soldiers"][0]["count"] = 10**12
    (file := tmp_path / "absurd.json").write_text(json.dumps(document))
    status, body = await send_import(bridge, file.read_bytes())
    code, _, said = tankbridge("import", file, "--data", bridge.folder.path)
    assert (status, code, "more time or memory" in body["error"], "more time or memory" in said) == (422, 2, True, True)
    assert list((await bridge.get("/api/matches"))["matches"]) == ["1"]


def test_the_upgrade_of_a_season_does_not_come_out_of_an_imports_budget(tmp_path, tankbridge, monkeypatch):
    folder, formats = unpack("gunnery", tmp_path) / "data", []

    def budget(*file):
        formats.append(Database(folder, SCHEMA).format())
        return import_budget(*file)

    monkeypatch.setattr(import_, "import_budget", budget)
    assert tankbridge("import", tmp_path / "exports/1.json", "--data", folder).code == 0
    assert formats == [SCHEMA.format]


async def test_without_the_token_nothing_secret_comes_out(bridge):
    lurker = {"id": "lurker", "model": "jagdpanther", "side": "axis", "hidden": True}
    await bridge.start(ROSTER | {"vehicles": [*ROSTER["vehicles"], lurker]})
    await bridge.command("start")
    await bridge.command("moving", vehicle="lurker", on=True)
    paths = ["/api/matches", "/api/matches/1/results", "/api/matches/1/replay?moment=0", "/api/join"]

    async def everything(referee):
        files = [await export(bridge, form, match="1", referee=referee) for form in ("csv", "json", "html")]
        replies = [json.dumps(await bridge.get(path, referee=referee)).encode() for path in paths]
        return b"".join(files + replies).decode().lower()

    secrets = ["lurker", str(ROSTER["seed"]), bridge.token]
    assert [secret in await everything(referee=True) for secret in secrets] == [True] * 3
    assert [secret in await everything(referee=False) for secret in secrets] == [False] * 3
    await bridge.post("/api/matches", {})
    assert [secret in await everything(referee=False) for secret in secrets] == [False] * 3
    assert (await bridge.request("GET", "/api/matches/1/roster", referee=False))[0] == 401


async def test_the_commands_carry_a_match_to_another_computer(bridge, tmp_path, tankbridge):
    await fight(bridge)
    here, there, file = bridge.folder.path, tmp_path / "other", tmp_path / "match.JSON"
    assert tankbridge("export", "--data", here, "-o", file) == (0, "", "")
    assert json.loads(file.read_bytes())["results"] == await bridge.get("/api/matches/1/results")
    file.write_text(file.read_text("utf-8"), "utf-16")  # as PowerShell's `>` saves it
    code, said, _ = tankbridge("import", file, "--data", there)
    key = said.split()[-1]
    assert (code, said) == (0, f"Imported Città di Ortona (allies 25, axis 140) as {key}\n")
    assert tankbridge("export", "--list", "--data", there)[1].startswith(f"{key}\t")
    _, copy, _ = tankbridge("export", key, "--format", "csv", "--lang", "it", "--data", there)
    assert copy.encode() == await export(bridge, "csv", language="it")
    assert "journal" not in json.loads(tankbridge("export", "--public", "--data", here)[1])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "there is no match in"), (["-o", "match.xlsx"], "unknown format 'xlsx'"), (["--lang", "fr"], "'fr'")],
)
def test_export_names_what_is_wrong(tmp_path, tankbridge, arguments, cause):
    code, out, error = tankbridge("export", "--data", tmp_path / "none", *arguments)
    assert (code, out) == (2, "")
    assert cause in error
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize(("name", "file"), [('Città "A"\r\n../B', "citta-a-b.csv"), ("戦車", "match.csv")])
def test_a_file_name_is_safe(name, file):
    assert file_name(name, "csv") == file

import re
import tomllib
from pathlib import Path

import pytest

from bridge.i18n import FOLDER, catalog, languages
from bridge.rulesets.brothers_in_arms.ruleset import Setup
from bridge.web.server import STATIC
from tests.support.bridge import DUEL

CLUB = DUEL | {"rules": {"repair_minutes": 5}, "models": {"panther": {"like": "sherman-m4a1", "value": 160}}}


async def test_a_match_file_survives_saving_and_opening(bridge):
    await bridge.start(None)
    headers = {"Authorization": f"Bearer {bridge.token}"}
    async with bridge.http.post(f"{bridge.url}/api/setup/to-toml", json=CLUB, headers=headers) as answer:
        assert answer.headers["Content-Disposition"] == 'attachment; filename="duel.toml"'
        text = await answer.text()
    assert Setup.model_validate(tomllib.loads(text)) == Setup.model_validate(CLUB)
    status, file = await bridge.request("POST", "/api/setup/from-toml", data=text.encode("utf-16"))
    assert (status, Setup.model_validate(file)) == (200, Setup.model_validate(CLUB))


async def test_a_bad_match_file_names_its_line(bridge):
    await bridge.start(None)
    text = '[[vehicles]]\nid = "a"\nmodel = "tigre-1"\nside = "axis"\n'
    status, body = await bridge.request("POST", "/api/setup/from-toml?name=club.toml", data=text)
    assert status == 422
    assert re.match(r"club.toml:3: .*did you mean 'tiger-1'", body["error"])


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (
            '[[vehicles]]\nid = "a"\nmodel = "tigre-1"\nside = "axis"\ncode = "uno"',
            [
                "club.toml:3: vehicles[1].model: “tigre-1” non esiste. Scegli altro. Prova: tiger-1.",
                "club.toml:5: vehicles[1].code: Usa un numero intero.",
            ],
        ),
        ("name = “Sabato”", ["club.toml:1: 'name = “Sabato”': Usa virgolette dritte, non curve."]),
        ("[vehicles]", ["club.toml:1: vehicles: Intesta ciascuno con le [[parentesi doppie]]."]),
        ("%PDF-1.7", ["club.toml non è testo semplice. Salvalo come testo semplice, in UTF-8."]),
    ],
)
async def test_a_bad_match_file_is_explained_in_the_pages_language(bridge, text, told):
    await bridge.start(None)
    _, body = await bridge.request("POST", "/api/setup/from-toml?name=club.toml&lang=it", data=text)
    assert [one["text"] for one in body["mistakes"]] == told


async def test_the_rarer_mistakes_of_a_match_file_are_in_the_pages_language_too(bridge):
    await bridge.start(None)
    for text in (
        'sides = ["one"]',
        'side_names = { usa = "America" }',
        'free_for_all = true\nsides = ["a", "b"]',
        "time_limit_minutes = nan\nseed = 1e30",
        'models = { a = { like = "b" }, b = { like = "a" } }',
        "batteries = { nimh = { flat_v = 9 }, lipo = { full_v = 1 } }",
        'vehicles = [{ id = "a", model = "m3", side = "axis", battery = "big" }]',
        "infantry.melee = { wounds_from = 50, kills_from = 60 }",
        'blasts.bomb.other.most = "some"',
    ):
        status, body = await bridge.request("POST", "/api/setup/from-toml?name=club.toml&lang=it", data=text)
        told = [one["text"] for one in body["mistakes"]]
        assert (status, [one for one in told if "in inglese" in one or "non esiste" in one]) == (422, [])


async def test_the_roster_holds_what_check_in_added(bridge):
    await bridge.start()
    await bridge.command("add_vehicle", vehicle="late", model="m3", side="allies")
    await bridge.command("bind", vehicle="late", board="spare")
    file = await bridge.get("/api/matches/current/roster")
    assert file["vehicles"][-1] == {"id": "late", "model": "m3", "side": "allies", "board": "spare"}
    assert "seed" not in file


async def test_a_stale_set_up_does_not_replace_another_referees_match(bridge):
    await bridge.start(None)
    assert await bridge.post("/api/matches?replaces=1", DUEL) == (200, {"match": 2})
    assert (await bridge.post("/api/matches?replaces=1", CLUB))[0] == 409
    assert (await bridge.post("/api/matches", CLUB, referee=False))[0] == 401
    assert (await bridge.state())["match"] == 2


async def test_check_says_why_and_stores_nothing(bridge):
    await bridge.start()
    commands = [{"do": "start"}, {"do": "repair", "vehicle": "tiger"}, {"do": "repair", "vehicle": "tigre"}]
    _, body = await bridge.post("/api/check?lang=it", {"commands": commands})
    assert body["refusals"][:2] == [None, "Tiger non ha nulla da riparare."]
    assert "did you mean 'tiger'" in body["refusals"][2]
    assert await bridge.log() == []


async def test_an_entry_comes_with_its_shot_and_its_corrections(bridge):
    await bridge.start()
    await bridge.command("start")
    shot = await bridge.board("tiger").shot(shot=1)
    bridge.pass_time(50)
    hit = await bridge.board("sherman").hit("turret", shooter=1, shot=1)
    amend = await bridge.command("amend", entry=hit, set={"zone": "engine"})
    found = await bridge.get(f"/api/entry?id={hit}", referee=False)
    assert [[one["id"] for one in found[part]] for part in ("related", "corrections")] == [[shot], [amend]]
    assert found["entry"]["original"]["zone"] == "turret"
    assert found["amendable"]["die"] == {"type": "integer", "minimum": 1, "maximum": 6, "nullable": True}
    assert "board" not in found["amendable"]


async def test_a_secret_entry_is_unknown_to_spectators(bridge):
    await bridge.start({"vehicles": [{"id": "lurker", "model": "tiger-1", "side": "axis", "hidden": True}]})
    await bridge.command("moving", vehicle="lurker", on=True, id="secret")
    assert (await bridge.request("GET", "/api/entry?id=secret"))[0] == 200
    assert (await bridge.request("GET", "/api/entry?id=secret", referee=False))[0] == 422


async def test_invitations_use_an_address_that_a_phone_can_reach(bridge, monkeypatch):
    monkeypatch.setattr("bridge.web.routes.join.lan_addresses", lambda: ["192.0.2.7"])
    await bridge.start()
    assert not (await bridge.get("/api/join"))["reachable"]
    await bridge.stop()
    await bridge.start(lan=True)
    found, origin = await bridge.get("/api/join?vehicle=king tiger"), f"http://192.0.2.7:{bridge.service.port}"
    assert found["reachable"]
    assert found["spectator"]["url"] == f"{origin}/#/vehicle/king%20tiger"
    assert found["referee"]["url"] == f"{origin}/#token={bridge.token}"
    assert found["referee"]["qr"].startswith("data:image/svg+xml")


def scripts():
    return {path: path.read_text("utf-8") for path in STATIC.rglob("*.js")}


def test_every_text_that_a_page_names_exists():
    texts = catalog("en")
    named = {key for source in scripts().values() for key in re.findall(r'"((?:ui|report)\.\w+\.[\w.]+)"', source)}
    assert len(named) > 150
    assert [key for key in named if key not in texts and f"{key}.other" not in texts] == []


@pytest.mark.parametrize("language", [one for one in languages() if one != "en"])
def test_a_translation_has_every_text_with_the_same_values(language):
    def values(path: Path):
        def walk(table, prefix):
            for key, text in table.items():
                if isinstance(text, dict):
                    yield from walk(text, f"{prefix}{key}.")
                else:
                    yield prefix + key, set(re.findall(r"\{[^}]*\}", text))

        return dict(walk(tomllib.loads(path.read_text("utf-8")), ""))

    assert values(FOLDER / f"{language}.console.toml") == values(FOLDER / "en.console.toml")


def test_no_script_can_turn_text_into_markup_or_needs_https():
    banned = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|randomUUID|crypto\.subtle")
    assert [path.name for path, source in scripts().items() if banned.search(source)] == []

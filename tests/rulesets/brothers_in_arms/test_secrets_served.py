"""Secrets, as the daemon serves them: on every public route, on the stream, and on the broker."""

import json
import re

from bridge.links.mqtt.access import READER_USER
from bridge.links.mqtt.address import Embedded
from bridge.web.routes import ROUTES
from tests.support.bridge import DUEL
from tests.support.waiting import until

MATCH = DUEL | {
    "vehicles": [
        *DUEL["vehicles"],
        {"id": "ghost", "model": "tiger-2", "side": "axis", "board": "spook", "hidden": True},
    ],
    "squads": [{"id": "lurkers", "side": "axis", "hidden": True, "soldiers": [{"role": "sniper"}]}],
    "scoring": {"handicaps": {"site": 7_000}},
}
# The names, the wave's time, and the score with its secret points.
SECRET = re.compile(r"ghost|spook|lurkers|tiger-2|minute 77|\b70[03]0\b", re.IGNORECASE)
PAGES = [
    *("/api/state", "/api/log", "/api/log?vehicle=sherman", "/api/matches", "/api/matches/current/results"),
    *(f"/api/matches/current/replay?moment={moment}" for moment in (0, 1)),
    *(f"/api/matches/current/export?format={kind}" for kind in ("csv", "json", "html")),
    *("/api/club", "/api/standings", "/api/standings/export?format=csv", "/api/standings/export?format=html"),
]
# These hold nothing of a match, or are read below in another way.
OTHERS = {"/healthz", "/api/stream", "/api/entry", "/api/words", "/api/join", "/api/openapi.json"}


async def keep_secrets(bridge):
    """Returns the ids of the secret entries. The last thing that it does is public."""
    await bridge.command("start")
    spook = bridge.board("spook")
    await spook.status(mv=7400)
    hit = await spook.hit("engine", calibre="large")
    secrets = [
        hit,
        await spook.hit("turret", code="tamiya"),
        await bridge.command("amend", entry=hit, set={"calibre": "small"}),
        await bridge.command("reinforce", side="allies", minutes=77),
        await bridge.command("observe", soldier="lurkers.1"),
        await bridge.command("handicap", side="axis", what="site", secret=True),
    ]
    bridge.pass_time(1_000)
    await bridge.command("hit", id="seen", target="sherman", zone="hull_side", calibre="small")
    return secrets


async def public_pages(bridge):
    pages = {}
    for path in PAGES:
        async with bridge.http.get(bridge.url + path) as answer:
            assert answer.status == 200, path
            pages[path] = await answer.text()
    return pages


def test_these_tests_know_every_public_route():
    public = {route.path for route in ROUTES if route.access == "anyone" and "/campaigns" not in route.path}
    assert public <= OTHERS | {path.partition("?")[0].replace("current", "{match}") for path in PAGES}


async def test_no_public_reply_holds_a_secret_until_the_end(bridge):
    await bridge.start(MATCH)
    secrets = await keep_secrets(bridge)
    assert (await bridge.state())["score"] == {"allies": 7_030, "axis": 20}
    assert {path: SECRET.findall(page) for path, page in (await public_pages(bridge)).items()} == {p: [] for p in PAGES}
    state = await bridge.get("/api/state", referee=False)
    assert (state["score"], state["questions"], "arms" in state) == ({"allies": 0, "axis": 20}, [], False)
    for entry in secrets:
        assert (await bridge.request("GET", "/api/entry", referee=False, params={"id": entry}))[0] == 422
    assert (await bridge.request("GET", "/api/book", referee=False))[0] == 401
    assert not {"seed", "vehicles", "squads"} & (await bridge.get("/api/book")).keys()

    await bridge.command("end")
    log = await bridge.get("/api/log", referee=False)
    assert set(secrets) <= {entry["id"] for entry in log["entries"]}
    assert (await bridge.get("/api/matches/current/results", referee=False))["score"]["allies"] == 7_030


async def test_neither_the_stream_nor_the_broker_holds_a_secret_until_it_is_revealed(bridge):
    await bridge.start(MATCH, mqtt=Embedded(0))
    port, login = bridge.service.mqtt_port, bridge.folder.login(READER_USER)
    reader = await bridge.subscriber(port, "tankbridge/log", "tankbridge/vehicles/#", login=login)
    async with bridge.stream() as stream:
        hit, *_ = await keep_secrets(bridge)
        heard = [await stream.next()]
        while heard[-1][1].get("score", {}).get("axis") != 20:
            heard.append(await stream.next())
        await until(lambda: {("seen", None), (None, 20)} <= {(m.get("id"), m.get("damage")) for m in reader.received})
        assert SECRET.findall(json.dumps([heard, reader.received])) == []

        await bridge.command("reveal", units="ghost")
        await stream.until("reset")
        assert (await stream.until("state", lambda state: "ghost" in state["vehicles"]))["score"]["allies"] == 30
        await until(lambda: any(message.get("name") == "Ghost" for message in reader.received))
        await until(lambda: any(message.get("id") == hit for message in reader.received))
        assert "lurkers" not in json.dumps(reader.received).lower()

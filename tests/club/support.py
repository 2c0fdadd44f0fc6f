"""A club of fourteen, and short ways to play its battles."""

from tests.support.waiting import until

DRIVERS = [
    "Anna",
    "Bea",
    "Carlo",
    "Dario",
    "Elsa",
    "Fabio",
    "Gina",
    "Hugo",
    "Ivo",
    "Jana",
    "Kurt",
    "Lia",
    "Mara",
    "Nino",
]
MODELS = ["Tiger I", "Sherman", "Panzer III", "King Tiger", "T-34", "StuG III", "Panther"] * 2
LIST = "driver,vehicle,model\n" + "".join(
    f"{driver},t{number},{model}\n" for number, (driver, model) in enumerate(zip(DRIVERS, MODELS, strict=True))
)
STOCK = {"ruleset": "hit-count", "sides": ["red", "blue"]}


def duel(red="Anna", blue="Bea", **more):
    vehicles = [
        {"id": "tiger", "model": "tiger-1", "side": "red", "driver": red},
        {"id": "sherman", "model": "sherman-m4a1", "side": "blue", "driver": blue},
    ]
    return STOCK | {"vehicles": vehicles} | more


async def ok(bridge, path, body=None):
    status, answer = await bridge.post(path, body or {})
    assert status == 200, answer
    return answer


async def refused(bridge, path, body=None, status=409):
    found, answer = await bridge.post(path, body or {})
    assert found == status, answer
    return answer["error"]


async def upload(bridge, content, query=""):
    raw = content.encode() if isinstance(content, str) else content
    return await bridge.request("POST", f"/api/garage/import?name=club.csv{query}", data=raw)


async def download(bridge, path, *, referee=True):
    headers = {"Authorization": f"Bearer {bridge.token}"} if referee else {}
    async with bridge.http.get(bridge.url + path, headers=headers) as answer:
        assert answer.status == 200, await answer.text()
        return await answer.read()


async def play(bridge, match=None, kills=(("tiger", "sherman"),)):
    """Opens `match`, if any, and plays it out. Returns the ids of the kills."""
    if match:
        await ok(bridge, "/api/matches", match)
    await bridge.command("start")
    entries = []
    for shooter, target in kills:
        entries.append(await bridge.command("knock_out", shooter=shooter, target=target))
        bridge.pass_time(40_000)
        await until(lambda: all(one.status == "active" for one in bridge.daemon.match.state.vehicles.values()))
    await bridge.command("end")
    bridge.pass_time(1_000)
    return entries


async def table(bridge, query="", keys=("points", "matches", "wins", "kills", "deaths"), **more):
    rows = (await bridge.get(f"/api/standings{query}", **more))["drivers"]
    return {row["driver"]: tuple(row[key] for key in keys) for row in rows}

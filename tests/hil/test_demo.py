"""The demo's first minute against the real bridge, with the tanks and the bridge on one fast clock."""

import asyncio
from contextlib import suppress
from dataclasses import astuple

import pytest

from bridge.files import load_toml
from bridge.links.mqtt.address import Embedded
from bridge.rulesets import MatchFile
from bridge.rulesets.brothers_in_arms.ruleset import Setup
from hil import demo, demo_club
from hil.demo import MATCH_FILE, Battle, Broker, KingOfTheHill


async def heartbeats(bridge, battle):
    """Lets a loaded computer deliver a heartbeat that has just become overdue, before the clock runs on without it."""
    now_ms, boards = bridge.daemon.now_ms(), bridge.daemon.fleet.boards.known.values()
    with suppress(TimeoutError):
        await battle.field.until(lambda: all(now_ms - board.heard_ms != 1600 for board in boards), timeout_s=2)


async def fight(bridge, battle, until, **options):
    """Returns each state seen on the way."""
    logins = {board: astuple(bridge.folder.board_login(board)) for board in battle.mqtt_boards}
    broker = Broker("localhost", bridge.service.mqtt_port, logins) if logins else None
    fighting, states = asyncio.create_task(battle.fight(bridge.url, bridge.token, broker, **options)), []
    try:
        async with asyncio.timeout(120):
            while not (states and until(states[-1])):
                assert not fighting.done() or (fighting.result() is None and bridge.daemon.match.state.phase == "ended")
                bridge.pass_time(200)
                await asyncio.sleep(0.005)
                await battle.field.until(battle.field.in_step)
                await heartbeats(bridge, battle)
                await bridge.settle()
                states.append(await bridge.state())
    finally:
        fighting.cancel()
        await asyncio.gather(fighting, return_exceptions=True)
    return states


@pytest.fixture
def battle_on(bridge, monkeypatch):
    monkeypatch.setattr(demo, "LOOK_EVERY_S", 0.005)

    def make(kind=Battle, **links):
        battle = kind(3, **links)
        battle.field.clock_s, battle.field.step_ms = lambda: bridge.computer.wall_ms() / 1000, 1
        return battle

    return make


async def test_the_first_minute_shows_everything(bridge, battle_on):
    async with battle_on() as battle:
        await bridge.start(load_toml(MATCH_FILE, Setup).seeded(3), serial=battle.serial_ports, mqtt=Embedded(0))
        states = await fight(bridge, battle, lambda state: state["clock_s"] > 62)
        [wreck] = [one["board"] for one in states[-1]["vehicles"].values() if one["status"] == "eliminated"][:1]
        assert battle.field.boards[wreck].servo("left") == 1500
    assert (len(battle.serial_ports), len(battle.mqtt_boards)) == (5, 5)
    assert next(state["clock_s"] for state in states if any(state["score"].values())) < 10
    log = " ".join(entry["text"] for entry in await bridge.log())
    for scene in ("track thrown", "armour there turns", "is repaired", "Eliminated", "is low", "is flat"):
        assert scene in log
    [cut_off] = [step.tank.removeprefix("demo-") for step in battle.opening if step.do == "link_down"]
    story = [(state["vehicles"][cut_off]["link"], state["vehicles"][cut_off]["damage"]) for state in states]
    assert story.index(("lost", 0)) < story.index(("up", 40))


async def test_on_sockets_alone_it_fights_and_takes_up_a_paused_match(bridge, battle_on):
    async with battle_on(mqtt=False, sockets=True) as battle:
        serial = [*battle.serial_ports, bridge.pty.path]
        await bridge.start(load_toml(MATCH_FILE, Setup).seeded(3), serial=serial, mqtt=None)
        for board in bridge.daemon.match.state.boards:  # as an earlier run of the demo left them
            await bridge.board(board).status(sim=True)
        await bridge.command("start")
        await bridge.command("pause")
        await fight(bridge, battle, lambda state: state["score"]["axis"] == 40)
    assert [port.partition(":")[0] for port in battle.serial_ports] == ["socket"] * 10


async def test_king_of_the_hill_ends_by_itself_with_a_winner_and_the_day_goes_on(bridge, battle_on, monkeypatch):
    monkeypatch.setattr(demo_club, "RESULT_SHOWN_S", 0.2)
    monkeypatch.setattr(demo_club, "SIDES_SHOWN_S", 0)
    file = load_toml(KingOfTheHill.match_file, MatchFile).root.as_file()
    # The same match, but shorter, and with tanks that one hit destroys.
    rules = {"score_to_win": 5, "classes": {name: {"hits": 1} for name in ("light", "medium", "heavy")}}
    async with battle_on(KingOfTheHill, mqtt=False) as battle:
        await bridge.start(
            MatchFile.model_validate(file | {"rules": rules}).root, serial=battle.serial_ports, mqtt=None
        )
        states = await fight(bridge, battle, lambda state: state["match"] == 2 and state["clock_s"], all_day=True)
    last = next(state for state in states if state["phase"] == "ended")
    assert (len(last["vehicles"]), len(states[-1]["vehicles"])) == (9, 6)
    standings = await bridge.get("/api/standings?day=today")
    assert [sum(row["wins"] for row in standings[table]) for table in ("drivers", "vehicles")] == [3, 3]
    log = (await bridge.get("/api/log?match=1&limit=1000"))["entries"]
    assert last["score"][last["winner"]] == 5
    assert [board["drive"] for board in last["boards"].values()].count("none") == 4
    hits = [entry for entry in log if (entry["kind"], entry["standing"]) == ("hit", "ok")]
    assert {entry["event"]["code"] for entry in hits} == {"native", "tamiya"}
    assert any(entry["kind"] == "objective" for entry in log)


async def test_it_leaves_another_match_alone(bridge):
    async with Battle(1, mqtt=False) as battle:
        await bridge.start()
        await battle.fight(bridge.url, bridge.token, None)
    assert (await bridge.state())["phase"] == "setup"


def test_the_seed_casts_the_opening():
    assert Battle(1).opening == Battle(1).opening != Battle(2).opening

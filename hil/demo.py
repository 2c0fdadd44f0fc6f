"""The demos. The book's has a scripted first minute that shows each thing the bridge does, and then a free fight."""

import asyncio
import math
import socket
import sys
import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Self

from hil import demo_club
from hil.builds import SIMULATED, Broker, Settings, build
from hil.field import Field
from hil.referee import CommandRefused, Referee, State
from hil.script import Script, Step
from hil.skirmish import Skirmish

__all__ = ["MATCH_FILE", "Battle", "Broker", "KingOfTheHill"]

MATCH_FILE = Path(__file__).with_name("demo.toml")
LOOK_EVERY_S = 0.25
# A simulated board that is first heard after the start is shut out, so a slow computer must be waited for.
_ROLL_CALL_S = 30
# All that the crews use. Radio pulses are most of what a simulated tank costs, and the demo should suit a Raspberry Pi.
_CHANNELS = ("first", "second", "trigger")


class Battle:
    """Half the boards are on serial ports, which the daemon is given at its start, and half on MQTT."""

    match_file = MATCH_FILE

    def __init__(self, seed: int, *, mqtt: bool = True, sockets: bool = sys.platform == "win32") -> None:
        self.field = Field(seed=seed, step_ms=40, turn_ms=20)
        self._random = Random(seed)
        self.opening = _opening(self._random)
        self._sockets = sockets
        match = tomllib.loads(self.match_file.read_text("utf-8"))
        self._boards = [one["board"] for one in (*match["vehicles"], *match.get("objectives", ()))]
        self.mqtt_boards = self._boards[1::2] if mqtt else []
        self.serial_ports: list[str] = []

    async def __aenter__(self) -> Self:
        await self.field.__aenter__()
        wired = [board for board in self._boards if board not in self.mqtt_boards]
        self._ports = {board: self.field.socket() if self._sockets else self.field.pty() for board in wired}
        self.serial_ports = [port.name for port in self._ports.values()]
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.field.__aexit__(*error)

    async def fight(self, url: str, token: str, broker: Broker | None, *, all_day: bool = False) -> None:
        """Returns if the match is not the demo's, or when it is over. With `all_day`, battle follows battle."""
        async with Referee(url, token) as referee:
            state = await referee.state()
            if not self._is_ours(state):
                return
            broker = broker and await _by_number(broker)
            for name in self._boards:
                port = self._ports.get(name)
                settings = self._build(name, None if port else broker) | SIMULATED
                settings["radio"] = {channel: pin for channel, pin in settings["radio"].items() if channel in _CHANNELS}
                board = self.field.add(settings, port)
                board.pack.charge = self._random.uniform(0.6, 1)
                board.wifi.loopback_only = False  # the broker is wherever the daemon was told to find it
            linked = set(self._boards if broker else self._ports)
            with suppress(TimeoutError):
                await self.field.until(lambda: _all_present(referee, linked), _ROLL_CALL_S)
            if all_day:
                await demo_club.open_the_day(referee, state)
                await demo_club.count_down(referee)
            elif state["phase"] not in ("running", "ended"):
                await _ask(referee, "start" if state["phase"] == "setup" else "resume")
            await self._play(referee, state["clock_s"])
            while all_day:
                await self._rest(referee)
                await self._play(referee, math.inf)

    def _is_ours(self, state: State) -> bool:
        return any(vehicle["board"] in self._boards for vehicle in state["vehicles"].values())

    async def _rest(self, referee: Referee) -> None:
        """Until these tanks are in another battle."""
        for board in self.field.boards.values():
            board.pack.charge = 1
        async with asyncio.TaskGroup() as group:
            calling = group.create_task(demo_club.call_the_next_battle(referee))
            while (state := await referee.state())["phase"] != "running" or not self._is_ours(state):
                self.field.check()
                await asyncio.sleep(LOOK_EVERY_S)
            calling.cancel()

    def _build(self, board: str, broker: Broker | None) -> Settings:
        return build(board, broker=broker)

    async def _play(self, referee: Referee, resumed_s: float) -> None:
        # All runs on the game clock, so that whoever is watching can pause it from the page.
        script = Script((step for step in self.opening if step.at >= resumed_s), self.field.boards, referee)
        skirmish = Skirmish(self._random, self.field.boards)
        while (state := await referee.state())["phase"] != "ended":
            self.field.check()
            if script.steps and state["phase"] != "setup":
                await script.advance(state["clock_s"])
            elif state["phase"] == "running":
                skirmish.advance(state, state["clock_s"])
                await self._officiate(referee, state)
                if len({vehicle["side"] for vehicle in skirmish.fighters(state)}) < 2:
                    await _ask(referee, "end")
            await asyncio.sleep(LOOK_EVERY_S)

    async def _officiate(self, referee: Referee, state: State) -> None:
        for name, vehicle in state["vehicles"].items():
            if not (board := self.field.boards.get(vehicle["board"])):
                continue
            status = vehicle["status"]
            if vehicle["battery"]["level"] == "flat":
                board.pack.charge = 1
            elif status == "broken_down":
                await _ask(referee, "return", vehicle=name)
            elif status == "active" and vehicle["drive"] == "none" and vehicle["repairable"]:
                await _ask(referee, "repair", vehicle=name)
            elif status == "active" and not vehicle["ammo"]["ap"]:
                await _ask(referee, "resupply", vehicle=name)


class KingOfTheHill(Battle):
    """Hit-count on a mixed field: fitted tanks that send two codes, stock ones with clip-ons, and a beacon."""

    match_file = Path(__file__).with_name("demo-hit-count.toml")

    def _build(self, board: str, broker: Broker | None) -> Settings:
        if board.startswith(("clip-", "beacon-")):
            return build(board, drive="none", beacon=board.startswith("beacon-"), broker=broker)
        return build(board, gun=["native", "tamiya"], broker=broker)

    async def _play(self, referee: Referee, resumed_s: float) -> None:
        skirmish = Skirmish(self._random, self.field.boards)
        while (state := await referee.state())["phase"] != "ended":
            self.field.check()
            if state["phase"] == "running":
                await _name_stock_shooters(referee, state, skirmish.stock_shooters)
                skirmish.advance(state, state["clock_s"])
            await asyncio.sleep(LOOK_EVERY_S)


async def _name_stock_shooters(referee: Referee, state: State, seen: dict[str, str]) -> None:
    """As a referee would, only for a kill, which is all that scores."""
    holders = {vehicle["board"]: name for name, vehicle in state["vehicles"].items()}
    for vehicle in state["vehicles"].values():
        is_unscored = vehicle["status"] == "destroyed" and not vehicle["last_hit"]["named"]
        if is_unscored and (shooter := holders.get(seen.pop(vehicle["board"], ""))):
            await _ask(referee, "amend", entry=vehicle["last_hit"]["entry"], set={"shooter": shooter})


def _opening(random: Random) -> list[Step]:
    """The first minute. The seed casts it. A target stands still, so that no die can spoil a scene."""
    lamed, cut_off, third = (f"demo-{name}" for name in random.sample(["fury", "cobra", "thunderbolt"], 3))
    heavy, other_heavy = (f"demo-{name}" for name in random.sample(["tiger", "king-tiger"], 2))
    victim, survivor = (f"demo-{name}" for name in random.sample(["panzer", "pakwagen"], 2))
    hunter = "demo-jagdpanther"
    return [
        Step(0, "drive", hunter, left=70, right=70),
        Step(2, "fire", heavy, lamed, random.choice(["track_left", "track_right"])),
        Step(4, "drive", lamed, left=80, right=80),
        Step(7, "fire", "demo-m16", heavy, random.choice(["hull_front", "turret"])),
        Step(10, "drive", lamed),
        Step(11, "referee", command={"do": "repair", "vehicle": lamed.removeprefix("demo-")}),
        Step(12, "charge", hunter, percent=6),
        Step(15, "fire", "demo-pershing", victim, "turret"),
        Step(19, "fire", third, other_heavy, random.choice(["hull_side", "engine"])),
        Step(23, "fire", "demo-pershing", victim, "engine"),
        Step(25, "charge", hunter, percent=1),
        Step(28, "link_down", cut_off),
        Step(35, "fire", other_heavy, cut_off, "hull_side"),
        Step(37, "fire", survivor, third, "hull_front"),
        Step(43, "link_up", cut_off),
        Step(46, "drive", hunter),
        Step(47, "charge", hunter, percent=100),
        Step(50, "fire", lamed, heavy, "hull_side"),
        Step(56, "referee", command={"do": "return", "vehicle": "jagdpanther"}),
    ]


async def _by_number(broker: Broker) -> Broker | None:
    """A board looks up no names, and has no IPv6."""
    with suppress(OSError):
        return replace(broker, host=await asyncio.to_thread(socket.gethostbyname, broker.host))
    return None


async def _all_present(referee: Referee, boards: set[str]) -> bool:
    state = await referee.state()
    holders = (*state["vehicles"].values(), *state["objectives"].values())
    return all(one["link"] == "up" for one in holders if one["board"] in boards)


async def _ask(referee: Referee, do: str, **fields: object) -> None:
    """A person at the page may have got there first."""
    with suppress(CommandRefused):
        await referee.command(do, **fields)

"""`tankbridge demo`: the daemon, with simulated tanks fighting."""

import asyncio
from contextlib import ExitStack, suppress
from dataclasses import astuple, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from bridge.app.assembly import Options, Service
from bridge.app.folder import DataFolder
from bridge.cli._flags import Data, Http, Lan, Log, LogFormat, Mqtt, Serial, parse_http
from bridge.cli._serving import run_main, serve_until_stopped
from bridge.files import load_toml
from bridge.links.mqtt.address import BrokerAddress, parse_mqtt
from bridge.links.network import LOOPBACK
from bridge.rulesets import MatchFile
from hil.demo import Battle, Broker, KingOfTheHill

EXAMPLES = (
    "tankbridge demo",
    "tankbridge demo --game hit-count",
    "tankbridge demo --seconds 60 --seed 7",
    "tankbridge demo --lan",
)


class Game(StrEnum):
    BOOK = "brothers-in-arms"
    HIT_COUNT = "hit-count"


BATTLES = {Game.BOOK: Battle, Game.HIT_COUNT: KingOfTheHill}


def demo(
    game: Annotated[
        Game, typer.Option(case_sensitive=False, help="The rulebook, or the game of stock tanks.")
    ] = Game.BOOK,
    seconds: Annotated[float | None, typer.Option(min=0, metavar="N", help="Stop after this long.")] = None,
    seed: Annotated[
        int, typer.Option(min=0, max=2**63 - 1, metavar="N", help="Another seed fights another battle.")
    ] = 1,
    data: Data = None,
    http: Http = None,
    serial: Serial = None,
    mqtt: Mqtt = "embedded",
    lan: Lan = False,
    log: Log = LogFormat.TEXT,
) -> None:
    """Watch simulated tanks fight through a club day. Nothing is kept; with --data, one battle is fought and kept."""
    host, port = parse_http(http, lan=lan)
    broker, setup = parse_mqtt(mqtt), load_toml(BATTLES[game].match_file, MatchFile).root.seeded(seed)
    with ExitStack() as stack:
        folder = DataFolder(data or Path(stack.enter_context(TemporaryDirectory(prefix="tankbridge-demo-"))))
        options = Options(folder, setup, host=host, port=port, lan=lan, serial=serial or (), mqtt=broker)
        run_main(_demo(BATTLES[game], options, seed, seconds, all_day=data is None), log)


async def _demo(kind: type[Battle], options: Options, seed: int, seconds: float | None, *, all_day: bool) -> None:
    # The simulated boards, like the real ones, speak no TLS.
    async with kind(seed, mqtt=options.mqtt is not None and not getattr(options.mqtt, "tls", None)) as battle:
        options = replace(options, serial=[*options.serial, *battle.serial_ports])
        await serve_until_stopped(options, partial(_fight, battle, options, seconds, all_day))


async def _fight(battle: Battle, options: Options, seconds: float | None, all_day: bool, service: Service) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await battle.fight(service.url, options.folder.token(), _broker(battle, options, service), all_day=all_day)
            await asyncio.Event().wait()  # the result stays on the page


def _broker(battle: Battle, options: Options, service: Service) -> Broker | None:
    if isinstance(outside := options.mqtt, BrokerAddress):
        shared = dict.fromkeys(battle.mqtt_boards, astuple(outside.login)) if outside.login else {}
        return Broker(outside.host, outside.port, logins=shared)
    if service.mqtt_port is None:
        return None
    logins = {board: astuple(options.folder.board_login(board)) for board in battle.mqtt_boards}
    return Broker(LOOPBACK, service.mqtt_port, logins=logins)

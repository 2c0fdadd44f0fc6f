"""`tankbridge probe`: check a home-made board against the protocol."""

import asyncio
import signal
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Annotated

import typer

from bridge.app import assembly, logs
from bridge.app.folder import DataFolder, board_name
from bridge.cli._flags import Data, Lan
from bridge.errors import BadInput
from bridge.links.link import Link
from bridge.links.mqtt.address import BrokerAddress, Embedded, parse_mqtt
from bridge.links.mqtt.link import MqttLink
from bridge.links.network import LOOPBACK, lan_addresses, listening_host
from bridge.links.serial.opening import parse_port_name
from bridge.links.serial.ports import port_link, scans
from bridge.links.serial.scanner import usb_ports
from bridge.probe.bench import Options
from bridge.probe.examination import Examination

EXAMPLES = (
    "tankbridge probe /dev/ttyACM0",
    "tankbridge probe COM3@57600 --board tiger --no-hit",
    "tankbridge probe --mqtt embedded --lan",
    "tankbridge probe --mqtt mqtt://tankbridge.bridge@localhost:1883",
)
STEP_S = 0.02
# A name takes 5 s longer to look up for each name server that is away.
LINK_PATIENCE_S = 15
COLOURS = {"ok": "green", "FAIL": "red", "not tried": "yellow"}
Where = str | Embedded | BrokerAddress


def probe(
    port: Annotated[str | None, typer.Argument(metavar="PORT", help="A device, COM3 or a pyserial URL.")] = None,
    serial: Annotated[str | None, typer.Option(metavar="PORT", help="The same, as `run` takes it.")] = None,
    mqtt: Annotated[
        str | None, typer.Option(metavar="BROKER", help="embedded[:PORT], or mqtt[s]://[user:password@]host:port.")
    ] = None,
    board: Annotated[str | None, typer.Option(metavar="NAME", help="Which board, where several are heard.")] = None,
    wait: Annotated[
        int, typer.Option(metavar="SECONDS", min=1, help="How long to wait for the board, and then for a hit.")
    ] = 30,
    no_hit: Annotated[bool, typer.Option("--no-hit", help="Leave out the checks that need a hit.")] = False,
    free: Annotated[bool, typer.Option("--free", help="Free the model at the end. Lift its tracks first.")] = False,
    take_over: Annotated[
        bool, typer.Option("--take-over", help="Go on though the board loses its stop, its match and its stored hits.")
    ] = False,
    data: Data = None,
    lan: Lan = False,
) -> None:
    """Check a board of your own against the protocol, with no match to set up.

    It never lets the model move, and leaves a match's stored hits on the board. Exits 1 unless every check passes.
    """
    where = _where([one for one in (port, serial) if one is not None], mqtt)
    options = Options(board and board_name(board), isinstance(where, str), wait * 1000, not no_hit, free, take_over)
    logs.configure()
    examination = asyncio.run(_Session(options).run(where, DataFolder(data), lan=lan))
    typer.echo()
    for check, (mark, text) in examination.verdicts.items():
        indented = text.replace("\n", "\n" + " " * 24)
        typer.echo(f"{typer.style(f'{mark:10}', fg=COLOURS[mark])} {check:12} {indented}")
    passed = sum(verdict.mark == "ok" for verdict in examination.verdicts.values())
    typer.echo("\n".join([f"\n{passed} of {len(examination.verdicts)} checks passed.", *examination.parting]))
    if passed < len(examination.verdicts):
        raise typer.Exit(1)


def _where(ports: list[str], mqtt: str | None) -> Where:
    broker = None if mqtt is None else parse_mqtt(mqtt)
    if len(ports) + bool(broker) != 1:
        raise BadInput("say where the board is: give one PORT, or --mqtt embedded, or --mqtt mqtt://HOST")
    if not scans(ports):
        return broker or ports[0]
    if len(plugged := usb_ports()) != 1:
        raise BadInput(f"name the board's port: those plugged in are {', '.join(plugged) or 'none'}")
    return f"{plugged[0]}@{parse_port_name(ports[0]).baud}"


@asynccontextmanager
async def _broker(
    mqtt: Embedded | BrokerAddress, folder: DataFolder, *, lan: bool
) -> AsyncIterator[tuple[BrokerAddress, str]]:
    """Its address, and where a board finds it. As under `run`, a board that asks the way is answered."""
    async with AsyncExitStack() as stack:
        if isinstance(mqtt, Embedded):
            from bridge.links.mqtt.broker import EmbeddedBroker  # amqtt is slow to import

            broker = EmbeddedBroker(listening_host(lan=lan), mqtt.port, folder.passwords)
            await broker.start()
            stack.push_async_callback(broker.stop)
            hosts = (lan and lan_addresses()) or [LOOPBACK]
            address, place = broker.address, f"port {broker.port} of {' or '.join(hosts)}"
        else:
            address, place = mqtt, str(mqtt)
        await stack.enter_async_context(assembly.signpost(assembly.Options(folder, lan=lan, mqtt=mqtt), address))
        yield address, place


class _Session:
    """Joins an examination to a link, whose `Listener` it is."""

    def __init__(self, options: Options) -> None:
        self._examination = Examination(options, lambda board, payload: self._link.send(board, payload), typer.echo)
        self._changed = asyncio.Event()
        self._began_s = 0.0

    async def run(self, where: Where, folder: DataFolder, *, lan: bool) -> Examination:
        examination, self._began_s = self._examination, asyncio.get_running_loop().time()
        async with self._linked(where, folder, lan=lan) as link:
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: examination.interrupt())
            while not examination.done:
                examination.witness.hears_a_bridge |= link.has_rival
                examination.step(self._now_ms())
                await asyncio.sleep(STEP_S)
        return examination

    @asynccontextmanager
    async def _linked(self, where: Where, folder: DataFolder, *, lan: bool) -> AsyncIterator[Link]:
        async with AsyncExitStack() as stack:
            if isinstance(where, str):
                self._link: Link = port_link(where, self)
                place = where
            else:
                address, place = await stack.enter_async_context(_broker(where, folder, lan=lan))
                self._link = MqttLink(address, self, announce=False)
            stack.push_async_callback(self._link.stop)
            await self._link.start()
            await self._require_up()
            typer.echo(f"Listening on {place}. Ctrl-C ends the probe.")
            yield self._link

    async def _require_up(self) -> None:
        try:
            await asyncio.wait_for(self._changed.wait(), LINK_PATIENCE_S)
        except TimeoutError:
            raise BadInput(f"{self._link.name} does not answer: check the address") from None
        if not self._link.up:
            raise BadInput(self._link.problem or f"{self._link.name} does not open")

    def _now_ms(self) -> int:
        return round((asyncio.get_running_loop().time() - self._began_s) * 1000)

    def received(self, link: Link, payload: bytes, board: str | None) -> None:
        self._examination.hear(payload, board, self._now_ms())

    def noise(self, link: Link, raw: bytes, reason: str) -> None:
        self._examination.witness.noise(raw, reason, self._now_ms())

    def changed(self, link: Link) -> None:
        if self._changed.is_set():
            typer.echo(link.problem or f"{link.name} is {'up' if link.up else 'down'}")
        self._changed.set()

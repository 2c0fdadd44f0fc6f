"""The one place where the bridge is put together, started and stopped."""

import asyncio
import os
import secrets
import socket
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field

import structlog

from bridge.app.alerts import Alerts
from bridge.app.backups import Backups
from bridge.app.clashes import Clashes
from bridge.app.clock import BridgeClock, Computer
from bridge.app.club_day import ClubDay
from bridge.app.club_keeper import ClubKeeper
from bridge.app.commands import Commands
from bridge.app.countdown import Countdown
from bridge.app.daemon import Daemon
from bridge.app.emergency_stop import EmergencyStop
from bridge.app.feed import Feed
from bridge.app.fleet import Fleet
from bridge.app.folder import DataFolder
from bridge.app.latch import Latch
from bridge.app.match_news import MatchNews
from bridge.app.notices import Notices
from bridge.app.open_match import Opening, OpenMatch
from bridge.app.past_commands import PastCommands
from bridge.app.pending import Pending
from bridge.app.publisher import Publisher
from bridge.app.reader import Reader, Workers
from bridge.app.record_keeper import RecordKeeper
from bridge.app.recorder import Recorder
from bridge.app.sensor_checks import SensorChecks
from bridge.app.tasks import restarting, running
from bridge.app.ticker import tick
from bridge.app.timekeeper import Timekeeper
from bridge.app.upkeep import Upkeep
from bridge.app.whereabouts import Running
from bridge.app.worker import Worker
from bridge.boards.roll import Boards
from bridge.campaign.umpire import Umpire
from bridge.club import naming
from bridge.errors import BadInput
from bridge.links.link import Link
from bridge.links.mqtt.address import PLAIN_PORT, BrokerAddress, Embedded
from bridge.links.mqtt.finding import Signpost
from bridge.links.mqtt.link import MqttLink
from bridge.links.network import LOOPBACK, is_loopback, listen, listening_host, reached_at, why_not_listening
from bridge.links.serial.ports import port_links
from bridge.rulesets import default_setup, replay
from bridge.rulesets.common.setup import Setup
from bridge.storage.database import DiskTrouble
from bridge.storage.journal.journal import Journal, LastRun
from bridge.storage.journal.matches import Played, disagree
from bridge.storage.journal.writer import Writer

log = structlog.get_logger()

# Serves the API and the pages on a listening socket, for the length of its block.
WebServer = Callable[[Daemon, socket.socket], AbstractAsyncContextManager[None]]


@dataclass(frozen=True)
class Options:
    folder: DataFolder
    setup: Setup | None = None  # seeds a match if there is none, or if `new`
    new: bool = False
    host: str = LOOPBACK
    port: int = 0
    lan: bool = False
    serial: Sequence[str] = ()
    mqtt: Embedded | BrokerAddress | None = None
    computer: Computer = field(default_factory=Computer)
    workers: Workers = Worker


@dataclass(frozen=True)
class Service:
    daemon: Daemon
    url: str  # as reached from this computer
    port: int
    mqtt_port: int | None  # of the embedded broker


@asynccontextmanager
async def serve(options: Options, web_server: WebServer) -> AsyncIterator[Service]:
    """Runs the bridge for the length of the block. Its parts stop in the opposite order to that in which they start."""
    folder = options.folder
    async with AsyncExitStack() as stack:
        stack.enter_context(folder.lock())
        # Ports and the token come first, so that trouble with either leaves the journal as it was.
        listening = stack.enter_context(_listen(options.host, options.port))
        folder.token()
        folder.id()
        address, broker = options.mqtt, None
        if isinstance(address, Embedded):
            from bridge.links.mqtt.broker import EmbeddedBroker  # amqtt is slow to import

            broker = EmbeddedBroker(listening_host(lan=options.lan), address.port, folder.passwords)
            await broker.start()
            stack.push_async_callback(broker.stop)
            address = broker.address

        daemon = await stack.enter_async_context(_daemon(options, lambda: broker.trouble if broker else {}))
        links = port_links(options.serial, daemon.fleet)
        if address:
            links.append(mqtt := MqttLink(address, daemon.upkeep))
            await stack.enter_async_context(signpost(options, address))
            await stack.enter_async_context(running(restarting(daemon.upkeep.run)))
            publisher = Publisher(daemon, mqtt)
            jobs = restarting(publisher.publish_entries), restarting(publisher.publish_vehicles)
            await stack.enter_async_context(running(*jobs, restarting(MatchNews(daemon, mqtt).publish)))
        for link in links:
            daemon.fleet.switchboard.add(link)
        stack.push_async_callback(_stop, links)
        await asyncio.gather(*(link.start() for link in links))

        await stack.enter_async_context(web_server(daemon, listening))
        host, port = listening.getsockname()[:2]
        service = Service(daemon, http_url(reached_at(host), port), port, broker.port if broker else None)
        folder.announce(Running(os.getpid(), service.url, service.mqtt_port, options.lan))
        yield service


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@asynccontextmanager
async def _daemon(options: Options, refused_logins: Callable[[], Mapping[str, str]]) -> AsyncIterator[Daemon]:
    journal = Journal(options.folder.path)
    last_run = journal.open()
    # The feed starts at a number that no other run is near, and that JavaScript still holds exactly.
    feed, pending = Feed(secrets.randbelow(2**52)), Pending()
    boards = Boards(last_run.clocks, last_run.charges, last_run.checks)
    alerts = Alerts(feed)
    current = _resume(journal, last_run, feed)
    latest_ms = max(current.opening.at_ms, current.match.state.at_ms) if current.number else 0
    time = Timekeeper(BridgeClock(options.computer, last_run.alive, latest_ms), current, boards, pending)
    notices = Notices(alerts, pending)
    latch = Latch(options.folder.path, pending, notices, alerts, feed)
    latch.resume(time.now_ms(), in_journal=last_run.halted)
    fleet = Fleet(current, boards, pending, alerts, notices, feed, time, latch, options.folder.id())
    writer = Writer(journal.database)
    backups = Backups(journal.database, writer, alerts)
    records = RecordKeeper(journal, writer, backups, current, time)
    recorder = Recorder(journal, writer, pending, current, fleet, records, notices, time)
    club = ClubKeeper(journal.club, writer, current, feed, time)
    checks = SensorChecks(boards.sensors, pending, feed, time)
    commands = Commands(current, recorder, EmergencyStop(current, latch, fleet, recorder, time), checks, club, time)
    countdown = Countdown(current, commands, latch, feed, time)
    reader = Reader(options.folder.path, options.workers, writer, current, time)
    umpire = Umpire(options.folder.path)

    async with AsyncExitStack() as stack:
        # Only the last connection to close leaves the journal as one file.
        stack.push_async_callback(writer.close)
        stack.push_async_callback(reader.close)
        stack.push_async_callback(latch.close)
        try:
            time.note_alive()
            await recorder.flush()
            await _seed(options, current, commands, club)
        except DiskTrouble as trouble:
            raise BadInput(f"{journal.database.path} cannot be written ({trouble}): free some space") from None
        recorder.ring_timers(time.now_ms())
        fleet.follow(None, time.now_ms())
        for number in journal.behind():
            if number != current.number or current.match.state.phase == "ended":
                records.write_soon(number)
        stack.push_async_callback(backups.flush)
        stack.callback(backups.soon)  # the last moment's clocks and voltages count as no change
        stack.push_async_callback(records.flush)
        stack.push_async_callback(_store_last_moment, time, recorder)
        ticking = tick(time, current, recorder, fleet, alerts, feed)
        keeping = map(restarting, (records.run, backups.run, countdown.run))
        await stack.enter_async_context(running(recorder.run(), recorder.score_backlogs(), ticking, *keeping))
        # Leaving cancels those tasks, which must not happen between a commit and its scoring.
        stack.push_async_callback(recorder.stop)
        yield Daemon(
            folder=options.folder,
            lan=options.lan,
            now_ms=time.now_ms,
            refused_logins=refused_logins,
            feed=feed,
            alerts=alerts,
            pending=pending,
            current=current,
            fleet=fleet,
            upkeep=Upkeep(options.folder, current, countdown, fleet),
            recorder=recorder,
            commands=commands,
            countdown=countdown,
            sensor_checks=checks,
            journal=journal,
            past_commands=PastCommands(reader, writer, records),
            reader=reader,
            backups=backups,
            umpire=umpire,
            clashes=Clashes(umpire, current, commands),
            club=club,
            club_day=ClubDay(club, current, commands, reader, records),
        )


def signpost(options: Options, broker: BrokerAddress) -> AbstractAsyncContextManager[None]:
    seekers: set[tuple[str, int]] = set()
    with suppress(BadInput):  # `doctor` tells of a damaged file
        seekers = options.folder.seekers()
    # Boards reach a broker of the club's own without `--lan`, and must then reach this too.
    from_afar = isinstance(options.mqtt, BrokerAddress) and not all(is_loopback(host) for host, _ in seekers)
    ports = {PLAIN_PORT if broker.tls else broker.port, *(port for _, port in seekers)}
    return Signpost(broker, options.folder.passwords).standing(listening_host(lan=options.lan or from_afar), ports)


def _resume(journal: Journal, last_run: LastRun, feed: Feed) -> OpenMatch:
    openings = [Opening(match.number, match.opened_ms, match.opened_utc) for match in last_run.matches]
    if not openings:
        return OpenMatch(feed, openings, replay(default_setup()), None)
    evidence = journal.evidence(number := openings[-1].number)
    match = replay(evidence.setup, evidence.facts)
    record = journal.record(number, Played(match, evidence.until_ms)) if match.state.phase == "ended" else None
    if record and disagree(record, evidence.record(match)):
        log.warning("today's rules would score the ended match otherwise: its record stands unless it is corrected")
        return OpenMatch(feed, openings, match, record)
    return OpenMatch(feed, openings, match, None)


async def _seed(options: Options, current: OpenMatch, commands: Commands, club: ClubKeeper) -> None:
    setup, stored = options.setup, current.match.state.setup
    is_blank = not (current.match.state.units() or current.match.entries)
    if options.new or not current.number or (setup and is_blank):
        await commands.new_match(setup or default_setup())
    elif setup and naming.in_setup(setup, club.id_or_name).seeded(stored.seed or 0) != stored:
        log.warning("the file differs from the stored match, which goes on: add --new to start from the file")


async def _store_last_moment(time: Timekeeper, recorder: Recorder) -> None:
    time.note_alive()
    with suppress(DiskTrouble):
        await recorder.flush()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return listen(host, port)
    except OSError as error:
        cause = why_not_listening(error)
        raise BadInput(f"cannot listen on {host}:{port} ({cause}): choose another address with --http") from None


async def _stop(links: Sequence[Link]) -> None:
    await asyncio.gather(*(link.stop() for link in links))

"""The doctor's checks. Each yields findings, and a fault's text ends with its fix."""

import asyncio
import errno
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from typing import Any, NamedTuple

from bridge.app.folder import DataFolder
from bridge.app.whereabouts import Running
from bridge.campaign.store import Store
from bridge.cli._client import UNREACHABLE, Client
from bridge.cli._referee import printable
from bridge.cli._stop import stop_report
from bridge.errors import BadInput
from bridge.i18n import say
from bridge.links.link import Link, Listener
from bridge.links.mqtt.address import BrokerAddress, Embedded, explain_bind_error
from bridge.links.mqtt.link import MqttLink
from bridge.links.network import lan_addresses, listen, listening_host, why_not_listening
from bridge.links.serial.opening import explain_port_error
from bridge.links.serial.ports import named_ports, port_link, scans
from bridge.links.serial.scanner import usb_ports
from bridge.storage.database import Audit, Database
from bridge.storage.journal.journal import Journal, audit_journal

# A long day's journal and its ten backups, many times over.
ENOUGH_FREE_MB = 200
# A name takes 5 s longer to look up for each name server that is away.
LINK_PATIENCE_S = 15
SECRET_FILES = ("token", "logins.json", "update-key")
SPOILT_BACKUP_ADVICE = "move it out of that folder, so that nobody relies on it"


class Finding(NamedTuple):
    sound: bool
    text: str


def examine(
    folder: DataFolder, http: tuple[str, int], ports: Sequence[str], mqtt: Embedded | BrokerAddress | None, *, lan: bool
) -> Iterator[Finding]:
    named = named_ports(ports)
    trials = [_Trial(partial(port_link, port)) for port in named]
    yield from _disk(folder)
    try:
        running = folder.running()
        yield from _stored(folder)
        yield from _addresses(folder, mqtt, running, lan=lan)
    except (BadInput, OSError) as error:
        running = None if isinstance(error, OSError) else folder.running()
        yield Finding(False, str(error))
    if running:
        yield from _daemon(folder, running, named)
    else:
        yield from _listening_ports(http, mqtt, lan=lan)
        yield from (trial.finding("opens", "does not open: check the far end") for trial in trials)
    yield from _usb_ports(expected=scans(ports))
    if isinstance(mqtt, BrokerAddress):
        trial = _Trial(partial(MqttLink, mqtt, announce=False))
        yield trial.finding("takes the login", "does not answer as a broker: check the address")


def _disk(folder: DataFolder) -> Iterator[Finding]:
    place = next(path for path in (folder.path, *folder.path.parents) if os.path.exists(path))
    if (free_mb := shutil.disk_usage(place).free // 1_000_000) < ENOUGH_FREE_MB:
        yield Finding(False, f"only {free_mb} MB are free for {folder.path}: free {ENOUGH_FREE_MB} MB, or use --data")
        return
    try:
        with tempfile.TemporaryFile(dir=place, buffering=0) as probe:
            probe.write(bytes(4096))
            os.fsync(probe.fileno())
    except OSError as error:
        yield Finding(False, f"cannot write in {place} ({error.strerror}): run as its owner, or choose another --data")
    else:
        yield Finding(True, f"the data folder {folder.path} can be written, with {free_mb:,} MB free")


def _stored(folder: DataFolder) -> Iterator[Finding]:
    for path in (folder.path / name for name in SECRET_FILES):
        # On Windows a folder's ACL decides this, and the mode means nothing.
        if os.name == "posix" and path.exists() and path.stat().st_mode & 0o077:
            yield Finding(False, f"other users can read the secrets in {path}: run `chmod 600` on it")
    folder.passwords()
    campaigns = Store(folder.path)
    yield from _database(Journal(folder.path).database, "the journal", audit_journal)
    yield from _database(campaigns.database, "the file of campaigns", campaigns.audit)


def _database(database: Database, name: str, audit: Audit) -> Iterator[Finding]:
    try:
        if database.exists():
            database.verify(audit)
            is_old = database.format() < database.schema.format
            yield Finding(True, f"{name} is sound{', and will be upgraded at its next use' if is_old else ''}")
    except BadInput as error:
        yield Finding(False, str(error))
    # Nothing else reads a backup before the day that it is needed.
    schema = database.schema._replace(advice=SPOILT_BACKUP_ADVICE)
    for backup in database.backups():
        try:
            Database(database.folder, schema, path=backup).verify()
        except BadInput as error:
            if backup.exists():  # a running bridge may just have dropped the oldest
                yield Finding(False, str(error))


def _addresses(
    folder: DataFolder, mqtt: Embedded | BrokerAddress | None, running: Running | None, *, lan: bool
) -> Iterator[Finding]:
    own, flashed = lan_addresses(), folder.flashed()
    has_wifi_boards = bool(flashed or folder.seekers())
    if own:
        yield Finding(True, f"this computer's address is {', '.join(own)}")
    elif lan or has_wifi_boards:
        yield Finding(False, "this computer is on no network: join the club's Wi-Fi, or start the hotspot")
    brokers = [*own, mqtt.host] if isinstance(mqtt, BrokerAddress) else own
    for host in sorted(set(flashed.values()) - set(brokers)):
        # What a name stands for is up to the boards' network, so only addresses can be judged.
        with suppress(ValueError):
            boards = ", ".join(board for board in flashed if flashed[board] == host)
            yield Finding(
                False,
                f"{boards} will look for the broker at {ip_address(host)}, which is no longer its address: "
                "reserve that address for it in the router, or run `tankbridge flash --find-bridge` on each",
            )
    if has_wifi_boards and running and running.mqtt_port and not running.lan:
        yield Finding(False, "boards on Wi-Fi cannot reach the running bridge: start it again with --lan")


def _daemon(folder: DataFolder, running: Running, ports: Sequence[str]) -> Iterator[Finding]:
    """Its ports are its own, so it is asked how they are."""
    try:
        state = Client(running.url).get("/api/state")
    except UNREACHABLE as error:
        yield Finding(False, f"the bridge at {running.url} does not answer ({error}): end process {running.pid}")
        return
    yield Finding(True, f"the bridge is running at {running.url}")
    for link in state["links"]:
        yield Finding(link["up"] and not link["problem"], link["problem"] or f"{link['name']} is up")
    for port in ports:
        if port not in (link["name"] for link in state["links"]):
            yield Finding(False, f"the running bridge does not use {port}: start it again with --serial {port}")
    for alert in state["alerts"]:
        yield Finding(False, alert["text"])
    try:
        referee = Client(running.url, token=folder.kept_token())
        found = referee.get("/api/diagnostics")
        yield from _emergency_stop(referee.get("/api/state"))  # which names hidden tanks too
    except UNREACHABLE:
        yield from _emergency_stop(state)
        yield Finding(False, "cannot see what is refused without the token: set TANKBRIDGE_TOKEN as it is for `run`")
        return
    yield from (Finding(False, f"{login}: {problem}") for login, problem in found["logins"].items())
    for one in found["complaints"]:
        times = "once," if one["count"] == 1 else f"{one['count']:,} times, the last"
        yield Finding(not one["fault"], f"{one['text']} ({times} {(found['now_ms'] - one['at_ms']) // 1000} s ago)")


def _emergency_stop(state: Mapping[str, Any]) -> Iterator[Finding]:
    for one in stop_report(state) if state["halt"]["on"] else ():
        is_disobeyed = one.key in ("ui.halt.unconfirmed", "ui.halt.silent")
        fix = " (call it out, and switch each off by hand)" if is_disobeyed else ""
        yield Finding(not is_disobeyed, printable(f"the emergency stop is on. {say([one])}{fix}"))


def _listening_ports(http: tuple[str, int], mqtt: Embedded | BrokerAddress | None, *, lan: bool) -> Iterator[Finding]:
    host, port = http
    if error := _bind_error(host, port):
        cause = why_not_listening(error)
        yield Finding(False, f"cannot serve the page on {host}:{port} ({cause}): stop what is there, or use --http")
    else:
        yield Finding(True, f"port {port} is free for the page")
    if isinstance(mqtt, Embedded):
        host = listening_host(lan=lan)
        if error := _bind_error(host, mqtt.port):
            yield Finding(False, explain_bind_error(host, mqtt.port, error))
        else:
            yield Finding(True, f"port {mqtt.port} is free for the broker")


def _bind_error(host: str, port: int) -> OSError | None:
    try:
        listen(host, port).close()
    except OSError as error:
        return error
    return None


def _usb_ports(*, expected: bool) -> Iterator[Finding]:
    """They are not opened, which could reset a device that is no tank."""
    names = usb_ports()
    for name in names:
        if os.name == "posix" and not os.access(name, os.R_OK | os.W_OK):
            yield Finding(False, explain_port_error(name, PermissionError(errno.EACCES, "")))
        else:
            yield Finding(True, f"{name} is plugged in")
    if expected and not names:
        yield Finding(False, "no USB serial port is plugged in: try another cable, as many only carry power")


class _Trial:
    """Starts a link as the daemon would, and sees whether it comes up. It is the link's `Listener`."""

    def __init__(self, make: Callable[[Listener], Link]) -> None:
        self._changed = asyncio.Event()
        self._link = make(self)

    def finding(self, if_up: str, if_silent: str) -> Finding:
        up, problem = asyncio.run(self._try())
        return Finding(up, problem or f"{self._link.name} {if_up if up else if_silent}")

    async def _try(self) -> tuple[bool, str | None]:
        await self._link.start()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._changed.wait(), LINK_PATIENCE_S)
        outcome = self._link.up, self._link.problem
        await self._link.stop()
        return outcome

    def changed(self, link: Link) -> None:
        self._changed.set()

    def received(self, link: Link, payload: bytes, board: str | None) -> None: ...
    def noise(self, link: Link, raw: bytes, reason: str) -> None: ...

"""The parts of a running bridge that the routes and the views use."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from bridge.app.alerts import Alerts
from bridge.app.backups import Backups
from bridge.app.clashes import Clashes
from bridge.app.club_day import ClubDay
from bridge.app.club_keeper import ClubKeeper
from bridge.app.commands import Commands
from bridge.app.countdown import Countdown
from bridge.app.feed import Feed
from bridge.app.fleet import Fleet
from bridge.app.folder import DataFolder
from bridge.app.open_match import OpenMatch
from bridge.app.past_commands import PastCommands
from bridge.app.pending import Pending
from bridge.app.reader import Reader
from bridge.app.recorder import Recorder
from bridge.app.sensor_checks import SensorChecks
from bridge.app.upkeep import Upkeep
from bridge.campaign.umpire import Umpire
from bridge.rulesets import Match
from bridge.storage.journal.journal import Journal


@dataclass(frozen=True, kw_only=True)
class Daemon:
    folder: DataFolder
    lan: bool  # other devices may connect
    now_ms: Callable[[], int]
    refused_logins: Callable[[], Mapping[str, str]]
    feed: Feed
    alerts: Alerts
    pending: Pending
    current: OpenMatch
    fleet: Fleet
    upkeep: Upkeep
    recorder: Recorder
    commands: Commands
    countdown: Countdown
    sensor_checks: SensorChecks
    past_commands: PastCommands
    journal: Journal
    reader: Reader
    backups: Backups
    umpire: Umpire
    clashes: Clashes
    club: ClubKeeper
    club_day: ClubDay

    @property
    def match(self) -> Match:
        return self.current.match

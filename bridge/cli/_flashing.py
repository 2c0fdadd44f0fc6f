"""What `flash` makes of the settings that it finds on a board."""

from dataclasses import dataclass

from bridge.app.folder import DataFolder
from bridge.errors import BadInput
from bridge.files import load_toml
from bridge.links.mqtt.address import PLAIN_PORT
from bridge.links.network import lan_addresses
from bridge.schema import quote
from bridge.workshop.changes import Change, Settings, differences, stamped
from bridge.workshop.settings import STANDARD_FILE, BoardSettings
from bridge.workshop.wifi import Address, networks


@dataclass(frozen=True)
class Wishes:
    """The flags. Each that is None leaves its setting alone."""

    folder: DataFolder
    names_folder: bool
    board: str | None
    change: Change
    broker: Address | None
    find: bool | None
    fresh: bool


class Plan:
    """It stores no secret until `settle`, so that it can be shown without being carried out."""

    def __init__(self, found: Settings | None, wishes: Wishes) -> None:
        self._found, self._wishes, self._folder = found, wishes, wishes.folder
        if not (name := wishes.board or (found and found["board"])):
            raise BadInput("this board has no name yet: give it one with --board NAME")
        self.board: str = name
        self._base = base = found if found and not wishes.fresh else _standard(name)
        known = [one["ssid"] for one in networks(base["wifi"])]
        if strange := [ssid for ssid in wishes.change.forget_networks if ssid not in known]:
            raise BadInput(f"the board has no network {quote(strange[0])}: it knows {', '.join(known) or 'none'}")
        self.settings = wishes.change.made_to(base | {"board": name})
        wifi = self.settings["wifi"]
        if not wifi and (wishes.broker or wishes.change.country or wishes.find is not None):
            raise BadInput("--broker, --trust-broker and --country are for a board on Wi-Fi: add --wifi NETWORK")
        self._is_ours = bool(wifi) and self._plays_here()
        if self._is_ours:
            wifi |= {"broker": self._address()._asdict(), "key": None}
            wifi["find"] = wifi.get("find", True) if wishes.find is None else wishes.find

    def lines(self) -> list[str]:
        lines = differences(self._found or _standard(self.board), self.settings)
        if self._is_ours and self._base["wifi"] and not self._has_our_login():
            lines.append(f"wifi.login: from now on, that of {self._folder.path}")
        return lines

    @property
    def stays_elsewhere(self) -> bool:
        return bool(self.settings["wifi"]) and not self._is_ours

    def settle(self) -> Settings:
        if self._is_ours:
            wifi, login = self.settings["wifi"], self._folder.board_login(self.board)
            wifi["broker"] |= {"username": login.username, "password": login.password}
            wifi |= {"key": self._folder.update_key(self.board, create=True), "folder": self._folder.id()}
        return stamped(self.settings)

    def note_done(self) -> None:
        if self._found and self._found["wifi"] and not self.stays_elsewhere:
            self._folder.note_flashed(self._found["board"], None)
        if self._is_ours:
            broker = self.settings["wifi"]["broker"]
            port = broker["port"] if self.settings["wifi"]["find"] else None
            self._folder.note_flashed(self.board, broker["host"], asks_on=port)

    def _plays_here(self) -> bool:
        """An owner who flashes at home must not take the tank away from the club's bridge unawares."""
        wishes = self._wishes
        is_set_up_anew = wishes.change.add_network and (wishes.board or not self._base["wifi"])
        is_told = wishes.names_folder or wishes.broker or wishes.find is not None
        if is_told or is_set_up_anew or self.board != self._base["board"] or self._has_our_login():
            return True
        return self._is_known_here()

    def _is_known_here(self) -> bool:
        """Its login may have been replaced since."""
        wifi = self._base["wifi"]
        if not wifi or self._base["board"] not in self._folder.passwords():
            return False
        return wifi.get("folder") in (None, self._folder.id())

    def _has_our_login(self) -> bool:
        wifi = self._base["wifi"]
        return bool(wifi and wifi["broker"]["password"] == self._folder.passwords().get(self.board))

    def _address(self) -> Address:
        if self._wishes.broker:
            return self._wishes.broker
        wifi, addresses = self._base["wifi"], lan_addresses()
        if wifi and (self._is_known_here() or self._has_our_login() or not addresses):
            return Address(wifi["broker"]["host"], wifi["broker"]["port"])
        if not addresses:
            raise BadInput("this computer is on no network: join the field's Wi-Fi, or give --broker ADDRESS")
        running = self._folder.running()
        return Address(addresses[0], (running and running.mqtt_port) or PLAIN_PORT)


def _standard(board: str) -> Settings:
    return load_toml(STANDARD_FILE, BoardSettings).for_firmware(board, None)

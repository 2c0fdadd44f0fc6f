"""`network`. Joining takes time, and failing takes longer. The radio does not join again by itself."""

from hil.pico.chip import chip

STA_IF = 0
STAT_IDLE, STAT_CONNECTING, STAT_GOT_IP, STAT_NO_AP_FOUND, STAT_WRONG_PASSWORD = 0, 1, 3, -2, -3
_NO_ADDRESS = 2  # the board has no name for it
_FIRMWARE_LOAD_US = 300000
_ASSOCIATE_US, _JOIN_US, _FAIL_US = 300000, 400000, 3000000
_STALL_US = 1000000
_MAX_KEY_BYTES = 64


def _wait_for_chip() -> None:
    if chip.request.get("wifi_chip_stalled"):
        chip.wait(_STALL_US)


def country(code: str) -> None:
    if len(code) != 2:
        raise ValueError


class WLAN:
    PM_NONE = 16

    def __init__(self, interface: int) -> None:
        self._active = False
        self._saving_power = True
        self._login: list[str] | None = None
        self._began_us = 0
        self._status = STAT_IDLE

    def active(self, value: bool) -> None:
        chip.wait(_FIRMWARE_LOAD_US)
        self._active = value

    def config(self, *, pm: int) -> None:
        self._saving_power = pm != WLAN.PM_NONE

    def connect(self, ssid: str, key: str | None) -> None:
        if not self._active:
            raise OSError(1)
        if self._saving_power:
            raise NotImplementedError("the fake does not model the delays of power saving")
        if len((key or "").encode()) > _MAX_KEY_BYTES:
            raise OSError(22)
        chip.wait(5000)
        _wait_for_chip()
        self._login, self._began_us, self._status = [ssid, key or ""], chip.now_us, STAT_CONNECTING

    def disconnect(self) -> None:
        _wait_for_chip()
        self._login, self._status = None, STAT_IDLE

    def isconnected(self) -> bool:
        return self.status() == STAT_GOT_IP

    def status(self, name: str | None = None) -> int:
        if name == "rssi":
            _wait_for_chip()
            return -58
        if not self._login:
            return self._status
        access_point, waited_us = list(chip.request["access_point"] or ("", "")), chip.now_us - self._began_us
        if self._login in chip.request.get("other_access_points", ()):
            access_point = self._login
        if access_point == self._login:
            if waited_us >= _ASSOCIATE_US:
                self._status = STAT_GOT_IP if waited_us >= _JOIN_US else _NO_ADDRESS
        elif self._status > STAT_CONNECTING:
            self._status, self._login = STAT_CONNECTING, None  # a lost network reads as a join that never ends
        elif waited_us >= _FAIL_US:
            self._status = STAT_WRONG_PASSWORD if access_point[0] == self._login[0] else STAT_NO_AP_FOUND
            self._login = None
        return self._status

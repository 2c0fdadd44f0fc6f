"""Power-up, the loop, and what happens when either goes wrong."""

import io
import json
import os
import sys
from binascii import hexlify
from time import sleep_ms, ticks_diff, ticks_ms

import machine
import micropython

from firmware import storage
from firmware.framing import SerialLink
from firmware.pico import heap
from firmware.pico.ports import Modem, Usb
from firmware.pico.wiring import Wiring, is_grounded, make_safe
from firmware.signing import UPDATE, is_summons
from firmware.tank import Tank

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from firmware.reporter import Link

SETTINGS_FILE = "settings.json"
ERROR_FILE = "error.txt"
_SERVICE_FILE = "service"
_UPDATE_FILE = "update"
_CROWDED_FILE = "crowded"  # the last start ran out of memory while it held the `room`
_TRIAL_FILE = "trial"  # from main.py; a power cut may have left it empty
_TURN_MS = 5  # the shortest; a turn with more to do takes longer
# Garbage is reckoned, since asking takes longer than a turn: a message leaves as much as this many quiet turns.
# It is collected before it outgrows the `room`, beyond which each allocation takes 0.6 ms.
_GARBAGE_A_MESSAGE = 100
_GARBAGE_A_LIT_TURN = 20  # every frame on every sensor leaves some, though it is no new hit
_GARBAGE_TO_COLLECT = 2 * _GARBAGE_A_MESSAGE  # so that a shot, its hit and the answer fit before the next
_GARBAGE_UNDER_FIRE = 5 * _GARBAGE_A_MESSAGE
_GARBAGE_WITH_NO_REST = 7 * _GARBAGE_A_MESSAGE  # when every turn has a message, or a hit is always near
_WATCHDOG_MS = 2000
_ERROR_PAUSE_MS = 1000


class _Summoned(Exception):
    """Ends the loop, which so has nothing more to look at in each turn."""


def load_settings() -> "dict[str, Any]":
    settings: dict[str, Any] = json.loads(storage.read(SETTINGS_FILE))
    return settings


def start(room: list[bytearray]) -> None:
    """Returns only to leave the board at the REPL, where no watchdog runs. `room` is freed as the loop begins."""
    try:
        settings = load_settings()
    except ValueError:
        print("tankbridge: this board has no settings: run `tankbridge flash`")
        return
    make_safe(settings)
    # Without the room a turn is slower, but the tank plays. A trial needs the memory for the updater.
    if _take_mark(_CROWDED_FILE) or storage.exists(_TRIAL_FILE):
        room.clear()
    if not (_take_mark(_SERVICE_FILE) or is_grounded(settings["service_pin"])):
        _serve(settings, room)
    print("tankbridge: service mode")


def _take_mark(name: str) -> bool:
    """Whether the last run left this file. It counts for one start, so that whatever happens then, the next plays."""
    if is_there := bool(storage.read(name)):
        os.remove(name)
    return is_there


def _serve(settings: "dict[str, Any]", room: list[bytearray]) -> None:
    tank: Tank | None = None
    pause_ms, boot = 0, hexlify(os.urandom(6)).decode()

    def overhear(payload: bytes, now_ms: int) -> None:
        key = payload.startswith(UPDATE) and settings["wifi"].get("key")
        if key and tank and tank.may_restart() and is_summons(payload, key, boot, now_ms):
            raise _Summoned

    try:
        if _take_mark(_UPDATE_FILE):
            room.clear()
            from firmware.pico.updater import receive

            receive(settings)
        else:
            links = _links(settings, overhear)
            if storage.exists(_TRIAL_FILE):
                from firmware.pico.updater import Trial

                links = [Trial(settings, links)]
            tank = Tank(settings, Wiring(settings), links, boot)
            micropython.kbd_intr(-1)  # or a stray byte 0x03 on USB would stop the tank
            room.clear()
            _loop(tank)
            make_safe(settings)
            storage.write(_SERVICE_FILE, b"1")
    except _Summoned:
        make_safe(settings)
        storage.write(_UPDATE_FILE, b"1")
    except Exception as error:
        was_crowded = isinstance(error, MemoryError) and len(room) > 0
        room.clear()
        make_safe(settings)
        if was_crowded:
            storage.write(_CROWDED_FILE, b"1")
        _record(error)
        pause_ms = _ERROR_PAUSE_MS
    finally:
        if tank:
            tank.store()  # ahead of the pause, in which a driver whose tank has stopped may switch it off
    sleep_ms(pause_ms)  # a board that cannot start can be interrupted here
    machine.reset()  # the only way to stop the watchdog


def _links(settings: "dict[str, Any]", overhear: "Callable[[bytes, int], None]") -> "list[Link]":
    links: list[Link] = [SerialLink(Usb())]
    if settings["modem"]:
        links.append(SerialLink(Modem(**settings["modem"])))
    if settings["wifi"]:
        from firmware.pico.wifi import WifiLink  # a Pico without the W has no `network`

        links.append(WifiLink(settings["board"], settings["wifi"], overhear))
    return links


def _loop(tank: Tank) -> None:
    # Left to itself, the collector would run in whichever turn allocates most, which is the busiest.
    heap.prepare()
    watchdog = machine.WDT(timeout=_WATCHDOG_MS)
    now_ms, garbage, last = 0, 0, ticks_ms()
    while not tank.reporter.service_requested:
        ticks = ticks_ms()
        now_ms, last = now_ms + ticks_diff(ticks, last), ticks
        was_busy = tank.step(now_ms)
        is_dark = tank.is_dark()
        garbage += _GARBAGE_A_MESSAGE if was_busy else 1 if is_dark else _GARBAGE_A_LIT_TURN
        enough = _GARBAGE_WITH_NO_REST if was_busy else _GARBAGE_TO_COLLECT if is_dark else _GARBAGE_UNDER_FIRE
        if garbage >= enough and tank.can_wait() and (garbage >= _GARBAGE_WITH_NO_REST or not tank.is_hit_near()):
            watchdog.feed()  # a collection has a turn of its own, and a halt that has come goes first
            if not tank.obey(now_ms):
                garbage = 0
                heap.collect()
        else:
            sleep_ms(max(_TURN_MS - ticks_diff(ticks_ms(), ticks), 0))
        watchdog.feed()


def _record(error: Exception) -> None:
    """Keeps the traceback for the self-test to show. A board that fails at each start writes it only once."""
    text = io.StringIO()
    sys.print_exception(error, text)
    report = text.getvalue().encode()
    if storage.read(ERROR_FILE) != report:
        storage.write(ERROR_FILE, report)

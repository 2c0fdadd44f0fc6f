"""`tankbridge flash`: put the firmware on a board, and test its wiring."""

import json
from typing import Annotated

import tomli_w
import typer

from bridge.app.folder import DataFolder, board_name
from bridge.cli._changing import Country, ForgetWifi, SettingsFile, Wifi, asked_change
from bridge.cli._flags import Data
from bridge.cli._flashing import Plan, Wishes
from bridge.errors import BadInput
from bridge.workshop.changes import Settings, wifi_summary
from bridge.workshop.image import Firmware
from bridge.workshop.pico import Pico
from bridge.workshop.settings import as_file
from bridge.workshop.wifi import broker_address
from firmware.reporter import SERVICE_REQUEST

EXAMPLES = (
    "tankbridge flash /dev/ttyACM0 --board tiger --settings tiger.toml",
    "tankbridge flash COM3 --wifi ClubField --country IT",
    "tankbridge flash /dev/ttyACM0 --print > tiger.toml",
    "tankbridge flash /dev/ttyACM0 --self-test",
    "tankbridge flash /dev/ttyACM0 --self-test --range --seconds 600",
)
FIRST_HEARTBEAT_S = 30
JOINED_BY_MS = 12_000
_WIRING_TASK = "point any remote control at each sensor and move each stick"
_RANGE_TASK = "fire another tank's gun at this one"


def flash(
    port: Annotated[str, typer.Argument(metavar="PORT", help="The board's USB port, such as /dev/ttyACM0 or COM3.")],
    board: Annotated[str | None, typer.Option(metavar="NAME", help="The name that the board is to have.")] = None,
    settings: SettingsFile = None,
    wifi: Wifi = None,
    forget_wifi: ForgetWifi = None,
    country: Country = None,
    broker: Annotated[
        str | None, typer.Option(metavar="ADDRESS[:PORT]", help="Where to look first, if not at this computer.")
    ] = None,
    find: Annotated[
        bool | None,
        typer.Option(
            "--find-bridge/--trust-broker",
            help="Log in only where its own bridge says, as by default; or to whatever has the --broker address.",
            show_default=False,
        ),
    ] = None,
    data: Data = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start from the standard wiring and no Wi-Fi.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
    show: Annotated[bool, typer.Option("--print", help="Print the board's settings as a file, and no more.")] = False,
    self_test: Annotated[
        bool, typer.Option("--self-test", help="Name each sensor as it is lit, and show the voltage and the radio.")
    ] = False,
    range_test: Annotated[
        bool, typer.Option("--range", help="A self-test that counts each sensor's whole frames, to align a gun.")
    ] = False,
    seconds: Annotated[int, typer.Option(min=1, max=3600, metavar="N", help="How long the self-test lasts.")] = 60,
) -> None:
    """Put the firmware on a Raspberry Pi Pico W, or test its wiring.

    The board keeps its name, its wiring and its Wi-Fi, but for what the flags change.
    """
    self_test = self_test or range_test
    name, address = None if board is None else board_name(board), None if broker is None else broker_address(broker)
    change = asked_change(settings, wifi, forget_wifi, country)
    wishes = Wishes(DataFolder(data), data is not None, name, change, address, find, fresh)
    is_changed = bool(name or address or fresh) or find is not None or not change.is_empty
    if show and (is_changed or self_test):
        raise BadInput("--print only reads the board: give it alone, or use --dry-run to see what would change")
    pico = Pico(port)
    pico.halt(SERVICE_REQUEST)
    found, version = pico.contents()
    must_restart = found is not None
    try:
        if show:
            typer.echo(_printed(port, found, version), nl=False)
            return
        if is_changed or dry_run or not self_test:
            plan, firmware = Plan(found, wishes), Firmware()
            pico.check_suits(wifi=plan.settings["wifi"] is not None)
            _tell(plan, found, version, firmware)
            if dry_run:
                return
            typer.echo(f"Copying to {port}...")
            must_restart, files = False, firmware.image(plan.settle())  # half a copy must not run
            pico.install(files, name := plan.board)
            typer.echo(f"All {len(files)} files read back correctly.")
            plan.note_done()
            must_restart = True
        if self_test:
            typer.echo(f"For {seconds} s, {_RANGE_TASK if range_test else _WIRING_TASK}.")
            for line in pico.self_test(seconds, range_test):
                typer.echo(line)
    finally:
        if must_restart:
            pico.restart()
    _verify(pico, name)


def _printed(port: str, found: Settings | None, version: str | None) -> str:
    if not found:
        raise BadInput(f"the board at {port} has no settings that can be read: flash it with --board NAME")
    notes = {"board": found["board"], "firmware": version} | wifi_summary(found).get("wifi", {})
    # In ASCII, so that it survives whatever a shell does to the encoding.
    return "".join(f"# {key}: {json.dumps(value)}\n" for key, value in notes.items()) + tomli_w.dumps(as_file(found))


def _tell(plan: Plan, found: Settings | None, version: str | None, firmware: Firmware) -> None:
    typer.echo(f"firmware: {version or 'none'} -> {firmware.version}")
    lines = plan.lines()
    if found:
        typer.echo(f"{found['board']} keeps its settings{', but for these:' if lines else '.'}")
    else:
        typer.echo(
            f"The board has no settings, so {plan.board} gets the standard ones{', but for these:' if lines else '.'}"
        )
    for line in lines:
        typer.echo(f"  {line}")
    if found and found["board"] != plan.board:
        typer.echo("With its name, it loses its restrictions and any hits that it has not sent.")
    if plan.stays_elsewhere:
        typer.echo("It stays with the bridge of another data folder. To move it to this one, give --data.")


def _verify(pico: Pico, board: str | None) -> None:
    status = None
    for heard in pico.statuses(FIRST_HEARTBEAT_S):
        status = heard if board in (None, heard.get("board")) else status
        if status and ("wifi" not in status or status["ms"] >= JOINED_BY_MS):
            break
    if not status:
        raise BadInput("the firmware did not start: take off the service jumper, or see its error with --self-test")
    battery = f" Its battery reads {status['mv'] / 1000:.2f} V." if "mv" in status else ""
    typer.echo(f"{status['board']} is running firmware {status['fw']}.{battery}")
    if "rssi" in status:
        typer.echo(f"It has reached the broker, with a signal of {status['rssi']} dBm.")
    elif "wifi" in status:
        typer.echo(f"It has not reached the broker ({status['wifi']}). It needs `tankbridge run --lan` to be running.")

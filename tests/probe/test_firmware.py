"""The project's own firmware under the probe, with its sticks forward."""

import asyncio
import re
import shlex
import signal
import sys

import pytest

from bridge.app.folder import DataFolder
from bridge.links.mqtt.address import Embedded
from bridge.probe.examination import CHECKS
from hil.builds import Broker, build
from hil.fixtures import field, workbench  # noqa: F401
from hil.light import shot
from tests.firmware.rig import FREE
from tests.links.mosquitto import free_ports
from tests.probe.homemade import STEP_MS, Run
from tests.support.manual import examples
from tests.wire.test_manual import null_modem, whole_board

# ruff: noqa: F811
HOME = "5c1e77a0"


class Tank:
    def __init__(self, workbench, **parts):
        self.board, self.port = workbench(build("tank", **parts))
        self.port.acknowledging = False
        self.board.run(500)  # to its first status
        self.outputs = set()

    def meets_its_bridge(self, **fields):
        self.port.send(**FREE | {"type": "state", "board": "tank", "rev": 1_800_000_000, "folder": HOME} | fields)
        self.board.run(8000)

    def hit(self):
        self.board.shine("turret", shot("tamiya"))

    def probe(self, **options):
        self.port.raw.clear()
        return Run(self.line, self.hit, **options)

    def line(self, data):
        self.port.send_raw(data)
        self.board.run(STEP_MS)
        self.outputs.add(self.board.servo("left") if self.board.settings["servos"] else self.board.output("power"))
        sent = bytes(self.port.raw)
        self.port.raw.clear()
        return sent

    def status(self):
        self.board.run(1100)
        return self.port.status()

    def holds_events(self):
        self.port.heard.clear()
        self.board.run(5000)
        return bool(self.port.events())


@pytest.mark.parametrize("parts", [{}, {"drive": "none"}, {"modem_baud": 9600}], ids=str)
def test_a_new_board_passes_and_is_left_with_no_folder_stop_or_event(workbench, parts):
    tank = Tank(workbench, **parts)
    assert list(tank.probe().marked("ok")) == list(CHECKS)
    assert not tank.status().keys() & {"folder", "halt"}
    assert not tank.holds_events()


@pytest.mark.parametrize(("drive", "still"), [("tracks", 1500), ("switch", False)])
def test_a_wreck_with_its_stick_forward_never_moves_and_goes_back_to_its_folder(workbench, drive, still):
    tank = Tank(workbench, drive=drive)
    tank.meets_its_bridge(left=0, right=0)
    if drive == "tracks":
        tank.board.stick("left", 1900)
    run = tank.probe(free=True)
    tank.board.run(3000)
    tank.line(b"")
    assert (len(run.marked("ok")), tank.outputs) == (len(CHECKS), {still})
    assert run.parting == f"tank is free to drive and fire. It plays for the data folder {HOME}, as before."
    assert tank.status()["folder"] == HOME


@pytest.mark.parametrize(
    ("orders", "reason"), [({"bound": True}, "tied to a match"), ({"lamp": "halt", "halt": "d00f"}, "referee's STOP")]
)
def test_a_board_of_a_match_is_left_as_it_was_unless_it_is_taken_over(workbench, orders, reason):
    tank = Tank(workbench)
    tank.meets_its_bridge(**orders)
    before = (tank.board.flash / "orders.json").read_bytes()
    run = tank.probe(free=True)
    assert (list(run.marked("ok")), run.parting) == (["messages", "heartbeat", "clock"], "")
    assert reason in run.marked("not tried")["STOP"]
    assert (tank.board.flash / "orders.json").read_bytes() == before
    assert len(tank.probe(take_over=True).marked("ok")) == len(CHECKS)
    assert (tank.status()["folder"], tank.status().get("halt")) == (HOME, None)


@pytest.mark.parametrize("has_folder", [True, False])
@pytest.mark.parametrize("power_cut", [True, False])
def test_stored_hits_stay_on_the_board(workbench, has_folder, power_cut):
    tank = Tank(workbench)
    if has_folder:
        tank.meets_its_bridge()
    tank.hit()
    tank.board.run(2000)
    if power_cut:
        tank.board.power_off()
        tank.board.power_on()
    run = tank.probe()
    assert (run.marked("FAIL"), run.of_type("ack"), tank.holds_events()) == ({}, [], True)
    assert tank.status().get("folder") == (HOME if has_folder else None)


@pytest.mark.parametrize("after", ["state", "STOP", "(of another event)"])
def test_an_interrupted_probe_still_releases_its_stop_and_hands_the_board_back(workbench, after):
    tank = Tank(workbench)
    tank.meets_its_bridge()

    def interrupt(run):
        if any("probe:" in line and after in line for line in run.shown[-3:]):
            run.examination.interrupt()

    run = tank.probe(at_each_step=interrupt, free=True)
    assert (run.marked("not tried")["ack"], run.moved_nothing) == ("the probe was interrupted", True)
    assert (tank.status()["folder"], tank.status().get("halt"), tank.holds_events()) == (HOME, None, False)


def test_a_stop_that_cannot_be_released_is_told_of_and_the_next_probe_releases_it(workbench):
    tank = Tank(workbench)
    run = tank.probe(at_each_step=lambda _: "halt" in tank.port.status() and tank.board.link.cut(), free=True)
    assert ("MAY STILL BE UNDER A STOP" in run.parting, run.moved_nothing) == (True, True)
    tank.board.link.mend()
    tank.probe()
    assert "halt" not in tank.status()


async def command(*arguments, hit=None, interrupt_at=None):
    """The real command, in real time. Returns its exit code and what it printed."""
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
    process = await asyncio.create_subprocess_exec(sys.executable, "-m", "bridge", *map(str, arguments), **pipes)
    shown = ""
    async for line in process.stdout:
        shown += line.decode()
        if b">>> Now hit" in line and hit:
            hit()
        if interrupt_at and interrupt_at in line.decode():
            process.send_signal(signal.SIGINT)
    return await process.wait(), shown


async def test_the_manual_s_commands_pass_the_firmware_on_a_port_and_a_broker_and_the_manual_s_board(field, tmp_path):
    on_port, on_broker = (shlex.split(line)[1:] for line in examples("protocol.md", "sh")[0].splitlines())
    assert (on_port, on_broker) == (["probe", "/dev/ttyACM0"], ["probe", "--mqtt", "embedded", "--lan"])
    port, [number], login = field.serial_port(), free_ports(1), DataFolder(tmp_path).board_login("wifi")
    wired = field.add(build("wired"), port)
    broker = Broker("127.0.0.1", number, {"wifi": (login.username, login.password)}, keys={"wifi": "ab" * 16})
    wifi = field.add(build("wifi", broker=broker))  # with a key, it asks the way before it logs in
    near, far = null_modem(field)
    with whole_board(tmp_path, far) as homemade:
        runs = asyncio.gather(
            command("probe", port.name, hit=lambda: wired.shine("turret", shot())),
            command(
                "probe", "--mqtt", f"embedded:{number}", "--data", tmp_path, hit=lambda: wifi.shine("engine", shot())
            ),
            command("probe", near, hit=lambda: homemade.stdin.write("turret\n")),
        )
        await field.until(runs.done, timeout_s=120)
    for (code, shown), count in zip(runs.result(), (12, 11, 12), strict=True):
        assert (code, f"{count} of {count} checks passed" in shown) == (0, True), shown


async def test_beside_a_running_bridge_it_sends_nothing(bridge, field):
    await bridge.start(mqtt=Embedded(0), serial=())
    login = bridge.folder.board_login("tiger")
    broker = Broker("127.0.0.1", bridge.service.mqtt_port, {"tiger": (login.username, login.password)})
    field.add(build("tiger", broker=broker))
    own = next(iter(bridge.daemon.fleet.switchboard.traffic))._address
    url = f"mqtt://{own.login.username}:{own.login.password}@127.0.0.1:{own.port}"
    code, shown = await command("probe", "--mqtt", url, "--take-over", "--data", bridge.folder.path)
    assert (code, "probe:" in shown) == (1, False)
    assert re.search(r"not tried +STOP +a bridge is talking", shown)


async def test_ctrl_c_ends_with_the_list(field):
    field.add(build("tank"), port := field.serial_port())
    code, shown = await command("probe", "--serial", port.name, interrupt_at="board:")
    assert (code, bool(re.search(r"not tried +STOP +the probe was interrupted", shown))) == (1, True)


def test_a_place_that_cannot_be_is_bad_input(tankbridge, tmp_path):
    for arguments, told in [
        ([], "say where the board is"),
        (["loop://", "--mqtt", "embedded:0"], "say where the board is"),
        ([tmp_path / "ttyACM0"], "is not there"),
        (["--mqtt", f"mqtt://127.0.0.1:{free_ports(1)[0]}"], "cannot reach"),
        (["loop://", "--board", "a/b"], "cannot name a board"),
    ]:
        outcome = tankbridge("probe", *arguments, "--data", tmp_path)
        assert (outcome.code, told in outcome.err) == (2, True), outcome

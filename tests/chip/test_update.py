"""Finding the bridge, and an update, with the chip's own lwIP, littlefs and memory. The board starts four times."""

import json

import pytest

from bridge.workshop.image import Firmware
from hil.builds import Broker, build
from hil.emulated.board import EmulatedBoard
from hil.emulated.network import THIS_COMPUTER
from tests.support.updates import KEY, Keeper, edited_firmware

pytestmark = pytest.mark.usefixtures("uf2")
ELSEWHERE = "192.0.2.1"  # the access point drops what is sent there, so only the broadcast is answered


def test_a_board_finds_its_bridge_at_a_new_address_and_is_updated_with_its_servos_at_rest(tmp_path):
    new = edited_firmware(tmp_path / "firmware", lamp="# newer\n")
    board = EmulatedBoard(Firmware().image(build("tank", broker=Broker(ELSEWHERE, 1883, keys={"tank": KEY}))))
    keeper = board.uplink = Keeper(f"{THIS_COMPUTER}:1883")
    board.power_on()
    board.run_until(lambda: keeper.status, 15_000)
    print(f"found after {board.now_us / 1e6:.1f} s")

    update = keeper.begin(new, add_network={"ssid": "home", "password": "a pass phrase"})
    board.run_until(lambda: board.restarts)
    board.stick("left", 1900)
    for stage in ("calling", "sending", "trying", "restarting"):
        board.run_until(lambda stage=stage: update.stage != stage, 60_000, step_ms=10)
        print(f"{stage} until {board.now_us / 1e6:.1f} s")

    assert (update.stage, update.problem, keeper.status.fw) == ("done", None, new.version)
    assert len(board.restarts) == 3
    files = board.files
    assert json.loads(files["settings.json"])["wifi"]["ssid"] == "home"
    assert {name for name, contents in new.image({}).items() if files[name] != contents} == {"settings.json"}
    whole = [pulse.length_us for pulse in board.trace.pulses(board.servo_pin("left"))]
    assert max(whole) == pytest.approx(1500, abs=5)

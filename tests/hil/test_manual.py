"""Every example in harness.md, run as its reader would: from a project of their own, outside the checkout."""

import asyncio
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from hil.daemon import Daemon
from hil.fixtures import workbench  # noqa: F401
from tankbridge import harness
from tests.support.manual import examples, languages, rows
from tests.support.tools import ROOT

PAGE = "harness.md"
REHEARSAL, RUN_TESTS = examples(PAGE, "sh")
PLAIN = [example for example in examples(PAGE, "python") if "async def test" not in example]
ASYNC = [example for example in examples(PAGE, "python") if example not in PLAIN]
BIN = Path(sys.executable).parent
OWN_PACKAGES = """
def test_the_project_keeps_its_own_packages():
    for name in {names}:
        assert __import__(name + ".codes").codes.WHOSE == "mine"
"""
RELEASED_NAMES = """
import hil.builds, hil.daemon, hil.light, hil.line

def test_the_names_of_hil(workbench):
    board, probe = workbench(hil.builds.build("tank"))
    board.link.faults = hil.line.Faults(split=0.5)
    board.run(300)
    board.shine("turret", hil.light.shot("tamiya"))
    board.run(500)
    assert probe.events()
"""


def run_project(folder, command, packages, tests, **environment):
    for name in packages:
        (folder / name).mkdir()
        (folder / name / "__init__.py").touch()
        (folder / name / "codes.py").write_text("WHOSE = 'mine'")
    for number, test in enumerate(tests := [OWN_PACKAGES.format(names=packages), *tests]):
        (folder / f"test_{number}.py").write_text(test)
    program, *arguments = shlex.split(command)
    done = subprocess.run(
        [BIN / program, *arguments, f"--basetemp={folder / 'temp'}"],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert re.search(rf"= {len(tests)} passed in", done.stdout), done.stdout + done.stderr


def test_each_kind_of_example_has_a_test():
    assert languages(PAGE) == {"python", "sh"}


def test_plain_tests_need_no_asyncio_and_leave_the_project_its_packages(tmp_path):
    (absent := tmp_path / "absent").mkdir()
    (absent / "pytest_asyncio.py").write_text("raise ImportError")
    command = f"{RUN_TESTS} -p no:asyncio"
    run_project(tmp_path, command, ["bridge", "firmware", "hil"], PLAIN, PYTHONPATH=str(absent))


def test_async_and_plain_tests_share_a_project_whose_packages_come_first(tmp_path):
    (tmp_path / "conftest.py").write_text('import firmware.codes, hil.codes\npytest_plugins = ["tankbridge.harness"]')
    command = "python -m pytest -o asyncio_mode=auto"
    run_project(tmp_path, command, ["bridge", "firmware", "hil"], [*ASYNC, PLAIN[0]], PYTHONPATH=str(tmp_path))


@pytest.mark.parametrize("program", ["pytest", "python -m pytest"])
def test_the_released_names_work_beside_a_project_s_bridge_and_firmware(tmp_path, program):
    command = f"{program} -p hil.fixtures -o asyncio_mode=auto"
    run_project(tmp_path, command, ["bridge", "firmware"], [ASYNC[0], RELEASED_NAMES])


def test_each_name_is_where_the_page_says():
    for name, _, module in rows(PAGE, "From `tankbridge.harness`", "Is", "Also in"):
        name, module = re.match(r"`(\w+)", name)[1], module.strip("`")
        assert getattr(harness, name).__module__ == module


@pytest.mark.parametrize(("job", "use"), rows(PAGE, "To", "Use"), ids=lambda text: text[:20])
def test_each_use_of_a_simulated_board(workbench, job, use):  # noqa: F811
    board, probe = workbench(harness.build("tank", receiver="sbus"))
    names = vars(harness) | {"board": board, "other": workbench(harness.build("other"))[0]}
    board.run(500)
    for code in re.findall("`(.*?)`", use):
        exec(code, names)
        board.run(40)
    assert (probe.status()["board"], board.restarts, board.error) == ("tank", [], None), job


def test_each_part_of_a_simulated_board(workbench):  # noqa: F811
    for parts, _, others in rows(PAGE, "Part", "Default", "Others")[:-1]:
        for part in re.findall("`(.*?)`", parts):
            for value in re.findall("`(.*?)`", others):
                board, probe = workbench(harness.build("tank", **{part: eval(value)}))
                board.run(500)
                assert probe.status()["board"] == "tank"


async def test_the_rehearsal(tmp_path):
    run, simulate = (shlex.split(line, comments=True) for line in REHEARSAL.splitlines())
    assert run == ["tankbridge", "run", "config/match.toml", "--data", "rehearsal"]
    daemon = Daemon(tmp_path / run[4], ROOT / run[2])  # the same command, on free ports
    await daemon.start()
    try:
        command = [BIN / simulate[0], *simulate[1:], "--seconds", "3"]
        environment = os.environ | {"TANKBRIDGE_TOKEN": daemon.token}
        await asyncio.to_thread(subprocess.run, command, cwd=tmp_path, env=environment, check=True)
        async with daemon.referee() as referee:
            assert {board["simulated"] for board in (await referee.state())["boards"].values()} == {True}
    finally:
        await daemon.stop()


def test_a_plain_test_is_told_of_a_time_out_and_knows_its_boards(field):
    board = field.add(harness.build("tank"))
    board.pack.charge = 0.5
    assert (field.boards["tank"], board.pack.charge <= 0.5) == (board, True)
    with pytest.raises(TimeoutError, match="did not happen"):
        field.until(lambda: False, timeout_s=0.05)

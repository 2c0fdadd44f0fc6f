"""What every command shares."""

import re
import shlex
import subprocess
import sys
from importlib import import_module

import pytest

from bridge.app.folder import DataFolder
from bridge.cli import COMMANDS
from bridge.cli._grammar import form_of
from bridge.cli._program import load
from bridge.errors import BadInput, Refused
from bridge.i18n import line
from bridge.rulesets import DEFAULT
from tests.support.tools import ROOT


def test_version(tankbridge):
    assert re.fullmatch(r"tankbridge \d+\.\d+\.\d+\n", tankbridge("--version").out)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_that_the_command_accepts(tankbridge, name):
    module = import_module(f"bridge.cli.{COMMANDS[name][0].partition(':')[0]}")
    examples, shown = module.EXAMPLES, tankbridge(name, "--help")
    assert shown.code == 0
    for example in examples:
        assert example in shown.out
        command = load(name)
        words = shlex.split(example.partition(" | ")[0], comments=True)[2:]
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        flags = {flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)}
        if name == "do":
            fields = [*form_of(DEFAULT, words[0]), *form_of(DEFAULT, "hit")]  # the entry that is amended is a hit
            flags |= {field.flag for field in fields}
        assert {word for word in words if word.startswith("--")} <= flags


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_lists_the_command(name):
    assert f"`{name}" in (ROOT / "docs/commands.md").read_text()


@pytest.mark.parametrize(("typed", "offered"), [("doc", "doctor"), ("doctor --ser", "--serial")])
def test_completion(tankbridge, monkeypatch, typed, offered):
    monkeypatch.setenv("_TANKBRIDGE_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"tankbridge {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert tankbridge().out.split() == [offered]


def test_a_mistyped_command_gets_a_suggestion(tankbridge):
    code, out, err = tankbridge("docter")
    assert (code, out) == (2, "")
    assert "'doctor'" in err


@pytest.mark.parametrize(
    ("error", "code", "said"),
    [
        (BadInput("one", "two"), 2, "one\ntwo\n"),
        (Refused(line("http.token")), 1, "token"),
        (
            OSError(28, "No space left on device", "token"),
            2,
            "token: No space left on device: free some space on that disk\n",
        ),
        (KeyError("oops"), 70, "TANKBRIDGE_TRACEBACK"),
    ],
)
def test_errors_go_to_stderr_with_their_exit_code(tankbridge, monkeypatch, tmp_path, error, code, said):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(DataFolder, "board_login", fail)
    outcome = tankbridge("credentials", "tiger", "--data", tmp_path)
    assert (outcome.code, outcome.out) == (code, "")
    assert said in outcome.err


@pytest.mark.parametrize(("arguments", "wanted"), [(["--help"], set()), (["check", "--help"], {"bridge.cli.check"})])
def test_only_the_command_that_is_asked_for_is_loaded(arguments, wanted):
    report = "atexit.register(lambda: print(*sys.modules))"
    script = f"import atexit, sys, bridge.cli; {report}; bridge.cli.main({arguments})"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert {name for name in loaded if name.startswith("bridge.cli.")} == {"bridge.cli._program", *wanted}
    assert not {"aiohttp", "amqtt", "paho", "structlog"} & loaded

"""The `tankbridge` command.

Each command is a row of `COMMANDS` and a module, which is loaded only when the command is asked for. The module's
`EXAMPLES` close its help, and its `SETTINGS`, if any, are those of the parser. A module whose name starts with `_` is
shared by commands.
"""

import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from bridge.errors import BadInput, Refused

# By name: `MODULE:NAME` of its function, or of a `typer.Typer` for a group; and its line in the list of commands.
COMMANDS = {
    "demo": ("demo:demo", "Watch simulated tanks fight."),
    "run": ("run:run", "Referee a match: listen to the tanks, keep the score, and serve the page."),
    "halt": ("halt:halt", "The emergency stop."),
    "watch": ("watch:watch", "Referee or follow the match in a terminal."),
    "do": ("do:do", "Give any of the referee's commands."),
    "log": ("log:log", "Print the log, with the ids that corrections and answers need."),
    "matches": ("matches:matches", "List the matches, with their keys."),
    "check": ("check:check", "List every mistake in a match file."),
    "score": ("score:score", "Play a script with no hardware and no waiting."),
    "doctor": ("doctor:doctor", "Find what would stop a match, and give the fix."),
    "credentials": ("credentials:credentials", "Show or replace a broker login, or the referee's token."),
    "export": ("export:export", "Write a match as a spreadsheet, as JSON, or as a printable report."),
    "import": ("import_:import_", "Add an exported match to the past matches."),
    "garage": ("garage:app", "Keep the club's drivers and their tanks."),
    "standings": ("standings:standings", "Rank the drivers and the tanks, by day or by season."),
    "restore": ("restore:restore", "Go back to a backup of the journal."),
    "campaign": ("campaign:app", "Umpire a campaign: battles that add up to a war."),
    "flash": ("flash:flash", "Put the firmware on a board, or test its wiring."),
    "update": ("update:update", "List the boards' versions, or update them over Wi-Fi."),
    "probe": ("probe:probe", "Check a board of your own against the protocol."),
    "decode": ("decode:decode", "Find the shots in a pulse capture."),
    "simulate": ("simulate:simulate", "Attach simulated tanks to a daemon that is already running."),
}
HOW_TO_HALT = "write `tankbridge halt` to stop the tanks, and `tankbridge halt --release` to free them"
EXIT_REFUSED = 1
EXIT_BAD_INPUT = 2
EXIT_BUG = 70  # EX_SOFTWARE


def main(arguments: Sequence[str] | None = None) -> None:
    """Runs one command and exits."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    for stream in (sys.stdout, sys.stderr):
        # A Windows pipe cannot carry every letter of a vehicle's name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        _run(arguments)
    except BadInput as error:
        _fail(EXIT_BAD_INPUT, *error.problems)
    except Refused as error:
        _fail(EXIT_REFUSED, str(error))
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        _fail(EXIT_BAD_INPUT, f"{cause}: free some space on that disk" if error.errno == errno.ENOSPC else cause)
    except Exception as error:
        if os.environ.get("TANKBRIDGE_TRACEBACK"):
            raise
        _fail(EXIT_BUG, f"a bug in tankbridge: {error!r}", "Set TANKBRIDGE_TRACEBACK=1 to see where, and report it.")


def _run(arguments: list[str]) -> None:
    match arguments:
        # The parser takes longer to load than all the rest of an emergency stop, and these two need none.
        case ["halt"]:
            sys.exit(import_module(f"{__name__}._stop").stop_everything(None, None))
        case ["halt", "--data", folder]:
            sys.exit(import_module(f"{__name__}._stop").stop_everything(None, Path(folder)))
        case ["stop" | "STOP" | "release", *_]:  # the words on the screens
            raise BadInput(f"there is no command {arguments[0]!r}: {HOW_TO_HALT}")
    import_module(f"{__name__}._program").program()(arguments, prog_name="tankbridge")


def _fail(code: int, *lines: str) -> NoReturn:
    for text in lines:
        print(text, file=sys.stderr)
    sys.exit(code)

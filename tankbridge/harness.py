"""The harness, as a project of one's own uses it: `pytest -p tankbridge.harness`."""

from tankbridge._apart import own

with own("hil"):
    from hil.builds import Broker, build
    from hil.circuits.sensor import FULL_SUN, Dot, respond
    from hil.daemon import Daemon
    from hil.fixtures import arena, field, pytest_configure, workbench
    from hil.light import shot
    from hil.line import Faults
    from hil.referee import CommandRefused

__all__ = [
    "FULL_SUN",
    "Broker",
    "CommandRefused",
    "Daemon",
    "Dot",
    "Faults",
    "arena",
    "build",
    "field",
    "pytest_configure",
    "respond",
    "shot",
    "workbench",
]

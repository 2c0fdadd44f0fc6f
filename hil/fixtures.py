"""pytest fixtures, for tests that are async and tests that are not. `tankbridge.harness` offers them too."""

import inspect
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from hil.board import Board
from hil.builds import Settings, build
from hil.daemon import Daemon
from hil.field import Field
from hil.plain import Plain, beside, on_a_thread
from hil.ports import Air, Port, Probe
from hil.referee import Referee, State

try:
    from pytest_asyncio import fixture as async_fixture
except ImportError:  # `_WithoutAsyncio` then takes the place of these fixtures
    from pytest import fixture as async_fixture  # type: ignore[no-redef]  # noqa: PT013


class Arena:
    """A real daemon with an empty match, and a field of simulated tanks to play against it."""

    def __init__(self, field: Field, daemon: Daemon, referee: Referee, air: Air) -> None:
        self.field, self.daemon, self.referee = field, daemon, referee
        self.until = field.until
        self._air = air
        self._codes = 0

    def serial_port(self) -> Port:
        """A new place on the serial line that the daemon listens to, for a board of your own."""
        return self._air.join()

    def serial_device(self) -> str:
        """The same, as a name that pyserial or another program can open."""
        port = self.field.serial_port()
        self.field.join(port, self.serial_port())
        return port.name

    async def enlist(self, name: str, model: str = "sherman-m4a1", side: str = "allies") -> None:
        """Adds a vehicle whose board has the same name."""
        self._codes += 1
        fields = {"model": model, "side": side, "board": name, "code": self._codes, "battery": "nimh-6"}
        await self.referee.command("add_vehicle", vehicle=name, **fields)

    async def tank(
        self,
        name: str,
        model: str = "sherman-m4a1",
        side: str = "allies",
        *,
        link: str = "serial",
        micropython: str | None = None,
        **parts: Any,
    ) -> Board:
        """A simulated tank on `serial` or `mqtt`, enlisted and holding its orders. `parts` go to `builds.build`."""
        await self.enlist(name, model, side)
        if link == "mqtt":
            settings, port = build(name, broker=await self.daemon.broker(name), **parts), None
        else:
            settings, port = build(name, **parts), self.serial_port()
        board = self.field.add(settings, port, micropython=micropython)
        await self.confirmed(name)
        return board

    async def vehicle(self, name: str, **expected: object) -> State:
        """A vehicle's state, once it has these values."""

        async def found() -> State | None:
            vehicle: State = (await self.referee.state())["vehicles"][name]
            return vehicle if all(vehicle[key] == value for key, value in expected.items()) else None

        vehicle: State = await self.until(found)
        return vehicle

    async def confirmed(self, *boards: str) -> None:
        """Waits until these boards have said that they hold their latest `state`."""

        async def all_confirm() -> bool:
            known = (await self.referee.state())["boards"]
            return all(board in known and known[board]["confirmed"] for board in boards)

        await self.until(all_confirm)


@asynccontextmanager
async def _arena(field: Field, tmp_path: Path) -> AsyncIterator[Arena]:
    port = field.serial_port()
    match_file = tmp_path / "arena.toml"
    match_file.write_text('[rules]\nmoving_die = "off"\n')  # so that no test hangs on a die
    daemon = Daemon(tmp_path / "data", match_file, serial=[port.name])
    await daemon.start()
    try:
        async with daemon.referee() as referee:
            yield Arena(field, daemon, referee, Air(port))
    finally:
        await daemon.stop()


@async_fixture
async def field(request: pytest.FixtureRequest) -> AsyncIterator[Field | Plain]:
    # While a plain test runs, pytest-asyncio's loop does not, and no board on it would live.
    if inspect.iscoroutinefunction(request.function):
        async with Field() as field:
            yield field
    else:
        with on_a_thread(Field()) as plain:
            yield plain


@async_fixture
async def arena(field: Field | Plain, tmp_path: Path) -> AsyncIterator[Arena | Plain]:
    if isinstance(field, Plain):
        with beside(field, partial(_arena, tmp_path=tmp_path)) as plain:
            yield plain
    else:
        async with _arena(field, tmp_path) as arena:
            yield arena


class _WithoutAsyncio:
    @pytest.fixture
    def field(self) -> Iterator[Plain]:
        with on_a_thread(Field()) as plain:
            yield plain

    @pytest.fixture
    def arena(self, field: Plain, tmp_path: Path) -> Iterator[Plain]:
        with beside(field, partial(_arena, tmp_path=tmp_path)) as plain:
            yield plain


def pytest_configure(config: pytest.Config) -> None:
    if not any(map(config.pluginmanager.hasplugin, ("asyncio", "pytest_asyncio.plugin"))):
        config.pluginmanager.register(_WithoutAsyncio())


@pytest.fixture
def workbench(tmp_path: Path) -> Iterator[Callable[..., tuple[Board, Probe]]]:
    """Makes boards that live in virtual time, with no daemon: the test plays the bridge through the probe."""
    boards: list[Board] = []

    def make(settings: Settings | None = None, *, micropython: str | None = None) -> tuple[Board, Probe]:
        settings = settings or build("tank")
        board, probe = Board(settings, tmp_path / settings["board"], micropython=micropython), Probe()
        (board.modem if settings["modem"] else board.usb).port = probe
        boards.append(board)
        board.power_on()
        return board, probe

    yield make
    for board in boards:
        board.power_off()

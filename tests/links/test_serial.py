import asyncio
import ctypes
import errno
import fcntl
import os
import socket
import struct
import sys
import termios
import threading
import tty
from contextlib import suppress

import pytest
import serial
import serial.rfc2217

from bridge.errors import BadInput
from bridge.links.serial import handoff, opening
from bridge.links.serial import link as serial_link
from bridge.links.serial import writer as port_writer
from bridge.links.serial.link import SerialLink
from bridge.links.serial.opening import explain_port_error
from bridge.links.serial.ports import port_links
from bridge.links.serial.scanner import SerialScanner
from bridge.wire.framing import Deframer, frame
from tests.links.support import status
from tests.support.waiting import until


class Device:
    """A pty under a name that stays the same when it is plugged in again."""

    def __init__(self, path):
        self.path, self.name, self.plugged = path, str(path), False
        self._deframer, self._heard = Deframer(), []

    def plug(self):
        self._far, self._near = os.openpty()
        tty.setraw(self._near)
        os.set_blocking(self._far, False)
        self.path.symlink_to(os.ttyname(self._near))
        self.plugged = True
        return self

    def unplug(self):
        self.path.unlink()
        os.close(self._far)
        os.close(self._near)
        self.plugged = False

    def say(self, raw):
        assert os.write(self._far, raw) == len(raw)

    @property
    def baud(self):
        return termios.tcgetattr(self._near)[4]

    @property
    def shuts_others_out(self):
        tiocgexcl = 0x80045440
        return any(fcntl.ioctl(self._near, tiocgexcl, bytes(4)))

    def hold_back(self):
        termios.tcflow(self._near, termios.TCOOFF)

    def let_through(self):
        termios.tcflow(self._near, termios.TCOON)

    def heard(self):
        with suppress(BlockingIOError):
            while True:
                self._heard += self._deframer.feed(os.read(self._far, 65536))
        return self._heard


@pytest.fixture
def device(tmp_path):
    made = []

    def make():
        made.append(Device(tmp_path / f"tty{len(made)}"))
        return made[-1]

    yield make
    for one in made:
        if one.plugged:
            one.unplug()


async def test_boards_share_a_port_and_chatter_is_skipped(device, ear, started):
    modem = device().plug()
    link = await started(SerialLink(modem.name, ear))
    await until(lambda: link.up)
    for byte in b"MicroPython v1.24\r\n" + frame(status("a")) + frame(status("b")):
        modem.say(bytes([byte]))
    await until(lambda: len(ear.messages) == 2)
    assert ear.messages == [(modem.name, status("a"), None), (modem.name, status("b"), None)]
    assert ear.noises == [(b"MicroPython v1.24", "chatter")]
    link.send("a", b"{}")
    assert await until(modem.heard) == [b"{}"]


async def test_a_port_is_retried_while_others_carry_on(device, ear, started):
    loose, sound = device(), device().plug()
    link, other = await started(SerialLink(loose.name, ear)), await started(SerialLink(sound.name, ear))
    assert "is not there" in await until(lambda: link.problem)
    for turn in (1, 2):
        link.send("a", b"stale")
        loose.plug()
        await until(lambda: link.up and other.up)
        link.send("a", b"fresh")
        assert await until(lambda turn=turn: loose.heard()[turn - 1 :]) == [b"fresh"]
        loose.unplug()
        await until(lambda: not link.up)
        sound.say(frame(status()))
        await until(lambda turn=turn: len(ear.messages) == turn)
    assert [up for name, up in ear.changes if name == sound.name] == [True]


async def test_an_error_that_is_no_oserror_is_retried(device, ear, started, monkeypatch):
    errors, real = [termios.error(5, "Input/output error")], serial_link.open_port

    def open_port(name):
        if errors:
            raise errors.pop()
        return real(name)

    monkeypatch.setattr(serial_link, "open_port", open_port)
    link = await started(SerialLink(device().plug().name, ear))
    await until(lambda: link.up)
    assert [up for _, up in ear.changes] == [False, True]


async def test_a_port_that_nobody_reads_blocks_nothing_and_recovers(device, ear, started, monkeypatch):
    monkeypatch.setattr(port_writer, "WRITE_TIMEOUT_S", 0.05)
    monkeypatch.setattr(opening, "WRITE_TIMEOUT_S", 0.05)
    deaf = device().plug()
    link = await started(SerialLink(deaf.name, ear))
    await until(lambda: link.up)
    for number in range(10_000):
        link.send("a", b"%200d" % number)
    assert len(link._writer._frames) <= port_writer.MAX_UNSENT_FRAMES
    deaf.say(frame(status()))
    await until(lambda: ear.messages and not link._writer._frames)
    await until(lambda: link.send("a", b"halt") or b"halt" in deaf.heard())
    assert len(deaf.heard()) < 2000


async def test_frames_stay_whole_and_in_order_as_a_port_fills_and_empties(device, ear, started, monkeypatch):
    monkeypatch.setattr(opening, "WRITE_TIMEOUT_S", 60)
    modem = device().plug()
    link = await started(SerialLink(modem.name, ear))
    await until(lambda: link.up)
    sent = []
    for burst in (1, 300, 1, 300, 1):
        for _ in range(burst):
            sent.append(b"%333d" % len(sent))
            link.send("a", sent[-1])
        await until(lambda: len(modem.heard()) >= len(sent))
    assert modem.heard() == sent


@pytest.mark.parametrize("driver", ["full", "behind"])
async def test_repeats_do_not_pile_up_on_a_slow_port(device, ear, started, monkeypatch, driver):
    modem = device().plug()
    link = await started(SerialLink(modem.name, ear))
    await until(lambda: link.up)
    write, busy, free = link._port.write, threading.Event(), threading.Event()
    if driver == "full":
        modem.hold_back()
    else:  # a pty never says that bytes are waiting, as a UART does
        monkeypatch.setattr(serial.Serial, "out_waiting", 300)
    monkeypatch.setattr(link._port, "write", lambda raw: (busy.set(), free.wait(), write(raw)))
    link.send("a", b"halt a")
    await until(busy.is_set)
    for payload in [b"halt a", b"halt b"] * 100 + [b"ack"]:
        link.send("a", payload)
    modem.let_through()
    free.set()
    await until(lambda: b"ack" in modem.heard())
    assert modem.heard() == [b"halt a", b"halt a", b"halt b", b"ack"]


async def test_a_frame_cut_short_does_not_spoil_the_next(device, ear, started, monkeypatch):
    monkeypatch.setattr(port_writer, "WRITE_TIMEOUT_S", 0.05)
    board = device().plug()
    link = await started(SerialLink(board.name, ear))
    await until(lambda: link.up)
    write, written = link._port.write, []

    def stall_once(raw):
        written.append(raw if written else raw[:5])
        if len(written) == 1:
            raise serial.SerialTimeoutException
        write(raw)

    monkeypatch.setattr(link._port, "write", stall_once)
    board.hold_back()
    link.send("a", b"first")
    board.let_through()
    await until(lambda: link.send("a", b"next") or len(written) > 1)
    assert b"".join(written).startswith(b"first\n" + frame(b"next"))


async def test_a_port_in_use_is_explained(device, ear, started):
    name = device().plug().name
    with serial.Serial(name, exclusive=True):
        link = await started(SerialLink(name, ear))
        assert "is in use" in await until(lambda: link.problem)
    await until(lambda: link.up)


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        (serial.SerialException(errno.EACCES, "could not open port"), "dialout"),
        (serial.SerialException("could not open port 'COM3': PermissionError(13, 'Access is denied.')"), "in use"),
        (serial.SerialException("could not open port 'COM3': FileNotFoundError(2, 'The system')"), "not there"),
    ],
)
def test_errors_that_a_pty_cannot_give(error, advice):
    assert advice in explain_port_error("COM3", error)


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's own calls")


@pytest.mark.parametrize(("suffix", "baud"), [("", "B115200"), ("@57600", "B57600"), ("@9,600", "B9600")])
async def test_a_ports_name_may_give_its_baud_rate(device, ear, started, suffix, baud):
    modem = device().plug()
    [link] = port_links([modem.name + suffix], ear)
    await started(link)
    await until(lambda: link.up)
    assert modem.baud == getattr(termios, baud)


async def test_auto_may_give_a_baud_rate_and_leaves_a_named_port_alone(device, ear, started):
    modem, named = device().plug(), device().plug()
    _, scanner = port_links([f"{named.name}@9600", "AUTO@57600"], ear)
    scanner._list_ports = lambda: [modem.name, named.name]
    await started(scanner)
    assert (list(scanner._links), modem.baud) == ([f"{modem.name}@57600"], termios.B57600)


async def test_a_port_that_gives_only_noise_is_down_and_still_carries_a_halt(device, ear, started):
    modem = device().plug()
    link = await started(SerialLink(modem.name, ear))
    modem.say(b"\xf8\x80\x00" * 1000)
    assert "only noise at 115,200 baud" in await until(lambda: link.problem)
    link.send("a", b"halt")
    assert (link.up, await until(modem.heard)) == (False, [b"halt"])
    modem.say(b"\n" + frame(status()))
    await until(lambda: link.up and not link.problem)


async def test_a_port_that_takes_nothing_is_down_until_it_does(device, ear, started, monkeypatch):
    monkeypatch.setattr(port_writer, "WRITE_TIMEOUT_S", 0.05)
    monkeypatch.setattr(opening, "WRITE_TIMEOUT_S", 0.05)
    deaf = device().plug()
    link = await started(SerialLink(deaf.name, ear))
    deaf.hold_back()
    assert "takes nothing" in await until(lambda: link.send("a", b"{}") or link.problem)
    assert not link.up
    deaf.let_through()
    await until(lambda: link.send("a", b"{}") or link.up)


@linux_only
async def test_a_device_shuts_other_programs_out_but_a_pty_stays_open_to_a_restart(device, ear, started, monkeypatch):
    pty, usb = device().plug(), device().plug()
    await started(SerialLink(pty.name, ear))
    monkeypatch.setattr(opening, "_is_pty", lambda _: False)
    await started(SerialLink(usb.name, ear))
    assert (pty.shuts_others_out, usb.shuts_others_out) == (False, True)


@linux_only
async def test_an_adapter_that_vanishes_while_nothing_is_sent_is_called_again(ear, started):
    callers = asyncio.Queue()
    server = await asyncio.start_server(lambda _, writer: callers.put_nowait(writer), "127.0.0.1", 0)
    await started(SerialLink(f"socket://127.0.0.1:{server.sockets[0].getsockname()[1]}", ear))
    first = await callers.get()
    # A filter that drops every packet makes this end as silent as one that has lost its power.
    drop_all, so_attach_filter = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0)), 26
    program = struct.pack("HP", 1, ctypes.addressof(drop_all))
    first.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, so_attach_filter, program)
    second = await asyncio.wait_for(callers.get(), 30)
    await until(lambda: [up for _, up in ear.changes] == [True, False, True])
    for part in (first, second, server):
        part.close()


async def test_a_socket_url(ear, started):
    callers = asyncio.Queue()
    server = await asyncio.start_server(lambda *streams: callers.put_nowait(streams), "127.0.0.1", 0)
    link = await started(SerialLink(f"socket://127.0.0.1:{server.sockets[0].getsockname()[1]}", ear))
    for turn in (1, 2):
        reader, writer = await callers.get()
        await until(lambda turn=turn: [up for _, up in ear.changes].count(True) == turn)
        assert link._port._socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
        writer.write(frame(status()) * 100)
        await until(lambda turn=turn: len(ear.messages) == 100 * turn)
        link.send("a", b"{}")
        assert await reader.readline() == frame(b"{}")
        writer.close()
    server.close()


@pytest.mark.filterwarnings("ignore::DeprecationWarning:serial.rfc2217")
async def test_an_rfc_2217_url(ear, started):
    async def echo(reader, writer):
        manager = serial.rfc2217.PortManager(serial.serial_for_url("loop://"), writer)
        while data := await reader.read(1024):
            writer.write(b"".join(manager.filter(data)))
        writer.close()

    server = await asyncio.start_server(echo, "127.0.0.1", 0)
    link = await started(SerialLink(f"rfc2217://127.0.0.1:{server.sockets[0].getsockname()[1]}", ear))
    await until(lambda: link.up)
    link.send("a", b"{}")
    assert await until(lambda: ear.payloads) == [b"{}"]
    await link.stop()
    server.close()


@pytest.mark.parametrize(
    "name", ["", "sokcet://pi:1", "socket://pi", "socket://pi:x", "COM3@57", "@9600", "socket://pi:1@9600"]
)
def test_a_name_that_can_never_work_is_refused(name, ear):
    with pytest.raises(BadInput, match="--serial"):
        SerialLink(name, ear)


async def test_auto_takes_up_a_board_whose_lines_are_refused(device, ear, started):
    board = device().plug()
    await started(SerialScanner(ear, list_ports=lambda: [board.name]))
    board.say(status() + b"\n")
    assert await until(lambda: ear.noises) == [(status(), "chatter")]


async def test_auto_finds_boards_and_writes_to_nothing_else(device, ear, started):
    gps, board, named = device().plug(), device(), device().plug()
    scanner = SerialScanner(
        ear,
        taken=[os.readlink(named.name)],
        list_ports=lambda: [one.name for one in (gps, board, named) if one.plugged],
        every_s=0.01,
    )
    await started(scanner)
    assert (scanner.up, set(scanner._links)) == (False, {gps.name})
    gps.say(b"$GPGGA,123519*47\r\n" + frame(b'{"not":"a board"}'))
    board.plug()
    await until(lambda: board.say(frame(status())) or ear.messages)
    for link in (scanner, *scanner._links.values()):
        link.send("tiger", b"halt")
    assert await until(board.heard) == [b"halt"]
    assert (gps.heard(), ear.noises, set(ear.links), scanner.up) == ([], [], {"auto", board.name}, True)

    # Whatever is plugged in next under that name is a stranger again.
    board.unplug()
    gps.unplug()
    found = ear.links[board.name]
    await until(lambda: found.problem and gps.name not in scanner._links)
    board.plug()
    await until(lambda: not found.problem)
    found.send("tiger", b"too soon")
    board.say(frame(status()))
    await until(lambda: found.up)
    found.send("tiger", b"now")
    assert await until(lambda: board.heard()[1:]) == [b"now"]


async def test_a_flood_is_handed_over_in_order_and_in_bounded_batches():
    door, done, waiting = handoff.Handoff(), [], []

    def flood():
        door.call(lambda: 1 / 0)
        for number in range(2000):
            door.call(lambda number=number: done.append(number))
            waiting.append(len(door._calls))

    threading.Thread(target=flood).start()
    await until(lambda: len(done) == 2000)
    assert done == list(range(2000))
    assert max(waiting) <= handoff.MAX_WAITING_CALLS

"""The fake Pico W refuses what a board refuses, and falls short where a board does."""

import errno

import pytest

from hil import pio
from hil.cores import _Modules

IDLE = {"until_us": 10**9, "edges": "", "usb": "", "usb_room": 0, "modem": "", "tcp": None, "flash_full": False}
OPEN = {"serial": 1, "state": "open", "backlog": 0, "data": ""}


@pytest.fixture
def fake():
    """Gives the modules of one chip, by name."""
    modules = _Modules()
    return lambda name: modules.load(f"hil.pico.{name}")


def happen(fake, **news):
    fake("chip").chip.begin(IDLE | news)


def duration_us(fake, call):
    began_us = fake("chip").chip.now_us
    call()
    return fake("chip").chip.now_us - began_us


def uart(fake, baud, size=64):
    machine = fake("machine")
    return machine.UART(0, baud, tx=machine.Pin(0), rx=machine.Pin(1), txbuf=size, rxbuf=size, timeout=0)


def calling(fake):
    connection = fake("lwip").socket()
    connection.setblocking(False)
    with pytest.raises(OSError, match="EINPROGRESS"):
        connection.connect(("192.0.2.1", 1883))
    return connection


def test_a_slow_uart_takes_part_of_a_long_write_and_then_none(fake):
    port = uart(fake, 1200)
    happen(fake)
    assert (port.write(bytes(100)), port.write(b"x"), port.read(1)) == (64, None, None)


def test_a_fast_uart_blocks_on_a_long_write(fake):
    port = uart(fake, 921_600)
    happen(fake)
    assert duration_us(fake, lambda: port.write(bytes(1064))) == 10_000


def test_settings_beyond_the_hardware_are_refused(fake):
    with pytest.raises(ValueError, match="too large"):
        uart(fake, 9600, size=32_767)
    with pytest.raises(ValueError, match="too small"):
        fake("machine").PWM(fake("machine").Pin(18), freq=7, duty_ns=0)


def test_a_socket_takes_nothing_until_it_has_connected(fake):
    connection, poller = calling(fake), fake("poll").poll()
    poller.register(connection, fake("poll").POLLOUT)
    assert poller.ipoll(0), "the result is no list"
    assert list(poller.ipoll(0)) == []
    with pytest.raises(OSError, match="EAGAIN") as refusal:
        connection.send(b"x")
    assert refusal.value.errno == errno.EAGAIN


@pytest.mark.parametrize(("count", "size"), [(32, 1), (6, 800)])
@pytest.mark.parametrize(("later_us", "blocked_us"), [(9_000_000, 10_000_000), (10_000_000, 0)])
def test_a_closed_socket_holds_its_untaken_segments_for_ten_seconds(fake, count, size, later_us, blocked_us):
    first = calling(fake)
    happen(fake, tcp=OPEN)
    assert duration_us(fake, lambda: [first.send(bytes(size)) for _ in range(count)]) == 0
    first.close()
    second = calling(fake)
    happen(fake, tcp=OPEN | {"serial": 2})
    fake("chip").chip.wait(later_us)
    assert duration_us(fake, lambda: second.send(b"x")) == blocked_us


def test_a_lost_network_reads_as_a_join_that_never_ends(fake):
    happen(fake, access_point=("field", "simulated"))
    wlan, statuses = fake("network").WLAN(0), []
    wlan.active(True)
    wlan.config(pm=wlan.PM_NONE)
    with pytest.raises(OSError, match="22"):
        wlan.connect("field", "x" * 65)
    wlan.connect("field", "simulated")
    for access_point in [("field", "simulated")] * 3 + [None] + [("field", "simulated")] * 40:
        happen(fake, access_point=access_point)
        fake("chip").chip.wait(150_000)
        statuses.append(wlan.status())
    assert statuses == [1, 2, 3] + [1] * 41


@pytest.mark.parametrize(("size", "erases"), [(512, 1), (513, 2), (4097, 3)])
def test_a_file_that_outgrows_its_directory_erases_blocks_of_its_own(fake, tmp_path, size, erases):
    def write():
        with fake("flash").open_file("file", "wb") as file:
            file.write(bytes(size))

    happen(fake, flash=str(tmp_path))
    assert [duration_us(fake, write) // 50_000 for _ in range(2)] == [erases, erases]


def test_bytes_cross_usb_only_through_the_buffer(fake):
    assert not hasattr(fake("runtime").stdout, "write")
    assert not hasattr(fake("runtime").stdin, "readinto")


@pytest.mark.parametrize(
    "lines", [[(1, "label", ["again"])] * 2, [(1, "set", ["pins", 0])] * 32, [(1, "out", ["x", 33])]], ids=len
)
def test_a_pio_program_that_a_board_would_not_load_does_not_run(lines):
    with pytest.raises((ValueError, NotImplementedError)):
        pio.run([(1, "pull", []), *lines], 1000, [0])

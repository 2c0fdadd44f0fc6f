"""A tank that is out of the bridge's reach: it hears every shot, keeps what it hears, and is soon back."""

from itertools import pairwise
from random import Random
from types import SimpleNamespace

import pytest

from firmware import codes, events, notes
from firmware.outbox import CAPACITY, MOST_NOTED, PAGE, Outbox
from hil.builds import SEVEN_ZONES, Broker
from hil.light import shot

BOOT = "aabbccddeeff"
NEARLY_FULL = CAPACITY - MOST_NOTED  # from here on, a page is written half a second after each event


def record(seq):
    return events.hit(BOOT, seq, 0, ["turret"], "native", 0, None, False)


def out_of_reach(rig, backlog):
    """A tank with `backlog` hits waiting, and no one to take them."""
    tank = rig()
    tank.board.radio(False)
    tank.board.usb.cut()
    waiting = [record(seq) for seq in range(1, backlog + 1)]
    (tank.board.flash / "outbox.bin").write_bytes(b"".join(waiting[:PAGE]))
    (tank.board.flash / "outbox2.bin").write_bytes(b"".join(waiting[PAGE:]))
    tank.cycle_power()
    return tank


def delivered(tank):
    tank.board.usb.mend()
    tank.run(7000, slice_ms=50)
    return sorted(tank.hits("zone"))


@pytest.mark.parametrize("backlog", [0, PAGE - 1, NEARLY_FULL])
def test_a_hit_is_in_flash_150_ms_after_its_light_arrived(rig, backlog):
    tank = out_of_reach(rig, backlog)
    tank.board.shine("engine", shot())
    tank.board.shine("belly", shot(counter=1))
    tank.run(150)
    tank.cycle_power()
    assert delivered(tank) == [("belly",), ("engine",)] + [("turret",)] * backlog


@pytest.mark.parametrize("code", ["taigen", "milestag2", "native"])
def test_a_single_frame_is_found_at_any_moment_of_the_write_of_a_long_outbox(rig, code):
    tank = out_of_reach(rig, NEARLY_FULL)
    for counter, after_ms in enumerate(range(350, 725, 25)):
        tank.board.shine("engine", shot(shooter=counter))
        tank.board.shine("belly", codes.frame(code, 64), after_ms)
        tank.run(2000, slice_ms=200)
    assert delivered(tank).count(("belly",)) == 15


def test_a_burst_on_every_sensor_during_a_long_write_is_one_hit(rig):
    tank = out_of_reach(rig, NEARLY_FULL)
    # Each moment comes twice, since the directory's block is erased by every other write.
    moments_ms = [ms for ms in range(491, 507, 3) for _ in range(2)]
    for number, after_ms in enumerate(moments_ms):
        writes = tank.board.report["flash_writes"]
        tank.board.shine("engine", shot(shooter=1, counter=number))
        for zone in SEVEN_ZONES:
            tank.board.shine(zone, shot(shooter=50 + number), after_ms)
        tank.run(1800, slice_ms=200)
        if (tank.board.report["flash_writes"] - writes) % 2 == 0:
            tank.board.shine("hull_side", shot(shooter=2, counter=number))
            tank.run(900, slice_ms=300)
    delivered(tank)
    assert [code for (code,) in tank.hits("shooter") if code and code >= 50] == list(range(50, 50 + len(moments_ms)))


def test_the_loop_runs_between_one_write_and_the_next(rig):
    tank = out_of_reach(rig, NEARLY_FULL)
    tank.probe.acknowledging = False
    tank.board.usb.mend()
    began_ms = [-1000]  # the notes, at power-up
    for step_ms in range(4000):
        if step_ms % 170 == 0:
            tank.board.shine("turret", shot(shooter=step_ms // 170))
            tank.probe.send(
                type="state", board="tank", rev=step_ms, left=0, right=0, turret=True, gun=True, code=step_ms // 170
            )
        tank.run(1)
        began_ms += [step_ms] * (tank.board.report["flash_writes"] - len(began_ms))
    assert len(began_ms) > 8
    assert min(later - earlier for earlier, later in pairwise(began_ms)) >= 50 + 52


@pytest.mark.parametrize("seed", range(3))
def test_no_write_takes_a_waiting_event_out_of_flash(seed):
    random, outbox, seq = Random(seed), Outbox([]), 0
    pages, noted, longest = [[], []], [], 0
    for _ in range(400):
        for _ in range(min(random.choice([0, 1, 3, 40]), CAPACITY - len(outbox.records))):
            outbox.add(record(seq := seq + 1))
        for _ in range(min(random.choice([0, 0, 2, 36]), len(outbox.records))):
            outbox.acknowledge(*events.identity(random.choice(list(outbox.records.first(4)))))
        noted = ([] if outbox.notes_are_spent() else noted) + outbox.unnoted()
        outbox.noted(is_afresh=outbox.notes_are_spent())
        if len(noted) > MOST_NOTED:
            noted = list(outbox.unstored())
        if outbox.needs_storing(10_000):
            page = outbox.page_to_store()
            pages[page.number] = [bytes(page.data[at : at + 28]) for at in range(0, len(page.data), 28)]
            pages[1] = [] if page.is_all else pages[1]
            outbox.stored(page)
        waiting, in_flash = set(outbox.records), {*pages[0], *pages[1], *noted}
        assert waiting <= in_flash
        assert max(map(len, pages)) <= PAGE
        longest = max(longest, len(waiting))
        if random.random() < 0.05 and len(pages[0] + pages[1] + noted) <= CAPACITY:
            outbox = Outbox(dict.fromkeys(pages[0] + pages[1]), noted)
    assert longest > PAGE


def test_a_tank_back_in_wifi_range_joins_within_three_seconds(rig):
    tank = rig(broker=Broker("192.0.2.1", 1883))  # the harness calls no such address
    for away_ms in (200, 4000):
        tank.board.wifi.cut()
        tank.run(away_ms, slice_ms=100)
        calls = tank.board.wifi.connections
        tank.board.wifi.mend()
        tank.run(3000, slice_ms=100)
        assert tank.board.wifi.connections > calls


def test_running_out_of_memory_while_the_notes_are_renewed_leaves_the_old_ones(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hits = [record(seq) for seq in range(10)]
    kept = notes.Notes(SimpleNamespace(find=lambda heading: False))
    assert kept.renew(hits, bytes(28))

    def three_hits():
        yield from hits[:3]
        raise MemoryError

    with pytest.raises(MemoryError):
        kept.renew(three_hits(), bytes(28))
    assert notes.parse((tmp_path / notes.FILE).read_bytes())[0] == hits

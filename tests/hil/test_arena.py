"""The whole chain: a trigger, light, a sensor, the real daemon as a process, and a servo line."""

import pytest

from hil.light import shot
from hil.line import Faults
from tests.support.tools import need


@pytest.mark.parametrize("link", ["serial", "mqtt"])
async def test_on_micropython_a_shot_at_the_left_track_stops_only_that_track(arena, link):
    micropython = need("micropython")
    a = await arena.tank("a", "tiger-1", "axis", link=link, micropython=micropython)
    b = await arena.tank("b", "sherman-m4a1", "allies", link=link, micropython=micropython)
    await arena.referee.command("start")
    await arena.confirmed("a", "b")
    b.stick("left", 1900)
    b.stick("right", 1900)
    await arena.until(lambda: (b.servo("left"), b.servo("right")) == (1900, 1900))
    await arena.until(lambda: b.now_us > 3_600_000)  # both kinds of ticks have wrapped

    a.fire(at=b, zone="track_left")

    await arena.until(lambda: b.servo("left") == 1500)
    assert b.servo("right") == 1900
    b.stick("right", 1200)
    await arena.until(lambda: b.servo("right") == 1200)
    assert b.servo("left") == 1500
    assert (await arena.vehicle("b", drive="pivot"))["damage"] == 40
    await arena.vehicle("a", ammo={"ap": 14, "he": 15})
    assert (a.restarts, b.restarts) == ([], [])


async def test_hits_outlive_a_bad_link_a_stalled_broker_a_power_cut_and_a_killed_daemon(arena):
    await arena.enlist("gunner", "mark-3", "axis")
    tank = await arena.tank("target", "pershing", link="mqtt")
    await arena.referee.command("start")
    counters = iter(range(16))

    def strike():
        tank.shine("hull_side", shot(shooter=1, counter=next(counters)))

    async def reported(count):
        async def hits():
            entries = (await arena.referee.get("/api/log?limit=100"))["entries"]
            return len([entry for entry in entries if entry["id"].startswith("target/")]) == count

        await arena.until(hits)

    tank.link.faults = Faults(drop=0.2, duplicate=0.5, split=0.5, delay_ms=100)
    strike()
    await reported(1)

    tank.link.faults, tank.link.stalled = Faults(), True
    strike()
    tank.run(16_000)  # in no time: long enough to fill any buffer, and to give the connection up
    assert tank.report["longest_turn_us"] < 60_000
    tank.power_off()
    arena.daemon.kill()
    tank.link.stalled = False
    tank.power_on()
    await arena.daemon.start()
    await reported(2)
    assert tank.link.connections > 2


async def test_a_tank_out_of_reach_takes_its_damage_and_the_bridge_has_the_last_word(arena):
    await arena.enlist("gunner", "tiger-1", "axis")
    tank = await arena.tank("target")
    await arena.referee.command("start")
    await arena.until(lambda: any(table.stat().st_size for table in tank.flash.glob("table.json")))

    def servos():
        for width_us in (1500, 1900):
            tank.stick("left", width_us)
            tank.stick("right", width_us)
            tank.run(100)
        found = tank.servo("left"), tank.servo("right")
        tank.stick("left", 1500)
        tank.stick("right", 1500)
        return found

    tank.link.cut()
    await arena.referee.command("pause")  # which the tank cannot know
    await arena.until(lambda: tank.now_us > 2_000_000)
    tank.shine("track_left", shot(shooter=1))
    assert servos() == (1500, 1900)
    tank.power_off()
    tank.power_on()
    tank.run(500)
    assert servos() == (1500, 1900)

    tank.link.mend()
    await arena.until(lambda: servos() == (1900, 1900))
    assert (await arena.vehicle("target"))["damage"] == 0

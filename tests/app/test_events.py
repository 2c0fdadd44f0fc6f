"""Which events count, in which match, and what a board hears back."""

import asyncio

from bridge.links.mqtt.address import Embedded
from bridge.rulesets.brothers_in_arms.ruleset import Setup
from tests.support import disk
from tests.support.bridge import DUEL
from tests.support.waiting import until


async def test_nothing_is_acknowledged_or_shown_before_it_is_stored(bridge):
    await bridge.start()
    await bridge.command("start")
    sherman = bridge.board("sherman")
    hit = sherman.event()
    with disk.stalled(bridge):
        sherman.wire.send(hit)
        await sherman.status()  # heartbeats and pages do not wait for the disk
        assert (await bridge.vehicle("sherman"))["damage"] == 0
        assert not sherman.acks(hit)
    await until(lambda: sherman.acks(hit))
    assert [fact.id for fact in bridge.daemon.journal.evidence(1).facts][-1] == "sherman/a/1"


async def test_an_event_that_comes_by_two_links_counts_once_and_each_gets_its_ack_and_the_state(bridge):
    await bridge.start(mqtt=Embedded(0))
    await bridge.command("start")
    wired, wireless = bridge.board("sherman"), await bridge.mqtt_board("sherman")
    hit = wired.event(zone="turret")
    with disk.stalled(bridge):
        for board in (wired, wireless):
            board.wire.send(hit)
            await board.status()
    for board in (wired, wireless):
        await board.state(turret=False)
        assert board.acks(hit) == 1
    assert (await bridge.vehicle("sherman"))["damage"] == 40


async def test_an_event_counts_in_the_match_in_which_it_happened_and_in_no_other(bridge):
    await bridge.start()
    await bridge.command("start")
    sherman = bridge.board("sherman")
    counted = sherman.event()
    await sherman.deliver(counted)
    bridge.pass_time(10_000)
    await bridge.daemon.commands.new_match(Setup.model_validate(DUEL))
    await bridge.command("start")
    bridge.pass_time(1_000)

    await sherman.deliver(counted | {"age": 11_000})
    await sherman.hit("turret", age=5_000)
    await bridge.settle()
    assert (await bridge.vehicle("sherman"))["damage"] == 0
    assert (await bridge.get("/api/matches/1/results"))["score"]["axis"] == 60
    (notice,) = await bridge.log("notice")
    assert "belongs to match 1" in notice["text"]


async def test_a_known_identity_with_another_time_is_reported_once_and_the_first_stands(bridge):
    await bridge.start()
    await bridge.command("start")
    sherman = bridge.board("sherman")
    hit = sherman.event()
    for message in (hit, hit | {"ms": 5, "zone": "turret"}, hit | {"ms": 6}):
        await sherman.deliver(message)
    await bridge.settle()
    (notice,) = await bridge.log("notice")
    assert "two different events" in notice["text"]
    assert notice["event"]["values"]["entry"] == "sherman/a/1"
    assert (await bridge.vehicle("sherman"))["damage"] == 20


async def test_an_unbound_board_shows_up_is_logged_and_can_be_bound(bridge):
    await bridge.start()
    await bridge.command("start")
    spare = bridge.board("spare")
    assert (await spare.status(mv=7000, zones=["hull"], drive="tracks"))["code"] is None
    await spare.hit()
    seen = (await bridge.state())["boards"]["spare"]
    assert (seen["vehicle"], seen["link"], seen["mv"], seen["zones"]) == (None, "up", 7000, ["hull"])
    assert [entry["standing"] for entry in await bridge.log("hit")] == ["nothing"]
    await bridge.command("bind", vehicle="tiger", board="spare")
    await spare.state(code=1)


async def test_bad_frames_are_counted_and_kept_and_stop_nothing(bridge):
    await bridge.start()
    await bridge.command("start")
    sherman = bridge.board("sherman")
    bridge.pty.write(b"rst:0x1 (POWERON_RESET)\xff\r\n{}*00000000\n")
    bridge.pty.send({"hello": 1})
    bad_body = await sherman.hit("periscope")
    await sherman.hit(age=250)
    (link,) = (await bridge.get("/api/diagnostics"))["links"]
    assert link["bad"] == {"chatter": 1, "bad_crc": 1, "bad_message": 1}
    assert link["frames"][0] | {"at_ms": 0} == {
        "at_ms": 0,
        "way": "up",
        "text": "rst:0x1 (POWERON_RESET)\\xff",
        "problem": "chatter",
    }
    assert (link["received"], link["delay_ms"]["most"], link["boards"]) == (2, 250, ["sherman"])
    assert "periscope" in next(entry["text"] for entry in await bridge.log() if entry["id"] == bad_body)
    in_italian = next(one["text"] for one in (await bridge.get("/api/log?lang=it"))["entries"] if one["id"] == bad_body)
    assert "Non dà punti. Per chi l'ha costruita, in inglese: zone" in in_italian


async def test_a_message_on_another_boards_topic_is_refused(bridge):
    await bridge.start(mqtt=Embedded(0), serial=())
    tiger = await bridge.mqtt_board("tiger")
    tiger.wire.send(bridge.board("sherman").event(), board="tiger")
    await tiger.status()
    assert (await bridge.get("/api/diagnostics"))["links"][0]["bad"] == {"wrong_topic": 1}
    assert list((await bridge.state())["boards"]) == ["tiger"]


async def test_a_repair_ends_by_itself_and_frees_the_track(bridge):
    await bridge.start(DUEL | {"rules": {"repair_minutes": 1}})
    await bridge.command("start")
    sherman = bridge.board("sherman")
    await sherman.hit("track_left")
    await bridge.command("repair", vehicle="sherman")
    bridge.pass_time(59_000)
    assert (await sherman.status())["left"] == 0
    bridge.pass_time(1_000)
    await sherman.state(left=100, lamp="ok")


async def test_a_silent_board_is_lost_and_is_sent_nothing_until_it_is_back(bridge):
    await bridge.start()
    await bridge.command("start")
    sherman, tiger = bridge.board("sherman"), bridge.board("tiger")
    await sherman.status()
    bridge.pass_time(5_000)
    before = sherman.states()
    await bridge.command("freeze")
    await tiger.status()
    assert (await bridge.vehicle("sherman"))["link"] == "lost"
    assert sherman.states() == before
    assert (await sherman.status(rev=before[-1]["rev"]))["left"] == 0


async def test_two_referees_at_once_cannot_both_do_what_only_one_may(bridge):
    await bridge.start()
    answers = await asyncio.gather(*(bridge.post("/api/commands", {"do": "start"}) for _ in range(2)))
    assert sorted(status for status, _ in answers) == [200, 409]


async def test_battery_readings_are_thinned_for_charts(bridge):
    await bridge.start()
    await bridge.command("start")
    sherman = bridge.board("sherman")
    for second in range(25):
        await sherman.status(mv=7400 - second)
        bridge.pass_time(1_000)
    await bridge.restart()
    assert [sample.mv for sample in bridge.daemon.journal.evidence(1).voltages] == [7400, 7390, 7380]

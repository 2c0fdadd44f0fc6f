"""`watch` in a terminal, against the real bridge: the referee's console by its keys, and the scoreboard."""

import asyncio
import fcntl
import os
import struct
import sys
import termios
from contextlib import asynccontextmanager

from bridge.cli._client import Client
from bridge.cli._console import picture
from bridge.cli._console.console import KEYS, Console
from bridge.cli._referee import find_bridge
from bridge.i18n import own_texts
from tests.support.battle import stock_club
from tests.support.bridge import DUEL
from tests.support.waiting import PATIENCE_S, until

HIT = {"target": "sherman", "zone": "turret", "calibre": "large"}
WITH_A_HIDDEN_TIGER = {"vehicles": [DUEL["vehicles"][0] | {"hidden": True}, DUEL["vehicles"][1]]}
FORTY = {
    "vehicles": [
        {"id": f"t{n}", "name": f"Panzerkampfwagen {n:02}", "model": "tiger-1", "board": f"b{n}", "code": n}
        | {"side": ("allies", "axis")[n % 2]}
        for n in range(1, 41)
    ]
}


class Terminal:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def text(self):
        screen = self.app.screen
        rows = []
        for y in range(screen.size.height):
            widget, region = screen.get_widget_at(0, y)
            rows.append(widget.render_lines(region.reset_offset)[y - region.y].text.rstrip())
        return "\n".join(rows)

    async def shows(self, *texts):
        try:
            await until(lambda: all(text in " ".join(self.text.split()) for text in texts))
        except AssertionError:
            raise AssertionError(f"{texts} are not all in:\n{self.text}") from None

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def begin(self, key, *texts):
        await until(lambda: not self.app.is_busy)
        await self.press(key)
        await self.shows(*texts)

    async def type(self, text):
        await self.press(*text, "enter")

    async def choose(self, text):
        await self.shows(text)
        index = next(n for n, one in enumerate(self.app.dialog.options.options) if text in one.prompt.plain)
        await self.press(*["down"] * index, "enter")


@asynccontextmanager
async def watching(bridge, language="en", find=None):
    console = Console(find or (lambda: find_bridge(None, bridge.folder.path, language)), language)
    async with console.run_test(size=(80, 24)) as pilot:
        await until(lambda: console.picture.is_live)
        try:
            yield Terminal(pilot)
        finally:
            console.stop_key.withdraw()


def is_stopped(bridge):
    return bridge.daemon.fleet.halted


async def test_a_whole_match_is_refereed_by_keys(bridge):
    await bridge.start()
    tiger, sherman = bridge.board("tiger"), bridge.board("sherman")
    for board in (tiger, sherman):
        await board.status()
    async with watching(bridge) as terminal:
        await terminal.begin("s", "1 Start")
        await terminal.press("enter")
        await terminal.shows("In play")

        await sherman.hit("turret", shooter=1, code="native")
        await terminal.shows("Axis 80", "80/140", "Tiger hit Sherman's turret")

        bridge.pass_time(10_000)
        await tiger.hit("engine", code="tamiya")
        await terminal.shows("1 open question", "Who fired?")
        await terminal.begin("a", "1 Sherman")
        await terminal.press("1")
        await terminal.shows("Allies 40")

        await terminal.begin("c", "── Correct")
        await terminal.choose("Tiger hit Sherman")
        await terminal.choose("zone: turret")
        await terminal.choose("side hull")
        await terminal.shows("Allies 40 Axis 80 → Allies 40 Axis 40")
        await terminal.choose("with a reason")
        await terminal.type("I saw it")
        await terminal.shows("40/140")

        await terminal.begin("x", "── Strike out")
        await terminal.choose("Sherman hit Tiger")
        await terminal.shows("→ Allies 0 Axis 40")
        await terminal.press("1")
        await terminal.shows("(struck out)")

        await terminal.begin("p", "0:10 Paused")
        await terminal.begin("s", "In play")

        await terminal.press("space")
        await sherman.state(lamp="halt")
        sherman.confirm()
        await terminal.shows("1 still to confirm", ": Tiger")
        tiger.confirm()
        await terminal.shows("Every board has confirmed.")

        await terminal.begin("r", "Type release")
        await terminal.type("release")
        await sherman.state(left=100)

        await terminal.begin("e", "1 End the battle")
        await terminal.press("enter")
        await terminal.shows("Finished", "h Hit : Command")  # End is no longer offered
    state, log = await bridge.state(), await bridge.log()
    assert (state["winner"], state["score"]) == ("axis", {"allies": 0, "axis": 40})
    kinds = "start hit hit amend amend void pause resume halt halt end"
    assert [entry["kind"] for entry in log if entry["kind"] != "notice"] == kinds.split()
    assert any("Reason: I saw it" in entry["text"] for entry in log)


async def test_with_forty_vehicles_stop_questions_and_hits_stay_in_view(bridge):
    await bridge.start(FORTY)
    await bridge.command("start")
    for n in range(1, 7):
        await bridge.board(f"b{n}").hit("engine", code="tamiya")
    await bridge.command("hit", target="t7", zone="turret", calibre="large")
    for _ in range(10):
        await bridge.command("points", side="axis", points=1, reason="filler")
    always = ("6 open questions", "Who fired?", "07's turret")
    async with watching(bridge) as terminal:
        await terminal.shows(*always, "Space STOP", "80/180")
        assert terminal.text.count("/180") == 40
        await terminal.press("space")
        always += ("40 still to confirm", *(f"{n:02}," for n in range(10, 14)))
        await terminal.shows(*always)
        banner = terminal.text.partition("── 6 open")[0]
        assert [n for n in range(1, 41) if f" {n:02}" not in banner.replace("\n", " ").replace("…", " ")] == []
        for key, text in [("a", "1 Who fired?"), ("c", "── Correct"), (":", "Type a command"), ("r", "Type release")]:
            await terminal.begin(key, *always, text)
            await terminal.press("escape")


async def test_stop_works_from_inside_every_dialog_and_loses_nothing_typed(bridge):
    await bridge.start()
    await bridge.command("start")
    await bridge.board("sherman").hit("turret", code="tamiya")
    async with watching(bridge) as terminal:
        await terminal.shows("1 open question")
        for key, stop in [*((key, "space") for key in "eacxlvw?"), ("c", "ctrl+s"), ("h", "ctrl+s")]:
            await terminal.begin(key, "Esc Cancel")
            await terminal.press(stop)
            await until(lambda: is_stopped(bridge) and not terminal.app.stop_key.is_on_its_way)
            await bridge.command("halt", on=False)
            assert terminal.app.dialog.asking
            if key != "h":
                await terminal.press("escape")
        await terminal.type("tiger engine --calibre small")
        await terminal.shows("30/180")
    assert not is_stopped(bridge)


async def test_no_stray_key_releases_the_stop(bridge):
    await bridge.start()
    await bridge.command("halt", on=True)
    async with watching(bridge) as terminal:
        await terminal.press("r", "enter")
        await terminal.shows("the stop stays")
        await terminal.press("r", "r", "r", "y", "1", "enter")
        await terminal.begin(":", "── Command")
        await terminal.type("halt off")
        await terminal.shows("Type release")
        await terminal.press("escape")

        await terminal.begin("r", "Type release")
        await terminal.press(*"release", "space", "enter")
        await until(lambda: not terminal.app.stop_key.is_on_its_way)
        await terminal.begin("r", "Type release")
        await bridge.command("halt", on=True)
        await terminal.type("release")
        await terminal.shows("Not entered, because this came first")
    assert is_stopped(bridge)


async def test_a_lost_bridge_is_shown_and_a_stop_waits_for_it(bridge):
    await bridge.start()
    await bridge.command("start")
    await bridge.command("hit", **HIT)
    async with watching(bridge) as terminal:
        await terminal.shows("Sherman's turret")
        await bridge.stop()
        await terminal.shows("NOT LIVE")
        await terminal.begin("p", "nothing has been sent")
        await terminal.press("space")
        await terminal.shows("STOP HAS NOT GOT THROUGH")
        await bridge.start(DUEL | {"name": "Second"}, new=True, port=0)
        await terminal.shows("Second", "EMERGENCY STOP, 2 still to confirm")
        await until(lambda: "NOT" not in terminal.text)
        assert "turret" not in terminal.text


async def test_a_bridge_that_hangs_is_not_shown_as_live_or_as_obeyed(bridge, monkeypatch):
    await bridge.start()
    await bridge.command("halt", on=True)
    async with watching(bridge) as terminal:
        monkeypatch.setattr(picture, "STALE_S", 0)
        await terminal.shows("NOT LIVE", "gone silent", "Who obeys it now is not known")


async def test_a_mistyped_command_is_kept_and_another_referees_answer_is_not_overwritten(bridge):
    await bridge.start()
    await bridge.command("start")
    held = await bridge.board("sherman").hit("turret", code="tamiya")
    async with watching(bridge) as terminal:
        await terminal.shows("1 open question")
        await terminal.begin("a", "1 Tiger")
        await bridge.command("amend", entry=held, set={"calibre": "small"})
        await terminal.press("1")
        await terminal.shows("this came first", "Axis 40")
        await terminal.begin(":", "── Command")
        await terminal.type("repair sherma")
        await terminal.shows("did you mean 'sherman'")
        await terminal.type("n")
        await terminal.shows("under repair")


async def test_users_text_is_neither_markup_nor_an_escape(bridge):
    name = "[/b][red]\x1b[2J\u202e[@click=quit]"
    vehicles = [DUEL["vehicles"][0], DUEL["vehicles"][1] | {"name": name}]
    await bridge.start({"name": "[/]", "vehicles": vehicles})
    await bridge.command("start")
    await bridge.board("tiger").hit("turret", code="tamiya")
    await bridge.command("points", side="axis", points=1, reason="[/x]\nforged")
    shown = "[/b][red] [2J [@click=quit]"
    async with watching(bridge, "it") as terminal:
        await terminal.press("space")
        await terminal.shows("[/]", shown, "[/x] forged", "ARRESTO DI EMERGENZA", "1 domanda aperta", "torretta")
        await terminal.begin("a", f"1 {shown}")
        await terminal.press("escape")
        await terminal.begin(":", "── Comando")
        await terminal.type("[/oops]")
        await terminal.shows("unknown command '[/oops]'")
        assert not {"\x1b", "\u202e"} & set(terminal.text)


async def test_without_the_token_the_console_says_so_and_that_its_stop_has_failed(bridge):
    await bridge.start(WITH_A_HIDDEN_TIGER)
    async with watching(bridge, find=lambda: Client(bridge.url)) as terminal:
        await terminal.shows("Sherman", "wants the referee's token")
        assert "Tiger" not in terminal.text
        await terminal.begin("space", "STOP HAS NOT GOT THROUGH")
    assert (is_stopped(bridge), await bridge.log()) == (False, [])


def test_every_key_is_explained():
    assert {f"terminal.does.{job}" for job in KEYS.values()} <= own_texts("en").keys()


@asynccontextmanager
async def in_a_real_terminal(bridge, *flags):
    """Gives a function that presses keys, and all that has been drawn. Ctrl-C must leave the terminal as it was."""
    near, far = os.openpty()
    fcntl.ioctl(far, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
    before, drawn, loop = termios.tcgetattr(far), bytearray(), asyncio.get_running_loop()
    loop.add_reader(near, lambda: drawn.extend(os.read(near, 65_536)))
    watch = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bridge", "watch", "--data", bridge.folder.path, *flags),
        **dict.fromkeys(("stdin", "stdout", "stderr"), far),
        env=os.environ | {"TERM": "xterm"},
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),  # so that Ctrl-C is a signal, as in a shell
    )
    try:
        yield lambda keys: os.write(near, keys), drawn
        os.write(near, b"\x03")
        assert await asyncio.wait_for(watch.wait(), PATIENCE_S) == 0
        assert termios.tcgetattr(far) == before
    finally:
        if watch.returncode is None:
            watch.kill()
            await watch.wait()
        loop.remove_reader(near)
        os.close(near)
        os.close(far)


async def test_in_a_real_terminal_stop_follows_escape(bridge):
    await bridge.start(WITH_A_HIDDEN_TIGER | {"name": "Duel\x1b]0;title\x07"})
    async with in_a_real_terminal(bridge, "--referee") as (press, drawn):
        await until(lambda: b"Tiger" in drawn)
        for keys in (b"v\x1b ", b":rep\x13"):
            press(keys)
            await until(lambda: is_stopped(bridge))
            await bridge.command("halt", on=False)
            press(b"\x1b\x1b")
    assert b"\x1b]0;title" not in drawn


async def test_the_console_is_still_the_referees_after_a_restart_on_the_same_port(bridge, monkeypatch):
    await bridge.start(WITH_A_HIDDEN_TIGER)
    async with in_a_real_terminal(bridge, "--referee") as (_, drawn):
        await until(lambda: b"Tiger" in drawn)
        held_back = []  # as while it starts: its port is open, and its folder does not name it yet
        with monkeypatch.context() as patch:
            patch.setattr(bridge.folder, "announce", held_back.append)
            await bridge.restart()
        await until(lambda: b"no bridge" in drawn)
        bridge.folder.announce(*held_back)
        await bridge.command("points", side="axis", points=1, reason="back again")
        await until(lambda: b"back again" in drawn)
    assert b"token" not in drawn


async def test_plain_watch_shows_nothing_hidden_and_takes_no_key_even_on_the_bridges_computer(bridge):
    await bridge.start(WITH_A_HIDDEN_TIGER | {"name": "Duel\x1b]0;title\x07"})
    await bridge.command("start")
    async with in_a_real_terminal(bridge) as (press, drawn):
        await until(lambda: all(text in drawn for text in (b"(running): allies 0, axis 0", b"Damage", b"--referee")))
        press(b" pe\rq")
        await bridge.command("hit", **HIT)
        await until(lambda: b"active, turret out" in drawn)
        assert (is_stopped(bridge), (await bridge.state())["phase"]) == (False, "running")
        await bridge.command("halt", on=True)
        await until(lambda: b"silent: Sherman" in drawn)
    assert (b"tiger" in drawn.lower(), b"\x1b]0;title" in drawn) == (False, False)


async def test_a_scoreboard_of_forty_keeps_the_stop_and_the_latest_hit_in_view(bridge):
    await bridge.start(FORTY)
    await bridge.command("start")
    await bridge.command("hit", **HIT | {"target": "t2"})
    await bridge.command("halt", on=True)
    async with in_a_real_terminal(bridge) as (_, drawn):
        await until(lambda: all(text in drawn for text in (b"40 still to confirm", b"80/180", b"turret", b"--referee")))


def test_the_console_is_refused_in_a_pipe(tankbridge, tmp_path):
    outcome = tankbridge("watch", "--referee", "--data", tmp_path)
    assert (outcome.code, "ssh -t" in outcome.err) == (2, True)


async def test_hit_count_with_a_countdown_and_a_command_from_the_list(bridge, referee):
    await bridge.start(stock_club())
    tank = next(iter((await bridge.state())["vehicles"]))
    async with watching(bridge) as terminal:
        await terminal.begin("s", "1 Start")
        await terminal.choose("countdown of 30 s")
        await terminal.shows("The battle starts in", "p Call it off")
        await terminal.begin("p", "called off", "Not started")
        assert (await referee("do", "countdown", 1)).code == 0
        bridge.pass_time(1_000)
        await terminal.shows("In play")
        await terminal.begin(":", "── Command")
        await terminal.press("enter")
        await terminal.choose("knock-out")
        await terminal.shows("knock-out TARGET", "--shooter")
        await terminal.type(tank)
        await terminal.shows("is knocked out")
        for outcome in ("Strike out", "Restore"):
            await terminal.begin("l", "── Log")
            await terminal.choose("is knocked out" if outcome == "Strike out" else "(struck out)")
            await terminal.choose(outcome)
            await terminal.shows("What would change")
            await terminal.press("enter")
        await until(lambda: not terminal.app.is_busy)
    assert (await bridge.vehicle(tank))["status"] == "destroyed"


async def test_it_is_drawn_at_any_size(bridge):
    await bridge.start(FORTY | {"free_for_all": True})
    await bridge.command("halt", on=True)
    async with watching(bridge) as terminal:
        for key in ("escape", "v"):
            await terminal.press(key)
            for size in ((1, 1), (12, 5), (40, 12), (200, 60)):
                await terminal.pilot.resize_terminal(*size)
                terminal.app.redraw()
            await terminal.shows("40 still to confirm", "Panzerkampfwagen 40")

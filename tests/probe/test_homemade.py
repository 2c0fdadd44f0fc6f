import json
import re

import pytest

from bridge.errors import BadInput
from bridge.probe.examination import CHECKS
from bridge.wire.framing import frame
from tests.probe.homemade import Homemade, Run
from tests.support.manual import rows


def test_a_sound_board_passes_and_is_shown_as_it_was_understood():
    board = Homemade()
    run = Run(board.run, board.hit)
    assert list(run.marked("ok")) == list(CHECKS)
    assert (board.outbox, run.moved_nothing, run.of_type("state")[-1]["lamp"]) == ([], True, "disabled")
    assert "mine is left with its tracks, turret and gun off" in run.parting
    shown = "\n".join(run.shown)
    assert re.search(r"board:  hit board=mine boot=9f3a seq=1 ms=\d+ age=\d+ zone=turret moving=true\n", shown)
    assert shown.count("moving: 1 is read as true") == 1


def test_the_manual_lists_the_checks():
    listed = [name.strip("`") for row in rows("protocol.md", "Check", "The probe") for name in row[0].split(", ")]
    assert listed == list(CHECKS)


@pytest.mark.parametrize(
    ("slip", "check", "fix"),
    [
        ("no CRC", "messages", "has no CRC"),
        ("bad zone", "messages", "unknown value 'gun'"),
        ("misspelt", "messages", "did you mean 'calibre'"),
        ("no status", "heartbeat", "each second"),
        ("slow heart", "heartbeat", "each second"),
        ("seconds", "clock", "milliseconds"),
        ("new boot", "clock", "keep it"),
        ("no rev", "state", "has no `rev`"),
        ("16 bits", "state", "32 bits"),
        ("small buffer", "long state", "make room"),
        ("any name", "other board", "compare all of `board`"),
        ("checks no CRC", "bad CRC", "check each line"),
        ("chokes on halt", "STOP", "not confirmed"),
        ("forgets its stop", "STOP", "no `release`"),
        ("any rev", "stale state", "lower"),
        ("sends once", "resend", "only once"),
        ("new seq", "resend", "keep an event's `seq`"),
        ("new ms", "resend", "`ms` changed"),
        ("same age", "resend", "`age` stayed"),
        ("floods", "resend", "flood"),
        ("any ack", "other ack", "compare both"),
        ("any boot", "other ack", "compare both"),
        ("deaf to acks", "ack", "kept coming"),
    ],
)
def test_a_slip_fails_its_own_check_and_moves_nothing(slip, check, fix):
    board = Homemade(slip)
    run = Run(board.run, board.hit, at_each_step=lambda run: run.now_ms == 100 and slip == "no status" and board.hit())
    assert list(run.marked("FAIL")) == [check]
    assert fix in run.marked("FAIL")[check]
    assert list(run.examination.verdicts) == list(CHECKS)
    assert run.moved_nothing


@pytest.mark.parametrize("slips", [(), ("any ack",), ("no age",), ("no age", "no status"), ("same age",)])
def test_an_event_from_before_the_probe_is_left_on_the_board(slips):
    board = Homemade(*slips)
    board.hit(ago_ms=2000)
    run = Run(board.run, at_each_step=lambda run: run.now_ms == 8000 and board.hit())
    assert (run.of_type("ack"), len(board.outbox)) == ([], 2 if run.now_ms > 8000 else 1)
    assert "--take-over" in run.marked("not tried")["ack"]
    assert "keeps its unacknowledged events" in run.parting


def test_with_no_hit_its_checks_are_not_tried_or_left_out():
    assert list(Run(Homemade().run).marked("not tried")) == ["resend", "other ack", "ack"]
    run = Run(Homemade().run, hit=False)
    assert len(run.marked("ok")) == len(run.examination.verdicts) == 9


def test_silence_fails_with_what_to_look_at():
    run = Run(lambda _: b"\x1b[2Jrst:0x1\n")
    assert "baud rate" in run.marked("FAIL")["messages"]
    assert (run.sent, run.marked("ok"), run.shown[0].split(": ", 1)[1]) == ([], {}, " text, skipped: \\x1b[2Jrst:0x1")


def test_of_several_boards_one_must_be_chosen_and_the_others_are_left_alone():
    boards = Homemade(), Homemade(name="yours")
    boards[1].hit()

    def line(data):
        return b"".join(board.run(data) for board in boards)

    with pytest.raises(BadInput, match=r"\(mine, yours\): choose one with --board"):
        Run(line)
    assert len(Run(line, boards[0].hit, board="mine").marked("ok")) == len(CHECKS)
    assert (boards[1].rev, len(boards[1].outbox)) == (0, 1)
    assert "those heard are mine, yours" in Run(line, board="his").marked("FAIL")["messages"]


def test_it_only_listens_while_a_bridge_shares_the_air():
    board, state = Homemade(), frame(json.dumps({"v": 1, "type": "state", "board": "other"}).encode())
    run = Run(lambda data: board.run(data) + (state if board.now_ms % 5000 == 3000 else b""), free=True)
    assert run.sent == []
    assert "a bridge is talking" in run.marked("not tried")["STOP"]


def test_it_gives_way_to_a_bridge_on_another_link():
    board = Homemade()

    def jump_past(_):
        if board.rev % 16 == 1:
            board.rev += 1

    run = Run(board.run, board.hit, at_each_step=jump_past, free=True)
    assert "a bridge is talking" in run.marked("not tried")["STOP"]
    assert (run.moved_nothing, run.of_type("ack")) == (True, [])
    assert "halt" not in {state["lamp"] for state in run.of_type("state")}


def test_a_line_that_echoes_or_loses_a_little_passes():
    board, count = Homemade(), iter(range(10**6))

    def line(data):
        sent = board.run(data)
        return data + (sent.replace(b"mine", b"mind") if sent and next(count) == 7 else sent)

    assert Run(line, board.hit).marked("FAIL") == {}

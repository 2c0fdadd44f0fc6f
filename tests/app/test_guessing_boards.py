"""What the daemon sends a board that guesses at its own hits, and one that speaks only the released protocol."""

import pytest

from bridge.errors import BadInput
from bridge.rulesets import MatchFile
from bridge.schema import validate
from tests.support.battle import stock_club
from tests.support.waiting import until


def sent(board, kind):
    return [one for one in board.wire.received if (one["type"], one["board"]) == (kind, board.name)]


@pytest.fixture
async def sherman(bridge):
    await bridge.start(stock_club().seeded(1))
    await bridge.command("start")
    return bridge.board("sherman")


async def test_a_released_board_is_sent_nothing_new(sherman):
    await sherman.status()
    sherman.confirm()
    await sherman.hit("turret", shooter=1)
    await sherman.state(left=50)
    assert not {"covers", "tally", "stamp", "rows", "silence_ms"} & {
        key for one in sherman.wire.received for key in one
    }


async def test_a_table_goes_once_and_each_hit_is_answered_by_one_state(sherman):
    state = await sherman.status(table=0)
    assert sent(sherman, "table") == [], "not until the state is confirmed"
    for piece in range(2):
        sherman.wire.send(sherman.message("status", rev=state["rev"], table=0, piece=piece))
        (table,) = await until(lambda at=piece: sent(sherman, "table")[at:])
        assert (table["piece"], table["pieces"]) == (piece, 2)
    assert state["tally"][:2] == [table["id"], 0]

    counted, harmless = (sherman.event(shooter=1, guess=True) for _ in range(2))
    for answers, event in enumerate([counted, harmless, counted], 2):
        sherman.wire.send(sherman.message("status", rev=state["rev"], table=table["id"]))
        sherman.wire.send(event)
        await until(lambda count=answers: len(sherman.states()) >= count)
        state = sherman.states()[-1]
        assert (state["covers"], state["tally"][1]) == (sent(sherman, "ack")[-1]["stamp"], 1)
    assert (len(sherman.states()), len(sent(sherman, "table"))) == (4, 2)


async def test_a_board_that_stops_on_silence_hears_the_bridge_oftener_until_the_match_ends(bridge):
    await bridge.start(stock_club(stop_on_silence_s=2).seeded(1))
    board = bridge.board("sherman")
    assert (await board.status())["silence_ms"] == 2000
    bridge.pass_time(500)
    await until(lambda: len(board.states()) > 1)
    await bridge.command("start")
    await bridge.command("end")
    assert "silence_ms" not in await until(lambda: "bound" not in board.states()[-1] and board.states()[-1])


def test_a_silence_shorter_than_two_heartbeats_is_refused():
    with pytest.raises(BadInput, match="give 2 or more, or 0 for never"):
        validate(MatchFile, {"rules": {"stop_on_silence_s": 0.5}})

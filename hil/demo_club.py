"""The demo's organiser, who makes a club day of it: a garage, and new sides after each battle."""

import asyncio
from contextlib import suppress

from hil.referee import CommandRefused, Referee, State

COUNTDOWN_S = 3
RESULT_SHOWN_S = 20
SIDES_SHOWN_S = 10


async def open_the_day(referee: Referee, state: State) -> None:
    """Puts the match's tanks in the garage, and ticks their drivers."""
    for vehicle in state["vehicles"].values():
        fields = {key: vehicle[key] for key in ("name", "model", "driver", "board", "code")}
        await referee.post("/api/garage/vehicles", fields | {"battery": vehicle["battery"]["pack"]})
    await referee.post("/api/club/attendance", {"came": True})


async def count_down(referee: Referee) -> None:
    with suppress(CommandRefused):
        await referee.post("/api/countdown", {"seconds": COUNTDOWN_S})


async def call_the_next_battle(referee: Referee) -> None:
    """It leaves that to a person at the page, as soon as they change anything."""
    state = await referee.state()
    with suppress(CommandRefused):
        if not await _is_left_alone(referee, RESULT_SHOWN_S):
            return
        # One of each side sits out, so that there is a bench to see.
        playing = max(len(state["sides"]), len((await referee.get("/api/club"))["players"]) - len(state["sides"]))
        await referee.post("/api/club/deal", {"most_tanks": playing})
        if await _is_left_alone(referee, SIDES_SHOWN_S):
            await referee.post("/api/club/battle", {"replaces": state["match"]})
            await count_down(referee)


async def _is_left_alone(referee: Referee, seconds: float) -> bool:
    before = await referee.state()
    await asyncio.sleep(seconds)
    after = await referee.state()
    return all(before[key] == after[key] for key in ("match", "phase", "club"))

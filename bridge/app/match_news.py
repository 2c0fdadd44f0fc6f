"""`tankbridge/match`: the match in one short message, for lights, sirens and smoke. The names in it are public.

It looks at the match by the clock, and does not follow the feed, so no hit pays for it.
"""

import asyncio
from math import ceil
from time import monotonic
from typing import Any

from pydantic_core import to_json

from bridge.app.daemon import Daemon
from bridge.engine.views import outline
from bridge.links.mqtt.access import MATCH_TOPIC
from bridge.links.mqtt.link import MqttLink
from bridge.rulesets.common.state import State

LOOK_S = 0.2
# Nothing is retained, so this is how long a newcomer waits.
REPEAT_S = 1.0
OUTLINED = ("name", "ruleset", "phase", "score", "winner")


class MatchNews:
    def __init__(self, daemon: Daemon, link: MqttLink) -> None:
        self._daemon, self._link = daemon, link

    async def publish(self) -> None:
        told, told_s = None, 0.0
        while True:
            await asyncio.sleep(LOOK_S)
            if self._link.up and ((news := _news(self._daemon)) != told or monotonic() - told_s >= REPEAT_S):
                self._link.publish(MATCH_TOPIC, to_json(news))
                told, told_s = news, monotonic()


def _news(daemon: Daemon) -> dict[str, Any]:
    """What a spectator may know. Its times are whole seconds, so that it changes no faster than a clock on a wall."""
    state, record, now_ms = daemon.match.state, daemon.current.record, daemon.now_ms()
    public: Any = record.states["public"] if record else outline(state, now_ms, referee=False)
    zero_ms, minutes = daemon.countdown.zero_ms, state.setup.time_limit_minutes
    return {
        "match": daemon.current.number,
        **{key: public[key] for key in OUTLINED},
        "clock_s": int(public["clock_s"]),
        "time_limit_s": minutes and minutes * 60,
        "countdown_s": None if zero_ms is None else max(0, ceil((zero_ms - now_ms) / 1000)),
        "halt": daemon.fleet.halted,
        "losses": _losses(state),
    }


def _losses(state: State) -> dict[str, int]:
    losses = dict.fromkeys(state.score, 0)
    for vehicle in state.vehicles.values():
        if vehicle.id not in state.hidden:
            losses[vehicle.side] += vehicle.times_destroyed
    return losses

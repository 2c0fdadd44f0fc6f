"""What is done to the standard rig, and what is measured from outside it. Each trial needs a fresh copy."""

from collections.abc import Callable
from enum import Enum
from functools import partial
from itertools import count
from random import Random
from statistics import median

from firmware import codes
from hil.builds import SEVEN_ZONES
from hil.emulated import clutter
from hil.emulated.rig import HALT, Rig
from hil.emulated.trace import Span
from hil.light import shot
from hil.radios import NEUTRAL_US


class Measure(Enum):
    """Its name, its unit, and the most that it may be."""

    TURN = "Longest turn outside a flash write", "ms", 20
    IDLE_TURN = "Median turn when idle", "ms", None
    SERVO = "A servo pulse against its stick", "µs", 5
    LOST = "Shots lost, with other light on the other six sensors", "", 0
    SPURIOUS = "Hits that nobody fired, or counted twice", "", 0
    REPORT = "The end of the frame that decides a hit, to the hit on USB", "ms", 25
    REPORT_AFTER_SILENCE = "The same for `taigen`, from the end of its 30 ms of silence", "ms", 25
    HALT = "A halt on USB, to neutral on the servos, under fire", "ms", 25
    BLIND = "One-frame shots lost during a flash write", "", 0
    RESTARTS = "Restarts", "", 0

    def __init__(self, label: str, unit: str, target: int | None) -> None:
        self.label, self.unit, self.target = label, unit, target

    def missed_by(self, figure: float) -> bool:
        return self.target is not None and figure > self.target


Figures = dict[Measure, float]
_STICKS_US = {"left": NEUTRAL_US, "right": 1800}
_STICK_DELAY_MS = 100
_SILENCE_US = {"taigen": 30_000}
_HEARTBEAT_MS = 1100  # a stretch this long has one
_PATIENCE_MS = 3000
_WINDOW_MS, _SHOT_AFTER_MS = 220, 40
_LONGEST_TURNS, _HALTS_FOR_US = 3, 12_000
_ORDERS_EVERY_MS = 100
_ORDERS_FOR_MS = {"dark": 400, "noise": 500}  # long enough for a collection
_ERASE_US = 10_000  # no other write takes this long


def idle(rig: Rig) -> Figures:
    began_us = _drive(rig)
    rig.board.run(2 * _HEARTBEAT_MS)  # and so a ping to the broker
    turn_us = median(turn.length_us for turn in rig.board.trace.turns(began_us))
    return _loop_figures(rig, began_us) | {Measure.IDLE_TURN: turn_us / 1000}


def wifi_lost(rig: Rig) -> Figures:
    """The network goes out of reach for long enough that a join fails, and comes back."""
    began_us = _drive(rig)
    rig.broker.in_reach = False
    rig.board.run(3200)
    rig.broker.in_reach, rig.broker.heard = True, []
    rig.board.run_until(lambda: rig.broker.heard, 20_000)
    return _loop_figures(rig, began_us)


def code_on_all(code: str, rig: Rig) -> Figures:
    """One whole shot, on all seven sensors at once."""
    began_us = _drive(rig)
    ends_us = [rig.board.shine(zone, shot(code, shooter=1)) for zone in SEVEN_ZONES]
    rig.board.run((max(ends_us) - began_us) / 1000 + 100)
    rig.board.run_until(rig.hits, _PATIENCE_MS)
    first, *others = rig.hits()
    measure = Measure.REPORT_AFTER_SILENCE if code in _SILENCE_US else Measure.REPORT
    report_ms = (first["heard_us"] - began_us - _deciding_us(code, shot(code, shooter=1))) / 1000
    return _loop_figures(rig, began_us) | {measure: report_ms, Measure.SPURIOUS: len(others)}


def noise_on_all(rig: Rig) -> Figures:
    began_us, random = _drive(rig), Random(1)
    for zone in SEVEN_ZONES:
        rig.board.shine(zone, clutter.noise(random, _HEARTBEAT_MS * 1000))
    rig.board.run(_HEARTBEAT_MS)
    return _loop_figures(rig, began_us) | {Measure.SPURIOUS: len(rig.hits())}


def shots_amid(light: clutter.Clutter, rig: Rig) -> Figures:
    """A `native` shot on each sensor in turn, with `light` on the other six."""
    began_us, random = _drive(rig), Random(1)
    decided_us: dict[tuple[str, int], float] = {}
    for counter, target in enumerate(SEVEN_ZONES):
        for zone in SEVEN_ZONES:
            if zone != target:
                rig.board.shine(zone, light(random, (_WINDOW_MS - 1) * 1000), after_ms=random.random())
        burst_us, after_ms = shot("native", 1, counter), _SHOT_AFTER_MS + 3 * counter
        rig.board.shine(target, burst_us, after_ms)
        decided_us[target, counter] = rig.board.now_us + after_ms * 1000 + _deciding_us("native", burst_us)
        rig.board.run(_WINDOW_MS)
    figures = _loop_figures(rig, began_us)
    _run_while(rig, lambda: len(rig.hits()) < len(decided_us))
    heard_us = {(hit["zone"], hit.get("shot", -1)): hit["heard_us"] for hit in reversed(rig.hits())}
    found = heard_us.keys() & decided_us.keys()
    if found:
        figures[Measure.REPORT] = max(heard_us[one] - decided_us[one] for one in found) / 1000
    return figures | {Measure.LOST: len(decided_us) - len(found), Measure.SPURIOUS: len(rig.hits()) - len(found)}


def halt_under(light: str, rig: Rig) -> Figures:
    """A code, or noise, on all seven sensors. With noise or in the dark, new orders keep coming, and leave garbage.

    A copy looks ahead for the longest turns. Others are then halted at every 2 ms of those.
    """
    board, random = rig.board, Random(1)
    board.stick("left", 1200)
    board.stick("right", 1800)
    board.run(_STICK_DELAY_MS)
    began_us = end_us = board.now_us
    if light in _ORDERS_FOR_MS:
        end_us += _ORDERS_FOR_MS[light] * 1000
        rig.keep_ordering(_ORDERS_EVERY_MS)
    for zone in SEVEN_ZONES:
        if light in codes.CODES:
            end_us = board.shine(zone, shot(light, shooter=1))
        elif light == "noise":
            board.shine(zone, clutter.noise(random, round(end_us - began_us)))

    def look_ahead(copy: Rig) -> list[Span]:
        copy.board.run((end_us - began_us) / 1000)
        copy.board.run_until(lambda: copy.board.trace.feeds_us[-1] > end_us)
        return sorted(copy.board.trace.turns(began_us), key=lambda turn: turn.length_us)[-_LONGEST_TURNS:]

    halts_ms = []
    for turn in sorted(rig.on_a_copy(look_ahead)):
        for into_us in range(0, min(round(turn.length_us), _HALTS_FOR_US), 2000):
            board.run((turn.at_us + into_us - board.now_us) / 1000)
            halts_ms.append(rig.on_a_copy(_halt_ms))
    return {Measure.HALT: max(halts_ms)}


def shots_in_an_erase(rig: Rig) -> Figures:
    """Unanswered hits make the board erase a block. Three single frames begin and end inside that erase."""
    board, known = rig.board, len(rig.board.trace.flash_writes)
    rig.probe.acknowledging = False
    for number in count():
        if number == 200:
            raise TimeoutError("the board erased nothing")
        board.shine("belly", codes.frame("native", codes.payload_of("native", 2 + number // 16, number % 16, "ap")))
        if not _run_while(rig, lambda: all(us < _ERASE_US for _, us in board.trace.flash_writes[known:]), 30):
            break
    fired = {"turret": "native", "engine": "milestag2", "hull_front": "taigen"}
    ends_us = [
        board.shine(zone, codes.frame(code, codes.payload_of(code, 1, 0, "ap")), 1) for zone, code in fired.items()
    ]
    assert max(ends_us) < sum(board.trace.flash_writes[-1])
    rig.probe.acknowledging = True
    for hit in rig.hits():
        rig.probe.acknowledge(hit)

    def missing() -> int:
        return len(fired.items() - {(hit["zone"], hit["code"]) for hit in rig.hits()})

    _run_while(rig, missing)
    return {Measure.BLIND: missing()}


TRIALS: dict[str, Callable[[Rig], Figures]] = {
    "idle": idle,
    "wifi-lost": wifi_lost,
    **{f"all-{code}": partial(code_on_all, code) for code in codes.CODES},
    "all-noise": noise_on_all,
    **{f"amid-{one.__name__}": partial(shots_amid, one) for one in (clutter.flicker, clutter.remotes, clutter.noise)},
    **{f"halt-{light}": partial(halt_under, light) for light in ("native", "tamiya", "tamiya_35", "noise", "dark")},
    "erase": shots_in_an_erase,
}


def _drive(rig: Rig) -> float:
    """Sets the sticks. Returns the time from which the servos must match them."""
    for name, width_us in _STICKS_US.items():
        rig.board.stick(name, width_us)
    rig.board.run(_STICK_DELAY_MS)
    return rig.board.now_us


def _loop_figures(rig: Rig, began_us: float) -> Figures:
    board, ended_us = rig.board, rig.board.now_us
    board.run_until(lambda: board.trace.feeds_us[-1] > ended_us)  # the turn under way may be the longest
    errors_us = [
        abs(pulse.length_us - width_us)
        for name, width_us in _STICKS_US.items()
        for pulse in board.trace.pulses(board.servo_pin(name), began_us)
    ]
    turn_ms = max(turn.length_us for turn in board.trace.turns(began_us)) / 1000
    return {Measure.TURN: turn_ms, Measure.SERVO: max(errors_us), Measure.RESTARTS: len(board.restarts)}


def _deciding_us(code: str, burst_us: list[int]) -> int:
    """How far into its burst a shot is a hit."""
    return sum(burst_us[: len(codes.frame(code))]) + _SILENCE_US.get(code, 0)


def _halt_ms(rig: Rig) -> float:
    """To the end of the first neutral pulse, on the later of the two tracks."""
    board, sent_us = rig.board, rig.board.now_us
    assert all(abs((board.servo(name) or NEUTRAL_US) - NEUTRAL_US) > 100 for name in _STICKS_US)
    rig.order(**HALT)

    def neutral_us(name: str) -> float:
        pulses = board.trace.pulses(board.servo_pin(name), sent_us)
        return next((sum(pulse) for pulse in pulses if abs(pulse.length_us - NEUTRAL_US) <= 5), 0)

    board.run_until(lambda: all(map(neutral_us, _STICKS_US)), _PATIENCE_MS)
    return (max(map(neutral_us, _STICKS_US)) - sent_us) / 1000


def _run_while(rig: Rig, condition: Callable[[], object], most_ms: int = _PATIENCE_MS // 2) -> bool:
    """Returns whether the condition still holds."""
    for _ in range(most_ms):
        if not condition():
            return False
        rig.board.run(1)
    return bool(condition())

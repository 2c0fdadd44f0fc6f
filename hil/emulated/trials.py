"""What is done to the standard rig, and what is measured from outside it. Each trial needs a fresh copy."""

from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial
from itertools import count
from random import Random
from statistics import median

from firmware import codes, events
from hil.builds import SEVEN_ZONES
from hil.emulated import clutter
from hil.emulated.rig import HALT, TABLE, TABLE_ID, Rig
from hil.emulated.trace import Span
from hil.light import shot
from hil.radios import NEUTRAL_US
from hil.stored import stored_events


class Measure(Enum):
    """Its name, its unit, and the most that it may be."""

    TURN = "Longest turn, but for writing a file", "ms", 20
    IDLE_TURN = "Median turn when idle", "ms", None
    SERVO = "A servo pulse against its stick", "µs", 5
    LOST = "Shots lost, with other light on the other six sensors", "", 0
    SPURIOUS = "Hits that nobody fired, or counted twice", "", 0
    REPORT = "The end of the frame that decides a hit, to the hit on USB", "ms", 25
    REPORT_AFTER_SILENCE = "The same for `taigen`, from the end of its 30 ms of silence", "ms", 25
    HALT = "A halt on USB, to neutral on the servos, under fire", "ms", 25
    GUESS = "The end of the frame that knocks a tank out, to neutral on the servos, with no link", "ms", 50
    KEPT = "The end of the frame that decides a hit, to the hit in flash, with no answer", "ms", 150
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
_LONGEST_TURNS, _HALTS_INTO_MS = 3, range(0, 12, 2)
_COLLECTIONS_US = 500_000  # of light, for three of them
_ORDERS_EVERY_MS = 100
_ORDERS_FOR_MS = {"dark": 400, "noise": 500}  # long enough for a collection
_LARGE_GUN, _NEARLY_OUT = 2, 140  # in the rig's table
_PHASES_MS = (0, 3, 6, 9, 12, 15, 18)  # of a servo frame
_HAIL, _HAIL_EVERY_MS = 135, 30  # more hits than the notes have room for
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
    """A code, or noise, on all seven sensors. With noise or in the dark, new orders keep coming, and leave garbage."""
    board, random = rig.board, Random(1)
    _drive_both(rig)
    began_us = end_us = board.now_us
    if light in _ORDERS_FOR_MS:
        end_us += _ORDERS_FOR_MS[light] * 1000
        rig.keep_ordering(_ORDERS_EVERY_MS)
    for zone in SEVEN_ZONES:
        if light in codes.CODES:
            end_us = board.shine(zone, shot(light, shooter=1))
        elif light == "noise":
            board.shine(zone, clutter.noise(random, round(end_us - began_us)))

    return {Measure.HALT: _worst_in_long_turns(rig, end_us, _HALTS_INTO_MS, _halt_ms)}


def around_collections(rig: Rig) -> Figures:
    """Noise on six sensors, and nothing else, so that the longest turns are collections. Two things are aimed at them.

    One is the end of a frame on the seventh sensor. The other is a halt, right behind a `state`.
    """
    target, *others = SEVEN_ZONES
    _drive_both(rig)
    end_us = max(rig.board.shine(zone, clutter.noise(Random(zone), _COLLECTIONS_US)) for zone in others) - 50_000
    burst_us = shot("native", 1)
    frame_us = _deciding_us("native", burst_us)

    def report_ms(copy: Rig) -> float:
        decided_us = copy.board.now_us + frame_us
        copy.board.shine(target, burst_us)
        copy.board.run_until(copy.hits, _PATIENCE_MS)
        return float(copy.hits()[0]["heard_us"] - decided_us) / 1000

    def halt_ms(copy: Rig) -> float:
        copy.order()
        return _halt_ms(copy)

    shots_into_ms = [into_ms - frame_us / 1000 for into_ms in range(-10, 4, 2)]
    return {
        Measure.REPORT: rig.on_a_copy(lambda copy: _worst_in_long_turns(copy, end_us, shots_into_ms, report_ms)),
        Measure.HALT: _worst_in_long_turns(rig, end_us, _HALTS_INTO_MS, halt_ms),
    }


def halt_behind_a_table(rig: Rig) -> Figures:
    """The longest piece of a table, and a halt at once, at every 2 ms of a stretch under noise."""
    _drive_both(rig)
    for zone in SEVEN_ZONES:
        rig.board.shine(zone, clutter.noise(Random(zone), 200_000))

    def halt_ms(copy: Rig) -> float:
        copy.send_table(0, TABLE_ID + 1)
        return _halt_ms(copy)

    halts_ms = []
    for _ in range(10):
        rig.board.run(2)
        halts_ms.append(rig.on_a_copy(halt_ms))
    began_us = rig.board.now_us
    for piece in range(len(TABLE)):
        rig.send_table(piece, TABLE_ID + 1)
        rig.board.run(60)
    return {Measure.HALT: max(halts_ms), Measure.TURN: _longest_turn_ms(rig, began_us)}


def knocked_out_of_reach(rig: Rig) -> Figures:
    """A shell on the front of a driving tank, with flicker on the other six sensors and both links cut."""
    rig.order(tally=[TABLE_ID, _NEARLY_OUT, 0, 0, 0, 0])
    _drive_both(rig)
    rig.board.usb.cut()
    rig.broker.in_reach = False
    for zone in set(SEVEN_ZONES) - {"hull_front"}:
        rig.board.shine(zone, clutter.flicker(Random(zone), 300_000))

    def figures_ms(copy: Rig) -> tuple[float, float]:
        began_us, burst_us = copy.board.now_us, shot("native", _LARGE_GUN)
        copy.board.shine("hull_front", burst_us)
        neutral_ms = _neutral_after_ms(copy, began_us + _deciding_us("native", burst_us))
        copy.board.run(60)  # for the hit and the guess to be noted
        return neutral_ms, _longest_turn_ms(copy, began_us)

    found, began_us = [], rig.board.now_us
    for phase_ms in _PHASES_MS:
        rig.board.run(phase_ms - (rig.board.now_us - began_us) / 1000)
        found.append(rig.on_a_copy(figures_ms))
    return {Measure.GUESS: max(ms for ms, _ in found), Measure.TURN: max(ms for _, ms in found)}


def hail_of_hits(rig: Rig) -> Figures:
    """Unanswered hits, one upon another, so that some come just as each kind of file begins its slowest write."""
    board, decided_us = rig.board, {}
    kept_us: dict[tuple[int, int], float] = {}
    rig.probe.acknowledging = False
    for number in range(_HAIL):
        shooter, counter = 20 + number // 16, number % 16
        frame_us = codes.frame("native", codes.payload_of("native", shooter, counter, "ap"))
        decided_us[shooter, counter] = board.shine("belly", frame_us, number * _HAIL_EVERY_MS)
    writes, filled = 0, False
    while len(kept_us) < _HAIL and board.now_us < max(decided_us.values()) + _PATIENCE_MS * 1000:
        board.run(1)
        if writes != (writes := len(board.trace.flash_writes)):
            for hit in (events.message(record, "", 0) for record in stored_events(board.files)):
                kept_us.setdefault((hit["shooter"], hit["shot"]), board.now_us)
            filled = False
        elif not filled and board.chip and board.now_us - board.trace.feeds_us[-1] < 1000:  # so no file is open
            board.chip.flash.fill_directory()
            filled = True
    ages_us = [kept_us.get(hit, board.now_us) - at_us for hit, at_us in decided_us.items()]
    return {Measure.KEPT: max(ages_us) / 1000, Measure.RESTARTS: len(board.restarts)}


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

    _run_while(rig, missing, _PATIENCE_MS)  # they are sent behind all the hits that led to the erase
    return {Measure.BLIND: missing()}


TRIALS: dict[str, Callable[[Rig], Figures]] = {
    "idle": idle,
    "wifi-lost": wifi_lost,
    **{f"all-{code}": partial(code_on_all, code) for code in codes.CODES},
    "all-noise": noise_on_all,
    **{f"amid-{one.__name__}": partial(shots_amid, one) for one in (clutter.flicker, clutter.remotes, clutter.noise)},
    **{f"halt-{light}": partial(halt_under, light) for light in ("native", "tamiya", "tamiya_35", "noise", "dark")},
    "halt-table": halt_behind_a_table,
    "collections": around_collections,
    "guess": knocked_out_of_reach,
    "hail": hail_of_hits,
    "erase": shots_in_an_erase,
}


def _drive(rig: Rig) -> float:
    """Sets the sticks. Returns the time from which the servos must match them."""
    for name, width_us in _STICKS_US.items():
        rig.board.stick(name, width_us)
    rig.board.run(_STICK_DELAY_MS)
    return rig.board.now_us


def _drive_both(rig: Rig) -> None:
    rig.board.stick("left", 1200)
    rig.board.stick("right", 1800)
    rig.board.run(_STICK_DELAY_MS)


def _longest_turn_ms(rig: Rig, began_us: float) -> float:
    board, ended_us = rig.board, rig.board.now_us
    board.run_until(lambda: board.trace.feeds_us[-1] > ended_us)  # the turn under way may be the longest
    return max(turn.length_us for turn in board.trace.turns(began_us)) / 1000


def _loop_figures(rig: Rig, began_us: float) -> Figures:
    board, turn_ms = rig.board, _longest_turn_ms(rig, began_us)
    errors_us = [
        abs(pulse.length_us - width_us)
        for name, width_us in _STICKS_US.items()
        for pulse in board.trace.pulses(board.servo_pin(name), began_us)
    ]
    return {Measure.TURN: turn_ms, Measure.SERVO: max(errors_us), Measure.RESTARTS: len(board.restarts)}


def _worst_in_long_turns(rig: Rig, end_us: float, into_ms: Sequence[float], measure: Callable[[Rig], float]) -> float:
    """A copy looks ahead for the longest turns. Others are then measured, from each of these moments of each turn."""
    began_us = rig.board.now_us

    def look_ahead(copy: Rig) -> list[Span]:
        copy.board.run((end_us - began_us) / 1000)
        copy.board.run_until(lambda: copy.board.trace.feeds_us[-1] > end_us)
        return sorted(copy.board.trace.turns(began_us), key=lambda turn: turn.length_us)[-_LONGEST_TURNS:]

    figures = []
    for at_us in sorted(turn.at_us + ms * 1000 for turn in rig.on_a_copy(look_ahead) for ms in into_ms):
        rig.board.run((at_us - rig.board.now_us) / 1000)
        figures.append(rig.on_a_copy(measure))
    return max(figures)


def _deciding_us(code: str, burst_us: list[int]) -> int:
    """How far into its burst a shot is a hit."""
    return sum(burst_us[: len(codes.frame(code))]) + _SILENCE_US.get(code, 0)


def _halt_ms(rig: Rig) -> float:
    rig.order(**HALT)
    return _neutral_after_ms(rig, rig.board.now_us)


def _neutral_after_ms(rig: Rig, since_us: float) -> float:
    """To the end of the first neutral pulse, on the later of the two tracks. Both are driving now."""
    board = rig.board
    assert all(abs((board.servo(name) or NEUTRAL_US) - NEUTRAL_US) > 100 for name in _STICKS_US)

    def neutral_us(name: str) -> float:
        pulses = board.trace.pulses(board.servo_pin(name), since_us)
        return next((sum(pulse) for pulse in pulses if abs(pulse.length_us - NEUTRAL_US) <= 5), 0)

    board.run_until(lambda: all(map(neutral_us, _STICKS_US)), _PATIENCE_MS)
    return (max(map(neutral_us, _STICKS_US)) - since_us) / 1000


def _run_while(rig: Rig, condition: Callable[[], object], most_ms: int = _PATIENCE_MS // 2) -> bool:
    """Returns whether the condition still holds."""
    for _ in range(most_ms):
        if not condition():
            return False
        rig.board.run(1)
    return bool(condition())

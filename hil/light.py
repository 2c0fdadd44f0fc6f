"""Pulse trains, and what the firmware's decoder finds in one."""

from array import array
from collections.abc import Iterable, Iterator, Sequence

from tankbridge._apart import own

with own("firmware"):
    from firmware import codes
    from firmware.edges import TICKS_MASK
    from firmware.sensing import Sensing
    from firmware.shapes import BREAK_US, LONGEST_US, Shape, shapes


_STRETCH_US = 50
_IDLE_US = 100_000
_STRAY_US = 220
REPAIRS = {"ibu": (codes.IBU_REPAIR * 50)[:-1], "rcta": (codes.RCTA_REPAIR * 32)[:-1], "clark": codes.CLARK_REPAIR}


def shot(code: str = "native", shooter: int = 0, counter: int = 0, shell: str = "ap") -> list[int]:
    """The whole burst that a gun sends. A `code` of `repair` is an RCTA board's."""
    if code == "repair":
        return list(REPAIRS["rcta"])
    return codes.burst(code, codes.payload_of(code, shooter, counter, shell))


def received(pulses_us: Iterable[int], stretch_us: int = _STRETCH_US) -> list[int]:
    """As an infrared receiver passes them on: marks a little longer, and spaces shorter."""
    return [max(us - stretch_us if index % 2 else us + stretch_us, 1) for index, us in enumerate(pulses_us)]


def decode(pulses_us: Sequence[int], accepted: Iterable[str] = codes.CODES) -> Iterator[dict[str, int | str]]:
    """Each shot that a tank would report, with `at_ms`: how far into the pulses it was recognised."""
    sensing, edges_us, now_us = Sensing([("hull", "ir")], list(accepted)), array("I"), 0
    for mark_us, space_us in zip(pulses_us[::2], [*pulses_us[1:-1:2], _IDLE_US], strict=False):
        edges_us.extend((now_us & TICKS_MASK, (now_us + mark_us) & TICKS_MASK))
        now_us += mark_us
        # A board polls all the time. Once in each long silence gives the same, and no clock wraps between polls.
        if space_us >= _IDLE_US or len(edges_us) > 1000:
            sensing.inputs[0].feed(edges_us, len(edges_us))
            del edges_us[:]
            polled_us = now_us + min(space_us, _IDLE_US)
            for hit in sensing.poll(polled_us & TICKS_MASK, polled_us // 1000):
                yield codes.meaning(hit.code, hit.payload) | {"at_ms": hit.at_ms}
        now_us += space_us


def nearest_miss(pulses_us: Sequence[int]) -> str:
    """For pulses that give no hit: the code that they came nearest to, and why they are not it."""
    if any(decode(pulses_us, ["repair"])):
        return "It is a repair code, which a tank reports but is no hit."
    shots = [shape for shape in shapes() if shape.code != "repair" and shape.payload != codes.HAS_LEAD_IN]
    # As a shape does, these start with a space. They end with the silence after the capture.
    seen_us = [LONGEST_US, *pulses_us[: len(pulses_us) - 1 + len(pulses_us) % 2], LONGEST_US]
    tries = ((shape, start) for shape in shots for start in range(0, len(seen_us) - 1, 2))
    shape, start = max(tries, key=lambda one: _likeness(one[0], seen_us[one[1] : one[1] + len(one[0].pulses)]))
    seen_us = seen_us[start : start + len(shape.pulses) + 1]
    if _likeness(shape, seen_us) <= 0:
        return "Nothing in it is like a code that tanks fire."
    return f"The nearest is {shape.code}, from pulse {start + 1}, but {_fault(shape, seen_us, start)}."


def _fits(us: int, limits: tuple[int, int, int, int]) -> bool:
    return limits[0] <= min(us, LONGEST_US) <= limits[1] or limits[2] <= min(us, LONGEST_US) <= limits[3]


def _likeness(shape: Shape, seen_us: Sequence[int]) -> float:
    """Above zero if most of a shape fits. A pulse counts for less the more lengths it allows."""
    score = 0.0
    for index, limits in enumerate(shape.pulses[1:], 1):
        if index >= len(seen_us):
            score -= 0.5
        elif _fits(seen_us[index], limits):
            score += 0.5 if limits[3] else 1
        else:
            score -= 4 if index == 1 else 2
    return score + _fits(seen_us[0], shape.pulses[0]) - 1.5


def _fault(shape: Shape, seen_us: Sequence[int], start: int) -> str:
    count = len(shape.pulses) - 1
    for index, limits in enumerate(shape.pulses[1:], 1):
        us = seen_us[index]
        if index == len(seen_us) - 1:
            return f"it ends after {index - 1} of that code's {count} pulses"
        if index % 2 and us < _STRAY_US:
            return f"pulse {start + index} is a mark of only {us} us"
        if not _fits(us, limits):
            wanted = f"{limits[0]} to {limits[1]}" + (f" or {limits[2]} to {limits[3]}" if limits[3] else "")
            return f"pulse {start + index} is a {'mark' if index % 2 else 'space'} of {us} us, and should be {wanted}"
    if not _fits(seen_us[0], shape.pulses[0]):
        return f"the silence before it is {seen_us[0]} us, and should be {max(shape.pulses[0][::2])} or more"
    if seen_us[-1] < shape.silence_us:
        return (
            "more pulses follow it"
            if seen_us[-1] < BREAK_US
            else (f"the silence after it is {seen_us[-1]} us, and should be {shape.silence_us} or more")
        )
    if shape.uneven:
        return "its spaces are all alike, as a lamp's are"
    return "its check bits are wrong" if shape.code == "native" else "some of its marks are short enough to be strays"

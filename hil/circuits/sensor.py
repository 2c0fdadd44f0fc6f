"""The laser sensor: from the light on its window to the pulses on its pin."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from random import Random

from hil.circuits.spice import Parts, lit_spans_s, piecewise, simulate, values
from hil.light import decode
from tankbridge._apart import own

with own("firmware"):
    from firmware import codes

# What makers sell under each class's limit, which is 0.39 and 1 mW.
CLASS_1_MW, CLASS_2_MW = 0.3, 0.8

# The window is a white diffuser and a red filter, in front of a BPW 34.
WINDOW_RADIUS_MM, _DEPTH_MM, _DIODE_MM2 = 8, 8, 7
_DIFFUSER_PASSES, _FILTER_PASSES_RED, _FILTER_PASSES_SUN = 0.5, 0.85, 0.7
_RED_A_PER_W = 0.4
_SUN_A_PER_MM2 = 0.4e-3  # of bare silicon in 1000 W/m2
_ELECTRON_C = 1.602e-19
_AMPLIFIER_NOISE_A = 28e-9 / 2200  # in a root hertz, at the photodiode's load
_NOISE_STEP_S = 5e-6
_STEP_S = 2e-6
_DARK_US = 3000  # before the first mark and after the last

_RAISE_GAIN = {"R4", "R5", "R7", "R9", "R10", "R12", "C3", "C4", "C5", "C6"}


def _at_limits(signs: dict[str, int]) -> dict[str, float]:
    return {part: sign * (0.05 if part[0] == "R" else 0.1) for part, sign in signs.items()}


def _leaning(sign: int) -> dict[str, float]:
    return _at_limits({part: sign if part in _RAISE_GAIN else -sign for part in values("sensor")})


TYPICAL = Parts()
DULL = Parts(_leaning(-1), supply_v=3.45, celsius=0, bandwidth_hz=0.7e6, offset_v=4.5e-3, photocurrent=50 / 80)
KEEN = Parts(_leaning(1), supply_v=3.15, celsius=60, bandwidth_hz=1.3e6, offset_v=-4.5e-3, photocurrent=1.25)
CORNERS = {"typical": TYPICAL, "dull": DULL, "keen": KEEN}


def drawn(seed: int) -> Parts:
    """A sensor in which each part is at one of its limits, at random."""
    random = Random(seed)
    errors = _at_limits({part: random.choice((-1, 1)) for part in values("sensor")})
    others = ("supply_v", "celsius", "bandwidth_hz", "offset_v", "photocurrent")
    return Parts(errors, **{name: getattr(random.choice((DULL, KEEN)), name) for name in others})


@dataclass(frozen=True)
class Ambient:
    """Light square on the window, in suns of 1000 W/m2.

    `leaves` take it from all to a tenth and back 20 times a second. `mains` is a lamp's, which goes from nothing to its
    peak 100 times a second; so does `switched`, an LED lamp's, with edges of 10 us.
    """

    steady: float = 0
    leaves: float = 0
    mains: float = 0
    switched: float = 0


DARKNESS, FULL_SUN = Ambient(), Ambient(steady=1)
AMBIENTS = {
    "darkness": DARKNESS,
    "full sun": FULL_SUN,
    "leaf shadow": Ambient(leaves=1),
    "mains lamps": Ambient(mains=0.1),
    "LED lamps": Ambient(switched=0.01),
}


@dataclass(frozen=True)
class Dot:
    """A laser's dot, wholly on the window."""

    mw: float = CLASS_1_MW
    off_centre_mm: float = 0
    has_carrier: bool = True

    @property
    def amperes(self) -> float:
        """The diffuser spreads it by Lambert's law."""
        share = _DIODE_MM2 * _DEPTH_MM**2 / (math.pi * (_DEPTH_MM**2 + self.off_centre_mm**2) ** 2)
        return self.mw / 1000 * _DIFFUSER_PASSES * _FILTER_PASSES_RED * share * _RED_A_PER_W


_SKY_SHARE = WINDOW_RADIUS_MM**2 / (WINDOW_RADIUS_MM**2 + _DEPTH_MM**2)  # of all that the photodiode can see
SUN_A = _SUN_A_PER_MM2 * _DIODE_MM2 * _DIFFUSER_PASSES * _FILTER_PASSES_SUN * _SKY_SHARE


def respond(pulses_us: Sequence[int], dot: Dot, ambient: Ambient, parts: Parts = TYPICAL) -> list[int]:
    """The marks and spaces that the sensor gives for those of a laser."""
    edges_s = [us / 1e6 for us in accumulate(pulses_us, initial=_DARK_US)]
    envelope = [(at_s + late * 1e-6, (index + late) % 2) for index, at_s in enumerate(edges_s) for late in (0, 1)]
    # A square wave with round corners, at which ngspice need not slow down.
    carrier = f"0.5 + 0.5 * tanh(10 * sin({math.tau * codes.CODES['native'][0]} * time))" if dot.has_carrier else "1"
    brightest_a = SUN_A * parts.photocurrent * (ambient.steady + ambient.leaves + ambient.mains + ambient.switched)
    noise_a = math.sqrt((2 * _ELECTRON_C * brightest_a + _AMPLIFIER_NOISE_A**2) / (2 * _NOISE_STEP_S))
    sources = f"""
Venvelope envelope 0 {piecewise(envelope)}
Bcarrier carrier 0 V = {carrier}
Vleaves leaves 0 SIN(0.55 0.45 20 0 0 -90)
Vmains mains 0 SIN(0 1 50)
Vswitched switched 0 PULSE(0 1 1m 10u 10u 5m 10m)
Blight supply anode I = {parts.photocurrent} * ({dot.amperes} * V(envelope) * V(carrier) + {SUN_A} * ({ambient.steady}
+ + {ambient.leaves} * V(leaves) + {ambient.mains} * abs(V(mains)) + {ambient.switched} * V(switched)))
Inoise supply anode DC 0 TRNOISE({noise_a} {_NOISE_STEP_S} 0 0)
"""
    trace = simulate("sensor", parts, sources, "out", edges_s[-1] + _DARK_US / 1e6, _STEP_S)
    times_s = [at_s for span in lit_spans_s(trace, active_low=True) for at_s in span]
    return [max(round((end_s - start_s) * 1e6), 1) for start_s, end_s in pairwise(times_s)]


def passes_a_frame(dot: Dot, ambient: Ambient, parts: Parts) -> bool:
    """Whether the firmware's decoder finds one `native` frame in what the sensor gives. A shot has five."""
    payload = codes.payload_of("native", 77, 5, "he")
    hits = decode(respond(codes.frame("native", payload), dot, ambient, parts))
    return [hit | {"at_ms": 0} for hit in hits] == [codes.meaning("native", payload) | {"at_ms": 0}]

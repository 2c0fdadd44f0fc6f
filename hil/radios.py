"""What radio receivers send: a pulse on each channel's own pin, or PPM, SBUS, iBUS or CRSF on one pin for all.

Those four follow public descriptions. A frame is the times for which the line is away from its idle level and back.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import groupby, pairwise

NEUTRAL_US = 1500
SERVO_FRAME_US = 20_000
_SERVO_SLOT_US = 2500
# Where each control rests. The two drive channels are `first` and `second` to the firmware, whatever the radio mixes.
AT_REST_US = dict.fromkeys(("first", "second", "turret"), NEUTRAL_US) | dict.fromkeys(("trigger", "shell", "aim"), 1000)
_DRIVE_CHANNELS = {"left": "first", "throttle": "first", "right": "second", "steering": "second"}
FRAME_US = {"ppm": 22_500, "sbus": 14_000, "ibus": 7_000, "crsf": 4_000}
IDLES_HIGH = {"ppm": True, "sbus": False, "ibus": True, "crsf": True}
_CHANNELS = {"ppm": 8, "sbus": 16, "ibus": 14, "crsf": 16}
_PPM_MARK_US = 400


def channel_of(stick: str) -> str:
    return _DRIVE_CHANNELS.get(stick, stick)


def servo_frame(widths_us: Iterable[tuple[int, int]]) -> list[tuple[int, int, int]]:
    """Each pin and its pulse's width, with how far into the frame that pulse begins."""
    return [(pin, width_us, slot * _SERVO_SLOT_US) for slot, (pin, width_us) in enumerate(widths_us)]


def frame(protocol: str, widths_us: dict[int, int], failsafe: bool = False) -> list[int]:
    """`widths_us` has the channels that are not centred, counted from 1. PPM has no `failsafe`, and falls silent."""
    widths = [widths_us.get(number, NEUTRAL_US) for number in range(1, _CHANNELS[protocol] + 1)]
    if protocol == "ppm":
        return [] if failsafe else [*(us for one in widths for us in (_PPM_MARK_US, one - _PPM_MARK_US)), _PPM_MARK_US]
    if protocol == "sbus":
        return serial(b"\x0f" + _packed(widths) + bytes((0x0C if failsafe else 0, 0)), 100_000, "8E2")
    if protocol == "ibus":
        widths[0] |= 0xF000 * failsafe
        body = b"\x20\x40" + b"".join(one.to_bytes(2, "little") for one in widths)
        return serial(body + (0xFFFF - sum(body)).to_bytes(2, "little"), 115_200)
    link = _crsf(0x14, bytes((60, 60, 0 if failsafe else 100, 9, 0, 4, 1, 60, 100, 9)))
    return serial(_crsf(0x16, _packed(widths)) + link, 420_000)


def serial(data: bytes, baud: int, form: str = "8N1") -> list[int]:
    bits: list[int] = []
    for byte in data:
        bits += [0, *(byte >> place & 1 for place in range(8))]
        bits += [byte.bit_count() % 2, 1, 1] if form == "8E2" else [1]
    ends, count = [0], 0
    for _, run in groupby(bits):
        count += len(list(run))
        ends.append(round(count * 1_000_000 / baud))
    return [end - start for start, end in pairwise(ends)][:-1]


def _packed(widths_us: Sequence[int]) -> bytes:
    steps = [min(max(round((us - 880) * 1.6), 0), 2047) for us in widths_us]
    return sum(step << 11 * place for place, step in enumerate(steps)).to_bytes(22, "little")


def _crsf(kind: int, payload: bytes) -> bytes:
    body = bytes((kind,)) + payload
    bits = (byte >> place & 1 for byte in body for place in range(7, -1, -1))
    crc = reduce(lambda crc, bit: (crc << 1 & 0xFF) ^ (0xD5 if crc >> 7 != bit else 0), bits, 0)
    return bytes((0xC8, len(body) + 1)) + body + bytes((crc,))

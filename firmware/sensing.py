"""From edges on any sensor to hits: one for each shot, however many frames and sensors carry it."""

from firmware import codes
from firmware.decoder import Decoder
from firmware.edges import TICKS_MASK
from firmware.shapes import QUIET_US

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array

PLAIN_STEADY_MS = 150  # longer than a lamp's flicker or a glint
PLAIN_REPEAT_MS = 1000
AIMING_MS = 30000  # the book's limit
_SAME_BEAM_MS = 50
_SAME_FRAME_US = 400  # two receivers may end one mark this far apart
_SETTLED_US = 2 * _SAME_FRAME_US  # by when every sensor that saw a frame has decided it
_MARGIN_MS = 40
_READ_LATE_MS = 1000  # edges may wait this long, behind a slow flash write
_LONG_AGO_MS = -60000  # light may come before the first turn
_MOST_IGNORED = 48  # frames of one code, before the old ones are cleared out, which takes milliseconds


class Hit:
    """`zones` has that of each sensor which the shot lit, in the order of the settings."""

    def __init__(self, zones: list[str], at_ms: int, code: str, payload: int = 0, stale: bool = False) -> None:
        self.zones = zones
        self.at_ms = at_ms
        self.code = code
        self.payload = payload
        self.stale = stale  # plain light that has rested for longer than anyone may aim: the sun, most likely


class PlainSensor:
    """A sensor of plain light. Only its last edge matters."""

    def __init__(self, zone: str) -> None:
        self.zone = zone
        self.lit = False
        self.changed_us: int | None = None
        self.since_ms: int | None = None  # of the light that rests on it, unless that is our own
        self.due_ms = 0

    def feed(self, edges_us: "array[int]", count: int) -> None:
        self.lit ^= count % 2 == 1
        self.changed_us = edges_us[count - 1]


class LaserSensor:
    """Sees only light on the carrier. In pulses that is a code, and unbroken it is a coded laser's aiming dot."""

    def __init__(self, decoder: Decoder, dot: PlainSensor) -> None:
        self._decoder, self._dot = decoder, dot

    def feed(self, edges_us: "array[int]", count: int) -> None:
        self._decoder.feed(edges_us, count)
        self._dot.feed(edges_us, count)


class Sensing:
    """`sensors` lists each input's zone and kind: `ir`, `light` or `laser`.

    Each of `inputs` is fed its sensor's edges. All is judged by when the light came, however late it is read.
    """

    def __init__(self, sensors: list[tuple[str, str]], accepted: list[str]) -> None:
        self._zones = [zone for zone, _ in sensors]
        self._frames: list[tuple[int, int, str, int]] = []
        self._decoders: list[Decoder] = []
        self._plain: list[PlainSensor] = []
        self.inputs = [self._add_input(index, zone, kind) for index, (zone, kind) in enumerate(sensors)]
        self._ignored_until_ms: dict[str, dict[int, int]] = {code: {} for code in accepted}
        self._own_laser_ms = -AIMING_MS
        self._hits: list[Hit] = []

    def poll(self, until_us: int, until_ms: int) -> list[Hit]:
        """The hits since the last call. Every edge up to this moment, given on both clocks, has been fed."""
        self._hits.clear()
        for decoder in self._decoders:
            if decoder.busy:
                decoder.poll(until_us)
        if self._frames:
            self._settle_frames(until_us, until_ms)
        for sensor in self._plain:
            if sensor.changed_us is not None:
                self._note_change(sensor, until_ms - ((until_us - sensor.changed_us) & TICKS_MASK) // 1000)
        for sensor in self._plain:
            if sensor.since_ms is not None and until_ms >= sensor.due_ms:
                sensor.due_ms = until_ms + PLAIN_REPEAT_MS
                self._report_plain(sensor, sensor.since_ms, until_ms)
        return self._hits

    def is_busy(self) -> bool:
        for decoder in self._decoders:  # noqa: SIM110  # a generator would leave garbage in every turn
            if decoder.busy:
                return True
        return False

    def is_hit_near(self) -> bool:
        """It may take 2 ms to tell."""
        return bool(self._frames) or any(one.busy and one.has_frame_under_way() for one in self._decoders)

    def resume(self, at_us: int) -> None:
        """Edges before this time were lost."""
        for decoder in self._decoders:
            decoder.resume(at_us)

    def whole_frames(self, until_us: int) -> list[tuple[int, str]]:
        """In the place of `poll`, for the range test: the sensor and the code of every frame since the last call."""
        for decoder in self._decoders:
            if decoder.busy:
                decoder.poll(until_us)
        frames = [(sensor, code) for _, sensor, code, _ in self._frames]
        self._frames.clear()
        return frames

    def own_shot(self, code: str, payload: int, now_ms: int) -> None:
        """Our gun is sending this. Its reflection is no hit, and any other frame still is."""
        if code in self._ignored_until_ms:
            self._ignore(code, payload, codes.BURST_MS[code] + QUIET_US // 1000, now_ms)

    def own_laser(self, now_ms: int) -> None:
        """Our laser has just come on. Light that arrives with it is its reflection."""
        self._own_laser_ms = now_ms

    def _add_input(self, index: int, zone: str, kind: str) -> "Decoder | PlainSensor | LaserSensor":
        if kind != "light":
            self._decoders.append(Decoder(index, self._frames))
        if kind != "ir":
            self._plain.append(PlainSensor(zone))
        if kind == "laser":
            return LaserSensor(self._decoders[-1], self._plain[-1])
        return self._decoders[-1] if kind == "ir" else self._plain[-1]

    def _settle_frames(self, until_us: int, until_ms: int) -> None:
        new, led = [], 0
        for at_us, sensor, code, payload in self._frames:
            age_us, ignored = (until_us - at_us) & TICKS_MASK, self._ignored_until_ms.get(code)
            if ignored is None:
                continue
            if payload >= codes.HAS_LEAD_IN and code == "native":
                if payload != led:
                    led = payload
                    self._expect_stock(payload, until_ms - age_us // 1000)
                payload &= codes.NATIVE_BITS
            if until_ms - age_us // 1000 >= ignored.get(payload, _LONG_AGO_MS):
                new.append((age_us, sensor, code, payload))
        self._frames.clear()
        new.sort(reverse=True)
        for age_us, sensor, code, payload in new:
            at_ms = until_ms - age_us // 1000
            if at_ms < self._ignored_until_ms[code].get(payload, _LONG_AGO_MS):
                continue
            if age_us < _SETTLED_US:
                self._frames.append(((until_us - age_us) & TICKS_MASK, sensor, code, payload))
                continue
            lit = [one[1] for one in new if age_us - one[0] <= _SAME_FRAME_US and one[3] == payload and one[2] == code]
            # A quarter longer than the burst, for a gun whose clock runs slow.
            self._ignore(code, payload, codes.BURST_MS[code] * 5 // 4, at_ms)
            self._hits.append(Hit([self._zones[one] for one in sorted(lit)], at_ms, code, payload))

    def _expect_stock(self, payload: int, at_ms: int) -> None:
        """The stock code that a native frame's lead-in names is the rest of the same shot."""
        code = codes.STOCK[payload >> 12 & 7]
        if code in self._ignored_until_ms:
            stock_payload = codes.payload_of(code, (payload & codes.NATIVE_BITS) >> 5, 0, "ap")
            self._ignore(code, stock_payload, codes.STOCK_AFTER_MS + codes.BURST_MS[code], at_ms)

    def _ignore(self, code: str, payload: int, for_ms: int, from_ms: int) -> None:
        ignored = self._ignored_until_ms[code]
        if len(ignored) >= _MOST_IGNORED:
            ignored = {one: ms for one, ms in ignored.items() if ms > from_ms - _READ_LATE_MS}
        ignored[payload] = max(from_ms + for_ms + _MARGIN_MS, ignored.get(payload, 0))
        self._ignored_until_ms[code] = ignored

    def _note_change(self, sensor: PlainSensor, at_ms: int) -> None:
        is_own = abs(at_ms - self._own_laser_ms) <= _SAME_BEAM_MS
        sensor.changed_us, sensor.due_ms = None, at_ms + PLAIN_STEADY_MS
        sensor.since_ms = at_ms if sensor.lit and not is_own else None

    def _report_plain(self, sensor: PlainSensor, since_ms: int, now_ms: int) -> None:
        """Of the sensors that one beam lit, the first speaks for all."""
        lit = [one for one in self._plain if one.since_ms is not None and abs(one.since_ms - since_ms) <= _SAME_BEAM_MS]
        if lit[0] is sensor:
            self._hits.append(Hit([one.zone for one in lit], now_ms, "plain", stale=now_ms - since_ms > AIMING_MS))

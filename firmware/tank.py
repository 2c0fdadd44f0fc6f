"""One turn of the loop: hear the bridge, read the sensors, drive, shoot, report, remember."""

from firmware import codes, events, lamp, orders
from firmware.battery import SAMPLE_MS, Battery
from firmware.drive import NoDrive, PowerSwitch, Tracks, Turret
from firmware.gun import PLAIN_SHOT_MS, Gun, Laser
from firmware.keeper import Keeper
from firmware.reporter import Reporter
from firmware.table import STOPPED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.pico.wiring import Wiring
    from firmware.reporter import Link
    from firmware.sensing import Hit

FREE_FROM_STOP_MS = 10000  # of the free button, from power-up
_OWN_CUTOFF_MS = 5000
_MOST_LISTENING_TURNS = 2  # in a row: to sight a halt, and to read and parse the rest of it


class Tank:
    def __init__(self, settings: "dict[str, Any]", wiring: "Wiring", links: "list[Link]", boot: str) -> None:
        drive, battery = settings["drive"], settings["battery"]
        self._wiring = wiring
        self._boot = boot
        self._seq = 0
        self._drive: Tracks | PowerSwitch | NoDrive = PowerSwitch() if drive["type"] == "switch" else NoDrive()
        if drive["type"] in ("tracks", "mixed"):
            mixed = drive["type"] == "mixed"
            self._drive = Tracks(mixed, drive["reverse_steering"], drive["neutral_us"], drive["deadband_us"])
        self._turret = Turret(drive["positional_turret"], drive["neutral_us"], drive["deadband_us"])
        self._gun, self._laser = Gun(), Laser()
        self._gun_codes = [code for code in (settings["gun_code"], settings.get("second_code")) if code]
        self._laser_shoots = settings["gun_code"] == "plain" or bool(settings.get("coded_laser"))
        self._battery = Battery(battery["full_scale_mv"] if battery else 0)
        self._own_cutoff_mv = battery["cutoff_mv"] if battery else 0
        self._sample_ms = 0
        self._moving: bool | None = None
        self._hit_ms = -lamp.HIT_MS

        self._keeper = Keeper(wiring)
        self._outbox, self._guess = self._keeper.outbox, self._keeper.guess
        self._listening_turns = 0
        self._limits, self._lamp = STOPPED, "ok"  # what the orders and the guess allow
        self._is_held = False  # by a halt that is still being read, or by the bridge's silence
        first, self._is_being_freed = self._keeper.orders, wiring.free_button_held()
        if self._is_being_freed and not first.halt:
            first, self._is_being_freed = orders.freed(first), False
            self._guess.forget()
        zones = [zone for zone in events.ZONES if any(one["zone"] == zone for one in settings["sensors"])]
        details = {"zones": zones, "drive": drive["type"]}
        if "flashed" in settings:
            details["flashed"] = settings["flashed"]
        simulated = settings.get("simulated") is True
        self.reporter = Reporter(settings["board"], boot, links, self._outbox, self._guess, first, details, simulated)
        self._allegiance = self.reporter.allegiance
        self._obeyed: orders.Orders | None = None

    def obey(self, now_ms: int) -> bool:
        """Hears the bridge, and takes new limits to the tracks at once. Returns whether it heard anything."""
        reporter, guess = self.reporter, self._guess
        heard = reporter.listen(now_ms)
        allowed = self._allegiance.orders
        if guess.awaits_answer and not self._outbox.records.has_hits():
            guess.settle(now_ms)
        guess.pass_time(now_ms)
        is_held = now_ms < reporter.halt_sighted_until_ms or (
            allowed.silence_ms > 0 and not reporter.in_touch(now_ms, allowed.silence_ms)
        )
        if allowed is not self._obeyed or guess.changed or is_held != self._is_held:
            self._restrict(allowed, is_held, now_ms)
        return heard

    def step(self, now_ms: int) -> bool:
        """Returns whether there was more to do than driving."""
        keeper = self._keeper
        self._wiring.begin_turn()
        if keeper.just_wrote:  # hits that came during the write are overdue for flash
            hits = self._sense(now_ms)
            keeper.write_notes(self._allegiance.orders, False, now_ms)
            self._feel(hits)
        heard = self.obey(now_ms)
        if (
            self.reporter.is_tired or self._wiring.has_turn_stalled()
        ) and self._listening_turns < _MOST_LISTENING_TURNS:
            self._listening_turns += 1
            return True
        self._listening_turns, allowed = 0, self._allegiance.orders
        hits = self._sense(now_ms)
        # Straight after the sensors, so that no hit waits for more than the write itself.
        if not hits and keeper.write_file(allowed, heard, now_ms):
            self.reporter.kept(keeper.orders, now_ms)
            return True
        self._watch_battery(allowed, now_ms)
        self._move(allowed, now_ms)
        self._shoot(allowed, now_ms)
        just_hit, in_touch = now_ms - self._hit_ms < lamp.HIT_MS, self.reporter.in_touch(now_ms) and not self._is_held
        pattern = lamp.shown(self._lamp, just_hit, self._battery.cut_off, self._drive.waiting, in_touch)
        self._wiring.switch("lamp", lamp.lit(pattern, now_ms))
        spoke = self.reporter.speak(now_ms, self._battery.mv)
        self._feel(hits)  # only now, so that the report does not wait for it
        if self._is_being_freed:
            self._watch_free_button(now_ms)
        keeper.write_notes(self._allegiance.orders, heard, now_ms)
        return heard or spoke or len(hits) > 0

    def can_wait(self) -> bool:
        """Not just after a file has been written."""
        return not self._keeper.just_wrote

    def is_dark(self) -> bool:
        """Whether no hit can be about to come."""
        return not self._wiring.sensing.is_busy()

    def is_hit_near(self) -> bool:
        return self._wiring.sensing.is_hit_near()

    def may_restart(self) -> bool:
        """At the bridge's word: not in a battle, nor if that would give a parked wreck its power back."""
        last = self._allegiance.orders
        return (last.park or not last.bound) and not (isinstance(self._drive, PowerSwitch) and self._drive.parked)

    def store(self) -> None:
        """Writes down now what would otherwise wait, ahead of a restart."""
        self._keeper.store(self._allegiance.orders)

    def _restrict(self, allowed: orders.Orders, is_held: bool, now_ms: int) -> None:
        before = STOPPED if self._is_held else self._limits
        self._obeyed, self._is_held, self._guess.changed = allowed, is_held, False
        self._limits, self._lamp = self._guess.limits(allowed), self._guess.lamp(allowed)
        self._keeper.guess_changed(now_ms)
        after = STOPPED if is_held else self._limits
        if (before[0] and not after[0]) or (before[1] and not after[1]):
            self._wiring.servos.hurry()
        if after != before:
            self._move(allowed, now_ms)

    def _watch_battery(self, allowed: orders.Orders, now_ms: int) -> None:
        if now_ms < self._sample_ms or (reading := self._wiring.battery_reading()) is None:
            return
        self._sample_ms = now_ms + SAMPLE_MS
        self._battery.sample(reading)
        if allowed.cutoff_mv:
            self._battery.guard(allowed.cutoff_mv, allowed.cutoff_ms, now_ms)
        else:
            self._battery.guard(self._own_cutoff_mv, _OWN_CUTOFF_MS, now_ms)

    def _move(self, allowed: orders.Orders, now_ms: int) -> None:
        wiring, drive = self._wiring, self._drive
        left, right, turret, _ = STOPPED if self._battery.cut_off or self._is_held else self._limits
        if isinstance(drive, Tracks):
            drive.update(wiring.stick("first"), wiring.stick("second"), left, right, now_ms)
            wiring.servos.set("first", drive.first_us)
            wiring.servos.set("second", drive.second_us)
            if not allowed.frozen:
                self._moving = drive.moving(now_ms)
        elif isinstance(drive, PowerSwitch):
            if not allowed.halt:
                is_lost = self._is_held and allowed.silence_ms > 0 and not allowed.park  # and so as good as a wreck
                drive.heed(self._limits[0] + self._limits[1] > 0 and not is_lost, allowed.park)
            if drive.parked and (wiring.control("trigger") or wiring.free_button_held()):
                drive.parked = False
            drive.update(left, right, now_ms)
            wiring.switch("power", drive.on)
        self._turret.update(wiring.stick("turret"), turret)
        wiring.servos.set("turret", self._turret.output_us)
        wiring.servos.tend()

    def _sense(self, now_ms: int) -> "list[Hit]":
        hits = self._wiring.read(now_ms)
        for hit in hits:
            self._report(hit)
        return hits

    def _feel(self, hits: "list[Hit]") -> None:
        for hit in hits:
            self._guess.feel(hit, self._moving)
            self._keeper.guess_changed(hit.at_ms)

    def _report(self, hit: "Hit") -> None:
        self._seq += 1
        at_ms = max(hit.at_ms, 0)  # light may have come while the board was starting
        self._outbox.add(
            events.hit(self._boot, self._seq, at_ms, hit.zones, hit.code, hit.payload, self._moving, hit.stale)
        )
        if hit.code not in ("plain", "repair"):
            self._hit_ms = at_ms

    def _shoot(self, allowed: orders.Orders, now_ms: int) -> None:
        wiring, may_fire = self._wiring, self._limits[3] and not (self._battery.cut_off or self._is_held)
        if self._gun.pulled(wiring.control("trigger")) and may_fire and self._gun.loaded(allowed.reload_ms, now_ms):
            shell = "he" if wiring.control("shell") else "ap"
            has_round = allowed.ammo is None or allowed.ammo[shell] > self._outbox.shots(shell)
            if has_round and not (self._laser_shoots and self._laser.must_rest(now_ms)):
                self._fire(allowed.code, shell, now_ms)
        was_on = self._laser.on
        self._laser.update(wiring.control("aim"), may_fire, now_ms)
        if was_on or self._laser.on:
            wiring.aim(self._laser.on, was_on, now_ms)

    def _fire(self, shooter: int, shell: str, now_ms: int) -> None:
        sent, counter = self._gun_codes, self._gun.counter
        if sent[0] == "plain":
            self._laser.shoot(PLAIN_SHOT_MS, now_ms)
            self._gun.fired(PLAIN_SHOT_MS, now_ms)
        else:
            payloads = [codes.payload_of(code, shooter, counter, shell) for code in sent]
            self._wiring.emit(payloads[0], payloads[-1], now_ms)
            for index, code in enumerate(sent):
                self._wiring.sensing.own_shot(code, payloads[index], now_ms + index * codes.STOCK_AFTER_MS)
            self._gun.fired((len(sent) - 1) * codes.STOCK_AFTER_MS + codes.BURST_MS[sent[-1]], now_ms)
            if self._laser_shoots:
                self._laser.shoot(codes.STOCK_AFTER_MS, now_ms)
        self._seq += 1
        self._outbox.add(events.shot(self._boot, self._seq, now_ms, counter, shell, sent))

    def _watch_free_button(self, now_ms: int) -> None:
        """The way out of a stop with no bridge at hand. It is long, so that freeing a wreck never does it too."""
        self._is_being_freed = self._wiring.free_button_held()
        if self._is_being_freed and now_ms >= FREE_FROM_STOP_MS:
            self._allegiance.free(now_ms)
            self._is_being_freed = False
            if self._allegiance.orders.freed:
                self._guess.forget()

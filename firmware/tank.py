"""One turn of the loop: hear the bridge, read the sensors, drive, shoot, report, remember."""

from firmware import codes, events, lamp, orders, storage
from firmware.battery import SAMPLE_MS, Battery
from firmware.drive import NoDrive, PowerSwitch, Tracks, Turret
from firmware.gun import PLAIN_SHOT_MS, Gun, Laser
from firmware.outbox import PAGE, Outbox
from firmware.reporter import Reporter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.pico.wiring import Wiring
    from firmware.reporter import Link
    from firmware.sensing import Hit

STORE_ORDERS_AFTER_MS = 500  # so that orders which come close together take one write
_STOP_LEADS_FLASH_MS = 25  # a servo frame: neutral is on the lines before a write holds up the loop
FREE_FROM_STOP_MS = 10000  # of the free button, from power-up
_FLASH_REST_MS = 60  # between two writes, for the loop to catch up with the sticks and the sensors
_FLASH_RETRY_MS = 10000
_OWN_CUTOFF_MS = 5000
_MOST_LISTENING_TURNS = 2  # in a row: one to read a `state`, and one to parse it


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

        self._outbox = Outbox(storage.load_events())
        self._stored_orders = self._seen_orders = storage.load_orders()
        self._store_orders_ms: int | None = None
        self._flash_ready_ms = 0
        self._just_wrote = False
        self._listening_turns = 0
        first, self._is_being_freed = self._stored_orders, wiring.free_button_held()
        if self._is_being_freed and not first.halt:
            first, self._is_being_freed = orders.freed(first), False
        zones = [zone for zone in events.ZONES if any(one["zone"] == zone for one in settings["sensors"])]
        details = {"zones": zones, "drive": drive["type"]}
        if "flashed" in settings:
            details["flashed"] = settings["flashed"]
        simulated = settings.get("simulated") is True
        self.reporter = Reporter(settings["board"], boot, links, self._outbox, first, details, simulated)
        self._allegiance = self.reporter.allegiance

    def obey(self, now_ms: int) -> bool:
        """Hears the bridge, and takes new orders to the tracks at once. Returns whether it heard anything."""
        reporter, before = self.reporter, self._allegiance.orders
        was_braking = now_ms < reporter.halt_sighted_until_ms
        heard = reporter.listen(now_ms)
        allowed, brakes = self._allegiance.orders, now_ms < reporter.halt_sighted_until_ms and not was_braking
        if allowed is not before or brakes:
            if not was_braking and (before.left or before.right) and (brakes or not (allowed.left or allowed.right)):
                self._wiring.servos.hurry()
            self._move(allowed, now_ms)
        return heard

    def step(self, now_ms: int) -> bool:
        """Returns whether there was more to do than driving."""
        heard = self.obey(now_ms)
        if self.reporter.is_tired and self._listening_turns < _MOST_LISTENING_TURNS:
            self._listening_turns += 1
            return True
        self._listening_turns, allowed = 0, self._allegiance.orders
        hits = self._wiring.read(now_ms)
        self._watch_battery(allowed, now_ms)
        self._move(allowed, now_ms)
        for hit in hits:
            self._report(hit)
        self._shoot(allowed, now_ms)
        just_hit, in_touch = now_ms - self._hit_ms < lamp.HIT_MS, self.reporter.in_touch(now_ms)
        pattern = lamp.shown(allowed.lamp, just_hit, self._battery.cut_off, self._drive.waiting, in_touch)
        self._wiring.switch("lamp", lamp.lit(pattern, now_ms))
        spoke = self.reporter.speak(now_ms, self._battery.mv)
        if not heard or (allowed.halt and allowed.halt != self._stored_orders.halt):
            self._remember(allowed, now_ms)
        return heard or spoke or self._just_wrote

    def is_dark(self) -> bool:
        """Whether no hit can be about to come."""
        return not self._wiring.sensing.is_busy()

    def may_restart(self) -> bool:
        """At the bridge's word: not in a battle, nor if that would give a parked wreck its power back."""
        last = self._allegiance.orders
        return (last.park or not last.bound) and not (isinstance(self._drive, PowerSwitch) and self._drive.parked)

    def store(self) -> None:
        """Writes down now what would otherwise wait, ahead of a restart."""
        if self._outbox.records and self._store_page() and len(self._outbox.records) > PAGE:
            self._store_page()
        if self._allegiance.orders.fields() != self._stored_orders.fields():
            storage.save_orders(self._allegiance.orders)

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
        powered = not self._battery.cut_off and now_ms >= self.reporter.halt_sighted_until_ms
        left, right = allowed.left * powered, allowed.right * powered
        if isinstance(drive, Tracks):
            drive.update(wiring.stick("first"), wiring.stick("second"), left, right, now_ms)
            wiring.servos.set("first", drive.first_us)
            wiring.servos.set("second", drive.second_us)
            if not allowed.frozen:
                self._moving = drive.moving(now_ms)
        elif isinstance(drive, PowerSwitch):
            if not allowed.halt:
                drive.heed(allowed.left + allowed.right > 0, allowed.park)
            if drive.parked and (wiring.control("trigger") or wiring.free_button_held()):
                drive.parked = False
            drive.update(left, right, now_ms)
            wiring.switch("power", drive.on)
        self._turret.update(wiring.stick("turret"), allowed.turret and powered)
        wiring.servos.set("turret", self._turret.output_us)
        wiring.servos.tend()

    def _report(self, hit: "Hit") -> None:
        self._seq += 1
        at_ms = max(hit.at_ms, 0)  # light may have come while the board was starting
        self._outbox.add(
            events.hit(self._boot, self._seq, at_ms, hit.zones, hit.code, hit.payload, self._moving, hit.stale)
        )
        if hit.code not in ("plain", "repair"):
            self._hit_ms = at_ms

    def _shoot(self, allowed: orders.Orders, now_ms: int) -> None:
        wiring, may_fire = self._wiring, allowed.gun and not self._battery.cut_off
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

    def _remember(self, allowed: orders.Orders, now_ms: int) -> None:
        if self._is_being_freed:
            self._watch_free_button(now_ms)
        if allowed is not self._seen_orders:
            if allowed.halt and allowed.halt != self._seen_orders.halt:
                self._flash_ready_ms = now_ms + _STOP_LEADS_FLASH_MS
            self._seen_orders = allowed
            if allowed.fields() == self._stored_orders.fields():
                self._store_orders_ms = None
            elif self._store_orders_ms is None:
                self._store_orders_ms = now_ms + STORE_ORDERS_AFTER_MS
        if self._just_wrote:  # the rest counts from the write's end, which only this turn knows
            self._just_wrote, self._flash_ready_ms = False, now_ms + _FLASH_REST_MS
        if now_ms < self._flash_ready_ms:
            return
        if allowed.halt and allowed.halt != self._stored_orders.halt:
            self._just_wrote = self._store_orders(allowed, now_ms)
        elif self._outbox.needs_storing(now_ms):
            self._just_wrote = self._store_page()
        elif self._store_orders_ms is not None and now_ms >= self._store_orders_ms:
            self._just_wrote = self._store_orders(allowed, now_ms)
        else:
            return
        if not self._just_wrote:
            self._flash_ready_ms = now_ms + _FLASH_RETRY_MS

    def _watch_free_button(self, now_ms: int) -> None:
        """The way out of a stop with no bridge at hand. It is long, so that freeing a wreck never does it too."""
        self._is_being_freed = self._wiring.free_button_held()
        if self._is_being_freed and now_ms >= FREE_FROM_STOP_MS:
            self._allegiance.free(now_ms)
            self._is_being_freed = False

    def _store_page(self) -> bool:
        page = self._outbox.page_to_store()
        self._wiring.servos.expect_pause()
        if written := storage.save_events(page):
            self._outbox.stored(page)
        return written

    def _store_orders(self, allowed: orders.Orders, now_ms: int) -> bool:
        self._wiring.servos.expect_pause()
        if written := storage.save_orders(allowed):
            self._stored_orders, self._store_orders_ms = allowed, None
            self.reporter.kept(allowed, now_ms)
        return written

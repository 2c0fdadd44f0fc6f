"""A board's guess at its own hits, against the bridge's ruling on them. Both sides are real, and meet as bytes."""

import json
from contextlib import suppress
from random import Random

import pytest

from bridge.boards.guesses import Guesses
from bridge.boards.orders import orders
from bridge.boards.script import Playback
from bridge.errors import Refused
from bridge.rulesets import MatchFile
from bridge.rulesets.common import hit_table
from bridge.wire.messages import encode
from firmware import codes, events
from firmware.guess import Guess
from firmware.orders import Orders
from firmware.sensing import Hit

BOOT = "aabbccddeeff"
GUNS = {"friend": 2, "small": 3, "medium": 4, "large": 5, "howitzer": 6}
MODELS = ["mark-3", "sherman-m4a1", "jagdpanther", "tiger-1", "m16", "m3", "dodge-wc63", "pak-40", "motorcycle"]
LONGEST_PIECE_BYTES = 380
SEEDS = range(100)


def match_file(ruleset="brothers-in-arms", model="tiger-1", **rules):
    models = {"friend": "tiger-1", "small": "mark-3", "medium": "sherman-m4a1", "large": "tiger-1"}
    vehicles = [{"id": "tank", "model": model, "side": "allies", "board": "tank", "code": 1}]
    for name, code in GUNS.items():
        side = "allies" if name == "friend" else "axis"
        vehicles.append(
            {"id": name, "model": models.get(name, "sherman-m4a4"), "side": side, "board": name, "code": code}
        )
    return {"ruleset": ruleset, "seed": 1, "rules": rules, "vehicles": vehicles}


class Hill:
    """The board hears the bridge only in `answer`. The bridge is told of everything at once, to show its ruling."""

    def __init__(self, file):
        self.bridge, self.guesses = Playback(MatchFile.model_validate(file).root), Guesses("folder", 0)
        self.guess, self.orders = Guess(None, None), None
        self.now_ms = self._booted_ms = self._seq = self._rev = 0
        self.command("start")
        self.answer()

    @property
    def state(self):
        return self.bridge.match.state

    def wait(self, duration_ms):
        self.now_ms += duration_ms
        self.bridge.take({"at": self.now_ms / 1000})
        self.guess.pass_time(self.now_ms - self._booted_ms)

    def command(self, do, **fields):
        self.bridge.take({"do": do, **fields})

    def offer(self):
        match, self._rev = self.bridge.match, self._rev + 1
        state = orders(match, "tank", False, outlook=self.guesses.outlook(match, "tank", self.now_ms))
        return json.loads(encode(state)) | {"rev": self._rev}

    def answer(self):
        self.wait(1000)
        state = self.offer()
        for piece in self.guesses.table("tank", state.get("tally", [0])[0]):
            assert len(encode(piece)) <= LONGEST_PIECE_BYTES
            self.guess.hear_table(json.loads(encode(piece)))
        self.orders = Orders(state)
        self.guess.hear_state(state)
        self.guess.settle(self.now_ms - self._booted_ms)

    def cycle_power(self):
        self.guess, self._booted_ms = Guess(self.guess.table, self.guess.packed(self.orders)), self.now_ms

    def shot(self, gun, code, shell="ap"):
        self._seq += 1
        self._report(gun, events.shot(BOOT, self._seq, self.now_ms, self._seq % 16, shell, [code]))

    def hit(self, zones, code="native", shooter=5, shell="ap", moving=False):
        self._seq += 1
        payload = codes.payload_of(code, shooter, self._seq % 16, shell)
        self._report("tank", events.hit(BOOT, self._seq, self.now_ms, zones, code, payload, moving, False))
        self.guess.feel(Hit(zones, self.now_ms - self._booted_ms, code, payload), moving)
        self.wait(0)

    def guessed(self):
        return self.guess.limits(self.orders)

    def ruled(self):
        state = orders(self.bridge.match, "tank", False)
        return state.left, state.right, state.turret, state.gun

    def last_told(self):
        return self.orders.left, self.orders.right, self.orders.turret, self.orders.gun

    def _report(self, board, record):
        self.bridge.take({"v": 1, "board": board} | events.message(record, BOOT, self.now_ms))


def any_book_match(random):
    rules = {
        "friendly_fire": random.random() < 0.5,
        "moving_die": random.choice(["auto", "ask", "off"]),
        "dice": random.choice(["auto", "ask"]),
        "spread": random.choice(["die", "least", "ask"]),
        "reload_s": random.choice([0, 2, 5]),
        "max_attackers": random.choice([1, 2, 3]),
        "crawl_percent": random.choice([10, 30]),
        "breaks_at": {part: random.choice([1, 1, 35, "never"]) for part in ("tracks", "engine", "turret")},
        "default_calibre": random.choice([None, "large"]),
    }
    file = match_file(model="house", **rules)
    turns = {"medium": random.sample(events.ZONES[:7], 2)}
    file["models"] = {"house": {"like": random.choice(MODELS), "title": "House"}}
    if random.random() < 0.5:
        file["models"]["house"] |= {"turns": turns, "wrecked_at": 600}
    for vehicle in file["vehicles"][1:]:
        vehicle |= {"ammo": {"ap": random.choice([0, 2, 15]), "he": 2}, "hidden": random.random() < 0.1}
    return file


def any_count_match(random):
    rules = {
        "friendly_fire": random.random() < 0.5,
        "deaf_s": random.choice([0, 1.1, 3]),
        "respawn_s": random.choice([0, 4, 15]),
        "repair_s": random.choice([1, 15]),
        "lives": random.choice([0, 0, 1, 2]),
        "crawl_percent": random.choice([0, 25, 80]),
        "classes": {"light": {"hits": random.choice([1, 3, 6]), "invulnerable_s": random.choice([0, 5])}},
    }
    return match_file("hit-count", "mark-3", **rules)


class Gunnery:
    """Any light at all. A gun breaks the rules only where its target can see that: elsewhere its own board stops it."""

    def __init__(self, hill, random):
        self._hill, self._random, self._stock_shot_ms = hill, random, {}
        self.note_empty_guns()

    def note_empty_guns(self):
        self._known_empty = {(gun, shell) for gun in GUNS for shell in ("ap", "he") if self._is_empty(gun, shell)}

    def fire(self):
        hill, random = self._hill, self._random
        hill.wait(random.choice([1, 400, 1000, 1100, 1200, 1600, 3000, 4800, 5200, 6000, 16_000]))
        zones = random.sample(events.ZONES, random.choice([1, 1, 1, 2]))
        gun, shell, moving = random.choice(list(GUNS)), random.choice(["ap", "ap", "he"]), random.random() < 0.3
        code = random.choice(["native"] * 8 + ["milestag2", "tamiya", "tamiya", "tamiya_2shot", "plain", "repair"])
        runs_dry = self._is_empty(gun, shell) and (gun, shell) not in self._known_empty
        if runs_dry or hill.now_ms - self._stock_shot_ms.get(gun, -9000) < 5000:
            return
        if code not in ("native", "repair") and random.random() < 0.5:
            hill.shot(gun, code, shell)
            self._stock_shot_ms[gun] = hill.now_ms
        hill.hit(zones, code, random.choice([GUNS[gun]] * 8 + [0, 1, 99]), shell, moving)

    def _is_empty(self, gun, shell):
        return getattr(self._hill.state.vehicles[gun], shell, None) == 0


@pytest.mark.parametrize("any_match", [any_book_match, any_count_match])
def test_the_guess_never_restricts_a_tank_more_than_the_bridge_then_rules(any_match):
    restricted = 0
    for seed in SEEDS:
        random = Random(seed)
        hill = Hill(any_match(random))
        gunnery = Gunnery(hill, random)
        for _ in range(random.randrange(4)):
            gunnery.fire()
        commands = [
            ("pause", {}),
            ("freeze", {}),
            ("repair", {"vehicle": "tank"}),
            ("break_down", {"vehicle": "large"}),
        ]
        commands += [("unlock", {"vehicle": "tank", "on": True}), ("swap_battery", {"vehicle": "tank"})]
        commands += [("moving", {"vehicle": "tank", "on": True})] * (any_match is any_book_match)
        if random.random() < 0.4:
            do, fields = random.choice(commands)
            with suppress(Refused):
                hill.command(do, **fields)
        hill.answer()
        gunnery.note_empty_guns()
        for step in range(25):
            gunnery.fire()
            if any_match is any_book_match and random.random() < 0.1:
                hill.cycle_power()
            least = tuple(map(min, hill.ruled(), hill.last_told()))
            assert tuple(map(max, hill.guessed(), least)) == hill.guessed(), (seed, step)
            restricted += hill.guessed() != hill.last_told()
        hill.answer()
        assert hill.guessed() == hill.ruled(), seed
    assert restricted > 2 * len(SEEDS)


@pytest.mark.parametrize("model", MODELS)
def test_named_shells_on_a_standing_vehicle_restrict_it_exactly_as_the_book_does(model):
    for seed in range(12):
        random = Random(seed)
        hill = Hill(match_file(model=model))
        for step in range(8):
            hill.wait(5500)
            zone = random.choice([zone for zone in events.ZONES if zone not in ("hull", "belly") or step > 5][:8])
            moving = zone == "hull_front" or hill.state.vehicles["tank"].drive == "pivot"
            hill.hit([zone], "native", random.choice([1, *GUNS.values()]), random.choice(["ap", "ap", "he"]), moving)
            assert hill.guessed() == hill.ruled(), (seed, step)
            random.choice([hill.answer, hill.cycle_power, list, list])()


@pytest.mark.parametrize("lives", [0, 1, 3])
def test_stock_hits_restrict_a_tank_exactly_as_the_count_does_through_all_its_lives(lives):
    for seed in range(20):
        random = Random(seed)
        hill = Hill(match_file("hit-count", random.choice(["mark-3", "panther"]), lives=lives, respawn_s=7.25))
        if seed % 2:
            hill.hit(["turret"], "tamiya")
            hill.answer()
            hill.wait(1500)
        for step in range(50):
            hill.wait(random.choice([500, 2000, 4000]))
            assert hill.guessed() == hill.ruled(), (seed, step)
            code = random.choice(["tamiya", "tamiya_2shot", "henglong", "native"])
            hill.hit(random.sample(events.ZONES, 2), code, 1 + step % 6, moving=True)
            assert hill.guessed() == hill.ruled(), (seed, step)
        assert hill.state.vehicles["tank"].deaths >= (lives or 2)


def test_a_wreck_that_is_switched_off_and_on_waits_its_whole_time_again():
    hill = Hill(match_file("hit-count", "mark-3"))
    for _ in range(3):
        hill.wait(2000)
        hill.hit(["turret"], "tamiya")
    hill.wait(10_000)
    hill.cycle_power()
    hill.wait(14_900)
    assert hill.guessed() == (0, 0, False, False)
    hill.wait(100)
    assert hill.guessed() == (100, 100, True, True)


def test_a_state_covers_a_hit_only_once_the_match_has_it_and_every_hit_before_it():
    hill = Hill(match_file())
    late, next_one = (hill.guesses.stamp("tank", f"tank/{BOOT}/{seq}", hill.now_ms) for seq in (2, 1))
    hill.hit(["engine"])
    assert hill.offer().get("covers", 0) < late < next_one
    hill.hit(["turret"])
    assert hill.offer()["covers"] == next_one
    assert Guesses("folder", hill.now_ms + 5).outlook(hill.bridge.match, "tank", 0).covers > next_one, "after a restart"


def test_a_table_changes_with_the_guns_on_the_field_and_not_with_a_hit():
    hill = Hill(match_file())
    first = hill.guess.table
    hill.hit(["engine"])
    hill.answer()
    assert hill.guess.table is first
    hill.command("break_down", vehicle="large")
    hill.answer()
    assert (first.row("native", 5, "ap") is None, hill.guess.table.row("native", 5, "ap") is None) == (False, True)


def test_a_table_does_not_give_away_a_hidden_gun():
    file = match_file()
    without = Hill(file | {"vehicles": file["vehicles"][:-1]})
    file["vehicles"][-1]["hidden"] = True
    assert Hill(file).guess.unstored_table == without.guess.unstored_table


def test_the_table_of_the_largest_field_goes_in_short_pieces():
    file = match_file(model="dodge-wc63")
    models = ["mark-3", "sherman-m4a4", "tiger-1"]
    file["vehicles"] += [{"id": f"v{n}", "model": models[n % 3], "side": "axis", "code": n} for n in range(7, 128)]
    assert Hill(file).guess.table.row("native", 127, "he")


def test_board_and_bridge_number_the_zones_alike():
    assert hit_table.ZONES == events.ZONES

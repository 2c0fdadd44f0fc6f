from array import array
from itertools import accumulate, combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware import codes
from firmware.decoder import Decoder
from firmware.edges import TICKS_MASK
from hil import noise
from hil.light import decode, nearest_miss, received, shot

# Written out from the published timings, so that a slip in the firmware's own tables shows.
TAMIYA_35_BITS = "".join(f"{byte:08b}" for byte in (199, 242, 192, 120, 135, 165, 183, 197))
PUBLISHED = {
    "tamiya": [3000, 3000, 6000, 8000] * 50,
    "tamiya_2shot": [4000, 5000, 3000, 8000] * 50,
    "tamiya_35": [500, 3000, *(us for bit in TAMIYA_35_BITS for us in ((1500, 500) if bit == "1" else (500, 1500)))]
    * 7,
    "henglong": [19000, 4700, 9500, 4700, 4700, 9500, 4700, 40000] * 6,
    "taigen": [600, 620] * 9,
    "fov": [8300, *(us for bit in "01010000" for us in (1550, 3100 if bit == "1" else 1550)), 17550] * 6,
    "vstank": [6600, *(us for bit in "01011011" for us in ((1650, 550) if bit == "1" else (550, 1650))), 91000] * 5,
}


def found(pulses):
    return [{key: value for key, value in hit.items() if key != "at_ms"} for hit in decode(pulses)]


@pytest.mark.parametrize("code", PUBLISHED)
def test_a_stock_shot_is_one_hit_and_our_gun_sends_the_same(code):
    assert found(received(PUBLISHED[code])) == [{"code": code}]
    assert shot(code) == PUBLISHED[code][:-1]


def test_the_shorter_frame_of_early_taigen_boards():
    assert found([620, 570] * 4) == [{"code": "taigen"}]


@pytest.mark.parametrize("word", ["0110011010011010", "1001010110001001", "1011011110101011"])
def test_waltersons_tanks_score_alone_and_in_teams(word):
    frame = [6600, *(1650 if bit == "1" else 550 for bit in word)]
    assert found(received(frame)) == [{"code": "vstank"}]


@pytest.mark.parametrize("code", codes.CODES)
def test_one_frame_decodes_with_its_marks_anywhere_in_vishays_range(code):
    random, frame = Random(1), codes.frame(code, codes.payload_of(code, 85, 9, "he"))
    expected = found(frame)
    assert [hit["code"] for hit in expected] == [code]
    for stretch_us in range(-132, 159):
        assert found(received(frame, stretch_us)) == expected, stretch_us
    for _ in range(50):  # each mark by another amount, which its space makes up
        off_us = [random.choice((-132, 158, random.randint(-132, 158))) for _ in frame]
        assert found([us - off_us[i - 1] if i % 2 else us + off_us[i] for i, us in enumerate(frame)]) == expected


@pytest.mark.parametrize("code", codes.CODES)
def test_a_burst_is_decided_within_ten_ms_of_its_first_frame_unless_silence_is_its_only_check(code):
    (hit,) = decode(shot(code, 9))
    after_ms = hit["at_ms"] - sum(codes.frame(code, codes.payload_of(code, 9, 0, "ap"))) // 1000
    assert after_ms == 30 if code == "taigen" else after_ms <= 10


def test_no_burst_is_longer_than_the_time_for_which_it_is_ignored():
    payloads = {"native": range(4096), "milestag2": [0, 0x1FFF], "fov": codes.FOV_TEAMS, "vstank": range(3)}
    for code in codes.CODES:
        assert max(sum(codes.burst(code, one)) for one in payloads.get(code, [0])) // 1000 + 1 == codes.BURST_MS[code]


@pytest.mark.parametrize(
    ("pulses", "said"),
    [
        (codes.frame("native", 77)[:-4], "native, from pulse 1, but it ends after 21 of that code's 25 pulses"),
        ([*codes.frame("native", 77)[:-1], 1300 - codes.frame("native", 77)[-1]], "its check bits are wrong"),
        ([19000, 4700, 9500, 4700, 7000, 9500, 4700], "henglong, from pulse 1, but pulse 5 is a mark of 7000 us"),
        ([5000, 9000, *[600, 620] * 9], "taigen, from pulse 3, but the silence before it is 9000 us"),
        ([*[600, 620] * 8, 600, 9000, 5000], "the silence after it is 9000 us, and should be 30000 or more"),
        (noise.sony(0b1100_0000_0010, 15), "milestag2, from pulse 1, but more pulses follow it"),
        ([100, 100, 100], "Nothing in it is like"),
        ([50_000], "Nothing in it is like"),
    ],
)
def test_with_no_hit_the_nearest_code_and_its_fault_are_named(pulses, said):
    assert found(pulses) == []
    assert said in nearest_miss(pulses)


def test_milestag_names_its_player_and_a_message_is_no_shot():
    def frame(bits):
        return [2400, *(us for bit in bits for us in (600, 1200 if bit == "1" else 600))]

    assert found(frame("0" + "0101010" + "10" + "0110")) == [{"code": "milestag2", "shooter": 42}]
    assert found(frame("1" + "0101010" + "10" + "0110")) == []


def test_the_native_frame_is_the_documented_one():
    assert codes.native_word(codes.payload_of("native", 3, 1, "he")) == 0b0000011_0001_1_000011011011
    assert found(shot("native", 127, 15, "he")) == [{"code": "native", "shooter": 127, "shot": 15, "shell": "he"}]


def test_native_words_differ_in_eight_places():
    # The code is linear, so the distances from one word are the distances between any two.
    words = [codes.native_word(payload) for payload in range(4096)]
    assert min((word ^ words[0]).bit_count() for word in words[1:]) == 8


def test_no_two_wrong_pulses_name_another_shooter():
    frame = codes.frame("native", 0x5A3)
    for wrong in combinations(range(1, 25), 2):
        assert found([1300 - us if index in wrong else us for index, us in enumerate(frame)]) == []


@pytest.mark.parametrize("code", codes.CODES)
@pytest.mark.parametrize("scale", [0.83, 1.17])
def test_a_gun_whose_clock_is_off_still_makes_one_hit(code, scale):
    assert [hit["code"] for hit in found(received(round(us * scale) for us in shot(code, 9)))] == [code]


@pytest.mark.parametrize("code", codes.CODES)
def test_jitter_and_stray_pulses_lose_no_shot(code):
    assert noise.detection_rate(code, 25, strays=3) == 1


@pytest.mark.parametrize("code", [code for code, (_, frames, _) in codes.CODES.items() if frames > 1])
def test_a_beam_may_arrive_in_the_middle_of_a_burst(code):
    pulses = shot(code, 9)
    for start in range(2, len(codes.frame(code)), 2):
        assert [hit["code"] for hit in found(pulses[start:])] == [code]


@pytest.mark.parametrize("code", ["tamiya", "tamiya_2shot"])
def test_a_tamiya_beam_needs_one_exact_frame_or_two_rough_ones(code):
    frame, hit = PUBLISHED[code][:3], [{"code": code}]
    for swept in (frame, [900, 8000, *frame], [*frame, 8000, 900], [900, 8000, *frame, 8000, 900]):
        assert found(swept) == found(received(swept)) == hit
    rough = [us * 110 // 100 for us in frame]
    assert found([*rough, 8000, *rough]) == hit
    assert found(rough) == found([900, 12_000, *frame]) == found([*frame, 12_000, 900]) == []


def test_the_same_single_frame_after_a_long_silence_is_another_hit():
    frame = codes.frame("native", 77)
    assert len(found([*frame, 300_000, *frame])) == 2


def test_a_beam_that_sweeps_past_in_48_ms_always_carries_a_native_frame():
    for payload in range(4096):
        assert 2 * sum(codes.frame("native", payload)) + codes.CODES["native"][2] < 48_000


def test_noise_makes_no_hit():
    tally = noise.count_false_hits(12_000, seed=2)
    assert +tally.false_hits == {noise.TWINS: tally.frames[noise.TWINS]}
    assert tally.frames[noise.TRUNCATED] == 2000


def test_mains_flicker_that_is_within_tolerance_of_a_tamiya_code_is_no_hit():
    assert found([3500, 5800, 3500, 6600] * 10) == []


def test_a_held_sony_remote_is_no_hit_however_the_beam_cuts_it():
    frame = noise.sony(0b1100_0000_0010, 15)
    held = [*frame, 45_000 - sum(frame)] * 3
    for cut in range(0, len(frame), 2):
        assert found(held[cut:]) == found(held[: len(held) - 1 - cut]) == []


def native_frame_is_found(decoder, frames, now):
    edges = [at & TICKS_MASK for at in accumulate([now, *codes.frame("native", 77)])]
    decoder.feed(edges, len(edges))
    frames.clear()
    decoder.poll((edges[-1] + 3000) & TICKS_MASK)
    return frames == [((edges[-1] + 2200) & TICKS_MASK, 0, "native", 77)]


def test_a_frame_may_straddle_the_wrap_of_the_ticks():
    frames = []
    assert native_frame_is_found(Decoder(0, frames), frames, TICKS_MASK - 9000)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 4000) | st.integers(0, TICKS_MASK), max_size=300))
def test_any_edges_leave_the_decoder_working(pulses):
    frames, now = [], 0
    decoder = Decoder(0, frames)
    for us in pulses[: len(pulses) // 2 * 2]:
        decoder.feed([now & TICKS_MASK], 1)
        decoder.poll((now + us // 2) & TICKS_MASK)
        now += us
    now += 100_000
    decoder.poll(now & TICKS_MASK)
    assert native_frame_is_found(decoder, frames, now)


def test_edges_that_were_lost_are_not_taken_for_silence():
    frames = []
    decoder = Decoder(0, frames)
    decoder.resume(100_000)
    edges = list(accumulate([100_600, *codes.TAIGEN_SHORT]))
    decoder.feed(edges, len(edges))
    decoder.poll(200_000)
    assert frames == []


def test_endless_fast_pulses_are_no_hit():
    random = Random(1)
    assert found([random.choice((400, 600, 900)) for _ in range(5001)]) == []


def is_under_way(pulses_us):
    decoder, edges_us = Decoder(0, []), list(accumulate([100_000, *pulses_us]))
    decoder.feed(array("I", edges_us), len(edges_us))
    return decoder.has_frame_under_way()


@pytest.mark.parametrize("code", codes.CODES)
def test_a_frame_is_known_to_be_under_way_in_its_second_half(code):
    frame = received(codes.frame(code, codes.payload_of(code, 85, 9, "he")))
    assert all(is_under_way(frame[:length]) for length in range(len(frame) // 2 | 1, len(frame) + 1, 2))


def test_noise_is_seldom_taken_for_a_frame_under_way():
    random = Random(1)
    assert sum(is_under_way([random.randint(100, 2500) for _ in range(41)]) for _ in range(500)) < 10

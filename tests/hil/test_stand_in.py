"""The chip's figures hold for the daemon only if its stand-in sends the same bytes."""

from types import SimpleNamespace

from bridge.boards.guesses import Guesses
from bridge.boards.orders import Names, orders
from bridge.boards.script import Playback
from bridge.rulesets import MatchFile
from bridge.wire.messages import acknowledgement, encode, parse_uplink
from firmware.framing import frame
from hil.emulated.peers import TimedProbe
from hil.emulated.rig import FREE, HALT, TABLE, TABLE_ID, Rig

FOLDER = FREE["folder"]
VEHICLES = [
    {"id": "tank", "model": "tiger-1", "side": "axis", "board": "tank", "code": 3, "battery": "nimh-6"},
    *(
        {
            "id": f"tank-{code}",
            "model": ("sherman-m4a1", "mark-3", "pershing")[code % 3],
            "side": "allies",
            "code": code,
        }
        for code in range(1, 21)
        if code != 3
    ),
]


def daemon():
    playback = Playback(MatchFile.model_validate({"vehicles": VEHICLES}).root)
    playback.take({"do": "start"})
    return playback.match, Guesses(FOLDER, TimedProbe(float).stamp)


def stand_in():
    return SimpleNamespace(probe=TimedProbe(float), _orders=dict(FREE))


def test_its_state_its_halt_and_its_table_are_the_daemons():
    (match, guesses), rig = daemon(), stand_in()
    for rev, changes in enumerate([{}, HALT], FREE["rev"] + 1):
        outlook = guesses.outlook(match, "tank", 0, halted=bool(changes))
        state = orders(match, "tank", bool(changes), names=Names(FOLDER, changes.get("halt")), outlook=outlook)
        Rig.order(rig, **changes)
        assert rig.probe.read() == frame(encode(state.model_copy(update={"rev": rev})))
    for piece in range(len(TABLE)):
        Rig.send_table(rig, piece)
    assert rig.probe.read() == b"".join(frame(encode(piece)) for piece in guesses.table("tank", TABLE_ID))


def test_its_ack_is_the_daemons():
    hit = b'{"v":1,"type":"hit","board":"tank","folder":"a","boot":"b","seq":1,"ms":0,"zone":"turret","guess":true}'
    probe = TimedProbe(float)
    probe.write(frame(hit))
    assert probe.read() == frame(acknowledgement(parse_uplink(hit), probe.stamp))

"""Flashing keeps a tank's unsent hits and restrictions, so every later firmware must read these bytes."""

OUTBOX = bytes.fromhex(
    "aabbccddeeff0100000003010402e700881300000000000000bab5ca"
    "aabbccddeeff020000000201000008007017000000000000ba797ef8"
    "aabbccddeeff03000000030908000000581b000000000000ddd8c828"
)
ORDERS = """{"left": 0, "right": 100, "turret": true, "gun": false, "code": 7, "ammo": {"ap": 3, "he": 1},
"reload_ms": 5000, "cutoff_mv": 6000, "cutoff_ms": 3000, "lamp": "damaged", "frozen": false, "freed": false}"""


def test_what_the_first_firmware_stored_is_delivered_and_obeyed(rig):
    tank = rig()
    tank.board.power_off()
    (tank.board.flash / "outbox.bin").write_bytes(OUTBOX)
    (tank.board.flash / "orders.json").write_text(ORDERS)
    tank.cycle_power()
    tank.run(500, slice_ms=50)
    assert tank.hits("seq", "ms", "zone", "code", "shooter", "shot", "shell", "moving") == [
        (1, 5000, "engine", "native", 7, 3, "he", True),
        (3, 7000, "hull", "vstank", None, None, None, None),
    ]
    assert {(one["seq"], one["shot"], one["shell"]) for one in tank.probe.heard if one["type"] == "shot"} == {
        (2, 4, "ap")
    }
    assert tank.sticks(1900, 1900) == (1500, 1900)

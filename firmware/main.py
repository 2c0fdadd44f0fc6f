"""What MicroPython runs at power-up. `tankbridge flash` copies it to the root of the board, and no update replaces it.

An update puts a new `firmware` and `settings.json` in the folder `next`, and marks that `ready`. It is then started
once, on trial, from within that folder. If it earns the mark `kept`, the next start moves it into the place of the old.
"""

import gc
import os

import machine

TRIAL_MS = 180000


def exists(path: str) -> bool:
    try:
        os.stat(path)
    except OSError:
        return False
    return True


def run() -> None:
    # Collecting often during start-up packs all that lasts together, and leaves the rest of the heap in one piece.
    gc.threshold(4096)
    # MicroPython looks for memory from the bottom up. Freed again, this leaves the loop room that is quick to find.
    room = [bytearray(24576)]
    from firmware.pico.start import start

    start(room)


if exists("next/kept"):
    # A rename happens whole or not at all, so after a power cut this goes on from where it was.
    if exists("next/firmware"):
        if exists("firmware"):
            os.rename("firmware", "next/replaced")
        os.rename("next/firmware", "firmware")
    if exists("next/settings.json"):
        os.rename("next/settings.json", "settings.json")
    os.remove("next/kept")

if exists("next/ready"):
    os.rename("next/ready", "next/trial")
    os.chdir("next")  # so it cannot touch the stored hits and orders either
    # The watchdog waits 8 s at most, which a start may need.
    limit = machine.Timer(
        -1, mode=machine.Timer.ONE_SHOT, period=TRIAL_MS, callback=lambda _: machine.reset(), hard=True
    )
    try:
        run()
    finally:
        machine.reset()
else:
    run()

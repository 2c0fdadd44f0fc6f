"""Collects garbage in half the time.

MicroPython's collector keeps a stack of 64 blocks still to visit, and marks the whole heap twice if that overflows,
as it does among modules that import each other. It starts from the globals of whoever calls it. So these hold nothing
but a chain that leads it to each module after those that it imports.
"""

import gc

_chain: object = None


def prepare() -> None:
    """Call it once all is imported. From then on, only `collect` and a full heap start a collection."""
    global _chain
    from firmware import (
        allegiance,
        codes,
        decoder,
        drive,
        events,
        framing,
        guess,
        keeper,
        notes,
        orders,
        outbox,
        radio,
        reporter,
        sensing,
        storage,
        table,
        tank,
    )
    from firmware.pico import inputs, ports, wiring

    logic = (codes, decoder, sensing, radio, drive, events, orders, allegiance, table, guess, outbox, storage)
    for module in reversed(logic + (notes, keeper, framing, reporter, inputs, ports, wiring, tank)):
        _chain = (_chain, module)  # the collector takes the last item first
    gc.threshold(-1)
    collect()


def collect() -> None:
    gc.collect()

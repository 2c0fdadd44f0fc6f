"""The checks that need no word from the probe."""

from itertools import pairwise

from bridge.boards.roll import TWIN_MS
from bridge.probe.bench import Bench
from bridge.probe.witness import LISTEN_MS, Heard
from bridge.wire.messages import Status
from bridge.wire.remarks import is_fault

CHECKS = ("messages", "heartbeat", "clock")
STATUSES_TO_JUDGE = 3
# Wide, since a link's delay varies. Seconds or microseconds are out by a thousand.
CLOCK_RATES = (0.5, 2)


def settled(bench: Bench) -> list[Heard[Status]]:
    """Opening a port brings what had waited in it, and restarts an Arduino."""
    since_ms = (bench.witness.first_ms or 0) + LISTEN_MS // 2
    return [heard for heard in bench.witness.statuses if heard.at_ms >= since_ms]


def judge_messages(bench: Bench) -> None:
    witness = bench.witness
    faults = [one.text for key, one in witness.remarks.items() if is_fault(one, witness.counts[key], witness.good)]
    if faults:
        bench.fails("messages", "\n".join(faults))
    elif witness.good:
        bench.passes("messages", f"{witness.good} were understood")
    elif witness.others:
        bench.fails("messages", f"none came from {witness.board}: those heard are {', '.join(sorted(witness.others))}")
    elif bench.options.serial:
        bench.fails("messages", "none came: check the wiring and the baud rate, and end each line with a newline")
    else:
        bench.fails("messages", "none came: check the board's broker address, login and topic, and give --lan")


def judge_statuses(bench: Bench) -> None:
    statuses = settled(bench)
    moments_ms = [*(heard.at_ms for heard in statuses), bench.now_ms]
    if not bench.witness.statuses:
        bench.fails("heartbeat", "no `status` was understood: send one each second, or no STOP is shown as obeyed")
    elif len(statuses) < 2 or max(after - before for before, after in pairwise(moments_ms)) >= TWIN_MS:
        bench.fails("heartbeat", f"{TWIN_MS // 1000} s or more passed with no `status`: send one each second")
    else:
        bench.passes("heartbeat", "a `status` kept coming")
    if len(statuses) < 2:
        bench.skips(("clock",), "too few of `status` came")
        return
    first, last = statuses[0], statuses[-1]
    counted_ms, passed_ms = last.message.ms - first.message.ms, last.at_ms - first.at_ms
    if len(boots := {heard.message.boot for heard in statuses}) > 1:
        fix = "draw one at power-up and keep it; if the board does, it restarted, or two have its name"
        bench.fails("clock", f"{len(boots)} values of `boot` came: {fix}")
    elif not CLOCK_RATES[0] * passed_ms <= counted_ms <= CLOCK_RATES[1] * passed_ms:
        bench.fails("clock", f"`ms` moved by {counted_ms:,} in {passed_ms:,} ms: send the milliseconds since power-up")
    else:
        bench.passes("clock", "one `boot`, and `ms` counts milliseconds")

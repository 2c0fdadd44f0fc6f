"""What each board should be doing: what the ruleset allows it, with the safety stops on top."""

from typing import NamedTuple, cast

from bridge.boards.battery import UNKNOWN, Charge
from bridge.boards.guesses import NO_OUTLOOK, Outlook
from bridge.rulesets import Match
from bridge.rulesets.common.battery import safer, thresholds
from bridge.rulesets.common.ruleset import Orders
from bridge.wire.messages import Ammo, BoardState


class Names(NamedTuple):
    """The data folders and the stops that a state speaks of."""

    folder: str | None = None
    halt: str | None = None
    release: str | None = None
    take: str | None = None


NO_NAMES = Names()


def orders(
    match: Match,
    board: str,
    halted: bool,
    charge: Charge = UNKNOWN,
    names: Names = NO_NAMES,
    outlook: Outlook = NO_OUTLOOK,
) -> BoardState:
    """The board's whole desired state. Its `rev` is left for the sender to set."""
    state = match.state
    vehicle, allowed = state.holder(board), cast(Orders, match.ruleset.orders(state, board))
    pack = safer(vehicle.spec.battery if vehicle else None, charge.likely, state.setup.batteries)
    # A spare board on a bench has no pack, and is not held for that.
    if halted or (charge.level == "flat" and (vehicle or pack)):
        allowed = allowed._replace(left=0, right=0, turret=False, gun=False, lamp="disabled")
    return BoardState(
        board=board,
        left=allowed.left,
        right=allowed.right,
        turret=allowed.turret,
        gun=allowed.gun,
        code=vehicle.spec.code if vehicle else None,
        ammo=Ammo(ap=allowed.ammo[0], he=allowed.ammo[1]) if allowed.ammo else None,
        reload_ms=allowed.reload_ms,
        cutoff_mv=thresholds(pack, state.setup.batteries).flat_mv,
        cutoff_ms=state.setup.rules.battery_dwell_ms,
        frozen=state.phase == "frozen",
        lamp="halt" if halted else allowed.lamp,
        bound=bool(vehicle or state.setup.objective_with(board)) and state.phase != "ended",
        park=(vehicle is None or state.phase in ("setup", "ended")) and not getattr(vehicle, "unlocked", False),
        silence_ms=round(state.setup.rules.stop_on_silence_s * 1000) if vehicle and state.phase != "ended" else 0,
        covers=outlook.covers,
        tally=outlook.tally,
        **names._asdict(),
    )

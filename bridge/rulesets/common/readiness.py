"""Check-in: which sensors have been tested, and every reason that the field is not ready."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple, Protocol

from bridge.engine.facts import Fact
from bridge.engine.match import Match
from bridge.i18n import Line, line
from bridge.rulesets.common.battery import pack_name
from bridge.rulesets.common.gunfire import BoardHit, BoardShot
from bridge.rulesets.common.state import State, Vehicle
from bridge.rulesets.common.terms import label
from bridge.rulesets.common.views import LinkState

SEVEN_SENSORS = ("hull_front", "turret", "hull_side", "track_left", "track_right", "engine", "belly")
FIVE_SENSORS = ("hull", "turret", "tracks", "engine", "belly")


class Equipment(Protocol):
    """What is known of a board beyond the facts."""

    def link(self, board: str) -> LinkState: ...
    def zones(self, board: str) -> Iterable[str] | None: ...
    def shot(self, board: str) -> Collection[str]: ...
    def has_twin(self, board: str) -> bool: ...
    def is_clip_on(self, board: str) -> bool: ...


class Readiness(NamedTuple):
    reasons: list[Line]
    sensors: dict[str, dict[str, bool]]  # by vehicle and zone: whether it has been shot


def readiness(match: Match[State], boards: Equipment, *, halted: bool) -> Readiness:
    """Once the battle has begun, there is nothing to check."""
    state = match.state
    if state.phase != "setup":
        return Readiness([], {})
    reasons = [line("unready.halted")] if halted else []
    fielded = state.fielded_sides()
    reasons += [
        line("unready.empty_side", side=state.setup.side_name(one)) for one in state.score if one not in fielded
    ]
    sensors = {}
    for board, holder in state.boards.items():
        vehicle, shot = state.vehicles[holder], set(boards.shot(board))
        sensors[holder] = {zone: zone in shot for zone in _fitted(vehicle, boards.zones(board), shot)}
        reasons += _faults(vehicle, board, boards, [zone for zone, done in sensors[holder].items() if not done])
    reasons += [
        line("unready.silent_beacon", objective=label(one.id, one.name), board=one.board)
        for one in state.setup.objectives
        if one.board and boards.link(one.board) != "up"
    ]
    return Readiness([*reasons, *_code_clashes(state, standing_facts(match), boards)], sensors)


def standing_facts(match: Match[State]) -> list[Fact]:
    """Those that are not struck out, oldest first."""
    return [entry.placed.fact for entry in match.log() if entry.placed and not entry.placed.void][::-1]


def _fitted(vehicle: Vehicle, declared: Iterable[str] | None, shot: set[str]) -> list[str]:
    """A board that does not list its sensors is taken to have the usual ones."""
    if declared is not None:
        return list(declared)
    usual = FIVE_SENSORS if shot & {"hull", "tracks"} else SEVEN_SENSORS
    return [zone for zone in usual if zone != "turret" or vehicle.turreted]


def _faults(vehicle: Vehicle, board: str, boards: Equipment, untested: list[str]) -> Iterator[Line]:
    if boards.link(board) != "up":
        yield line("unready.silent", vehicle=vehicle.name, board=board)
        return
    if boards.has_twin(board):
        yield line("unready.twin", vehicle=vehicle.name, board=board)
    if vehicle.level in ("low", "flat"):
        yield line(f"unready.{vehicle.level}", vehicle=vehicle.name)
    if vehicle.spec.battery and vehicle.likely_pack:
        yield line("unready.pack", vehicle=vehicle.name, likely=pack_name(vehicle.likely_pack))
    if untested:
        yield line("unready.untested", vehicle=vehicle.name, zones=untested)


def _code_clashes(state: State, facts: list[Fact], boards: Equipment) -> Iterator[Line]:
    """The roster cannot repeat a code, but guns can lack one, or be seen to send another's."""
    armed = [
        one for one in state.vehicles.values() if one.spec.board and one.armed and not boards.is_clip_on(one.spec.board)
    ]
    if len(nameless := [one.name for one in armed if one.spec.code is None]) > 1:
        yield line("unready.no_codes", vehicles=nameless)
    sent = _codes_sent(facts, state.setup.timing.pairing_ms)
    for vehicle in armed:
        code, at_ms = sent.get(vehicle.spec.board or "", (0, 0))
        owner = state.codes.get(code, vehicle.id)
        if owner != vehicle.id and at_ms >= (vehicle.bound_ms or 0):
            yield line("unready.same_code", vehicle=vehicle.name, other=state.vehicles[owner].name, code=code)


def _codes_sent(facts: list[Fact], pairing_ms: int) -> dict[str, tuple[int, int]]:
    """By board: the code in the latest hit that only its gun can have made, and when."""
    shots = [(fact.at_ms, fact.event) for fact in facts if isinstance(fact.event, BoardShot)]
    sent, first = {}, 0
    for fact in facts:
        if not (isinstance(hit := fact.event, BoardHit) and hit.shooter_code):
            continue
        while first < len(shots) and shots[first][0] < fact.at_ms - pairing_ms:
            first += 1
        guns, index = set(), first
        while index < len(shots) and shots[index][0] <= fact.at_ms + pairing_ms:
            if hit.counter in (None, shots[index][1].counter):
                guns.add(shots[index][1].board)
            index += 1
        if len(guns) == 1:
            sent[guns.pop()] = hit.shooter_code, fact.at_ms
    return sent

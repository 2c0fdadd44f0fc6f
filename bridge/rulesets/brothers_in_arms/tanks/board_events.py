"""What the book makes of the shots and hits that boards report."""

from bridge.i18n import Line, line
from bridge.rulesets.brothers_in_arms.tanks import lasers, pairing
from bridge.rulesets.brothers_in_arms.tanks.hits import Hit, Source, ask, describe, nothing, resolve, why_no_target
from bridge.rulesets.brothers_in_arms.tanks.rounds import objection
from bridge.rulesets.brothers_in_arms.tanks.state import Step
from bridge.rulesets.brothers_in_arms.tanks.vehicle import Round, Vehicle
from bridge.rulesets.common import gunfire, objectives
from bridge.rulesets.common.pairing import Candidate, others_lit
from bridge.rulesets.common.sun import blinded_zones
from bridge.rulesets.common.terms import Zone

UNKNOWN = Source(calibre=None)


class BoardShot(gunfire.BoardShot):
    def fire(self, step: Step, shooter: Vehicle) -> None:
        pairing.record_shot(step, self, shooter)


class BoardHit(objectives.BoardHit, Hit):
    """`moving` is the referee's, and `driving` is the board's."""

    @classmethod
    def amendable(cls) -> tuple[str, ...]:
        return tuple(Hit.model_fields)

    def can_strike(self, target: Vehicle) -> bool:
        # The power cut that lost a hit's time is most often the battery swap itself.
        return not target.condition.fate if self.doubt == "untimed" else target.is_target

    def strike(self, step: Step, target: Vehicle, shooter: Vehicle | None) -> None:
        state = step.state
        if (blinded := blinded_zones(step, self, step.at_ms)) and self._is_blinded(step, target, blinded):
            return None
        # A hit of unknown time may have happened in play, whatever the phase is now.
        if not (state.in_play or state.in_gap or (self.doubt == "untimed" and state.phase != "setup")):
            return self._out_of_play(step, target, shooter)
        if self.is_named:
            return self._from_named(step, target, shooter)
        if self.calibre:
            return self._resolve(step, target, Source(self.calibre, self.shell or "ap"))
        return self._from_nameless(step, target)

    def _is_blinded(self, step: Step, target: Vehicle, zones: list[Zone]) -> bool:
        """Notes the sun on these zones. Returns whether the report has no others, and so is done with."""
        is_news = not set(zones) <= set(target.blinded(step.at_ms))
        lit = dict.fromkeys(zones, step.at_ms + step.setup.timing.light_gap_ms)
        step.put(target.changed(sunlit_until_ms={**target.sunlit_until_ms, **lit}))
        if len(zones) < len(self.zones_lit):
            return False
        step.kind, step.standing = "notice" if is_news else "sun", "nothing"
        step.say("hit.sun", target=target.name, zones=zones, seconds=step.setup.rules.sun_after_s)
        return True

    def _out_of_play(self, step: Step, target: Vehicle, shooter: Vehicle | None) -> None:
        if self.is_plain_light:
            return self._aiming(step, target)
        shell = self.shell or "ap"
        source = Source(shooter.model.calibre(shell) if shooter else self.calibre, shell, shooter)
        said = describe(step, target, self.zone, source)
        return nothing(step, said, line("nothing.phase", phase=step.state.phase))

    def _from_named(self, step: Step, target: Vehicle, shooter: Vehicle | None) -> None:
        if shooter is None:
            return self._ask_shooter(step, target, line("who.unknown_code", code=self.shooter_code))
        if not shooter.armed:
            return self._ask_shooter(step, target, line("refused.no_gun", vehicle=shooter.name))
        if self.doubt == "untimed":
            return self._resolve_round(
                step, target, shooter, pairing.round_of_late(step, self, shooter, within_ms=None)
            )
        if earlier := pairing.earlier_hit(step, shooter, self.counter):
            step.details["same_as"] = earlier
            step.mention(*step.state.keys_for(earlier))  # its id names a board
            shell = self.shell or "ap"
            said = describe(step, target, self.zone, Source(shooter.model.calibre(shell), shell, shooter))
            return nothing(step, said, line("nothing.same_shot"))
        # A gun's reflection on its own tank must not use up the hit on the enemy.
        hit_id = None if shooter.id == target.id else step.id
        if hit_id and self.shooter and self.code == "plain" and (shot := lasers.shot_for_named_dot(step, shooter)):
            return self._from_distant_shot(step, target, shot)
        return self._resolve_round(step, target, shooter, pairing.round_of_named(step, self, shooter, hit_id=hit_id))

    def _from_nameless(self, step: Step, target: Vehicle) -> None:
        plain_on = self.board if self.is_plain_light else None
        shots = [] if self.doubt == "untimed" else pairing.open_shots(step, target, plain_on=plain_on)
        if len(shots) == 1:
            return self._from_only_shot(step, target, shots[0])
        if shots:
            step.details["candidates"] = [shot.shooter.id for shot in shots]
            step.mention(*step.details["candidates"])
            return self._ask_shooter(step, target, line("who.several", shooters=[one.shooter.name for one in shots]))
        if self.is_plain_light:
            late = self.doubt != "untimed" and lasers.late_shot(step, target)
            return self._from_distant_shot(step, target, late) if late else self._aiming(step, target)
        if calibre := step.setup.rules.default_calibre:
            step.say("who.default")
            return self._resolve(step, target, Source(calibre, self.shell or "ap"))
        return self._ask_shooter(step, target, line("who.no_shot"))

    def _from_only_shot(self, step: Step, target: Vehicle, shot: Candidate[Vehicle]) -> None:
        step.vehicle(shot.shooter.id)
        rivals = list(others_lit(step, target, shot)) if self.is_plain_light else []
        step.mention(*(vehicle.id for vehicle, _ in rivals))
        if not self.allow and any(isinstance(light, Hit) and light.allow for _, light in rivals):
            return self._aiming(step, target)
        # Light on several vehicles leaves the shot open until the referee gives it to one.
        fired = pairing.round_of_shot(step, self, shot, hit_id=None if rivals and not self.allow else step.id)
        doubts = [line("foul.several_lit", others=[vehicle.name for vehicle, _ in rivals])] if rivals else []
        return self._resolve_round(step, target, shot.shooter, fired, *doubts)

    def _from_distant_shot(self, step: Step, target: Vehicle, shot: Candidate[Vehicle]) -> None:
        """Unless the referee has named the gun, the shot spends its own round until he allows the hit."""
        shooter, apart_s = step.vehicle(shot.shooter.id), abs(shot.placed.fact.at_ms - step.at_ms) / 1000
        step.details.update({"shot": shot.placed.fact.id, "apart_s": apart_s})
        doubts = [] if self.shooter else [line("foul.late_shot", shooter=shooter.name, after_s=round(apart_s, 1))]
        if self.shooter or self.allow:
            fired = pairing.round_of_shot(step, self, shot, hit_id=step.id)
            return self._resolve_round(step, target, shooter, fired, *doubts)
        shell = self.shell or shot.shot.shell or "ap"
        return self._resolve(step, target, Source(shooter.model.calibre(shell), shell, shooter, doubts))

    def _resolve_round(self, step: Step, target: Vehicle, shooter: Vehicle, fired: Round, *doubts: Line) -> None:
        if fired.shot_id:
            step.details["shot"] = fired.shot_id
        found = [*doubts, objection(shooter, fired)]
        if self.doubt != "untimed":
            found += [_too_soon(step, shooter, fired), _crowding(step, target.id, shooter)]
        source = Source(shooter.model.calibre(fired.shell), fired.shell, shooter, [one for one in found if one])
        self._resolve(step, target, source)

    def _resolve(self, step: Step, target: Vehicle, source: Source) -> None:
        if self.doubt or step.state.in_gap:
            source = source._replace(doubts=[line(f"foul.{self.doubt or 'gap'}"), *source.doubts])
        moving = bool(self.driving or target.moving) if self.moving is None else self.moving
        zones = self.zones_lit
        if blinded := blinded_zones(step, self, step.at_ms):
            zones = tuple(zone for zone in zones if zone not in blinded)
        resolve(step, self, target.id, source, moving=moving, zones=zones)

    def _ask_shooter(self, step: Step, target: Vehicle, reason: Line) -> None:
        said = describe(step, target, self.zone, UNKNOWN)
        if pointless := why_no_target(target, self, None):
            nothing(step, said, pointless)
        elif (self.doubt or step.state.in_gap) and not self.allow:
            ask(step, "allow", said, line(f"foul.{self.doubt or 'gap'}"))
        else:
            ask(step, "shooter", said, reason)

    def _aiming(self, step: Step, target: Vehicle) -> None:
        describe(step, target, self.zone, UNKNOWN)
        step.kind, step.standing = "aiming", "nothing"
        step.say("hit.aiming", target=target.name, zone=self.zone)


def _too_soon(step: Step, shooter: Vehicle, fired: Round) -> Line | None:
    reload_ms = shooter.reload_ms(step.setup.rules)
    if fired.since_last_ms is None or fired.since_last_ms >= reload_ms - step.setup.timing.reload_slack_ms:
        return None
    return line("foul.reload", shooter=shooter.name, after_s=fired.since_last_ms / 1000, reload_s=reload_ms / 1000)


def _crowding(step: Step, target_id: str, shooter: Vehicle) -> Line | None:
    """Counts the shooter among those engaging the target, if there is room for it."""
    if shooter.id == target_id or not step.setup.rules.reload_ms:
        return None
    target, most = step.state.vehicles[target_id], step.setup.rules.max_attackers
    others = [
        one
        for one in target.attackers
        if one[0] != shooter.id and step.at_ms - one[1] <= step.setup.timing.engagement_ms
    ]
    if len(others) >= most:
        return line("foul.crowded", target=target.name, most=most)
    step.state.vehicles[target_id] = target.changed(attackers=(*others, (shooter.id, step.at_ms)))
    return None

"""The games, by name, and the two ways to a set-up: from new input, and from storage."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, cast

from pydantic import PlainValidator, RootModel

from bridge.engine import match
from bridge.engine.facts import Event, Fact
from bridge.engine.ruleset import Ruleset
from bridge.errors import FromNewerRelease
from bridge.rulesets.brothers_in_arms.ruleset import BrothersInArms
from bridge.rulesets.common.book import folded_keys
from bridge.rulesets.common.setup import Setup
from bridge.rulesets.common.state import State
from bridge.rulesets.hit_count.ruleset import HitCount
from bridge.schema import Problem, fold, invalid, quote, restore, unknown

DEFAULT = BrothersInArms.name
RULESETS: dict[str, Ruleset] = {ruleset.name: ruleset for ruleset in (BrothersInArms(), HitCount())}

Match = match.Match[State]


def replay(setup: Setup, facts: Iterable[Fact] = ()) -> Match:
    ruleset = RULESETS[setup.ruleset]
    return match.Match(ruleset, cast(State, ruleset.state_type(setup=setup)), facts)


def _checked(data: Any) -> Any:
    name = fold(folded_keys(data).get("ruleset", DEFAULT)) if isinstance(data, dict) else DEFAULT
    if not isinstance(name, str) or name not in RULESETS:
        raise invalid([Problem(("ruleset",), unknown("ruleset", name, RULESETS))])
    return RULESETS[name].setup_type.model_validate(data)


class MatchFile(RootModel[Setup]):
    """New input. Its `root` is the set-up of the ruleset that it names: checked, and laid over today's book."""

    root: Annotated[Setup, PlainValidator(_checked)]


def default_setup() -> Setup:
    return MatchFile.model_validate({}).root


def stored_setup(data: Any) -> Setup:
    """From its `model_dump`. It is whole, so it meets neither today's book nor the checks on new input."""
    if not isinstance(name := isinstance(data, dict) and data.get("ruleset"), str) or name not in RULESETS:
        raise FromNewerRelease(f"the match is of the ruleset {quote(name)}, which is unknown here: upgrade tankbridge")
    return cast(Setup, restore(RULESETS[name].setup_type, data))


def stored_event(setup: Setup, fields: Mapping[str, Any]) -> Event:
    """From `dump_event`, for a match with this set-up."""
    return RULESETS[setup.ruleset].events.restore(fields)

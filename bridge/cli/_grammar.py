"""A referee's command in words, as `tankbridge do` and the console's command line take it.

    hit sherman turret --shooter tiger --moving

The fields that a command needs follow its name in order, and any field may be given as a flag. All of it is drawn from
the ruleset's table of commands, so a new command needs nothing here.
"""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal

from bridge.cli._answers import read_answer
from bridge.cli._errands import ERRANDS
from bridge.cli._fields import TRUTHS, Field, command_name, field_name, fields_of, with_ids
from bridge.engine.corrections import Amend
from bridge.engine.facts import Command
from bridge.errors import BadInput
from bridge.rulesets import RULESETS
from bridge.schema import fold, quote, unknown

ENTRY = Field("entry", "string", "Its id, as `tankbridge log` shows it.", required=True)
ANSWER = Field("answer", "string", "One of those that `tankbridge log --questions` offers.", required=True)
ANSWER_HELP = "Answers an open question."
FLAG = re.compile(r"--([^=]+)(?:=(.*))?", re.DOTALL)

# A vehicle that is added is given its id, not called by it.
_ADDS_A_VEHICLE = "add_vehicle"


def commands_of(game: str) -> Mapping[str, type[Command]]:
    if game not in RULESETS:
        raise BadInput(f"the match is of the ruleset {quote(game)}, which is unknown here: upgrade tankbridge")
    return RULESETS[game].events.commands


def summaries(game: str) -> dict[str, str]:
    """What each command does, by its name as it is typed."""
    described = {do: " ".join((inspect.getdoc(kind) or "").split()) for do, kind in commands_of(game).items()}
    described |= {"answer": ANSWER_HELP, "halt": "The emergency stop."}
    described |= {name: errand.about for name, errand in ERRANDS.items()}
    return {command_name(do): described[do] for do in sorted(described)}


def form_of(game: str, written: str) -> list[Field]:
    """A command's fields. Those that follow its name come first."""
    if (do := field_name(written)) == "answer":
        return [ENTRY, ANSWER]
    if do == "halt" or command_name(do) in ERRANDS:
        return []
    if do not in (commands := commands_of(game)):
        other = next((name for name in RULESETS if do in commands_of(name)), None)
        mistake = unknown("command", written, summaries(game))
        raise BadInput(f"{quote(written)} is a command of {other}, and this match is of {game}" if other else mistake)
    fields = dict(fields_of(commands[do]))
    if do == Amend.do:
        hint = "Any field of the entry is a flag too. This one is for a field that is also called `reason`."
        fields["set"] = Field("set", "object", hint)
    if "entry" in fields:
        fields["entry"] = ENTRY._replace(required=fields["entry"].required)
    # What is added is named first, though its class lists that last.
    return sorted(fields.values(), key=lambda one: (not one.required, f"add_{one.name}" != do))


def usage(game: str, written: str) -> str:
    if errand := ERRANDS.get(command_name(written)):
        return errand.usage
    form = form_of(game, written)
    needed = ["on|off" if one.type == "boolean" else one.name.upper() for one in form if one.required]
    more = ["--FIELD VALUE..."] if field_name(written) == Amend.do else []
    return " ".join([command_name(written), *needed, *more])


def stop_or_release(words: Sequence[str]) -> Literal["stop", "release"] | None:
    """Whether these words are about the emergency stop. No other word after `halt`, such as `now`, holds a stop up."""
    first, *rest = (part for word in words for part in re.split("[-=]", fold(word)))
    if first not in ("halt", "stop", "release"):  # the screens say STOP and Release
        return None
    return "release" if "release" in (first, *rest) or any(TRUTHS.get(word) is False for word in rest) else "stop"


def amendable_fields(game: str, entry: Mapping[str, Any]) -> dict[str, Field]:
    if not entry["event"]:
        return {}
    kind = RULESETS[game].events.kinds[entry["event"]["do"]]
    amendable = kind.amendable()
    return {name: one for name, one in fields_of(kind).items() if name in amendable or f"{name}_" in amendable}


def read_command(
    words: Sequence[str], state: Mapping[str, Any], entry_of: Callable[[str], Mapping[str, Any]]
) -> dict[str, Any]:
    """The command as the API takes it. `entry_of` fetches an entry of the match whose `state` is given."""
    game, do, rest = state["ruleset"], field_name(words[0]), words[1:]
    form = form_of(game, words[0])
    if do == Amend.do:
        return _read_amendment(rest, form, state, entry_of)
    fields = _read_fields(rest, form, usage(game, do))
    if do == "answer":
        changes = read_answer(fields["answer"], entry_of(fields["entry"]), state)
        return {"do": Amend.do, "entry": fields["entry"], "set": changes}
    return {"do": do} | (fields if do == _ADDS_A_VEHICLE else with_ids(fields, state))


def _read_amendment(
    words: Sequence[str], form: list[Field], state: Mapping[str, Any], entry_of: Callable[[str], Mapping[str, Any]]
) -> dict[str, Any]:
    shape = usage(state["ruleset"], Amend.do)
    if not words or FLAG.fullmatch(words[0]):
        raise BadInput(f"entry: is missing: write `{shape}`")
    entry = entry_of(words[0])
    if not (amendable := amendable_fields(state["ruleset"], entry)):
        raise BadInput(f"a {entry['kind']!r} entry has nothing to amend{': void it instead' if entry['event'] else ''}")
    own = {one.name: one for one in form} | {"set": Field("set", "object", parts=tuple(amendable.values()))}
    optional = [one._replace(required=False) for name, one in amendable.items() if name not in own]
    fields = _read_fields(words, [*own.values(), *optional], shape)
    changes = fields.pop("set", {}) | {name: fields.pop(name) for name in list(fields) if name not in own}
    if not changes:
        reason = " (--reason says why; to change the entry's own, write --set reason=TEXT)" * ("reason" in amendable)
        raise BadInput(f"say what to change: {', '.join(one.flag for one in optional)}{reason}")
    return {"do": Amend.do, **fields, "set": with_ids(changes, state)}


def _read_fields(words: Sequence[str], form: Sequence[Field], shape: str) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    bare = []
    for field, text in _flags(words, {one.name: one for one in form}):
        if field is None:
            bare.append(text)
        elif field.name not in fields:
            fields[field.name] = field.read(text)
        elif isinstance(before := fields[field.name], list | dict) and (more := field.read(text)) is not None:
            fields[field.name] = before + more if isinstance(before, list) else before | more
        else:
            raise BadInput(f"{field.flag} is given twice: keep one")
    waiting = [one for one in form if one.required and one.name not in fields]
    if len(bare) > len(waiting):
        raise BadInput(f"{quote(bare[len(waiting)])} is a word too many: write `{shape}`, with quotes around spaces")
    if missing := waiting[len(bare) :]:
        raise BadInput(*(f"{one.name}: is missing: write `{shape}`. {one.hint()}".strip() for one in missing))
    return fields | {field.name: field.read(text) for field, text in zip(waiting, bare, strict=True)}


def _flags(words: Sequence[str], known: Mapping[str, Field]) -> Iterator[tuple[Field | None, str]]:
    """Each flag's field and value, and each other word with None."""
    waiting = list(words)
    while waiting:
        if not (flag := FLAG.fullmatch(word := waiting.pop(0))):
            yield None, word
            continue
        name, text = field_name(flag[1]), flag[2]
        denied = known.get(name.removeprefix("no_")) if name not in known else None
        if denied and denied.type == "boolean" and text is None:
            yield denied, "no"
        elif name not in known:
            raise BadInput(unknown("flag", f"--{flag[1]}", [one.flag for one in known.values()]))
        elif text is not None:
            yield known[name], text
        elif known[name].type == "boolean" and not (waiting and fold(waiting[0]) in (*TRUTHS, "none")):
            yield known[name], "yes"
        elif waiting and not FLAG.fullmatch(waiting[0]):
            yield known[name], waiting.pop(0)
        else:
            raise BadInput(f"{known[name].flag} needs a value. {known[name].hint()}".strip())

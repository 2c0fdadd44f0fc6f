"""What a side may write down, as JSON or as a line of text such as `panzer move B2 C2`."""

import re
import shlex
from typing import Annotated, Any, ClassVar, Literal, get_args, get_origin

from pydantic import Field

from bridge.campaign.grid import Edge, Place
from bridge.errors import BadInput, explained
from bridge.schema import Name, Strict, fold, quote, unknown, validate

MAX_PATH = 200
Path = Annotated[tuple[Place, ...], Field(min_length=1, max_length=MAX_PATH)]


class _Order(Strict):
    # A unit holds one order in each slot: a second one replaces the first.
    slot: ClassVar[str]
    unit: Name


class Move(_Order):
    slot = "move"
    do: Literal["move"] = "move"
    path: Path


class Prepare(_Order):
    slot = "move"
    do: Literal["fortify", "ambush"]


class Recall(_Order):
    slot = "recall"
    do: Literal["recall"] = "recall"


class Assault(_Order):
    slot = "assault"
    do: Literal["assault"] = "assault"


class Withdraw(_Order):
    slot = "withdraw"
    do: Literal["withdraw"] = "withdraw"


class Fallback(_Order):
    slot = "fallback"
    do: Literal["fallback"] = "fallback"
    place: Place


class Reserve(_Order):
    slot = "reserve"
    do: Literal["reserve"] = "reserve"
    move: int
    edge: Edge
    squads: Annotated[tuple[Name, ...], Field(min_length=1, max_length=50)]


class Reorganise(_Order):
    slot = "reorganise"
    do: Literal["reorganise"] = "reorganise"
    squad: Name
    into: Name


class Merge(_Order):
    slot = "merge"
    do: Literal["merge"] = "merge"
    into: Name


class Support(_Order):
    """`unit` is the support's id."""

    slot = "support"
    do: Literal["support"] = "support"
    place: Place


class Strike(_Order):
    slot = "strike"
    do: Literal["attack", "bombard"]
    place: Place


class Exploit(_Order):
    slot = "exploit"
    do: Literal["exploit"] = "exploit"
    path: Path


class Cancel(_Order):
    slot = "cancel"
    do: Literal["cancel"] = "cancel"


Order = (
    Move | Prepare | Recall | Assault | Withdraw | Fallback | Reserve | Reorganise | Merge | Support | Strike | Exploit
) | Cancel
OrderBook = dict[tuple[str, str], Order]
VERBS: dict[str, type[Order]] = {
    verb: model for model in get_args(Order) for verb in get_args(model.model_fields["do"].annotation)
}


def write_in(book: OrderBook, order: Order) -> None:
    if isinstance(order, Cancel):
        for key in [key for key in book if key[0] == order.unit]:
            del book[key]
    elif isinstance(order, Reorganise):  # a force may reorganise several squads at once
        book[order.unit, f"{order.slot} {order.squad}"] = order
    else:
        book[order.unit, order.slot] = order


def parse_order(written: object) -> Order:
    data = _from_text(written) if isinstance(written, str) else written
    if not isinstance(data, dict):
        raise BadInput(f"an order is a line of text or an object, not {quote(written)}")
    verb = fold(data.get("do"))
    return validate(_model(verb), data | {"do": verb})


def order_text(order: Order) -> str:
    """The line that `parse_order` reads back as `order`."""
    parts = [order.unit, order.do]
    for name in _arguments(type(order)):
        value = getattr(order, name)
        parts += value if isinstance(value, tuple) else [str(value)]
    return " ".join(f'"{part}"' if " " in part else part for part in parts)


def _model(verb: object) -> type[Order]:
    if not isinstance(verb, str) or verb not in VERBS:
        raise BadInput(unknown("order", verb, VERBS))
    return VERBS[verb]


def _arguments(model: type[Order]) -> list[str]:
    return [name for name in model.model_fields if name not in ("unit", "do")]


def _from_text(text: str) -> dict[str, Any]:
    lexer = shlex.shlex(re.sub(r"[,;>]", " ", text), posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.escape = True, '"', ""
    try:
        tokens = list(lexer)
    except ValueError:
        raise BadInput(explained("a quotation mark is not closed: add the second one", "quotation")) from None
    # An id may have spaces in it, so everything before the verb is the unit.
    at = next((index for index, token in enumerate(tokens) if index and fold(token) in VERBS), 1)
    if len(tokens) <= at:
        raise BadInput(explained("write the unit, then what it does, such as: panzer move B2 C2", "order"))
    verb, rest = fold(tokens[at]), tokens[at + 1 :]
    data: dict[str, Any] = {"unit": " ".join(tokens[:at]), "do": verb}
    model = _model(verb)
    for name in _arguments(model):
        if rest and get_origin(model.model_fields[name].annotation) is tuple:
            data[name], rest = rest, []
        elif rest:
            data[name] = rest.pop(0)
    if rest:
        usage = " ".join(["UNIT", verb, *map(str.upper, _arguments(model))])
        spare = " ".join(rest)
        raise BadInput(explained(f"{quote(spare)} is left over: write {usage}", "left_over", rest=spare))
    return data

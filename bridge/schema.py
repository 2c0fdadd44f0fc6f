"""Validation that a person can act on: every mistake at once, with the nearest known name."""

import re
import unicodedata
from collections.abc import Callable, Iterable, KeysView, Mapping
from difflib import get_close_matches
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, NamedTuple, NotRequired, Required, Self, TypeVar, Union, cast, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails, InitErrorDetails, PydanticCustomError
from typing_extensions import TypedDict

from bridge.errors import BadInput, Explained, explained

Model = TypeVar("Model", bound=BaseModel)
MAX_LISTED = 20
MAX_QUOTED_CHARS = 60
MISSING = explained("is missing: add it", "missing")
# Finding the nearest name is slow, so a flood of unknown keys is cut short.
MAX_UNKNOWN_KEYS = 20
# Those of pydantic's errors that a form or a file can cause. Each has a text of that name in `mistake`.
WORDED_KINDS = (
    "greater_than", "greater_than_equal", "less_than", "less_than_equal", "int_from_float", "int_type",
    "string_too_long", "too_long", "int_parsing", "float_parsing", "float_type", "bool_parsing", "bool_type",
    "too_short", "finite_number", "int_parsing_size",
)  # fmt: skip
# Of Persian and the Indic scripts; of Catalan; of Japanese; of Tibetan; and Hebrew's two.
WORD_JOINERS = "\u200c\u200d\u00b7\u30fb\u0f0b\u05f3\u05f4"
_NONE_GIVEN: set[str] = set()


class Problem(NamedTuple):
    path: tuple[str | int, ...]
    text: str

    @property
    def key(self) -> str:
        return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in self.path).lstrip(".")

    def __str__(self) -> str:
        return f"{self.key}: {self.text}" if self.path else self.text

    def in_full(self) -> Explained:
        whole = explained(str(self), "other")
        whole.path = self.path
        if isinstance(self.text, Explained):
            whole.line = self.text.line
        return whole


def fold(value: Any) -> Any:
    """Names are compared without regard to letter case, surrounding spaces, or how an accent was typed."""
    if not isinstance(value, str):
        return value
    name = value.strip().lower()
    # In lower case, Turkish İ becomes an i with a second dot, which nobody types.
    return name if name.isascii() else unicodedata.normalize("NFC", name).replace("i\u0307", "i")


def with_folded_keys(value: Any) -> Any:
    """A deep copy of raw data, whose keys are as the paths of problems spell them."""
    if isinstance(value, dict):
        return {fold(key): with_folded_keys(item) for key, item in value.items()}
    return [with_folded_keys(item) for item in value] if isinstance(value, list | tuple) else value


def written_names(data: dict[str, Any], table: str, key: str) -> dict[int, str]:
    """For a `cross_check`: by index, the name under `key` in each entry of the raw list `table` that has one."""
    entries = with_folded_keys(given) if isinstance(given := data.get(table), list | tuple) else []
    names = {index: entry.get(key) for index, entry in enumerate(entries) if isinstance(entry, dict)}
    return {index: fold(name) for index, name in names.items() if isinstance(name, str)}


def slug(name: str, max_chars: int) -> str:
    """Only a-z, 0-9 and hyphens, so that it is safe in an address, a header or a file's name. It may be empty."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", plain))[:max_chars].rstrip("-")


def quote(value: object) -> str:
    text = repr(value)
    return text if len(text) <= MAX_QUOTED_CHARS else f"{text[:MAX_QUOTED_CHARS]}..."


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """The message for a `name` that is none of `known`."""
    choices = list(known)
    if nearest := get_close_matches(str(name)[:MAX_QUOTED_CHARS], choices, n=1):
        fix = f"did you mean {nearest[0]!r}?"
    elif choices:
        fix = f"use one of {', '.join(choices[:MAX_LISTED])}{', ...' if len(choices) > MAX_LISTED else ''}"
    else:
        fix = "there are none"
    text, offered = f"unknown {kind} {quote(name)}: {fix}", tuple(nearest or choices[:MAX_LISTED])
    return explained(text, "unknown", name=str(name)[:MAX_QUOTED_CHARS], choices=offered)


def is_name(text: str) -> bool:
    """A name ends up in MQTT topics and in URLs."""
    spelt = text if text.isascii() else text[0] + "".join("_" if _is_in_words(one) else one for one in text[1:])
    return bool(re.fullmatch(r"\w[\w .'-]{0,39}", spelt))


def _is_in_words(sign: str) -> bool:
    """What `\\w` leaves out, though words are spelt with it: vowel signs and accents, and the `WORD_JOINERS`."""
    return unicodedata.category(sign).startswith("M") or sign in WORD_JOINERS


def _usable_as_name(name: str) -> str:
    if not is_name(name):
        text = f"{quote(name)} cannot be an id: use 1 to 40 letters, digits, spaces, '-', '_', '.' or \"'\""
        raise ValueError(explained(text, "name"))
    return name


Folded = BeforeValidator(fold)
Name = Annotated[str, Folded, AfterValidator(_usable_as_name)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]


class Strict(BaseModel):
    """An immutable model whose keys may come in any letter case, and which refuses a key that it does not know."""

    # Deferred, so that a command pays at start-up only for the models that it uses.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def cross_check(cls, data: dict[str, Any]) -> Iterable[Problem]:
        """Mistakes between fields. It sees the raw data, so that they are listed along with those in the fields."""
        return ()

    @model_validator(mode="wrap")
    @classmethod
    def _list_every_mistake(cls, data: Any, validate_fields: Callable[[Any], Self]) -> Self:
        if not isinstance(data, dict):
            return validate_fields(data)
        known, found = _sort_keys(data, _keys(cls))
        found += cls.cross_check(known)
        if not found:
            return validate_fields(known)
        try:
            validate_fields(known)
        except ValidationError as error:
            # A misspelt key is one mistake, though the key that was meant is missing too.
            meant = [Problem((key,), MISSING) for key in _meant(found, _keys(cls))]
            found += [problem for problem in problems(error) if problem not in meant]
        raise invalid(found)


@cache
def _keys(model: type[BaseModel]) -> KeysView[str]:
    return dict.fromkeys(field.alias or name for name, field in model.model_fields.items()).keys()


def _sort_keys(data: dict[Any, Any], keys: KeysView[str]) -> tuple[dict[str, Any], list[Problem]]:
    if data.keys() <= keys:
        return data, []
    known: dict[str, Any] = {}
    found: list[Problem] = []
    for written, value in data.items():
        key = fold(written)
        if key not in keys:
            if len(found) < MAX_UNKNOWN_KEYS:
                found.append(Problem((str(key)[:MAX_QUOTED_CHARS],), unknown("key", key, keys)))
        elif key in known:
            found.append(Problem((key,), explained("is given twice, in different letter case: keep one", "file.twice")))
        else:
            known[key] = value
    return known, found


def _meant(found: list[Problem], keys: KeysView[str]) -> list[str]:
    written = [str(problem.path[0]) for problem in found if problem.path and problem.path[0] not in keys]
    return [nearest for key in written for nearest in get_close_matches(key, keys, n=1)]


def invalid(found: Iterable[Problem]) -> ValidationError:
    """For a validator to raise, so that each of several problems keeps its own place."""
    details = [
        InitErrorDetails(type=PydanticCustomError("explained", "{text}", {"text": text}), loc=path, input=None)
        for path, text in found
    ]
    return ValidationError.from_exception_data("input", details)


def problems(error: ValidationError) -> list[Problem]:
    """One for each cause."""
    details = error.errors(include_url=False)
    # pydantic leaves a bad item out of its list, and then finds the list too short.
    around_a_mistake = {one["loc"][:length] for one in details for length in range(len(one["loc"]))}
    causes = [one for one in details if not (one["type"] == "too_short" and one["loc"] in around_a_mistake)]
    return [Problem(tuple(part for part in one["loc"] if part != "[key]"), _explain(one)) for one in causes]


def validate(model: type[Model], data: object) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise BadInput(*(problem.in_full() for problem in problems(error))) from None


def _explain(error: ErrorDetails) -> str:
    kind, given, context = error["type"], error["input"], error.get("ctx", {})
    if kind == "explained":
        return cast(str, context["text"])
    if kind == "value_error":
        cause = context["error"]
        return next((text for text in cause.args if isinstance(text, Explained)), str(cause))
    if kind == "missing":
        return MISSING
    if kind in ("literal_error", "enum") and (choices := re.findall(r"'([^']*)'", context["expected"])):
        return unknown("value", given, choices)
    if isinstance(given, str) and re.fullmatch(r"\s*-?\d+,\d+\s*", given):
        text = f"{quote(given)} has a decimal comma: write {given.strip().replace(',', '.')}, without quotes"
        return explained(text, "file.comma")
    if kind in ("tuple_type", "list_type"):
        if isinstance(given, dict):
            text = "should be a list, not one table: in a file, head each with [[double brackets]]"
            return explained(text, "file.tables")
        return explained(f"should be a list, in square brackets, not {quote(given)}", "file.list")
    if kind == "too_short" and not given:
        return explained(f"is empty: add at least {context['min_length']}", "missing")
    if kind == "string_type":
        return explained(f"should be text, in quotes, not {quote(given)}", "file.text")
    if kind in ("model_type", "dict_type"):
        return explained(f"should be a table of keys and values, not {quote(given)}", "file.table")
    text = f"{re.sub(r'^(Input|String|Value|Tuple|List|Dictionary) ', '', error['msg'])}, not {quote(given)}"
    return explained(text, kind, **context) if kind in WORDED_KINDS else text


def restore(model: type[Model], data: object) -> Model:
    """Stored data, read by its types alone. Limits and other checks are for new input, and may tighten later."""
    try:
        restored: Model = _reader(model).validate_python(data)
    except ValidationError as error:
        raise BadInput(*map(str, problems(error))) from None
    return restored


def construct(model: type[Model], /, **fields: Any) -> Model:
    """From values that are already checked."""
    # Pydantic's note of which fields were given is most of a small model's memory, so all share one empty note.
    return model.model_construct(_NONE_GIVEN, **(_plain_defaults(model) | fields))


@cache
def _plain_defaults(model: type[BaseModel]) -> dict[str, object]:
    """Pydantic would take longer to copy these than over all the rest."""
    defaults = {name: field.default for name, field in model.model_fields.items()}
    return {name: value for name, value in defaults.items() if value is None or isinstance(value, int | str)}


@cache
def _reader(model: type[BaseModel]) -> TypeAdapter[Any]:
    return TypeAdapter(_bare_type(model))


def _bare_type(kind: Any) -> Any:
    """`kind` without its validators and limits."""
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        fields = {
            field.alias or name: (Required if field.is_required() else NotRequired)[_bare_type(field.annotation)]
            for name, field in kind.model_fields.items()
        }
        table = TypedDict(kind.__name__, fields)  # type: ignore[misc]
        return Annotated[table, AfterValidator(lambda values: construct(kind, **values))]
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _bare_type(parts[0])
    if origin in (Union, UnionType):
        return reduce(or_, map(_bare_type, parts))
    return origin[tuple(map(_bare_type, parts))] if origin in (tuple, list, dict, Mapping) else kind

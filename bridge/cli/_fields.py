"""A command's fields as they are typed, read from the JSON Schema that the API publishes for it."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel

from bridge.errors import BadInput
from bridge.schema import fold, quote

TRUTHS = dict.fromkeys(("yes", "on", "true", "sì", "si"), True) | dict.fromkeys(("no", "off", "false"), False)
NOTHING = "none"
# The fields in which a vehicle may be called by its name, since no screen shows its id.
NAMING_VEHICLES = ("vehicle", "target", "shooter", "into", "units", "guns", "side")
PLACEHOLDERS = {"integer": "N", "number": "N", "boolean": "yes|no"}


class Field(NamedTuple):
    name: str
    type: str  # as JSON Schema calls it
    description: str = ""
    required: bool = False
    nullable: bool = False
    choices: tuple[str, ...] = ()
    limits: tuple[float | None, float | None] = (None, None)
    default: object = None
    item: "Field | None" = None  # of a list, or of a table whose keys are free
    parts: tuple["Field", ...] = ()  # of a table whose keys are fixed

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')}"

    @property
    def placeholder(self) -> str:
        if self.type == "array" and self.item:
            return self.item.placeholder if self.item.parts else f"{self.item.placeholder},..."
        return "KEY=VALUE,..." if self.type == "object" else PLACEHOLDERS.get(self.type, self.name.upper())

    def hint(self) -> str:
        """Its description, and what it takes."""
        inner, (least, most) = (self.item if self.type == "array" and self.item else self), self.limits
        notes = [
            self.description,
            inner.choices and f"{'Keys' if inner.type == 'object' else 'One of'}: {', '.join(inner.choices)}.",
            inner.parts and f"Keys: {', '.join(part.name for part in inner.parts)}.",
            inner.parts and inner is not self and "Give the flag once for each.",
            least is not None and most is not None and f"From {least:g} to {most:g}.",
            self.required and self.nullable and f"It may be `{NOTHING}`.",
            self.default and f"[default: {self.spell(self.default)}]",
        ]
        return " ".join(note for note in notes if isinstance(note, str) and note)

    def read(self, text: str) -> Any:
        """What is not of the field's type stays text, for the API to say what is wrong with it."""
        word = fold(text)
        if word == NOTHING and self.nullable:
            return None
        if self.type == "boolean":
            if word not in TRUTHS:
                raise BadInput(f"{self.name}: should be yes or no, not {quote(text)}")
            return TRUTHS[word]
        if self.type in ("integer", "number") and re.fullmatch(r"[+-]?([0-9]{1,15}|[0-9]{0,15}\.[0-9]+)", word):
            return float(word) if "." in word else int(word)
        if self.type == "array" and self.item:
            if word == NOTHING:
                return []
            is_one_table = self.item.parts and "=" in text
            return [self.item.read(one.strip()) for one in ([text] if is_one_table else text.split(",")) if one.strip()]
        return self._read_table(text) if self.type == "object" else text

    def spell(self, value: object) -> str:
        """As it would be typed."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, dict):
            return ",".join(f"{key}={self.spell(one)}" for key, one in value.items())
        if isinstance(value, list):
            return ",".join(map(self.spell, value)) or NOTHING
        return NOTHING if value is None else str(value)

    def _read_table(self, text: str) -> dict[str, Any]:
        if self.parts and "=" not in text:
            return {self.parts[0].name: self.parts[0].read(text)}
        table, parts = {}, {part.name: part for part in self.parts}
        # A comma that no key follows is part of a value.
        for piece in () if fold(text) == NOTHING else re.split(r",(?=[^,=]+=)", text):
            key, equals, value = piece.partition("=")
            if not equals:
                raise BadInput(f"{self.name}: write KEY=VALUE, not {quote(piece)}")
            key = field_name(key) if self.parts or self.choices else key.strip()
            field = parts.get(key, self.item)
            table[key] = field.read(value.strip()) if field else value
        return table


def field_name(written: str) -> str:
    return str(fold(written)).replace("-", "_")


def command_name(written: str) -> str:
    """As help spells it."""
    return field_name(written).replace("_", "-")


def with_ids(fields: Mapping[str, Any], state: Mapping[str, Any]) -> dict[str, Any]:
    """With each vehicle's id in place of its name."""
    vehicles = state["vehicles"]
    ids = {fold(one["name"]): key for key, one in vehicles.items()} | {key: key for key in vehicles}

    def called(value: Any) -> Any:
        return list(map(called, value)) if isinstance(value, list) else ids.get(fold(value), value)

    naming = NAMING_VEHICLES if state["free_for_all"] else set(NAMING_VEHICLES) - {"side"}
    return {name: called(value) if name in naming else value for name, value in fields.items()}


@cache
def fields_of(kind: type[BaseModel]) -> dict[str, Field]:
    schema = kind.model_json_schema()
    return {field.name: field for field in _field("", schema, schema.get("$defs", {})).parts}


def _field(name: str, schema: Mapping[str, Any], definitions: Mapping[str, Any], *, required: bool = False) -> Field:
    shapes = schema.get("anyOf", [schema])
    shape = definitions[shapes[0]["$ref"].rpartition("/")[2]] if "$ref" in shapes[0] else shapes[0]
    item = shape.get("items") or next(iter(shape.get("prefixItems", ())), None) or shape.get("additionalProperties")
    parts, needed = shape.get("properties", {}), shape.get("required", ())
    return Field(
        name=name,
        type=shape.get("type", "string"),
        description=schema.get("description", ""),
        required=required,
        nullable={"type": "null"} in shapes,
        choices=tuple(shape.get("propertyNames", shape).get("enum", ())),
        limits=(shape.get("minimum"), shape.get("maximum")),
        default=schema.get("default"),
        item=_field(name, item, definitions) if isinstance(item, dict) else None,
        parts=tuple(_field(key, part, definitions, required=key in needed) for key, part in parts.items()),
    )

"""The OpenAPI file and the JSON Schemas, made from the models: `python -m bridge.web.specs FOLDER`."""

import json
import re
import sys
from functools import reduce
from inspect import getdoc
from operator import or_
from pathlib import Path
from typing import Annotated, Any, NotRequired

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from bridge.engine.events import MAX_ID_CHARS
from bridge.engine.facts import Command
from bridge.i18n import languages
from bridge.rulesets import RULESETS, MatchFile
from bridge.rulesets.common.setup import VehicleSpec
from bridge.web.api import Route
from bridge.web.http import Mistake
from bridge.web.routes import ROUTES
from bridge.wire.messages import UPLINK, Ack, BoardState, Table

Json = dict[str, Any]

Setup: Any = reduce(or_, (ruleset.setup_type for ruleset in RULESETS.values()))
COMMANDS = list(dict.fromkeys(kind for ruleset in RULESETS.values() for kind in ruleset.events.commands.values()))
DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
REFERENCE = "#/components/schemas/{model}"
REFUSALS = {
    "401": "The token is missing or wrong.",
    "403": "`Host` or `Origin` is not this server's.",
    "409": "A rule refuses it.",
    "413": "The request is too large.",
    "422": "The request is malformed, or names something unknown.",
    "503": "Too many are reading, or the disk cannot be written. `Retry-After` says when to ask again.",
}
POST_ONLY = ("409", "413")


class Error(TypedDict):
    error: str
    mistakes: NotRequired[list[Mistake]]


def documents() -> dict[str, str]:
    """Each file's text, by its name."""
    downlink: TypeAdapter[Any] = TypeAdapter(Annotated[Ack | BoardState | Table, Field(discriminator="type")])
    found = {
        "openapi.json": _openapi(),
        "match.schema.json": DIALECT | _as_written(TypeAdapter(Setup).json_schema()),
        "uplink.schema.json": DIALECT | UPLINK.json_schema(),
        "downlink.schema.json": DIALECT | downlink.json_schema(),
    }
    return {name: json.dumps(_untitled(one), indent=1, ensure_ascii=False) + "\n" for name, one in found.items()}


def _openapi() -> Json:
    used = [Setup if kind is MatchFile else kind for route in ROUTES for kind in (route.reply, route.body, route.query)]
    kinds: list[Any] = [kind for kind in dict.fromkeys([Error, *COMMANDS, *used]) if _is_model(kind)]
    by_kind, shared = TypeAdapter.json_schemas(
        [(kind, "validation", TypeAdapter(kind)) for kind in kinds], ref_template=REFERENCE
    )
    schemas, components = {kind: schema for (kind, _), schema in by_kind.items()}, shared["$defs"]
    for kind in COMMANDS:
        command = components[_name(schemas[kind])]
        common = {"do": {"const": kind.do}, "id": {"type": "string", "minLength": 1, "maxLength": MAX_ID_CHARS}}
        command.update(properties=common | command["properties"], required=["do", *command.get("required", ())])
    components["Command"] = {"anyOf": [schemas[kind] for kind in sorted(COMMANDS, key=lambda kind: kind.do)]}
    schemas[MatchFile] = schemas[Setup]
    schemas[Command] = {"$ref": REFERENCE.format(model="Command")}
    paths: dict[str, Json] = {}
    for route in ROUTES:
        path = re.sub(r"\{(\w+):[^/]*\}", r"{\1}", route.path)
        paths.setdefault(path, {})[route.method.lower()] = _operation(route, path, schemas, components)
    return {
        "openapi": "3.1.0",
        "info": {"title": "tankbridge", "version": "1"},
        "paths": paths,
        "components": {
            "schemas": _as_written({"$defs": components})["$defs"],
            "responses": {code: _answer(text, schemas[Error]) for code, text in REFUSALS.items()},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, path: str, schemas: dict[Any, Json], components: Json) -> Json:
    query = components[_name(schemas[route.query])] if route.query else {}
    parameters = [
        *({"name": name, "in": "path", "required": True, "schema": {"type": "string"}} for name in _variables(path)),
        *(
            {"name": name, "in": "query", "required": name in query.get("required", ()), "schema": schema}
            for name, schema in query.get("properties", {}).items()
        ),
        {"name": "lang", "in": "query", "schema": {"enum": list(languages())}},
    ]
    refusals = [code for code in REFUSALS if route.method == "POST" or code not in POST_ONLY]
    operation: Json = {
        "description": getdoc(route.handler) or "",
        "security": [{"token": []}] if route.access == "referee" else [{}, {"token": []}],
        "parameters": parameters,
        "responses": {"200": _answer("Done.", schemas.get(route.reply, route.reply))}
        | {code: {"$ref": f"#/components/responses/{code}"} for code in refusals},
    }
    if route.body:
        operation["requestBody"] = {"required": True, "content": _content(schemas.get(route.body, route.body))}
    return operation


def _as_written(schema: Json) -> Json:
    """The book fills in a match file's tables before they are validated, so the file may leave any key of them out."""
    for name in TypeAdapter(Setup).json_schema()["$defs"].keys() & schema["$defs"].keys():
        table = schema["$defs"][name]
        if name.endswith(VehicleSpec.__name__):
            table["required"].remove("side")  # a free-for-all fills it in
        elif not name.endswith(("Setup", "Objective")):
            table.pop("required", None)
    return schema


def _untitled(schema: Any) -> Any:
    """Without the titles that pydantic makes of names, which say nothing new."""
    if isinstance(schema, list):
        return [_untitled(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    keeps_title = "version" in schema or not isinstance(schema.get("title"), str)
    return {key: _untitled(value) for key, value in schema.items() if key != "title" or keeps_title}


def _is_model(kind: object) -> bool:
    return not (kind is None or kind is Command or isinstance(kind, str))


def _variables(path: str) -> list[str]:
    return re.findall(r"\{(\w+)\}", path)


def _name(reference: Json) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def _content(schema_or_media_type: Json | str) -> Json:
    if isinstance(schema_or_media_type, str):
        return {schema_or_media_type: {}}
    return {"application/json": {"schema": schema_or_media_type}}


def _answer(description: str, schema_or_media_type: Json | str) -> Json:
    return {"description": description, "content": _content(schema_or_media_type)}


if __name__ == "__main__":
    for file_name, text in documents().items():
        Path(sys.argv[1], file_name).write_text(text, "utf-8", newline="\n")

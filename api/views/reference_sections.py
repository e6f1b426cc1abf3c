"""The OpenAPI document as the sections of the reference page."""

import json
import re
from dataclasses import dataclass
from functools import cache

from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import mark_safe

from api.views.openapi import (
    CAMPAIGN_PATH,
    SCHEMA_REFERENCE_PREFIX,
    JsonObject,
    get_openapi_document,
)

MAX_LISTED_VALUE_COUNT = 16
LIMIT_FORMATS = {"minimum": "≥ {}", "maximum": "≤ {}", "maxLength": "≤ {} characters"}


@dataclass(frozen=True)
class FieldRow:
    name: str
    type_html: str
    is_required: bool
    description: str


@dataclass(frozen=True)
class Entry:
    anchor: str
    name: str
    summary: str = ""
    description: str = ""
    fields: tuple[FieldRow, ...] = ()
    # That of the response, or of an enumeration.
    type_html: str = ""


@cache
def get_reference_sections() -> dict[str, list[Entry]]:
    document = get_openapi_document()
    paths, schemas = document["paths"], document["components"]["schemas"]
    return {
        "reads": [_build_read(path, item["get"]) for path, item in paths.items() if "get" in item],
        "commands": [_build_command(item["post"]) for item in paths.values() if "post" in item],
        "events": [_build_event(variant, schemas) for variant in schemas["Event"]["oneOf"]],
        "schemas": [_build_schema(name, schemas[name]) for name in sorted(schemas)],
    }


def _build_read(path: str, operation: JsonObject) -> Entry:
    fields = tuple(
        _build_row(item["name"], item["schema"], is_required=item["required"])
        for item in operation["parameters"]
        if item["in"] != "path"
    )
    [content] = operation["responses"]["200"]["content"].values()
    return Entry(
        anchor=operation["operationId"],
        name=f"GET {path.removeprefix(CAMPAIGN_PATH)}",
        summary=_format_description(operation["description"]),
        fields=fields,
        type_html=_format_type(content["schema"]),
    )


def _build_command(operation: JsonObject) -> Entry:
    name = operation["operationId"]
    fields = _build_rows(operation["requestBody"]["content"]["application/json"]["schema"])
    return Entry(f"command-{name}", name, operation["summary"], operation["description"], fields)


def _build_event(variant: JsonObject, schemas: JsonObject) -> Entry:
    kind = variant["properties"]["kind"]["const"]
    params_name = variant["properties"]["params"]["$ref"].removeprefix(SCHEMA_REFERENCE_PREFIX)
    fields = _build_rows(schemas[params_name])
    return Entry(f"event-{kind}", kind, ", ".join(row.name for row in fields), fields=fields)


def _build_schema(name: str, schema: JsonObject) -> Entry:
    return Entry(
        anchor=f"schema-{name}",
        name=name,
        description=schema.get("description", ""),
        fields=_build_rows(schema),
        type_html=_format_type(schema) if "enum" in schema else "",
    )


def _build_rows(schema: JsonObject) -> tuple[FieldRow, ...]:
    rows = (
        _build_row(name, field_schema, is_required=name in schema.get("required", ()))
        for name, field_schema in schema.get("properties", {}).items()
    )
    return tuple(sorted(rows, key=lambda row: not row.is_required))


def _build_row(name: str, schema: JsonObject, *, is_required: bool) -> FieldRow:
    limits = [text.format(schema[key]) for key, text in LIMIT_FORMATS.items() if key in schema]
    description = f"{schema.get('description', '')} {', '.join(limits)}".strip()
    return FieldRow(name, _format_type(schema), is_required, _format_description(description))


def _format_description(text: str) -> str:
    """Render the code spans of a Markdown `text`."""
    return mark_safe(re.sub(r"`(.+?)`", r"<code>\1</code>", escape(text)))


def _format_type(schema: JsonObject) -> str:
    if "$ref" in schema:
        name = schema["$ref"].removeprefix(SCHEMA_REFERENCE_PREFIX)
        return format_html('<a href="#schema-{0}">{0}</a>', name)
    values = [schema["const"]] if "const" in schema else schema.get("enum", ())
    if 0 < len(values) <= MAX_LISTED_VALUE_COUNT:
        return _join_alternatives([json.dumps(value) for value in values])
    if "anyOf" in schema:
        return _join_alternatives([_format_type(item) for item in schema["anyOf"]])
    if "items" in schema:
        return format_html("array of {}", _format_type(schema["items"]))
    json_type = schema.get("type", "any")
    return _join_alternatives(json_type if isinstance(json_type, list) else [json_type])


def _join_alternatives(alternatives: list[str]) -> str:
    return format_html_join(" | ", "{}", [(item,) for item in alternatives])

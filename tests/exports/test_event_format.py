"""Compares the event schema derived from the declarations with that of release 0.1.0."""

import json
from pathlib import Path

from exports.format import build_json_schema
from exports.format.events import SUBJECT_FIELD_BY_KIND

# Extracted from the schema that release 0.1.0 published. Never regenerate it.
RELEASED = json.loads(Path(__file__).with_name("format-1-events.json").read_text(encoding="utf-8"))
DEFINITIONS = build_json_schema()["$defs"]


def normalize_schema(schema):
    """Inline references, and remove what does not affect validation: labels and ordering."""
    if "$ref" in schema:
        return normalize_schema(DEFINITIONS[schema["$ref"].rpartition("/")[2]])
    normalized = {}
    for keyword, value in schema.items():
        match keyword:
            case "title" | "description":
                pass
            case "properties":
                normalized[keyword] = {key: normalize_schema(item) for key, item in value.items()}
            case "items":
                normalized[keyword] = normalize_schema(value)
            case "prefixItems" | "anyOf":
                normalized[keyword] = [normalize_schema(item) for item in value]
            case "enum" | "required":
                normalized[keyword] = sorted(value)
            case _:
                normalized[keyword] = value
    return normalized


def test_event_kinds_of_format_1_require_no_new_params():
    required_params = DEFINITIONS["EventRecord"]["x-required-params"]

    for kind, released_keys in RELEASED["required_params"].items():
        assert set(required_params[kind].split()) <= set(released_keys), kind


def test_event_params_of_format_1_keep_their_types():
    param_schemas = DEFINITIONS["EventParams"]["properties"]

    for key, released_schema in RELEASED["param_types"].items():
        assert normalize_schema(param_schemas[key]) == normalize_schema(released_schema), key


def test_event_kinds_of_format_1_keep_their_subject_fields():
    released_kinds = SUBJECT_FIELD_BY_KIND.keys() & RELEASED["required_params"].keys()

    assert {kind: SUBJECT_FIELD_BY_KIND[kind] for kind in released_kinds} == {
        "scene.opened": "scene",
        "character.arrived": "character",
    }

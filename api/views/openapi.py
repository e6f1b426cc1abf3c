"""The OpenAPI document: django-ninja's, with what the commands and event types declare."""

import json
import re
from functools import cache
from http import HTTPStatus
from typing import Any, cast

from django.urls import reverse
from django.utils import translation
from pydantic import TypeAdapter

from api.commands.availability import list_available_commands
from api.commands.schemas import build_form_schema
from api.paths import EVENT_STREAM_PATH
from api.problems import PROBLEM_MEDIA_TYPE, Problem
from api.streaming import EVENT_STREAM_MEDIA_TYPE
from api.views.endpoints import api
from campaigns.commands import COMMANDS
from campaigns.event_types import EVENT_TYPES

type JsonObject = dict[str, Any]

SCHEMA_REFERENCE_PREFIX = "#/components/schemas/"
# Pydantic's name for the schema of `Listing[Scene]` is `Listing_Scene_`.
LISTING_NAME_PATTERN = re.compile(r"\bListing_([A-Za-z]+)_")
CAMPAIGN_PATH = "/campaigns/{campaign}"
READ_ERROR_STATUSES = (400, 401, 404, 422, 429, 503)
COMMAND_ERROR_STATUSES = (*READ_ERROR_STATUSES, 403, 409, 413)
RETRY_STATUSES = (429, 503)


@cache
def get_openapi_document() -> JsonObject:
    """Built on first use. It is in English, whatever the request's language."""
    with translation.override("en"):
        # The round trip copies the document, and turns its status codes into strings.
        text = json.dumps(api.get_openapi_schema(path_prefix=""))
        document: JsonObject = json.loads(LISTING_NAME_PATTERN.sub(r"\1Listing", text))
        paths = document["paths"]
        command_template = paths.pop(CAMPAIGN_PATH + "/commands/{command}")["post"]
        for path_item in paths.values():
            path_item["get"]["tags"] = ["reads"]
            path_item["get"]["responses"] |= _build_error_references(READ_ERROR_STATUSES)
        for name in list_available_commands():
            operation = _build_command_operation(name, command_template)
            paths[f"{CAMPAIGN_PATH}/commands/{name}"] = {"post": operation}
    stream_response = paths[CAMPAIGN_PATH + EVENT_STREAM_PATH]["get"]["responses"]["200"]
    stream_response["content"] = {EVENT_STREAM_MEDIA_TYPE: {"schema": {"type": "string"}}}
    document["servers"] = [{"url": reverse("api_reference").removesuffix("/")}]
    _add_problems(document["components"])
    _add_event_params(document["components"]["schemas"])
    return document


def _build_command_operation(name: str, template: JsonObject) -> JsonObject:
    command = COMMANDS[name]
    schema = build_form_schema(command.form)
    return template | {
        "operationId": name,
        "summary": command.action.__name__.replace("_", " ").capitalize(),
        "description": f"Roles: {', '.join(command.by)}.",
        "tags": [name.partition(".")[0]],
        "parameters": [item for item in template["parameters"] if item["name"] != "command"],
        "requestBody": {
            "required": bool(schema["required"]),
            "content": {"application/json": {"schema": schema}},
        },
        "responses": template["responses"] | _build_error_references(COMMAND_ERROR_STATUSES),
    }


def _build_error_references(statuses: tuple[int, ...]) -> JsonObject:
    return {
        str(status): {"$ref": f"#/components/responses/{status}"} for status in sorted(statuses)
    }


def _add_problems(components: JsonObject) -> None:
    schema = Problem.model_json_schema(ref_template=SCHEMA_REFERENCE_PREFIX + "{model}")
    components["schemas"] |= schema.pop("$defs") | {"Problem": schema}
    content = {PROBLEM_MEDIA_TYPE: {"schema": {"$ref": SCHEMA_REFERENCE_PREFIX + "Problem"}}}
    components["responses"] = {
        str(status): {"description": HTTPStatus(status).phrase, "content": content}
        for status in COMMAND_ERROR_STATUSES
    }
    retry_header = {"description": "Seconds.", "required": True, "schema": {"type": "integer"}}
    for status in RETRY_STATUSES:
        components["responses"][str(status)]["headers"] = {"Retry-After": retry_header}


def _add_event_params(schemas: JsonObject) -> None:
    """Add the params of each event type, under names that cannot collide with a resource's."""
    adapters: list[Any] = [
        (kind, "validation", TypeAdapter(cast(Any, EVENT_TYPES[kind].params_schema)))
        for kind in sorted(EVENT_TYPES)
    ]
    references, definitions = TypeAdapter.json_schemas(
        adapters, ref_template=SCHEMA_REFERENCE_PREFIX + "Event.{model}"
    )
    schemas |= {f"Event.{name}": schema for name, schema in definitions["$defs"].items()}
    schemas["Event"]["oneOf"] = [
        {"properties": {"kind": {"const": kind}, "params": reference}}
        for (kind, _mode), reference in references.items()
    ]

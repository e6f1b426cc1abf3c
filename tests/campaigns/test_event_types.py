import pytest
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import strip_tags
from pydantic import TypeAdapter

from campaigns.event_types import EVENT_TYPES, EventFlag, list_event_kinds
from campaigns.models import Event

UID = "a" * 10
SAMPLE_BY_JSON_TYPE = {"string": UID, "integer": 1, "boolean": True}


def build_sample(schema, definitions):
    """Build a value that matches `schema`, with only the required keys of each object."""
    match schema:
        case {"$ref": reference}:
            return build_sample(definitions[reference.rpartition("/")[2]], definitions)
        case {"enum": [value, *_]}:
            return value
        case {"anyOf": [option, *_]}:
            return build_sample(option, definitions)
        case {"prefixItems": items}:
            return [build_sample(item, definitions) for item in items]
        case {"items": item}:
            return [build_sample(item, definitions)]
        case {"properties": properties}:
            return {
                key: build_sample(properties[key], definitions)
                for key in schema.get("required", ())
            }
    return SAMPLE_BY_JSON_TYPE[schema["type"]]


@pytest.mark.parametrize("kind", EVENT_TYPES)
def test_event_template_renders_with_required_params(kind):
    schema = TypeAdapter(EVENT_TYPES[kind].params_schema).json_schema()
    template_context = {
        **dict.fromkeys(("uid", "campaign", "scene", "resolution", "character"), UID),
        "params": build_sample(schema, schema.get("$defs")),
        "author": "Greta",
        "text": "Dusk.",
        "at": timezone.now(),
    }

    assert strip_tags(render_to_string(EVENT_TYPES[kind].template, template_context)).strip()


def test_list_event_kinds_requires_all_flags():
    kinds = list_event_kinds(EventFlag.POST | EventFlag.STORY)

    assert sorted(kinds) == ["post.character", "post.narration"]


def test_command_without_event_stores_anonymous_receipt(campaign):
    campaign.english.run_command("safety.pause", command_id="a" * 20)

    receipt = Event.objects.get(command="a" * 20)
    assert (receipt.kind, receipt.audience, receipt.seat, receipt.params) == (
        "safety.pause",
        "",
        None,
        {},
    )

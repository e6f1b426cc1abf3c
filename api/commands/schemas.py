"""Generates the JSON Schema of a command from its form."""

from typing import Any

from django import forms

from api.commands.fields import get_form_fields, get_scalar_type, is_list_field, list_choice_values
from campaigns.fields import EditBaseField, UidField, UidListField, VersionTokenField

JSON_TYPES = {bool: "boolean", int: "integer", str: "string"}
KEYWORDS_BY_ATTRIBUTE = {"max_length": "maxLength", "min_value": "minimum", "max_value": "maximum"}
DESCRIPTIONS_BY_FIELD_CLASS: dict[type[forms.Field], str] = {
    UidField: "A uid.",
    UidListField: "A list of uids.",
    VersionTokenField: "A version token, from a read or from a 409 response.",
    EditBaseField: "Opaque. Send it only as part of an undo.",
    forms.FileField: "A file, encoded in Base64.",
    forms.DateTimeField: "A date and time, in ISO 8601.",
    forms.JSONField: "A JSON document, as a string.",
}
# For fields that a page fills in by itself, which therefore have no label.
DESCRIPTIONS_BY_FIELD_NAME = {
    "ask": "If true, a command that would disclose a secret answers 409 instead.",
    "by": "The uid of the character who bets or, for a GM, of an obstacle's contribution.",
    "reply_to": "The uid of the post that this one answers.",
    "seats": "The uids of seats.",
    "sheet": "The uid of the character whose sheet holds `truth`.",
    "side": "0 is the side of `left_outcome`, and 1 that of `right_outcome`.",
    "to": "The uids of the seats that receive a whisper.",
}


def build_form_schema(form_class: type[forms.Form]) -> dict[str, Any]:
    fields = get_form_fields(form_class)
    return {
        "type": "object",
        "properties": {name: _build_field_schema(name, field) for name, field in fields.items()},
        "required": [name for name, field in fields.items() if field.required],
        # A constructor may add fields that depend on the submitted names.
        "additionalProperties": form_class.__init__ is not forms.Form.__init__,
    }


def _build_field_schema(name: str, field: forms.Field) -> dict[str, Any]:
    schema = _build_scalar_schema(field)
    if is_list_field(field):
        schema = {"type": "array", "items": schema}
    if not field.required:
        schema["type"] = [schema["type"], "null"]
        if "enum" in schema:
            schema["enum"] += [""] if get_scalar_type(field) is str else []
            schema["enum"].append(None)
    elif schema["type"] == "string":
        schema["minLength"] = 1
    if field.label:
        schema["title"] = str(field.label)
    if description := DESCRIPTIONS_BY_FIELD_NAME.get(name) or _describe_field(name, field):
        schema["description"] = description
    return schema


def _describe_field(name: str, field: forms.Field) -> str:
    """Join the label, the format, the meaning of each integer choice and the help text."""
    sentences = []
    label = str(field.label or "")
    if label and label.lower() != name.replace("_", " "):
        sentences.append(label if label.endswith((".", "?", "…")) else f"{label}.")
    for field_class, description in reversed(DESCRIPTIONS_BY_FIELD_CLASS.items()):
        if isinstance(field, field_class):
            sentences.append(description)
            break
    for value, choice_label in getattr(field, "choices", ()):
        if isinstance(value, int) and str(choice_label) != str(value):
            sentences.append(f"{value}: {choice_label}.")
    if field.help_text:
        sentences.append(str(field.help_text))
    return " ".join(sentences)


def _build_scalar_schema(field: forms.Field) -> dict[str, Any]:
    scalar_type = get_scalar_type(field)
    schema: dict[str, Any] = {"type": JSON_TYPES[scalar_type]}
    if choice_values := list_choice_values(field):
        schema["enum"] = [scalar_type(value) for value in choice_values]
    if isinstance(field, forms.FileField):
        schema["contentEncoding"] = "base64"
    for attribute, keyword in KEYWORDS_BY_ATTRIBUTE.items():
        if (limit := getattr(field, attribute, None)) is not None:
            schema[keyword] = limit
    return schema

"""Converts between JSON and form data. Only types are checked here: the form validates values."""

from base64 import b64decode
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import QueryDict
from django.utils.http import urlencode
from pydantic import TypeAdapter, ValidationError

from api.problems import build_validation_error

# Only the browser's conflict dialog has a value for it.
BROWSER_FIELD_NAME = "conflict_choice"


def get_form_fields(
    form_class: type[forms.Form], submitted_names: Iterable[str] = ()
) -> dict[str, forms.Field]:
    """Instantiate the form, since its constructor may add fields, even for `submitted_names`."""
    fields = form_class(dict.fromkeys(submitted_names, ""), None).fields
    return {name: field for name, field in fields.items() if name != BROWSER_FIELD_NAME}


def is_list_field(field: forms.Field) -> bool:
    is_hidden_list = isinstance(field.widget, forms.MultipleHiddenInput)
    return is_hidden_list or isinstance(field, forms.MultipleChoiceField)


def list_choice_values(field: forms.Field) -> list[Any]:
    """Return the non-empty choices of `field`, if it has any."""
    return [value for value, _label in getattr(field, "choices", ()) if value not in ("", None)]


def get_scalar_type(field: forms.Field) -> type:
    """Return the JSON type of the value of `field`, or of its items."""
    if isinstance(field, forms.BooleanField):
        return bool
    has_integer_choices = any(isinstance(value, int) for value in list_choice_values(field))
    return int if has_integer_choices or isinstance(field, forms.IntegerField) else str


def parse_json_fields(
    form_class: type[forms.Form], values: Mapping[str, Any]
) -> tuple[QueryDict, dict[str, SimpleUploadedFile]]:
    """Return the data and the files that a browser would submit for `values`."""
    fields = get_form_fields(form_class, values)
    data, files, errors = QueryDict(mutable=True), {}, {}
    for name, value in values.items():
        if name not in fields:
            errors[name] = "The command has no such field"
            continue
        field = fields[name]
        try:
            _get_adapter(get_scalar_type(field), is_list_field(field)).validate_python(
                value, strict=True
            )
            if not isinstance(field, forms.FileField):
                data.setlist(name, _format_values(value, field))
            elif value:
                files[name] = SimpleUploadedFile(name, b64decode(value, validate=True))
        except ValidationError as error:
            errors[name] = error.errors()[0]["msg"]
        except ValueError:
            errors[name] = "Input should be a file encoded in Base64"
    if errors:
        raise build_validation_error(errors)
    return data, files


def serialize_form_fields(
    form_class: type[forms.Form], values: Mapping[str, Any]
) -> dict[str, Any]:
    """Return as JSON the `values` that a browser would submit: the inverse of parsing."""
    data = QueryDict(urlencode(values, doseq=True))
    fields = get_form_fields(form_class, values)
    return {name: _read_value(data, name, fields[name]) for name in data if name in fields}


@cache
def _get_adapter(scalar_type: Any, is_list: bool) -> TypeAdapter[Any]:
    value_type: Any = list[scalar_type] if is_list else scalar_type
    return TypeAdapter(value_type | None)


def _format_values(value: Any, field: forms.Field) -> list[str]:
    if value is None:
        return [] if is_list_field(field) else [""]
    return [str(item) for item in value] if is_list_field(field) else [str(value)]


def _read_value(data: QueryDict, name: str, field: forms.Field) -> Any:
    value = field.widget.value_from_datadict(data, {}, name)
    scalar_type = get_scalar_type(field)
    if scalar_type is bool:
        return field.to_python(value)
    if is_list_field(field):
        return [scalar_type(item) for item in value if item != ""]
    return None if value == "" else scalar_type(value)

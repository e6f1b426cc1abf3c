"""Validates a command's form, which is never rendered."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext as _

_FORM_HOOK_NAMES = ("__init__", "full_clean", "clean", "prefix", "field_order")


class ValidatedForm(NamedTuple):
    fields: Mapping[str, forms.Field]
    cleaned_data: dict[str, Any]
    # Of the first error. `error_message` is empty if the form is valid.
    error_message: str = ""
    error_field: str = ""


def validate_form(
    form_class: type[forms.Form], data: Mapping[str, Any], files: Any
) -> ValidatedForm:
    # Instantiating a form copies each field and widget, which takes longer than cleaning them.
    if _is_plain_form(form_class):
        fields = form_class.base_fields
        with suppress(forms.ValidationError):
            cleaned_data = {
                name: field.clean(field.widget.value_from_datadict(data, files or {}, name))
                for name, field in fields.items()
            }
            return ValidatedForm(fields, cleaned_data)
    form = form_class(data, files)
    for name, errors in form.errors.items():
        if name not in form.fields:
            return ValidatedForm(form.fields, {}, str(errors[0]))
        message = _("%(field)s: %(problem)s") % {"field": form[name].label, "problem": errors[0]}
        return ValidatedForm(form.fields, {}, message, name)
    return ValidatedForm(form.fields, form.cleaned_data)


@cache
def _is_plain_form(form_class: type[forms.Form]) -> bool:
    """Return whether cleaning each field is all that the form does, and can be repeated."""
    if any(getattr(form_class, name) is not getattr(forms.Form, name) for name in _FORM_HOOK_NAMES):
        return False
    return not any(
        field.disabled or field.widget.needs_multipart_form or hasattr(form_class, f"clean_{name}")
        for name, field in form_class.base_fields.items()
    )

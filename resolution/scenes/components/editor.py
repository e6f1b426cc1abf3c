"""The dialog that edits stored fields, with a base for each."""

from dataclasses import dataclass

from django import forms
from django.utils.translation import gettext as _

from campaigns.components.base import Component
from campaigns.fields import MultilineField
from realtime.templatetags.live import edit_base
from resolution.selectors.editable_fields import (
    FieldValues,
)


@dataclass(frozen=True)
class EditorDialog(Component):
    template = "resolution/scenes/dialogs.html#editor"
    heading: str
    command: str
    fields_html: str
    button_label: str
    # Uid of the edited row.
    subject_uid: str


def build_editor_dialog(
    command: str,
    form_class: type[forms.Form],
    field_values: FieldValues,
    heading: str,
    button_label: str = "",
    **initial: str,
) -> EditorDialog:
    stored_values = {
        name: field_values[name]
        for name, field in form_class.base_fields.items()
        if isinstance(field, MultilineField | forms.BooleanField) and name in field_values
    }
    form = form_class(initial={**stored_values, **initial}, auto_id="editor-%s")
    subject_uid = next(iter(initial.values()))
    if not field_values.get("image_id"):
        form.fields.pop("remove_image", None)
    for name, field in form.fields.items():
        if isinstance(field, MultilineField):
            field.widget.attrs["data-draft"] = f"{command} {subject_uid} {name}"
    form.visible_fields()[0].field.widget.attrs["autofocus"] = True
    fields_html = form.render() + edit_base(**stored_values)
    return EditorDialog(
        "editor", heading, command, fields_html, button_label or _("Save"), subject_uid
    )

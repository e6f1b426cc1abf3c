"""Form fields for commands. They normalize typed and pasted text."""

import re
import unicodedata
from typing import Any

from django import forms

from campaigns.merging.fields import Base, decode_base
from campaigns.models.campaign import UID_LENGTH

# Control characters, and bidirectional overrides that would reorder the surrounding text.
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0e-\x1f\x7f\ufeff\u202a-\u202e\u2066-\u2069]")


def normalize_text(text: str) -> str:
    lines = _CONTROL_CHARACTERS.sub("", text).splitlines()
    return unicodedata.normalize("NFC", "\n".join(lines)).strip()


class MultilineField(forms.CharField):
    widget: forms.Widget = forms.Textarea(attrs={"rows": 3})

    def __init__(self, max_length: int, **kwargs: Any) -> None:
        super().__init__(max_length=max_length, **kwargs)

    def to_python(self, value: Any) -> str:
        return normalize_text(super().to_python(value) or "")

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        # Omit `maxlength`, which silently truncates pasted text; the server reports the limit.
        return {}


class SingleLineField(MultilineField):
    widget = forms.TextInput(attrs={"autocomplete": "off"})

    def to_python(self, value: Any) -> str:
        return " ".join(super().to_python(value).split())


class UidField(forms.CharField):
    widget = forms.HiddenInput

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=UID_LENGTH, **kwargs)


class UidListField(forms.Field):
    """Multiple uids under one field name, as submitted by checkboxes."""

    widget = forms.MultipleHiddenInput

    def clean(self, value: Any) -> tuple[str, ...]:
        uids = super().clean(value) or ()
        return tuple(dict.fromkeys(UidField().clean(uid) for uid in uids if uid))


class VersionTokenField(forms.CharField):
    """A token from `compute_version_token`, identifying the state that the author saw."""

    widget = forms.HiddenInput(attrs={"data-seen": True})


class EditBaseField(forms.Field):
    """Values from `encode_base`, as rendered by `{% edit_base %}`."""

    widget = forms.MultipleHiddenInput

    def __init__(self) -> None:
        super().__init__(required=False)

    def clean(self, value: str | list[str] | None) -> dict[str, Base]:
        return decode_base(value if isinstance(value, str) else "&".join(value or ()))


class PartialUpdateForm(forms.Form):
    """Passes only the submitted fields to its action, so concurrent edits of others are kept."""

    def clean(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name in self.data}

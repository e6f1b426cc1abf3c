"""Form fields for a page's folder, tags and aliases."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaigns.fields import MultilineField, SingleLineField
from journal import limits
from journal.metadata import normalize_aliases, normalize_folder, normalize_tags


class FolderField(SingleLineField):
    def __init__(self, *, required: bool = False) -> None:
        super().__init__(limits.MAX_FOLDER_LENGTH, required=required, label=_("Folder"))

    def to_python(self, value: Any) -> str:
        return normalize_folder(super().to_python(value))


class TagsField(SingleLineField):
    """Its value is the normalized tags, separated by commas."""

    def __init__(self, *, required: bool = False) -> None:
        max_length = limits.MAX_TAG_COUNT * (limits.MAX_TAG_LENGTH + len(", "))
        super().__init__(max_length, required=required, label=_("Tags"))

    def to_python(self, value: Any) -> str:
        tags = normalize_tags([super().to_python(value)])
        _validate_names(tags, limits.MAX_TAG_COUNT, limits.MAX_TAG_LENGTH)
        return ", ".join(tags)


class AliasesField(MultilineField):
    """Its value is the normalized aliases, one per line."""

    def __init__(self) -> None:
        max_length = limits.MAX_ALIAS_COUNT * (limits.MAX_TITLE_LENGTH + len("\n"))
        super().__init__(max_length, required=False, label=_("Other names"))

    def to_python(self, value: Any) -> str:
        aliases = normalize_aliases(super().to_python(value).split("\n"))
        _validate_names(aliases, limits.MAX_ALIAS_COUNT, limits.MAX_TITLE_LENGTH)
        return "\n".join(aliases)


def _validate_names(names: list[str], max_count: int, max_length: int) -> None:
    if len(names) > max_count or any(len(name) > max_length for name in names):
        message = gettext("At most %(count)d, of %(length)d characters each.")
        raise forms.ValidationError(message % {"count": max_count, "length": max_length})

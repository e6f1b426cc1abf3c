from typing import Any

import pydantic
from django import forms
from django.utils.translation import gettext_lazy as _

from campaigns.choices import Role
from campaigns.confirmation import ConfirmationForm
from campaigns.edits import EditForm
from campaigns.fields import MultilineField, SingleLineField, UidField, UidListField
from campaigns.images import ImageUploadField
from journal.choices import PageVisibility
from journal.fields import AliasesField, FolderField, TagsField
from journal.limits import MAX_PAGE_LENGTH, MAX_TITLE_LENGTH
from journal.page_changes import PageChange, PageSelection, parse_changes


def _build_visibility_field() -> forms.Field:
    return forms.TypedChoiceField(
        choices=PageVisibility.choices, coerce=PageVisibility, label=_("Who reads it")
    )


class PageForm(forms.Form):
    page = UidField()


class PageTextForm(forms.Form):
    text = MultilineField(MAX_PAGE_LENGTH, required=False, label=_("Text"))


class PageContentForm(PageTextForm):
    title = SingleLineField(MAX_TITLE_LENGTH, label=_("Title"))
    # The author's role when the draft began, which can differ from the current one.
    written_as = forms.ChoiceField(choices=Role.choices, required=False, widget=forms.HiddenInput)


class CreatePageForm(PageContentForm):
    readers = _build_visibility_field()
    folder = FolderField()


class EditPageForm(PageForm, PageContentForm, ConfirmationForm):
    # The uid of the version that the edit is based on.
    base = UidField()
    conflict_choice = forms.CharField(required=False, widget=forms.HiddenInput)


class DeletePageForm(PageForm, EditForm):
    pass


class SharePageForm(PageForm):
    readers = _build_visibility_field()


class RevertPageForm(PageForm, ConfirmationForm):
    version = UidField()


class PageImageForm(forms.Form):
    picture = ImageUploadField(label=_("Image"))


class DescribePageForm(PageForm, EditForm):
    folder = FolderField()
    tags = TagsField()
    aliases = AliasesField()


class SelectionForm(forms.Form):
    """Passes one argument, `selection`: `pages` or, with `all_matching`, what the filters match."""

    pages = UidListField(required=False)
    all_matching = forms.BooleanField(required=False)
    in_folder = forms.CharField(required=False, widget=forms.HiddenInput)
    with_tag = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        page_uids = values.pop("pages", ())
        values["selection"] = PageSelection(
            None if values.pop("all_matching") else page_uids,
            values.pop("in_folder", ""),
            values.pop("with_tag", ""),
        )
        return values


class MovePagesForm(SelectionForm):
    folder = FolderField()


class TagPagesForm(SelectionForm):
    tags = TagsField(required=True)
    remove = forms.BooleanField(required=False)


class SharePagesForm(SelectionForm):
    readers = _build_visibility_field()


class RenameFolderForm(forms.Form):
    previous_folder = forms.CharField(widget=forms.HiddenInput)
    folder = FolderField(required=True)


class UndoPageChangesForm(forms.Form):
    changes = forms.CharField(widget=forms.HiddenInput)

    def clean_changes(self) -> dict[str, PageChange]:
        try:
            return parse_changes(self.cleaned_data["changes"])
        except pydantic.ValidationError:
            message = _("This page is out of date. Reload it and try again.")
            raise forms.ValidationError(message) from None

"""The command that creates a character from text, or overwrites a sheet with it."""

from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaigns.commands import (
    PLAYERS,
    CommandRejectedError,
    CommandResult,
    register_command,
)
from campaigns.edits import Edit, EditForm
from campaigns.fields import MultilineField, SingleLineField, UidField, VersionTokenField
from campaigns.transactions import CommandContext
from sheets.actions import versioning
from sheets.actions.characters import build_sheet_redirect, create_character_from_sheet
from sheets.actions.conflicts import merge_rewrite
from sheets.actions.header import is_visible_portrait
from sheets.actions.versioning import Cause
from sheets.document.limits import MAX_IMPORT_BYTES, MAX_TITLE_LENGTH, SheetError
from sheets.document.markdown.parser import decode_sheet_text, parse_sheet
from sheets.document.sheet import Sheet, Worldview
from sheets.error_messages import format_sheet_error
from sheets.forms import NewCharacterForm
from sheets.selectors.history import find_seen_sheet
from sheets.selectors.worldviews import validate_worldview


class ImportSheetForm(NewCharacterForm, EditForm):
    text = MultilineField(MAX_IMPORT_BYTES, label=_("Text"))
    name = SingleLineField(MAX_TITLE_LENGTH, label=_("Name"), required=False)
    split_commas = forms.BooleanField(required=False)
    into = UidField(required=False)
    seen = VersionTokenField(required=False)

    def clean(self) -> dict[str, Any]:
        """Parse the text during validation, before the campaign is locked."""
        fields = self.cleaned_data
        try:
            text = decode_sheet_text(fields.pop("text", "").encode())
            fields["sheet"] = parse_sheet(text, split_commas=fields.pop("split_commas"))
        except SheetError as error:
            raise forms.ValidationError(format_sheet_error(error)) from error
        return fields


@register_command("character.import", ImportSheetForm, by=PLAYERS, rate="upload")
def import_sheet(
    context: CommandContext,
    sheet: Sheet,
    name: str,
    prism: str,
    lunar: bool | None,
    illuminated: bool | None,
    into: str,
    seen: str,
    players: tuple[str, ...],
    shared: bool,
    edit: Edit,
) -> CommandResult:
    """Import `sheet`. Header fields that it omits keep their values from the character `into`."""
    old_sheet = find_seen_sheet(context, into, seen) if into else versioning.EMPTY_SHEET
    if old_sheet is None:
        raise CommandRejectedError(
            gettext("This sheet has changed too much since. Copy your text, and start again.")
        )
    worldview = old_sheet.worldview if sheet.worldview == Worldview() else sheet.worldview
    worldview = replace(
        worldview,
        prism=prism or worldview.prism,
        lunar=worldview.lunar if lunar is None else lunar,
        illuminated=worldview.illuminated if illuminated is None else illuminated,
    )
    has_portrait = sheet.portrait and is_visible_portrait(context, sheet.portrait)
    new_sheet = replace(
        sheet,
        name=name or sheet.name or old_sheet.name,
        portrait=sheet.portrait if has_portrait else old_sheet.portrait,
        worldview=validate_worldview(context, worldview),
    )
    if not new_sheet.name:
        raise CommandRejectedError(gettext("The text gives no name. Type one."), field="name")
    if not into:
        return create_character_from_sheet(context, new_sheet, Cause.IMPORT, players, shared)

    def apply_rewrite(current_sheet: Sheet) -> Sheet:
        return merge_rewrite(context.snapshot, edit, old_sheet, current_sheet, new_sheet)

    versioning.edit_sheet(context, into, apply_rewrite, Cause.IMPORT)
    return build_sheet_redirect(context, into)

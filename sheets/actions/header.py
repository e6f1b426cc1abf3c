"""Commands for a sheet's header: name, voice, portrait and Worldview."""

from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaigns import images
from campaigns.access import ViewContext
from campaigns.commands import PLAYERS, CommandRejectedError, register_command
from campaigns.edits import Edit, EditForm
from campaigns.fields import PartialUpdateForm, SingleLineField
from campaigns.image_encoding import EncodedImage
from campaigns.transactions import CommandContext
from sheets.actions import versioning
from sheets.actions.conflicts import confirm_portrait_removal, merge_worldview
from sheets.document.limits import MAX_SCALE, MAX_TITLE_LENGTH, MAX_WORDING_LENGTH
from sheets.document.sheet import Mode, Sheet, Worldview
from sheets.document.text import normalize_line
from sheets.forms import CharacterCommandForm
from sheets.models import SheetVersion
from sheets.selectors.worldviews import validate_worldview

MODE_CHOICES = [("weakened", _("Weakened")), ("normal", _("Normal")), ("heroic", _("Heroic"))]


class HeaderForm(CharacterCommandForm, EditForm, PartialUpdateForm):
    name = SingleLineField(MAX_TITLE_LENGTH, label=_("Name"), required=False)
    voice = SingleLineField(MAX_WORDING_LENGTH, label=_("A line in their voice"), required=False)


class PortraitForm(CharacterCommandForm, EditForm):
    picture = images.ImageUploadField(label=_("Portrait"), required=False)


class WorldviewForm(CharacterCommandForm, EditForm):
    prism = SingleLineField(40, label=_("Worldview"))
    mode = forms.ChoiceField(label=_("Mode"), choices=MODE_CHOICES, required=False)
    scale = forms.IntegerField(label=_("Scale"), min_value=1, max_value=MAX_SCALE, required=False)
    lunar = forms.BooleanField(required=False)
    illuminated = forms.BooleanField(required=False)


@register_command("character.edit", HeaderForm, by=PLAYERS)
def edit_header(context: CommandContext, character: str, edit: Edit, **texts: str) -> None:
    normalized_fields: dict[str, Any] = {
        field: normalize_line(text) for field, text in texts.items()
    }
    if normalized_fields.get("name") == "":
        raise CommandRejectedError(str(_("A character needs a name.")), field="name")

    def apply_header_edit(sheet: Sheet) -> Sheet:
        current = {"name": sheet.name, "voice": sheet.voice}
        return replace(sheet, **edit.merge_changes(current, normalized_fields))

    versioning.edit_sheet(context, character, apply_header_edit)


@register_command("character.portrait", PortraitForm, by=PLAYERS)
def set_portrait(
    context: CommandContext, character: str, picture: EncodedImage | None, edit: Edit
) -> None:
    character_data = versioning.require_controlled_character(context, character)
    confirm_portrait_removal(edit, character_data.portrait)
    portrait = images.store_image(context, picture) if picture else ""
    versioning.edit_sheet(context, character, lambda sheet: replace(sheet, portrait=portrait))


@register_command("character.worldview", WorldviewForm, by=PLAYERS)
def set_worldview(
    context: CommandContext,
    character: str,
    prism: str,
    mode: Mode,
    scale: int | None,
    edit: Edit,
    **influences: bool,
) -> None:
    worldview = validate_worldview(
        context, Worldview(prism, mode or "normal", scale or 1, **influences)
    )

    def apply_worldview(sheet: Sheet) -> Sheet:
        merged_worldview = merge_worldview(context.snapshot, edit, sheet.worldview, worldview)
        return replace(sheet, worldview=merged_worldview)

    versioning.edit_sheet(context, character, apply_worldview)


@images.register_image_reference(SheetVersion, "portrait")
def is_visible_portrait(context: ViewContext, image_uid: str) -> bool:
    return context.query_visible(SheetVersion).filter(portrait=image_uid).exists()

"""Commands that upload and import a pack."""

from typing import Any

from django import forms
from django.dispatch import receiver
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaigns.commands import (
    GM,
    CommandRejectedError,
    CommandResult,
    execute_command,
    register_command,
)
from campaigns.fields import UidField
from campaigns.models import Seat
from campaigns.signals import campaign_created
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE
from packs.actions.content_creation import ContentWriter
from packs.actions.settings import write_settings
from packs.components.preview import PackErrorsDialog, build_pack_preview
from packs.events import PACK_IMPORTED
from packs.models import PackImport, PackUpload
from packs.selectors.existing_items import compute_changed_settings, get_settings
from packs.selectors.sources import PackSource, get_localized_pack, parse_uploaded_pack
from rulesets.packs.fields import MAX_PACK_BYTES
from rulesets.packs.reader import InvalidPackError, decode_pack
from rulesets.packs.shipped import get_shipped_packs

# `Campaign.game` after the import of a file.
UPLOADED_GAME_KEY = "uploaded"
MAX_DISPLAYED_ISSUE_COUNT = 50


class UploadPackForm(forms.Form):
    file = forms.FileField(label=_("Game pack"))

    def clean_file(self) -> str | InvalidPackError:
        """Parse here, before the campaign is locked. The action reports the error in a dialog."""
        upload = self.cleaned_data["file"]
        try:
            source = decode_pack(upload.read(MAX_PACK_BYTES + 1))
            parse_uploaded_pack(source)
        except InvalidPackError as error:
            return error
        return source


@register_command("pack.upload", UploadPackForm, by=GM)
def upload_pack(context: CommandContext, file: str | InvalidPackError) -> CommandResult:
    if isinstance(file, InvalidPackError):
        issues = file.issues[:MAX_DISPLAYED_ISSUE_COUNT]
        dialog = PackErrorsDialog("pack-errors", issues, len(file.issues) - len(issues))
        raise CommandRejectedError(gettext("This file is not a valid pack."), dialog=dialog)
    context.get_queryset(PackUpload).delete()
    uid = context.create_row(PackUpload, source=file).uid
    return CommandResult(uid=uid, dialog=build_pack_preview(context, PackSource("", uid, "")))


class ImportPackForm(forms.Form):
    pack = forms.ChoiceField(
        choices=[(key, key) for key in get_shipped_packs()], required=False, label=_("Game pack")
    )
    upload = UidField(required=False)
    language = forms.SlugField(max_length=12, required=False, widget=forms.HiddenInput)


@register_command("pack.import", ImportPackForm, by=GM, rate="upload")
def import_pack(context: CommandContext, **source_fields: str) -> CommandResult:
    source = PackSource(**source_fields)
    pack, _language = get_localized_pack(context, source)
    previous_settings = get_settings(context)
    settings = compute_changed_settings(context, pack)
    # A scenario that changes no rule leaves the chosen game as it is.
    if not previous_settings["game"] or settings.keys() - {"starting_chapters"}:
        settings["game"] = source.pack or UPLOADED_GAME_KEY
    write_settings(context, settings)
    row_changes = ContentWriter(context, pack).write_content()

    context.get_queryset(PackUpload).filter(uid=source.upload).delete()
    context.get_queryset(PackImport).delete()
    uid = context.create_row(
        PackImport,
        name=str(pack.name),
        row_changes=row_changes,
        setting_changes={
            name: [previous_settings[name], value] for name, value in settings.items()
        },
    ).uid
    context.create_event(PACK_IMPORTED(name=str(pack.name)), audience=TABLE)
    notice = gettext("“%(name)s” is set up.") % {"name": pack.name}
    return CommandResult(uid=uid, notice=notice, undo=("pack.undo", {"pack_import": uid}))


@receiver(campaign_created)
def apply_starting_pack(seat: Seat, pack_key: str, **_kwargs: Any) -> None:
    if pack := get_shipped_packs().get(pack_key):
        command, field = ("rules.preset", "game") if pack.is_preset else ("pack.import", "pack")
        execute_command(seat.campaign.uid, seat.uid, command, {field: pack_key})

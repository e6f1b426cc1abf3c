"""Commands that restore a whole version, or one removed entry or chapter."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from campaigns.access import require_found
from campaigns.commands import PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.confirmation import ConfirmationForm
from campaigns.edits import Edit, EditForm
from campaigns.fields import UidField, VersionTokenField
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE, intersect_audiences
from sheets.actions import versioning
from sheets.actions.characters import build_sheet_redirect
from sheets.actions.conflicts import confirm_unseen_removal, list_unseen_losses
from sheets.actions.versioning import Cause
from sheets.components.disclosure import require_disclosure_confirmation
from sheets.document.recovery import recover_part, restore_sheet
from sheets.document.sheet import Secrecy, Sheet, load_sheet
from sheets.forms import CharacterCommandForm, PartIdField
from sheets.selectors.characters import get_character, get_secrecy_audience
from sheets.selectors.history import (
    find_seen_sheet,
    find_sheet_before_removal,
    query_visible_versions,
)
from sheets.selectors.point_in_time import get_historical_sheet


class RestoreVersionForm(CharacterCommandForm, ConfirmationForm, EditForm):
    moment = UidField()
    seen = VersionTokenField(required=False)


class RecoverPartForm(CharacterCommandForm, ConfirmationForm):
    part = PartIdField()


class _ReadableValue(NamedTuple):
    """A text or a portrait's uid, with one clearance that can read it."""

    value: str
    clearance: Secrecy


@register_command("sheet.restore", RestoreVersionForm, by=PLAYERS)
def restore_version(
    context: CommandContext, character: str, moment: str, confirmed: str, seen: str, edit: Edit
) -> CommandResult:
    historical_sheet = get_historical_sheet(context, character, moment)
    old_sheet = historical_sheet.sheet
    if old_sheet is None:
        raise CommandRejectedError(_("This character had not appeared yet."))

    def apply_restore(sheet: Sheet) -> Sheet:
        retained_ids = _get_once_hidden_ids(context, character)
        retained_ids |= _get_unredacted_ids(context, character, historical_sheet.revision)
        restored_sheet = restore_sheet(sheet, old_sheet, retained_ids)
        fields = {"character": character, "moment": moment, "seen": seen}
        confirm_disclosure(context, "sheet.restore", fields, restored_sheet, confirmed)
        if seen:
            base = find_seen_sheet(context, character, seen) or old_sheet
            unseen_texts = list_unseen_losses(context.snapshot, base, sheet, restored_sheet)
            confirm_unseen_removal(edit, unseen_texts)
        return restored_sheet

    versioning.edit_sheet(context, character, apply_restore, Cause.RESTORE)
    return build_sheet_redirect(context, character)


@register_command("sheet.recover", RecoverPartForm, by=PLAYERS)
def recover_removed_part(
    context: CommandContext, character: str, part: str, confirmed: str
) -> None:
    old_sheet = require_found(find_sheet_before_removal(context, character, part))

    def apply_recovery(sheet: Sheet) -> Sheet:
        recovered_sheet = recover_part(sheet, old_sheet, part)
        fields = {"character": character, "part": part}
        confirm_disclosure(context, "sheet.recover", fields, recovered_sheet, confirmed)
        return recovered_sheet

    versioning.edit_sheet(context, character, apply_recovery)


def _get_once_hidden_ids(context: CommandContext, character_uid: str) -> set[str]:
    """Return the ids of the parts that were above the viewer's clearance in some version."""
    clearance = get_character(context, character_uid).get_clearance(context.viewer)
    versions = query_visible_versions(context, character_uid)
    return {
        part_id
        for touched in versions.values_list("touched", flat=True)
        for part_id, secrecy in touched.items()
        if secrecy > clearance
    }


def _get_unredacted_ids(context: CommandContext, character_uid: str, revision: int) -> set[str]:
    """Return the ids of all parts at `revision`, even those in a chapter that is secret now."""
    versions = query_visible_versions(context, character_uid).filter(revision__lte=revision)
    return {part.id for part in load_sheet(versions[0].document).iter_parts()}


def confirm_disclosure(
    context: CommandContext, command: str, fields: dict[str, str], sheet: Sheet, confirmed: str
) -> None:
    character = get_character(context, fields["character"])
    texts = [
        _("The portrait") if value == sheet.portrait else value
        for value in _list_undisclosed_values(context, character.uid, sheet)
    ]
    require_disclosure_confirmation(command, fields, texts, character.audience, confirmed)


def _list_undisclosed_values(
    context: CommandContext, character_uid: str, sheet: Sheet
) -> list[str]:
    """Return the values of `sheet` that no version has shown to all who would now read them."""
    versions = query_visible_versions(context, character_uid)
    if not versions.exclude(audience=TABLE).exists():
        return []
    character = get_character(context, character_uid)
    audiences = {
        clearance: get_secrecy_audience(context.snapshot, character, clearance)
        for clearance in (Secrecy.TABLE, Secrecy.OWNER)
    }
    undisclosed = dict.fromkeys(_iter_readable_values(sheet))
    for version_audience, document in versions.values_list("audience", "document").iterator():
        covered_clearances = {
            clearance
            for clearance, audience in audiences.items()
            if intersect_audiences(audience, version_audience) == audience
        }
        for readable_value in _iter_readable_values(load_sheet(document)):
            if readable_value.clearance in covered_clearances:
                undisclosed.pop(readable_value, None)
        if not undisclosed:
            break
    return list(dict.fromkeys(readable_value.value for readable_value in undisclosed))


def _iter_readable_values(sheet: Sheet) -> Iterator[_ReadableValue]:
    """Yield each value of `sheet` once for each clearance below the GM's that can read it."""
    values = [(value, Secrecy.TABLE) for value in (sheet.name, sheet.portrait, sheet.voice)]
    for chapter in sheet.chapters:
        values.append((chapter.title, chapter.secrecy))
        for entry in chapter.entries:
            values += [(entry.wording, entry.secrecy), (entry.note, entry.secrecy)]
    for value, secrecy in values:
        for clearance in (Secrecy.TABLE, Secrecy.OWNER):
            if value and secrecy <= clearance:
                yield _ReadableValue(value, clearance)

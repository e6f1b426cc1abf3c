"""Creates sheet versions. No other module writes them."""

from collections.abc import Collection
from dataclasses import asdict

from django.utils.translation import gettext as _

from campaigns.access import require_found
from campaigns.commands import CommandRejectedError
from campaigns.models import generate_uid
from campaigns.selectors import get_seats
from campaigns.transactions import CommandContext
from campaigns.visibility import NOBODY
from campaigns.visibility.quotes import build_quote, serialize_quotes
from rulesets.selectors.table_rules import get_table_rules
from sheets.change_origin import ChangeOrigin
from sheets.character_data import CharacterData
from sheets.document.diff import diff_sheets
from sheets.document.limits import SheetError
from sheets.document.secrecy import SheetEdit, apply_edit, redact_sheet
from sheets.document.sheet import Secrecy, Sheet, dump_sheet
from sheets.error_messages import format_sheet_error
from sheets.loaders import cache_version_document, get_characters, get_unredacted_sheet
from sheets.models import Character, SheetVersion
from sheets.selectors.characters import can_control, get_character

Cause = SheetVersion.Cause
EMPTY_SHEET = Sheet("")
REVIEWED_CAUSES = (Cause.EDIT, Cause.IMPORT, Cause.RESTORE)
NO_ORIGIN = ChangeOrigin("", "", "", audience=NOBODY)


def require_controlled_character(context: CommandContext, character_uid: str) -> CharacterData:
    character = get_character(context, character_uid)
    if not can_control(context, character_uid):
        raise CommandRejectedError(_("Only its player and the GM can change this sheet."))
    return character


def edit_sheet(
    context: CommandContext, character_uid: str, edit: SheetEdit, cause: str = Cause.EDIT
) -> SheetVersion:
    """Apply `edit` to a sheet that the viewer controls, as its player or the GM."""
    return write_version(context, require_controlled_character(context, character_uid), edit, cause)


def write_version(
    context: CommandContext,
    character: CharacterData,
    edit: SheetEdit,
    cause: str,
    origin: ChangeOrigin = NO_ORIGIN,
) -> SheetVersion:
    """Apply `edit` to the sheet as redacted for the viewer.

    If nothing changes, return the latest version.
    """
    before = get_unredacted_sheet(context.snapshot, character.pk)
    after = _apply_edit_or_reject(context, character, before, edit)
    if after == before:
        return SheetVersion.objects.filter(character=character.pk).latest("pk")
    return _create_version(context, character, before, after, cause, origin)


def create_character(
    context: CommandContext,
    sheet: Sheet,
    cause: str,
    *,
    players: Collection[str] = (),
    shared: bool = False,
    audience: str,
) -> str:
    row = context.create_row(Character, shared=shared, audience=audience)
    row.players.set(get_seat_pks(context, players))
    character = get_characters(context.snapshot)[row.uid]
    first_sheet = _apply_edit_or_reject(context, character, EMPTY_SHEET, lambda _empty_sheet: sheet)
    _create_version(context, character, EMPTY_SHEET, first_sheet, cause)
    return row.uid


def create_baseline_version(context: CommandContext, character_uid: str) -> None:
    """Create the version that starts the history for the character's new audience."""
    character = get_characters(context.snapshot)[character_uid]
    sheet = get_unredacted_sheet(context.snapshot, character.pk)
    _create_version(context, character, EMPTY_SHEET, sheet, Cause.SHOWING)


def mark_reviewed(context: CommandContext, character: CharacterData, version_uid: str) -> None:
    """Clear `needs_review` on the character's versions up to `version_uid`."""
    versions = SheetVersion.objects.filter(character=character.pk, needs_review=True)
    last_pk = versions.values_list("pk", flat=True).get(uid=version_uid)
    versions.filter(pk__lte=last_pk).update(needs_review=False)


def get_seat_pks(context: CommandContext, seat_uids: Collection[str]) -> list[int]:
    return [require_found(get_seats(context.snapshot).get(uid)).pk for uid in seat_uids]


def _apply_edit_or_reject(
    context: CommandContext, character: CharacterData, sheet: Sheet, edit: SheetEdit
) -> Sheet:
    try:
        return apply_edit(sheet, character.get_clearance(context.viewer), edit)
    except SheetError as error:
        raise CommandRejectedError(format_sheet_error(error)) from error


def _needs_review(
    context: CommandContext, character: CharacterData, before: Sheet, after: Sheet
) -> bool:
    """Return whether a GM changes what the character's players can read, with proposals on."""
    if before is EMPTY_SHEET or not character.is_player_character:
        return False
    if character.is_played_by(context.viewer):
        return False
    if get_table_rules(context.snapshot).gm_writes_directly:
        return False
    return redact_sheet(before, Secrecy.OWNER, after) != redact_sheet(after, Secrecy.OWNER)


def _create_version(
    context: CommandContext,
    character: CharacterData,
    before: Sheet,
    after: Sheet,
    cause: str,
    origin: ChangeOrigin = NO_ORIGIN,
) -> SheetVersion:
    denormalized_fields = {"name": after.name, "portrait": after.portrait}
    old_header = (character.name, character.portrait, character.worldview)
    if old_header != (after.name, after.portrait, after.worldview):
        context.update_row(
            Character, character.uid, worldview=asdict(after.worldview), **denormalized_fields
        )
    uid, document = generate_uid(), dump_sheet(after)
    cache_version_document(character.pk, uid, document)
    return context.create_row(
        SheetVersion,
        uid=uid,
        character_id=character.pk,
        document=document,
        touched={change.id: change.part.secrecy for change in diff_sheets(before, after).changes},
        audience=character.audience,
        seat_id=context.seat_id,
        revision=context.revision,
        cause=cause,
        needs_review=cause in REVIEWED_CAUSES and _needs_review(context, character, before, after),
        resolution=origin.resolution,
        **serialize_quotes(
            context.snapshot,
            focus=build_quote(origin.focus, origin.source_ref),
            scene_title=build_quote(origin.scene_title, origin.source_ref),
        ),
        resolution_audience=origin.audience,
        **denormalized_fields,
    )

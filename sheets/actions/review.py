"""Commands by which a player keeps or undoes the GM's edits of their sheet."""

from itertools import dropwhile

from django.utils.translation import gettext as _

from campaigns.access import require_found
from campaigns.commands import PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.confirmation import ConfirmationForm
from campaigns.fields import UidField
from campaigns.transactions import CommandContext
from sheets.actions import versioning
from sheets.actions.restore import confirm_disclosure
from sheets.document.revert import revert_changes
from sheets.document.sheet import Sheet
from sheets.forms import CharacterCommandForm
from sheets.selectors.characters import get_character
from sheets.selectors.review import UnreviewedEdit, iter_unreviewed_edits


class ReviewForm(CharacterCommandForm):
    # The newest edit that the notice covered. A later one stays unreviewed.
    version = UidField()


class UndoEditsForm(ReviewForm, ConfirmationForm):
    pass


@register_command("sheet.keep_edits", ReviewForm, by=PLAYERS)
def keep_edits(context: CommandContext, character: str, version: str) -> None:
    _review_edits(context, character, version)


@register_command("sheet.undo_edits", UndoEditsForm, by=PLAYERS)
def undo_edits(
    context: CommandContext, character: str, version: str, confirmed: str
) -> CommandResult:
    gm_edits = _review_edits(context, character, version)

    def apply_undo(sheet: Sheet) -> Sheet:
        for gm_edit in gm_edits:
            sheet = revert_changes(sheet, gm_edit.before, gm_edit.after)
        fields = {"character": character, "version": version}
        confirm_disclosure(context, "sheet.undo_edits", fields, sheet, confirmed)
        return sheet

    versioning.edit_sheet(context, character, apply_undo, versioning.Cause.RESTORE)
    return CommandResult(notice=_("The GM’s edits are undone, except in what was changed since."))


def _review_edits(
    context: CommandContext, character_uid: str, version_uid: str
) -> list[UnreviewedEdit]:
    """Mark the edits up to `version_uid` as reviewed, and return them, newest first."""
    character = get_character(context, character_uid)
    if not character.is_played_by(context.viewer):
        raise CommandRejectedError(_("Only its player can do that."))
    all_edits = iter_unreviewed_edits(context, character)
    gm_edits = list(dropwhile(lambda edit: edit.version_uid != version_uid, all_edits))
    versioning.mark_reviewed(context, character, require_found(gm_edits or None)[0].version_uid)
    return gm_edits

"""Sheet changes caused by play. `resolution` calls these from its own commands.

They check that the acting seat can view what it changes. The caller authorizes the change and
creates its event.
"""

from dataclasses import replace

from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, TABLE, build_audience
from sheets.actions.versioning import Cause, create_baseline_version, write_version
from sheets.change_origin import ChangeOrigin
from sheets.document import edits
from sheets.document.secrecy import SheetEdit
from sheets.document.sheet import Entry, Secrecy, Sheet
from sheets.loaders import get_characters
from sheets.models import Character, SheetVersion
from sheets.selectors.characters import get_character


def add_truth(
    context: CommandContext,
    character_uid: str,
    chapter_title: str,
    truth: Entry,
    origin: ChangeOrigin,
) -> SheetVersion:
    """Add `truth` to the chapter titled `chapter_title`, which is created if it does not exist."""
    return _write_consequence(
        context,
        character_uid,
        lambda sheet: edits.add_entry_by_chapter_title(sheet, chapter_title, truth),
        origin,
    )


def transform_truth(
    context: CommandContext, character_uid: str, truth_id: str, wording: str, origin: ChangeOrigin
) -> SheetVersion:
    return _write_consequence(
        context, character_uid, lambda sheet: edits.reword_entry(sheet, truth_id, wording), origin
    )


def remove_truth(
    context: CommandContext, character_uid: str, truth_id: str, origin: ChangeOrigin
) -> SheetVersion:
    return _write_consequence(
        context, character_uid, lambda sheet: edits.remove_entry(sheet, truth_id), origin
    )


def set_illuminated(
    context: CommandContext, character_uid: str, origin: ChangeOrigin, *, illuminated: bool = True
) -> SheetVersion:
    """Set the Illuminated Influence.

    It results from a roll, so visibility is not checked, even for a hidden sheet.
    """

    def apply_illumination(sheet: Sheet) -> Sheet:
        return replace(sheet, worldview=replace(sheet.worldview, illuminated=illuminated))

    character = get_characters(context.snapshot)[character_uid]
    return write_version(context, character, apply_illumination, Cause.RESOLUTION, origin)


def reveal_truth(
    context: CommandContext, character_uid: str, truth_id: str, origin: ChangeOrigin
) -> SheetVersion:
    """Make a secret truth public because it was bet. Does nothing if it is already public."""

    def apply_reveal(sheet: Sheet) -> Sheet:
        return edits.set_entry_secrecy(sheet, truth_id, Secrecy.TABLE)

    return write_version(
        context, get_character(context, character_uid), apply_reveal, Cause.BET, origin
    )


def show_character(context: CommandContext, character_uid: str) -> None:
    if get_character(context, character_uid).hidden:
        context.update_row(Character, character_uid, audience=TABLE)
        create_baseline_version(context, character_uid)


def hide_character(context: CommandContext, character_uid: str) -> None:
    players = get_character(context, character_uid).players
    context.update_row(Character, character_uid, audience=build_audience(GMS, *players))


def _write_consequence(
    context: CommandContext, character_uid: str, edit: SheetEdit, origin: ChangeOrigin
) -> SheetVersion:
    character = get_character(context, character_uid)
    return write_version(context, character, edit, Cause.RESOLUTION, origin)

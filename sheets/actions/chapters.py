"""Commands for a sheet's chapters, and for the campaign's default chapters."""

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaigns.access import require_found
from campaigns.commands import (
    GM,
    PLAYERS,
    CommandRejectedError,
    CommandResult,
    compute_version_token,
    register_command,
)
from campaigns.edits import Edit, EditForm
from campaigns.fields import MultilineField, SingleLineField, VersionTokenField
from campaigns.selectors import get_campaign
from campaigns.transactions import CommandContext
from sheets.actions import versioning
from sheets.actions.conflicts import confirm_unseen_removal, format_part
from sheets.components.conflicts import compute_entry_token
from sheets.document import edits
from sheets.document.limits import (
    MAX_CHAPTER_COUNT,
    MAX_TITLE_LENGTH,
    SheetError,
    validate_counts,
    validate_lengths,
)
from sheets.document.markdown.parser import parse_truths
from sheets.document.sheet import Chapter, Secrecy, Sheet
from sheets.document.text import normalize_line
from sheets.error_messages import format_sheet_error
from sheets.forms import CharacterCommandForm, PartIdField, SecrecyField
from sheets.selectors.characters import get_sheet


class AddChapterForm(CharacterCommandForm):
    title = SingleLineField(MAX_TITLE_LENGTH, label=_("Title"))
    secrecy = SecrecyField(required=False)


class ChapterCommandForm(CharacterCommandForm):
    chapter = PartIdField()


class RemoveChapterForm(ChapterCommandForm, EditForm):
    # The tokens of the title and of each entry, separated by spaces.
    seen = VersionTokenField(required=False)


class RenameChapterForm(ChapterCommandForm, EditForm):
    title = SingleLineField(MAX_TITLE_LENGTH, label=_("Title"), required=False)


class ChapterSecrecyForm(ChapterCommandForm):
    secrecy = SecrecyField()


class UnhideChapterForm(ChapterSecrecyForm):
    entries = forms.CharField(required=False)


class MoveChapterForm(ChapterCommandForm):
    before = PartIdField(required=False)


class StartingChaptersForm(EditForm):
    titles = MultilineField(
        MAX_CHAPTER_COUNT * MAX_TITLE_LENGTH, label=_("Chapters"), required=False
    )


@register_command("chapter.add", AddChapterForm, by=PLAYERS)
def add_chapter(
    context: CommandContext, character: str, title: str, secrecy: Secrecy
) -> CommandResult:
    chapter = Chapter(title, secrecy=secrecy)
    versioning.edit_sheet(context, character, lambda sheet: edits.add_chapter(sheet, chapter))
    return CommandResult(uid=chapter.id)


@register_command("chapter.retitle", RenameChapterForm, by=PLAYERS)
def rename_chapter(
    context: CommandContext, character: str, chapter: str, title: str, edit: Edit
) -> None:
    def apply_rename(sheet: Sheet) -> Sheet:
        current_title = edits.get_chapter(sheet, chapter).title
        merged_title = edit.merge_field("title", current_title, normalize_line(title))
        return edits.rename_chapter(sheet, chapter, merged_title)

    versioning.edit_sheet(context, character, apply_rename)


@register_command("chapter.secrecy", ChapterSecrecyForm, by=PLAYERS)
def set_chapter_secrecy(
    context: CommandContext, character: str, chapter: str, secrecy: Secrecy
) -> CommandResult:
    previous_chapter = require_found(get_sheet(context, character).find_chapter(chapter))
    versioning.edit_sheet(
        context, character, lambda sheet: edits.set_chapter_secrecy(sheet, chapter, secrecy)
    )
    if secrecy <= previous_chapter.secrecy:
        return CommandResult()
    entry_ids = " ".join(
        entry.id for entry in previous_chapter.entries if entry.secrecy == previous_chapter.secrecy
    )
    undo_fields = {
        "character": character,
        "chapter": chapter,
        "secrecy": int(previous_chapter.secrecy),
        "entries": entry_ids,
    }
    notice = gettext("The chapter is now secret, with all that it holds.")
    return CommandResult(notice=notice, undo=("chapter.unhide", undo_fields))


@register_command("chapter.unhide", UnhideChapterForm, by=PLAYERS)
def unhide_chapter(
    context: CommandContext, character: str, chapter: str, secrecy: Secrecy, entries: str
) -> None:
    entry_ids = set(entries.split())
    versioning.edit_sheet(
        context, character, lambda sheet: edits.unhide_chapter(sheet, chapter, secrecy, entry_ids)
    )


@register_command("chapter.reveal", ChapterCommandForm, by=PLAYERS)
def reveal_chapter(context: CommandContext, character: str, chapter: str) -> None:
    versioning.edit_sheet(context, character, lambda sheet: edits.reveal_chapter(sheet, chapter))


@register_command("chapter.move", MoveChapterForm, by=PLAYERS)
def move_chapter(context: CommandContext, character: str, chapter: str, before: str) -> None:
    def apply_move(sheet: Sheet) -> Sheet:
        other_chapters = edits.remove_chapter(sheet, chapter).chapters
        return edits.move_chapter(sheet, chapter, edits.get_preceding_id(other_chapters, before))

    versioning.edit_sheet(context, character, apply_move)


@register_command("chapter.remove", RemoveChapterForm, by=PLAYERS)
def remove_chapter(
    context: CommandContext, character: str, chapter: str, seen: str, edit: Edit
) -> CommandResult:
    def apply_removal(sheet: Sheet) -> Sheet:
        if seen:
            unseen_texts = _list_unseen_texts(edits.get_chapter(sheet, chapter), set(seen.split()))
            confirm_unseen_removal(edit, unseen_texts)
        return edits.remove_chapter(sheet, chapter)

    versioning.edit_sheet(context, character, apply_removal)
    undo = ("sheet.recover", {"character": character, "part": chapter})
    return CommandResult(notice=gettext("The chapter is removed."), undo=undo)


@register_command("campaign.starting_chapters", StartingChaptersForm, by=GM)
def set_starting_chapters(context: CommandContext, titles: str, edit: Edit) -> None:
    current_titles = "\n".join(get_campaign(context.snapshot).starting_chapters)
    titles = edit.merge_field("titles", current_titles, titles)
    chapters = tuple(Chapter(normalize_line(line.wording)) for line in parse_truths(titles))
    sheet = Sheet("", chapters=chapters)
    try:
        validate_counts(versioning.EMPTY_SHEET, sheet)
        validate_lengths(sheet)
    except SheetError as error:
        raise CommandRejectedError(format_sheet_error(error), field="titles") from error
    context.update_campaign(starting_chapters=[chapter.title for chapter in chapters])


def _list_unseen_texts(chapter: Chapter, seen_tokens: set[str]) -> list[str]:
    texts = [] if compute_version_token(chapter.title) in seen_tokens else [format_part(chapter)]
    return texts + [
        format_part(entry)
        for entry in chapter.entries
        if compute_entry_token(entry) not in seen_tokens
    ]

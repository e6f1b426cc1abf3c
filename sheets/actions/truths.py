"""Commands for a sheet's entries: truths and prose."""

from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaigns.commands import PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.edits import Edit, EditForm
from campaigns.fields import MultilineField, SingleLineField, VersionTokenField
from campaigns.transactions import CommandContext
from sheets.actions import versioning
from sheets.actions.conflicts import merge_entry
from sheets.components.conflicts import RemovedEntryDialog
from sheets.document import edits
from sheets.document.limits import MAX_IMPORT_BYTES, MAX_NOTE_LENGTH, MAX_PROSE_LENGTH, SheetError
from sheets.document.markdown.inline import add_secrecy_marker, extract_secrecy_marker
from sheets.document.markdown.parser import parse_truths
from sheets.document.sheet import Entry, Kind, Secrecy, Sheet
from sheets.document.text import normalize_line, normalize_prose
from sheets.error_messages import format_sheet_error
from sheets.events import TRUTH_REVEALED
from sheets.forms import CharacterCommandForm, PartIdField, SecrecyField
from sheets.quotes import quote_entry, quote_name
from sheets.selectors.characters import get_character, get_secrecy_audience, get_sheet


class AddTruthForm(CharacterCommandForm):
    wording = MultilineField(MAX_IMPORT_BYTES, label=_("Truth"))
    note = SingleLineField(MAX_NOTE_LENGTH, label=_("Note"), required=False)
    chapter = PartIdField(required=False)
    before = PartIdField(required=False)
    prose = forms.BooleanField(required=False)
    secrecy = SecrecyField(required=False)


class EntryCommandForm(CharacterCommandForm):
    entry = PartIdField()


class RemoveTruthForm(EntryCommandForm, EditForm):
    pass


class EditTruthForm(EntryCommandForm, EditForm):
    # Used if there is no `base`. It detects a concurrent edit, but cannot merge one.
    seen = VersionTokenField(required=False)
    # The entry's chapter, used if the entry was removed concurrently.
    chapter = PartIdField(required=False)
    wording = MultilineField(MAX_PROSE_LENGTH, label=_("Wording"))
    note = SingleLineField(MAX_NOTE_LENGTH, label=_("Note"), required=False)
    prose = forms.BooleanField(required=False)
    secrecy = SecrecyField(required=False, empty_value=None)

    def clean(self) -> dict[str, Any]:
        """Normalize the texts as they are stored, since they are the base of the next save.

        Each further line of a truth becomes one of `extra_truths`.
        """
        fields = self.cleaned_data
        if self.errors:
            return fields
        wording, is_prose = fields["wording"], fields["prose"]
        try:
            lines = parse_truths(wording) if "\n" in wording and not is_prose else []
        except SheetError as error:
            raise forms.ValidationError(format_sheet_error(error)) from error
        first_entry, *extra_truths = lines or [_apply_secrecy_marker(Entry(wording))]
        normalize = normalize_prose if is_prose else normalize_line
        if fields["secrecy"] is not None:
            fields["secrecy"] = max(fields["secrecy"], first_entry.secrecy)
        return fields | {
            "wording": normalize(first_entry.wording),
            "note": normalize_line(fields["note"]),
            "min_secrecy": first_entry.secrecy,
            "extra_truths": extra_truths,
        }


class TruthSecrecyForm(EntryCommandForm):
    secrecy = SecrecyField()


class MoveTruthForm(EntryCommandForm):
    chapter = PartIdField()
    before = PartIdField(required=False)


@register_command("truth.add", AddTruthForm, by=PLAYERS)
def add_truth(
    context: CommandContext,
    character: str,
    wording: str,
    note: str,
    chapter: str,
    before: str,
    prose: bool,
    secrecy: Secrecy,
) -> CommandResult:
    """Add one truth per line of `wording`. If `chapter` is empty, append them to the sheet."""
    if prose:
        parsed_entries = [_apply_secrecy_marker(Entry(wording, kind=Kind.PROSE))]
    else:
        parsed_entries = parse_truths(wording)
    entries = [
        edits.apply_min_secrecy(replace(entry, note=note), secrecy) for entry in parsed_entries
    ]
    if not entries:
        raise CommandRejectedError(gettext("Write the truth first."), field="wording")

    def append_entries(sheet: Sheet) -> Sheet:
        chapter_id = chapter
        if not chapter_id:
            sheet, chapter_id = _get_or_add_last_chapter(sheet, secrecy)
        after = edits.get_preceding_id(edits.get_chapter(sheet, chapter_id).entries, before)
        return edits.add_entries(sheet, chapter_id, entries, after)

    versioning.edit_sheet(context, character, append_entries)
    return CommandResult(uid=entries[-1].id)


@register_command("truth.edit", EditTruthForm, by=PLAYERS)
def edit_truth(
    context: CommandContext,
    character: str,
    entry: str,
    seen: str,
    chapter: str,
    wording: str,
    note: str,
    prose: bool,
    secrecy: Secrecy | None,
    min_secrecy: Secrecy,
    extra_truths: list[Entry],
    edit: Edit,
) -> CommandResult:
    """Update wording and secrecy in one version, so that a secret wording is never public."""
    versioning.require_controlled_character(context, character)
    current_sheet = get_sheet(context, character)
    current_entry = current_sheet.find_entry(entry)
    kind = Kind.PROSE if prose else Kind.TRUTH
    if secrecy is None:
        secrecy = max(min_secrecy, current_entry.secrecy if current_entry else Secrecy.OWNER)
    submitted_entry = Entry(wording, note, secrecy, kind, entry)
    if current_entry is None:
        extra_lines = (add_secrecy_marker(truth.wording, truth.secrecy) for truth in extra_truths)
        typed_entry = replace(submitted_entry, wording="\n".join([wording, *extra_lines]))
        chapter_id = chapter if current_sheet.find_chapter(chapter) else ""
        raise CommandRejectedError(
            gettext("Someone changed this while you were writing."),
            dialog=RemovedEntryDialog("removed-entry", character, chapter_id, typed_entry),
        )
    merged_entry = merge_entry(edit, seen, current_entry, submitted_entry)
    if merged_entry.is_truth:
        # After "Keep both", each wording is one line.
        first_line, *other_lines = merged_entry.wording.split("\n")
        merged_entry = replace(merged_entry, wording=first_line)
        extra_truths = [*(Entry(line) for line in other_lines if line), *extra_truths]
    min_extra_secrecy = max(secrecy, merged_entry.secrecy)
    new_truths = [edits.apply_min_secrecy(truth, min_extra_secrecy) for truth in extra_truths]

    def apply_entry_edit(sheet: Sheet) -> Sheet:
        sheet = edits.update_entry(sheet, merged_entry)
        return edits.add_entries(sheet, edits.get_entry_chapter(sheet, entry).id, new_truths, entry)

    versioning.edit_sheet(context, character, apply_entry_edit)
    return _report_reveal(context, character, replace(current_entry, note=merged_entry.note))


@register_command("truth.secrecy", TruthSecrecyForm, by=PLAYERS)
def set_truth_secrecy(
    context: CommandContext, character: str, entry: str, secrecy: Secrecy
) -> CommandResult:
    previous_entry = get_sheet(context, character).find_entry(entry)
    versioning.edit_sheet(
        context, character, lambda sheet: edits.set_entry_secrecy(sheet, entry, secrecy)
    )
    if previous_entry is None:
        return CommandResult()
    return _report_reveal(context, character, previous_entry)


@register_command("truth.move", MoveTruthForm, by=PLAYERS)
def move_truth(
    context: CommandContext, character: str, entry: str, chapter: str, before: str
) -> None:
    def apply_move(sheet: Sheet) -> Sheet:
        other_entries = edits.get_chapter(edits.remove_entry(sheet, entry), chapter).entries
        return edits.move_entry(
            sheet, entry, chapter, edits.get_preceding_id(other_entries, before)
        )

    versioning.edit_sheet(context, character, apply_move)


@register_command("truth.remove", RemoveTruthForm, by=PLAYERS)
def remove_truth(context: CommandContext, character: str, entry: str, edit: Edit) -> CommandResult:
    def apply_removal(sheet: Sheet) -> Sheet:
        current_entry = edits.get_entry(sheet, entry)
        edit.confirm_deletion(wording=current_entry.wording, note=current_entry.note)
        return edits.remove_entry(sheet, entry)

    versioning.edit_sheet(context, character, apply_removal)
    undo = ("sheet.recover", {"character": character, "part": entry})
    return CommandResult(notice=gettext("Removed from the sheet."), undo=undo)


def _apply_secrecy_marker(entry: Entry) -> Entry:
    wording, secrecy = extract_secrecy_marker(entry.wording)
    return edits.apply_min_secrecy(replace(entry, wording=wording or entry.wording), secrecy)


def _get_or_add_last_chapter(sheet: Sheet, secrecy: Secrecy) -> tuple[Sheet, str]:
    for chapter in reversed(sheet.chapters):
        if chapter.secrecy <= secrecy:
            return sheet, chapter.id
    return edits.get_or_add_chapter(sheet, "", secrecy)


def _report_reveal(
    context: CommandContext, character_uid: str, previous_entry: Entry
) -> CommandResult:
    """If the entry became less secret, create the event for a truth and the notice for a note."""
    character = get_character(context, character_uid)
    current_entry = get_sheet(context, character_uid).find_entry(previous_entry.id)
    if current_entry is None or current_entry.secrecy >= previous_entry.secrecy:
        return CommandResult()
    if current_entry.is_truth:
        audience = get_secrecy_audience(context.snapshot, character, current_entry.secrecy)
        context.create_event(
            TRUTH_REVEALED(
                name=quote_name(character_uid, character.name),
                wording=quote_entry(character_uid, current_entry.id, current_entry.wording),
            ),
            audience=audience,
            character=character_uid,
        )
    return CommandResult(
        notice=gettext("Revealed. Its note stays secret.") if previous_entry.note else ""
    )

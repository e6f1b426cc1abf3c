"""Reverts the changes of one version, and keeps those made since."""

from dataclasses import replace

from sheets.document import edits
from sheets.document.diff import PartChange, diff_sheets
from sheets.document.recovery import find_preceding_id, recover_part
from sheets.document.sheet import Chapter, Entry, Sheet


def revert_changes(sheet: Sheet, before: Sheet, after: Sheet) -> Sheet:
    """Revert each change from `before` to `after` whose result is still in `sheet`.

    Both must be redacted against `sheet`, so that none of their parts is less secret.
    """
    sheet_diff = diff_sheets(before, after)
    for header_change in sheet_diff.header:
        if getattr(sheet, header_change.field) == header_change.after:
            sheet = replace(sheet, **{header_change.field: header_change.before})
    old_indexes = {part.id: index for index, part in enumerate(before.iter_parts())}

    def compute_order(change: PartChange) -> tuple[int, bool]:
        """Old parts go first, in order. Added chapters go last, once they are empty."""
        return old_indexes.get(change.id, len(old_indexes)), isinstance(change.part, Chapter)

    for change in sorted(sheet_diff.changes, key=compute_order):
        if change.after is None:
            sheet = recover_part(sheet, before, change.id)
        elif isinstance(change.part, Entry):
            sheet = _revert_entry(sheet, before, change)
        else:
            sheet = _revert_chapter(sheet, before, change)
    return sheet


def _revert_entry(sheet: Sheet, before: Sheet, change: PartChange) -> Sheet:
    if sheet.find_entry(change.id) != change.part:
        return sheet
    old_entry = before.find_entry(change.id)
    if old_entry is None:
        return edits.remove_entry(sheet, change.id)
    if change.moved:
        return recover_part(edits.remove_entry(sheet, change.id), before, change.id)
    return edits.update_entry(sheet, old_entry)


def _revert_chapter(sheet: Sheet, before: Sheet, change: PartChange) -> Sheet:
    chapter = sheet.find_chapter(change.id)
    if chapter is None or replace(chapter, entries=()) != change.part:
        return sheet
    old_chapter = before.find_chapter(change.id)
    if old_chapter is None:
        return sheet if chapter.entries else edits.remove_chapter(sheet, change.id)
    sheet = edits.rename_chapter(sheet, change.id, old_chapter.title)
    sheet = edits.set_chapter_secrecy(sheet, change.id, old_chapter.secrecy)
    if not change.moved:
        return sheet
    after_id = find_preceding_id(before.chapters, change.id, sheet.chapters)
    return edits.move_chapter(sheet, change.id, after_id)

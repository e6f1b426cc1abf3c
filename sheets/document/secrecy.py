"""Redacts a sheet for a clearance level, and preserves the hidden parts across edits.

An edit applies to the redacted sheet; `merge_hidden_entries` then reinserts the hidden parts. So no
edit or restore can change a hidden part, or fail or give a different result because of one.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from hashlib import blake2s

from sheets.document.edits import START, apply_min_secrecy, insert_parts
from sheets.document.limits import validate_counts, validate_lengths
from sheets.document.sheet import Chapter, Entry, Secrecy, Sheet, generate_part_id

SheetEdit = Callable[[Sheet], Sheet]


def get_secret_levels(sheet: Sheet) -> dict[str, Secrecy]:
    """Return the secrecy, by id, of each part that is secret or was secret when it was removed."""
    current_levels = {part.id: part.secrecy for part in sheet.iter_parts() if part.secrecy}
    return dict(sheet.buried) | current_levels


def redact_sheet(sheet: Sheet, clearance: Secrecy, current_sheet: Sheet | None = None) -> Sheet:
    """Remove the parts above `clearance`.

    For an old version, also apply the secrecy in `current_sheet`.
    """
    secret_levels = get_secret_levels(current_sheet) if current_sheet else {}
    chapters = []
    for chapter in _filter_visible_parts(sheet.chapters, clearance, secret_levels, Secrecy.TABLE):
        entries = _filter_visible_parts(chapter.entries, clearance, secret_levels, chapter.secrecy)
        chapters.append(replace(chapter, entries=entries))
    return replace(sheet, chapters=tuple(chapters), buried=())


def apply_edit(sheet: Sheet, clearance: Secrecy, edit: SheetEdit) -> Sheet:
    before = redact_sheet(sheet, clearance)
    after = clamp_secrecy(edit(before), clearance)
    validate_counts(before, after)
    validate_lengths(after)
    return _record_removed_secrets(merge_hidden_entries(after, sheet, clearance), sheet)


def clamp_secrecy(sheet: Sheet, clearance: Secrecy) -> Sheet:
    """Lower each part's secrecy to at most `clearance`, so that the author can read it."""

    def clamp_part[Part: (Chapter, Entry)](part: Part) -> Part:
        return part if part.secrecy <= clearance else replace(part, secrecy=clearance)

    chapters = (
        replace(clamp_part(chapter), entries=tuple(map(clamp_part, chapter.entries)))
        for chapter in sheet.chapters
    )
    return replace(sheet, chapters=tuple(chapters))


def merge_hidden_entries(edited: Sheet, unredacted: Sheet, clearance: Secrecy) -> Sheet:
    """Reinsert the parts of `unredacted` above `clearance` into `edited`, near where they were."""
    chapters = {chapter.id: chapter for chapter in edited.chapters}
    restored_chapters = {
        _compute_placeholder_id(chapter): chapter
        for chapter in edited.chapters
        if not unredacted.find_chapter(chapter.id)
    }
    old_chapters = []
    for old_chapter in unredacted.chapters:
        if old_chapter.id in chapters:
            entries = _merge_hidden_parts(
                chapters[old_chapter.id].entries, old_chapter.entries, clearance
            )
            chapters[old_chapter.id] = replace(chapters[old_chapter.id], entries=entries)
            old_chapters.append(old_chapter)
        elif (
            old_chapter.secrecy > clearance
            and (restored_chapter := restored_chapters.get(old_chapter.id))
            and restored_chapter.title == old_chapter.title
        ):
            chapters[restored_chapter.id] = replace(
                restored_chapter, entries=restored_chapter.entries + old_chapter.entries
            )
        else:
            old_chapters.append(_build_placeholder_chapter(old_chapter, unredacted, clearance))
    return replace(
        edited, chapters=_merge_hidden_parts(tuple(chapters.values()), old_chapters, clearance)
    )


def _build_placeholder_chapter(chapter: Chapter, unredacted: Sheet, clearance: Secrecy) -> Chapter:
    """Return a secret chapter that holds a removed chapter's hidden entries until its restore."""
    hidden_entries = tuple(entry for entry in chapter.entries if entry.secrecy > clearance)
    if chapter.secrecy > clearance or not hidden_entries:
        return chapter
    placeholder_id = _compute_placeholder_id(chapter)
    if unredacted.find_chapter(placeholder_id):
        placeholder_id = generate_part_id()
    secrecy = min(entry.secrecy for entry in hidden_entries)
    return Chapter(chapter.title, hidden_entries, secrecy, placeholder_id)


def _compute_placeholder_id(chapter: Chapter) -> str:
    return blake2s(chapter.id.encode(), digest_size=6).hexdigest()


def _merge_hidden_parts[Part: (Chapter, Entry)](
    merged_parts: tuple[Part, ...], old_parts: Iterable[Part], clearance: Secrecy
) -> tuple[Part, ...]:
    visible_ids = {part.id for part in merged_parts}
    anchor_id = START
    for part in old_parts:
        if part.secrecy > clearance:
            merged_parts = insert_parts(merged_parts, [part], anchor_id)
            anchor_id = part.id
        elif part.id in visible_ids:
            anchor_id = part.id
    return merged_parts


def _filter_visible_parts[Part: (Chapter, Entry)](
    parts: tuple[Part, ...],
    clearance: Secrecy,
    secret_levels: Mapping[str, Secrecy],
    min_secrecy: Secrecy,
) -> tuple[Part, ...]:
    if not min_secrecy and not any(part.secrecy or part.id in secret_levels for part in parts):
        return parts
    adjusted_parts = (
        apply_min_secrecy(part, max(min_secrecy, secret_levels.get(part.id, min_secrecy)))
        for part in parts
    )
    return tuple(part for part in adjusted_parts if part.secrecy <= clearance)


def _record_removed_secrets(sheet: Sheet, previous_sheet: Sheet) -> Sheet:
    current_ids = {part.id for part in sheet.iter_parts()}
    removed_secrets = sorted(
        item for item in get_secret_levels(previous_sheet).items() if item[0] not in current_ids
    )
    return replace(sheet, buried=tuple(removed_secrets))

"""Copies parts, ids and secrecy from another version of a sheet."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Set
from dataclasses import replace
from operator import attrgetter

from sheets.document import edits
from sheets.document.edits import START, apply_min_secrecy
from sheets.document.sheet import Chapter, Entry, Kind, Sheet, generate_part_id


def recover_part(sheet: Sheet, old_sheet: Sheet, part_id: str) -> Sheet:
    """Reinsert the removed chapter or entry `part_id` at its position in `old_sheet`."""
    current_ids = {part.id for part in sheet.iter_parts()}
    if part_id in current_ids:
        return sheet
    if chapter := old_sheet.find_chapter(part_id):
        entries = tuple(entry for entry in chapter.entries if entry.id not in current_ids)
        after = find_preceding_id(old_sheet.chapters, part_id, sheet.chapters)
        return edits.add_chapter(sheet, replace(chapter, entries=entries), after)
    entry = edits.get_entry(old_sheet, part_id)
    old_chapter = edits.get_entry_chapter(old_sheet, part_id)
    if old_chapter.id not in current_ids:
        sheet = edits.add_chapter(sheet, replace(old_chapter, entries=()))
    after = find_preceding_id(
        old_chapter.entries, part_id, edits.get_chapter(sheet, old_chapter.id).entries
    )
    return edits.add_entries(sheet, old_chapter.id, [entry], after)


def restore_sheet(sheet: Sheet, old_sheet: Sheet, revealed_ids: Set[str]) -> Sheet:
    """Return `old_sheet`, adjusted so that no part of `sheet` changes secrecy.

    `old_sheet` must be redacted against `sheet`, so that none of its parts is less secret. A part
    that is more secret there keeps its current value. So does a part that is missing there and is
    in `revealed_ids`: the author could not read it, so its absence is not a request to remove it.
    """
    current_entries = {entry.id: entry for entry in sheet.entries}
    chapters = []
    for chapter in old_sheet.chapters:
        entries: list[Entry] = []
        for entry in chapter.entries:
            current_entry = current_entries.get(entry.id, entry)
            if current_entry.secrecy < entry.secrecy:
                entries += _extract_unrevealed_text(entry, current_entry)
            else:
                entries.append(entry)
        current_chapter = sheet.find_chapter(chapter.id) or chapter
        is_revealed = current_chapter.secrecy < chapter.secrecy
        chapters.append(
            replace(current_chapter if is_revealed else chapter, entries=tuple(entries))
        )
    retained_ids = revealed_ids | {entry.id for entry in old_sheet.entries}
    return _retain_parts(replace(old_sheet, chapters=tuple(chapters)), sheet, retained_ids)


def inherit_ids_and_secrecy(new_sheet: Sheet, old_sheet: Sheet) -> Sheet:
    """Give each part the id and minimum secrecy of the part of `old_sheet` with the same text.

    An entry that only its chapter's inherited secrecy would hide stays in its old chapter.
    """
    old_chapters = _match_parts(new_sheet.chapters, old_sheet.chapters, attrgetter("title"))
    old_entries = _match_parts(new_sheet.entries, old_sheet.entries, attrgetter("wording"))
    chapters, excluded_entries = [], []
    for new_chapter in new_sheet.chapters:
        chapter = _inherit_part(new_chapter, old_chapters)
        entries = []
        for new_entry in new_chapter.entries:
            entry = _inherit_part(new_entry, old_entries)
            if new_entry.id in old_entries and entry.secrecy < chapter.secrecy:
                excluded_entries.append(entry)
            else:
                entries.append(apply_min_secrecy(entry, chapter.secrecy))
        chapters.append(replace(chapter, entries=tuple(entries)))
    sheet = replace(new_sheet, chapters=tuple(chapters))
    for entry in excluded_entries:
        old_title = edits.get_entry_chapter(old_sheet, entry.id).title
        sheet = edits.add_entry_by_chapter_title(sheet, old_title, entry)
    return sheet


def _extract_unrevealed_text(old_entry: Entry, revealed_entry: Entry) -> list[Entry]:
    """Return the text of `old_entry` that `revealed_entry` lacks, as a new secret entry."""
    if old_entry.wording != revealed_entry.wording:
        return [replace(old_entry, id=generate_part_id())]
    if old_entry.note not in ("", revealed_entry.note):
        return [Entry(old_entry.note, secrecy=old_entry.secrecy, kind=Kind.PROSE)]
    return []


def _retain_parts(sheet: Sheet, source_sheet: Sheet, part_ids: Set[str]) -> Sheet:
    """Insert the parts of `source_sheet` that are in `part_ids` and missing from `sheet`."""
    existing_ids = {part.id for part in sheet.iter_parts()}
    missing_ids = part_ids - existing_ids
    for chapter in source_sheet.chapters:
        missing_entries = [entry for entry in chapter.entries if entry.id in missing_ids]
        if chapter.id not in existing_ids and (missing_entries or chapter.id in missing_ids):
            after = find_preceding_id(source_sheet.chapters, chapter.id, sheet.chapters)
            sheet = edits.add_chapter(sheet, replace(chapter, entries=()), after)
        for entry in missing_entries:
            sheet = recover_part(sheet, source_sheet, entry.id)
    return sheet


def _match_parts[Part: (Chapter, Entry)](
    new_parts: tuple[Part, ...], old_parts: tuple[Part, ...], get_text: Callable[[Part], str]
) -> dict[str, Part]:
    """Return, by the id of a new part, the old part with the same text.

    Parts of equal secrecy are paired first, so that duplicates do not exchange their secrecy.
    """
    unmatched_parts: defaultdict[str, list[Part]] = defaultdict(list)
    for part in old_parts:
        unmatched_parts[get_text(part)].append(part)
    matches: dict[str, Part] = {}
    for part in new_parts:
        candidates = unmatched_parts[get_text(part)]
        if old_part := next((other for other in candidates if other.secrecy == part.secrecy), None):
            candidates.remove(old_part)
            matches[part.id] = old_part
    for part in new_parts:
        candidates = unmatched_parts[get_text(part)]
        if candidates and part.id not in matches:
            matches[part.id] = candidates.pop(0)
    return matches


def _inherit_part[Part: (Chapter, Entry)](part: Part, old_parts: Mapping[str, Part]) -> Part:
    old_part = old_parts.get(part.id, part)
    return apply_min_secrecy(replace(part, id=old_part.id), old_part.secrecy)


def find_preceding_id[Part: (Chapter, Entry)](
    old_parts: tuple[Part, ...], part_id: str, current_parts: tuple[Part, ...]
) -> str:
    """Return the id of the nearest part before `part_id` that is in `current_parts`, or `START`."""
    old_ids = [part.id for part in old_parts]
    current_ids = {part.id for part in current_parts}
    for candidate_id in reversed(old_ids[: old_ids.index(part_id)]):
        if candidate_id in current_ids:
            return candidate_id
    return START

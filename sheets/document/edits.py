"""Pure edit functions: each takes a sheet and returns a new one."""

from collections.abc import Container, Iterable
from dataclasses import replace

from sheets.document.limits import SheetError, SheetErrorCode
from sheets.document.sheet import Chapter, Entry, Kind, Secrecy, Sheet
from sheets.document.text import normalize_line, normalize_prose

# Values of `after`: a part's id inserts after that part, START inserts first, and any other value
# appends.
START = "start"


def get_chapter(sheet: Sheet, chapter_id: str) -> Chapter:
    return _require_part(sheet.find_chapter(chapter_id))


def get_entry(sheet: Sheet, entry_id: str) -> Entry:
    return _require_part(sheet.find_entry(entry_id))


def get_entry_chapter(sheet: Sheet, entry_id: str) -> Chapter:
    return _require_part(sheet.find_entry_chapter(entry_id))


def list_chapters_by_title(sheet: Sheet, title: str) -> list[Chapter]:
    folded_title = normalize_line(title).casefold()
    return [chapter for chapter in sheet.chapters if chapter.title.casefold() == folded_title]


def add_chapter(sheet: Sheet, chapter: Chapter, after: str = "") -> Sheet:
    normalized_chapter = replace(chapter, title=normalize_line(chapter.title))
    return replace(sheet, chapters=insert_parts(sheet.chapters, [normalized_chapter], after))


def get_or_add_chapter(sheet: Sheet, title: str, secrecy: Secrecy) -> tuple[Sheet, str]:
    """Find or add a chapter with this `title` that is no more secret than `secrecy`."""
    for chapter in list_chapters_by_title(sheet, title):
        if chapter.secrecy <= secrecy:
            return sheet, chapter.id
    chapter = Chapter(title, secrecy=secrecy)
    return add_chapter(sheet, chapter, after="" if title else START), chapter.id


def rename_chapter(sheet: Sheet, chapter_id: str, title: str) -> Sheet:
    chapter = get_chapter(sheet, chapter_id)
    return _replace_chapter(sheet, replace(chapter, title=normalize_line(title)))


def set_chapter_secrecy(sheet: Sheet, chapter_id: str, secrecy: Secrecy) -> Sheet:
    """Raising a chapter's secrecy also raises its entries'. Lowering it reveals only the title."""
    return _replace_chapter(sheet, replace(get_chapter(sheet, chapter_id), secrecy=secrecy))


def reveal_chapter(sheet: Sheet, chapter_id: str) -> Sheet:
    """Reveal the chapter's title, and each entry that has the same secrecy as the chapter."""
    chapter = get_chapter(sheet, chapter_id)
    sheet = set_chapter_secrecy(sheet, chapter_id, Secrecy.TABLE)
    for entry in chapter.entries:
        if entry.secrecy == chapter.secrecy:
            sheet = set_entry_secrecy(sheet, entry.id, Secrecy.TABLE)
    return sheet


def unhide_chapter(
    sheet: Sheet, chapter_id: str, secrecy: Secrecy, entry_ids: Container[str]
) -> Sheet:
    """Undo hiding a chapter: reset it and the entries in `entry_ids`, with notes, to `secrecy`."""
    chapter = get_chapter(sheet, chapter_id)
    entries = (
        replace(entry, secrecy=secrecy) if entry.id in entry_ids else entry
        for entry in chapter.entries
    )
    return _replace_chapter(sheet, replace(chapter, secrecy=secrecy, entries=tuple(entries)))


def remove_chapter(sheet: Sheet, chapter_id: str) -> Sheet:
    removed_chapter = get_chapter(sheet, chapter_id)
    chapters = tuple(chapter for chapter in sheet.chapters if chapter.id != removed_chapter.id)
    return replace(sheet, chapters=chapters)


def move_chapter(sheet: Sheet, chapter_id: str, after: str) -> Sheet:
    return add_chapter(remove_chapter(sheet, chapter_id), get_chapter(sheet, chapter_id), after)


def add_entries(sheet: Sheet, chapter_id: str, entries: Iterable[Entry], after: str = "") -> Sheet:
    chapter = get_chapter(sheet, chapter_id)
    new_entries = insert_parts(chapter.entries, map(_normalize_entry, entries), after)
    return _replace_chapter(sheet, replace(chapter, entries=new_entries))


def add_entry_by_chapter_title(sheet: Sheet, title: str, entry: Entry) -> Sheet:
    sheet, chapter_id = get_or_add_chapter(sheet, title, entry.secrecy)
    return add_entries(sheet, chapter_id, [entry])


def reword_entry(sheet: Sheet, entry_id: str, wording: str) -> Sheet:
    entry = get_entry(sheet, entry_id)
    return _replace_entry(sheet, entry, [_normalize_entry(replace(entry, wording=wording))])


def update_entry(sheet: Sheet, entry: Entry) -> Sheet:
    """Replace the entry that has the id of `entry`."""
    old_entry = get_entry(sheet, entry.id)
    reworded_entry = _normalize_entry(replace(entry, secrecy=old_entry.secrecy))
    reworded_sheet = _replace_entry(sheet, old_entry, [reworded_entry])
    return set_entry_secrecy(reworded_sheet, entry.id, entry.secrecy)


def remove_entry(sheet: Sheet, entry_id: str) -> Sheet:
    return _replace_entry(sheet, get_entry(sheet, entry_id), [])


def move_entry(sheet: Sheet, entry_id: str, chapter_id: str, after: str) -> Sheet:
    """Move an entry. A more secret `chapter_id` is rejected, since it would hide the entry."""
    entry = get_entry(sheet, entry_id)
    if get_chapter(sheet, chapter_id).secrecy > entry.secrecy:
        raise SheetError(SheetErrorCode.CHAPTER_MORE_SECRET)
    return add_entries(remove_entry(sheet, entry_id), chapter_id, [entry], after)


def set_entry_secrecy(sheet: Sheet, entry_id: str, secrecy: Secrecy) -> Sheet:
    """Set an entry's secrecy. Lowering it reveals only the wording.

    The note remains as a secret prose entry. An entry moves out of a more secret chapter, so that
    the chapter's title is not revealed.
    """
    entry = get_entry(sheet, entry_id)
    if secrecy >= entry.secrecy:
        return _replace_entry(sheet, entry, [replace(entry, secrecy=secrecy)])
    revealed_entry = replace(entry, secrecy=secrecy, note="")
    note_entries = [Entry(entry.note, secrecy=entry.secrecy, kind=Kind.PROSE)] if entry.note else []
    if get_entry_chapter(sheet, entry_id).secrecy <= secrecy:
        return _replace_entry(sheet, entry, [revealed_entry, *note_entries])
    sheet = _replace_entry(sheet, entry, note_entries)
    return add_entry_by_chapter_title(sheet, "", revealed_entry)


def insert_parts[Part: (Chapter, Entry)](
    parts: tuple[Part, ...], new_parts: Iterable[Part], after: str
) -> tuple[Part, ...]:
    ids = [START, *(part.id for part in parts)]
    index = ids.index(after) if after in ids else len(parts)
    return parts[:index] + tuple(new_parts) + parts[index:]


def get_preceding_id[Part: (Chapter, Entry)](parts: tuple[Part, ...], before: str) -> str:
    """Return the `after` value that inserts before the part `before`, or appends if absent."""
    ids = [START, *(part.id for part in parts)]
    return ids[ids.index(before) - 1] if before in ids[1:] else ""


def apply_min_secrecy[Part: (Chapter, Entry)](part: Part, secrecy: Secrecy) -> Part:
    return part if part.secrecy >= secrecy else replace(part, secrecy=secrecy)


def _normalize_entry(entry: Entry) -> Entry:
    normalize = normalize_line if entry.is_truth else normalize_prose
    return replace(entry, wording=normalize(entry.wording), note=normalize_line(entry.note))


def _replace_entry(sheet: Sheet, entry: Entry, replacements: list[Entry]) -> Sheet:
    chapter = get_entry_chapter(sheet, entry.id)
    index = chapter.entries.index(entry)
    entries = (*chapter.entries[:index], *replacements, *chapter.entries[index + 1 :])
    return _replace_chapter(sheet, replace(chapter, entries=entries))


def _replace_chapter(sheet: Sheet, chapter: Chapter) -> Sheet:
    entries = tuple(apply_min_secrecy(entry, chapter.secrecy) for entry in chapter.entries)
    chapter = replace(chapter, entries=entries)
    chapters = tuple(chapter if other.id == chapter.id else other for other in sheet.chapters)
    return replace(sheet, chapters=chapters)


def _require_part[Part: (Chapter, Entry)](part: Part | None) -> Part:
    if part is None:
        raise SheetError(SheetErrorCode.NOT_FOUND)
    return part

"""Converts a sheet diff into rows for display."""

from collections.abc import Iterator
from dataclasses import dataclass

from campaigns.cache import Snapshot
from campaigns.merging.words import Span, diff_words
from sheets.document.diff import HeaderChange, PartChange, diff_sheets
from sheets.document.sheet import Chapter, Entry, Sheet
from sheets.selectors.worldviews import format_worldview


@dataclass(frozen=True)
class ChangeRow:
    # added, removed, reworded, moved, secrecy, kind, or the name of a header field.
    kind: str
    spans: tuple[Span, ...] = ()
    note: tuple[Span, ...] = ()
    part: Chapter | Entry | None = None
    chapter: str = ""
    former_chapter: str = ""

    @property
    def is_chapter(self) -> bool:
        return isinstance(self.part, Chapter)


def compare_sheets(snapshot: Snapshot, before: Sheet, after: Sheet) -> list[ChangeRow]:
    sheet_diff = diff_sheets(before, after)
    removed_chapters = (
        chapter for chapter in before.chapters if not after.find_chapter(chapter.id)
    )
    titles = {chapter.id: chapter.title for chapter in (*after.chapters, *removed_chapters)}
    chapter_ids = list(titles)
    changes = sorted(
        sheet_diff.changes, key=lambda change: chapter_ids.index(_get_chapter_id(change))
    )
    header_rows = [_build_header_row(snapshot, change) for change in sheet_diff.header]
    return header_rows + [row for change in changes for row in _build_change_rows(change, titles)]


def _get_chapter_id(change: PartChange) -> str:
    position = change.after or change.before
    return position.chapter_id if position and position.chapter_id else change.id


def _build_header_row(snapshot: Snapshot, change: HeaderChange) -> ChangeRow:
    if change.field == "portrait":
        return ChangeRow("portrait")
    before, after = change.before, change.after
    if change.field == "worldview":
        before = format_worldview(snapshot, before)
        after = format_worldview(snapshot, after)
    return ChangeRow(change.field, diff_words(before, after))


def _build_change_rows(change: PartChange, titles: dict[str, str]) -> Iterator[ChangeRow]:
    old_part = change.before.part if change.before else None
    new_part = change.after.part if change.after else None
    chapter_title = titles[_get_chapter_id(change)]
    former_chapter_title = titles.get(change.before.chapter_id, "") if change.before else ""
    old_text, old_note = _get_text_and_note(old_part)
    new_text, new_note = _get_text_and_note(new_part)
    unchanged_spans = (Span(new_text, "kept"),)
    if (old_text, old_note) != (new_text, new_note):
        if not new_part:
            kind = "removed"
        elif not old_part:
            kind = "added"
        else:
            kind = "reworded"
        note = diff_words(old_note, new_note) if old_note != new_note else ()
        yield ChangeRow(kind, diff_words(old_text, new_text), note, change.part, chapter_title)
    if change.moved:
        yield ChangeRow("moved", unchanged_spans, (), new_part, chapter_title, former_chapter_title)
    if old_part and new_part and old_part.secrecy != new_part.secrecy:
        yield ChangeRow("secrecy", unchanged_spans, (), new_part, chapter_title)
    if (
        isinstance(old_part, Entry)
        and isinstance(new_part, Entry)
        and old_part.kind != new_part.kind
    ):
        yield ChangeRow("kind", unchanged_spans, (), new_part, chapter_title)


def _get_text_and_note(part: Chapter | Entry | None) -> tuple[str, str]:
    if isinstance(part, Entry):
        return part.wording, part.note
    return part.title if part else "", ""

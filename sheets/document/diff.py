"""Computes and applies the differences between two sheets."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

from sheets.document.sheet import Chapter, Entry, Sheet

HEADER_FIELDS = ("name", "portrait", "voice", "worldview")


@dataclass(frozen=True, slots=True)
class PartPosition:
    """An entry's position in its chapter, or a chapter's position in its sheet.

    For a chapter, `chapter_id` is empty and `part` has no entries.
    """

    part: Chapter | Entry
    chapter_id: str
    index: int


@dataclass(frozen=True, slots=True)
class PartChange:
    """A change to one chapter or entry.

    `before` is None if it was added, `after` if it was removed.
    """

    id: str
    before: PartPosition | None
    after: PartPosition | None
    moved: bool = False

    @property
    def part(self) -> Chapter | Entry:
        """The new value of the part, or its last value if it was removed."""
        return next(position.part for position in (self.after, self.before) if position)


@dataclass(frozen=True, slots=True)
class HeaderChange:
    field: str
    before: Any
    after: Any


@dataclass(frozen=True, slots=True)
class SheetDiff:
    header: tuple[HeaderChange, ...]
    changes: tuple[PartChange, ...]


def diff_sheets(before: Sheet, after: Sheet) -> SheetDiff:
    fields = (
        HeaderChange(name, getattr(before, name), getattr(after, name)) for name in HEADER_FIELDS
    )
    header = tuple(field for field in fields if field.before != field.after)
    changes = _diff_parts(_get_part_positions(before), _get_part_positions(after))
    return SheetDiff(header, tuple(changes))


def apply_diff(sheet: Sheet, sheet_diff: SheetDiff) -> Sheet:
    changes = {change.id: change for change in sheet_diff.changes}
    parts_by_chapter: defaultdict[str, list[Any]] = defaultdict(list)
    for part_id, position in _get_part_positions(sheet).items():
        change = changes.get(part_id, PartChange(part_id, position, position))
        if change.after and not change.moved:
            parts_by_chapter[position.chapter_id].append(change.after.part)
    inserted_positions = (
        change.after
        for change in sheet_diff.changes
        if change.after and (change.moved or not change.before)
    )
    for position in sorted(inserted_positions, key=lambda position: position.index):
        parts_by_chapter[position.chapter_id].insert(position.index, position.part)
    chapters = tuple(
        replace(chapter, entries=tuple(parts_by_chapter[chapter.id]))
        for chapter in parts_by_chapter[""]
    )
    header_values = {change.field: change.after for change in sheet_diff.header}
    return replace(sheet, chapters=chapters, **header_values)


def _diff_parts(old: dict[str, PartPosition], new: dict[str, PartPosition]) -> Iterator[PartChange]:
    unmoved_ids = _find_unmoved_ids(old, new)
    for part_id, position in new.items():
        old_position = old.get(part_id)
        moved = old_position is not None and part_id not in unmoved_ids
        if old_position is None or moved or old_position.part != position.part:
            yield PartChange(part_id, old_position, position, moved)
    for part_id, old_position in old.items():
        if part_id not in new:
            yield PartChange(part_id, old_position, None)


def _find_unmoved_ids(old: dict[str, PartPosition], new: dict[str, PartPosition]) -> set[str]:
    """Return the ids of parts that kept their relative order, even if their index changed."""
    ids_by_chapter: defaultdict[str, list[str]] = defaultdict(list)
    for part_id, position in new.items():
        if part_id in old and old[part_id].chapter_id == position.chapter_id:
            ids_by_chapter[position.chapter_id].append(part_id)
    unmoved_ids: set[str] = set()
    for new_order in ids_by_chapter.values():
        old_order = sorted(new_order, key=lambda part_id: old[part_id].index)
        if old_order == new_order:
            unmoved_ids.update(new_order)
            continue
        for start, _, size in SequenceMatcher(None, old_order, new_order).get_matching_blocks():
            unmoved_ids.update(old_order[start : start + size])
    return unmoved_ids


def _get_part_positions(sheet: Sheet) -> dict[str, PartPosition]:
    positions = {}
    for chapter_index, chapter in enumerate(sheet.chapters):
        positions[chapter.id] = PartPosition(replace(chapter, entries=()), "", chapter_index)
        for index, entry in enumerate(chapter.entries):
            positions[entry.id] = PartPosition(entry, chapter.id, index)
    return positions

"""The dataclasses of the sheet document. Their field names are stored as JSON."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum
from typing import Any, Literal

from pydantic import TypeAdapter

Mode = Literal["weakened", "normal", "heroic"]


class Secrecy(IntEnum):
    """Who can read a part. A viewer's *clearance* is the highest secrecy that they can read."""

    TABLE = 0
    OWNER = 1
    GM = 2


class Kind(StrEnum):
    TRUTH = "truth"
    PROSE = "prose"


def generate_part_id() -> str:
    # Random, because a gap in sequential ids would reveal that a hidden part exists.
    return os.urandom(6).hex()


@dataclass(frozen=True, slots=True)
class Entry:
    """A truth (one line of plain text, which can be bet) or a passage of Markdown prose."""

    wording: str
    note: str = ""
    secrecy: Secrecy = Secrecy.TABLE
    kind: Kind = Kind.TRUTH
    id: str = field(default_factory=generate_part_id)

    @property
    def is_truth(self) -> bool:
        return self.kind is Kind.TRUTH


@dataclass(frozen=True, slots=True)
class Chapter:
    """A list of entries with an optional title. No entry is less secret than its chapter."""

    title: str = ""
    entries: tuple[Entry, ...] = ()
    secrecy: Secrecy = Secrecy.TABLE
    id: str = field(default_factory=generate_part_id)

    @property
    def truths(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if entry.is_truth)


@dataclass(frozen=True, slots=True)
class Worldview:
    """How a character's dice are read. `prism` is a code such as "theism" or "own:<uid>"."""

    prism: str = "standard"
    mode: Mode = "normal"
    scale: int = 1
    lunar: bool = False
    illuminated: bool = False


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    portrait: str = ""
    voice: str = ""
    worldview: Worldview = Worldview()
    chapters: tuple[Chapter, ...] = ()
    # The id and secrecy of each part that was secret when removed, so that old versions keep it
    # hidden.
    buried: tuple[tuple[str, Secrecy], ...] = ()

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(entry for chapter in self.chapters for entry in chapter.entries)

    @property
    def truths(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if entry.is_truth)

    def iter_parts(self) -> Iterator[Chapter | Entry]:
        for chapter in self.chapters:
            yield chapter
            yield from chapter.entries

    def find_entry(self, entry_id: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.id == entry_id), None)

    def find_chapter(self, chapter_id: str) -> Chapter | None:
        return next((chapter for chapter in self.chapters if chapter.id == chapter_id), None)

    def find_entry_chapter(self, entry_id: str) -> Chapter | None:
        for chapter in self.chapters:
            if any(entry.id == entry_id for entry in chapter.entries):
                return chapter
        return None


def copy_with_new_ids(sheet: Sheet) -> Sheet:
    chapters = []
    for chapter in sheet.chapters:
        entries = tuple(replace(entry, id=generate_part_id()) for entry in chapter.entries)
        chapters.append(replace(chapter, id=generate_part_id(), entries=entries))
    return replace(sheet, chapters=tuple(chapters))


SHEET_ADAPTER = TypeAdapter(Sheet)


def dump_sheet(sheet: Sheet) -> dict[str, Any]:
    return dict(SHEET_ADAPTER.dump_python(sheet, mode="json", exclude_defaults=True))


def load_sheet(data: object) -> Sheet:
    return SHEET_ADAPTER.validate_python(data)

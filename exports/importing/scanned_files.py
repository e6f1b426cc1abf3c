"""The result of reading each file. Summaries stay in memory, and content waits on disk."""

import pickle
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from exports.choices import TargetKind
from exports.importing.paths import build_source_key
from exports.importing.references import Reference, Segment
from exports.importing.values import Post


@dataclass(frozen=True)
class ScannedImage:
    path: str
    location: Path
    size: int
    # Derived from its content.
    uid: str


@dataclass(frozen=True)
class NoteContent:
    body: list[Segment]
    # The front matter that readers see, as a list.
    properties: list[Segment]
    # The front matter that the sheet parser reads, as lines.
    sheet_settings: list[str]
    played_at: datetime | None


@dataclass(frozen=True)
class SessionContent:
    title: str
    posts: list[tuple[Post, list[Segment]]]


@dataclass(frozen=True)
class ScannedSession:
    # Holds a `SessionContent`.
    location: Path
    started_at: datetime
    post_count: int


@dataclass(frozen=True)
class ScannedDocument:
    """A note or, if it has `sessions`, a chat log."""

    path: str
    # Holds the `NoteContent` of a note.
    location: Path
    title: str
    detected_kind: TargetKind
    # False if `title` is only the name of the file.
    has_own_title: bool = False
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    # Docusaurus links to a note by these.
    slugs: tuple[str, ...] = ()
    # The text of each heading by its slug, and a heading's slug by the id of an anchor below it.
    headings: Mapping[str, str] = field(default_factory=dict)
    anchors: Mapping[str, str] = field(default_factory=dict)
    image_references: tuple[Reference, ...] = ()
    # By the target that refers to it.
    embedded_images: Mapping[str, ScannedImage] = field(default_factory=dict)
    # Whether it fits in one page or can be split, before its links are rewritten.
    fits_in_pages: bool = True
    sessions: tuple[ScannedSession, ...] = ()
    # Of the file's content. Empty for a blank file, which resembles every other.
    digest: str = ""
    # The `source` that `exports.importing.renames` gave it, if any.
    assigned_source: str = ""

    @property
    def source(self) -> str:
        """Identifies the file across imports."""
        return self.assigned_source or build_source_key(self.path)

    @property
    def allowed_kinds(self) -> list[TargetKind]:
        return [TargetKind.SESSION, TargetKind.SKIP] if self.sessions else list(TargetKind)


def save_value(location: Path, value: object) -> None:
    location.write_bytes(pickle.dumps(value))


def load_value(location: Path) -> Any:
    """`location` must have been written by `save_value`. Uploaded bytes have other names."""
    return pickle.loads(location.read_bytes())

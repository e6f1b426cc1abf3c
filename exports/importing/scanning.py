"""Reads the files of an import. It runs in worker processes, and uses no database."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from django.utils.translation import gettext as _

from campaigns import images
from campaigns.fields import normalize_text
from exports.choices import TargetKind
from exports.import_report import Finding, Reason
from exports.importing import paths
from exports.importing.note_scanning import list_image_references, scan_note
from exports.importing.readers.csv_table import read_csv_table
from exports.importing.readers.discord import read_discord_log
from exports.importing.readers.markdown import read_markdown, read_mdx
from exports.importing.readers.word import read_word_document
from exports.importing.references import Reference, split_references
from exports.importing.scanned_files import (
    ScannedDocument,
    ScannedImage,
    ScannedSession,
    SessionContent,
    save_value,
)
from exports.importing.unpacking import SourceFile
from exports.importing.values import Document, PastSession, UnreadableFileError
from exports.package import MEGABYTE

# A Discord log takes about 1 kB a message.
MAX_DOCUMENT_MB = 150

type ScanResult = ScannedDocument | ScannedImage | Finding

READERS_BY_SUFFIX: dict[str, Callable[[bytes], Document | Sequence[PastSession]]] = {
    **dict.fromkeys(paths.MARKDOWN_SUFFIXES, read_markdown),
    ".mdx": read_mdx,
    ".csv": read_csv_table,
    ".docx": read_word_document,
    ".json": lambda data: read_discord_log(BytesIO(data)),
}


def is_supported_path(path: str) -> bool:
    return paths.get_suffix(path) in (*READERS_BY_SUFFIX, *paths.IMAGE_SUFFIXES)


def scan_files(files: Sequence[tuple[SourceFile, Path]]) -> list[ScanResult]:
    """Each file comes with the location at which to save its content."""
    return [_scan_file(file, location) for file, location in files]


def _scan_file(file: SourceFile, location: Path) -> ScanResult:
    if not is_supported_path(file.path):
        return Finding(Reason.UNSUPPORTED, file.path)
    read_file = READERS_BY_SUFFIX.get(paths.get_suffix(file.path))
    try:
        data = _read_bytes(file, MAX_DOCUMENT_MB if read_file else images.MAX_MEGABYTES)
        if not read_file:
            return ScannedImage(file.path, file.location, file.size, paths.derive_uid(data))
        content = read_file(data)
        if isinstance(content, Document):
            document = scan_note(file.path, content, location)
        else:
            document = _scan_chat_log(file.path, content, location)
        return replace(document, digest=paths.derive_uid(data) if data.strip() else "")
    except UnreadableFileError as error:
        return Finding(Reason.UNREADABLE, file.path, str(error))
    except RecursionError:
        # From deeply nested HTML.
        return Finding(Reason.UNREADABLE, file.path)


def _read_bytes(file: SourceFile, limit_mb: int) -> bytes:
    if file.size > limit_mb * MEGABYTE:
        raise UnreadableFileError(_("This file is past the limit of %d MB.") % limit_mb)
    try:
        return file.location.read_bytes()
    except PermissionError as error:
        raise UnreadableFileError(error.strerror) from error


def _scan_chat_log(path: str, sessions: Sequence[PastSession], location: Path) -> ScannedDocument:
    scanned_sessions = []
    image_references: list[Reference] = []
    for index, session in enumerate(sessions):
        posts = [
            (replace(post, text=""), split_references(normalize_text(post.text)))
            for post in session.posts
        ]
        for _post, segments in posts:
            image_references += list_image_references(segments)
        session_location = location.with_suffix(f".session{index}")
        save_value(session_location, SessionContent(session.title, posts))
        started_at = session.posts[0].created_at
        scanned_sessions.append(ScannedSession(session_location, started_at, len(posts)))
    return ScannedDocument(
        path,
        location,
        paths.get_display_name(path),
        TargetKind.SESSION,
        image_references=tuple(image_references),
        sessions=tuple(scanned_sessions),
    )

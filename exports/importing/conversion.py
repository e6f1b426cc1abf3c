"""Converts scanned documents to the pages, sheets and sessions that are stored."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import count, takewhile

from campaigns import markdown
from campaigns.models.events import MAX_POST_LENGTH
from exports.importing.link_rewriting import LinkRewriter
from exports.importing.note_scanning import format_line
from exports.importing.scanned_files import NoteContent, ScannedDocument, SessionContent, load_value
from exports.importing.sheet_conversion import convert_to_sheet, convert_unlinked_note
from exports.importing.storing.sessions import ImportedPost, ImportedSession, SessionStore
from journal.limits import MAX_PAGE_LENGTH
from sheets.document.limits import SheetError
from sheets.document.sheet import Sheet
from sheets.error_messages import format_sheet_error


@dataclass(frozen=True)
class SheetSource:
    """The arguments of `convert_to_sheet`, for a worker."""

    document: ScannedDocument
    text: str
    properties: str
    settings: list[str]
    portrait: str


@dataclass(frozen=True)
class SheetRejection:
    message: str


def find_sheet_name(document: ScannedDocument) -> str | SheetRejection:
    try:
        return convert_unlinked_note(document).name
    except SheetError as error:
        return SheetRejection(format_sheet_error(error))


def build_sheet_source(rewriter: LinkRewriter, document: ScannedDocument) -> SheetSource:
    content: NoteContent = load_value(document.location)
    portrait = rewriter.index.find_portrait(document)
    return SheetSource(
        document,
        rewriter.rewrite_text(document, content.body),
        rewriter.rewrite_text(document, content.properties),
        content.sheet_settings,
        portrait.uid if portrait and portrait.uid in rewriter.stored_image_uids else "",
    )


def parse_sheet_source(source: SheetSource) -> Sheet | SheetRejection:
    try:
        return convert_to_sheet(**vars(source))
    except SheetError as error:
        return SheetRejection(format_sheet_error(error))


def build_note_text(
    rewriter: LinkRewriter, document: ScannedDocument, content: NoteContent, *, can_embed: bool
) -> str:
    parts = (
        rewriter.rewrite_text(document, segments, can_embed=can_embed)
        for segments in (content.properties, content.body)
    )
    # The delimiters of an exported sheet's prose.
    lines = "\n\n".join(parts).split("\n")
    return "\n".join(
        line for line in lines if not line.startswith(("<!-- prose", "<!-- end"))
    ).strip()


def build_note_session(
    rewriter: LinkRewriter,
    document: ScannedDocument,
    store: SessionStore,
    seat_id: int,
    imported_at: datetime,
) -> ImportedSession:
    """The note is the GM's narration. Its comments become the session's backstage notes."""
    content: NoteContent = load_value(document.location)
    source = build_note_text(rewriter, document, content, can_embed=False)
    text, comments = markdown.split_comments(source)
    texts = list(_split_into_posts(text))
    keys = (f"{document.source}#{index}" for index in count())
    played_at = content.played_at or imported_at
    posts = [ImportedPost(next(keys), seat_id, post_text, played_at) for post_text in texts]
    # A note that has become shorter empties its last posts.
    posts += [
        ImportedPost(key, seat_id, "", played_at) for key in takewhile(store.is_imported_post, keys)
    ]
    backstage = "\n\n".join(comment.source.strip().strip("%").strip() for comment in comments)
    return ImportedSession(document.path, document.title, backstage[:MAX_PAGE_LENGTH], posts)


def build_log_session(
    rewriter: LinkRewriter,
    document: ScannedDocument,
    content: SessionContent,
    seat_ids: Mapping[str, int],
) -> ImportedSession:
    posts = [
        ImportedPost(
            post.key if index == 0 else f"{post.key}#{index}",
            seat_ids[post.author.key],
            text,
            post.created_at,
            post.edited_at,
            post.reply_to_key,
        )
        for post, segments in content.posts
        for index, text in enumerate(_split_into_posts(rewriter.rewrite_text(document, segments)))
    ]
    return ImportedSession(document.path, format_line(content.title), "", posts)


def _split_into_posts(text: str) -> Iterator[str]:
    """Yield at least one text. Cut between paragraphs if possible, or else lines, or else words."""
    while len(text) > MAX_POST_LENGTH:
        offsets = (text.rfind(separator, 1, MAX_POST_LENGTH) for separator in ("\n\n", "\n", " "))
        offset = next((offset for offset in offsets if offset > 0), MAX_POST_LENGTH)
        yield text[:offset].rstrip()
        text = text[offset:].lstrip()
    yield text

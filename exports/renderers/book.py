"""The book: one self-contained HTML file, streamed one part and one image at a time."""

import base64
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any, NamedTuple

from django.contrib.staticfiles import finders
from django.utils.safestring import mark_safe

from archive.chronicle.link_resolvers import StandaloneLinkResolver
from archive.chronicle.selectors.entries import iter_chapter_sections
from archive.chronicle.selectors.filters import EntryFilter
from archive.chronicle.selectors.sheet_summaries import (
    build_current_sheet_summary,
    list_session_end_sheets,
)
from archive.chronicle.selectors.table_of_contents import list_all_chapters
from campaigns.access import ViewContext
from campaigns.selectors import get_campaign
from exports.progress import ProgressCallback, ignore_progress
from exports.selectors.documents import (
    apply_played_versions,
    get_played_truths,
    get_truths_by_scene,
    iter_page_documents,
    list_page_titles,
)
from journal.choices import LinkTargetKind
from journal.timeline.selectors import list_timeline_entries
from realtime.compiler import render_template
from resolution.selectors.scene_truths import WORLD_SCOPE
from sheets.selectors.characters import list_visible_characters

STYLESHEET_NAMES = (
    "fonts",
    "tokens",
    "base",
    "markdown",
    "dice",
    "story",
    "posts",
    "maps",
    "timeline",
    "book",
)

# User text is HTML-escaped, so it cannot forge this placeholder.
_IMAGE_PLACEHOLDER_PATTERN = re.compile(r'(?<=<img src="data:),([a-z0-9]+)(?=")')


class BookPart(NamedTuple):
    # A partial of `exports/book.html`.
    name: str
    # The `src` of each image is the placeholder `data:,<uid>`.
    html: str


class BookLinkResolver(StandaloneLinkResolver):
    shows_framing = True
    caches_html = False

    def get_target_url(self, kind: LinkTargetKind, uid: str) -> str | None:
        if kind == LinkTargetKind.SCENE:
            return f"#e-{self.opening_entry_uids[uid]}" if uid in self.opening_entry_uids else None
        return f"#{kind}-{uid}"

    def get_heading_id_prefix(self, page_uid: str) -> str:
        return f"{super().get_heading_id_prefix(page_uid)}{page_uid}-"

    def get_chapter_url(self, uid: str) -> str:
        return f"#session-{uid}"

    def get_image_url(self, uid: str) -> str:
        return f"data:,{uid}"


def write_book(
    context: ViewContext, file: IO[bytes], on_progress: ProgressCallback = ignore_progress
) -> None:
    resolver = BookLinkResolver(context)
    for _name, html in iter_book_parts(resolver, on_progress):
        leading_html, *fragments = _IMAGE_PLACEHOLDER_PATTERN.split(html)
        file.write(leading_html.encode())
        for uid, trailing_html in zip(fragments[::2], fragments[1::2], strict=True):
            file.write(b"image/webp;base64,")
            # A concurrent command can delete the file: no transaction covers it.
            with suppress(FileNotFoundError):
                file.write(base64.b64encode(resolver.used_images[uid].read_bytes()))
            file.write(trailing_html.encode())


def iter_book_parts(
    resolver: BookLinkResolver, on_progress: ProgressCallback
) -> Iterator[BookPart]:
    for name, part_context in _iter_part_contexts(resolver.context, on_progress):
        html = render_template(f"exports/book.html#{name}", {"resolver": resolver, **part_context})
        yield BookPart(name, html)


def list_image_uids(html: str) -> list[str]:
    return _IMAGE_PLACEHOLDER_PATTERN.findall(html)


def _iter_part_contexts(
    context: ViewContext, on_progress: ProgressCallback
) -> Iterator[tuple[str, dict[str, Any]]]:
    all_chapters = list_all_chapters(context, EntryFilter())
    characters = sorted(
        list_visible_characters(context),
        key=lambda character: not character.is_player_character,
    )
    truths_by_scene = get_truths_by_scene(context)
    world_truths = truths_by_scene.pop(WORLD_SCOPE, [])
    played_truths = get_played_truths(context)
    timeline_entries = list_timeline_entries(context)
    front_context = {
        "styles": _build_inline_css(),
        "campaign_name": get_campaign(context.snapshot).name,
        "chapters": all_chapters,
        "sessions": [chapter for chapter in all_chapters if chapter.pk],
        "characters": characters,
        "player_character_names": [
            character.name for character in characters if character.is_player_character
        ],
        "has_timeline": bool(timeline_entries),
        "world_truths": world_truths,
        "pages": list_page_titles(context),
    }
    yield "document_start", front_context
    for index, chapter in enumerate(all_chapters):
        on_progress(index / len(all_chapters))
        yield "chapter", {"chapter": chapter}
        for section in iter_chapter_sections(context, chapter, EntryFilter()):
            # Popped, so that only a scene's first section lists its truths.
            truths = truths_by_scene.pop(section.scene, [])
            truths = apply_played_versions(played_truths, truths, chapter.pk)
            yield "scene_section", {"section": section, "truths": truths}
        summaries = list_session_end_sheets(context, chapter)
        changed_summaries = [summary for summary in summaries if summary.changes]
        yield "chapter_end", {"sheet_summaries": changed_summaries}
    if timeline_entries:
        yield "timeline", {"entries": timeline_entries}
    if world_truths:
        yield "world", {"truths": world_truths}
    for character in characters:
        summary = build_current_sheet_summary(context, character.uid)
        yield "sheet", {"sheet_summary": summary, "is_secret": character.hidden}
    for page in iter_page_documents(context):
        yield "page", {"page": page, "is_secret": page.is_secret}
    yield "document_end", {}


@cache
def _build_inline_css() -> str:
    def embed_font(match: re.Match[str]) -> str:
        data = _find_static_file(posixpath.normpath(f"css/{match[1]}")).read_bytes()
        return f'url("data:font/woff2;base64,{base64.b64encode(data).decode()}")'

    css = "\n".join(
        _find_static_file(f"css/{name}.css").read_text("utf-8") for name in STYLESHEET_NAMES
    )
    return mark_safe(re.sub(r'url\("([^"]+\.woff2)"\)', embed_font, css))


def _find_static_file(name: str) -> Path:
    return Path(str(finders.find(name)))

"""One page of a session with its navigation and sheets, for the site and the public pages."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from archive.chronicle.link_resolvers import LinkResolver
from archive.chronicle.selectors.chapters import (
    Chapter,
    SessionFilter,
    get_adjacent_chapters,
    get_chapter,
)
from archive.chronicle.selectors.entries import ChroniclePage, build_chronicle_page
from archive.chronicle.selectors.filters import EntryFilter
from archive.chronicle.selectors.sheet_summaries import SheetSummary, list_session_end_sheets
from campaigns.access import ViewContext
from campaigns.bounded_cache import MEGABYTE, cache_by_size
from realtime.compiler import render_template


@dataclass(frozen=True)
class SessionPage:
    chapter: Chapter
    chronicle_page: ChroniclePage
    previous_chapter: Chapter | None
    next_chapter: Chapter | None
    sheet_summaries: tuple[SheetSummary, ...]


def build_session_page(
    context: ViewContext,
    chapter_uid: str,
    entry_filter: EntryFilter,
    session_filter: SessionFilter,
    includes_character: Callable[[str], bool],
) -> SessionPage:
    """Adjacent chapters match `session_filter`, and `includes_character` filters the sheets."""
    chapter = get_chapter(context, chapter_uid)
    chronicle_page = build_chronicle_page(context, chapter, entry_filter, context.get_param("from"))
    is_last_page = not chronicle_page.next_page_start
    final_sheets = list_session_end_sheets(context, chapter) if is_last_page else []
    sheet_summaries = tuple(
        summary for summary in final_sheets if includes_character(summary.character_uid)
    )
    previous_chapter, next_chapter = get_adjacent_chapters(context, session_filter, chapter)
    return SessionPage(chapter, chronicle_page, previous_chapter, next_chapter, sheet_summaries)


def render_session_page(
    campaign_uid: str, session_page: SessionPage, entry_filter: EntryFilter, can_edit: bool
) -> SafeString:
    """Render the entries and sheets for the site, cached by the arguments and the language."""
    return _render_session_page_cached(
        campaign_uid, session_page, entry_filter, can_edit, get_language()
    )


@cache_by_size(16 * MEGABYTE)
def _render_session_page_cached(
    campaign_uid: str,
    session_page: SessionPage,
    entry_filter: EntryFilter,
    can_edit: bool,
    language: str | None,
) -> SafeString:
    template_context = {
        "campaign": campaign_uid,
        "resolver": LinkResolver(campaign_uid),
        "entry_filter": entry_filter,
        "can_edit": can_edit,
        **vars(session_page),
    }
    entries_html = render_template("archive/chronicle/story.html#entries", template_context)
    sheets_html = render_template("archive/chronicle/sheets.html#summaries", template_context)
    return mark_safe(entries_html + sheets_html)

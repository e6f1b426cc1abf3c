from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from archive.chronicle.link_resolvers import LinkResolver
from archive.chronicle.selectors.chapters import (
    SESSIONLESS_CHAPTER,
    SessionFilter,
    list_latest_chapters,
)
from archive.chronicle.selectors.filters import EntryFilter
from archive.chronicle.selectors.permalinks import locate_entry
from archive.chronicle.selectors.replay import (
    build_replay_rounds,
    find_final_entry_uid,
    list_final_narrations,
)
from archive.chronicle.selectors.resolution_cards import build_resolution_cards
from archive.chronicle.selectors.table_of_contents import (
    CONTENTS_PAGE_SIZE,
    build_contents_page,
    has_sessionless_entries,
)
from archive.chronicle.session_page import build_session_page, render_session_page
from archive.selectors import has_public_link
from campaigns.access import ViewContext, require_found, require_seat
from campaigns.selectors import get_campaign
from realtime.views.pages import render_page
from resolution.selectors.consequences import list_visible_consequences
from resolution.selectors.resolutions import get_resolution
from sheets.selectors.characters import list_visible_characters


@require_safe
@require_seat
def show_table_of_contents(request: HttpRequest, context: ViewContext) -> HttpResponse:
    entry_filter = EntryFilter.from_context(context)
    session_filter = SessionFilter(entry_filter.character_uid)
    latest_chapter = next(iter(list_latest_chapters(context, 1)), None)
    latest_number = latest_chapter.number if latest_chapter else 0
    shows_sessionless_chapter = has_sessionless_entries(context, entry_filter)
    template_context = {
        "contents": build_contents_page(context, session_filter),
        "latest_chapter": latest_chapter,
        "sessionless_chapter": SESSIONLESS_CHAPTER if shows_sessionless_chapter else None,
        "page_starts": range(1, latest_number + 1, CONTENTS_PAGE_SIZE),
        "has_public_link": has_public_link(context.snapshot),
    }
    return _render_chronicle_page(
        request, context, "archive/chronicle/contents.html", entry_filter, template_context
    )


@require_safe
@require_seat
def show_session(request: HttpRequest, context: ViewContext, session: str) -> HttpResponse:
    entry_filter = EntryFilter.from_context(context)
    session_page = build_session_page(
        context,
        session,
        entry_filter,
        SessionFilter(entry_filter.character_uid),
        lambda uid: entry_filter.character_uid in ("", uid),
    )
    can_edit = _can_edit_chronicle(context)
    entries_html = render_session_page(context.snapshot.uid, session_page, entry_filter, can_edit)
    template_context = vars(session_page) | {"entries_html": entries_html}
    return _render_chronicle_page(
        request, context, "archive/chronicle/session.html", entry_filter, template_context
    )


@require_safe
@require_seat
def redirect_to_entry(request: HttpRequest, context: ViewContext, entry: str) -> HttpResponse:
    location = locate_entry(context, entry)
    query = location.entry_filter.query_params
    if location.page_start:
        query["from"] = location.page_start
    url_args = [context.snapshot.uid, location.chapter_uid]
    return redirect(reverse("chronicle_session", args=url_args, query=query, fragment=f"e-{entry}"))


@require_safe
@require_seat
def show_resolution_replay(
    request: HttpRequest, context: ViewContext, resolution: str
) -> HttpResponse:
    card = require_found(build_resolution_cards(context, [resolution]).get(resolution))
    resolution_data = get_resolution(context, resolution)
    template_context = {
        "card": card,
        "scene": resolution_data.scene,
        "entry_uid": find_final_entry_uid(context, resolution),
        "rounds": build_replay_rounds(context, card),
        "narration": list_final_narrations(context, card),
        "consequences": list_visible_consequences(context, resolution_data),
    }
    return _render_chronicle_page(
        request, context, "archive/chronicle/resolution.html", EntryFilter(), template_context
    )


def _can_edit_chronicle(context: ViewContext) -> bool:
    return context.viewer.is_gm and not get_campaign(context.snapshot).read_only


def _render_chronicle_page(
    request: HttpRequest,
    context: ViewContext,
    template: str,
    entry_filter: EntryFilter,
    template_context: dict[str, Any],
) -> HttpResponse:
    characters = [
        character
        for character in list_visible_characters(context)
        if character.is_player_character or character.uid == entry_filter.character_uid
    ]
    base_context = {
        "resolver": LinkResolver(context.snapshot.uid),
        "entry_filter": entry_filter,
        "characters": characters,
        "can_edit": _can_edit_chronicle(context),
    }
    return render_page(request, context, template, base_context | template_context)

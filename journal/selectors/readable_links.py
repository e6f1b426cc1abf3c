"""Whether a viewer has already read a name in a `[[Name]]` link."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Q

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.choices import Role
from campaigns.event_types import EventFlag, list_event_kinds
from campaigns.markdown import extract_wiki_links, find_candidate_link_keys, list_link_keys
from campaigns.models import Event, PlaySession
from campaigns.text_jobs import run_text_job
from campaigns.visibility import Viewer
from campaigns.visibility.recaps import resolve_recaps
from journal.models import PageVersion
from resolution.models import Handout, Scene
from sheets.selectors.characters import list_visible_characters
from sheets.selectors.history import build_version_data, query_visible_versions


@cache_by_revision
def can_read_link(snapshot: Snapshot, viewer: Viewer, key: str, cutoff: datetime) -> bool:
    """Return whether `viewer` can read a link with the name key `key`. Scans the whole campaign.

    A player's text from after `cutoff` is excluded, so that typing a link cannot test a guess.
    """
    context = ViewContext(snapshot, viewer)
    author_filter = Q(created_at__lt=cutoff) | Q(seat__role=Role.GM)
    texts = (
        *_iter_page_and_post_texts(context, author_filter),
        *_iter_sheet_texts(context, author_filter),
        *_iter_scene_and_recap_texts(context),
    )
    return any(
        key in list_link_keys(name)
        for text in texts
        if key in find_candidate_link_keys(text)
        for name, _label in run_text_job(extract_wiki_links, text)
    )


def _iter_page_and_post_texts(context: ViewContext, author_filter: Q) -> Iterator[str]:
    page_versions = context.query_visible(PageVersion).filter(page__deleted_at=None)
    posts = context.query_visible(Event).filter(kind__in=list_event_kinds(EventFlag.POST))
    for queryset in (page_versions, posts):
        rows = queryset.filter(author_filter, text__contains="[[")
        yield from rows.values_list("text", flat=True)


def _iter_sheet_texts(context: ViewContext, author_filter: Q) -> Iterator[str]:
    for character in list_visible_characters(context):
        if row := query_visible_versions(context, character.uid).filter(author_filter).first():
            sheet = build_version_data(context, character.uid, row).sheet
            yield sheet.voice
            for entry in sheet.entries:
                yield from (entry.wording, entry.note)


def _iter_scene_and_recap_texts(context: ViewContext) -> Iterator[str]:
    yield from context.query_visible(Scene).values_list("description", flat=True)
    yield from context.query_visible(Handout).values_list("text", flat=True)
    sessions = list(context.query_visible(PlaySession).filter(recap__contains="[["))
    yield from resolve_recaps(context.snapshot, context.viewer, sessions)

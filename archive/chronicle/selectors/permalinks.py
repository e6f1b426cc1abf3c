"""The chronicle page and the entry that a link to an event or to a scene leads to."""

from dataclasses import dataclass

from archive.chronicle.selectors.chapters import SESSIONLESS_CHAPTER
from archive.chronicle.selectors.entries import (
    ENTRY_PAGE_SIZE,
    iter_scene_sections,
    list_preceding_entry_uids,
    select_event_position,
)
from archive.chronicle.selectors.filters import EntryFilter, filter_chronicle_events
from campaigns.access import ViewContext, require_found
from campaigns.models import Event
from campaigns.query_cache import ValuesQuerySet
from campaigns.viewer_queries import compile_viewer_query

# A permalink into a long session shows this many entries before its target.
PERMALINK_PRECEDING_ENTRY_COUNT = 5


@dataclass(frozen=True)
class EntryLocation:
    chapter_uid: str
    entry_filter: EntryFilter
    # The uid of the page's first entry; empty for the chapter's first page.
    page_start: str


def locate_entry(context: ViewContext, uid: str) -> EntryLocation:
    """Locate the entry in the story if the story includes it, otherwise in the transcript."""
    position = next(iter(select_event_position(context, uid)), None)
    event_pk, session_pk, session_uid = require_found(position)
    entry_filter = EntryFilter(is_transcript=not _select_story_event(context, event_pk))
    preceding_uids = list_preceding_entry_uids(context, session_pk, entry_filter, event_pk)
    is_on_first_page = len(preceding_uids) < ENTRY_PAGE_SIZE
    page_start = "" if is_on_first_page else preceding_uids[PERMALINK_PRECEDING_ENTRY_COUNT - 1]
    return EntryLocation(session_uid or SESSIONLESS_CHAPTER.uid, entry_filter, page_start)


@compile_viewer_query
def _select_story_event(context: ViewContext, pk: int) -> ValuesQuerySet:
    events = Event.objects.filter(pk=pk)
    return filter_chronicle_events(context, events, EntryFilter()).values_list("pk")


def get_opening_entry_uids(context: ViewContext) -> dict[str, str]:
    """Return the uid of the story entry that first opened each scene, by scene uid."""
    events = Event.objects.filter(campaign=context.snapshot.pk, kind="scene.opened")
    opening_events = filter_chronicle_events(context, events, EntryFilter())
    return dict(opening_events.order_by("-pk").values_list("scene", "uid"))


def get_opening_description(context: ViewContext, entry_uid: str) -> str:
    """Return a scene's description as the story shows it at the opening entry `entry_uid`."""
    events = Event.objects.filter(campaign=context.snapshot.pk, uid=entry_uid)
    sections = iter_scene_sections(context, events, EntryFilter())
    return next((section.description for section in sections), "")

"""Selects a chapter's entries: one page of them, or all in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from archive.chronicle.loaders import query_chapter_events
from archive.chronicle.selectors.chapters import Chapter
from archive.chronicle.selectors.filters import (
    EntryFilter,
    filter_chronicle_events,
    list_first_entries,
)
from archive.chronicle.selectors.sections import SceneSection, build_scene_sections
from campaigns.access import ViewContext, require_found
from campaigns.models import Event
from campaigns.query_cache import ValuesQuerySet
from campaigns.viewer_queries import compile_viewer_query
from campaigns.visibility.policy import build_row_filter

ENTRY_PAGE_SIZE = 120
# Exports are unpaginated, and load this many entries per batch.
EXPORT_BATCH_SIZE = 1000


@dataclass(frozen=True)
class ChroniclePage:
    sections: tuple[SceneSection, ...]
    # The uids of the first entries of the adjacent pages; empty where there is no such page.
    previous_page_start: str
    next_page_start: str


def build_chronicle_page(
    context: ViewContext, chapter: Chapter, entry_filter: EntryFilter, start_uid: str = ""
) -> ChroniclePage:
    first_event_id = 0
    previous_page_start = ""
    if start_uid:
        events = query_chapter_events(context.snapshot, chapter.pk)
        # `entry_filter` is not applied: the post may have been retracted since it was linked.
        start_events = events.filter(build_row_filter(context.viewer, Event), uid=start_uid)
        first_event_id = require_found(start_events.first()).pk
        preceding_uids = list_preceding_entry_uids(
            context, chapter.pk, entry_filter, first_event_id
        )
        previous_page_start = preceding_uids[-1] if preceding_uids else ""
    rows = list_first_entries(context, chapter, entry_filter, ENTRY_PAGE_SIZE + 1, first_event_id)
    next_page_start = rows.pop()[1] if len(rows) > ENTRY_PAGE_SIZE else ""
    sections = build_scene_sections(context, [pk for pk, _uid in rows], entry_filter)
    return ChroniclePage(sections, previous_page_start, next_page_start)


def list_preceding_entry_uids(
    context: ViewContext, session_pk: int | None, entry_filter: EntryFilter, event_pk: int
) -> list[str]:
    """Return the uids of up to a page of the chapter's entries before `event_pk`, nearest first."""
    return _select_preceding_uids(
        context, session_pk or 0, event_pk, entry_filter=entry_filter, has_session=bool(session_pk)
    )


@compile_viewer_query
def _select_preceding_uids(
    context: ViewContext,
    session_pk: int,
    event_pk: int,
    entry_filter: EntryFilter,
    has_session: bool,
) -> QuerySet[Event, str]:
    events = query_chapter_events(context.snapshot, session_pk if has_session else None)
    preceding_events = filter_chronicle_events(context, events, entry_filter).filter(
        pk__lt=event_pk
    )
    return preceding_events.order_by("-pk").values_list("uid", flat=True)[:ENTRY_PAGE_SIZE]


def iter_chapter_sections(
    context: ViewContext, chapter: Chapter, entry_filter: EntryFilter
) -> Iterator[SceneSection]:
    """Yield the whole of `chapter`, unpaginated."""
    rows = list_first_entries(context, chapter, entry_filter, None)
    return _iter_batched_sections(context, [pk for pk, _uid in rows], entry_filter)


def iter_sections_from_entry(
    context: ViewContext, chapter: Chapter, entry_uid: str
) -> Iterator[SceneSection]:
    """Yield the story of `chapter`, from its entry `entry_uid` to its end."""
    [(first_event_id, *_columns)] = select_event_position(context, entry_uid)
    rows = list_first_entries(context, chapter, EntryFilter(), None, first_event_id)
    return _iter_batched_sections(context, [pk for pk, _uid in rows], EntryFilter())


@compile_viewer_query
def select_event_position(context: ViewContext, uid: str) -> ValuesQuerySet:
    return context.query_visible(Event).filter(uid=uid).values_list("pk", "session", "session__uid")


def iter_scene_sections(
    context: ViewContext, events: QuerySet[Event], entry_filter: EntryFilter
) -> Iterator[SceneSection]:
    matching_events = filter_chronicle_events(context, events, entry_filter)
    event_ids = list(matching_events.order_by("pk").values_list("pk", flat=True))
    return _iter_batched_sections(context, event_ids, entry_filter)


def _iter_batched_sections(
    context: ViewContext, event_ids: Sequence[int], entry_filter: EntryFilter
) -> Iterator[SceneSection]:
    for start in range(0, len(event_ids), EXPORT_BATCH_SIZE):
        batch = event_ids[start : start + EXPORT_BATCH_SIZE]
        yield from build_scene_sections(context, batch, entry_filter)

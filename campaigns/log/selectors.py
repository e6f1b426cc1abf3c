"""The log filtered for one viewer: posts and game events in a single sequence."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from campaigns.access import ViewContext
from campaigns.array_params import IntegerArray, encode_array
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.components.log import LogEntry
from campaigns.event_types import EventFlag
from campaigns.log.loaders import (
    ENTRY_COLUMNS,
    SHARED_TAIL_SIZE,
    WINDOW_SIZE,
    LoadedEntry,
    get_shared_tail,
    list_changed_entries,
    list_entries_by_uid,
    parse_event_row,
)
from campaigns.log.replies import attach_excerpt
from campaigns.models import Event
from campaigns.query_cache import ValuesQuerySet
from campaigns.viewer_queries import compile_viewer_query
from campaigns.visibility import Viewer
from campaigns.visibility.policy import build_row_filter
from campaigns.visibility.quotes import apply_masks, resolve_quotes

MAX_WINDOW_SIZE = 1000


@dataclass(frozen=True)
class LogWindow:
    entries: tuple[LogEntry, ...]
    has_older: bool


def list_log_entries(
    context: ViewContext,
    events: QuerySet[Event],
    limit: int | None = None,
    *,
    from_start: bool = False,
) -> tuple[LogEntry, ...]:
    """Return the `events` visible to the viewer, oldest first.

    `limit` keeps only the last ones, or the first ones if `from_start`.
    """
    visible_events = events.filter(build_row_filter(context.viewer, Event))
    queryset = visible_events.order_by("pk" if from_start else "-pk").values_list(*ENTRY_COLUMNS)
    entries: tuple[LogEntry, ...] = ()
    start, stop = 0, limit
    while True:
        batch = [parse_event_row(row) for row in queryset[start:stop]]
        entries += _resolve_entries(context.snapshot, context.viewer, batch)
        if stop is None or limit is None or len(batch) < stop - start or len(entries) == limit:
            return entries if from_start else entries[::-1]
        # Replace the entries that were omitted for their quotes.
        start, stop = stop, stop + limit - len(entries)


def list_log_entries_by_id(context: ViewContext, event_ids: Iterable[int]) -> tuple[LogEntry, ...]:
    """Like `list_log_entries`, with a compiled query."""
    rows = _select_rows_by_id(context, encode_array(event_ids))
    return _resolve_entries(context.snapshot, context.viewer, list(map(parse_event_row, rows)))


def list_log_entries_by_uid(context: ViewContext, uids: Iterable[str]) -> tuple[LogEntry, ...]:
    """Look up the ids first: to order rows that it filters by uid, SQLite scans the whole log."""
    events = Event.objects.filter(campaign=context.snapshot.pk, uid__in=uids)
    return list_log_entries_by_id(context, events.values_list("pk", flat=True))


@compile_viewer_query
def _select_rows_by_id(context: ViewContext, event_ids: str) -> ValuesQuerySet:
    events = Event.objects.filter(pk__in=IntegerArray(event_ids))
    visible_events = events.filter(build_row_filter(context.viewer, Event))
    return visible_events.order_by("pk").values_list(*ENTRY_COLUMNS)


@cache_by_revision
def get_log_window(snapshot: Snapshot, viewer: Viewer, anchor_uid: str) -> LogWindow:
    """Return the end of the log, extended to one page before the entry `anchor_uid` if given."""
    window = _extend_cached_window(snapshot, viewer, anchor_uid)
    if window is None and not anchor_uid:
        window = _build_window_from_tail(snapshot, viewer)
    if window is None:
        window = _load_window(ViewContext(snapshot, viewer), anchor_uid)
    max_size = MAX_WINDOW_SIZE if anchor_uid else WINDOW_SIZE
    has_older = window.has_older or len(window.entries) > max_size
    return LogWindow(window.entries[-max_size:], has_older)


def _load_window(context: ViewContext, anchor_uid: str) -> LogWindow:
    events = Event.objects.filter(campaign=context.snapshot.pk)
    visible_events = context.query_visible(Event)
    anchor_pk = None
    if anchor_uid:
        anchor_pk = visible_events.filter(uid=anchor_uid).values_list("pk", flat=True).first()
    newer_entries: tuple[LogEntry, ...] = ()
    if anchor_pk:
        newer_entries = list_log_entries(
            context, events.filter(pk__gte=anchor_pk), MAX_WINDOW_SIZE + 1
        )
        events = events.filter(pk__lt=anchor_pk)
    older_entries = list_log_entries(context, events, WINDOW_SIZE + 1)
    return LogWindow(
        older_entries[-WINDOW_SIZE:] + newer_entries, has_older=len(older_entries) > WINDOW_SIZE
    )


def _build_window_from_tail(snapshot: Snapshot, viewer: Viewer) -> LogWindow | None:
    """Filter the tail shared by all seats. Return None if `viewer` can view too few entries."""
    tail = get_shared_tail(snapshot)
    visible_entries = _resolve_entries(snapshot, viewer, tail)
    is_whole_log = len(tail) < SHARED_TAIL_SIZE
    if is_whole_log or len(visible_entries) > WINDOW_SIZE:
        return LogWindow(visible_entries, has_older=False)
    return None


def _extend_cached_window(snapshot: Snapshot, viewer: Viewer, anchor_uid: str) -> LogWindow | None:
    """Append new entries to the cached window. Return None if an existing entry was updated."""
    stale_entry = snapshot.find_stale_entry(
        (get_log_window, viewer, anchor_uid), changed_model=Event
    )
    if stale_entry is None:
        return None
    changed_entries = list_changed_entries(snapshot, stale_entry.revision)
    if len(changed_entries) > WINDOW_SIZE:
        return None
    if any(changed.revision <= stale_entry.revision for changed in changed_entries):
        return None
    new_entries = _resolve_entries(snapshot, viewer, changed_entries, stale_entry.value.entries)
    return LogWindow(stale_entry.value.entries + new_entries, stale_entry.value.has_older)


def _resolve_entries(
    snapshot: Snapshot,
    viewer: Viewer,
    loaded_entries: Iterable[LoadedEntry],
    known_entries: Iterable[LogEntry] = (),
) -> tuple[LogEntry, ...]:
    """`known_entries` are already resolved for `viewer`, so a reply to one needs no query."""
    entries = _filter_entries(snapshot, viewer, loaded_entries)
    original_uids = {entry.params["reply_to"] for entry in entries if "reply_to" in entry.params}
    if not original_uids:
        return entries
    readable_entries = {entry.uid: entry for entry in (*known_entries, *entries)}
    if missing_uids := frozenset(original_uids - readable_entries.keys()):
        originals = _filter_entries(snapshot, viewer, list_entries_by_uid(snapshot, missing_uids))
        readable_entries |= {entry.uid: entry for entry in originals}
    return tuple(attach_excerpt(entry, readable_entries) for entry in entries)


def _filter_entries(
    snapshot: Snapshot, viewer: Viewer, loaded_entries: Iterable[LoadedEntry]
) -> tuple[LogEntry, ...]:
    visible_entries = viewer.filter_visible(loaded_entries)
    all_quotes = (quote for loaded in visible_entries for quote in loaded.quotes)
    masks = resolve_quotes(snapshot, viewer, all_quotes)
    entries = []
    for _revision, _audience, entry, quotes in visible_entries:
        if masks and (masked_quotes := [quote for quote in quotes if quote in masks]):
            is_source_hidden = not all(quote.path for quote in masked_quotes)
            if is_source_hidden or entry.has_flag(EventFlag.OMIT_IF_MASKED):
                continue
            columns = {"text": entry.text, "params": entry.params}
            entry = replace(entry, **apply_masks(columns, quotes, masks))
        entries.append(_mark_permissions(viewer, entry))
    return tuple(entries)


def _mark_permissions(viewer: Viewer, entry: LogEntry) -> LogEntry:
    if viewer.is_gm and entry.params.get("attempt"):
        entry = replace(entry, resolvable=True)
    if entry.seat == viewer.seat_uid and entry.is_post:
        return replace(entry, editable=True)
    return entry

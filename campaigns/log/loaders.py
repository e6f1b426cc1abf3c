"""Unfiltered reads of the end of the log."""

from functools import lru_cache
from sys import intern
from typing import Any, NamedTuple

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.components.log import LogEntry
from campaigns.models import Event
from campaigns.query_cache import ValuesQuerySet, select_parsed_rows, select_rows
from campaigns.value_types import Quote
from campaigns.visibility import NOBODY, TABLE
from campaigns.visibility.quotes import parse_quotes

WINDOW_SIZE = 50
SHARED_TAIL_SIZE = 70
ENTRY_COLUMNS = (
    *("uid", "text", "params", "created_at", "edited_at", "revision", "quotes", "shown_to"),
    *("kind", "audience", "seat__uid", "seat__name", "scene", "resolution", "character"),
)


class LoadedEntry(NamedTuple):
    revision: int
    audience: str
    entry: LogEntry
    # Those of its params and text, then those of the whole entry, which have no path.
    quotes: tuple[Quote, ...]


@cache_by_revision
def get_shared_tail(snapshot: Snapshot) -> tuple[LoadedEntry, ...]:
    return select_parsed_rows(_query_latest_events, parse_event_row, snapshot.pk)[::-1]


def _query_latest_events(campaign_id: int) -> ValuesQuerySet:
    events = Event.objects.filter(campaign=campaign_id).exclude(audience=NOBODY)
    return events.order_by("-pk").values_list(*ENTRY_COLUMNS)[:SHARED_TAIL_SIZE]


@cache_by_revision
def list_changed_entries(snapshot: Snapshot, revision: int) -> tuple[LoadedEntry, ...]:
    rows = select_rows(_query_changed_events, snapshot.pk, revision)
    return tuple(parse_event_row(row) for row in rows)


def _query_changed_events(campaign_id: int, revision: int) -> ValuesQuerySet:
    events = Event.objects.filter(campaign=campaign_id, touched__gt=revision)
    return events.order_by("touched", "pk").values_list(*ENTRY_COLUMNS)[: WINDOW_SIZE + 1]


@cache_by_revision
def list_entries_by_uid(snapshot: Snapshot, uids: frozenset[str]) -> tuple[LoadedEntry, ...]:
    events = Event.objects.filter(campaign=snapshot.pk, uid__in=uids)
    return tuple(parse_event_row(row) for row in events.values_list(*ENTRY_COLUMNS))


def parse_event_row(row: tuple[Any, ...]) -> LoadedEntry:
    (
        uid,
        text,
        params,
        created_at,
        edited_at,
        revision,
        stored_quotes,
        shown_to,
        *repeated_values,
    ) = row
    # Intern these values: they repeat across the cached entries of every open campaign.
    kind, audience, seat_uid, author, scene_uid, resolution_uid, character_uid = (
        intern(value or "") for value in repeated_values
    )
    entry = LogEntry(
        id=f"e-{uid}",
        uid=uid,
        kind=kind,
        at=created_at,
        scene=scene_uid,
        resolution=resolution_uid,
        character=character_uid,
        text=text,
        params=params,
        seat=seat_uid,
        author=author,
        edited=edited_at is not None,
        private=audience != TABLE,
    )
    quotes = parse_quotes({"text": text, "params": params, "quotes": stored_quotes})
    quotes += tuple(
        _get_entry_quote(f"{source_kind}:{source_uid}", shown_to)
        for source_kind in Event.label.quoted_kinds
        if (source_uid := getattr(entry, source_kind))
    )
    return LoadedEntry(revision, audience, entry, quotes)


@lru_cache(maxsize=256)
def _get_entry_quote(source_ref: str, shown_to: str) -> Quote:
    """Return a shared instance, since consecutive entries have the same scene and resolution."""
    return Quote("", source_ref, shown_to)

"""The log as JSON: each entry with the params that its event type declares."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any, get_type_hints

from pydantic_core import to_jsonable_python

from api.selectors.characters import get_visible_character_uids
from api.selectors.pagination import (
    ListParams,
    build_listing,
    encode_row_cursor,
    filter_after_cursor,
)
from api.selectors.resources import Listing, OptionalUid, Resource, copy_fields
from campaigns import models
from campaigns.access import ViewContext
from campaigns.components.log import LogEntry
from campaigns.event_types import EVENT_TYPES
from campaigns.log.selectors import list_log_entries
from resolution.models import Resolution, Scene


class Event(Resource):
    uid: str
    cursor: str
    """Continues the list, or the stream, after this event."""
    kind: str
    at: datetime
    seat: OptionalUid
    author: str
    scene: OptionalUid
    resolution: OptionalUid
    character: OptionalUid
    text: str
    """The Markdown of a post."""
    params: dict[str, Any]
    """They depend on `kind`."""
    edited: bool
    private: bool
    """Whether part of the table cannot view it."""


def list_events(context: ViewContext, params: ListParams) -> Listing[Event]:
    rows = models.Event.objects.filter(campaign=context.snapshot.pk)
    rows = filter_after_cursor(context, rows, params)
    is_ascending = params.order == "oldest"
    entries = list_log_entries(context, rows, params.limit + 1, from_start=is_ascending)
    items = _build_events(context, entries if is_ascending else entries[::-1])
    return build_listing(context, models.Event, items, params.limit)


def get_latest_cursor(context: ViewContext) -> str:
    events = list_events(context, ListParams(cursor="", limit=1, order="newest")).items
    return events[0].cursor if events else encode_row_cursor(context, models.Event, "")


def _build_events(context: ViewContext, entries: Sequence[LogEntry]) -> list[Event]:
    if not entries:
        return []
    # An entry can outlast the viewer's access to what it refers to.
    visible_uids_by_field = {
        "scene": _filter_visible_uids(context, Scene, {entry.scene for entry in entries}),
        "resolution": _filter_visible_uids(
            context, Resolution, {entry.resolution for entry in entries}
        ),
        "character": get_visible_character_uids(context),
    }
    events = []
    for entry in entries:
        hidden_references = {
            name: None
            for name, visible_uids in visible_uids_by_field.items()
            if getattr(entry, name) not in visible_uids
        }
        cursor = encode_row_cursor(context, models.Event, entry.uid)
        params = _build_params(entry)
        events.append(
            copy_fields(
                Event,
                entry,
                cursor=cursor,
                text=str(entry.text),
                params=params,
                **hidden_references,
            )
        )
    return events


def _filter_visible_uids(
    context: ViewContext, model: type[models.CampaignScopedModel], uids: set[str]
) -> set[str]:
    return set(context.query_visible(model).filter(uid__in=uids).values_list("uid", flat=True))


def _build_params(entry: LogEntry) -> Any:
    params = dict(entry.params)
    if entry.original:
        params["reply_to"] = entry.original.uid
    declared_params = {
        name: params[name] for name in _list_param_names(entry.kind) if name in params
    }
    # The mask of a quote is a lazy string.
    return to_jsonable_python(declared_params, fallback=str)


@cache
def _list_param_names(kind: str) -> list[str]:
    return list(get_type_hints(EVENT_TYPES[kind].params_schema))

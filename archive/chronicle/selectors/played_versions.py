"""The versions of scenes and handouts that the entries of ended sessions display."""

from collections.abc import Mapping
from typing import Any

from django.db.models import F, QuerySet

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.models import Event
from campaigns.viewer_queries import compile_viewer_query
from campaigns.visibility import PUBLIC
from resolution.models import PlayedHandout, PlayedScene


def get_versions_by_entry[V: (PlayedScene, PlayedHandout)](
    context: ViewContext, model: type[V], subject_uids_by_entry: Mapping[str, str]
) -> dict[str, V]:
    """Omit the entries whose subject has not been edited since their session ended."""
    edited_uids = _get_edited_uids(context.snapshot, model)
    entry_uids = [uid for uid, subject in subject_uids_by_entry.items() if subject in edited_uids]
    if not entry_uids:
        return {}
    events = Event.objects.filter(campaign=context.snapshot.pk, uid__in=entry_uids)
    session_ids_by_entry = dict(events.values_list("uid", "session"))
    versions = context.query_visible(model).filter(session__in=set(session_ids_by_entry.values()))
    rows = versions.annotate(subject_uid=F("subject__uid")).select_related("image")
    # Newest first, so that the oldest version of each key remains.
    versions_by_key = {(row.subject_uid, row.session_id): row for row in rows.order_by("-pk")}
    return {
        uid: version
        for uid, session_id in session_ids_by_entry.items()
        if session_id and (version := versions_by_key.get((subject_uids_by_entry[uid], session_id)))
    }


@cache_by_revision
def _get_edited_uids(
    snapshot: Snapshot, model: type[PlayedScene | PlayedHandout]
) -> frozenset[str]:
    return frozenset(_select_edited_uids(ViewContext(snapshot, PUBLIC), model=model))


@compile_viewer_query
def _select_edited_uids(
    context: ViewContext, model: type[PlayedScene | PlayedHandout]
) -> QuerySet[Any, str]:
    """Unfiltered, so the viewer is irrelevant."""
    versions = model.objects.filter(campaign=context.snapshot.pk)
    return versions.values_list("subject__uid", flat=True).distinct()

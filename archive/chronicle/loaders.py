"""Unfiltered queries of a chapter's events. `filter_chronicle_events` applies their label."""

from django.db.models import QuerySet, Subquery
from django.db.models.functions import Coalesce

from campaigns.cache import Snapshot
from campaigns.models import Event, PlaySession


def query_chapter_events(snapshot: Snapshot, session_pk: int | None) -> QuerySet[Event]:
    if session_pk:
        return Event.objects.filter(session=session_pk)
    return query_sessionless_events(snapshot)


def query_sessionless_events(snapshot: Snapshot) -> QuerySet[Event]:
    # They follow the last played session's events, so a lower bound on pk avoids a full log scan.
    sessions = PlaySession.objects.filter(campaign=snapshot.pk, is_imported=False)
    latest_session = sessions.order_by("-number").values("pk")[:1]
    last_event = (
        Event.objects.filter(session=Subquery(latest_session)).order_by("-pk").values("pk")[:1]
    )
    return Event.objects.filter(
        campaign=snapshot.pk, session=None, pk__gt=Coalesce(Subquery(last_event), 0)
    )

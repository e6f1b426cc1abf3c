"""Derives notifications from the commands since a campaign's last scan, outside those commands."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, run_with_snapshot
from campaigns.event_types import EVENT_TYPES
from campaigns.models import Campaign, Event
from campaigns.selectors import SeatData, get_seats
from campaigns.transactions import get_write_lock
from campaigns.visibility import Viewer
from notifications.choices import NotificationLevel, Reason
from notifications.inbox.concerns import (
    CONDITION_REASONS,
    Cause,
    iter_condition_causes,
    iter_event_reasons,
)
from notifications.inbox.storage import RETENTION_PERIOD, create_notifications, publish_inbox_change
from notifications.loaders import get_notification_level
from notifications.models import Notification, ScanCursor

# An event that is dated this long before the previous scan was imported, and notifies nobody.
MAX_EVENT_BACKDATING = timedelta(minutes=5)


@dataclass(frozen=True)
class ScanResult:
    revision: int
    # Pairs of a seat's pk and what concerns it: the changed events, and all current conditions.
    causes: list[tuple[int, Cause]]


def scan_changed_campaigns(sleep_ratio: float = 0) -> None:
    """After each campaign, sleep for `sleep_ratio` times the CPU time that it took."""
    is_changed = Q(scan_cursor=None) | Q(revision__gt=F("scan_cursor__revision"))
    campaigns = Campaign.objects.filter(is_changed, deleted_at=None)
    errors = []
    for campaign_pk, campaign_uid in campaigns.order_by("pk").values_list("pk", "uid"):
        start_cpu_seconds = time.thread_time()
        # One campaign's error must not block the others.
        try:
            scan_campaign(campaign_pk, campaign_uid)
        except Exception as error:
            errors.append(error)
        time.sleep(sleep_ratio * (time.thread_time() - start_cpu_seconds))
    if errors:
        raise ExceptionGroup("Failed to derive notifications", errors)


def scan_campaign(campaign_pk: int, campaign_uid: str) -> None:
    started_at = timezone.now()
    cursor, _is_new = ScanCursor.objects.get_or_create(
        campaign_id=campaign_pk, defaults={"revision": 0, "scanned_at": started_at}
    )
    result = run_with_snapshot(campaign_uid, partial(_collect_causes, cursor))
    with get_write_lock(), transaction.atomic():
        # Compare-and-swap: of two processes that scanned the same revisions, one stores the result.
        unchanged_cursor = ScanCursor.objects.filter(pk=cursor.pk, revision=cursor.revision)
        if unchanged_cursor.update(revision=result.revision, scanned_at=started_at):
            _store_causes(campaign_pk, result.causes)


def _collect_causes(cursor: ScanCursor, snapshot: Snapshot) -> ScanResult:
    events = _list_changed_events(snapshot, cursor)
    causes = [
        (seat.pk, cause)
        for seat in get_seats(snapshot).values()
        for cause in _iter_seat_causes(snapshot, seat, events, cursor.revision)
    ]
    return ScanResult(snapshot.revision, causes)


def _list_changed_events(snapshot: Snapshot, cursor: ScanCursor) -> list[Event]:
    """List the events that were created or edited after `cursor`."""
    min_time = cursor.scanned_at - MAX_EVENT_BACKDATING
    is_new = Q(revision__gt=cursor.revision, created_at__gte=min_time)
    # The notifications of an older post may have expired, so an edit would repeat them.
    is_edited = Q(edited_at__gte=min_time, created_at__gt=timezone.now() - RETENTION_PERIOD)
    events = Event.objects.filter(
        is_new | is_edited,
        campaign=snapshot.pk,
        touched__gt=cursor.revision,
        revision__lte=snapshot.revision,
        kind__in=[kind for kind, event_type in EVENT_TYPES.items() if event_type.concerns],
    ).exclude(session__is_imported=True)
    return sorted(events, key=lambda event: event.pk)


def _iter_seat_causes(
    snapshot: Snapshot, seat: SeatData, events: list[Event], last_revision: int
) -> Iterator[Cause]:
    level = get_notification_level(snapshot, seat.uid)
    if level == NotificationLevel.NOTHING:
        return
    context = ViewContext(snapshot, Viewer(seat.uid, seat.role))
    visible_events = context.viewer.filter_visible(events)
    events_of_others = [event for event in visible_events if event.seat_id != seat.pk]
    for event, reason in iter_event_reasons(context, events_of_others, level):
        # A mention is the only reason that an edit can add.
        if event.revision > last_revision or reason == Reason.MENTION:
            yield Cause(reason, event.uid)
    yield from iter_condition_causes(context)


def _store_causes(campaign_pk: int, causes: list[tuple[int, Cause]]) -> None:
    subjects = {cause.subject for _seat_pk, cause in causes if cause.reason == Reason.MENTION}
    rows = Notification.objects.filter(
        Q(reason__in=CONDITION_REASONS) | Q(reason=Reason.MENTION, subject__in=subjects),
        seat__campaign=campaign_pk,
    )
    stored_rows = {(row.seat_id, Cause(row.reason, row.subject)): row for row in rows}
    obsolete_rows = (stored_rows[key] for key in stored_rows.keys() - causes)
    if ended_rows := [row for row in obsolete_rows if row.reason in CONDITION_REASONS]:
        Notification.objects.filter(pk__in=[row.pk for row in ended_rows]).delete()
        publish_inbox_change({row.seat_id for row in ended_rows if not row.is_read})
    new_rows = [
        Notification(seat_id=seat_pk, reason=cause.reason, subject=cause.subject)
        for seat_pk, cause in causes
        if (seat_pk, cause) not in stored_rows
    ]
    create_notifications(campaign_pk, new_rows)

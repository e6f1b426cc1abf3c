"""Builds the messages of notifications through their recipient's current view and language."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from django.db.models import F, QuerySet
from django.http import Http404

from accounts.models import User
from campaigns.access import ViewContext, build_viewer
from campaigns.cache import Snapshot, run_with_snapshot
from campaigns.language import use_campaign_language
from campaigns.selectors import get_campaign
from notifications.choices import NotificationLevel
from notifications.loaders import get_notification_level
from notifications.models import Notification
from notifications.selectors.message_contents import MESSAGE_BUILDERS, MessageContent

MAX_MESSAGE_COUNT = 100


@dataclass(frozen=True)
class Message:
    uid: str
    reason: str
    campaign_uid: str
    campaign_name: str
    content: MessageContent
    created_at: datetime
    is_read: bool


def query_notifications(user: User) -> QuerySet[Notification]:
    """Return the notifications of the seats that `user` holds now; none if it is suspended."""
    notifications = Notification.objects.filter(
        seat__holders=user, seat__removed_at=None, seat__campaign__deleted_at=None
    )
    return notifications if user.is_active else notifications.none()


def list_unread_messages(user: User, notification_pks: Iterable[int]) -> list[Message]:
    """Return what a channel should still send to `user`, out of `notification_pks`."""
    return build_messages(query_notifications(user).filter(pk__in=notification_pks, is_read=False))


def build_messages(notifications: QuerySet[Notification]) -> list[Message]:
    """Return the latest `MAX_MESSAGE_COUNT` messages, newest first, in the active language.

    A notification is omitted if its seat cannot view its subject, or its condition has ended.
    """
    latest_rows = notifications.order_by("-pk").annotate(
        campaign_uid=F("seat__campaign__uid"), seat_uid=F("seat__uid")
    )[:MAX_MESSAGE_COUNT]
    rows_by_seat: dict[tuple[str, str], list[Notification]] = defaultdict(list)
    for row in latest_rows:
        rows_by_seat[row.campaign_uid, row.seat_uid].append(row)
    messages_by_pk: dict[int, Message] = {}
    for (campaign_uid, seat_uid), rows in rows_by_seat.items():
        # The seat or its campaign may have been removed since the query above.
        with suppress(Http404):
            build_for_seat = partial(_build_seat_messages, seat_uid, rows)
            messages_by_pk |= run_with_snapshot(campaign_uid, build_for_seat)
    return [messages_by_pk[pk] for pk in sorted(messages_by_pk, reverse=True)]


def _build_seat_messages(
    seat_uid: str, rows: list[Notification], snapshot: Snapshot
) -> dict[int, Message]:
    context = ViewContext(snapshot, build_viewer(snapshot, seat_uid))
    if get_notification_level(snapshot, seat_uid) == NotificationLevel.NOTHING:
        return {}
    subjects_by_reason: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        subjects_by_reason[row.reason].append(row.subject)
    with use_campaign_language(snapshot):
        contents_by_reason = {
            reason: MESSAGE_BUILDERS[reason](context, subjects)
            for reason, subjects in subjects_by_reason.items()
        }
    campaign = get_campaign(snapshot)
    return {
        row.pk: Message(
            row.uid, row.reason, campaign.uid, campaign.name, content, row.created_at, row.is_read
        )
        for row in rows
        if (content := contents_by_reason[row.reason].get(row.subject))
    }

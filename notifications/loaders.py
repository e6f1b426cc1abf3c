"""Unfiltered reads of a campaign's webhook and of its seats' preferences."""

from collections.abc import Mapping
from dataclasses import dataclass

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.query_cache import select_first_row
from notifications.choices import NotificationLevel
from notifications.models import DiscordUser, SeatPreference, Webhook
from notifications.webhook_urls import get_thread_id, mask_webhook_url


@dataclass(frozen=True)
class WebhookData:
    pk: int
    masked_url: str
    thread_id: str
    results: bool
    scenes: bool
    waits: bool
    trouble: str
    error_code: int
    awaited: frozenset[str]


@cache_by_revision
def find_webhook(snapshot: Snapshot) -> WebhookData | None:
    row = select_first_row(lambda pk: Webhook.objects.filter(campaign=pk), snapshot.pk)
    if row is None:
        return None
    return WebhookData(
        pk=row.pk,
        masked_url=mask_webhook_url(row.address),
        thread_id=get_thread_id(row.address),
        results=row.results,
        scenes=row.scenes,
        waits=row.waits,
        trouble=row.trouble,
        error_code=row.error_code,
        awaited=frozenset(row.awaited),
    )


def get_notification_level(snapshot: Snapshot, seat_uid: str) -> str:
    return _get_chosen_levels(snapshot).get(seat_uid, NotificationLevel.CONCERNS_ME)


@cache_by_revision
def _get_chosen_levels(snapshot: Snapshot) -> Mapping[str, str]:
    preferences = SeatPreference.objects.filter(seat__campaign=snapshot.pk)
    return dict(preferences.values_list("seat__uid", "level"))


@cache_by_revision
def get_discord_user_ids(snapshot: Snapshot) -> Mapping[str, str]:
    """Map seat uids to Discord user ids."""
    rows = DiscordUser.objects.filter(seat__campaign=snapshot.pk)
    return dict(rows.values_list("seat__uid", "snowflake"))

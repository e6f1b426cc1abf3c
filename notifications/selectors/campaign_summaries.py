"""A user's pending actions and unread post counts, per campaign."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from django.db.models import OuterRef, Subquery
from django.http import Http404

from accounts.models import User
from campaigns.access import build_view_context
from campaigns.bounded_cache import MEGABYTE, cache_by_size
from campaigns.cache import Snapshot, run_with_snapshot
from campaigns.models import Seat
from campaigns.selectors import CampaignData, get_campaign
from campaigns.sorting import compute_sort_key
from chat.models import Bookmark
from chat.selectors.bookmarks import MAX_UNREAD_COUNT, count_unread_posts
from chat.selectors.safety import is_paused
from notifications.selectors.pending_actions import PendingAction, list_pending_actions


@dataclass(frozen=True)
class PendingSummary:
    campaign: CampaignData
    actions: tuple[PendingAction, ...]
    unread_count: int
    is_paused: bool

    @property
    def total_count(self) -> int:
        return len(self.actions) + self.unread_count

    @property
    def is_unread_count_capped(self) -> bool:
        return self.unread_count == MAX_UNREAD_COUNT


def iter_pending_summaries(user: User) -> Iterator[PendingSummary]:
    """Yield one summary per seat of `user`, skipping read-only and deleted campaigns."""
    seats = Seat.objects.filter(
        holders=user, removed_at=None, campaign__deleted_at=None, campaign__read_only=False
    )
    bookmark_position = Subquery(Bookmark.objects.filter(seat=OuterRef("pk")).values("position"))
    seats = seats.order_by("pk").annotate(position=bookmark_position)
    rows = seats.values_list(
        "campaign__name", "campaign__uid", "uid", "campaign__revision", "position"
    )
    for row in sorted(rows, key=lambda row: compute_sort_key(row[0])):
        # The seat may have been removed since the query above.
        with suppress(Http404):
            yield _get_cached_summary(*row[1:])


@cache_by_size(16 * MEGABYTE)
def _get_cached_summary(
    campaign_uid: str, seat_uid: str, _revision: int, _bookmark_position: int | None
) -> PendingSummary:
    """Cached by `_revision` and `_bookmark_position`, so an unchanged campaign costs no query."""
    return run_with_snapshot(campaign_uid, partial(_build_summary, seat_uid))


def _build_summary(seat_uid: str, snapshot: Snapshot) -> PendingSummary:
    context = build_view_context(snapshot, seat_uid, {})
    return PendingSummary(
        get_campaign(snapshot),
        list_pending_actions(context),
        count_unread_posts(context),
        is_paused(snapshot),
    )

"""This process's page subscriptions, refreshed when their campaign's revision changes."""

import logging
from collections.abc import Iterable
from functools import partial
from typing import Any

from django.db import DatabaseError
from django.dispatch import Signal, receiver
from django.http import Http404
from django.utils import translation

from accounts.signals import sessions_ended
from campaigns.cache import Snapshot, run_with_snapshot
from campaigns.components.base import Slot
from campaigns.signals import revision_committed
from campaigns.text_jobs import defer_if_pending
from realtime import dialogs, executors, pubsub
from realtime.page_subscription import PageSubscription

logger = logging.getLogger(__name__)

# Any process committed a revision. Receivers must not block. Argument: `campaign_uid`.
revision_received = Signal()

# Keyed by campaign uid. Only the campaign's executor replaces a value; any thread may read.
subscriptions_by_campaign: dict[str, tuple[PageSubscription, ...]] = {}


def get_subscriptions(campaign_uid: str) -> tuple[PageSubscription, ...]:
    return subscriptions_by_campaign.get(campaign_uid, ())


def add_subscription(subscription: PageSubscription) -> None:
    campaign_uid = subscription.campaign_uid
    subscriptions_by_campaign[campaign_uid] = (*get_subscriptions(campaign_uid), subscription)
    refresh_subscriptions(campaign_uid, [subscription])


def remove_subscription(subscription: PageSubscription) -> None:
    campaign_uid = subscription.campaign_uid
    subscription.dialog_key = ""
    others = tuple(other for other in get_subscriptions(campaign_uid) if other is not subscription)
    if others:
        subscriptions_by_campaign[campaign_uid] = others
    else:
        subscriptions_by_campaign.pop(campaign_uid, None)


def list_subscriptions() -> list[PageSubscription]:
    return [
        subscription
        for campaign_subscriptions in list(subscriptions_by_campaign.values())
        for subscription in campaign_subscriptions
    ]


def refresh_subscriptions(
    campaign_uid: str, subscriptions: Iterable[PageSubscription], min_revision: int | None = None
) -> None:
    # Each subscription activates its language, and `override` restores the caller's.
    with translation.override(translation.get_language()):
        _build_and_send_updates(campaign_uid, subscriptions, min_revision)


def _build_and_send_updates(
    campaign_uid: str, subscriptions: Iterable[PageSubscription], min_revision: int | None
) -> None:
    try:
        revision, slots_by_subscription = run_with_snapshot(
            campaign_uid,
            lambda snapshot: _build_slots_by_subscription(snapshot, subscriptions),
            min_revision=min_revision,
        )
    except Http404:
        revision, slots_by_subscription = 0, dict.fromkeys(subscriptions)
    for subscription, slots in slots_by_subscription.items():
        if slots is None:
            close_subscription(subscription)
        else:
            _send_update_or_close(subscription, slots, revision)


def refresh_stale_subscriptions(campaign_uid: str, revision: int) -> None:
    if stale_subscriptions := _list_stale_subscriptions(campaign_uid, revision):
        refresh_subscriptions(campaign_uid, stale_subscriptions, min_revision=revision)


def close_subscription(subscription: PageSubscription) -> None:
    remove_subscription(subscription)
    subscription.send(None)


@receiver(revision_committed)
def publish_revision(campaign_uid: str, revision: int, **_signal: Any) -> None:
    pubsub.publish_message("revision", campaign_uid=campaign_uid, revision=revision)


@receiver(sessions_ended)
def close_user_sockets(user_id: int, **_signal: Any) -> None:
    """Close the sockets of `user_id` in every process. Clients with a valid session reconnect."""
    pubsub.publish_message("user", user_id=user_id)


@pubsub.subscribe_to_topic("revision")
def handle_revision(campaign_uid: str, revision: int) -> None:
    if _list_stale_subscriptions(campaign_uid, revision):
        executors.submit_job(campaign_uid, refresh_stale_subscriptions, campaign_uid, revision)
    revision_received.send(None, campaign_uid=campaign_uid)


@pubsub.subscribe_to_topic("user")
def _handle_user_disconnect(user_id: int) -> None:
    for subscription in list_subscriptions():
        if subscription.user_id == user_id:
            executors.submit_job(subscription.campaign_uid, close_subscription, subscription)


def _send_update_or_close(
    subscription: PageSubscription, slots: tuple[Slot, ...], revision: int
) -> None:
    """Close the socket if rendering fails, so that its page is not stale while connected."""
    try:
        subscription.send_update(slots, revision)
    except Exception:
        logger.exception("Failed to render an update of page %r", subscription.page)
        close_subscription(subscription)
    else:
        dialogs.queue_dialog_refresh(subscription)


def _list_stale_subscriptions(campaign_uid: str, revision: int) -> list[PageSubscription]:
    subscriptions = get_subscriptions(campaign_uid)
    return [subscription for subscription in subscriptions if subscription.revision < revision]


def _build_slots_by_subscription(
    snapshot: Snapshot, subscriptions: Iterable[PageSubscription]
) -> tuple[int, dict[PageSubscription, tuple[Slot, ...] | None]]:
    """Omit the subscriptions that need a worker's result. They are refreshed once it is ready."""
    slots_by_subscription = {}
    retry = partial(handle_revision, snapshot.uid, snapshot.revision)
    for subscription in subscriptions:
        # It is stale until `send_update`, even if only its parameters changed.
        subscription.revision = -1
        with defer_if_pending(retry):
            slots_by_subscription[subscription] = _build_subscription_slots(snapshot, subscription)
    return snapshot.revision, slots_by_subscription


def _build_subscription_slots(
    snapshot: Snapshot, subscription: PageSubscription
) -> tuple[Slot, ...] | None:
    """Return None if the seat is gone or the build fails, so other subscriptions still refresh."""
    try:
        return subscription.build_slots(snapshot)
    except Http404:
        return None
    except Exception as error:
        if isinstance(error, DatabaseError) or not snapshot.is_current():
            raise
        logger.exception("Failed to build the components of page %r", subscription.page)
        return None

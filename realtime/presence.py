"""Tracks connected seats, independently of revisions. An entry expires unless it is renewed."""

import time

from realtime import executors, pubsub, subscriptions

PRESENCE_TIMEOUT_SECONDS = 25

# Campaign uid → subscription id → (seat uid, expiry time). Only the executor adds or removes keys.
_presence_by_campaign: dict[str, dict[str, tuple[str, float]]] = {}


def list_present_seats(campaign_uid: str) -> list[str]:
    entries = list(_presence_by_campaign.get(campaign_uid, {}).values())
    return sorted({seat_uid for seat_uid, _ in entries})


def mark_present(campaign_uid: str, subscription_id: str, seat_uid: str) -> None:
    pubsub.publish_message(
        "presence", campaign_uid=campaign_uid, subscription_id=subscription_id, seat_uid=seat_uid
    )


def mark_absent(campaign_uid: str, subscription_id: str) -> None:
    pubsub.publish_message(
        "presence", campaign_uid=campaign_uid, subscription_id=subscription_id, seat_uid=""
    )


def expire_presence() -> None:
    now = time.monotonic()
    for campaign_uid, entries in list(_presence_by_campaign.items()):
        for subscription_id, (_, expires_at) in list(entries.items()):
            if expires_at < now:
                _handle_presence(campaign_uid, subscription_id, "")


@pubsub.subscribe_to_topic("presence")
def _handle_presence(campaign_uid: str, subscription_id: str, seat_uid: str) -> None:
    entries = _presence_by_campaign.get(campaign_uid, {})
    if seat_uid and subscription_id in entries:
        # A renewal, sent every few seconds by each subscription, needs no broadcast.
        entries[subscription_id] = (seat_uid, time.monotonic() + PRESENCE_TIMEOUT_SECONDS)
    else:
        executors.submit_job(
            campaign_uid, _update_presence, campaign_uid, subscription_id, seat_uid
        )


def _update_presence(campaign_uid: str, subscription_id: str, seat_uid: str) -> None:
    before = list_present_seats(campaign_uid)
    entries = _presence_by_campaign.setdefault(campaign_uid, {})
    if seat_uid:
        entries[subscription_id] = (seat_uid, time.monotonic() + PRESENCE_TIMEOUT_SECONDS)
    else:
        entries.pop(subscription_id, None)
    if not entries:
        del _presence_by_campaign[campaign_uid]
    if (after := list_present_seats(campaign_uid)) != before:
        for subscription in subscriptions.get_subscriptions(campaign_uid):
            if subscription.seat_uid:
                subscription.send({"here": after})

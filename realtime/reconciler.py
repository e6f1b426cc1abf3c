"""Background thread that recovers from lost pub/sub messages by polling revisions and sessions."""

import itertools
import threading
import time
from functools import cache

from campaigns.models import Campaign, Seat
from realtime import executors, presence, pubsub, sessions
from realtime.page_subscription import PageSubscription
from realtime.subscriptions import (
    close_subscription,
    handle_revision,
    list_subscriptions,
    subscriptions_by_campaign,
)

POLL_INTERVAL_SECONDS = 2
POLLS_PER_SESSION_CHECK = 10


@cache
def start_reconciler() -> None:
    pubsub.start_listener()
    threading.Thread(target=_run_reconciler, name="reconciler", daemon=True).start()


def _run_reconciler() -> None:
    for iteration in itertools.count(1):
        time.sleep(POLL_INTERVAL_SECONDS)
        presence.expire_presence()
        executors.run_job_safely(_compare_revisions)
        # Check a fraction per iteration: checking thousands at once would delay every campaign.
        due_subscriptions = [
            subscription
            for subscription in list_subscriptions()
            if (hash(subscription.id) + iteration) % POLLS_PER_SESSION_CHECK == 0
        ]
        executors.run_job_safely(_close_unauthorized_subscriptions, due_subscriptions)


def _compare_revisions() -> None:
    open_campaigns = Campaign.objects.filter(uid__in=list(subscriptions_by_campaign))
    for campaign_uid, revision in open_campaigns.values_list("uid", "revision"):
        handle_revision(campaign_uid, revision)


def _close_unauthorized_subscriptions(subscriptions: list[PageSubscription]) -> None:
    # A subscription without a seat has no session. It checks its own token at each revision.
    subscriptions = [subscription for subscription in subscriptions if subscription.seat_uid]
    session_keys = {subscription.session_key for subscription in subscriptions}
    valid_session_keys = sessions.filter_valid_session_keys(session_keys)
    user_ids = {subscription.user_id for subscription in subscriptions}
    memberships = set(Seat.objects.filter(holders__in=user_ids).values_list("holders", "uid"))
    for subscription in subscriptions:
        has_valid_session = subscription.session_key in valid_session_keys
        holds_seat = (subscription.user_id, subscription.seat_uid) in memberships
        if not (has_valid_session and holds_seat):
            executors.submit_job(subscription.campaign_uid, close_subscription, subscription)

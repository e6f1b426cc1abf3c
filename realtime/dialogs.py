"""The dialog that a page has open, as part of that page's subscription.

A dialog key is `name?query#counter`. The client increments the counter for each dialog that it
shows, and discards a frame that has another key.
"""

from functools import partial
from typing import Any
from urllib.parse import parse_qsl

from django.http import Http404
from django.utils import translation

from campaigns.access import build_view_context
from campaigns.cache import Snapshot, run_with_snapshot
from campaigns.components.registry import build_dialog
from campaigns.text_jobs import defer_if_pending
from realtime import executors
from realtime.impersonation import UrlRewriter
from realtime.page_subscription import PageSubscription
from realtime.rendering import render_component


def build_dialog_update(
    snapshot: Snapshot, seat_uid: str, impersonated_seat_uid: str, dialog_key: str
) -> dict[str, Any]:
    """Return `dialog_key` and the dialog's HTML, which is None if the viewer cannot open it."""
    name, _, query = dialog_key.partition("#")[0].partition("?")
    params = {**dict(parse_qsl(query)), "as": impersonated_seat_uid}
    try:
        component = build_dialog(build_view_context(snapshot, seat_uid, params), name)
    except Http404:
        return {"key": dialog_key, "html": None}
    rewriter = UrlRewriter(snapshot.uid, impersonated_seat_uid)
    html = rewriter.rewrite_html(render_component(component, snapshot.uid))
    return {"key": dialog_key, "html": html}


def queue_dialog_refresh(subscription: PageSubscription) -> None:
    if subscription.dialog_key and not subscription.is_dialog_refresh_queued:
        subscription.is_dialog_refresh_queued = True
        executors.submit_dialog_job(subscription.campaign_uid, refresh_dialog, subscription)


def refresh_dialog(subscription: PageSubscription) -> None:
    """Send the open dialog if its HTML changed. A change hidden from this seat sends no frame."""
    # Cleared before the build, so that a concurrent command queues another refresh.
    subscription.is_dialog_refresh_queued = False
    dialog_key = subscription.dialog_key
    if not dialog_key:
        return
    impersonated_seat_uid = subscription.params.get("as", "")
    retry = partial(
        executors.submit_job, subscription.campaign_uid, queue_dialog_refresh, subscription
    )
    with translation.override(subscription.language), defer_if_pending(retry):
        update = run_with_snapshot(
            subscription.campaign_uid,
            lambda snapshot: build_dialog_update(
                snapshot, subscription.seat_uid, impersonated_seat_uid, dialog_key
            ),
        )
        if update != subscription.sent_dialog and dialog_key == subscription.dialog_key:
            subscription.sent_dialog = update
            subscription.send({"dialog": update})

"""Handlers for client WebSocket messages. They run in the campaign's executor."""

from functools import partial
from typing import Literal

from django.core.exceptions import TooManyFieldsSent
from django.http import Http404, QueryDict
from django.utils import translation
from pydantic import BaseModel, ValidationError

from accounts import rate_limits
from campaigns.access import require_seat_uid
from campaigns.cache import run_with_snapshot
from campaigns.text_jobs import defer_if_pending
from realtime import dialogs, ephemeral_events, executors, presence, sessions, subscriptions
from realtime.command_responses import handle_command
from realtime.page_subscription import PageSubscription


class ClientMessage(BaseModel):
    say: Literal["hello", "view", "dialog", "do", "gesture"]
    name: str = ""
    id: str = ""
    fields: str = ""  # URL-encoded, as a form would POST them


def authenticate_subscription(subscription: PageSubscription) -> None:
    subscription.user_id = sessions.find_user_id(subscription.session_key)


def handle_message(subscription: PageSubscription, text: str) -> None:
    try:
        message = ClientMessage.model_validate_json(text)
        fields = QueryDict(message.fields)
        if message.say == "hello" and not subscription.seat_uid:
            _handle_hello(subscription, fields)
        elif subscription in subscriptions.get_subscriptions(subscription.campaign_uid):
            _dispatch_message(subscription, message, fields)
    except ValidationError, TooManyFieldsSent, Http404:
        subscriptions.close_subscription(subscription)


def handle_disconnect(subscription: PageSubscription) -> None:
    subscriptions.remove_subscription(subscription)
    if subscription.seat_uid:
        presence.mark_absent(subscription.campaign_uid, subscription.id)


def _handle_hello(subscription: PageSubscription, digests: QueryDict) -> None:
    subscription.seat_uid = require_seat_uid(subscription.user_id, subscription.campaign_uid)
    subscription.client_digests = digests.dict()  # type: ignore[assignment]
    subscriptions.add_subscription(subscription)
    subscription.send({"here": presence.list_present_seats(subscription.campaign_uid)})
    presence.mark_present(subscription.campaign_uid, subscription.id, subscription.seat_uid)


def _dispatch_message(
    subscription: PageSubscription, message: ClientMessage, fields: QueryDict
) -> None:
    if message.say == "do":
        _handle_command_message(subscription, message, fields)
        return
    rate_limit_key = f"screen:{subscription.campaign_uid}:{subscription.seat_uid}"
    is_rate_limited = rate_limits.hit_rate_limit("command", rate_limit_key)
    if message.say != "gesture":
        _change_subscription(subscription, message, fields, is_rate_limited)
    elif not is_rate_limited:
        run_with_snapshot(
            subscription.campaign_uid,
            lambda snapshot: ephemeral_events.publish_ephemeral_event(
                subscription.build_context(snapshot), message.name, fields
            ),
            max_attempts=1,
        )


def _change_subscription(
    subscription: PageSubscription, message: ClientMessage, fields: QueryDict, is_rate_limited: bool
) -> None:
    """Apply a `view` or `dialog` message. The rate limit only delays the resulting update."""
    if message.say == "view":
        subscription.params = fields.dict()  # type: ignore[assignment]
    else:
        subscription.dialog_key = message.name
    if is_rate_limited:
        # The reconciler's next pass refreshes a stale subscription once, for all delayed messages.
        subscription.revision = -1
    elif message.say == "view":
        subscriptions.refresh_subscriptions(subscription.campaign_uid, [subscription])
    else:
        dialogs.queue_dialog_refresh(subscription)


def _handle_command_message(
    subscription: PageSubscription, message: ClientMessage, fields: QueryDict
) -> None:
    impersonator_seat_uid = subscription.viewer.impersonator_seat_uid if subscription.viewer else ""
    retry = partial(
        executors.submit_job,
        subscription.campaign_uid,
        _handle_command_message,
        subscription,
        message,
        fields,
    )
    with translation.override(subscription.language), defer_if_pending(retry):
        response = handle_command(
            subscription.campaign_uid,
            subscription.seat_uid,
            message.name,
            message.id,
            fields,
            impersonator_seat_uid=impersonator_seat_uid,
        )
        # Queued after the refresh that the command triggered, so they share one frame.
        executors.submit_job(subscription.campaign_uid, subscription.send, {"answer": response})

"""Ephemeral events, such as typing indicators, which are broadcast but never stored."""

from collections.abc import Callable
from typing import Any

from django.http import QueryDict

from campaigns.access import ViewContext
from campaigns.registry import Registry
from realtime import pubsub, subscriptions

# Returns the audience and the payload, or None to broadcast nothing.
EphemeralEventHandler = Callable[[ViewContext, QueryDict], tuple[str, dict[str, Any]] | None]

_EVENT_HANDLERS = Registry[str, EphemeralEventHandler]("Ephemeral event")


def register_ephemeral_event(name: str) -> Callable[[EphemeralEventHandler], EphemeralEventHandler]:
    """Register the handler of the client's `gesture(name, fields)`, sent as `gesture:<name>`."""
    return _EVENT_HANDLERS.build_decorator(name)


def publish_ephemeral_event(context: ViewContext, name: str, fields: QueryDict) -> None:
    if name not in _EVENT_HANDLERS or context.viewer.impersonator_seat_uid:
        return
    event = _EVENT_HANDLERS[name](context, fields)
    if event is None:
        return
    audience, detail = event
    frame = {"gesture": name, "detail": detail}
    pubsub.publish_message(
        "gesture", campaign_uid=context.snapshot.uid, audience=audience, frame=frame
    )


@pubsub.subscribe_to_topic("gesture")
def _handle_ephemeral_event(campaign_uid: str, audience: str, frame: dict[str, Any]) -> None:
    for subscription in subscriptions.get_subscriptions(campaign_uid):
        if subscription.viewer and subscription.viewer.can_view(audience):
            subscription.send(frame)

"""The overlay's WebSocket. It has no seat, so it runs no command and is not a presence."""

from dataclasses import dataclass

from django.core.exceptions import TooManyFieldsSent
from django.http import QueryDict
from pydantic import ValidationError

from campaigns.cache import Snapshot
from campaigns.components.base import Slot
from realtime import subscriptions
from realtime.consumer import PageConsumer
from realtime.messages import ClientMessage
from realtime.page_subscription import PageSubscription
from table.overlay.components.display import build_overlay_slot
from table.overlay.options import parse_options
from table.overlay.selectors import build_overlay_context, find_overlay_campaign_uid


@dataclass(eq=False, kw_only=True)
class OverlaySubscription(PageSubscription):
    """`viewer` stays None, so it receives neither presence nor ephemeral events."""

    token: str

    def build_slots(self, snapshot: Snapshot) -> tuple[Slot, ...]:
        """Each revision checks `token` again, so the one that revokes it closes the socket."""
        context = build_overlay_context(snapshot, self.token)
        self.activate_language(snapshot)
        return (build_overlay_slot(context, parse_options(self.params)),)


class OverlayConsumer(PageConsumer):
    async def authorize_socket(self, params: dict[str, str], language: str) -> bool:
        self.subscription = OverlaySubscription(
            campaign_uid="",
            page="overlay",
            seat_uid="",
            # Normalizing drops `as`, and any other parameter of a seat's page.
            params=parse_options(params | {"language": language}).to_params(),
            language=language,
            send=self.send_frame,
            token=self.scope["url_route"]["kwargs"]["token"],
        )
        await self.run_in_executor(_resolve_campaign)
        return bool(self.subscription.campaign_uid)

    async def handle_text(self, text: str) -> None:
        await self.run_in_executor(_handle_message, text)


def _resolve_campaign(subscription: OverlaySubscription) -> None:
    subscription.campaign_uid = find_overlay_campaign_uid(subscription.token) or ""


def _handle_message(subscription: OverlaySubscription, text: str) -> None:
    """Subscribe on the first `hello`. Any other message closes the socket."""
    try:
        message = ClientMessage.model_validate_json(text)
        digests = QueryDict(message.fields)
    except ValidationError, TooManyFieldsSent:
        subscriptions.close_subscription(subscription)
        return
    if message.say != "hello" or subscription.sent_slots:
        subscriptions.close_subscription(subscription)
        return
    subscription.client_digests = {id: str(digests[id]) for id in digests}
    subscriptions.add_subscription(subscription)

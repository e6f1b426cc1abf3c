"""Commands that create and revoke the overlay's link."""

from typing import Any

from django.dispatch import receiver

from campaigns.commands import GM, register_command
from campaigns.signals import campaign_restored
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE
from table.models import OverlayLink
from table.overlay.events import OVERLAY_CLOSED, OVERLAY_OPENED


@register_command("overlay.open", by=GM, when_read_only=True)
def create_overlay_link(context: CommandContext) -> None:
    """Create the link and log an event, because the players' Bets and posts are shown too."""
    _link, created = OverlayLink.objects.get_or_create(campaign_id=context.snapshot.pk)
    if created:
        context.create_event(OVERLAY_OPENED(), audience=TABLE)


@register_command("overlay.close", by=GM, when_read_only=True)
def revoke_overlay_link(context: CommandContext) -> None:
    deleted_count, _by_model = OverlayLink.objects.filter(campaign=context.snapshot.pk).delete()
    if deleted_count:
        context.create_event(OVERLAY_CLOSED(), audience=TABLE)


@receiver(campaign_restored)
def revoke_restored_overlay_link(context: CommandContext, **_signal: Any) -> None:
    revoke_overlay_link(context)

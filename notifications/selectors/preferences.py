"""The viewer's own notification settings."""

from django.http import Http404

from campaigns.access import ViewContext
from notifications.loaders import get_notification_level


def get_own_notification_level(context: ViewContext) -> str:
    """Raise `Http404` during impersonation: the setting is private."""
    if context.viewer.impersonator_seat_uid:
        raise Http404
    return get_notification_level(context.snapshot, context.viewer.seat_uid)

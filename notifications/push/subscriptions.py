"""Stores one push subscription per signed-in device."""

from django.db import transaction
from django.db.models import Q

from accounts.devices import list_signed_in_devices
from accounts.models import Device
from campaigns.language import get_base_language
from notifications.models import PushSubscription


@transaction.atomic
def save_subscription(
    device: Device, endpoint: str, p256dh: str, auth: str, time_zone: str
) -> None:
    """Also take `endpoint` from an earlier session of the same browser."""
    PushSubscription.objects.filter(~Q(device=device), endpoint=endpoint).delete()
    PushSubscription.objects.update_or_create(
        device=device,
        defaults={
            "endpoint": endpoint,
            "p256dh": p256dh,
            "auth": auth,
            "language": get_base_language(),
            "time_zone": time_zone,
        },
    )


def delete_subscription(device: Device) -> None:
    PushSubscription.objects.filter(device=device).delete()


def find_active_subscription(subscription_pk: int) -> PushSubscription | None:
    """Return the subscription, or delete it if its device is signed out or its user suspended."""
    subscriptions = PushSubscription.objects.filter(pk=subscription_pk)
    if not (subscription := subscriptions.select_related("device__user").first()):
        return None
    user = subscription.device.user
    if user.is_active and subscription.device in list_signed_in_devices([user]):
        return subscription
    subscriptions.delete()
    return None

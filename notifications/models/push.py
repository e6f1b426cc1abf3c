from django.db import models

from accounts.models import Device
from notifications.choices import MAX_ENDPOINT_LENGTH, MAX_TIME_ZONE_LENGTH


class VapidKey(models.Model):
    """The site's signing key (RFC 8292). A singleton row, so every process and backup has it."""

    private_key_pem = models.TextField()


class PushSubscription(models.Model):
    """A browser's push subscription. It is valid only as long as the session of `device`."""

    device = models.OneToOneField(Device, models.CASCADE, related_name="+")
    # A capability URL: never display, log or export it.
    endpoint = models.CharField(max_length=MAX_ENDPOINT_LENGTH, unique=True)
    # The browser's public key and authentication secret (RFC 8291), in base64url.
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=30)
    # The browser's language, used if the user has chosen none.
    language = models.CharField(max_length=10)
    # The IANA time zone of the browser. Empty if it is unknown.
    time_zone = models.CharField(max_length=MAX_TIME_ZONE_LENGTH, blank=True)

from django.db import models

from campaigns.models import Campaign, Seat
from notifications.choices import DeliveryProblem


class Webhook(models.Model):
    """The Discord channel that receives a campaign's notifications."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    # The URL is a credential: never display, log or export it.
    address = models.CharField(max_length=500)
    language = models.CharField(max_length=10)
    results = models.BooleanField(default=True)
    scenes = models.BooleanField(default=True)
    waits = models.BooleanField(default=True)
    trouble = models.CharField(max_length=12, choices=DeliveryProblem, blank=True)
    # The JSON error code that Discord returned with `trouble`, or 0.
    error_code = models.PositiveIntegerField(default=0)
    # The pending actions already notified, for deduplication.
    awaited = models.JSONField(default=list, blank=True)

    class Meta:
        db_table = "resolution_webhook"


class DiscordUser(models.Model):
    """The Discord account to ping for `seat`."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="+")
    # An unsigned 64-bit integer, in decimal.
    snowflake = models.CharField(max_length=20)

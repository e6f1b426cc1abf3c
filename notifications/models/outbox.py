"""The outbox. The worker writes it outside commands, so it is in `settings.UNTRACKED_MODELS`."""

from django.db import models
from django.utils import timezone

from campaigns.models import Campaign


class OutboxMessage(models.Model):
    """A queued message. The messages of one destination are sent in `pk` order."""

    # The `name` of a `Channel`, which defines the meaning of `destination`, `kind` and `params`.
    channel = models.CharField(max_length=20)
    destination = models.CharField(max_length=60)
    # Null for a message about an account. A deleted campaign's messages are not sent.
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=40)
    params = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["channel", "destination"], name="outbox_destination")]


class DestinationLock(models.Model):
    """Blocks a destination during a request, a back-off or a rate limit."""

    channel = models.CharField(max_length=20)
    destination = models.CharField(max_length=60)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["channel", "destination"], name="destination_lock")
        ]

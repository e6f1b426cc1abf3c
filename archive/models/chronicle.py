from django.db import models
from django.utils import timezone

from campaigns.labels import TABLE, Label
from campaigns.models import CampaignScopedModel, Event, Seat

MAX_CORRECTION_LENGTH = 2000


class Correction(CampaignScopedModel):
    """A GM's note on an entry. It has the entry's audience, and leaves the entry unchanged."""

    label = Label(audience=TABLE, parent="event")

    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    seat = models.ForeignKey(Seat, models.RESTRICT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

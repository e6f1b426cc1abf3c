from django.db import models

from campaigns.labels import TABLE, Label
from campaigns.models import Event, Image
from campaigns.models.campaign import Campaign, CampaignScopedModel
from campaigns.models.seats import Seat


class Pause(models.Model):
    """Exists while the safety card is raised. It does not store who raised it."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")

    class Meta:
        db_table = "campaigns_pause"


class Bookmark(models.Model):
    """A seat's last read position in the log.

    It is in `settings.UNTRACKED_MODELS`, so that reading triggers no live update.
    """

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="+")
    # The `pk` of the last Event read.
    position = models.PositiveBigIntegerField()

    class Meta:
        db_table = "campaigns_bookmark"


class PostImage(CampaignScopedModel):
    """An image that a post references and that its author was authorized to view."""

    label = Label(audience=TABLE, parent="event")

    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    image = models.ForeignKey(Image, models.RESTRICT, related_name="+")

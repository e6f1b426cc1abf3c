from django.db import models
from django.utils import timezone

from campaigns.labels import TABLE, Label
from campaigns.models import CampaignScopedModel
from resolution.models.balance import Resolution


class Roll(CampaignScopedModel):
    """The dice of one round. A voided roll is kept, and the round gets a new row."""

    label = Label(audience=TABLE, parent="resolution")

    resolution = models.ForeignKey(Resolution, models.CASCADE, related_name="rolls")
    round = models.PositiveSmallIntegerField()
    # A serialized `engine.Roll`, including unrevealed dice. Never render it unfiltered.
    state = models.JSONField()
    # The Bets at roll time, by contribution uid: see `RolledBet`.
    bets = models.JSONField(default=dict, blank=True)
    quotes = models.JSONField(default=list, blank=True)
    # By contribution uid: the seat that entered its physical dice, and may therefore view them.
    typists = models.JSONField(default=dict, blank=True)
    # The Fate dice on each side, and the change to the gauge, which voiding reverts.
    left_fate = models.PositiveSmallIntegerField(default=0)
    right_fate = models.PositiveSmallIntegerField(default=0)
    gauge_change = models.SmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    # The campaign revision at roll time; identifies the version of each sheet.
    revision = models.PositiveBigIntegerField()

"""Statistics tables. They hold derived data, so they are never exported and can be emptied."""

from django.db import models

from campaigns.models import Campaign
from resolution.models import Resolution


class CampaignStatistics(models.Model):
    """The sum of a campaign's `ResolutionStatistics` counts, per audience."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    revision = models.BigIntegerField(default=-1)
    counts = models.JSONField(default=dict)

    class Meta:
        db_table = "archive_ledger"


class ResolutionStatistics(models.Model):
    """One resolution's counts, stored so that a change can subtract them from the totals."""

    ledger = models.ForeignKey(CampaignStatistics, models.CASCADE, related_name="tallies")
    resolution = models.OneToOneField(Resolution, models.CASCADE, related_name="+")
    audience = models.TextField()
    # The session number, or 0 if the resolution belongs to no session.
    session = models.PositiveIntegerField()
    counts = models.JSONField(default=dict)

    class Meta:
        db_table = "archive_tally"

from django.db import models
from django.utils import timezone

from campaigns.labels import PER_ROW, AudienceField, Label
from campaigns.models import CampaignScopedModel, Seat
from campaigns.models.campaign import UID_LENGTH
from resolution.choices import (
    ConsequenceChange,
    ConsequencePlace,
    ConsequenceState,
)
from resolution.models.balance import Resolution
from sheets.models import SheetVersion


class Consequence(CampaignScopedModel):
    """An applied or proposed change to a sheet, the resolution's scene or the world."""

    label = Label(
        audience=PER_ROW,
        parent="resolution",
        audience_loader="resolution.loaders.consequences.get_derived_audiences",
    )

    resolution = models.ForeignKey(Resolution, models.CASCADE, related_name="consequences")
    seat = models.ForeignKey(Seat, models.RESTRICT, related_name="+")
    place = models.CharField(max_length=10, choices=ConsequencePlace)
    character = models.CharField(max_length=UID_LENGTH, blank=True)
    name = models.CharField(max_length=120, blank=True)
    # Narrower than the resolution's audience when the truth or the sheet is secret.
    audience = AudienceField()
    change = models.CharField(max_length=10, choices=ConsequenceChange)
    chapter = models.CharField(max_length=120, blank=True)
    truth = models.CharField(max_length=UID_LENGTH + 6, blank=True)
    was = models.CharField(max_length=500, blank=True)
    wording = models.CharField(max_length=500, blank=True)
    quotes = models.JSONField(default=list, blank=True)
    # The `engine.TraceKind` that triggered it, if the roll required the change.
    trace = models.CharField(max_length=20, blank=True)
    state = models.CharField(max_length=10, choices=ConsequenceState)
    version = models.ForeignKey(
        SheetVersion, models.RESTRICT, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(CampaignScopedModel.Meta):
        indexes = [models.Index(fields=["campaign", "state"], name="consequence_state")]

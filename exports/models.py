from django.db import models
from django.utils import timezone

from campaigns.labels import GMS, Label
from campaigns.models import CampaignScopedModel, Seat
from campaigns.models.campaign import UID_LENGTH
from exports.choices import ItemKind, RunState


class ImportRun(CampaignScopedModel):
    """One import of files into a campaign."""

    label = Label(audience=GMS)

    name = models.CharField(max_length=120)
    # The journal folder that received its pages.
    folder = models.CharField(max_length=120, blank=True)
    seat = models.ForeignKey(Seat, models.RESTRICT, related_name="+")
    state = models.CharField(max_length=10, choices=RunState)
    created_at = models.DateTimeField(default=timezone.now)
    # Set by each transaction of the run, so that a run whose process died can be detected.
    updated_at = models.DateTimeField(default=timezone.now)
    # The `TargetKind` of each source, which the next import proposes again.
    choices = models.JSONField(default=dict, blank=True)
    # The path and the content digest of each source, by which a renamed file is recognized.
    files = models.JSONField(default=dict, blank=True)
    # The fields of `exports.import_report.Report`.
    report = models.JSONField(default=dict, blank=True)


class ImportedItem(CampaignScopedModel):
    """One write of a run, stored in the same transaction.

    Undo reverts a run's items. The next import finds its targets by each source's latest item.
    """

    label = Label(audience=GMS)

    run = models.ForeignKey(ImportRun, models.CASCADE, related_name="items")
    kind = models.CharField(max_length=10, choices=ItemKind)
    # Identifies the file or the author across imports.
    source = models.TextField(blank=True)
    # The uid of the row that was written. For posts, that of their session.
    target = models.CharField(max_length=UID_LENGTH)
    is_new = models.BooleanField()
    # The uid of the page or sheet version that was written, if any.
    version = models.CharField(max_length=UID_LENGTH, blank=True)
    # What the source said, as the base of the next import's three-way merge.
    base = models.TextField(blank=True)
    # The overwritten values that no version keeps, by field name or by post uid.
    previous = models.JSONField(default=dict, blank=True)

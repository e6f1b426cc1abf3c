from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from campaigns.labels import PER_ROW, TABLE, AudienceField, Label
from campaigns.models import CampaignScopedModel, Image, Seat
from campaigns.models.campaign import UID_LENGTH
from sheets.document.limits import MAX_TITLE_LENGTH


class Character(CampaignScopedModel):
    """The owner of a sheet. Without players, it is a GM's non-player character or obstacle."""

    label = Label(audience=PER_ROW, source_kind="character")

    players = models.ManyToManyField(Seat, related_name="+", blank=True)
    # Played by every player, such as a clan or a ship.
    shared = models.BooleanField(default=False)
    # The table or, while it is hidden, its players and the GMs.
    audience = AudienceField()
    retired = models.BooleanField(default=False)
    # Denormalized from the latest version, so that listing characters reads no document.
    name = models.CharField(max_length=MAX_TITLE_LENGTH)
    portrait = models.CharField(max_length=UID_LENGTH, blank=True)
    worldview = models.JSONField(default=dict, blank=True)


class SheetVersion(CampaignScopedModel):
    """An immutable, unredacted copy of a sheet after one change. Versions are ordered by `pk`."""

    label = Label(audience=PER_ROW, parent="character")

    class Cause(models.TextChoices):
        CREATION = "creation", _("Created")
        EDIT = "edit", _("Edited")
        IMPORT = "import", _("Imported")
        COPY = "copy", _("Copied from another sheet")
        RESTORE = "restore", _("Restored")
        SHOWING = "showing", _("Shown")
        RESOLUTION = "resolution", _("Changed by a resolution")
        BET = "bet", _("Revealed by a Bet")

    character = models.ForeignKey(Character, models.CASCADE, related_name="versions")
    document = models.JSONField()
    # Denormalized from `document`, so that old names and portraits can be queried.
    name = models.CharField(max_length=MAX_TITLE_LENGTH)
    portrait = models.CharField(max_length=UID_LENGTH, blank=True)
    # The ids of the chapters and entries that it changed, each with its secrecy.
    touched = models.JSONField(default=dict, blank=True)
    # The character's audience at the time: showing a hidden character does not expose its earlier
    # versions.
    audience = AudienceField()

    seat = models.ForeignKey(Seat, models.RESTRICT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    revision = models.PositiveBigIntegerField()
    cause = models.CharField(max_length=10, choices=Cause)
    # The resolution that caused this version, if any, and that resolution's audience.
    resolution = models.CharField(max_length=UID_LENGTH, blank=True)
    focus = models.TextField(blank=True)
    scene_title = models.TextField(blank=True)
    quotes = models.JSONField(default=list, blank=True)
    resolution_audience = models.TextField(blank=True)
    # A GM's edit that no player of the character has kept or undone. The only mutable column.
    needs_review = models.BooleanField(default=False)

    class Meta(CampaignScopedModel.Meta):
        indexes = [
            models.Index(fields=["character", "id"], name="version_order"),
            models.Index(fields=["campaign", "id"], name="version_news"),
            models.Index(fields=["character", "cause"], name="version_cause"),
            models.Index(fields=["campaign", "portrait"], name="version_portrait"),
            models.Index(fields=["campaign", "needs_review"], name="version_review"),
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("SheetVersion is immutable: create a new version.")
        super().save(*args, **kwargs)


class CharacterImage(CampaignScopedModel):
    """An image that was imported with a sheet, and that the sheet's prose can therefore show."""

    label = Label(audience=TABLE, parent="character")

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    image = models.ForeignKey(Image, models.RESTRICT, related_name="+")

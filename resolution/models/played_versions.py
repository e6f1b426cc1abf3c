"""Scene content as an ended session played it, stored when that content is first edited."""

from typing import ClassVar

from django.db import models

from campaigns.labels import PER_ROW, AudienceField, Label
from campaigns.models import CampaignScopedModel, Image, PlaySession
from resolution.models.scenes import Handout, Scene, SceneTruth


class PlayedVersion(CampaignScopedModel):
    """For `session`, a viewer reads the oldest version it can view, or else the subject itself."""

    label = Label(audience=PER_ROW, parent="subject")
    # The fields copied from the subject.
    content_fields: ClassVar[tuple[str, ...]]

    session = models.ForeignKey(PlaySession, models.CASCADE, related_name="+")
    # The subject's effective audience when it was edited.
    audience = AudienceField()

    class Meta(CampaignScopedModel.Meta):
        abstract = True


class PlayedScene(PlayedVersion):
    content_fields = ("title", "description", "image")

    subject = models.ForeignKey(Scene, models.CASCADE, related_name="+")
    title = models.CharField(max_length=120)
    description = models.TextField(blank=True)
    image = models.ForeignKey(Image, models.RESTRICT, null=True, blank=True, related_name="+")


class PlayedHandout(PlayedVersion):
    content_fields = ("title", "text", "image")

    subject = models.ForeignKey(Handout, models.CASCADE, related_name="+")
    title = models.CharField(max_length=120)
    text = models.TextField(blank=True)
    image = models.ForeignKey(Image, models.RESTRICT, null=True, blank=True, related_name="+")


class PlayedTruth(PlayedVersion):
    content_fields = ("wording", "frame_factor")

    subject = models.ForeignKey(SceneTruth, models.CASCADE, related_name="+")
    wording = models.CharField(max_length=500)
    frame_factor = models.BooleanField(default=False)

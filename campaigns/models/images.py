from django.db import models
from django.utils import timezone

from campaigns.labels import NOBODY, Label
from campaigns.models.campaign import CampaignScopedModel
from campaigns.models.seats import Seat


def build_image_path(image: Image, _filename: str) -> str:
    return f"{image.campaign.uid}/{image.uid}.webp"


# The released migration imports this name.
_path = build_image_path


class Image(CampaignScopedModel):
    # Only its uploader and the rows that use it grant access: see `images.can_view_image`.
    label = Label(audience=NOBODY)

    file = models.FileField(upload_to=build_image_path)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    size = models.PositiveIntegerField()
    seat = models.ForeignKey(Seat, models.RESTRICT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

from django.db import models
from django.utils.crypto import get_random_string

from campaigns.models import Campaign

TOKEN_LENGTH = 32


def generate_overlay_token() -> str:
    return get_random_string(TOKEN_LENGTH)


class OverlayLink(models.Model):
    """Grants anyone with `token` access to the stream overlay. It is never exported."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    # Not hashed, because a GM copies the link again for each layout.
    token = models.CharField(max_length=TOKEN_LENGTH, unique=True, default=generate_overlay_token)

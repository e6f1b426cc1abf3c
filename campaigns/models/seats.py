from django.conf import settings
from django.db import models
from django.utils import timezone

from campaigns.choices import Role
from campaigns.labels import TABLE, Label
from campaigns.models.campaign import CampaignScopedModel


class Seat(CampaignScopedModel):
    """A campaign membership. Events reference seats, so history survives account deletion."""

    label = Label(audience=TABLE)

    name = models.CharField(max_length=60)
    role = models.CharField(max_length=10, choices=Role)
    # Empty after an import. A guest has one holder per device.
    holders = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="seats", blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    removed_at = models.DateTimeField(null=True, blank=True)
    # No resolution waits for an away player. Read it through `is_away_player`.
    is_away = models.BooleanField(default=False)
    # Whispers up to this revision predate `WhisperLock`, so their holder is unknown.
    inherited_revision = models.PositiveBigIntegerField(default=0)

    @property
    def is_away_player(self) -> bool:
        """An import or the site's owner can make an away seat a GM, who is always awaited."""
        return self.is_away and self.role == Role.PLAYER

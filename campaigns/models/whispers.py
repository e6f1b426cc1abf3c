from django.conf import settings
from django.db import models

from campaigns.models.events import Event
from campaigns.models.seats import Seat


class WhisperLock(models.Model):
    """Whispers whose audience excludes `seat` until all of its holders are among `readers`."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="whisper_locks")
    whispers = models.ManyToManyField(Event, related_name="+")
    # The holders of `seat` when it was locked, and the users that they have approved since.
    readers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")
    is_notice_dismissed = models.BooleanField(default=False)

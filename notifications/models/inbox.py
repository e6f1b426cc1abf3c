from django.db import models
from django.utils import timezone

from campaigns.models import Campaign, Seat, generate_uid
from campaigns.models.campaign import UID_LENGTH
from notifications.choices import NotificationLevel


class SeatPreference(models.Model):
    """A seat without a row has the default `level`."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="+")
    level = models.CharField(max_length=10, choices=NotificationLevel)


class Notification(models.Model):
    """Records that something concerns `seat`. It holds no text: see `selectors.messages`."""

    uid = models.CharField(max_length=UID_LENGTH, default=generate_uid)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+", db_index=False)
    # A key of `MESSAGE_BUILDERS`.
    reason = models.CharField(max_length=40)
    # The uid of an event or a resolution, depending on `reason`. Empty for a pause.
    subject = models.CharField(max_length=UID_LENGTH, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    is_read = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["seat", "reason", "subject"], name="notification_once")
        ]
        indexes = [models.Index(fields=["seat", "is_read"], name="notification_unread")]


class ScanCursor(models.Model):
    """The last revision of `campaign` from which notifications were derived."""

    campaign = models.OneToOneField(
        Campaign, models.CASCADE, primary_key=True, related_name="scan_cursor"
    )
    revision = models.PositiveBigIntegerField()
    scanned_at = models.DateTimeField()

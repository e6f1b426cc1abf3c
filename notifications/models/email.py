from uuid import uuid4

from django.conf import settings
from django.db import models

from notifications.choices import MAX_TIME_ZONE_LENGTH


class EmailAddress(models.Model):
    """The address of a user's digests. A new address is a new row, which revokes old links."""

    uid = models.UUIDField(default=uuid4, unique=True, editable=False)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    address = models.EmailField()
    # The language of the request that saved the address. `User.language` takes precedence.
    language = models.CharField(max_length=10)
    # The IANA time zone of the browser that saved the address. Empty if it is unknown.
    time_zone = models.CharField(max_length=MAX_TIME_ZONE_LENGTH, blank=True)
    is_confirmed = models.BooleanField(default=False)
    # Whether the mail server rejected the last message permanently.
    was_rejected = models.BooleanField(default=False)

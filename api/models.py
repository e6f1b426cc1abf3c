from django.conf import settings
from django.db import models
from django.utils import timezone

from api.limits import MAX_TOKEN_NAME_LENGTH
from campaigns.models import Seat, generate_uid
from campaigns.models.campaign import UID_LENGTH


class ApiToken(models.Model):
    """A bearer token that acts as `seat`. Revoking it deletes the row."""

    uid = models.CharField(max_length=UID_LENGTH, unique=True, default=generate_uid)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    # Null for a token from `regard create-token`.
    creator = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"
    )
    name = models.CharField(max_length=MAX_TOKEN_NAME_LENGTH)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    is_read_only = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True)


class StoredResponse(models.Model):
    """The response to a command with an Idempotency-Key, which a retry receives again."""

    token = models.ForeignKey(ApiToken, models.CASCADE, related_name="+")
    # Equal to `Event.command`.
    command_id = models.CharField(max_length=40, unique=True)
    request_digest = models.CharField(max_length=64)
    body = models.JSONField()

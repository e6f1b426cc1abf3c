from django.db import models
from django.utils import timezone

from campaigns.labels import PER_ROW, TABLE, AudienceField, Label
from campaigns.models.campaign import CampaignScopedModel


class PlaySession(CampaignScopedModel):
    label = Label(audience=PER_ROW, gm_fields=("backstage",))

    number = models.PositiveIntegerField()
    # The table or, until an imported session is shared, the GMs. Its events have the same one.
    audience = AudienceField()
    is_imported = models.BooleanField(default=False)
    title = models.CharField(max_length=120, blank=True)
    recap = models.TextField(blank=True)
    # The sources of the lines of `recap` that were drafted and not edited.
    quotes = models.JSONField(default=list, blank=True)
    backstage = models.TextField(blank=True)
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)
    # The campaign revision when the session ended; used to select sheet versions.
    ended_revision = models.PositiveBigIntegerField(null=True, blank=True)

    class Meta(CampaignScopedModel.Meta):
        constraints = [
            *CampaignScopedModel.Meta.constraints,
            models.UniqueConstraint(fields=["campaign", "number"], name="session_number"),
        ]


class NextSession(CampaignScopedModel):
    """The date of the next session and the seats' answers. A campaign has at most one row."""

    label = Label(audience=TABLE)

    starts_at = models.DateTimeField()
    # The IANA time zone of the GM who set `starts_at`, for messages that no browser localizes.
    time_zone = models.CharField(max_length=64)
    # Null if the reminder has been sent, or if `starts_at` was too near for one.
    remind_at = models.DateTimeField(null=True, blank=True)
    # The iCalendar SEQUENCE: the number of times that `starts_at` has changed.
    sequence = models.PositiveIntegerField(default=0)
    # The uids of the seats that answered yes, and no.
    accepted = models.JSONField(default=list, blank=True)
    declined = models.JSONField(default=list, blank=True)

    class Meta(CampaignScopedModel.Meta):
        constraints = [
            *CampaignScopedModel.Meta.constraints,
            models.UniqueConstraint(fields=["campaign"], name="one_next_session"),
        ]

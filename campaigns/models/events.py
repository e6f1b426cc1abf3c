from django.db import models
from django.utils import timezone

from campaigns.models.campaign import UID_LENGTH, Row
from campaigns.models.seats import Seat
from campaigns.models.sessions import PlaySession


class Event(Row):
    """One entry of the log, a post or something the game did, in the order of `pk`.

    A command that has nothing to tell leaves an Event with no audience, as its receipt.
    """

    kind = models.CharField(max_length=40)
    # Minted by the browser and unique, so that a retry changes nothing.
    command = models.CharField(max_length=40, null=True, blank=True)  # noqa: DJ001
    seat = models.ForeignKey(Seat, models.RESTRICT, null=True, blank=True, related_name="+")
    session = models.ForeignKey(
        PlaySession, models.RESTRICT, null=True, blank=True, related_name="events"
    )
    audience = models.TextField(blank=True)
    # By uid, since those apps sit above this one.
    scene = models.CharField(max_length=UID_LENGTH, blank=True)
    resolution = models.CharField(max_length=UID_LENGTH, blank=True)
    character = models.CharField(max_length=UID_LENGTH, blank=True)

    text = models.TextField(blank=True)
    params = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True, blank=True)
    # The campaign's revision when it happened, and when this row last changed.
    revision = models.PositiveBigIntegerField()
    touched = models.PositiveBigIntegerField()

    class Meta(Row.Meta):
        constraints = [
            *Row.Meta.constraints,
            models.UniqueConstraint(fields=["campaign", "command"], name="event_command"),
        ]
        indexes = [
            models.Index(fields=["campaign", "id"], name="event_order"),
            models.Index(fields=["campaign", "touched"], name="event_touched"),
            models.Index(fields=["campaign", "scene", "id"], name="event_scene"),
            models.Index(fields=["campaign", "resolution", "id"], name="event_resolution"),
            models.Index(fields=["campaign", "character", "id"], name="event_character"),
        ]

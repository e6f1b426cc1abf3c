from django.conf import settings
from django.db import models
from django.utils import timezone

from accounts.links import TokenLink
from campaigns.choices import Role, SeatRequestStatus
from campaigns.labels import GMS, Label
from campaigns.models.campaign import CampaignScopedModel
from campaigns.models.seats import Seat


class Invite(TokenLink, CampaignScopedModel):
    """Creates a seat for each user who accepts it, until it expires or is revoked."""

    label = Label(audience=GMS)

    role = models.CharField(max_length=10, choices=Role)

    class Meta(CampaignScopedModel.Meta):
        pass


class SeatLink(TokenLink):
    """Gives a new device access to one existing seat, and to no other seat of its holders."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    # A GM or `seat` itself, which issued it. Null for a host link, printed by the CLI.
    issuer = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="+")


class SeatRequest(CampaignScopedModel):
    """A request from `user`, who has `invite`, to hold `seat`. Only a GM's admission grants it."""

    label = Label(audience=GMS)

    invite = models.ForeignKey(Invite, models.CASCADE, related_name="+")
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Shown to `user` and to the GMs, who can thereby tell two requests for one seat apart.
    code = models.CharField(max_length=4)
    # The username of `user`, or "" for a guest. A cached panel cannot read the accounts' tables.
    username = models.TextField(blank=True, default="")
    status = models.CharField(
        max_length=10, choices=SeatRequestStatus, default=SeatRequestStatus.PENDING
    )

    class Meta(CampaignScopedModel.Meta):
        pass

    @classmethod
    def query_pending(cls) -> models.QuerySet[SeatRequest]:
        return cls._default_manager.filter(
            status=SeatRequestStatus.PENDING,
            invite__expires_at__gt=timezone.now(),
            seat__removed_at=None,
        )


class SeatSignOut(models.Model):
    """Records that `user` was signed out of `seat`, so that its device can be told."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    GM = "gm", _("GM")
    PLAYER = "player", _("Player")
    SPECTATOR = "spectator", _("Spectator")


class SeatRequestStatus(models.TextChoices):
    PENDING = "pending"
    ADMITTED = "admitted"
    DECLINED = "declined"

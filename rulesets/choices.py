from django.db import models
from django.utils.translation import gettext_lazy as _

from rulesets import engine


class Ties(models.TextChoices):
    ESCALATE = "escalate", _("Status quo, or escalation")
    STATUS_QUO = "status_quo", _("Always Status quo")
    LEFT = "left", _("The first outcome wins")
    RIGHT = "right", _("The second outcome wins")


def list_optional_worldviews() -> list[str]:
    return [prism for prism in engine.WORLDVIEWS if prism != "standard"]

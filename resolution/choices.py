from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class SceneState(models.TextChoices):
    PREPARED = "prepared", _("Prepared")
    LIVE = "live", _("Live")
    CLOSED = "closed", _("Closed")


class Moon(models.TextChoices):
    OTHER = "", _("Another phase")
    FULL = "full", _("Full Moon")
    DARK = "dark", _("Dying or Black Moon")
    GLOWLINE = "glowline", _("Inside the Glowline")


class ResolutionState(models.TextChoices):
    PREPARED = "prepared"
    OPEN = "open"
    SETTLED = "settled"
    DROPPED = "dropped"
    # Dropped while in state PREPARED, so never visible to players.
    DISCARDED = "discarded"


class Zoom(models.TextChoices):
    ACTION = "action", pgettext_lazy("zoom", "Action")
    SEQUENCE = "sequence", pgettext_lazy("zoom", "Sequence")
    SCRIPT = "script", pgettext_lazy("zoom", "Script")


class ResultForm(models.TextChoices):
    YES_AND = "yes_and", _("Yes, and")
    YES = "yes", _("Yes")
    YES_BUT = "yes_but", _("Yes, but")
    AS_IS = "as_is", _("As is")
    NO_BUT = "no_but", _("No, but")
    NO = "no", _("No")
    NO_AND = "no_and", _("No, and")


class ConsequencePlace(models.TextChoices):
    SHEET = "sheet"
    SCENE = "scene"
    WORLD = "world"


class ConsequenceChange(models.TextChoices):
    ADD = "add", _("Add a truth")
    TRANSFORM = "transform", _("Transform a truth")
    REMOVE = "remove", _("Remove a truth")
    ILLUMINATE = "illuminate"


class ConsequenceState(models.TextChoices):
    PROPOSED = "proposed"
    WRITTEN = "written"
    DECLINED = "declined"


MANUAL_CHANGE_CHOICES = [
    choice for choice in ConsequenceChange.choices if choice[0] != "illuminate"
]

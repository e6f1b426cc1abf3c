from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class TargetKind(TextChoices):
    """What the GM can make of an imported file."""

    PAGE = "page", pgettext_lazy("import target", "Page")
    SHEET = "sheet", pgettext_lazy("import target", "Sheet")
    SESSION = "session", _("Past session")
    SKIP = "skip", _("Skip")


class ItemKind(TextChoices):
    PAGE = "page"
    SHEET = "sheet"
    SESSION = "session"
    POSTS = "posts"
    IMAGE = "image"
    SEAT = "seat"


class RunState(TextChoices):
    # Also the state of a run that is being undone.
    RUNNING = "running"
    DONE = "done"
    UNDONE = "undone"

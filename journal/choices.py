from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from campaigns.visibility import GMS, TABLE, build_audience


class PageVisibility(TextChoices):
    TABLE = "table", _("The whole table")
    AUTHOR = "author", _("Its author and the GM")
    GM = "gm", _("The GM alone")

    @classmethod
    def from_audience(cls, audience: str) -> PageVisibility:
        return cls({TABLE: "table", GMS: "gm"}.get(audience, "author"))

    def to_audience(self, author_seat_uid: str) -> str:
        audiences = {"table": TABLE, "gm": GMS, "author": build_audience(author_seat_uid, GMS)}
        return audiences[self.value]


class LinkTargetKind(TextChoices):
    """Each value is the URL name of the target's page."""

    PAGE = "journal_page", _("page")
    CHARACTER = "sheet", _("character")
    SCENE = "scene", _("scene")

"""Selectors for the safety card and the campaign's lines and veils."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.query_cache import select_rows
from campaigns.selectors import get_campaign
from chat.models import Pause


class SafetyLimit(TextChoices):
    """Each value names the `Campaign` field that stores its topics, one per line."""

    LINES = "lines", _("Line")
    VEILS = "veils", _("Veil")


@cache_by_revision
def is_paused(snapshot: Snapshot) -> bool:
    return bool(select_rows(lambda pk: Pause.objects.filter(campaign=pk), snapshot.pk))


def list_safety_topics(snapshot: Snapshot, limit: str) -> tuple[str, ...]:
    return tuple(getattr(get_campaign(snapshot), limit).splitlines())

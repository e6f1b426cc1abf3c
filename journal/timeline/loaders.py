from collections.abc import Mapping
from typing import NamedTuple

from django.db.models.functions import Coalesce

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.query_cache import ValuesQuerySet, select_rows
from journal.models import WorldDate


class StoredDate(NamedTuple):
    text: str
    sort_key: str
    # Both are None for the date of a page.
    session_number: int | None
    session_title: str | None


@cache_by_revision
def get_dates_by_subject(snapshot: Snapshot) -> Mapping[str, StoredDate]:
    """Return every date of the campaign, by the uid of its page or session."""
    rows = select_rows(_query_dates, snapshot.pk)
    return {subject_uid: StoredDate._make(values) for subject_uid, *values in rows}


def _query_dates(campaign_id: int) -> ValuesQuerySet:
    dates = WorldDate.objects.filter(campaign=campaign_id).order_by("pk")
    return dates.annotate(subject=Coalesce("page__uid", "session__uid")).values_list(
        "subject", "text", "sort_key", "session__number", "session__title"
    )

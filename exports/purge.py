"""Permanently deletes campaigns whose grace period has expired, and abandoned uploads."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import batched
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.commands import CommandRejectedError
from campaigns.limits import DELETION_GRACE_PERIOD
from campaigns.models import Campaign
from campaigns.write_tracking import allow_untracked_writes
from exports import jobs
from exports.format import RECORD_CLASSES
from exports.selectors.row_selection import get_record_queryset
from exports.throttling import WriteThrottle
from search.models import IndexEntry

ROW_BATCH_SIZE = 200
# Longer than any interval between two transactions of a live import.
ABANDONED_IMPORT_TIMEOUT = timedelta(minutes=45)
LEASE_RENEWAL_INTERVAL = timedelta(seconds=1)


def compute_pending_deletion_time() -> datetime:
    """Return the `deleted_at` of a campaign being imported, so that it is purged after a crash."""
    return timezone.now() - DELETION_GRACE_PERIOD + ABANDONED_IMPORT_TIMEOUT


class ImportLeaseThrottle(WriteThrottle):
    """Postpones the purge of a campaign being imported, as long as it writes."""

    def __init__(self, campaign: Campaign) -> None:
        super().__init__()
        self._campaign = campaign
        self._renewed_at = timezone.now()

    @contextmanager
    def open_transaction(self) -> Iterator[None]:
        with super().open_transaction():
            if abs(timezone.now() - self._renewed_at) > LEASE_RENEWAL_INTERVAL:
                self._renew_lease()
            yield

    @allow_untracked_writes()
    def _renew_lease(self) -> None:
        # After a suspend or a clock change, the purge may already have deleted some of the rows.
        unexpired_campaign = Campaign.objects.filter(
            pk=self._campaign.pk, deleted_at__gt=timezone.now() - DELETION_GRACE_PERIOD
        )
        if not unexpired_campaign.update(deleted_at=compute_pending_deletion_time()):
            raise CommandRejectedError(_("The site stopped before it had finished. Try again."))
        self._renewed_at = timezone.now()


@allow_untracked_writes()
def purge_campaign(campaign: Campaign) -> None:
    """Delete the `Campaign` row last, so that the next run resumes an interrupted purge."""
    if (image_directory := Path(settings.MEDIA_ROOT) / campaign.uid).exists():
        shutil.rmtree(image_directory)
    throttle = WriteThrottle()
    _delete_in_batches(IndexEntry.objects.filter(campaign=campaign.pk), throttle)
    for record_class in reversed(RECORD_CLASSES):
        _delete_in_batches(get_record_queryset(record_class, campaign.pk), throttle)


def purge_expired_data() -> None:
    jobs.delete_stale_job_files()
    for campaign in Campaign.objects.filter(deleted_at__lte=timezone.now() - DELETION_GRACE_PERIOD):
        purge_campaign(campaign)


def _delete_in_batches(queryset: QuerySet[Any], throttle: WriteThrottle) -> None:
    primary_keys = list(queryset.values_list("pk", flat=True))
    for batch in batched(primary_keys, ROW_BATCH_SIZE, strict=False):
        with throttle.open_transaction():
            queryset.model._default_manager.filter(pk__in=batch).only("pk").delete()

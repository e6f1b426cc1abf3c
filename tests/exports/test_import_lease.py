"""The purge of a campaign whose import stopped writing."""

from datetime import timedelta
from unittest.mock import patch

import pytest
from django.utils import timezone

from campaigns.commands import CommandRejectedError
from campaigns.models import Campaign
from exports import purge
from exports.importer import import_campaign
from tests.upgrades import release


def import_with_pauses(pause):
    """Advance the clock by `pause`, and run the purge, before each of three transactions."""
    clock = patch.object(timezone, "now", return_value=timezone.now())

    def pause_between_transactions(importer):
        for _ in range(3):
            now_mock.return_value += pause
            purge.purge_expired_data()
            with importer.throttle.open_transaction():
                pass

    with (
        clock as now_mock,
        patch("exports.importer._CampaignImporter.index_rows", pause_between_transactions),
    ):
        return import_campaign(release.EXPORT_PATH, None)


def test_purge_keeps_slow_import_that_still_writes(db):
    seat = import_with_pauses(purge.ABANDONED_IMPORT_TIMEOUT - timedelta(minutes=1))
    assert Campaign.objects.get(deleted_at=None) == seat.campaign


def test_import_fails_after_its_lease_expires(db):
    with pytest.raises(CommandRejectedError, match="stopped before it had finished"):
        import_with_pauses(purge.ABANDONED_IMPORT_TIMEOUT)
    assert not Campaign.objects.exists()

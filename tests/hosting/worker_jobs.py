"""Functions that run in a site's worker process, with access to that site's database."""

import hashlib
from unittest.mock import patch

from django.apps import apps
from django.conf import settings
from django.utils import timezone


def dump_site_data():
    """Return every row, and the hash of every upload."""
    rows = {
        model._meta.label: list(model._base_manager.order_by("pk").values_list())
        for model in apps.get_models(include_auto_created=True)
    }
    files = {
        str(path.relative_to(settings.MEDIA_ROOT)): hashlib.sha256(path.read_bytes()).digest()
        for path in settings.MEDIA_ROOT.rglob("*.*")
    }
    return rows | {"uploads": files}


def has_consistent_revisions():
    """Return whether each campaign's revision equals that of its latest Event."""
    events = apps.get_model("campaigns.Event").objects
    return all(
        events.filter(campaign=campaign).latest("pk").revision == campaign.revision
        for campaign in apps.get_model("campaigns.Campaign").objects.all()
    )


def is_outbox_empty():
    return not apps.get_model("notifications.OutboxMessage").objects.exists()


def get_vapid_public_key():
    from notifications.push.vapid import get_public_key

    return get_public_key()


def suspend_without_notification(seat_uid):
    """Suspend the users of `seat_uid` without publishing a message, as if the message were lost."""
    apps.get_model("accounts.User").objects.filter(seats__uid=seat_uid).update(is_active=False)


def submit_daily_backup():
    from regard_site.backups.schedule import submit_backup

    return submit_backup(is_daily=True).result()


def write_latest_backup(target):
    from regard_site.backups import snapshots

    snapshots.write_complete_backup(snapshots.list_snapshots()[0].path, target)


def run_periodic_cleanup(elapsed_time):
    from exports.importing.runs import roll_back_abandoned_runs
    from exports.purge import purge_expired_data
    from regard_site.backups.schedule import delete_abandoned_files

    with patch.object(timezone, "now", return_value=timezone.now() + elapsed_time):
        purge_expired_data()
        roll_back_abandoned_runs()
        delete_abandoned_files()

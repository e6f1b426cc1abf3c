"""The server's own backups, and the owner's page. tests/hosting restores them."""

import io
import os
import shutil
from datetime import UTC, date, datetime, timedelta
from unittest.mock import patch
from zipfile import ZipFile

import pytest
from django.core.files import locks
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from exports import temporary_files
from regard_site.backups import retention, schedule, snapshots
from regard_site.doctor import configuration, storage
from regard_site.doctor.findings import Severity
from regard_site.instance_lock import acquire_backup_lock, acquire_restore_lock
from tests.support.users import SeatClient

PASSWORD = "a long password"
START = datetime(2027, 1, 4, 3, tzinfo=UTC)


@pytest.fixture(autouse=True)
def data_directory(settings, tmp_path):
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "uploads"
    settings.MEDIA_ROOT.mkdir()
    # Loading the historical models takes most of a backup's time.
    with patch("regard_site.backups.tables.get_historical_models", return_value={}):
        yield tmp_path


@pytest.fixture
def owner(db):
    owner = SeatClient("Olga")
    owner.user.is_owner = True
    owner.user.set_password(PASSWORD)
    owner.user.save()
    owner.client.force_login(owner.user)
    return owner


def travel_to(day_offset, hours=0):
    moment = START + timedelta(days=day_offset, hours=hours)
    return patch.object(timezone, "now", return_value=moment)


def back_up_on(day_offset, hours=0, *, is_daily=True):
    with travel_to(day_offset, hours):
        return schedule.submit_backup(is_daily=is_daily).result()


def list_day_offsets():
    return [(snapshot.made_at - START).days for snapshot in snapshots.list_snapshots()]


def list_stored_contents(data_directory):
    return sorted(path.read_bytes() for path in data_directory.glob("backups/files/*"))


def fill_disk():
    usage = shutil.disk_usage(".")._replace(free=2**20)
    return patch.object(shutil, "disk_usage", return_value=usage)


def test_retention_keeps_seven_daily_and_four_weekly_backups():
    kept = []
    for day_offset in range(60):
        latest = snapshots.BackupSnapshot(None, START + timedelta(days=day_offset))
        kept = retention.select_by_age([latest, *kept])
    assert [snapshot.made_at.date() for snapshot in kept] == [
        *(date(2027, 3, 4) - timedelta(days=index) for index in range(7)),
        *(date(2027, 2, 22) - timedelta(weeks=index) for index in range(4)),
    ]


def test_manual_backups_keep_first_and_latest_of_day(db):
    for hours in range(3):
        back_up_on(0, hours, is_daily=False)
    assert [snapshot.made_at.hour for snapshot in snapshots.list_snapshots()] == [5, 3]
    back_up_on(1)
    assert [snapshot.made_at.hour for snapshot in snapshots.list_snapshots()] == [3, 5, 3]


def test_future_dated_backups_do_not_expire_recent_ones(db):
    for day_offset in [*range(1000, 1007), 0, 1, 2]:
        back_up_on(day_offset)
    assert list_day_offsets() == [*range(1006, 999, -1), 2, 1, 0]
    with travel_to(9):
        severities = [finding.severity for finding in storage.check_backups()]
    assert severities == [Severity.NOTE, Severity.PROBLEM]


def test_future_dated_failure_does_not_postpone_backup(owner):
    with fill_disk(), pytest.raises(OSError, match="disk space"):
        back_up_on(1000)
    with travel_to(0):
        assert schedule.is_backup_due()


def test_backup_keeps_foreign_files_in_store(db, data_directory):
    (data_directory / "backups/files").mkdir(parents=True)
    (data_directory / "backups/files/taxes.pdf").write_bytes(b"taxes")
    (data_directory / "backups/files" / ("0" * 64)).write_bytes(b"unreferenced")
    back_up_on(0)
    assert list_stored_contents(data_directory) == [b"taxes"]


def test_backup_keeps_uploads_of_unreadable_snapshot(db, data_directory):
    (data_directory / "uploads/map.webp").write_bytes(b"map")
    back_up_on(0)
    (data_directory / "uploads/map.webp").unlink()
    snapshots.list_snapshots()[0].path.write_bytes(b"")
    back_up_on(1)
    assert list_stored_contents(data_directory) == [b"map"]


def test_backup_rejects_backups_directory_inside_uploads(db, data_directory):
    (data_directory / "backups").symlink_to(data_directory / "uploads")
    with pytest.raises(CommandError, match="among the uploads"):
        back_up_on(0)


@pytest.mark.parametrize("pattern", ["backups/*.snapshot", "backups/files/*"])
def test_doctor_and_download_report_damaged_backup(db, data_directory, pattern):
    (data_directory / "uploads/map.webp").write_bytes(b"map")
    back_up_on(0)
    next(data_directory.glob(pattern)).write_bytes(b"damaged")
    with travel_to(0):
        [finding] = storage.check_backups()
    assert "It is damaged" in finding.message
    with pytest.raises(CommandError, match="damaged"):
        snapshots.write_complete_backup(snapshots.list_snapshots()[0].path, data_directory / "zip")


def test_restore_and_backup_commands_exclude_each_other(db, data_directory):
    path = data_directory / "backup.zip"
    call_command("backup", path)
    with acquire_backup_lock(), pytest.raises(CommandError, match="is reading this data"):
        call_command("restore", path, overwrite=True)
    with acquire_restore_lock(), pytest.raises(CommandError, match="A restore is replacing"):
        call_command("backup", path)


def test_backup_stores_unchanged_upload_once_and_repairs_it(db, data_directory):
    (data_directory / "uploads/map.webp").write_bytes(b"map")
    back_up_on(0)
    [stored_path] = data_directory.glob("backups/files/*")
    inode = stored_path.stat().st_ino
    (data_directory / "uploads/face.webp").write_bytes(b"face")
    back_up_on(1)
    assert stored_path.stat().st_ino == inode
    stored_path.write_bytes(b"damaged")
    back_up_on(2)
    assert list_stored_contents(data_directory) == [b"face", b"map"]


def test_size_limit_deletes_oldest_backups_but_never_latest(db, data_directory, settings):
    settings.BACKUP_LIMIT_MB = 1
    upload_path = data_directory / "uploads/map.webp"
    for day_offset in range(3):
        upload_path.write_bytes(os.urandom(400_000))
        back_up_on(day_offset)
    assert list_day_offsets() == [2, 1]
    upload_path.write_bytes(os.urandom(2_000_000))
    back_up_on(3)
    assert list_day_offsets() == [3]
    assert list_stored_contents(data_directory) == [upload_path.read_bytes()]
    with travel_to(3):
        [finding] = storage.check_backups()
    assert "exceeds REGARD_BACKUP_LIMIT_MB" in finding.message


def test_backup_is_due_once_a_day_for_site_with_data(db, settings):
    with travel_to(0):
        assert not schedule.is_backup_due()
        SeatClient("Noor")
        assert schedule.is_backup_due()
        assert back_up_on(0)
        assert not schedule.is_backup_due()
    assert not back_up_on(0, hours=1)
    with travel_to(1):
        assert schedule.is_backup_due()
        settings.BACKUP_LIMIT_MB = 0
        assert not schedule.is_backup_due()


def test_backup_is_skipped_while_another_process_holds_lock(db, data_directory):
    back_up_on(0)
    with (data_directory / "backups/lock").open("a") as lock_file:
        locks.lock(lock_file, locks.LOCK_EX)
        assert not back_up_on(1)
    assert list_day_offsets() == [0]


def test_failure_is_reported_and_retried_until_backup_succeeds(owner):
    back_up_on(0)
    with fill_disk(), pytest.raises(OSError, match="disk space"):
        back_up_on(1)
    with travel_to(1):
        assert not schedule.is_backup_due()
        for url_name in ("owner", "owner_backups"):
            assert "of disk space would be left" in owner.get_html(reverse(url_name))
        with pytest.raises(CommandError, match="disk space"):
            list(storage.check_backups())
    with travel_to(1, hours=2):
        assert schedule.is_backup_due()
        assert back_up_on(1, hours=2)
        assert "backup failed" not in owner.get_html(reverse("owner_backups"))
    assert list_day_offsets() == [1, 0]


def test_download_requires_password_and_includes_deleted_upload(owner, data_directory):
    (data_directory / "uploads/map.webp").write_bytes(b"map")
    owner.client.post(reverse("owner_create_backup"))
    (data_directory / "uploads/map.webp").unlink()
    [snapshot] = snapshots.list_snapshots()

    def post_download(name, password):
        return owner.client.post(reverse("owner_backups"), {"backup": name, "current": password})

    assert "not your current password" in post_download(snapshot.path.name, "wrong").text
    assert "no longer kept" in post_download("../secret_key", PASSWORD).text
    response = post_download(snapshot.path.name, PASSWORD)
    with ZipFile(io.BytesIO(response.getvalue())) as archive:
        assert archive.read("uploads/map.webp") == b"map"
    assert not list(data_directory.glob("transfers/*"))
    next(data_directory.glob("backups/files/*")).write_bytes(b"damaged")
    assert "missing or damaged" in post_download(snapshot.path.name, PASSWORD).text


def test_cleanup_keeps_temporary_directory_that_is_in_use(tmp_path):
    with temporary_files.create_temporary_file(tmp_path) as path:
        temporary_files.delete_abandoned_directories(tmp_path)
        assert path.exists()


def test_doctor_reports_old_backup_and_full_disk(db):
    back_up_on(0)
    for day_offset, expected in [(1, Severity.OK), (3, Severity.PROBLEM)]:
        with travel_to(day_offset):
            assert [finding.severity for finding in storage.check_backups()] == [expected]
    with fill_disk():
        assert [finding.severity for finding in storage.check_free_space()] == [Severity.PROBLEM]


@pytest.mark.parametrize(
    ("changes", "expected_text"),
    [
        ({"PUBLIC_URL": "http://192.168.1.20:8000"}, "The data is in"),
        ({"PUBLIC_URL": "http://regard.example.org"}, "unencrypted"),
        ({"DEBUG": True}, "REGARD_DEBUG"),
        ({"SECURE_PROXY_SSL_HEADER": ("HTTP_X_FORWARDED_PROTO", "https")}, "REGARD_PROXIES"),
    ],
)
def test_doctor_reports_unsafe_settings(settings, changes, expected_text):
    for name, value in changes.items():
        setattr(settings, name, value)
    [finding] = configuration.check_settings()
    assert expected_text in finding.message

"""Checks of the database, the free disk space and the automatic backups."""

import shutil
from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from regard_site import database
from regard_site.backups import retention, schedule, snapshots, switchover
from regard_site.backups.upload_files import require_uploads_directory
from regard_site.doctor.findings import Finding, Severity

MIN_FREE_BYTES = 500 * 2**20
MAX_BACKUP_AGE = timedelta(days=2)


def check_database() -> Iterator[Finding]:
    if switchover.get_journal_path().exists():
        raise CommandError("A restore is running, or was interrupted. Run `regard prepare`.")
    if served_database := database.get_mismatched_database():
        raise CommandError(
            f"The site was last served from {served_database}, and the settings name "
            f"{database.describe_database()}. Give DATABASE_URL the value that the server has."
        )
    # Connecting would create the file.
    if database.is_sqlite() and not database.get_sqlite_path().exists():
        raise CommandError("There is none yet. Run `regard serve`, or `regard restore` a backup.")
    database.require_database()
    database.require_utf8_encoding()
    if database.is_sqlite():
        with connection.cursor() as cursor:
            if cursor.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise CommandError("The SQLite file is damaged. `regard restore` a backup.")
    if pending_migrations := database.list_pending_migrations():
        yield Finding(
            Severity.NOTE, f"The next start will apply {len(pending_migrations)} migrations."
        )
    else:
        yield Finding(Severity.OK, f"{connection.display_name} answers, and is up to date.")


def check_free_space() -> Iterator[Finding]:
    candidates = [settings.DATA_DIR, require_uploads_directory(), snapshots.get_backups_directory()]
    # One finding for each file system, named after its first directory.
    directories_by_device = {
        directory.stat().st_dev: directory for directory in candidates[::-1] if directory.exists()
    }
    for directory in directories_by_device.values():
        free_bytes = shutil.disk_usage(directory).free
        summary = f"{free_bytes // 2**20:,} MB are free for {directory}."
        if free_bytes < MIN_FREE_BYTES:
            advice = f"Free {MIN_FREE_BYTES // 2**20} MB or more: look in `copies` first."
            yield Finding(Severity.PROBLEM, f"Only {summary} {advice}")
        else:
            yield Finding(Severity.OK, summary)


def check_backups() -> Iterator[Finding]:
    if not settings.BACKUP_LIMIT_MB:
        yield Finding(Severity.NOTE, "REGARD_BACKUP_LIMIT_MB is 0: run `regard backup` yourself.")
        return
    if failure := schedule.read_last_failure():
        raise CommandError(
            f"The backup of {failure.failed_at:%Y-%m-%d %H:%M} UTC failed: {failure.reason}. "
            "Fix that, then press “Back up now” on the owner's page."
        )
    all_snapshots = snapshots.list_snapshots()
    kept_snapshots = [snapshot for snapshot in all_snapshots if snapshot.made_at <= timezone.now()]
    if kept_snapshots != all_snapshots:
        yield Finding(
            Severity.NOTE,
            f"{all_snapshots[0].path} is dated in the future. If the clock is right, delete it.",
        )
    if not kept_snapshots:
        yield Finding(Severity.NOTE, "None yet. The server makes one soon after it has a user.")
        return
    latest = kept_snapshots[0]
    summary = f"The last is from {latest.made_at:%Y-%m-%d %H:%M} UTC."
    if not snapshots.is_snapshot_intact(latest.path):
        advice = "It is damaged. Check the disk, then press “Back up now” on the owner's page."
        yield Finding(Severity.PROBLEM, f"{summary} {advice}")
    elif timezone.now() - latest.made_at > MAX_BACKUP_AGE:
        advice = "Leave the server running for five minutes, and it makes one."
        yield Finding(Severity.PROBLEM, f"{summary} {advice}")
    elif snapshots.compute_size([latest]) > retention.get_size_limit_bytes():
        advice = "It exceeds REGARD_BACKUP_LIMIT_MB, so no other is kept. Raise that limit."
        yield Finding(Severity.PROBLEM, f"{summary} {advice}")
    else:
        yield Finding(Severity.OK, summary)

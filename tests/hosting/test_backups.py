"""`regard backup` and `regard restore` on SQLite.

`tests/hosting/test_backup_portability.py` covers PostgreSQL and concurrent writes.
"""

import contextlib
import json
import shutil
import sqlite3
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.hosting import worker_jobs
from tests.hosting.zip_helpers import copy_zip_with_changes
from tooling.harness import factories
from tooling.harness.processes import wait_until
from tooling.harness.temporary_site import TemporarySite


@pytest.fixture(scope="module")
def original_site():
    with TemporarySite() as site:
        site.run_in_django(factories.create_campaigns, 1)
        (site.data_dir / "uploads").mkdir()
        (site.data_dir / "uploads/map.webp").write_bytes(b"a map")
        assert site.run_cli("backup", "backup.zip").returncode == 0
        yield site


@pytest.fixture
def backup_path(original_site, tmp_path):
    return shutil.copy(original_site.directory / "backup.zip", tmp_path / "backup.zip")


@pytest.fixture
def site(original_site):
    with TemporarySite() as site:
        shutil.copytree(original_site.data_dir, site.data_dir)
        yield site


def build_patched_command(target_name, value_literal):
    """Return the command line of a `regard` in which `target_name` has another value."""
    script = f"""
import os, sys, django, unittest.mock
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
os.environ["DJANGO_SETTINGS_MODULE"] = "regard_site.settings"
django.setup()
unittest.mock.patch({target_name!r}, {value_literal}).start()
from regard_site.cli import main
main()
"""
    return [sys.executable, "-c", script]


def query_database(database, sql):
    with contextlib.closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(sql).fetchall()


def query_site(site, statement):
    return query_database(site.data_dir / "regard.sqlite3", statement)


def build_manifest_member(backup_path, **changes):
    with ZipFile(backup_path) as archive:
        return {"backup.json": json.dumps(json.loads(archive.read("backup.json")) | changes)}


def test_restore_requires_overwrite_flag_and_keeps_replaced_data(site, backup_path):
    query_site(site, "UPDATE campaigns_campaign SET name = 'Later'")
    assert "--overwrite" in site.run_cli("restore", backup_path).stderr
    assert site.run_cli("restore", backup_path, "--overwrite").returncode == 0
    assert query_site(site, "SELECT name FROM campaigns_campaign") == [("Table 0",)]
    assert (site.data_dir / "uploads/map.webp").read_bytes() == b"a map"
    [stashed_database] = site.data_dir.glob("copies/before-restore-*/regard.sqlite3")
    assert query_database(stashed_database, "SELECT name FROM campaigns_campaign") == [("Later",)]


def test_restore_overwrites_corrupt_database(site, backup_path):
    for path in site.data_dir.glob("regard.sqlite3*"):
        path.write_bytes(b"ruined" * 1000)
    assert site.run_cli("restore", backup_path, "--overwrite").returncode == 0
    assert query_site(site, "SELECT name FROM campaigns_campaign") == [("Table 0",)]


def test_restore_rejects_invalid_backup_without_changing_data(site, backup_path):
    backup_bytes = backup_path.read_bytes()
    corruptions = [
        (b"name,dice\n", "not made by `regard backup`"),
        (backup_bytes[: len(backup_bytes) // 2], "cut off"),
        ({"backup.json": None}, "regard import"),
        (build_manifest_member(backup_path, regard_backup=2), "newer format"),
        (
            build_manifest_member(backup_path, migrations=[["sheets", "9999_later"]]),
            "newer version",
        ),
        ({"tables/campaigns_campaign.jsonl": b""}, "damaged"),
    ]
    before = query_site(site, "SELECT * FROM campaigns_seat")
    for change, message in corruptions:
        backup_path.write_bytes(change if isinstance(change, bytes) else backup_bytes)
        corrupt_path = (
            backup_path if isinstance(change, bytes) else copy_zip_with_changes(backup_path, change)
        )
        result = site.run_cli("restore", corrupt_path, "--overwrite")
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert message in result.stderr
    assert query_site(site, "SELECT * FROM campaigns_seat") == before
    assert (site.data_dir / "uploads/map.webp").exists()


def test_backup_has_private_mode_and_overwrites_only_backups(original_site, backup_path):
    assert (original_site.directory / "backup.zip").stat().st_mode & 0o077 == 0
    backup_path.write_text("Notes")
    assert "is not a backup" in original_site.run_cli("backup", backup_path).stderr
    assert backup_path.read_text() == "Notes"


def test_prepare_and_restore_migrate_older_schema(site, backup_path):
    assert site.run_cli("migrate", "api", "zero").returncode == 0
    assert site.run_cli("backup", backup_path).returncode == 0
    api_tables_sql = "SELECT name FROM sqlite_master WHERE name GLOB 'api_*'"
    assert not query_site(site, api_tables_sql)

    assert site.run_cli("prepare").returncode == 0
    assert query_site(site, api_tables_sql)
    [database_copy] = site.data_dir.glob("copies/before-*.sqlite3")
    assert not query_database(database_copy, api_tables_sql)
    assert query_database(database_copy, "SELECT name FROM campaigns_campaign") == [("Table 0",)]

    assert site.run_cli("restore", backup_path, "--overwrite").returncode == 0
    assert query_site(site, api_tables_sql)


def test_prepare_rejects_database_with_unknown_migration(site):
    query_site(
        site, "INSERT INTO django_migrations VALUES (999, 'sheets', '9999_later', '2030-01-01')"
    )
    result = site.run_cli("prepare")
    assert result.returncode == 1
    assert "newer version" in result.stderr


def test_restore_names_copy_when_upgrade_fails(site, backup_path):
    site.base_command = build_patched_command("regard_site.database.apply_migrations", "None")
    result = site.run_cli("restore", backup_path, "--overwrite")
    [copy_path] = site.data_dir.glob("copies/before-restore-*")
    assert "The backup is restored, but its upgrade failed" in result.stderr
    assert str(copy_path) in result.stderr


def test_server_timer_creates_daily_backup(site):
    interval_name = "regard_site.backups.schedule.CHECK_INTERVAL_SECONDS"
    site.base_command = build_patched_command(interval_name, "1")
    site.start_server()
    wait_until(lambda: any(site.data_dir.glob("backups/*.snapshot")), "the daily backup")
    assert [path.read_bytes() for path in site.data_dir.glob("backups/files/*")] == [b"a map"]


def test_automatic_backup_restores_in_place_and_after_download(site):
    assert site.run_in_django(worker_jobs.submit_daily_backup)
    [snapshot_path] = site.data_dir.glob("backups/*.snapshot")
    download_path = site.directory / "download.zip"
    site.run_in_django(worker_jobs.write_latest_backup, download_path)
    lone_snapshot_path = shutil.copy(snapshot_path, site.directory)
    assert (
        "needs the directory `files`"
        in site.run_cli("restore", lone_snapshot_path, "--overwrite").stderr
    )
    with TemporarySite() as new_site:
        for target_site, path in [(new_site, download_path), (site, snapshot_path)]:
            (site.data_dir / "uploads/map.webp").unlink(missing_ok=True)
            result = target_site.run_cli("restore", path, "--overwrite")
            assert result.returncode == 0, result.stderr
            assert (target_site.data_dir / "uploads/map.webp").read_bytes() == b"a map"
            assert query_site(target_site, "SELECT name FROM campaigns_campaign") == [("Table 0",)]

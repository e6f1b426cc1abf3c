"""Backup and restore between real sites, on SQLite and PostgreSQL."""

import asyncio
from zipfile import ZipFile

import psycopg
import pytest

from tests.fault_injection.simulation import Simulation
from tests.hosting import worker_jobs
from tests.hosting.zip_helpers import copy_zip_with_changes
from tests.upgrades import release
from tests.upgrades.conftest import install_data_directory
from tests.upgrades.databases import read_site_tables
from tooling.harness import factories
from tooling.harness.live_client import LiveClient
from tooling.harness.temporary_site import TemporarySite

# The tables that `regard restore` of release 0.1.0 drops.
RELEASE_TABLE_PREFIXES = (
    "django_",
    "auth_",
    "accounts_",
    "archive_",
    "campaigns_",
    "resolution_",
    "sheets_",
)


def assert_success(result):
    assert result.returncode == 0, result.stderr


def test_backup_round_trip_between_sqlite_and_postgresql_preserves_data(postgresql, tmp_path):
    backup_path = tmp_path / "backup.zip"
    with (
        TemporarySite() as first,
        TemporarySite(DATABASE_URL=postgresql.create_database()) as second,
        TemporarySite() as third,
    ):
        assert_success(first.run_cli("demo"))
        vapid_key = first.run_in_django(worker_jobs.get_vapid_public_key)
        original_data = first.run_in_django(worker_jobs.dump_site_data)
        assert original_data["uploads"]
        assert original_data["resolution.Roll"]
        for source, destination in [(first, second), (second, third)]:
            assert_success(source.run_cli("backup", backup_path))
            assert_success(destination.run_cli("restore", backup_path))
            assert destination.run_in_django(worker_jobs.dump_site_data) == original_data
        assert third.run_in_django(worker_jobs.get_vapid_public_key) == vapid_key
        # Sequences were reset, so new rows get unused primary keys.
        assert_success(second.run_cli("demo"))

        modified_data = second.run_in_django(worker_jobs.dump_site_data)
        assert "--overwrite" in second.run_cli("restore", backup_path).stderr
        dangling_backup = copy_zip_with_changes(
            backup_path, {"tables/campaigns_campaign.jsonl": b""}
        )
        assert "damaged" in second.run_cli("restore", dangling_backup, "--overwrite").stderr
        assert second.run_in_django(worker_jobs.dump_site_data) == modified_data
        assert_success(second.run_cli("restore", backup_path, "--overwrite"))
        assert second.run_in_django(worker_jobs.dump_site_data) == original_data


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_backup_is_consistent_during_concurrent_writes(database, postgresql, tmp_path):
    backup_path = tmp_path / "backup.zip"
    url = postgresql.create_database() if database == "postgresql" else ""

    async def back_up_during_play(game, site):
        async with game:
            await game.wait_for_responses(3)
            assert_success(await asyncio.to_thread(site.run_cli, "backup", backup_path))
            await game.stop()
        assert not any(tab.retry_messages for tab in game.clients.values())

    async def assert_session_restored(seat_session, url):
        async with LiveClient(seat_session, [url]) as tab:
            assert tab.has_text("mark")

    with (
        TemporarySite(DATABASE_URL=url, REGARD_RATE_SCALE="1000") as site,
        TemporarySite() as restored_site,
    ):
        game = Simulation(
            site.run_in_django(factories.create_campaigns, 2),
            [site.start_server().url],
            mean_delay_seconds=0.05,
        )
        asyncio.run(back_up_during_play(game, site))
        assert "Stop it" in site.run_cli("restore", backup_path, "--overwrite").stderr
        assert_success(restored_site.run_cli("restore", backup_path))
        assert restored_site.run_in_django(worker_jobs.has_consistent_revisions)
        asyncio.run(assert_session_restored(game.campaigns[0].gm, restored_site.start_server().url))


def test_backup_and_restore_protect_data_when_database_url_differs(postgresql, tmp_path):
    backup_path, url = tmp_path / "backup.zip", postgresql.create_database()
    with TemporarySite() as site:
        site.run_in_django(factories.create_campaigns, 1)
        assert_success(site.run_cli("backup", backup_path))
        server = site.start_server()
        assert "Stop it" in site.run_cli("restore", backup_path, DATABASE_URL=url).stderr
        server.stop()

        (site.data_dir / "uploads").mkdir()
        (site.data_dir / "uploads/later.webp").write_bytes(b"a map")
        assert "--overwrite" in site.run_cli("restore", backup_path, DATABASE_URL=url).stderr
        assert_success(site.run_cli("backup", backup_path))
        assert_success(site.run_cli("restore", backup_path, DATABASE_URL=url))
        assert "served from the PostgreSQL database" in site.run_cli("backup", backup_path).stderr


def test_upgrade_and_restore_keep_restorable_backups_of_postgresql(postgresql):
    url = postgresql.create_database()
    with TemporarySite(DATABASE_URL=url) as site:
        install_data_directory(site)
        assert_success(site.run_cli("prepare"))
        [upgrade_backup] = site.data_dir.glob("copies/*")
        with ZipFile(upgrade_backup) as archive:
            assert "tables/accounts_device.jsonl" not in archive.namelist()
        with psycopg.connect(url) as connection:
            connection.execute("UPDATE campaigns_campaign SET name = 'Renamed'")

        assert_success(site.run_cli("restore", upgrade_backup, "--overwrite"))

        assert "The Salt Road" in repr(read_site_tables(site)["campaigns_campaign"])
        [restore_backup] = site.data_dir.glob("copies/before-restore-*.zip")
        with ZipFile(restore_backup) as archive:
            assert b"Renamed" in archive.read("tables/campaigns_campaign.jsonl")


def test_upgrade_succeeds_after_rollback_of_postgresql_to_release(postgresql):
    url = postgresql.create_database()
    with TemporarySite(DATABASE_URL=url) as site:
        install_data_directory(site)
        assert_success(site.run_cli("prepare"))
        with psycopg.connect(url) as connection:
            rows = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
            for (table,) in rows.fetchall():
                if table.startswith(RELEASE_TABLE_PREFIXES):
                    connection.execute(f'DROP TABLE "{table}" CASCADE')
        install_data_directory(site)

        assert_success(site.run_cli("prepare"))

        assert read_site_tables(site)["search_indexentry"]


def test_restore_over_newer_postgresql_schema_requires_no_copy_option(postgresql):
    url = postgresql.create_database()
    with TemporarySite(DATABASE_URL=url) as site:
        install_data_directory(site)
        with psycopg.connect(url) as connection:
            connection.execute("INSERT INTO django_migrations VALUES (999, 'sheets', 'x', now())")
        arguments = ["restore", release.BACKUP_PATH, "--overwrite"]
        assert "--no-copy" in site.run_cli(*arguments).stderr
        assert_success(site.run_cli(*arguments, "--no-copy"))

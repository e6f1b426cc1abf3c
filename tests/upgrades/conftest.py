"""Real `regard` servers that run on the fixtures of release 0.1.0. See README.md."""

import gzip
import os
from zipfile import ZipFile

import psycopg
import pytest

from tests.upgrades import release
from tests.upgrades.served_site import ImportedSite, ServedSite, run_cli
from tooling.harness import services
from tooling.harness.temporary_site import TemporarySite


def create_site(postgresql):
    database_url = postgresql.create_database() if postgresql else ""
    return TemporarySite(DATABASE_URL=database_url, REGARD_RATE_SCALE="1000")


def install_data_directory(site):
    """Put the release's files and database in place. `regard serve` then upgrades them."""
    with ZipFile(release.DATA_PATH) as archive:
        archive.extractall(site.data_dir)
    if database_url := site.environment["DATABASE_URL"]:
        (site.data_dir / "regard.sqlite3").unlink()
        (site.data_dir / "database").unlink()
        with psycopg.connect(database_url) as connection:
            connection.execute(gzip.decompress(release.POSTGRESQL_DUMP_PATH.read_bytes()))


def restore_backup(site):
    run_cli(site, "restore", release.BACKUP_PATH)


@pytest.fixture(scope="package")
def postgresql():
    """A PostgreSQL server if the suite runs on that engine, else None."""
    if os.environ.get("DATABASE_URL"):
        with services.run_postgresql(durable=False) as server:
            yield server
    else:
        yield None


@pytest.fixture(scope="package", params=[install_data_directory, restore_backup])
def upgraded_site(request, postgresql):
    with create_site(postgresql) as site:
        request.param(site)
        yield ServedSite(site, release.MANIFEST["campaign_uid"])


@pytest.fixture(scope="package")
def imported_site(postgresql):
    """A fresh install, into which the release's export was imported."""
    with create_site(postgresql) as site:
        output = run_cli(site, "import", release.EXPORT_PATH)
        campaign_line, link_line = output.splitlines()
        yield ImportedSite(
            site, campaign_line.removeprefix("Campaign: "), link_line.removeprefix("GM: ")
        )

"""Backups, restores and imports that are killed, or meet unusual files."""

import json
import os
import shutil
import signal
import subprocess
import sys
from datetime import timedelta
from pathlib import Path
from zipfile import ZipFile

import psycopg
import pytest
from PIL import Image

from tests.hosting import worker_jobs
from tests.hosting.restore_killer import REPLACED_MARKER
from tests.upgrades import release
from tests.upgrades.conftest import create_site, install_data_directory
from tests.upgrades.databases import read_site_tables
from tooling.harness.temporary_site import TemporarySite

PROJECT_DIRECTORY = Path(__file__).parents[2]
# Runs `regard` until the audit event `event_name` has an argument that contains `path_part`.
KILL_AT_EVENT_SCRIPT = """
import os, signal, sys
from regard_site.cli import main

event_name, path_part = sys.argv.pop(1), sys.argv.pop(1)
def kill_at_event(event, args):
    if event == event_name and path_part in repr(args):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(kill_at_event)
main()
"""


@pytest.fixture
def site():
    with create_site(None) as site:
        install_data_directory(site)
        yield site


def run_python(site, *arguments):
    return subprocess.run(
        [sys.executable, *arguments],
        env=site.environment,
        cwd=PROJECT_DIRECTORY,
        capture_output=True,
        text=True,
        timeout=600,
    )


def kill_at_event(site, event_name, path_part, *arguments):
    result = run_python(site, "-c", KILL_AT_EVENT_SCRIPT, event_name, path_part, *arguments)
    assert result.returncode == -signal.SIGKILL, result.stderr


def link_uploads_elsewhere(site):
    target = shutil.move(site.data_dir / "uploads", site.directory / "other-disk")
    (site.data_dir / "uploads").symlink_to(target)
    return Path(target)


def write_minimal_backup(path):
    """Write a backup with one table, since creating a whole schema at each step takes minutes."""
    manifest = {
        "regard_backup": 1,
        "made_at": "2027-01-01T00:00:00Z",
        "migrations": [["sessions", "0001_initial"]],
        "columns": {"django_session": ["session_key", "session_data", "expire_date"]},
    }
    with ZipFile(path, "w") as archive:
        archive.writestr("backup.json", json.dumps(manifest))
        archive.writestr("tables/django_session.jsonl", '["a", "restored", "2027-01-01T00:00Z"]')
        for name in ("secret_key", "uploads/first/a.webp", "uploads/second/b.webp"):
            archive.writestr(name, "restored")


@pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
def test_restore_killed_at_any_step_leaves_replaced_or_restored_site(engine, request, tmp_path):
    server = request.getfixturevalue("postgresql") if engine == "postgresql" else None
    write_minimal_backup(tmp_path / "backup.zip")
    with create_site(server) as site:
        (site.data_dir / "uploads").mkdir(parents=True)
        link_uploads_elsewhere(site)
        result = run_python(site, "-m", "tests.hosting.restore_killer", tmp_path / "backup.zip")
    assert result.returncode == 0, result.stderr
    states = [json.loads(line) for line in result.stdout.splitlines()]
    replaced_state = {
        "row_value": REPLACED_MARKER,
        "key": REPLACED_MARKER,
        "uploads": ["map.webp"],
        "has_copy": False,
        "staged_files": [],
    }
    restored_state = {
        "row_value": "restored",
        "key": "restored",
        "uploads": ["a.webp", "b.webp"],
        "has_copy": True,
        "staged_files": [],
    }
    replaced_count = states.index(restored_state)
    restored_count = len(states) - replaced_count
    assert states == [replaced_state] * replaced_count + [restored_state] * restored_count
    assert min(replaced_count, restored_count) > 5


def test_prepare_completes_killed_restore_and_preserves_symlinked_uploads(site):
    target = link_uploads_elsewhere(site)
    (target / "later.webp").write_text("A map")
    (site.data_dir / "secret_key").write_text(REPLACED_MARKER)
    kill_at_event(site, "os.rename", "secret_key", "restore", release.BACKUP_PATH, "--overwrite")

    result = site.run_cli("prepare")

    [copy_path] = site.data_dir.glob("copies/before-restore-*")
    assert "is now complete" in result.stderr
    assert str(copy_path) in result.stderr
    assert (copy_path / "secret_key").read_text() == REPLACED_MARKER
    assert (site.data_dir / "secret_key").read_text() != REPLACED_MARKER
    assert "The Salt Road" in repr(read_site_tables(site)["campaigns_campaign"])
    assert (site.data_dir / "uploads").readlink() == target
    assert len(list(target.rglob("*.webp"))) == 4
    assert (copy_path / "uploads/later.webp").read_text() == "A map"


def test_backup_rejects_dangling_uploads_link(site):
    shutil.rmtree(link_uploads_elsewhere(site))
    assert "Mount or create it" in site.run_cli("backup", "backup.zip").stderr
    assert not (site.directory / "backup.zip").exists()


def test_restore_rejects_password_protected_zip(site):
    path = site.directory / "protected.zip"
    with ZipFile(release.BACKUP_PATH) as original, ZipFile(path, "w") as archive:
        for name in original.namelist():
            archive.writestr(name, original.read(name))
            # `zipfile` cannot encrypt, but it writes this flag to the central directory.
            archive.getinfo(name).flag_bits |= 1
    result = site.run_cli("restore", path, "--overwrite")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "protected by a password" in result.stderr


def test_backup_includes_upload_dated_before_1980(site):
    (site.data_dir / "uploads/old.webp").write_text("A map")
    os.utime(site.data_dir / "uploads/old.webp", (0, 0))
    result = site.run_cli("backup", "backup.zip")
    assert result.returncode == 0, result.stderr
    with ZipFile(site.directory / "backup.zip") as archive:
        assert archive.read("uploads/old.webp") == b"A map"


def test_backup_deletes_temporary_files_of_killed_backup(site, tmp_path):
    kill_at_event(site, "os.rename", "backup.zip", "backup", tmp_path / "backup.zip")
    assert list(tmp_path.iterdir())
    assert site.run_cli("backup", tmp_path / "backup.zip").returncode == 0
    assert list(tmp_path.iterdir()) == [tmp_path / "backup.zip"]


def test_non_utf8_postgresql_is_rejected_except_by_backup(postgresql):
    with psycopg.connect(postgresql.get_url(), autocommit=True) as connection:
        connection.execute("CREATE DATABASE ascii ENCODING SQL_ASCII LOCALE 'C' TEMPLATE template0")
    with TemporarySite(DATABASE_URL=postgresql.get_url("ascii")) as site:
        install_data_directory(site)
        for arguments in (["prepare"], ["restore", release.BACKUP_PATH, "--overwrite"]):
            result = site.run_cli(*arguments)
            assert result.returncode == 1
            assert "has the encoding SQL_ASCII" in result.stderr
        assert site.run_cli("backup", "backup.zip").returncode == 0


@pytest.mark.parametrize("source_kind", ["export", "notes"])
def test_cleanup_deletes_rows_and_files_of_killed_import(source_kind, tmp_path):
    (tmp_path / "Ford.md").write_text("![A map](map.png)")
    Image.new("RGB", (8, 8)).save(tmp_path / "map.png")
    source_path = release.EXPORT_PATH if source_kind == "export" else tmp_path
    with TemporarySite() as site:
        kill_at_event(site, "os.chmod", f"{site.data_dir}/uploads/", "import", source_path)
        assert read_site_tables(site)["campaigns_campaign"]
        assert list(site.data_dir.glob("transfers/*"))
        assert list(site.data_dir.glob("uploads/*/*"))

        site.run_in_django(worker_jobs.run_periodic_cleanup, timedelta(minutes=20))
        site.run_in_django(worker_jobs.run_periodic_cleanup, timedelta(hours=1))

        tables = read_site_tables(site)
        assert tables["campaigns_campaign"] == tables["campaigns_seat"] == []
        assert [*site.data_dir.glob("transfers/*"), *site.data_dir.glob("uploads/*")] == []

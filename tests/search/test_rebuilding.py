import pytest
from django.core.management import call_command
from django.db import connection

from regard_site import database
from regard_site.backups.backup import create_backup
from regard_site.backups.restore import restore_backup
from search import rebuilding
from search.models import IndexEntry
from tests.search.helpers import create_post, get_index_entries, search_lines
from tests.support.campaign import CampaignFixture


@pytest.fixture
def indexed_world(transactional_db):
    """Migrations and backups cannot run inside a test transaction."""
    database.apply_migrations()
    campaign = CampaignFixture()
    create_post(campaign.gm, "A grey heron.")
    create_post(campaign.gm, "A secret heron.", voice="whisper", to=[campaign.french.seat_uid])
    yield campaign
    call_command("migrate", verbosity=0)


def downgrade_to_first_release():
    call_command("migrate", "search", "zero", verbosity=0)
    call_command("migrate", "archive", "0001", verbosity=0)
    assert "archive_posting" in connection.introspection.table_names()


def assert_index_is_complete_and_writable(campaign):
    assert "archive_posting" not in connection.introspection.table_names()
    assert search_lines(campaign, campaign.english, "heron") == ["A grey heron."]
    assert search_lines(campaign, campaign.gm, "heron") == ["A secret heron.", "A grey heron."]
    create_post(campaign.gm, "A crane.")
    assert search_lines(campaign, campaign.english, "crane") == ["A crane."]


def test_upgrade_indexes_first_release_database(indexed_world):
    downgrade_to_first_release()

    database.apply_migrations()

    assert_index_is_complete_and_writable(indexed_world)


def test_restore_indexes_first_release_backup(indexed_world, tmp_path):
    downgrade_to_first_release()
    create_backup(tmp_path / "backup.zip")

    restore_backup(tmp_path / "backup.zip", overwrite=True)

    assert_index_is_complete_and_writable(indexed_world)


def test_restore_reloads_index_from_current_backup(indexed_world, tmp_path, monkeypatch):
    expected = get_index_entries()
    create_backup(tmp_path / "backup.zip")
    create_post(indexed_world.gm, "A later heron.")
    # A rebuild would raise.
    monkeypatch.delattr(rebuilding, "index_campaign")

    restore_backup(tmp_path / "backup.zip", overwrite=True)

    assert get_index_entries() == expected
    assert_index_is_complete_and_writable(indexed_world)


def test_rebuild_restarts_after_interruption(campaign, monkeypatch):
    create_post(campaign.gm, "A heron.")
    with monkeypatch.context() as patch:
        patch.delattr(rebuilding, "index_campaign")
        with pytest.raises(NameError):
            rebuilding.rebuild_index_if_outdated()
    assert not IndexEntry.objects.exists()

    rebuilding.rebuild_index_if_outdated()

    assert search_lines(campaign, campaign.gm, "heron") == ["A heron."]

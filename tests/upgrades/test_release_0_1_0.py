"""The current program opens a data directory, a backup and an export made by release 0.1.0."""

import json
import re
from zipfile import ZipFile

import pytest

from tests.support.format_1 import restore_released_fields
from tests.upgrades import release
from tests.upgrades.databases import read_site_schema
from tests.upgrades.served_site import submit_form

# One worker runs them all, so that each server starts once.
pytestmark = pytest.mark.xdist_group("upgrades")

LINKS = release.MANIFEST["links"]
# An upgrade may rebuild or drop these: they hold nothing that users entered.
DERIVED_TABLES = {
    "archive_indexmark",
    "archive_ledger",
    "archive_posting",
    "archive_tally",
    "auth_permission",
    "django_content_type",
    "django_migrations",
}
# Its rows moved to the outbox of all channels.
DISCORD_QUEUE_TABLE = "resolution_dispatch"
# In the fixtures, each secret's prefix names who may read it. Edith is the player.
SECRET_PATTERN = re.compile(r"\b(?:GM|EDITH|PAIR|NOBODY)-[a-z][a-z-]*")
GUEST_SECRETS = {"PAIR-whisper"}
PLAYER_SECRETS = GUEST_SECRETS | {"EDITH-focus", "EDITH-scene", "EDITH-truth"}
# A GM cannot read a whisper between players, but can open a deleted page.
GM_SECRETS = (PLAYER_SECRETS - GUEST_SECRETS) | {
    "GM-backstage",
    "GM-handout",
    "GM-hidden-truth",
    "GM-page",
    "GM-scene",
    "GM-scene-truth",
    "GM-truth",
    "GM-villain",
    "NOBODY-page",
}
PAGE_PREFIXES_BY_TABLE = {
    "archive_page": "journal",
    "campaigns_playsession": "chronicle/session",
    "resolution_scene": "scenes",
    "sheets_character": "characters",
}


def resume_session(site, user):
    return site.create_client(release.MANIFEST["session_keys"][user])


def collect_visible_secrets(site, client):
    text = site.fetch_campaign_page(client)
    for table, prefix in PAGE_PREFIXES_BY_TABLE.items():
        for row in release.list_main_campaign_rows(table):
            response = client.get(f"{site.campaign_path}{prefix}/{row['uid']}/")
            assert response.status_code in {200, 403, 404}, response.url
            text += response.text
    return set(SECRET_PATTERN.findall(text))


def assert_rows_preserved(actual_rows, expected_rows, table):
    """Compare only the columns of `expected_rows`, since later releases may add others."""
    columns = expected_rows[0].keys()
    actual_rows = map(restore_released_fields, actual_rows)
    assert [{column: row[column] for column in columns} for row in actual_rows] == expected_rows, (
        table
    )


def assert_images_served(site, client):
    images = release.list_main_campaign_rows("campaigns_image")
    assert images
    for image in images:
        response = client.get(f"{site.campaign_path}images/{image['uid']}.webp")
        assert response.content == release.read_data_file(f"uploads/{image['file']}")


def assert_search_finds_stored_text(site, client):
    for query, expected_text in [("eloise", "Éloïse"), ("drivin", "rain"), ("boots", "Good")]:
        assert expected_text in site.fetch_campaign_page(client, f"search/?q={query}")


def assert_new_post_is_stored_and_indexed(site, client):
    site.run_command(client, "post.write", text="Zeppelins overhead")
    assert "Zeppelins overhead" in site.fetch_campaign_page(client)
    assert "overhead" in site.fetch_campaign_page(client, "search/?q=zeppelins")


def test_upgrade_preserves_every_row_and_column(upgraded_site):
    for table, rows in release.read_tables().items():
        # The program never writes Django's groups.
        if table in {*DERIVED_TABLES, DISCORD_QUEUE_TABLE} or table.startswith("auth_group"):
            continue
        primary_key = next(iter(rows[0]))
        expected_rows, actual_rows = (
            sorted(unsorted_rows, key=lambda row: row[primary_key])
            for unsorted_rows in (rows, upgraded_site.initial_tables[table])
        )
        assert_rows_preserved(actual_rows, expected_rows, table)


def test_upgrade_moves_queued_discord_messages_to_outbox(upgraded_site):
    released_tables = release.read_tables()
    [webhook] = released_tables["resolution_webhook"]
    address = {
        "channel": "discord",
        "destination": str(webhook["id"]),
        "campaign_id": webhook["campaign_id"],
    }
    expected_rows = [
        {column: value for column, value in row.items() if column != "webhook_id"} | address
        for row in released_tables[DISCORD_QUEUE_TABLE]
    ]

    assert upgraded_site.initial_tables["notifications_outboxmessage"] == expected_rows


def test_upgrade_produces_schema_of_fresh_install(upgraded_site, imported_site):
    assert read_site_schema(upgraded_site.site) == read_site_schema(imported_site.site)


def test_upgrade_keeps_vocabulary_of_preset(upgraded_site):
    page = upgraded_site.fetch_campaign_page(resume_session(upgraded_site, "gm"), "settings/")

    assert "Time writes consequences on sheets directly" in page


def test_upgrade_preserves_uploads(upgraded_site):
    assert_images_served(upgraded_site, resume_session(upgraded_site, "gm"))


@pytest.mark.parametrize(
    ("user", "expected_secrets"),
    [
        ("gm", GM_SECRETS),
        ("player", PLAYER_SECRETS),
        ("guest", GUEST_SECRETS),
        ("spectator", set()),
    ],
)
def test_upgrade_preserves_session_and_seat_permissions(upgraded_site, user, expected_secrets):
    client = resume_session(upgraded_site, user)
    assert collect_visible_secrets(upgraded_site, client) == expected_secrets


def test_upgrade_preserves_password_and_owner_flag(upgraded_site):
    client = upgraded_site.create_client()
    submit_form(client, "/sign-in/", username="owner", password=release.MANIFEST["password"])
    assert "The Salt Road" in upgraded_site.fetch_campaign_page(client)
    assert client.get("/owner/").status_code == 200
    assert resume_session(upgraded_site, "gm").get("/owner/").status_code == 404


def test_sign_in_after_upgrade_keeps_other_sessions(upgraded_site):
    client = upgraded_site.create_client()
    submit_form(client, "/sign-in/", username="gm", password=release.MANIFEST["password"])

    for signed_in_client in (client, resume_session(upgraded_site, "gm")):
        assert signed_in_client.get("/account/").status_code == 200


def test_upgrade_indexes_sessions_as_devices(upgraded_site):
    devices = upgraded_site.initial_tables["accounts_device"]
    session_keys = set(release.MANIFEST["session_keys"].values())
    assert session_keys <= {device["session_key"] for device in devices}
    assert "This device" in resume_session(upgraded_site, "guest").get("/account/").text


@pytest.mark.parametrize("user", ["player", "guest"])
def test_upgrade_lists_campaign_on_home_page(upgraded_site, user):
    response = resume_session(upgraded_site, user).get("/")
    assert upgraded_site.campaign_path in response.raise_for_status().text


@pytest.mark.parametrize("link", ["invitation", "seat"])
def test_upgrade_preserves_link_to_campaign(upgraded_site, link):
    response = submit_form(upgraded_site.create_client(), LINKS[link], name="Newcomer")
    assert response.url.path == upgraded_site.campaign_path


@pytest.mark.parametrize("link", ["sign_up", "password_reset"])
def test_upgrade_preserves_account_link(upgraded_site, link):
    response = upgraded_site.create_client().get(LINKS[link], follow_redirects=False)
    assert 'type="password"' in response.raise_for_status().text


def test_upgrade_preserves_public_link(upgraded_site):
    (item,) = release.list_main_campaign_rows("archive_chosen")
    response = upgraded_site.create_client().get(f"{LINKS['public']}session/{item['subject']}/")
    assert "We left." in response.text
    assert SECRET_PATTERN.findall(response.text) == []


def test_upgrade_renders_every_campaign(upgraded_site):
    client = resume_session(upgraded_site, "gm")
    for campaign in release.read_tables()["campaigns_campaign"]:
        response = client.get(f"/c/{campaign['uid']}/", follow_redirects=False)
        assert campaign["name"] in response.raise_for_status().text


def test_upgrade_preserves_statistics(upgraded_site):
    client = resume_session(upgraded_site, "gm")
    page = upgraded_site.fetch_campaign_page(client, "chronicle/look-back/")
    # Release 0.1.0 showed the same figures.
    assert "2 questions settled by the dice" in page
    assert "9 throws" in page


def test_upgrade_indexes_stored_text(upgraded_site):
    assert_search_finds_stored_text(upgraded_site, resume_session(upgraded_site, "gm"))


def test_upgrade_accepts_new_command(upgraded_site):
    assert_new_post_is_stored_and_indexed(upgraded_site, resume_session(upgraded_site, "guest"))


def test_import_preserves_every_record_and_image(imported_site):
    with ZipFile(release.EXPORT_PATH) as expected, ZipFile(imported_site.export_path) as actual:
        for name in expected.namelist():
            if name.startswith("tables/"):
                expected_rows, actual_rows = (
                    [json.loads(line) for line in archive.read(name).splitlines()]
                    for archive in (expected, actual)
                )
                assert_rows_preserved(actual_rows, expected_rows, name)
            elif name.startswith("images/"):
                assert actual.read(name) == expected.read(name)


def test_import_shows_secrets_to_gm(imported_site):
    assert collect_visible_secrets(imported_site, imported_site.gm_client) == GM_SECRETS


def test_import_serves_images(imported_site):
    assert_images_served(imported_site, imported_site.gm_client)


def test_import_indexes_stored_text(imported_site):
    assert_search_finds_stored_text(imported_site, imported_site.gm_client)


def test_import_accepts_new_command(imported_site):
    assert_new_post_is_stored_and_indexed(imported_site, imported_site.gm_client)

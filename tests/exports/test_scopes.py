import re

import pytest

from campaigns.models import Invite
from tests.exports.helpers import export_files, read_table, read_zip_members

EDITH_SECRETS = {"EDITH-truth", "EDITH-scene", "EDITH-focus"}
GM_SECRETS = {
    *("GM-backstage", "GM-truth", "GM-villain", "GM-scene", "GM-scene-truth"),
    *("GM-hidden-truth", "GM-handout", "GM-table", "GM-entry", "GM-page", "GM-date"),
    *("GM-comment", "GM-import", "GM-missing"),
}


def extract_secrets(files):
    text = b"".join(content for name, content in files.items() if ".json" in name).decode()
    return set(re.findall(r"(?:GM|EDITH|PAIR|NOBODY)-[a-z-]+", text))


def download_export(campaign, seat_client, **query):
    response = seat_client.client.get(campaign.build_url("download_archive", **query))
    assert response["Content-Disposition"] == 'attachment; filename="The Salt Road.regard.zip"'
    return read_zip_members(response.getvalue())


def list_thrown_faces(files):
    steps = read_table(files, "rolls")[-1]["state"]["steps"]
    return [step["faces"] for step in steps if step["kind"] == "thrown"]


def test_operator_export_includes_everything_except_credentials(full_campaign):
    files = export_files(full_campaign.uid)

    assert extract_secrets(files) == GM_SECRETS | EDITH_SECRETS | {"PAIR-whisper", "NOBODY-page"}
    assert list_thrown_faces(files) == [[2, 3], [5, 1, 5]]
    all_bytes, user = b"".join(files.values()), full_campaign.gm.user
    for credential in (user.username, user.password, Invite.objects.get().digest, "chat.invalid"):
        assert credential.encode() not in all_bytes


@pytest.mark.parametrize(
    ("client_name", "expected_secrets", "image_count"),
    [
        ("gm", GM_SECRETS | EDITH_SECRETS, 4),
        ("english", EDITH_SECRETS | {"PAIR-whisper"}, 2),
        ("french", {"PAIR-whisper"}, 2),
        ("spectator", set(), 2),
    ],
)
def test_seat_export_includes_only_visible_data_and_revealed_dice(
    full_campaign, client_name, expected_secrets, image_count
):
    files = download_export(full_campaign, getattr(full_campaign, client_name))

    assert extract_secrets(files) == expected_secrets
    assert list_thrown_faces(files) == [[2, 3]]
    assert sum(name.startswith("images/") for name in files) == image_count
    assert (full_campaign.villain.encode() in b"".join(files.values())) == (client_name == "gm")


def test_impersonated_export_includes_only_data_visible_to_both_seats(full_campaign):
    assert (
        extract_secrets(
            download_export(
                full_campaign, full_campaign.gm, **{"as": full_campaign.english.seat_uid}
            )
        )
        == EDITH_SECRETS
    )


def test_seat_export_has_no_revision_gap_for_hidden_change(campaign):
    character_uid = campaign.ysolde_uid
    campaign.add_truth(character_uid, "Open")
    campaign.add_truth(character_uid, "Hidden", secrecy=2)
    campaign.add_truth(character_uid, "Open too")

    files = export_files(campaign.uid, campaign.english.seat_uid)

    revisions = {
        line["revision"]
        for table in ("sheet_versions", "events")
        for line in read_table(files, table)
    }
    assert revisions == set(range(1, len(revisions) + 1))


def test_player_export_includes_recap_of_running_session(campaign):
    session_uid = campaign.gm.run_command("session.start").uid
    campaign.gm.run_command("session.edit", session=session_uid, recap="So far, rain.")
    assert "So far, rain." in campaign.english.get_html(
        campaign.build_url("chronicle_session", session_uid)
    )

    (line,) = read_table(export_files(campaign.uid, campaign.english.seat_uid), "sessions")

    assert line["recap"] == "So far, rain."


def test_download_requires_seat(campaign):
    url = campaign.build_url("download_archive")
    assert campaign.outsider.client.get(url).status_code == 404
    assert campaign.anonymous_client.get(url).status_code == 302


def test_download_is_rate_limited(campaign, settings):
    settings.RATE_SCALE, settings.RATE_LIMITS = 1, settings.RATE_LIMITS | {"export": "1 per hour"}
    url = campaign.build_url("download_archive", job="mine")

    assert [campaign.gm.client.get(url).status_code for _ in range(2)] == [200, 429]
    assert "a lot of downloads" in campaign.gm.client.get("/progress/mine/").json()["refusal"]
    assert campaign.english.client.get("/progress/mine/").json() == {}

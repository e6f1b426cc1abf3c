import os
from datetime import timedelta

import pytest
from django.apps import apps
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.models import Device, User
from archive.models import PublicLink
from campaigns.actions import deletion
from campaigns.actions.invites import create_host_seat_url
from campaigns.limits import DELETION_GRACE_PERIOD
from campaigns.models import Campaign, Seat
from campaigns.transactions import lock_campaign
from campaigns.user_selectors import compute_deletion_impact
from exports import jobs, purge
from tests.exports.helpers import export_files, import_files, list_upload_paths
from tests.invariants.simulated_pages import SimulatedPage

PASSWORD = "a long way round"


def backdate_deletion(campaign, age):
    with lock_campaign(campaign.uid):
        Campaign.objects.filter(uid=campaign.uid).update(deleted_at=timezone.now() - age)


def delete_account(seat_client, password=PASSWORD):
    seat_client.user.set_password(PASSWORD)
    seat_client.user.save()
    seat_client.client.force_login(seat_client.user)
    return seat_client.client.post(reverse("delete_account"), {"current": password})


def test_delete_campaign_disables_pages_until_gm_restores_and_links_permanently(campaign):
    page = SimulatedPage(campaign.english, "table", {})
    invitation_url = campaign.gm.run_command("invite.create").dialog.url
    campaign.gm.run_command("publishing.open")
    public_url = reverse("public", args=[PublicLink.objects.get().token])
    link_urls = [
        invitation_url,
        public_url,
        create_host_seat_url(Seat.objects.get(uid=campaign.french.seat_uid)),
    ]
    assert [Client().get(url).status_code for url in link_urls] == [200] * 3
    assert campaign.english.client.post(campaign.build_url("delete_campaign")).status_code == 404

    assert campaign.gm.client.post(campaign.build_url("delete_campaign")).url == "/"

    page.refresh_page()
    assert page.frames == [None]
    assert [Client().get(url).status_code for url in link_urls] == [404] * 3
    for name in ("table", "download_archive"):
        assert campaign.gm.client.get(campaign.build_url(name)).status_code == 404
    assert [
        "Restore" in seat_client.get_html("/") for seat_client in (campaign.gm, campaign.english)
    ] == [True, False]
    assert "Deleted campaigns" in campaign.english.get_html("/")
    for seat_client in (campaign.english, campaign.outsider):
        assert seat_client.client.post(campaign.build_url("restore_campaign")).status_code == 404

    assert campaign.gm.client.post(
        campaign.build_url("restore_campaign")
    ).url == campaign.build_url("table")
    assert campaign.english.get_html(campaign.build_url("table"))
    assert "stay revoked" in campaign.gm.get_html(campaign.build_url("table"))
    assert [Client().get(url).status_code for url in link_urls] == [404] * 3


def test_purge_deletes_only_campaigns_past_grace_period(full_campaign):
    def count_rows():
        project_models = (
            model for model in apps.get_models() if not model.__module__.startswith("django.")
        )
        campaign_models = set(project_models) - {Device, User}
        return {model: model.objects.count() for model in campaign_models}

    files = export_files(full_campaign.uid)
    full_campaign.gm.get_html(full_campaign.build_url("search", q="mill"))
    full_campaign.gm.get_html(full_campaign.build_url("statistics"))
    full_campaign.gm.run_command("publishing.open")
    backdate_deletion(full_campaign, DELETION_GRACE_PERIOD - timedelta(hours=1))
    before, uploads_before = count_rows(), list_upload_paths()
    purge.purge_expired_data()
    assert count_rows() == before

    other_campaign_uid = import_files(files)
    backdate_deletion(full_campaign, DELETION_GRACE_PERIOD)
    assert (
        full_campaign.gm.client.post(full_campaign.build_url("restore_campaign")).status_code == 404
    )
    purge.purge_expired_data()

    assert export_files(other_campaign_uid) == files
    assert not any(full_campaign.uid in str(path) for path in list_upload_paths())
    assert any(full_campaign.uid in str(path) for path in uploads_before)
    purge.purge_campaign(Campaign.objects.get(uid=other_campaign_uid))
    assert set(count_rows().values()) == {0}


def test_purge_deletes_stale_uploads(db):
    stale_upload, recent_upload = (
        jobs.TransferJob(1, "old").staging_directory,
        jobs.TransferJob(2, "fresh").staging_directory,
    )
    stale_upload.mkdir()
    (stale_upload / "upload.part").touch()
    recent_upload.mkdir()
    os.utime(stale_upload, (0, 0))

    purge.purge_expired_data()

    assert (stale_upload.exists(), recent_upload.exists()) == (False, True)


def test_delete_account_keeps_seat_history(campaign):
    campaign.english.run_command("post.write", text="I was here.")
    assert "not your current password" in delete_account(campaign.english, "wrong").text

    assert delete_account(campaign.english).url == "/"

    assert not User.objects.filter(pk=campaign.english.user.pk).exists()
    assert campaign.english.client.get(campaign.build_url("table")).status_code == 302
    table_html = campaign.gm.get_html(campaign.build_url("table"))
    assert "I was here." in table_html
    assert "Edith left the campaign." in table_html


def test_delete_guest_account_keeps_seat_for_other_user(campaign):
    guest = User.objects.create_guest("Old phone")
    with lock_campaign(campaign.uid):
        Seat.objects.get(uid=campaign.english.seat_uid).holders.add(guest)
    phone = Client()
    phone.force_login(guest)

    phone.post(reverse("delete_account"))

    assert not User.objects.filter(is_guest=True).exists()
    assert campaign.english.get_html(campaign.build_url("table"))


def test_delete_account_rejects_last_gm_until_role_is_transferred(campaign):
    assert "Choose a new GM" in delete_account(campaign.gm).text
    assert campaign.gm.get_html(campaign.build_url("settings"))

    campaign.gm.run_command("seat.set_role", seat=campaign.english.seat_uid, role="gm")

    assert delete_account(campaign.gm).url == "/"
    assert campaign.english.get_html(campaign.build_url("settings"))


def test_delete_account_deletes_campaign_without_other_members(campaign):
    otto = campaign.outsider
    assert "Elsewhere" in otto.get_html(reverse("delete_account"))

    delete_account(otto)

    assert list(Campaign.objects.exclude(deleted_at=None).values_list("name")) == [("Elsewhere",)]


def test_delete_account_allows_last_gm_of_deleted_campaign(campaign):
    campaign.gm.run_command("campaign.delete")
    assert delete_account(campaign.gm).url == "/"


@pytest.mark.parametrize("left_first", [False, True])
def test_restored_seat_cannot_view_whispers_of_deleted_account(campaign, left_first):
    campaign.french.run_command(
        "post.write", voice="whisper", to=[campaign.english.seat_uid], text="Between us"
    )
    with lock_campaign(campaign.uid):
        Seat.objects.get(uid=campaign.english.seat_uid).holders.add(
            User.objects.create_guest("Old phone")
        )
    if left_first:
        campaign.english.run_command("seat.leave")
    deletion.delete_account(campaign.english.user)

    campaign.gm.run_command("seat.restore", seat=campaign.english.seat_uid)
    private_window = Client()
    private_window.post(
        campaign.gm.run_command("seat.link", seat=campaign.english.seat_uid).dialog.url
    )
    assert "Between us" not in private_window.get(campaign.build_url("table")).text
    assert "Between us" in campaign.french.get_html(campaign.build_url("table"))


def test_delete_account_removes_seat_during_campaign_grace_period(campaign):
    campaign.gm.run_command("campaign.delete")
    deletion.delete_account(campaign.english.user)
    deletion.restore_campaign(campaign.gm.user, campaign.uid)
    assert Seat.objects.get(uid=campaign.english.seat_uid).removed_at


def test_delete_account_does_not_count_guest_device_as_another_gm(campaign):
    with lock_campaign(campaign.uid):
        Seat.objects.get(uid=campaign.gm.seat_uid).holders.add(
            User.objects.create_guest("Old phone")
        )
    impact = compute_deletion_impact(campaign.gm.user)
    assert [seat.campaign_uid for seat in impact.blocking_seats] == [campaign.uid]

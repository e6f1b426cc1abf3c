import re

import pytest
from django.test import Client
from django.urls import reverse

from accounts.models import User
from campaigns.actions.invites import create_host_seat_url
from campaigns.models import Seat, WhisperLock
from tests.exports.helpers import export_files, import_files, read_zip_members
from tests.support.scenes import build_image_upload
from tests.support.users import DownloadingClient, SeatClient

SENT_TEXT, RECEIVED_TEXT = "Marker sentwhisper", "Marker receivedwhisper"


@pytest.fixture
def guest(campaign):
    """A guest who has exchanged whispers with the French player."""
    guest = SeatClient("Ana").join_campaign(campaign.uid, "player")
    guest.user.is_guest = True
    guest.user.save()
    send_whisper(guest, campaign.french, SENT_TEXT)
    send_whisper(campaign.french, guest, RECEIVED_TEXT)
    return guest


def send_whisper(author, recipient, text):
    author.run_command("post.write", voice="whisper", to=[recipient.seat_uid], text=text)


def open_link(url):
    client = DownloadingClient()
    assert client.post(url).status_code == 302
    return client


def open_gm_link(campaign, guest):
    return open_link(campaign.gm.run_command("seat.link", seat=guest.seat_uid).dialog.url)


def can_read_whispers(client, campaign_uid, **query):
    """Return whether the log, search and the export show both whispers. They must all agree."""

    def get_response(name, **extra_query):
        response = client.get(reverse(name, args=[campaign_uid], query=query | extra_query))
        assert response.status_code == 200
        return response

    files = read_zip_members(b"".join(get_response("download_archive").streaming_content))
    texts = [
        get_response("table").text,
        get_response("search", q="marker").text,
        files["tables/events.jsonl"].decode(),
    ]
    [is_readable] = {word in text for text in texts for word in ("sentwhisper", "receivedwhisper")}
    return is_readable


def submit_decision(client, campaign, decision):
    url = campaign.build_url("locked_whispers")
    tokens = re.findall(r'name="seen" value="(\w+)"', client.get(url).text)
    return client.post(url, {"decision": decision, "seen": tokens})


@pytest.mark.parametrize(
    "departure", ["none", "delete_account", "remove", "leave", "sign_out", "gm_sign_out"]
)
def test_gm_link_hides_whispers_of_former_holder(campaign, guest, departure):
    assert can_read_whispers(guest.client, campaign.uid)
    match departure:
        case "delete_account" | "sign_out":
            assert guest.client.post(reverse(departure), {"sure": ""}).url == "/"
        case "remove":
            campaign.gm.run_command("seat.remove", seat=guest.seat_uid)
        case "leave":
            guest.run_command("seat.leave")
        case "gm_sign_out":
            campaign.gm.run_command("seat.sign_out", seat=guest.seat_uid)
    campaign.gm.run_command("seat.restore", seat=guest.seat_uid)

    new_holder = open_gm_link(campaign, guest)
    submit_decision(new_holder, campaign, "approve")
    submit_decision(new_holder, campaign, "sign_out")

    assert not can_read_whispers(new_holder, campaign.uid)
    assert not can_read_whispers(campaign.gm.client, campaign.uid, **{"as": guest.seat_uid})
    assert can_read_whispers(campaign.french.client, campaign.uid)


def test_host_link_hides_whispers_of_current_holder(campaign, guest):
    new_holder = open_link(create_host_seat_url(Seat.objects.get(uid=guest.seat_uid)))
    assert not can_read_whispers(new_holder, campaign.uid)
    assert can_read_whispers(campaign.french.client, campaign.uid)


def test_own_link_passes_whispers_to_new_device(campaign, guest):
    phone = open_link(guest.run_command("seat.link_device").dialog.url)
    assert can_read_whispers(phone, campaign.uid)
    assert can_read_whispers(guest.client, campaign.uid)


def test_approval_shows_whispers_on_device_linked_by_gm(campaign, guest):
    phone = open_gm_link(campaign, guest)
    assert "earlier whispers are hidden" in guest.get_html(campaign.build_url("table"))

    submit_decision(guest.client, campaign, "approve")

    assert can_read_whispers(phone, campaign.uid)
    assert "earlier whispers are hidden" not in guest.get_html(campaign.build_url("table"))


def test_approval_is_rejected_if_another_device_was_linked_since(campaign, guest):
    open_gm_link(campaign, guest)
    url = campaign.build_url("locked_whispers")
    [token] = re.findall(r'name="seen" value="(\w+)"', guest.get_html(url))
    late_device = open_gm_link(campaign, guest)

    assert "have changed" in guest.client.post(url, {"decision": "approve", "seen": token}).text
    assert not can_read_whispers(late_device, campaign.uid)


def test_signing_out_linked_device_restores_whispers_and_expires_its_link(campaign, guest):
    other_device = open_gm_link(campaign, guest)
    pending_url = guest.run_command("seat.link_device").dialog.url

    submit_decision(guest.client, campaign, "sign_out")

    assert can_read_whispers(guest.client, campaign.uid)
    assert other_device.get(campaign.build_url("table")).status_code == 302
    assert Client().post(pending_url).status_code == 404


def test_dismissing_notice_keeps_whispers_recoverable_from_people_page(campaign, guest):
    submit_decision(open_gm_link(campaign, guest), campaign, "dismiss")

    assert "earlier whispers are hidden" not in guest.get_html(campaign.build_url("table"))
    assert campaign.build_url("locked_whispers") in guest.get_html(campaign.build_url("people"))


def test_former_holder_regains_whispers_after_gm_sign_out(campaign, guest):
    guest.client.post(campaign.gm.run_command("seat.sign_out", seat=guest.seat_uid).dialog.url)
    assert can_read_whispers(guest.client, campaign.uid)
    assert not WhisperLock.objects.exists()


def test_account_inherits_locked_whispers_of_merged_guest(campaign, guest):
    open_gm_link(campaign, guest)
    User.objects.create_user("ana", "salt and lanterns")
    credentials = {"username": "ana", "password": "salt and lanterns", "bring_seats": "on"}
    guest.client.post(reverse("sign_in"), credentials)

    submit_decision(guest.client, campaign, "sign_out")

    assert can_read_whispers(guest.client, campaign.uid)


def test_imported_seat_gives_its_whispers_to_first_holder_only(campaign, guest):
    importer = SeatClient("Ida")
    importer.campaign_uid = import_files(export_files(campaign.uid), importer.user)
    importer.seat_uid = campaign.gm.seat_uid

    first_holder = open_link(importer.run_command("seat.link", seat=guest.seat_uid).dialog.url)
    assert can_read_whispers(first_holder, importer.campaign_uid)

    second_holder = open_link(importer.run_command("seat.link", seat=guest.seat_uid).dialog.url)
    assert not can_read_whispers(second_holder, importer.campaign_uid)


def test_import_of_player_export_keeps_seat_name_and_whispers_as_gm(campaign, guest):
    player = campaign.french

    campaign_uid = import_files(export_files(campaign.uid, player.seat_uid), player.user)

    seat = player.user.seats.get(campaign__uid=campaign_uid)
    assert (seat.uid, seat.name, seat.role) == (player.seat_uid, "François", "gm")
    assert can_read_whispers(player.client, campaign_uid)


def test_new_holder_cannot_export_image_that_former_holder_whispered(campaign, guest):
    image_uid = guest.run_command("page.upload", picture=build_image_upload()).uid
    guest.run_command("post.write", text="/w François", images=[image_uid])

    def is_image_exported(client):
        response = client.get(campaign.build_url("download_archive"))
        file_names = read_zip_members(b"".join(response.streaming_content))
        return any(image_uid in file_name for file_name in file_names)

    assert is_image_exported(guest.client)
    assert not is_image_exported(open_gm_link(campaign, guest))

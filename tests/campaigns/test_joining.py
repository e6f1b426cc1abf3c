from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from campaigns.actions import seats
from campaigns.commands import CommandRejectedError
from campaigns.models import Event, Invite, Seat
from campaigns.transactions import lock_campaign
from tests.support.users import SeatClient

PASSWORD = "salt and lanterns"


def create_invite_url(campaign, **fields):
    return campaign.gm.run_command("invite.create", **fields).dialog.url


def join_as_guest(url, name="Ana"):
    client = Client()
    assert client.post(url, {"name": name}).status_code == 302
    return client


def list_client_seats(client):
    return list(Seat.objects.filter(holders=client.session["_auth_user_id"], removed_at=None))


def create_seat_link_url(campaign, client):
    return campaign.gm.run_command("seat.link", seat=list_client_seats(client)[0].uid).dialog.url


def test_join_creates_seat_and_redirects_to_table(campaign):
    response = Client().post(
        create_invite_url(campaign, role="spectator"), {"name": " Ana\u202e  Lys "}
    )
    assert response.url == campaign.build_url("table")
    assert Seat.objects.get(name="Ana Lys").role == "spectator"


def test_link_get_request_changes_nothing(campaign):
    urls = [
        create_invite_url(campaign),
        create_seat_link_url(campaign, join_as_guest(create_invite_url(campaign))),
    ]
    before = (User.objects.count(), Event.objects.count())
    for url in urls * 2:
        response = Client().get(url)
        assert response.status_code == 200
        assert "sessionid" not in response.cookies
    assert (User.objects.count(), Event.objects.count()) == before


def test_invite_token_is_not_stored(campaign):
    token = create_invite_url(campaign).split("/")[-2]
    assert len(token) == 32
    assert token not in repr([*Invite.objects.values(), *Event.objects.values()])


def test_revoked_invite_still_redirects_existing_member(campaign):
    url = create_invite_url(campaign)
    client = join_as_guest(url)
    assert client.post(url, {"name": "Again"}).url == campaign.build_url("table")
    campaign.gm.run_command("invite.revoke", invite=Invite.objects.get().uid)

    assert client.get(url).url == campaign.build_url("table")
    assert [seat.name for seat in list_client_seats(client)] == ["Ana"]
    assert Client().post(url, {"name": "Late"}).status_code == 404


def test_join_with_duplicate_name_requires_confirmation_and_adds_suffix(campaign):
    url = create_invite_url(campaign)
    first_client, second_client = join_as_guest(url), Client()
    assert "Ask for my seat back" in second_client.post(url, {"name": "ana"}).text
    second_client.post(url, {"name": "ana", "namesake": "ana"})
    assert [
        seat.name for seat in list_client_seats(first_client) + list_client_seats(second_client)
    ] == ["Ana", "ana (2)"]
    assert "You sit here as ana (2)." in second_client.get(campaign.build_url("table")).text


def test_seat_link_removes_duplicate_guest_seat(campaign):
    url = create_invite_url(campaign)
    [original_seat], phone = list_client_seats(join_as_guest(url)), join_as_guest(url, "Ana again")
    [duplicate_seat] = list_client_seats(phone)
    phone.post(campaign.gm.run_command("seat.link", seat=original_seat.uid).dialog.url)
    assert list_client_seats(phone) == [original_seat]
    assert Seat.objects.get(pk=duplicate_seat.pk).removed_at


def test_restored_seat_hides_whispers_of_former_account(campaign):
    campaign.french.run_command(
        "post.write", voice="whisper", to=[campaign.english.seat_uid], text="Between us"
    )
    [other_seat] = list_client_seats(join_as_guest(create_invite_url(campaign)))
    link = campaign.gm.run_command("seat.link", seat=other_seat.uid).dialog.url
    assert "Leave it first" in campaign.english.client.post(link).text
    campaign.english.run_command("seat.leave")
    campaign.english.client.post(link)

    campaign.gm.run_command("seat.restore", seat=campaign.english.seat_uid)
    private_window = Client()
    private_window.post(
        campaign.gm.run_command("seat.link", seat=campaign.english.seat_uid).dialog.url
    )
    assert "Between us" not in private_window.get(campaign.build_url("table")).text
    assert "Between us" in campaign.french.get_html(campaign.build_url("table"))


def test_invite_expires_after_lifetime(campaign):
    url = create_invite_url(campaign, days=1)
    assert Invite.objects.get().expires_at < timezone.now() + timedelta(days=1)
    with lock_campaign(campaign.uid):
        Invite.objects.update(expires_at=timezone.now())
    assert "no longer works" in Client().post(url, {"name": "Late"}).text


def test_create_invite_rejects_gm_role(campaign):
    with pytest.raises(CommandRejectedError, match="gm is not one of"):
        create_invite_url(campaign, role="gm")


@pytest.mark.parametrize(
    ("name", "expected_message"), [("  ", "required"), ("x" * 61, "at most 60")]
)
def test_join_reports_invalid_name_and_keeps_input(campaign, name, expected_message):
    page = Client().post(create_invite_url(campaign), {"name": name}).text
    assert expected_message in page
    assert f'value="{name}"' in page


def test_join_creates_no_guest_when_campaign_is_full(campaign, monkeypatch):
    monkeypatch.setattr(seats, "MAX_SEAT_COUNT", 4)
    assert "table is full" in Client().post(create_invite_url(campaign), {"name": "Fifth"}).text
    assert not User.objects.filter(is_guest=True).exists()


def test_removed_member_needs_new_invite_and_regains_seat(campaign):
    url = create_invite_url(campaign)
    client = join_as_guest(url)
    [seat] = list_client_seats(client)
    campaign.gm.run_command("seat.remove", seat=seat.uid)
    assert "Ask for a new one" in client.post(url, {"name": "Ana"}).text

    client.post(create_invite_url(campaign), {"name": "Ana"})
    assert list_client_seats(client) == [seat]


def test_seat_link_grants_one_seat_once_and_creates_event(campaign):
    laptop, phone = join_as_guest(create_invite_url(campaign)), Client()
    url, [seat] = create_seat_link_url(campaign, laptop), list_client_seats(laptop)
    laptop.post(campaign.outsider.run_command("invite.create").dialog.url, {"name": "Ana"})

    assert phone.post(url).url == campaign.build_url("table")

    assert list_client_seats(phone) == [seat]
    assert len(list_client_seats(laptop)) == 2
    assert Event.objects.get(kind="seat.device_added").audience == "@table"
    assert Client().post(url).status_code == 404
    assert phone.get(url).url == campaign.build_url("table")


def test_sign_out_devices_revokes_old_device_and_links_new_one(campaign):
    lost_client, new_client = join_as_guest(create_invite_url(campaign)), Client()
    [seat] = list_client_seats(lost_client)

    new_client.post(campaign.gm.run_command("seat.sign_out", seat=seat.uid).dialog.url)

    lost_page = lost_client.get(campaign.build_url("table"), follow=True).text
    assert "This device was signed out" in lost_page
    assert list_client_seats(new_client) == [seat]


def test_seat_link_is_rejected_for_seat_with_account(campaign):
    with pytest.raises(CommandRejectedError, match="has an account"):
        campaign.gm.run_command("seat.link", seat=campaign.english.seat_uid)

    client = join_as_guest(create_invite_url(campaign))
    url = create_seat_link_url(campaign, client)
    client.post(reverse("sign_up"), {"username": "ana", "password": PASSWORD})
    assert Client().post(url).status_code == 404


def test_transfer_gm_role_deletes_issued_seat_links(campaign):
    url = create_seat_link_url(campaign, join_as_guest(create_invite_url(campaign)))
    campaign.gm.run_command("seat.pass_gm", seat=campaign.english.seat_uid)
    assert Client().post(url).status_code == 404


def test_seat_link_opened_by_gm_keeps_gm_seat_and_link(campaign):
    url = create_seat_link_url(campaign, join_as_guest(create_invite_url(campaign)))
    assert "private window" in campaign.gm.client.post(url).text
    assert [seat.role for seat in list_client_seats(campaign.gm.client)] == ["gm"]
    assert Client().post(url).status_code == 302


def test_guest_keeps_seat_after_sign_up(campaign):
    laptop, phone = join_as_guest(create_invite_url(campaign)), Client()
    laptop.post(reverse("sign_up"), {"username": "Ana", "password": PASSWORD})
    phone.post(reverse("sign_in"), {"username": "ana", "password": PASSWORD})
    assert [seat.name for seat in list_client_seats(phone)] == ["Ana"]
    assert list_client_seats(laptop) == list_client_seats(phone)


@pytest.mark.parametrize(
    ("extra_fields", "expected_seat_count"), [({"bring_seats": "on"}, 1), ({}, 0)]
)
def test_sign_in_transfers_guest_seat_only_on_request(campaign, extra_fields, expected_seat_count):
    User.objects.create_user("ana", PASSWORD)
    client = join_as_guest(create_invite_url(campaign))
    client.post(reverse("sign_in"), {"username": "ana", "password": PASSWORD, **extra_fields})
    assert len(list_client_seats(client)) == expected_seat_count


def test_join_uses_signed_in_account(campaign):
    seat_client = SeatClient("Noor")
    url = create_invite_url(campaign)
    assert 'value="Noor"' in seat_client.get_html(url)
    seat_client.client.post(url, {"name": "Noor"})
    assert seat_client.user.seats.get().name == "Noor"

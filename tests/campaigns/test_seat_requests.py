import re

import pytest
import segno
from django.test import Client
from django.urls import reverse

from accounts.models import User
from campaigns.actions import seat_requests
from campaigns.actions.deletion import delete_account
from campaigns.commands import CommandRejectedError
from campaigns.models import Invite, Seat, SeatRequest
from realtime.rendering import render_component
from tests.support.seat_requests import create_guest_seat, request_seat
from tests.support.users import SeatClient

POLL_HEADERS = {"HX-Request": "true"}


@pytest.fixture
def guest(campaign):
    return create_guest_seat(campaign.uid, "Ana")


@pytest.fixture
def invite_url(campaign):
    return campaign.gm.run_command("invite.create").dialog.url


def get_table_status(campaign, client):
    return client.get(campaign.build_url("table")).status_code


def test_request_grants_seat_only_after_admission(campaign, guest, invite_url, client):
    seat_request = request_seat(invite_url, "ANA", client)
    assert seat_request.code in client.get(invite_url).text
    assert client.get(invite_url, headers=POLL_HEADERS).status_code == 204
    assert get_table_status(campaign, client) == 404

    campaign.gm.run_command("seat.admit", request=seat_request.uid)

    assert client.get(invite_url, headers=POLL_HEADERS)["HX-Refresh"] == "true"
    html = client.get(invite_url, follow=True).text
    assert f'data-seat="{guest.seat_uid}"' in html
    assert "Greta admitted a new device to the seat of Ana." in html
    assert get_table_status(campaign, guest.client) == 200


def test_request_is_shown_only_to_gms(campaign, guest, invite_url):
    uid = request_seat(invite_url, "Ana").uid
    table_url = campaign.build_url("table")

    assert uid in campaign.gm.get_html(table_url)
    assert uid not in campaign.gm.get_html(f"{table_url}?as={guest.seat_uid}")
    for seat_client in (guest, campaign.english, campaign.spectator):
        assert uid not in seat_client.get_html(table_url)


def test_admission_adds_only_the_chosen_device(campaign, guest, invite_url, client):
    other_client = Client()
    other_request = request_seat(invite_url, "Ana", other_client)
    seat_request = request_seat(invite_url, "Ana", client)
    assert seat_request.code != other_request.code

    campaign.gm.run_command("seat.admit", request=seat_request.uid)
    campaign.gm.run_command("seat.decline", request=other_request.uid)

    assert [get_table_status(campaign, each) for each in (client, other_client)] == [200, 404]
    assert "was declined" in other_client.get(invite_url).text
    with pytest.raises(CommandRejectedError, match="no longer open"):
        campaign.gm.run_command("seat.admit", request=other_request.uid)


def test_admission_locks_earlier_whispers_until_undone(campaign, guest, invite_url, client):
    campaign.english.run_command("post.write", text="/w Ana The key is under the mat")
    table_url = campaign.build_url("table")
    result = campaign.gm.run_command(
        "seat.admit", request=request_seat(invite_url, "Ana", client).uid
    )
    campaign.english.run_command("post.write", text="/w Ana Welcome back")

    html = client.get(table_url).text
    assert "Welcome back" in html
    assert "under the mat" not in html

    command_name, fields = result.undo
    campaign.gm.run_command(command_name, **fields)

    assert get_table_status(campaign, client) == 302
    assert "under the mat" in guest.get_html(table_url)


def test_request_for_account_seat_looks_the_same_but_cannot_be_admitted(
    campaign, guest, invite_url
):
    pages = []
    for name in ("Ana", "Edith"):
        client = Client()
        seat_request = request_seat(invite_url, name, client)
        html = client.get(invite_url).text.replace(f">{seat_request.code}<", "")
        pages.append(re.sub(r'(value|data-csrf|data-user|data-session)="[^"]*"', "", html))
    assert pages[0].replace("Ana", "Edith") == pages[1]

    with pytest.raises(CommandRejectedError, match="has an account"):
        campaign.gm.run_command("seat.admit", request=seat_request.uid)


def test_invitation_pages_name_no_other_seat(campaign, guest, invite_url, client):
    html = client.get(invite_url).text + client.post(invite_url, {"name": "Ana"}).text
    request_seat(invite_url, "Ana", client)
    html += client.get(invite_url).text

    assert "Greta" in html
    assert "Edith" not in html


def test_request_for_unknown_name_creates_nothing(campaign, invite_url, client):
    user_count = User.objects.count()
    response = client.post(invite_url, {"name": "Nobody", "request_seat": ""})
    assert "No seat at this table has that name." in response.text
    assert (User.objects.count(), SeatRequest.objects.count()) == (user_count, 0)


@pytest.mark.parametrize("cause", ["revoked", "removed", "suspended"])
def test_admit_rejects_closed_request(campaign, guest, invite_url, client, cause):
    seat_request = request_seat(invite_url, "Ana", client)
    match cause:
        case "revoked":
            campaign.gm.run_command("invite.revoke", invite=Invite.objects.get().uid)
        case "removed":
            campaign.gm.run_command("seat.remove", seat=guest.seat_uid)
        case "suspended":
            User.objects.filter(pk=seat_request.user_id).update(is_active=False)

    with pytest.raises(CommandRejectedError, match="no longer open"):
        campaign.gm.run_command("seat.admit", request=seat_request.uid)
    assert client.get(invite_url, headers=POLL_HEADERS)["HX-Refresh"] == "true"


@pytest.mark.parametrize("cause", ["cancelled", "new seat", "seat link", "account deleted"])
def test_withdrawn_request_leaves_gm_notice(campaign, guest, invite_url, client, cause):
    seat_request = request_seat(invite_url, "Ana", client)
    assert seat_request.uid in campaign.gm.get_html(campaign.build_url("table"))
    match cause:
        case "cancelled":
            client.post(invite_url, {"cancel": ""})
        case "new seat":
            client.post(campaign.gm.run_command("invite.create").dialog.url, {"name": "Bea"})
        case "seat link":
            client.post(campaign.gm.run_command("seat.link", seat=guest.seat_uid).dialog.url)
        case "account deleted":
            delete_account(seat_request.user)

    assert seat_request.uid not in campaign.gm.get_html(campaign.build_url("table"))


def test_request_is_rejected_over_pending_limit(campaign, guest, invite_url, client, monkeypatch):
    monkeypatch.setattr(seat_requests, "MAX_PENDING_REQUEST_COUNT", 1)
    request_seat(invite_url, "Ana")
    response = client.post(invite_url, {"name": "Ana", "request_seat": ""})
    assert "Too many people are waiting" in response.text
    request_seat(campaign.gm.run_command("invite.create").dialog.url, "Ana", client)


def test_notice_reports_overflow_until_invitation_is_revoked(campaign, guest, invite_url):
    table_url = campaign.build_url("table")
    for _ in range(3):
        request_seat(invite_url, "Ana")
    assert "More requests are waiting" not in campaign.gm.get_html(table_url)
    request_seat(invite_url, "Ana")
    assert "More requests are waiting" in campaign.gm.get_html(table_url)

    campaign.gm.run_command("invite.revoke", invite=Invite.objects.get().uid)

    assert "Someone asks for the seat" not in campaign.gm.get_html(table_url)


@pytest.mark.parametrize("invite_role", ["player", "spectator"])
def test_notice_warns_of_spectator_invitation(campaign, guest, invite_role):
    request_seat(campaign.gm.run_command("invite.create", role=invite_role).dialog.url, "Ana")
    html = campaign.gm.get_html(campaign.build_url("table"))
    assert ("an invitation for spectators" in html) == (invite_role == "spectator")


def test_notice_names_account_of_requester(campaign, guest, invite_url):
    requester = SeatClient("Mallory")
    request_seat(invite_url, "Ana", requester.client)
    html = campaign.gm.get_html(campaign.build_url("table"))
    assert f"The account <b>{requester.user.username}</b>" in html


def test_notice_names_account_created_while_pending(campaign, guest, invite_url, client):
    request_seat(invite_url, "Ana", client)
    assert "The account <b>" not in campaign.gm.get_html(campaign.build_url("table"))

    client.post(reverse("sign_up"), {"username": "mallory", "password": "salt and lanterns"})

    assert "The account <b>mallory</b>" in campaign.gm.get_html(campaign.build_url("table"))


def test_waiting_guest_can_sign_in_to_account_of_seat(campaign, invite_url, client):
    campaign.english.user.set_password("salt and lanterns")
    campaign.english.user.save()
    seat_request = request_seat(invite_url, "Edith", client)

    fields = {"username": campaign.english.user.username, "password": "salt and lanterns"}
    client.post(reverse("sign_in"), fields)

    assert client.get(invite_url).url == campaign.build_url("table")
    assert Seat.objects.get(name="Edith").holders.count() == 1
    assert seat_request.uid not in campaign.gm.get_html(campaign.build_url("table"))


@pytest.mark.parametrize(
    ("public_url", "has_qr_code"), [("https://club.test", True), ("http://127.0.0.1:8000", False)]
)
def test_invitation_has_qr_code_unless_url_is_loopback(campaign, settings, public_url, has_qr_code):
    settings.PUBLIC_URL = public_url
    dialog = campaign.gm.run_command("invite.create").dialog
    path_data = re.search(r' d="([^"]+)"', segno.make_qr(dialog.url).svg_inline())[1]
    assert (path_data in render_component(dialog, campaign.uid)) == has_qr_code

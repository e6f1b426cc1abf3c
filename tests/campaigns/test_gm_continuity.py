import pytest
from django.urls import reverse

from accounts.actions import create_reset_link, set_suspended
from archive.models import PublicLink
from campaigns.actions.deletion import delete_account
from campaigns.commands import CommandRejectedError
from campaigns.models import Seat
from tests.campaigns.test_joining import PASSWORD
from tests.support.users import SeatClient


def convert_to_guest(seat_client):
    seat_client.user.is_guest = True
    seat_client.user.save()


def list_gm_names(campaign):
    seats = Seat.objects.filter(campaign__uid=campaign.uid, role="gm", removed_at=None)
    return sorted(seats.values_list("name", flat=True))


@pytest.fixture
def owner(db):
    owner = SeatClient("Olive")
    owner.user.is_owner = True
    owner.user.save()
    return owner


def test_transfer_gm_role_rejects_guest(campaign):
    convert_to_guest(campaign.english)
    with pytest.raises(CommandRejectedError, match="needs a GM with an account"):
        campaign.gm.run_command("seat.pass_gm", seat=campaign.english.seat_uid)
    assert list_gm_names(campaign) == ["Greta"]


@pytest.mark.parametrize("other_gm_state", ["guest", "suspended"])
@pytest.mark.parametrize("command", ["seat.leave", "seat.remove", "seat.set_role"])
def test_last_account_gm_cannot_give_up_role(campaign, other_gm_state, command):
    campaign.gm.run_command("seat.set_role", seat=campaign.english.seat_uid, role="gm")
    if other_gm_state == "guest":
        convert_to_guest(campaign.english)
    else:
        set_suspended(campaign.english.user, suspended=True)

    with pytest.raises(CommandRejectedError, match="needs a GM with an account"):
        campaign.gm.run_command(command, seat=campaign.gm.seat_uid, role="player")
    assert "Choose a new GM" in campaign.gm.get_html(reverse("delete_account"))


def test_guest_gm_cannot_remove_last_account_gm(campaign):
    convert_to_guest(campaign.english)
    campaign.gm.run_command("seat.set_role", seat=campaign.english.seat_uid, role="gm")
    with pytest.raises(CommandRejectedError, match="needs a GM with an account"):
        campaign.english.run_command("seat.remove", seat=campaign.gm.seat_uid)


def test_guest_gm_manages_other_guest_gm_without_any_account(campaign):
    convert_to_guest(campaign.gm)
    convert_to_guest(campaign.english)
    for role in ("gm", "player"):
        campaign.gm.run_command("seat.set_role", seat=campaign.english.seat_uid, role=role)
    assert list_gm_names(campaign) == ["Greta"]


def test_sign_out_of_guest_gm_requires_gm_with_account(campaign):
    convert_to_guest(campaign.gm)
    assert "would have no GM" in campaign.gm.client.post(reverse("sign_out"), {"sure": ""}).text

    campaign.gm.run_command("seat.set_role", seat=campaign.english.seat_uid, role="gm")

    assert campaign.gm.client.post(reverse("sign_out"), {"sure": ""}).url == "/"


def test_suspension_of_last_gm_sends_owner_to_campaigns(campaign, owner):
    def suspend_user(seat_client):
        url = reverse("owner_suspend", args=[seat_client.user.pk])
        return owner.client.post(url, {"suspend": ""}).url

    assert suspend_user(campaign.english) == reverse("owner")
    assert "No GM of this campaign" not in owner.get_html(reverse("owner_campaigns"))
    assert suspend_user(campaign.gm) == reverse("owner_campaigns")
    assert "No GM of this campaign" in owner.get_html(reverse("owner_campaigns"))


@pytest.mark.parametrize("membership", ["active", "removed", "none"])
def test_assign_gm_promotes_account_and_logs_event(campaign, owner, membership):
    new_gm = SeatClient("Noor")
    if membership != "none":
        new_gm.join_campaign(campaign.uid, "player")
    if membership == "removed":
        new_gm.run_command("seat.leave")

    owner.client.post(campaign.build_url("owner_assign_gm"), {"username": new_gm.user.username})

    assert list_gm_names(campaign) == ["Greta", "Noor"]
    assert new_gm.user.seats.count() == 1
    assert "owner made Noor a GM" in campaign.english.get_html(campaign.build_url("table"))


def test_assign_gm_rejects_guest_unknown_user_and_current_gm(campaign, owner):
    convert_to_guest(campaign.english)
    expected_messages = {
        campaign.english.user.username: "No account",
        "no\0body": "No account",
        campaign.gm.user.username: "is a GM already",
    }
    for username, message in expected_messages.items():
        url = campaign.build_url("owner_assign_gm")
        assert message in owner.client.post(url, {"username": username}, follow=True).text
    assert list_gm_names(campaign) == ["Greta"]


def test_owner_closes_public_link_without_seeing_it(campaign, owner):
    campaign.gm.run_command("publishing.open")
    campaign.gm.run_command("post.write", text="The duke did it")
    token = PublicLink.objects.get().token
    html = owner.get_html(reverse("owner_campaigns"))
    assert all(text in html for text in ("The Salt Road", "Edith", "Revoke link"))
    assert token not in html
    assert "The duke did it" not in html

    owner.client.post(campaign.build_url("owner_close_public_link"))

    assert campaign.anonymous_client.get(reverse("public", args=[token])).status_code == 404
    table_html = campaign.english.get_html(campaign.build_url("table"))
    assert "owner revoked the public link" in table_html
    assert "The duke did it" in table_html


def sign_in(seat_client, account, **extra_fields):
    account.set_password(PASSWORD)
    account.save()
    fields = {"username": account.username, "password": PASSWORD, **extra_fields}
    return seat_client.client.post(reverse("sign_in"), fields)


def test_sign_in_of_last_guest_gm_requires_bringing_seats(campaign):
    convert_to_guest(campaign.gm)
    account = SeatClient("Noor").user
    assert "would have no GM" in sign_in(campaign.gm, account).text

    assert sign_in(campaign.gm, account, bring_seats="on").status_code == 302

    assert account.seats.get().role == "gm"


def test_sign_in_of_last_guest_gm_to_seated_account_requires_other_gm(campaign):
    convert_to_guest(campaign.gm)
    account = campaign.english.user
    assert "would have no GM" in sign_in(campaign.gm, account, bring_seats="on").text

    campaign.gm.run_command("seat.set_role", seat=campaign.english.seat_uid, role="gm")

    assert sign_in(campaign.gm, account).status_code == 302


def test_password_reset_in_guest_session_keeps_guest_seats(campaign):
    convert_to_guest(campaign.gm)
    account = SeatClient("Noor").user

    response = campaign.gm.client.post(create_reset_link(account), {"password": PASSWORD})

    assert response.url == reverse("sign_in")
    assert campaign.gm.client.get(campaign.build_url("desk")).status_code == 200
    account.refresh_from_db()
    assert account.check_password(PASSWORD)


def test_restore_campaign_by_guest_requires_account_if_no_gm_has_one(campaign):
    convert_to_guest(campaign.english)
    campaign.gm.run_command("seat.set_role", seat=campaign.english.seat_uid, role="gm")
    campaign.gm.run_command("campaign.delete")
    delete_account(campaign.gm.user)
    client, restore_url = campaign.english.client, campaign.build_url("restore_campaign")

    assert "Create an account first" in client.post(restore_url, follow=True).text
    assert client.get(campaign.build_url("table")).status_code == 404

    client.post(reverse("sign_up"), {"username": "edith", "password": PASSWORD})
    assert client.post(restore_url).url == campaign.build_url("table")

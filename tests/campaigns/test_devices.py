import pytest
from django.test import Client
from django.urls import reverse

from accounts import actions
from accounts.models import Device, User
from campaigns.models import Seat
from campaigns.transactions import lock_campaign
from tests.campaigns.test_joining import (
    PASSWORD,
    create_invite_url,
    create_seat_link_url,
    join_as_guest,
    list_client_seats,
)
from tests.support.users import SeatClient

NEW_PASSWORD = "a wholly new phrase"


@pytest.fixture
def laptop(campaign):
    return join_as_guest(create_invite_url(campaign))


@pytest.fixture
def phone(campaign, laptop):
    client = Client(headers={"user-agent": "Mozilla/5.0 (Android 16) Firefox/140.0"})
    client.post(create_seat_link_url(campaign, laptop))
    return client


def get_user(client):
    return User.objects.get(pk=client.session["_auth_user_id"])


def get_device(client):
    return Device.objects.get(session_key=client.session.session_key)


def sign_up(client, username="ana"):
    client.post(reverse("sign_up"), {"username": username, "password": PASSWORD})


def join_other_campaign(campaign, client):
    url = campaign.outsider.run_command("invite.create").dialog.url
    return client.post(url, {"name": "Ana"}).url


def can_open_table(campaign, client):
    return client.get(campaign.build_url("table")).status_code == 200


def sign_out_device(client, other_client):
    client.post(reverse("sign_out_device"), {"device": get_device(other_client).uid})


def change_password(client):
    client.post(reverse("change_password"), {"current": PASSWORD, "password": NEW_PASSWORD})


def reset_password(client):
    client.post(actions.create_reset_link(get_user(client)), {"password": NEW_PASSWORD})


def suspend_user(client):
    actions.set_suspended(get_user(client), suspended=True)


@pytest.mark.parametrize("revoke", [change_password, reset_password, suspend_user])
def test_revoking_credentials_ends_every_other_session_on_seat(campaign, laptop, phone, revoke):
    sign_up(laptop)
    tablet = Client()
    tablet.post(reverse("sign_in"), {"username": "ana", "password": PASSWORD})
    assert can_open_table(campaign, phone)
    assert can_open_table(campaign, tablet)

    revoke(laptop)

    assert can_open_table(campaign, laptop) == (revoke is not suspend_user)
    assert not can_open_table(campaign, tablet)
    assert "This device was signed out" in phone.get(campaign.build_url("table"), follow=True).text


def test_suspending_guest_signs_out_other_device_and_deletes_seat_link(campaign, laptop, phone):
    url = create_seat_link_url(campaign, laptop)
    suspend_user(laptop)
    assert not can_open_table(campaign, phone)
    assert Client().post(url).status_code == 404


def test_password_change_removes_other_device_from_removed_seat(campaign, laptop, phone):
    [seat] = list_client_seats(laptop)
    sign_up(laptop)
    campaign.gm.run_command("seat.remove", seat=seat.uid)
    change_password(laptop)
    campaign.gm.run_command("seat.restore", seat=seat.uid)
    assert [can_open_table(campaign, client) for client in (laptop, phone)] == [True, False]


def test_signed_out_device_keeps_seat_in_other_campaign(campaign, laptop, phone):
    other_table_url = join_other_campaign(campaign, phone)

    sign_out_device(laptop, phone)

    response = phone.get(campaign.build_url("table"))
    assert response.status_code == 404
    assert "signed out of this campaign" in response.text
    assert phone.get(other_table_url).status_code == 200
    assert "signed out" not in campaign.outsider.client.get(campaign.build_url("table")).text


def test_guest_account_page_names_seat_that_has_an_account(campaign, laptop, phone):
    assert "only the devices below" in phone.get(reverse("account")).text

    sign_up(laptop)

    html = phone.get(reverse("account")).text
    assert "“The Salt Road” also has an account" in html
    assert "only the devices below" not in html


def test_sign_up_on_second_device_keeps_only_seats_without_account(campaign, laptop, phone):
    other_table_url = join_other_campaign(campaign, phone)
    sign_up(laptop)
    assert "“The Salt Road” already has an account" in phone.get(reverse("sign_up")).text

    sign_up(phone, "second")

    assert [can_open_table(campaign, client) for client in (laptop, phone)] == [True, False]
    assert phone.get(other_table_url).status_code == 200


@pytest.mark.parametrize(("username", "expected_access"), [("ana", True), ("second", False)])
def test_sign_in_on_second_device_adds_no_account_to_seat(
    campaign, laptop, phone, username, expected_access
):
    User.objects.create_user("second", PASSWORD)
    sign_up(laptop)
    fields = {"username": username, "password": PASSWORD, "bring_seats": "on"}
    phone.post(reverse("sign_in"), fields)
    assert can_open_table(campaign, phone) == expected_access


def test_account_page_lists_guest_devices_and_marks_current_one(laptop, phone):
    html = laptop.get(reverse("account")).text
    assert "Firefox · Android" in html
    assert html.count("This device") == html.count("Sign out device") == 1
    assert f'value="{get_device(phone).uid}"' in html
    assert phone.session.session_key not in html


def test_sign_out_device_ends_only_that_session_of_account(campaign, laptop):
    sign_up(laptop)
    tablet, desktop = Client(), Client()
    for client in (tablet, desktop):
        client.post(reverse("sign_in"), {"username": "ana", "password": PASSWORD})

    sign_out_device(laptop, tablet)

    access = [can_open_table(campaign, client) for client in (laptop, tablet, desktop)]
    assert access == [True, False, True]
    assert laptop.get(reverse("account")).text.count("Sign out device") == 1


def test_sign_out_device_ignores_device_that_user_may_not_revoke(campaign, laptop, phone):
    sign_up(laptop)
    for client in (phone, campaign.gm.client, laptop):
        sign_out_device(client, laptop)
    assert can_open_table(campaign, laptop)


def test_seat_with_two_accounts_lets_only_earlier_one_sign_out_other(campaign):
    later_account = SeatClient("Edith again")
    with lock_campaign(campaign.uid):
        Seat.objects.get(uid=campaign.english.seat_uid).holders.add(later_account.user)

    sign_out_device(later_account.client, campaign.english.client)
    assert can_open_table(campaign, later_account.client)
    sign_out_device(campaign.english.client, later_account.client)

    assert can_open_table(campaign, campaign.english.client)
    assert not can_open_table(campaign, later_account.client)

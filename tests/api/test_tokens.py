import io
import re

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from accounts.actions import set_suspended
from accounts.models import User
from api.limits import MAX_TOKENS_PER_SEAT
from api.models import ApiToken
from campaigns.actions.deletion import delete_account, restore_campaign
from campaigns.actions.holders import add_holder, remove_holders
from campaigns.models import Campaign, Seat
from campaigns.transactions import lock_campaign
from exports.purge import purge_campaign
from tests.api.helpers import ApiClient, assert_problem


@pytest.fixture(autouse=True)
def skip_database_preparation(monkeypatch):
    monkeypatch.setattr(
        "regard_site.management.commands.create_token.call_command", lambda *args, **kwargs: None
    )


def run_create_token(*arguments):
    output = io.StringIO()
    call_command("create_token", *arguments, stdout=output)
    return output.getvalue()


def create_host_client(seat_client):
    secret = run_create_token(seat_client.campaign_uid, seat_client.name).strip()
    return ApiClient(seat_client, secret=secret)


def post_token_form(seat_client, campaign_uid, **fields):
    data = {"name": "Dice bot", "campaign": campaign_uid, **fields}
    return seat_client.client.post(reverse("create_token"), data)


def add_linked_holder(campaign, is_own_link):
    seat = Seat.objects.get(uid=campaign.english.seat_uid)
    guest = User.objects.create_guest("Edith")
    with lock_campaign(campaign.uid) as context:
        add_holder(context, seat, guest, shares_whispers=is_own_link)
    return guest


def remove_holder(campaign, user):
    with lock_campaign(campaign.uid) as context:
        remove_holders(context, Seat.objects.get(uid=campaign.english.seat_uid), [user])


def remove_and_restore_seat(campaign):
    for command in ("seat.remove", "seat.restore"):
        campaign.gm.run_command(command, seat=campaign.english.seat_uid)


def suspend_and_reinstate_holder(campaign):
    for is_suspended in (True, False):
        set_suspended(campaign.english.user, suspended=is_suspended)


def reassign_seat(campaign):
    add_linked_holder(campaign, is_own_link=False)


def vacate_seat(campaign):
    remove_holder(campaign, campaign.english.user)


def delete_holder_account(campaign):
    delete_account(campaign.english.user)


def test_account_page_creates_lists_and_revokes_token(campaign):
    player = campaign.english
    response = post_token_form(player, campaign.uid, is_read_only="on")
    secret = re.search(r"regard_\w{48}", response.text)[0]
    assert "no-store" in response["Cache-Control"]
    assert secret not in str(list(ApiToken.objects.values()))
    assert "Never used" in player.get_html(reverse("account"))

    client = ApiClient(player, secret=secret)
    assert client.fetch_json("get_campaign")["seat"]["uid"] == player.seat_uid
    assert_problem(client.send_command("post.write", text="A horn."), 403)
    html = player.get_html(reverse("account"))
    assert "Dice bot" in html
    assert "Never used" not in html
    assert secret not in html
    assert "Dice bot" not in campaign.gm.get_html(reverse("account"))

    revocation = {"token": ApiToken.objects.get().uid}
    campaign.gm.client.post(reverse("revoke_token"), revocation)
    assert client.is_authenticated()
    player.client.post(reverse("revoke_token"), revocation)
    assert not client.is_authenticated()


def test_form_rejects_foreign_campaign_and_excess_token(campaign):
    post_token_form(campaign.outsider, campaign.uid)
    assert not ApiToken.objects.exists()

    for _ in range(MAX_TOKENS_PER_SEAT):
        ApiClient(campaign.gm)
    assert "Revoke one first" in post_token_form(campaign.gm, campaign.uid).text


def test_token_gets_404_for_other_campaign_of_same_user(campaign):
    client = ApiClient(campaign.gm)
    client.campaign_uid = campaign.gm.create_campaign("Another").campaign_uid

    assert_problem(client.fetch_response("get_campaign"), 404)
    assert_problem(client.send_command("session.start"), 404)


def test_cli_prints_only_token(campaign):
    output = run_create_token(campaign.uid, "edith", "--read-only")

    assert re.fullmatch(r"regard_\w{48}\n", output)
    client = ApiClient(campaign.english, secret=output.strip())
    assert client.fetch_json("get_campaign")["seat"]["name"] == "Edith"
    assert_problem(client.send_command("post.write", text="A horn."), 403)


def test_cli_rejects_unknown_seat_and_suspended_holder(campaign):
    set_suspended(campaign.english.user, suspended=True)

    with pytest.raises(CommandError, match="The seats are 'Greta'"):
        run_create_token(campaign.uid, "Nobody")
    with pytest.raises(CommandError, match="suspended"):
        run_create_token(campaign.uid, "Edith")


@pytest.mark.parametrize(
    "end_access",
    [
        remove_and_restore_seat,
        suspend_and_reinstate_holder,
        reassign_seat,
        vacate_seat,
        delete_holder_account,
    ],
)
def test_tokens_of_seat_are_revoked_permanently(campaign, end_access):
    clients = [ApiClient(campaign.english), create_host_client(campaign.english)]
    other_client = ApiClient(campaign.french)
    assert all(client.is_authenticated() for client in clients)

    end_access(campaign)

    assert not any(client.is_authenticated() for client in clients)
    assert other_client.is_authenticated()


def test_own_device_keeps_tokens_and_its_removal_revokes_only_its_own(campaign):
    clients = [ApiClient(campaign.english), create_host_client(campaign.english)]
    campaign.english.user = add_linked_holder(campaign, is_own_link=True)
    device_client = ApiClient(campaign.english)

    remove_holder(campaign, campaign.english.user)

    assert all(client.is_authenticated() for client in clients)
    assert not device_client.is_authenticated()


def test_token_stays_revoked_after_campaign_is_restored(campaign):
    client = ApiClient(campaign.gm)
    campaign.gm.run_command("campaign.delete")
    assert not client.is_authenticated()

    restore_campaign(campaign.gm.user, campaign.uid)

    assert not client.is_authenticated()


def test_purge_deletes_tokens(campaign):
    ApiClient(campaign.gm).send_command("session.start", idempotency_key="1")

    purge_campaign(Campaign.objects.get(uid=campaign.uid))

    assert not ApiToken.objects.exists()

import io
import re
from datetime import timedelta
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from campaigns.models import Event, PlaySession, Seat, SeatLink
from campaigns.transactions import lock_campaign
from regard_site import demo
from resolution.models import Resolution, Roll


@pytest.fixture
def demo_output(db):
    stdout = io.StringIO()
    with patch("regard_site.management.commands.demo.call_command"):
        call_command("demo", stdout=stdout)
    return stdout.getvalue()


def test_demo_links_open_table_and_show_secrets_only_to_gm(demo_output):
    match = re.fullmatch(r"Campaign: (\w+)\nGM: (\S+)\nPlayer: (\S+)\nPlayer: (\S+)\n", demo_output)
    campaign_uid, *links = match.groups()

    responses = [Client().post(link, follow=True) for link in links]

    assert {response.request["PATH_INFO"] for response in responses} == {
        reverse("table", args=[campaign_uid])
    }
    assert all("Do we cross the pass" in response.text for response in responses)
    assert ["The guide was paid" in response.text for response in responses] == [True, False, False]
    assert PlaySession.objects.exclude(ended_at=None).count() == 1


def test_demo_shows_corrected_die_standalone_result_and_gm_edit_notice(demo_output):
    _campaign_uid, *links = parse_demo_output(demo_output)

    pages = [Client().post(link, follow=True).text for link in links]

    assert ["The GM edited the sheet “Orrin”" in page for page in pages] == [False, False, True]
    assert Event.objects.filter(kind="roll.corrected").count() == 1
    assert Event.objects.filter(params__standalone=True).count() == 1


def test_demo_fills_inbox_of_each_seat(demo_output):
    _campaign_uid, *links = parse_demo_output(demo_output)

    for link, expected_title in zip(
        links, ["replies to you", "whispers to you", "mentions you"], strict=True
    ):
        client = Client()
        client.post(link)
        assert expected_title in client.get(reverse("inbox")).text


def parse_demo_output(output):
    return [line.split()[-1] for line in output.splitlines()]


def run_seat_link(*arguments):
    stdout = io.StringIO()
    with patch("regard_site.management.commands.seat_link.call_command"):
        call_command("seat_link", *arguments, stdout=stdout)
    return dict(line.split(": ") for line in stdout.getvalue().splitlines())


def test_demo_links_work_once_and_seat_link_command_replaces_them(demo_output):
    campaign_uid, gm_url, player_url, unused_url = parse_demo_output(demo_output)
    client = Client()
    for url in (gm_url, player_url):
        assert client.post(url).status_code == 302
        assert Client().post(url).status_code == 404

    urls = run_seat_link(campaign_uid)

    assert list(urls) == ["GM (GM)", "First player (Player)", "Second player (Player)"]
    assert Client().post(unused_url).status_code == 404
    assert "The guide was paid" in client.post(urls["GM (GM)"], follow=True).text
    assert Seat.objects.get(holders=client.session["_auth_user_id"]).name == "GM"


def test_seat_link_command_selects_seat_by_name_and_skips_accounts(campaign):
    with pytest.raises(CommandError, match="Every seat has an account"):
        run_seat_link(campaign.uid)
    with lock_campaign(campaign.uid) as context:
        for name in ("Ana", "Piet"):
            context.create_row(Seat, name=name, role="player")

    assert list(run_seat_link(campaign.uid, "ana")) == ["Ana (Player)"]
    with pytest.raises(CommandError, match="are 'Ana', 'Piet', not 'Edith'"):
        run_seat_link(campaign.uid, "Edith")


def test_gm_issues_link_for_gm_seat_without_account(campaign):
    with lock_campaign(campaign.uid) as context:
        seat = context.create_row(Seat, name="Ana", role="gm")
    client = Client()
    client.post(campaign.gm.run_command("seat.link", seat=seat.uid).dialog.url)
    assert client.get(campaign.build_url("desk")).status_code == 200


def test_migration_expires_only_used_host_links(demo_output):
    campaign_uid, used_url, unused_url, _url = parse_demo_output(demo_output)
    [migration_path] = Path(apps.get_app_config("campaigns").path).glob("*/*_used_host_links.py")
    migration = import_module(f"campaigns.migrations.{migration_path.stem}")
    Client().post(used_url)
    with lock_campaign(campaign_uid):
        # Release 0.1.0 left a host link unexpired after its use.
        SeatLink.objects.update(expires_at=timezone.now() + timedelta(days=1))
        migration.expire_used_host_links(apps, None)

    assert [Client().post(url).status_code for url in (used_url, unused_url)] == [404, 302]


def test_demo_settles_first_resolution_after_tie(db):
    faces = iter([1, 1, 1, 3, 5, 1, 3, 5])
    with patch("rulesets.dice.throw_die", lambda size: next(faces, 2)):
        demo.create_demo_campaign()

    resolution = Resolution.objects.get(focus="Does the salt get across?")
    assert resolution.state == "settled"
    assert Roll.objects.filter(resolution=resolution).count() == resolution.round == 2


def test_home_offers_demo_to_user_without_campaigns(client, db):
    client.force_login(User.objects.create_user("ada"))
    assert reverse("demo") in client.get("/").text

    assert "Roll 5 against 4" in client.post(reverse("demo"), follow=True).text
    assert reverse("demo") not in client.get("/").text

"""What notifies whom, and the inbox that lists it."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from campaigns.choices import Role
from campaigns.event_types import EVENT_TYPES, Concern
from campaigns.models import Event
from campaigns.transactions import lock_campaign
from notifications.inbox import scanning
from notifications.inbox.scanning import scan_changed_campaigns
from notifications.models import Notification, ScanCursor
from notifications.selectors.message_contents import MESSAGE_BUILDERS
from tests.commands.posts import create_limited_scene
from tests.importing.helpers import import_notes
from tests.notifications.outbox_helpers import list_inbox_titles
from tests.support.discord_logs import START, build_log, build_message
from tests.support.resolution_driver import ResolutionDriver
from tooling.harness.dom_patching import parse_html


def index_titles_by_name(campaign):
    return {
        member.name: titles for member in campaign.members if (titles := list_inbox_titles(member))
    }


def count_unread(client):
    scan_changed_campaigns()
    return len(client.get("/inbox/unread/").json()["unread"])


def write_aside(seat_client, text, **fields):
    return seat_client.run_command("post.write", voice="aside", text=text, **fields).uid


def test_every_event_type_that_concerns_its_audience_has_a_message():
    kinds = {kind for kind, each in EVENT_TYPES.items() if Concern.AUDIENCE in each.concerns}

    assert {"post.whisper", "session.started"} <= kinds <= set(MESSAGE_BUILDERS)


@pytest.mark.parametrize(
    ("text", "expected_titles"),
    [
        ("Hello @edith!", {"Edith": ["Sam mentions you"]}),
        ("@[Ysolde] and @Edith", {"Edith": ["Sam mentions you"]}),
        ("@Francois", {"François": ["Sam vous mentionne"]}),
        ("/w Edith hello @Greta", {"Edith": ["Sam whispers to you"]}),
        ("Edith, `@Edith`, @Sam", {}),
    ],
)
def test_post_notifies_only_seats_that_it_addresses(campaign, text, expected_titles):
    assert campaign.ysolde_uid

    write_aside(campaign.spectator, text)

    assert index_titles_by_name(campaign) == expected_titles


def test_reply_notifies_author_of_original(campaign):
    original_uid = write_aside(campaign.english, "Who has the rope?")

    reply_uid = write_aside(campaign.gm, "**Nobody** has.", reply_to=original_uid)

    assert index_titles_by_name(campaign) == {"Edith": ["Greta replies to you"]}
    link = parse_html(campaign.english.get_html("/inbox/")).select_one(".inbox-list a")
    assert link["href"] == f"/c/{campaign.uid}/?before={reply_uid}#e-{reply_uid}"
    assert link.select_one(".inbox-text").text == "Nobody has."


def test_mention_in_limited_scene_notifies_only_its_audience(campaign):
    scene_uid = create_limited_scene(campaign, campaign.english)

    campaign.gm.run_command("post.write", text="@Edith @Sam", scene=scene_uid)

    assert index_titles_by_name(campaign) == {"Edith": ["Greta mentions you"]}


def test_session_start_notifies_every_other_seat(campaign):
    campaign.gm.run_command("session.start")

    assert list(index_titles_by_name(campaign)) == ["Edith", "François", "Sam"]
    assert list_inbox_titles(campaign.english) == ["Session 1 begins"]


def test_pause_notifies_its_author_like_everyone_until_play_resumes(campaign):
    campaign.english.run_command("safety.pause")
    assert len(index_titles_by_name(campaign)) == len(campaign.members)
    assert list_inbox_titles(campaign.english) == ["Someone has paused the table."]

    campaign.gm.run_command("safety.resume")
    assert index_titles_by_name(campaign) == {}


def test_pending_action_notifies_once_and_disappears_when_done(campaign):
    driver = ResolutionDriver(campaign)
    assert count_unread(campaign.english.client) == 1
    campaign.english.client.post("/inbox/")

    driver.add_bets(campaign.gm, "Driving rain")
    assert count_unread(campaign.english.client) == 0
    assert list_inbox_titles(campaign.english) == ["Place your Bets"]

    for player in (campaign.english, campaign.french):
        driver.run_command(player, "resolution.ready", ready="on")
    assert index_titles_by_name(campaign) == {"Greta": ["Roll: the Bets are in"]}


@pytest.mark.parametrize(
    ("level", "expected_titles"),
    [
        ("everything", ["Greta mentions you", "Greta writes"]),
        ("concerns", ["Greta mentions you"]),
        ("nothing", []),
    ],
)
def test_level_selects_notifications_of_its_own_seat(campaign, level, expected_titles):
    campaign.english.run_command("notifications.choose", level=level)

    write_aside(campaign.gm, "Snow falls.")
    write_aside(campaign.gm, "@Edith @Sam")

    assert list_inbox_titles(campaign.english) == expected_titles
    assert list_inbox_titles(campaign.spectator) == ["Greta mentions you"]


def test_settings_dialog_is_not_found_during_impersonation(campaign):
    url = campaign.build_url("dialog", "notifications")

    assert campaign.gm.client.get(url).status_code == 200
    assert campaign.gm.client.get(url, {"as": campaign.english.seat_uid}).status_code == 404


def test_inbox_follows_edit_and_retraction(campaign):
    post_uid = write_aside(campaign.gm, "@Edith first draft")
    scan_changed_campaigns()

    campaign.gm.run_command("post.edit", post=post_uid, text="@Edith second draft")
    assert count_unread(campaign.english.client) == 1
    assert "second draft" in campaign.english.get_html("/inbox/")

    campaign.gm.run_command("post.retract", post=post_uid)
    assert (list_inbox_titles(campaign.english), count_unread(campaign.english.client)) == ([], 0)


def test_edit_notifies_only_seats_whose_mention_it_adds(campaign):
    post_uid = write_aside(campaign.gm, "@Edith")
    scan_changed_campaigns()
    campaign.english.client.post("/inbox/")
    campaign.french.run_command("notifications.choose", level="everything")

    for text in ("@Edith @Sam", "@Edith and @Sam"):
        campaign.gm.run_command("post.edit", post=post_uid, text=text)
        scan_changed_campaigns()

    assert index_titles_by_name(campaign) == {
        "Edith": ["Greta mentions you"],
        "Sam": ["Greta mentions you"],
    }
    assert (count_unread(campaign.english.client), count_unread(campaign.spectator.client)) == (
        0,
        1,
    )


@pytest.mark.parametrize(("age_days", "expected_count"), [(59, 1), (61, 0)])
def test_edit_notifies_only_within_retention_period(campaign, age_days, expected_count):
    post_uid = write_aside(campaign.gm, "Who has the rope?")
    with lock_campaign(campaign.uid) as context:
        context.update_row(Event, post_uid, created_at=timezone.now() - timedelta(days=age_days))
    scan_changed_campaigns()

    campaign.gm.run_command("post.edit", post=post_uid, text="@Edith has the rope")

    assert count_unread(campaign.english.client) == expected_count


def test_read_state_is_per_campaign_and_shared_between_devices(campaign):
    campaign.english.join_campaign(campaign.outsider.campaign_uid, Role.PLAYER)
    phone_client = Client()
    phone_client.force_login(campaign.english.user)
    write_aside(campaign.gm, "@Edith @Sam")
    write_aside(campaign.outsider, "@Edith")
    assert count_unread(phone_client) == 2

    campaign.english.client.post("/inbox/unread/", {"campaign": campaign.uid})
    assert (count_unread(phone_client), count_unread(campaign.spectator.client)) == (1, 1)

    phone_client.post("/inbox/")
    assert count_unread(campaign.english.client) == 0
    assert list_inbox_titles(campaign.english) == ["Otto mentions you", "Greta mentions you"]


def test_scan_ignores_imported_posts_newer_than_previous_scan(campaign):
    campaign.gm.run_command("notifications.choose", level="everything")
    scan_changed_campaigns()
    ScanCursor.objects.update(scanned_at=START - timedelta(days=1))
    import_notes(campaign, {"log.json": build_log(build_message(1, "The river rises"))})
    write_aside(campaign.english, "@Greta")

    assert list_inbox_titles(campaign.gm) == ["Edith mentions you"]


def test_scan_ignores_backdated_events(campaign):
    write_aside(campaign.gm, "@Edith")
    imported_uid = write_aside(campaign.gm, "@Sam")
    with lock_campaign(campaign.uid) as context:
        context.update_row(Event, imported_uid, created_at=timezone.now() - timedelta(days=1))

    assert list(index_titles_by_name(campaign)) == ["Edith"]


def test_scan_covers_events_of_a_long_outage(campaign, monkeypatch):
    scan_changed_campaigns()
    write_aside(campaign.gm, "@Edith")
    restart_time = timezone.now() + timedelta(days=2)
    monkeypatch.setattr(timezone, "now", lambda: restart_time)

    assert list_inbox_titles(campaign.english) == ["Greta mentions you"]


def test_scan_query_count_does_not_grow_with_backlog(campaign):
    original_uid = write_aside(campaign.english, "Who has the rope?")
    scan_changed_campaigns()
    query_counts = []
    for reply_count in (1, 5):
        for _ in range(reply_count):
            write_aside(campaign.gm, "Nobody has.", reply_to=original_uid)
        with CaptureQueriesContext(connection) as queries:
            scan_changed_campaigns()
        query_counts.append(len(queries))

    assert query_counts[1] <= query_counts[0]
    assert count_unread(campaign.english.client) == 6


def test_concurrent_scans_store_each_notification_once(campaign, monkeypatch):
    write_aside(campaign.gm, "@Edith")
    collect_causes = scanning._collect_causes

    def collect_during_other_scan(cursor, snapshot):
        monkeypatch.undo()
        scan_changed_campaigns()
        return collect_causes(cursor, snapshot)

    monkeypatch.setattr(scanning, "_collect_causes", collect_during_other_scan)
    scan_changed_campaigns()

    assert Notification.objects.count() == 1


def test_new_notification_deletes_expired_ones_except_pending_actions(campaign):
    ResolutionDriver(campaign)
    write_aside(campaign.gm, "@Edith")
    scan_changed_campaigns()
    Notification.objects.update(created_at=timezone.now() - timedelta(days=61))

    write_aside(campaign.spectator, "@Edith")

    assert list_inbox_titles(campaign.english) == ["Sam mentions you", "Place your Bets"]


def test_post_and_bet_run_no_statement_on_notification_tables(campaign, push_service):
    push_service.subscribe_client(campaign.english.client)
    campaign.english.run_command("notifications.choose", level="everything")
    driver = campaign.resolution

    with CaptureQueriesContext(connection) as queries:
        write_aside(campaign.gm, "@Edith")
        driver.add_bets(campaign.gm, "Ice")

    # The revision's UPDATE has table names among the values after its SET.
    assert [query for query in queries if '"notifications_' in query["sql"].split("SET")[0]] == []
    assert "Greta mentions you" in list_inbox_titles(campaign.english)

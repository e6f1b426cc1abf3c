"""Web Push, against a mock service that decrypts each message and verifies its signature."""

import json
import logging
import time
from datetime import timedelta
from pathlib import Path
from urllib.parse import urljoin

import pytest
from django.contrib.staticfiles import finders
from django.test import Client
from django.utils import timezone
from django.utils.http import http_date

from accounts.actions import set_suspended
from accounts.models import User
from notifications.inbox.scanning import scan_changed_campaigns
from notifications.models import DestinationLock, Notification, OutboxMessage, PushSubscription
from notifications.push.endpoints import find_allowed_origin
from tests.notifications.outbox_helpers import deliver_notifications, drain_outbox

SUBSCRIPTION_URL = "/push/subscription/"


@pytest.fixture
def phone(campaign, push_service):
    """Edith's subscription."""
    return push_service.subscribe_client(campaign.english.client)


def mention_edith(campaign, text="your move"):
    return campaign.gm.run_command("post.write", text=f"@Edith {text}").uid


def get_lock_seconds():
    return (DestinationLock.objects.get().expires_at - timezone.now()).total_seconds()


def test_push_has_excerpt_and_link_to_post(campaign, phone, caplog):
    caplog.set_level(logging.DEBUG)
    post_uid = mention_edith(campaign)

    deliver_notifications()

    [message] = phone.messages
    assert (message["title"], message["body"], message["url"]) == (
        "Greta mentions you",
        "The Salt Road\n@Edith your move",
        f"http://127.0.0.1:8000/c/{campaign.uid}/?before={post_uid}#e-{post_uid}",
    )
    assert not OutboxMessage.objects.exists()
    assert phone.path not in caplog.text


def test_push_omits_text_of_whisper_that_inbox_shows(campaign, phone):
    campaign.gm.run_command("post.write", text="/w Edith Orrin lies")

    deliver_notifications()

    assert "Orrin lies" not in str(phone.messages)
    assert phone.pop_titles() == ["Greta whispers to you"]
    assert "Orrin lies" in campaign.english.get_html("/inbox/")


def test_push_uses_text_and_language_at_time_of_sending(campaign, phone):
    post_uid = mention_edith(campaign)
    scan_changed_campaigns()
    campaign.gm.run_command("post.edit", post=post_uid, text="@Edith your turn")
    campaign.english.set_language("fr")

    deliver_notifications()

    assert "your turn" in phone.messages[0]["body"]
    assert phone.pop_titles() == ["Greta vous mentionne"]


def test_push_to_guest_uses_language_of_browser(campaign, push_service):
    User.objects.filter(pk=campaign.french.user.pk).update(language="", is_guest=True)
    subscription = push_service.subscribe_client(campaign.french.client)
    campaign.gm.run_command("post.write", text="@François")

    deliver_notifications()

    assert subscription.pop_titles() == ["Greta vous mentionne"]


def test_burst_collapses_into_one_push_led_by_what_concerns_the_seat(campaign, phone, push_service):
    campaign.english.run_command("notifications.choose", level="everything")
    for text in ("One", "@Edith two", "Three"):
        campaign.gm.run_command("post.write", text=text)
        scan_changed_campaigns()

    deliver_notifications()
    [message] = phone.messages
    assert message["body"] == "The Salt Road · 3 notifications\n@Edith two"
    assert get_lock_seconds() == pytest.approx(15, abs=5)

    campaign.gm.run_command("post.write", text="Four")
    deliver_notifications()
    first_headers, second_headers = push_service.request_headers
    assert first_headers["Topic"] == second_headers["Topic"]
    assert (first_headers["Urgency"], second_headers["Urgency"]) == ("high", "normal")


def test_notification_read_at_the_table_does_not_hasten_the_next_push(campaign, phone):
    mention_edith(campaign, "first")
    scan_changed_campaigns()
    campaign.english.client.post("/inbox/unread/", {"campaign": campaign.uid})
    OutboxMessage.objects.update(due_at=timezone.now())
    mention_edith(campaign, "second")
    scan_changed_campaigns()

    drain_outbox()
    assert phone.messages == []

    deliver_notifications()
    assert [message["body"] for message in phone.messages] == ["The Salt Road\n@Edith second"]


def test_push_of_longest_text_fits_size_limit(campaign, phone):
    campaign.gm.run_command("campaign.rename", name="🎲" * 120)
    mention_edith(campaign, "e" + "\U0001d167" * 5000)

    deliver_notifications()

    assert phone.pop_titles() == ["Greta mentions you"]


REVOCATIONS = {
    "seat removed": lambda campaign: campaign.gm.run_command(
        "seat.remove", seat=campaign.english.seat_uid
    ),
    "signed out": lambda campaign: campaign.english.client.post("/sign-out/"),
    "suspended": lambda campaign: set_suspended(campaign.english.user, suspended=True),
    "guest suspended": lambda campaign: User.objects.filter(pk=campaign.english.user.pk).update(
        is_active=False, is_guest=True
    ),
    "unsubscribed": lambda campaign: campaign.english.client.delete(SUBSCRIPTION_URL),
    "muted": lambda campaign: campaign.english.run_command("notifications.choose", level="nothing"),
}


@pytest.mark.parametrize("revocation", REVOCATIONS)
def test_queued_push_is_discarded_after_revocation(campaign, phone, push_service, revocation):
    other_phone = push_service.subscribe_client(campaign.spectator.client)
    mention_edith(campaign, "@Sam")
    scan_changed_campaigns()

    REVOCATIONS[revocation](campaign)
    deliver_notifications()

    assert (phone.pop_titles(), other_phone.pop_titles()) == ([], ["Greta mentions you"])
    assert not OutboxMessage.objects.exists()


def test_sign_out_keeps_pushes_to_other_device(campaign, phone, push_service):
    laptop_client = Client()
    laptop_client.force_login(campaign.english.user)
    laptop = push_service.subscribe_client(laptop_client)
    laptop_client.post("/sign-out/")
    mention_edith(campaign)

    deliver_notifications()

    assert (len(phone.messages), len(laptop.messages)) == (1, 0)
    assert PushSubscription.objects.count() == 1


def test_endpoint_moves_to_the_next_user_of_a_browser(campaign, phone):
    campaign.spectator.client.post(SUBSCRIPTION_URL, phone.build_form_fields())
    mention_edith(campaign)
    campaign.gm.run_command("post.write", text="/w Sam hello")

    deliver_notifications()

    assert phone.pop_titles() == ["Greta whispers to you"]


@pytest.mark.parametrize(
    ("status", "is_subscription_kept"), [(404, False), (410, False), (307, True), (413, True)]
)
def test_refused_push_is_not_retried(campaign, phone, push_service, status, is_subscription_kept):
    push_service.enqueue_response(status, {"Location": phone.origin + phone.path})
    mention_edith(campaign)

    deliver_notifications()

    assert len(push_service.request_headers) == 1
    assert not OutboxMessage.objects.exists()
    assert PushSubscription.objects.exists() == is_subscription_kept


@pytest.mark.parametrize(
    ("status", "build_header", "expected_seconds"),
    [
        (429, lambda: "300", 300),
        (503, lambda: http_date(time.time() + 300), 300),
        (500, lambda: "", 32),
    ],
)
def test_failed_push_is_retried_after_delay(
    campaign, phone, push_service, status, build_header, expected_seconds
):
    push_service.enqueue_response(status, {"Retry-After": build_header()})
    mention_edith(campaign)
    scan_changed_campaigns()
    OutboxMessage.objects.update(attempts=5, due_at=timezone.now() - timedelta(seconds=1))

    drain_outbox()
    assert get_lock_seconds() == pytest.approx(expected_seconds, abs=5)

    deliver_notifications()
    assert phone.pop_titles() == ["Greta mentions you"]


def test_push_skips_origin_removed_from_setting(campaign, phone, push_service, settings):
    mention_edith(campaign)
    settings.PUSH_ORIGINS = []

    deliver_notifications()

    assert push_service.request_headers == []


@pytest.mark.parametrize(
    ("endpoint", "is_allowed"),
    [
        ("https://fcm.googleapis.com/fcm/send/a", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/a", True),
        ("https://web.push.apple.com:443/a", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=a", True),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://fcm.googleapis.com.example.test/a", False),
        ("https://fcm.googleapis.com@example.test/a", False),
        ("https://user@fcm.googleapis.com/a", False),
        ("https://example.test/.push.apple.com", False),
        ("https://[", False),
    ],
)
def test_origin_parser_allows_only_known_https_services(endpoint, is_allowed):
    assert bool(find_allowed_origin(endpoint)) == is_allowed


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("endpoint", "https://push.invalid/a"),
        pytest.param("p256dh", "B" * 86 + "A", id="off-curve"),
        ("p256dh", "é"),
        ("auth", "a"),
    ],
)
def test_subscription_with_invalid_field_is_rejected(campaign, push_service, field, value):
    fields = push_service.create_subscription("").build_form_fields() | {field: value}

    response = campaign.english.client.post(SUBSCRIPTION_URL, fields)

    assert (response.status_code, list(response.json()["errors"])) == (400, [field])
    assert not PushSubscription.objects.exists()


def test_manifest_opens_the_site_root_under_any_prefix():
    manifest = json.loads(Path(finders.find("manifest.json")).read_text())

    for key in ("start_url", "scope"):
        assert urljoin("/regard/static/manifest.json", manifest[key]) == "/regard/"


def test_message_that_cannot_be_built_is_logged_and_discarded(campaign, phone, caplog):
    mention_edith(campaign)
    scan_changed_campaigns()
    Notification.objects.update(reason="unknown")
    deliver_notifications()
    assert "failed to build a message" in caplog.text
    assert not OutboxMessage.objects.exists()

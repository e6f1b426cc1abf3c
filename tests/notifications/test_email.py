"""Address confirmation, digests and unsubscription, against a local SMTP server."""

import re
import time
from urllib.parse import urlsplit

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone

from accounts.models import User
from notifications.inbox.scanning import scan_changed_campaigns
from notifications.models import EmailAddress, Notification, OutboxMessage
from regard_site.mail_url import parse_email_url, parse_sender
from tests.notifications.email_helpers import ADDRESS, confirm_address, save_address
from tests.notifications.mock_smtp import list_link_paths
from tests.notifications.outbox_helpers import (
    deliver_notifications,
    drain_outbox,
    make_messages_due,
)
from tests.support.resolution_driver import ResolutionDriver


def write_mention(campaign, text="@[Edith] your move"):
    return campaign.gm.run_command("post.write", text=text).uid


def test_account_page_offers_email_only_with_email_url(campaign, request):
    assert "E-mail" not in campaign.english.get_html("/account/")
    assert "sends no e-mail" in save_address(campaign.english)

    dialog_url = campaign.build_url("dialog", "notifications")
    assert "/account/#email" not in campaign.french.get_html(dialog_url)

    request.getfixturevalue("smtp")

    assert "/account/#email" in campaign.english.get_html(dialog_url)
    assert "E-mail" in campaign.english.get_html("/account/")


def test_digest_is_sent_only_after_confirmation_link_is_posted(campaign, smtp):
    assert "Not confirmed yet" in save_address(campaign.english)
    [path] = list_link_paths(smtp.messages[0])
    assert Client().get(path).status_code == 200
    write_mention(campaign, "@[Edith] before")
    deliver_notifications()
    assert len(smtp.messages) == 1

    Client().post(path)
    write_mention(campaign, "@[Edith] after")
    deliver_notifications()

    assert smtp.envelopes[1].rcpt_tos == [ADDRESS]
    assert "after" in smtp.messages[1].get_content()


def test_confirmation_link_is_rejected_if_expired_replaced_or_altered(campaign, smtp, monkeypatch):
    save_address(campaign.english, "old@example.org")
    save_address(campaign.english)
    [old_path], [path] = map(list_link_paths, smtp.messages)

    assert Client().post(old_path).status_code == 404
    assert Client().post(path[:-4] + "/").status_code == 404
    assert Client().post(path.replace("confirm", "unsubscribe")).status_code == 404
    assert Client().get(path).status_code == 200
    three_days_later = time.time() + 3 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: three_days_later)
    assert Client().post(path).status_code == 404
    assert not EmailAddress.objects.get().is_confirmed


def test_confirmation_is_rate_limited_per_user_and_per_address(campaign, smtp, settings):
    settings.RATE_SCALE = 1
    for _ in range(5):
        save_address(campaign.english, "limited@example.org")

    assert "Too many confirmations" in save_address(campaign.english, "other@example.org")
    assert "Too many confirmations" in save_address(campaign.gm, "Limited@example.org")
    assert len(smtp.messages) == 5


@pytest.mark.parametrize("address", ["", "edith", "a@example.org\nBcc: b@example.org", "é@a.org"])
def test_save_address_rejects_invalid_address(campaign, smtp, address):
    save_address(campaign.english, address)

    assert (smtp.messages, EmailAddress.objects.count()) == ([], 0)


def test_digest_groups_notifications_after_delay(campaign, smtp):
    confirm_address(campaign.english, smtp)
    ResolutionDriver(campaign, focus="Do we cross?")
    scan_changed_campaigns()
    write_mention(campaign)
    scan_changed_campaigns()
    drain_outbox()
    assert smtp.messages == []
    delay = OutboxMessage.objects.earliest("pk").due_at - timezone.now()
    assert delay.total_seconds() == pytest.approx(15 * 60, abs=30)

    OutboxMessage.objects.filter(pk=OutboxMessage.objects.earliest("pk").pk).update(
        due_at=timezone.now()
    )
    drain_outbox()

    [digest] = smtp.messages
    assert digest["Subject"].endswith("· 2 notifications")
    assert re.search(r"(?s)Place your Bets\s+Do we cross\?.*your move", digest.get_content())
    assert not OutboxMessage.objects.exists()


def test_read_notification_does_not_shorten_delay_of_next_digest(campaign, smtp):
    confirm_address(campaign.english, smtp)
    write_mention(campaign)
    scan_changed_campaigns()
    campaign.english.client.post("/inbox/")
    make_messages_due()

    write_mention(campaign)
    scan_changed_campaigns()
    drain_outbox()
    assert smtp.messages == []

    deliver_notifications()
    assert len(smtp.messages) == 1


def test_digest_uses_recipient_language_and_omits_whisper_text(campaign, smtp):
    confirm_address(campaign.french, smtp)
    campaign.gm.run_command("post.write", text="/w François The guide was paid")
    write_mention(campaign, "@[François] à vous")

    deliver_notifications()

    body = smtp.messages[0].get_content()
    assert ("murmure" in body, "à vous" in body, "was paid" in body) == (True, True, False)


@pytest.mark.parametrize("change", ["none", "read", "retracted", "removed", "suspended", "logout"])
def test_digest_is_dropped_if_no_longer_deliverable(campaign, smtp, change):
    edith = campaign.english
    confirm_address(edith, smtp)
    post_uid = write_mention(campaign)
    scan_changed_campaigns()
    match change:
        case "read":
            Notification.objects.update(is_read=True)
        case "retracted":
            campaign.gm.run_command("post.retract", post=post_uid)
        case "removed":
            campaign.gm.run_command("seat.remove", seat=edith.seat_uid)
        case "suspended":
            User.objects.filter(pk=edith.user.pk).update(is_active=False)
        case "logout":
            User.objects.filter(pk=edith.user.pk).update(is_guest=True)
            edith.client.post("/sign-out/", {"sure": "on"})

    deliver_notifications()

    assert len(smtp.messages) == (change == "none")


def test_one_click_unsubscribe_follows_rfc_8058(campaign, smtp):
    confirm_address(campaign.english, smtp)
    write_mention(campaign)
    deliver_notifications()
    raw_message = smtp.envelopes[0].content.decode()
    assert "\r\nList-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n" in raw_message
    [url] = re.findall(r"\r\nList-Unsubscribe: <(\S+)>\r\n", raw_message)
    provider = Client(enforce_csrf_checks=True)

    assert ADDRESS in provider.get(urlsplit(url).path).text
    assert EmailAddress.objects.exists()
    for _ in range(2):
        response = provider.post(urlsplit(url).path, {"List-Unsubscribe": "One-Click"})
        assert response.status_code == 200

    write_mention(campaign)
    deliver_notifications()
    assert (len(smtp.messages), EmailAddress.objects.count()) == (1, 0)


def test_transient_smtp_reply_is_retried(campaign, smtp):
    smtp.recipient_replies.append("451 Try again later")
    save_address(campaign.english)
    assert smtp.messages == []

    make_messages_due()
    drain_outbox()

    assert len(smtp.messages) == 1


def test_permanent_smtp_reply_is_shown_and_not_retried(campaign, smtp):
    smtp.recipient_replies.append("550 No such user")

    save_address(campaign.english)

    assert not OutboxMessage.objects.exists()
    assert "refused the last message" in campaign.english.get_html("/account/")


def test_unreachable_mail_server_keeps_message_and_logs_warning(campaign, smtp, caplog):
    smtp.stop_server()

    save_address(campaign.english)

    assert OutboxMessage.objects.get().attempts == 1
    assert "EMAIL_URL" in caplog.text


def test_parse_email_url_decodes_credentials_and_selects_tls():
    options = parse_email_url("smtp+tls://me%40example.org:p%2F+1@mail.example.org")

    assert (options["username"], options["password"]) == ("me@example.org", "p/+1")
    assert (options["use_tls"], options["use_ssl"]) == (True, False)
    assert parse_sender(options["username"]) == "Regard <me@example.org>"


@pytest.mark.parametrize(
    "url", ["smtps://me:s3cret@host", "smtp://me:s3cret/1@host", "smtp://me:s3cret@", "s3cret"]
)
def test_parse_email_url_rejects_invalid_url_without_repeating_it(url):
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL") as error:
        parse_email_url(url)

    assert "s3cret" not in str(error.value)

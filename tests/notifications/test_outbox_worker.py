import logging
from datetime import timedelta

import pytest
from django.utils import timezone

from campaigns.transactions import lock_campaign
from campaigns.visibility import TABLE
from notifications.models import DestinationLock, OutboxMessage, Webhook
from notifications.outbox import sending
from resolution.scenes.events import SCENE_OPENED
from tests.notifications.mock_discord import WEBHOOK_TOKEN
from tests.notifications.outbox_helpers import drain_outbox, make_messages_due

pytestmark = pytest.mark.django_db(transaction=True)


def configure_webhook(gm, url):
    gm.run_command("discord.save", address=url, results="on", scenes="on")


def open_scene(campaign, title):
    with lock_campaign(campaign.uid) as context:
        context.create_event(SCENE_OPENED(title=title), audience=TABLE)


def get_seconds_until_due():
    return (DestinationLock.objects.get().expires_at - timezone.now()).total_seconds()


def test_worker_sends_messages_in_order_without_mentions(campaign, discord, caplog):
    caplog.set_level(logging.DEBUG)
    configure_webhook(campaign.gm, discord.webhook_url)
    open_scene(campaign, "The pass")
    open_scene(campaign, "@everyone")

    drain_outbox()

    assert ["now gets" in discord.contents[0], "The pass" in discord.contents[1]] == [True, True]
    path, body = discord.requests[2]
    assert path.endswith(f"{WEBHOOK_TOKEN}?wait=true")
    assert body["allowed_mentions"] == {"parse": [], "users": []}
    assert r"**\@everyone**" in body["content"]
    assert not OutboxMessage.objects.exists()
    assert WEBHOOK_TOKEN not in caplog.text


def test_worker_sends_message_in_format_of_release_0_1_0(campaign, discord):
    configure_webhook(campaign.gm, discord.webhook_url)
    OutboxMessage.objects.update(kind="waiting", params={"focus": "Cross?", "names": ["Edith"]})

    drain_outbox()

    assert "Waiting on Edith." in discord.contents[0]


def test_worker_retries_failed_message_before_newer_ones(campaign, discord):
    configure_webhook(campaign.gm, discord.webhook_url)
    open_scene(campaign, "The pass")
    discord.enqueue_response(502)

    drain_outbox()
    assert len(discord.requests) == 1
    assert "Discord cannot be reached" in campaign.gm.get_html(campaign.build_url("settings"))

    make_messages_due()
    drain_outbox()
    assert ["The pass" in content for content in discord.contents] == [False, False, True]
    assert "Discord cannot be reached" not in campaign.gm.get_html(campaign.build_url("settings"))


def test_worker_retries_unreachable_host_until_messages_expire(campaign, discord):
    configure_webhook(campaign.gm, discord.webhook_url)
    discord.stop_server()
    OutboxMessage.objects.update(attempts=30)

    drain_outbox()
    assert get_seconds_until_due() == pytest.approx(sending.MAX_BACKOFF_SECONDS, abs=10)

    make_messages_due()
    OutboxMessage.objects.update(created_at=timezone.now() - timedelta(days=8))
    drain_outbox()
    assert not OutboxMessage.objects.exists()


@pytest.mark.parametrize(
    ("status", "headers", "response_body"),
    [
        (429, {"Retry-After": "300"}, {}),
        (429, {"Retry-After": "soon"}, {"retry_after": 299.6}),
        (200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "299.6"}, {}),
    ],
)
def test_worker_honors_rate_limit_delay(campaign, discord, status, headers, response_body):
    configure_webhook(campaign.gm, discord.webhook_url)
    open_scene(campaign, "The pass")
    discord.enqueue_response(status, headers, **response_body)

    drain_outbox()

    assert len(discord.requests) == 1
    assert get_seconds_until_due() == pytest.approx(300, abs=10)
    assert OutboxMessage.objects.count() == (2 if status == 429 else 1)


@pytest.mark.parametrize("status", [404, 307])
def test_worker_disables_webhook_after_not_found_or_redirect(campaign, discord, status):
    configure_webhook(campaign.gm, discord.webhook_url)
    discord.enqueue_response(status, {"Location": f"{discord.origin}/elsewhere"})

    drain_outbox()
    open_scene(campaign, "The pass")
    drain_outbox()

    assert len(discord.requests) == 1
    assert "no longer works" in campaign.gm.get_html(campaign.build_url("settings"))


def test_rejected_message_does_not_block_next_message(campaign, discord):
    configure_webhook(campaign.gm, discord.webhook_url)
    open_scene(campaign, "The pass")
    discord.enqueue_response(400)

    drain_outbox()

    assert "The pass" in discord.contents[1]


def test_worker_skips_origin_removed_from_allowlist(campaign, discord, settings):
    configure_webhook(campaign.gm, discord.webhook_url)
    settings.WEBHOOK_ORIGINS = []

    drain_outbox()

    assert discord.requests == []
    assert Webhook.objects.get().trouble == "gone"


def test_slow_webhook_does_not_block_commands_or_other_campaigns(campaign, discord):
    configure_webhook(campaign.gm, f"{discord.webhook_url}-slow")
    [slow_thread] = sending.send_due_messages()

    open_scene(campaign, "The pass")
    configure_webhook(campaign.outsider, discord.webhook_url)
    drain_outbox()

    assert slow_thread.is_alive()
    assert OutboxMessage.objects.count() == 2
    assert any("Elsewhere" in content for content in discord.contents)
    discord.release_event.set()
    slow_thread.join()


def test_concurrent_workers_claim_each_message_once(campaign, discord):
    configure_webhook(campaign.gm, discord.webhook_url)
    configure_webhook(campaign.outsider, discord.webhook_url)
    first_claims = sending.claim_due_messages()
    first_message = next(first_claims)

    [second_message] = sending.claim_due_messages()

    assert first_message != second_message
    assert list(first_claims) == []


def test_abandoned_message_is_sent_after_claim_expires(campaign, discord):
    configure_webhook(campaign.gm, discord.webhook_url)
    list(sending.claim_due_messages())
    drain_outbox()
    assert discord.requests == []

    make_messages_due()
    drain_outbox()

    assert len(discord.requests) == 1


def test_worker_drops_message_whose_scene_was_hidden_before_sending(campaign, discord):
    configure_webhook(campaign.gm, discord.webhook_url)
    hidden_scene_uid = campaign.gm.run_command("scene.create", title="The crypt", live="on").uid
    campaign.gm.run_command("scene.hide", scene=hidden_scene_uid)
    campaign.gm.run_command("scene.create", title="The ford", live="on")

    while OutboxMessage.objects.exists():
        drain_outbox()

    sent_text = "".join(discord.contents)
    assert ("The crypt" in sent_text, "The ford" in sent_text) == (False, True)

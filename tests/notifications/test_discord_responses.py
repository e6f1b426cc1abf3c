"""Discord's error codes, rate limits, threads and forum channels, against a mock."""

import sys

import pytest

from campaigns.commands import CommandRejectedError
from notifications.discord.messages import escape_user_text, format_discord_message
from notifications.models import OutboxMessage, Webhook
from tests.notifications.outbox_helpers import drain_outbox, make_messages_due


def save_webhook(campaign, url, **fields):
    campaign.gm.run_command("discord.save", address=url, scenes="on", **fields)


def open_scene(campaign, title):
    campaign.gm.run_command("scene.create", title=title, live="on")


def get_settings_html(campaign):
    return campaign.gm.get_html(campaign.build_url("settings"))


@pytest.mark.parametrize("has_error_code", [True, False])
def test_cloudflare_403_keeps_webhook_and_queue(campaign, discord, has_error_code):
    save_webhook(campaign, discord.webhook_url)
    open_scene(campaign, "The pass")
    if has_error_code:
        discord.enqueue_response(403, code=40333)
    else:
        discord.enqueue_html_response(403)

    drain_outbox()
    assert "Discord is blocking this server" in get_settings_html(campaign)
    make_messages_due()
    drain_outbox()

    assert ["The pass" in content for content in discord.contents] == [False, False, True]
    assert Webhook.objects.get().trouble == ""


@pytest.mark.parametrize(
    ("status", "code", "expected_text", "request_count"),
    [
        (403, 160005, "That thread is locked", 2),
        (403, 50013, "refused the last message. Discord’s error code is 50013.", 2),
        (400, 40067, "requires a tag", 2),
        (400, 10003, "That thread no longer exists", 1),
        (401, 50027, "no longer works", 1),
    ],
)
def test_error_code_is_explained_to_gm(
    campaign, discord, status, code, expected_text, request_count
):
    save_webhook(campaign, discord.webhook_url)
    discord.enqueue_response(status, code=code)

    drain_outbox()
    assert expected_text in get_settings_html(campaign)
    open_scene(campaign, "The pass")
    drain_outbox()

    assert len(discord.requests) == request_count


def test_messages_queued_by_release_0_1_0_are_sent_in_order(campaign, discord):
    save_webhook(campaign, discord.webhook_url)
    greeting = OutboxMessage.objects.values("channel", "destination", "campaign_id").get()
    verdict = {"focus": "", "outcomes": ["Over", ""], "totals": [2, 1], "winner": 0}
    OutboxMessage.objects.create(**greeting, kind="scene.opened", params={"title": "The pass"})
    OutboxMessage.objects.create(
        **greeting, kind="roll.decided", params=verdict | {"dominated": False}
    )

    drain_outbox()

    assert "The pass" in discord.contents[1]
    assert "**Over** wins, 2 to 1." in discord.contents[2]


def test_429_without_delay_shows_warning_and_keeps_message(campaign, discord):
    save_webhook(campaign, discord.webhook_url)
    discord.enqueue_html_response(429)

    drain_outbox()

    assert "Discord is blocking this server" in get_settings_html(campaign)
    assert OutboxMessage.objects.get().attempts == 1


def test_429_with_delay_keeps_earlier_warning(campaign, discord):
    save_webhook(campaign, discord.webhook_url)
    discord.enqueue_response(502)
    discord.enqueue_response(429, retry_after=30)

    drain_outbox()
    make_messages_due()
    drain_outbox()

    assert len(discord.requests) == 2
    assert "Discord cannot be reached" in get_settings_html(campaign)


def test_socks_proxy_without_its_library_shows_warning(campaign, discord, monkeypatch):
    # httpx raises ImportError before it opens any connection.
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("all_proxy", discord.origin.replace("http", "socks5"))
    save_webhook(campaign, discord.webhook_url)

    drain_outbox()

    assert "Discord cannot be reached" in get_settings_html(campaign)
    assert (discord.requests, OutboxMessage.objects.get().attempts) == ([], 1)


@pytest.mark.parametrize("status", [200, 400])
def test_spent_rate_limit_delays_message_queued_later(campaign, discord, status):
    save_webhook(campaign, discord.webhook_url)
    headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "60"}
    discord.enqueue_response(status, headers)
    drain_outbox()

    open_scene(campaign, "The pass")
    drain_outbox()
    assert len(discord.requests) == 1

    make_messages_due()
    drain_outbox()
    assert "The pass" in discord.contents[1]


@pytest.mark.parametrize(
    ("query", "thread"),
    [
        ("?thread_id=<123>", ""),
        ("", "123"),
        ("?thread_id=9", "https://discord.com/channels/7/123"),
        ("", "https://discord.com/channels/7/123/456"),
    ],
)
def test_thread_id_is_normalized(campaign, discord, query, thread):
    save_webhook(campaign, discord.webhook_url + query, thread=thread)

    drain_outbox()

    assert discord.requests[0][0].endswith("?thread_id=123&wait=true")


@pytest.mark.parametrize(("query", "thread"), [("?thread_id=<its id>", ""), ("", "general")])
def test_save_webhook_rejects_invalid_thread_id(campaign, discord, query, thread):
    with pytest.raises(CommandRejectedError, match="not a thread’s link"):
        save_webhook(campaign, discord.webhook_url + query, thread=thread)


def test_thread_can_be_added_to_stored_address(campaign, discord):
    save_webhook(campaign, discord.webhook_url)

    save_webhook(campaign, "", thread="123")

    assert Webhook.objects.get().address == f"{discord.webhook_url}?thread_id=123"


def test_forum_channel_gets_one_post_for_all_messages(campaign, discord):
    campaign.gm.run_command("campaign.rename", name="N" * 120)
    save_webhook(campaign, discord.webhook_url)
    open_scene(campaign, "The pass")
    discord.enqueue_response(400, code=220001)
    discord.enqueue_response(200, id="556", channel_id="555")

    drain_outbox()

    thread_names = [body.get("thread_name") for _path, body in discord.requests]
    assert thread_names == [None, "N" * 100, None]
    assert "thread_id=555" in discord.requests[2][0]
    assert Webhook.objects.get().trouble == ""


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [("1. Flee", r"1\. Flee"), ("discord.gg/x", r"discord\.gg\/x"), ("We flee.", "We flee.")],
)
def test_outcome_is_neither_list_item_nor_invitation(text, expected_text):
    params = {"focus": "", "outcomes": [text, ""], "forms": ["yes", "no"]}

    assert escape_user_text(text) == expected_text
    assert f"\n{expected_text} —" in format_discord_message("resolution.settled", params, "a", "")

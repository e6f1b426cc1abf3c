"""Webhook URL validation, enqueueing and message formatting. No test here sends a request."""

import re

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.commands import CommandRejectedError
from campaigns.event_types import EVENT_TYPES
from campaigns.transactions import lock_campaign
from campaigns.visibility import GMS, TABLE, build_audience
from notifications import webhook_urls
from notifications.discord import messages, outbox
from notifications.discord.messages import _FORMATTERS_BY_KIND
from notifications.discord.pings import PING_ONLY_KINDS
from notifications.models import OutboxMessage, Webhook
from resolution.rolls.events import ROLL_DECIDED
from resolution.scenes.events import SCENE_OPENED
from tests.notifications.mock_discord import WEBHOOK_TOKEN

ROLL_DECIDED_PARAMS = {
    "focus": "Do we cross?",
    "outcomes": ["We are over", ""],
    "totals": [5, 2],
    "winner": 0,
    "dominated": True,
}


def list_queued_messages():
    return list(
        OutboxMessage.objects.exclude(kind="hello").order_by("pk").values_list("kind", "params")
    )


@pytest.mark.parametrize(
    "raw_url",
    [
        "https://discord.com/api/webhooks/12/a-B_c",
        "<https://discordapp.com/api/webhooks/12/a-B_c/>",
        "HTTPS://Canary.Discord.com/api/v9/webhooks/12/a-B_c?wait=false",
    ],
)
def test_validate_webhook_url_normalizes_discord_variants(raw_url):
    assert (
        webhook_urls.validate_webhook_url(raw_url)
        == "https://discord.com/api/v10/webhooks/12/a-B_c"
    )


def test_validate_webhook_url_keeps_thread_id():
    assert webhook_urls.validate_webhook_url(
        "https://discord.com/api/webhooks/1/a?thread_id=7"
    ).endswith("id=7")


@pytest.mark.parametrize(
    "url",
    [
        "http://discord.com/api/webhooks/1/a",
        "https://discord.com:8443/api/webhooks/1/a",
        "https://discord.com.chat.invalid/api/webhooks/1/a",
        "https://discord.com@chat.invalid/api/webhooks/1/a",
        "https://discord.com/api/webhooks/1/../../users/@me",
        "https://discord.com/channels/1/2",
        "https://[",
        "https://xn--/",
        "my channel",
    ],
)
def test_validate_webhook_url_rejects_other_urls(url):
    with pytest.raises(ValidationError):
        webhook_urls.validate_webhook_url(url)


def test_settings_page_masks_webhook_url(campaign, discord):
    campaign.gm.set_language("fr")
    campaign.gm.run_command("discord.save", address=discord.webhook_url)

    assert WEBHOOK_TOKEN[:-4] not in campaign.gm.get_html(campaign.build_url("settings"))
    assert Webhook.objects.get().language == "fr"


def test_save_webhook_requires_gm_and_url(campaign, discord):
    with pytest.raises(CommandRejectedError, match="Only the GM"):
        campaign.english.run_command("discord.save", address=discord.webhook_url)
    with pytest.raises(CommandRejectedError, match="Paste"):
        campaign.gm.run_command("discord.save", results="on")


def test_outbox_enqueues_only_enabled_public_events(campaign, discord):
    campaign.gm.run_command("discord.save", address=discord.webhook_url, results="on")

    with lock_campaign(campaign.uid) as context:
        context.create_event(SCENE_OPENED(title="The pass"), audience=TABLE)
        context.create_event(
            ROLL_DECIDED(**ROLL_DECIDED_PARAMS),
            audience=build_audience(GMS, campaign.english.seat_uid),
        )
        event = context.create_event(ROLL_DECIDED(**ROLL_DECIDED_PARAMS), audience=TABLE)

    assert list_queued_messages() == [("roll.decided", ROLL_DECIDED_PARAMS | {"event": event.uid})]


def test_void_message_follows_result_message(campaign, discord):
    campaign.gm.run_command("discord.save", address=discord.webhook_url, results="on")
    driver = campaign.resolution.throw_and_reveal(2, 4, 1)
    driver.run_command(campaign.gm, "roll.void", roll=driver.roll.uid)

    decided, voided = (
        messages.format_discord_message(*message, "abc", "The Salt Road")
        for message in list_queued_messages()
    )
    assert "Across" in decided
    assert "voids the roll" in voided


def test_rolled_back_transaction_enqueues_nothing(campaign, discord):
    campaign.gm.run_command("discord.save", address=discord.webhook_url, results="on")

    def run_failing_transaction():
        with lock_campaign(campaign.uid) as context:
            context.create_event(ROLL_DECIDED(**ROLL_DECIDED_PARAMS), audience=TABLE)
            outbox.enqueue_notifications(context)
            raise LookupError

    with pytest.raises(LookupError):
        run_failing_transaction()
    assert list_queued_messages() == []


@pytest.mark.parametrize(
    ("overrides", "expected_text"),
    [
        ({}, "*Do we cross?*\n**We are over** dominates, 5 to 2."),
        (
            {"totals": [2, 3], "winner": 1, "dominated": False},
            "**The second outcome** wins, 3 to 2",
        ),
        ({"totals": [2, 2], "winner": None, "focus": ""}, "· A tie, 2 to 2."),
        ({"totals": [0, 4], "stated": True}, "The GM rules that **We are over** dominates."),
        ({"stated": True, "dominated": False}, "The GM rules for **We are over**."),
    ],
)
def test_format_discord_message_describes_roll_result(overrides, expected_text):
    assert expected_text in messages.format_discord_message(
        "roll.decided", ROLL_DECIDED_PARAMS | overrides, "abc", "The Salt Road"
    )


markup_text_strategy = st.text("*_`<>@#[]\\|~:-\n a🎲", max_size=30).flatmap(
    lambda text: st.sampled_from([text, text * 500])
)


@settings(derandomize=True, max_examples=60)
@given(markup_text_strategy)
def test_format_discord_message_escapes_text_and_fits_length_limit(text):
    params = ROLL_DECIDED_PARAMS | {
        "focus": text,
        "outcomes": [text, text],
        "forms": ["yes_and", "no"],
    }

    content = messages.format_discord_message("resolution.settled", params, "abc", text)

    assert len(content.encode("utf-16-le")) // 2 <= 2000
    assert set(re.sub(r"\\.", "", messages.escape_user_text(text))) <= set(" a🎲…")


def test_every_event_type_with_notification_topic_has_formatter():
    kinds = {kind for kind, event_type in EVENT_TYPES.items() if event_type.notification_topic}

    assert kinds == set(_FORMATTERS_BY_KIND) - {"hello", "waiting", *PING_ONLY_KINDS}

"""Pending actions on the home page, in the browser tab's title and on Discord."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.choices import Role
from campaigns.transactions import lock_campaign
from notifications.discord import messages
from notifications.models import OutboxMessage, Webhook
from tests.commands.posts import create_limited_scene
from tests.rulesets.test_custom_prisms import start_resolution_with_prism
from tests.rulesets.test_prism_parts import STANDALONE
from tests.support.resolution_driver import ResolutionDriver
from tooling.harness.dom_patching import parse_html


def list_pending_labels(seat_client):
    return [
        link.text.strip() for link in parse_html(seat_client.get_html("/")).select("#waiting a u")
    ]


def list_notified_names():
    outbox_messages = OutboxMessage.objects.filter(kind="waiting").order_by("pk")
    return [message.params["names"] for message in outbox_messages]


def test_home_page_lists_pending_action_for_each_phase(campaign):
    driver = ResolutionDriver(campaign, focus="Do we cross?")
    driver.add_bets(campaign.gm, "Good boots")
    assert [
        list_pending_labels(seat_client)
        for seat_client in (campaign.gm, campaign.english, campaign.spectator)
    ] == [
        [],
        ["Place your Bets"],
        [],
    ]

    for player in (campaign.english, campaign.french):
        driver.run_command(player, "resolution.ready", ready="on")
    assert (list_pending_labels(campaign.gm), list_pending_labels(campaign.english)) == (
        ["Roll: the Bets are in"],
        [],
    )

    driver.throw_dice(2)
    assert list_pending_labels(campaign.gm) == ["Reveal the dice"]
    driver.reveal_roll()
    assert list_pending_labels(campaign.gm) == ["Settle the result"]


def test_pending_counts_cover_each_campaign_until_read_only(campaign):
    ResolutionDriver(campaign)
    campaign.english.join_campaign(campaign.outsider.campaign_uid, Role.PLAYER)
    campaign.outsider.run_command("post.write", text="Welcome.")

    assert campaign.english.client.get("/waiting/").json()["counts"] == {
        campaign.uid: {"waits": 1, "unread": 0},
        campaign.outsider.campaign_uid: {"waits": 0, "unread": 1},
    }
    with lock_campaign(campaign.uid) as context:
        context.update_campaign(read_only=True)
    assert list_pending_labels(campaign.english) == ["Read 1 new post"]


def test_pending_actions_exclude_limited_scene_for_other_seats(campaign):
    assert campaign.scene_uid
    before = campaign.spectator.get_html("/waiting/"), campaign.french.get_html("/waiting/")

    limited_scene_uid = create_limited_scene(campaign, campaign.english)
    ResolutionDriver(campaign, scene=limited_scene_uid)
    campaign.gm.run_command("post.write", text="It is dark.", scene=limited_scene_uid)

    assert (
        campaign.spectator.get_html("/waiting/"),
        campaign.french.get_html("/waiting/"),
    ) == before
    assert list_pending_labels(campaign.english) == ["Place your Bets", "Read 1 new post"]


def test_pending_actions_view_redirects_anonymous_user(campaign):
    assert campaign.anonymous_client.get("/waiting/").status_code == 302


def test_discord_is_notified_once_per_pending_action(campaign, discord):
    campaign.gm.run_command("discord.save", address=discord.webhook_url, waits="on", results="on")

    driver = ResolutionDriver(campaign, focus="Do we cross?", left_outcome="We are over")
    driver.add_bets(campaign.gm, "Good boots")
    for player in (campaign.english, campaign.french):
        driver.run_command(player, "resolution.ready", ready="on")
    driver.throw_and_reveal(2).run_command(campaign.gm, "resolution.settle")

    assert list_notified_names() == [["Edith", "François"], ["Greta"]]
    outbox_messages = OutboxMessage.objects.order_by("pk")
    _, pending_text, _, result_text, settled_text = (
        messages.format_discord_message(message.kind, message.params, "c", "C")
        for message in outbox_messages
    )
    assert "*Do we cross?*\nWaiting on Edith, François." in pending_text
    assert "**We are over** wins, 1 to 0." in result_text
    assert "Settled.\nWe are over — **Yes**" in settled_text


def test_discord_states_standalone_answer_without_winner(campaign, discord):
    campaign.gm.run_command("discord.save", address=discord.webhook_url, results="on")
    driver, _contribution_uid = start_resolution_with_prism(campaign, STANDALONE)

    driver.throw_and_reveal(2, 3, 4).run_command(campaign.gm, "resolution.settle")

    *_, result_text, settled_text = (
        messages.format_discord_message(message.kind, message.params, "c", "C")
        for message in OutboxMessage.objects.order_by("pk")
    )
    assert "*What do the stars say?*\nThe answer is 2 Successes." in result_text
    assert "Settled. The answer is 2 Successes." in settled_text


def test_discord_is_not_notified_of_limited_scene(campaign, discord):
    campaign.gm.run_command("discord.save", address=discord.webhook_url, waits="on", results="on")

    driver = ResolutionDriver(campaign, scene=create_limited_scene(campaign, campaign.english))
    driver.add_bets(campaign.gm, "A candle")
    driver.throw_and_reveal(2).run_command(campaign.gm, "resolution.settle")

    assert list(OutboxMessage.objects.values_list("kind", flat=True)) == ["hello"]


def test_discord_is_not_notified_of_unrevealed_reroll_prompt(campaign, discord):
    campaign.gm.run_command("discord.save", address=discord.webhook_url, waits="on")
    driver = ResolutionDriver(campaign)
    key = driver.add_character(campaign.ysolde_uid, 2, source="typed")
    driver.throw_dice()
    assert list_notified_names()[-1] == ["Edith"]

    campaign.english.run_command(
        "roll.type", **driver.build_answer_fields(campaign.english, key, faces="6 3")
    )

    assert list_pending_labels(campaign.english) == ["Enter your dice"]
    assert campaign.english.seat_uid not in str(Webhook.objects.get().awaited)


def test_webhook_adds_no_queries_to_post_or_bet(campaign, discord):
    def count_queries():
        for wording in ("First", "Second"):
            with CaptureQueriesContext(connection) as captured_queries:
                campaign.gm.run_command("post.write", text=wording)
                driver.add_bets(campaign.gm, wording)
        return len(captured_queries)

    driver = ResolutionDriver(campaign)
    count_queries()
    baseline_query_count = count_queries()
    campaign.gm.run_command(
        "discord.save", address=discord.webhook_url, waits="on", results="on", scenes="on"
    )

    assert count_queries() == baseline_query_count

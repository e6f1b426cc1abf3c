"""A whole resolution with no page open: each move is announced through every channel."""

from django.conf import settings

from tests.notifications.email_helpers import confirm_address
from tests.notifications.mock_smtp import list_link_paths
from tests.notifications.outbox_helpers import deliver_notifications
from tests.support.resolution_driver import ResolutionDriver


def test_each_move_reaches_only_the_awaited_seats(campaign, push_service, discord, smtp):
    gm, edith, francois = campaign.gm, campaign.english, campaign.french
    gm.run_command("discord.save", address=discord.webhook_url, waits="on")
    subscriptions, discord_ids = {}, {}
    for index, seat in enumerate([gm, edith, francois]):
        subscriptions[seat.name] = push_service.subscribe_client(seat.client)
        discord_ids[seat.name] = str(10**17 + index)
        seat.run_command("discord.set_user", user_id=discord_ids[seat.name])
        confirm_address(seat, smtp, address=f"seat{index}@example.org")
    character_uid = campaign.ysolde_uid

    def assert_notified(expected_titles_by_name):
        discord.requests.clear()
        smtp.envelopes.clear()
        deliver_notifications()
        pushes = {
            name: each.messages.pop() for name, each in subscriptions.items() if each.messages
        }
        assert {name: push["title"] for name, push in pushes.items()} == expected_titles_by_name
        push_paths = [push["url"].removeprefix(settings.PUBLIC_URL) for push in pushes.values()]
        assert [list_link_paths(digest)[0] for digest in smtp.messages] == push_paths
        assert all(f"resolution={driver.uid}" in path for path in push_paths)
        expected_ids = {discord_ids[name] for name in pushes}
        assert {user_id for ids in discord.pinged_ids for user_id in ids} == expected_ids

    driver = ResolutionDriver(campaign, focus="Do we cross?")
    contribution_key = driver.add_character(character_uid, 2, source="typed")
    driver.add_obstacle(1)
    assert_notified({"Edith": "Place your Bets", "François": "Poser vos Mises"})

    driver.run_command(edith, "resolution.ready", ready="on")
    assert_notified({})
    driver.run_command(francois, "resolution.ready", ready="on")
    assert_notified({"Greta": "Roll: the Bets are in"})

    driver.throw_dice(1)
    assert_notified({"Edith": "Enter your dice"})

    driver.type_dice(edith, contribution_key, "2 4")
    assert_notified({"Greta": "Reveal the dice"})

    driver.reveal_roll()
    driver.run_command(gm, "resolution.settle")
    assert_notified({})

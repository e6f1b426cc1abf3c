"""A seat that gives its Discord user id is pinged, only for what the whole table can view."""

import pytest

from accounts.models import User
from campaigns.commands import CommandRejectedError
from notifications.discord.messages import prepend_pings
from notifications.inbox.scanning import scan_changed_campaigns
from notifications.models import DiscordUser, Notification
from tests.commands.attendance import schedule_session
from tests.commands.posts import create_limited_scene
from tests.notifications.outbox_helpers import deliver_notifications
from tests.support.resolution_driver import ResolutionDriver

EDITH_ID = "100000000000000001"


@pytest.fixture(autouse=True)
def connect_edith(campaign, discord):
    campaign.gm.run_command("discord.save", address=discord.webhook_url, waits="on", scenes="on")
    campaign.english.run_command("discord.set_user", user_id=EDITH_ID)
    assert campaign.scene_uid
    deliver_notifications()
    discord.requests.clear()


def test_awaited_seat_is_pinged_and_typed_mentions_are_not(campaign, discord):
    driver = ResolutionDriver(campaign, focus="<@100000000000000002> @everyone")

    deliver_notifications()

    [(_path, body)] = discord.requests
    assert body["allowed_mentions"] == {"parse": [], "users": [EDITH_ID]}
    assert body["content"].startswith(f"<@{EDITH_ID}> ")
    assert body["content"].count("<@") == 1
    assert f"resolution={driver.uid}>" in body["content"]


def test_waiting_message_omits_seat_that_acted_before_sending(campaign, discord):
    ResolutionDriver(campaign).run_command(campaign.english, "resolution.ready", ready="on")

    deliver_notifications()

    assert "Waiting on François." in discord.contents[0]
    assert discord.pinged_ids == [[]]


def test_public_mention_and_reply_ping_without_text(campaign, discord):
    original_uid = campaign.english.run_command("post.write", text="I climb.").uid
    campaign.gm.run_command("post.write", text="@[Edith] @[François] rocks fall")
    campaign.gm.run_command("post.write", text="More rocks fall", reply_to=original_uid)
    campaign.gm.run_command("post.write", text="@[François] has given no id")

    deliver_notifications()

    assert discord.pinged_ids == [[EDITH_ID], [EDITH_ID]]
    assert "mentions you" in discord.contents[0]
    assert "replies to you" in discord.contents[1]
    assert "rocks" not in str(discord.contents)


def test_mention_of_character_in_aside_pings_its_player(campaign, discord):
    assert campaign.ysolde_uid
    campaign.french.run_command("post.write", text="@Ysolde still there?", voice="aside")

    deliver_notifications()

    assert discord.pinged_ids == [[EDITH_ID]]


def test_whisper_and_limited_scene_send_nothing(campaign, discord):
    scene_uid = create_limited_scene(campaign, campaign.english)
    campaign.gm.run_command("post.write", text="/w Edith Run")
    campaign.gm.run_command("post.write", text="@[Edith] it is dark", scene=scene_uid)
    ResolutionDriver(campaign, scene=scene_uid)
    campaign.gm.run_command("seat.nudge")

    deliver_notifications()

    reasons = Notification.objects.filter(seat__uid=campaign.english.seat_uid).values_list("reason")
    assert {"post.whisper", "mention", "bets", "seat.nudged"} == {reason for (reason,) in reasons}
    assert discord.requests == []


@pytest.mark.parametrize("is_hidden", [False, True])
def test_prompt_pings_player_unless_character_is_hidden(campaign, discord, is_hidden):
    character_uid = campaign.ysolde_uid
    if is_hidden:
        campaign.gm.run_command("character.hide", character=character_uid)
    driver = ResolutionDriver(campaign)
    driver.add_character(character_uid, 2, source="typed")
    deliver_notifications()
    discord.requests.clear()

    driver.throw_dice()
    deliver_notifications()

    assert Notification.objects.get(reason="dice").seat.uid == campaign.english.seat_uid
    assert discord.pinged_ids == ([] if is_hidden else [[EDITH_ID]])


def test_session_start_pause_date_and_nudge_ping(campaign, discord):
    ResolutionDriver(campaign)
    schedule_session(campaign)
    for command in ("seat.nudge", "session.start", "safety.pause"):
        campaign.gm.run_command(command)

    deliver_notifications()

    assert discord.pinged_ids == [[EDITH_ID]] * 5
    assert "The next session is set for <t:" in discord.contents[1]
    assert "Greta" not in discord.contents[4]


@pytest.mark.parametrize("change", ["none", "cleared", "silenced", "removed", "suspended"])
def test_queued_ping_is_dropped_if_seat_cannot_be_notified(campaign, discord, change):
    edith = campaign.english
    campaign.gm.run_command("post.write", text="@[Edith] your move")
    scan_changed_campaigns()
    match change:
        case "cleared":
            edith.run_command("discord.set_user")
        case "silenced":
            edith.run_command("notifications.choose", level="nothing")
        case "removed":
            campaign.gm.run_command("seat.remove", seat=edith.seat_uid)
        case "suspended":
            User.objects.filter(pk=edith.user.pk).update(is_active=False)

    deliver_notifications()

    assert len(discord.requests) == (change == "none")


def test_user_id_is_deleted_when_guest_seat_is_signed_out(campaign):
    User.objects.filter(pk=campaign.english.user.pk).update(is_guest=True)

    campaign.gm.run_command("seat.sign_out", seat=campaign.english.seat_uid)

    assert not DiscordUser.objects.exists()


def test_user_id_is_shown_only_to_its_seat(campaign):
    url = campaign.build_url("dialog", "notifications")

    assert EDITH_ID in campaign.english.get_html(url)
    assert EDITH_ID not in campaign.gm.client.get(url, {"as": campaign.english.seat_uid}).text


@pytest.mark.parametrize("user_id", ["edith", "everyone", f"&{EDITH_ID}", "123", "9" * 20])
def test_set_user_rejects_invalid_id(campaign, user_id):
    with pytest.raises(CommandRejectedError, match="17 to 20 digits"):
        campaign.english.run_command("discord.set_user", user_id=user_id)


def test_prepend_pings_respects_content_length_limit():
    user_ids = [str(10**17 + index) for index in range(100)]

    content, pinged_ids = prepend_pings("🎲" * 900, user_ids)

    assert pinged_ids == user_ids[:9]
    assert len(content.encode("utf-16-le")) // 2 <= 2000

import logging

import pytest
from django.urls import reverse

from regard_site.log_formatter import RedactingFormatter
from table.models import OverlayLink
from tests.support.overlay import SimulatedOverlay, create_overlay_token, create_overlay_url
from tests.support.resolution_driver import ResolutionDriver
from tests.support.seat_requests import create_guest_seat


def fetch_overlay(campaign, **query):
    response = campaign.anonymous_client.get(create_overlay_url(campaign, **query))
    assert response.status_code == 200
    return response.text


def fetch_table(seat_client, campaign):
    return seat_client.client.get(campaign.build_url("table")).text


def write_post(campaign, seat_client, text, **fields):
    return seat_client.run_command("post.write", text=text, scene=campaign.scene_uid, **fields).uid


def test_overlay_shows_focus_and_bets_without_controls_or_seat_names(campaign):
    assert campaign.resolution
    write_post(campaign, campaign.gm, "A horn sounds.")
    html = fetch_overlay(campaign, story="on")
    for expected in ("Do we cross?", "Across", "Ysolde", "Good boots", "A horn sounds."):
        assert expected in html
    for control in ("data-do", "data-dialog", "data-csrf", "<form", "<button"):
        assert control not in html
    for seat_client in campaign.members:
        assert seat_client.name not in html
        assert seat_client.seat_uid not in html
    assert campaign.gm.name in fetch_table(campaign.english, campaign)


def test_overlay_frames_do_not_depend_on_unrevealed_dice(campaign):
    overlay = SimulatedOverlay(campaign.uid, create_overlay_token(campaign))
    campaign.resolution.throw_dice(2, 4, 1)
    thrown_frames = str(overlay.pop_frames())
    campaign.resolution.reveal_roll()
    revealed_frames = str(overlay.pop_frames())
    for face_class in (" p2", " p4", " p1", 'class="verdict'):
        assert face_class not in thrown_frames
        assert face_class in revealed_frames


@pytest.mark.parametrize("viewer_name", ["anonymous", "gm"])
def test_overlay_omits_scene_once_limited_whoever_is_signed_in(campaign, viewer_name):
    client = campaign.gm.client if viewer_name == "gm" else campaign.anonymous_client
    assert campaign.resolution
    write_post(campaign, campaign.gm, "A horn sounds.")
    url = create_overlay_url(campaign, story="on", layout="room", scene=campaign.scene_uid)
    texts = ("The high pass", "Do we cross?", "Good boots", "A horn sounds.")
    assert all(text in client.get(url).text for text in texts)

    campaign.gm.run_command(
        "scene.limit", scene=campaign.scene_uid, seats=[campaign.english.seat_uid]
    )
    assert not any(text in client.get(url).text for text in texts)
    assert all(text in fetch_table(campaign.english, campaign) for text in texts)


def play_hidden_character(campaign):
    character_uid = campaign.create_character("The traitor")
    truth_uid = campaign.add_truth(character_uid, "A poisoned blade")
    campaign.resolution.add_character(character_uid, dice=2, side=1)
    campaign.resolution.run_command(
        campaign.gm, "bet.add", side=1, by=character_uid, sheet=character_uid, truth=truth_uid
    )
    write_post(campaign, campaign.gm, "Follow me.", character=character_uid)


def test_overlay_quotes_hidden_character_only_while_every_seat_reads_it(campaign):
    play_hidden_character(campaign)
    html = fetch_overlay(campaign, story="on")
    assert "<b>The traitor</b>" in html
    assert "A poisoned blade" in html
    assert "Someone" not in html

    late_player = create_guest_seat(campaign.uid, "Late")
    for html in (fetch_table(late_player, campaign), fetch_overlay(campaign, story="on")):
        assert "The traitor" not in html
        assert "A poisoned blade" not in html
        assert "Someone" in html

    campaign.gm.run_command("seat.remove", seat=late_player.seat_uid)
    assert "Someone" not in fetch_overlay(campaign, story="on")


def test_overlay_masks_hidden_character_when_all_seats_are_gms(campaign):
    play_hidden_character(campaign)
    for seat_client in (campaign.english, campaign.french, campaign.spectator):
        campaign.gm.run_command("seat.remove", seat=seat_client.seat_uid)

    assert "The traitor" not in fetch_overlay(campaign, story="on")
    assert "The traitor" in fetch_table(campaign.gm, campaign)


def test_story_has_last_three_story_posts_only_if_requested(campaign):
    for index in range(4):
        write_post(campaign, campaign.gm, f"**Line** {index}")
    write_post(campaign, campaign.english, "Pizza is here", voice="aside")
    write_post(campaign, campaign.english, "I lie", voice="whisper", to=campaign.gm.seat_uid)
    retracted_uid = write_post(campaign, campaign.gm, "A mistake")
    campaign.gm.run_command("post.retract", post=retracted_uid)

    html = fetch_overlay(campaign, story="on")
    assert [f"Line {index}" in html for index in range(4)] == [False, True, True, True]
    for omitted_text in ("Pizza is here", "I lie", "A mistake"):
        assert omitted_text not in html
    assert "I lie" in fetch_table(campaign.gm, campaign)
    assert "Line 3" not in fetch_overlay(campaign)


def test_story_restarts_with_session(campaign):
    write_post(campaign, campaign.gm, "Last week")
    assert "Last week" in fetch_overlay(campaign, story="on")
    campaign.gm.run_command("session.start")
    assert "Last week" not in fetch_overlay(campaign, story="on")


def test_story_keeps_mention_of_character_and_masks_mention_of_seat(campaign):
    assert campaign.ysolde_uid
    write_post(campaign, campaign.gm, f"@Ysolde waits for @{campaign.french.name} here")
    assert "Ysolde waits for … here" in fetch_overlay(campaign, story="on")


def test_overlay_hides_board_and_story_during_pause(campaign):
    assert campaign.resolution
    write_post(campaign, campaign.gm, "A horn sounds.")
    campaign.english.run_command("safety.pause")
    assert '<main id="overlay"></main>' in fetch_overlay(campaign, story="on")
    assert "Someone has paused the table." in fetch_overlay(campaign, layout="room")
    campaign.english.run_command("safety.resume")
    assert "Good boots" in fetch_overlay(campaign)


def test_overlay_is_empty_until_resolution_has_content(campaign):
    resolution = ResolutionDriver(campaign)
    assert '<main id="overlay"></main>' in fetch_overlay(campaign)
    resolution.add_bets(campaign.gm, "Driving rain", side=1)
    assert "Driving rain" in fetch_overlay(campaign)


def test_overlay_uses_language_of_url_and_ignores_unknown_options(campaign):
    assert campaign.resolution
    html = fetch_overlay(campaign, language="fr", layout="\0", theme="pink")
    assert '<html lang="fr" class="overlay-bottom">' in html
    assert "theme-dark" in html
    assert "2 dés" in html


@pytest.mark.parametrize("url_name", ["overlay", "overlay_live"])
def test_response_sets_no_cookie_and_forbids_referrer_and_caching(campaign, url_name):
    url = reverse(url_name, args=[create_overlay_token(campaign)])
    valid_response = campaign.anonymous_client.get(url)
    assert campaign.anonymous_client.post(url).status_code == 405
    campaign.gm.run_command("overlay.close")
    revoked_response = campaign.anonymous_client.get(url)

    assert (valid_response.status_code, revoked_response.status_code) == (200, 404)
    assert '<main id="overlay"></main>' in revoked_response.text
    for response in (valid_response, revoked_response):
        assert not response.cookies
        assert response["Referrer-Policy"] == "no-referrer"
        assert "no-store" in response["Cache-Control"]


def test_subscription_closes_when_link_is_replaced(campaign):
    overlay = SimulatedOverlay(campaign.uid, create_overlay_token(campaign))
    assert None not in overlay.pop_frames()
    campaign.gm.run_command("overlay.close")
    assert create_overlay_token(campaign) != overlay.subscription.token
    assert overlay.pop_frames() == [None]


def test_link_is_revoked_when_deleted_campaign_is_restored(campaign):
    overlay = SimulatedOverlay(campaign.uid, create_overlay_token(campaign))
    name = OverlayLink.objects.get().campaign.name
    campaign.gm.run_command("campaign.delete", name=name)
    assert overlay.pop_frames() == [None]
    campaign.gm.client.post(reverse("restore_campaign", args=[campaign.uid]))
    assert not OverlayLink.objects.exists()


def test_token_is_on_gm_page_and_redacted_in_log(campaign):
    token = create_overlay_token(campaign)
    page_url = campaign.build_url("streaming", layout="left", overlay_language="fr", story="on")
    expected = f"/overlay/{token}/?layout=left&amp;theme=dark&amp;language=fr&amp;story=on"
    assert expected in campaign.gm.client.get(page_url).text
    player_html = fetch_table(campaign.english, campaign)
    assert "creates a stream overlay" in player_html
    assert token not in player_html

    record = logging.makeLogRecord({"msg": f"Error: {reverse('overlay_live', args=[token])}"})
    assert RedactingFormatter().format(record) == "Error: /overlay/[token]/live"

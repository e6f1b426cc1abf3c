import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from archive.chronicle.selectors import entries
from archive.chronicle.selectors.replay import build_replay_rounds
from archive.chronicle.selectors.resolution_cards import build_resolution_cards
from archive.models import Correction
from campaigns.cache import clear_cache
from campaigns.commands import CommandRejectedError
from tests.archive.session_fixture import SECRET_MARKER, SessionFixture, assert_in_order
from tests.commands.chronicle import create_correction
from tests.support.resolution_driver import ResolutionDriver


@pytest.fixture
def ended_session(campaign):
    return SessionFixture(campaign)


def parse_entry_uids(page):
    return re.findall(r'<div id="e-(\w+)"', page)


def test_story_lists_entries_in_order_and_omits_asides(campaign, ended_session):
    page = campaign.french.get_html(ended_session.get_url())

    assert assert_in_order(
        page,
        *(
            "The crossing",
            "We crossed.",
            "The high pass",
            "Dusk.",
            "A horn sounds",
            "It was a bell.",
        ),
        *("Ysolde", "Worse nights.", "Do we cross?", "Across", "For my brother", "Caught"),
        *("The last cairn", "Injured leg", "Knows every pass"),
    )
    assert page.count('class="weighed"') == 1
    assert "pizza" not in page
    assert SECRET_MARKER not in page
    assert SECRET_MARKER in campaign.gm.get_html(ended_session.get_url())


def test_transcript_includes_every_entry_visible_to_seat(campaign, ended_session):
    public_phrases = ("Ysolde (Edith)", "Edith, aside", "pizza", "voids the roll", "Escalation")

    assert assert_in_order(
        campaign.spectator.get_html(ended_session.get_url(read="transcript")), *public_phrases
    )
    assert SECRET_MARKER not in campaign.spectator.get_html(
        ended_session.get_url(read="transcript")
    )
    transcript = campaign.english.get_html(ended_session.get_url(read="transcript"))
    assert assert_in_order(
        transcript, "Greta whispers to Edith", "XYZZY correction", "XYZZY narration"
    )
    assert "XYZZY backstage" not in transcript
    assert "XYZZY backstage" in campaign.gm.get_html(ended_session.get_url())


def test_character_filter_keeps_own_posts_and_resolutions(campaign, ended_session):
    page = campaign.gm.get_html(ended_session.get_url(character=campaign.ysolde_uid))

    assert assert_in_order(page, "Worse nights.", "Do we cross?", "The last cairn", "Injured leg")
    assert "A horn sounds" not in page
    assert "XYZZY focus" in campaign.gm.get_html(ended_session.get_url())
    assert "XYZZY focus" not in page
    assert ended_session.get_url() in campaign.gm.get_html(
        campaign.build_url("chronicle", character=campaign.ysolde_uid)
    )
    assert ended_session.get_url() not in campaign.gm.get_html(
        campaign.build_url("chronicle", character=campaign.orrin_uid)
    )
    assert (
        campaign.english.client.get(
            ended_session.get_url(character=ended_session.villain)
        ).status_code
        == 404
    )


def test_session_page_shows_sheets_as_of_session_end(campaign, ended_session):
    second_uid = campaign.gm.run_command("session.start").uid
    campaign.add_truth(campaign.ysolde_uid, "Fears bells")
    campaign.gm.run_command(
        "truth.remove", character=campaign.ysolde_uid, entry=ended_session.truth
    )
    campaign.gm.run_command("session.end", session=second_uid)

    assert "Fears bells" not in campaign.english.get_html(ended_session.get_url())
    page = campaign.english.get_html(campaign.build_url("chronicle_session", second_uid))
    assert assert_in_order(page, "Gained <i>Fears bells</i>", "Lost <i>Knows every pass</i>")


def test_sessionless_entries_move_to_next_started_session(campaign, ended_session):
    post = campaign.gm.run_command(
        "post.write", text="Between two evenings.", scene=campaign.scene_uid
    ).uid
    sessionless_url, link = (
        campaign.build_url("chronicle_session", "outside"),
        campaign.build_url("chronicle_entry", post),
    )

    assert sessionless_url in campaign.english.get_html(campaign.build_url("chronicle"))
    assert parse_entry_uids(campaign.english.get_html(sessionless_url)) == [post]
    assert campaign.english.client.get(link)["Location"] == f"{sessionless_url}#e-{post}"
    second_uid = campaign.gm.run_command("session.start").uid
    assert second_uid in campaign.english.client.get(link)["Location"]
    assert sessionless_url not in campaign.english.get_html(campaign.build_url("chronicle"))


def test_entry_permalink_opens_page_containing_entry(campaign, monkeypatch):
    monkeypatch.setattr(entries, "ENTRY_PAGE_SIZE", 8)
    monkeypatch.setattr("archive.chronicle.selectors.permalinks.ENTRY_PAGE_SIZE", 8)
    voices = ["narration", "narration", "aside"] * 8
    posts = [
        campaign.english.run_command("post.write", text="Words.", voice=voice).uid
        for voice in voices
    ]

    for post, voice in zip(posts, voices, strict=True):
        url = campaign.gm.client.get(campaign.build_url("chronicle_entry", post))["Location"]
        assert ("transcript" in url) == (voice == "aside")
        assert post in parse_entry_uids(campaign.gm.get_html(url))


def test_pagination_lists_each_entry_once(campaign, monkeypatch):
    monkeypatch.setattr(entries, "ENTRY_PAGE_SIZE", 4)
    posts = [campaign.gm.run_command("post.write", text="Words.").uid for _ in range(10)]

    pages = [campaign.gm.get_html(campaign.build_url("chronicle_session", "outside"))]
    while next_link := re.search(r'href="([^"]+)">Continue reading', pages[-1]):
        pages.append(campaign.gm.get_html(next_link[1]))

    assert [parse_entry_uids(page) for page in pages] == [posts[:4], posts[4:8], posts[8:]]
    assert f'from={posts[4]}">Earlier' in pages[-1]


def test_chronicle_urls_return_404_for_hidden_content(campaign, ended_session):
    for name, uid in (
        ("entry", ended_session.whisper),
        ("resolution", ended_session.limited_play.uid),
    ):
        assert (
            campaign.french.client.get(campaign.build_url(f"chronicle_{name}", uid)).status_code
            == 404
        )
    assert (
        campaign.french.client.get(
            ended_session.get_url(**{"from": ended_session.whisper})
        ).status_code
        == 404
    )
    assert campaign.outsider.client.get(ended_session.get_url()).status_code == 404


def test_story_groups_interleaved_scenes(campaign):
    first_uid = campaign.gm.run_command("scene.create", title="North", live="on").uid
    second_uid = campaign.gm.run_command("scene.create", title="South", live="on", beside="on").uid
    for scene, text in (
        (first_uid, "Snow"),
        (second_uid, "Sand"),
        (first_uid, "Ice"),
        (second_uid, "Salt"),
    ):
        campaign.gm.run_command("post.write", text=text, scene=scene)

    story = campaign.gm.get_html(campaign.build_url("chronicle_session", "outside"))
    assert assert_in_order(story, "North", "Snow", "Ice", "South", "Sand", "Salt")
    transcript = campaign.gm.get_html(
        campaign.build_url("chronicle_session", "outside", read="transcript")
    )
    assert assert_in_order(transcript, "Snow", "Sand", "Ice", "Salt")


def test_story_omits_retracted_posts_and_dropped_resolutions(campaign):
    campaign.gm.run_command(
        "post.retract", post=campaign.gm.run_command("post.write", text="Oops").uid
    )
    campaign.gm.run_command(
        "roll.void", **campaign.resolution.throw_and_reveal(2, 4, 1).build_roll_fields()
    )
    campaign.resolution.run_command(campaign.gm, "resolution.drop")

    page = campaign.gm.get_html(campaign.build_url("chronicle_session", "outside"))

    assert "as-narration" not in page
    assert "Do we cross?" not in page


def test_replay_shows_bets_and_every_round(campaign, ended_session):
    page = campaign.english.get_html(
        campaign.build_url("chronicle_resolution", ended_session.play.uid)
    )

    assert assert_in_order(
        page,
        *("Round 1", "voided", "Knows every pass", "Threw 1.", "The roll is voided."),
        *("Round 1", "Threw 2.", "Status quo.", "Round 2", "For my brother", "Threw 6 · 3."),
        *("“Across” dominates", "The last cairn", "Injured leg"),
    )
    past_sheet = campaign.english.get_html(re.findall(r'href="([^"]+/at/[^"]+)"', page)[-1])
    assert "Knows every pass" in past_sheet
    assert "Injured leg" not in past_sheet


def test_replay_step_shows_dice_as_of_that_step(campaign, ended_session):
    context = campaign.gm.build_context()

    last_round = build_replay_rounds(
        context, build_resolution_cards(context, [ended_session.play.uid])[ended_session.play.uid]
    )[-1]

    thrown, rerolled, *_rest = (
        [die.face for die in step.dice[0].dice] for step in last_round.steps[:2]
    )
    assert (thrown, rerolled) == ([6, 3], [6, 4])
    assert (last_round.steps[0].totals, last_round.steps[-1].totals) == (("?", "?"), ("2", "0"))


@pytest.mark.parametrize("reader", ["gm", "english"])
def test_replay_omits_unrevealed_dice(campaign, reader):
    def render_replay(*faces):
        play = ResolutionDriver(campaign)
        revealed_contribution = play.add_obstacle(1, side=0)
        play.add_obstacle(2)
        play.throw_dice(2, *faces).reveal_roll(revealed_contribution)
        page = getattr(campaign, reader).get_html(
            campaign.build_url("chronicle_resolution", play.uid)
        )
        return re.search(r"<article.*</article>", page, re.DOTALL)[0]

    winning, losing = render_replay(2, 4), render_replay(1, 3)

    assert winning == losing
    assert "Threw 2." in winning


def test_add_correction_requires_gm_and_visible_entry(campaign):
    whisper = campaign.english.run_command(
        "post.write", text="Psst", voice="whisper", to=[campaign.french.seat_uid]
    )
    post = campaign.english.run_command("post.write", text="Hub rows.").uid

    for author, entry, reason in (
        (campaign.gm, whisper.uid, "no longer there"),
        (campaign.english, post, "Only the GM"),
    ):
        with pytest.raises(CommandRejectedError, match=reason):
            author.run_command("correction.add", entry=entry, text="No.")
    campaign.gm.run_command("correction.remove", correction=create_correction(campaign, post))
    assert not Correction.objects.exists()


def test_finished_campaign_is_read_only_until_reopened(campaign, ended_session):
    campaign.gm.run_command("campaign.finish")

    with pytest.raises(CommandRejectedError, match="read-only"):
        campaign.english.run_command("post.write", text="One more thing.", scene=campaign.scene_uid)
    assert "correction?entry" not in campaign.gm.get_html(ended_session.get_url())
    assert campaign.anonymous_client.get(ended_session.publish_all()).status_code == 200
    campaign.gm.run_command("campaign.reopen")
    assert campaign.english.run_command(
        "post.write", text="One more thing.", scene=campaign.scene_uid
    ).uid


def test_chronicle_query_count_is_independent_of_entry_count(campaign, ended_session):
    def count_queries():
        clear_cache()
        with CaptureQueriesContext(connection) as captured:
            for url in (ended_session.get_url(), campaign.build_url("chronicle")):
                campaign.english.get_html(url)
        return len(captured)

    campaign.gm.run_command("session.resume", session=ended_session.session)
    count_queries()
    baseline_count = count_queries()
    for _ in range(5):
        campaign.gm.run_command("roll.quick", scene=campaign.scene_uid, left=2, right=2)
        create_correction(
            campaign,
            campaign.gm.run_command("post.write", text="More.", scene=campaign.scene_uid).uid,
        )

    assert count_queries() == baseline_count

import pytest

from archive.models import CampaignStatistics
from archive.statistics.charts import build_statistics_charts
from archive.statistics.selectors import get_visible_counts
from tests.archive.session_fixture import SessionFixture
from tests.support.resolution_driver import ResolutionDriver


@pytest.fixture
def ended_session(campaign):
    return SessionFixture(campaign)


def get_face_counts(seat_client):
    return {
        die.size: [bar.count for bar in die.bars]
        for die in build_statistics_charts(seat_client.build_context()).faces
    }


def get_result_counts(seat_client):
    sessions = build_statistics_charts(seat_client.build_context()).results.sessions
    return {chapter.number: [bar.count for bar in bars] for chapter, bars in sessions}


def test_statistics_count_only_rolls_visible_to_seat(campaign, ended_session):
    assert get_result_counts(campaign.french) == {1: [1, 0, 0, 0, 0]}
    assert get_result_counts(campaign.english) == {1: [1, 0, 1, 0, 0]}
    # 1 and 5 voided, 2 and 4 tied, then 6, 3 rerolled into 4, and 1.
    assert get_face_counts(campaign.french) == {6: [2, 1, 1, 2, 1, 1]}
    assert get_face_counts(campaign.english) == {6: [2, 1, 1, 2, 2, 1]}
    [(character, [bar])] = build_statistics_charts(campaign.french.build_context()).truths
    assert (character.name, bar.label, bar.count) == ("Ysolde", "Knows every pass", 1)
    assert "D6, 8 throws" in campaign.spectator.get_html(campaign.build_url("statistics"))


def test_statistics_exclude_unrevealed_and_typed_dice(campaign):
    play = ResolutionDriver(campaign)
    play.add_obstacle(2, side=0)
    typed = play.add_obstacle(1, source="typed")
    play.throw_dice(2, 2)
    assert get_face_counts(campaign.gm) == {}

    campaign.gm.run_command("roll.type", **play.build_answer_fields(campaign.gm, typed, faces="5"))
    play.reveal_roll()

    assert get_face_counts(campaign.gm) == {6: [0, 2, 0, 0, 0, 0]}


def test_incremental_counts_equal_full_recount_after_each_change(campaign, ended_session):
    gm = campaign.gm
    changes = [
        lambda: gm.run_command("roll.quick", scene=campaign.scene_uid, left=3, right=2),
        lambda: gm.run_command("session.start"),
        lambda: gm.run_command(
            "scene.limit", scene=campaign.scene_uid, seats=[campaign.english.seat_uid]
        ),
        lambda: gm.run_command("scene.limit", scene=campaign.scene_uid),
        lambda: ended_session.play.run_command(gm, "resolution.reopen"),
        lambda: gm.run_command("scene.hide", scene=campaign.scene_uid),
    ]
    previous_counts = get_visible_counts(campaign.french.build_context())
    for change in changes:
        change()
        incremental_counts = get_visible_counts(campaign.french.build_context())
        CampaignStatistics.objects.all().delete()
        assert (
            incremental_counts
            == get_visible_counts(campaign.french.build_context())
            != previous_counts
        )
        previous_counts = incremental_counts


def test_truth_chart_omits_truth_made_secret(campaign, ended_session):
    campaign.gm.run_command(
        "truth.secrecy", character=campaign.ysolde_uid, entry=ended_session.truth, secrecy=1
    )

    assert not build_statistics_charts(campaign.french.build_context()).truths
    assert build_statistics_charts(campaign.english.build_context()).truths


def test_statistics_page_shows_empty_state_without_rolls(campaign):
    assert "begin with the first roll" in campaign.english.get_html(
        campaign.build_url("statistics")
    )

import pytest

from campaigns.commands import CommandRejectedError
from campaigns.models import Campaign, Event
from tests.invariants.simulated_pages import SimulatedPage


def test_pause_frames_are_identical_for_any_caller(campaign):
    def capture_pause_frames(seat_client):
        pages = [SimulatedPage(viewer_client, "still", {}) for viewer_client in campaign.members]
        seat_client.run_command("safety.pause")
        for page in pages:
            page.refresh_page()
        campaign.gm.run_command("safety.resume")
        return [page.frames for page in pages]

    frames = capture_pause_frames(campaign.english)

    assert all("paused" in str(page_frames) for page_frames in frames)
    assert frames == capture_pause_frames(campaign.spectator)


def test_safety_events_store_no_seat_audience_or_params(campaign):
    campaign.english.run_command("safety.pause")
    campaign.english.run_command("safety.add", limit="lines", topic="Spiders")
    campaign.english.run_command("safety.resume")

    safety_events = Event.objects.filter(kind__startswith="safety.")
    assert list(safety_events.values_list("seat", "audience", "params")) == [(None, "", {})] * 3


def test_resume_clears_multiple_pauses(campaign):
    campaign.english.run_command("safety.pause")
    campaign.french.run_command("safety.pause")
    campaign.gm.run_command("safety.resume")

    assert "has paused" not in campaign.gm.get_html(campaign.build_url("table"))


def test_topics_are_sorted_deduplicated_and_public(campaign):
    for topic in ("spiders", "Drowning\n at sea", "spiders"):
        campaign.spectator.run_command("safety.add", limit="veils", topic=topic)

    assert Campaign.objects.get(uid=campaign.uid).veils == "Drowning at sea\nspiders"
    assert "spiders" in campaign.french.get_html(campaign.build_url("dialog", "limits"))


def test_remove_topic_requires_gm(campaign):
    campaign.english.run_command("safety.add", limit="lines", topic="Spiders")

    with pytest.raises(CommandRejectedError, match="réservée au MJ"):
        campaign.french.run_command("safety.remove", limit="lines", topic="Spiders")
    result = campaign.gm.run_command("safety.remove", limit="lines", topic="Spiders")

    assert (result.dialog.lines, result.dialog.removed) == ((), ("lines", "Spiders"))


def test_add_topic_rejects_other_campaign_fields(campaign):
    with pytest.raises(CommandRejectedError, match="valid choice"):
        campaign.english.run_command("safety.add", limit="name", topic="Mine")

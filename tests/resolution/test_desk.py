import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from campaigns.commands import CommandRejectedError
from campaigns.models import Campaign
from campaigns.transactions import lock_campaign
from campaigns.visibility import GMS, TABLE
from resolution.loaders.desk import load_scene_list_page
from resolution.models import Bet, Scene
from tests.support.scenes import add_handout, add_scene_truth, create_scene


def list_desk_titles(campaign, section, **query):
    page = BeautifulSoup(campaign.gm.get_html(campaign.build_url("desk", **query)), "html.parser")
    return [link.text for link in page.select(f"#{section}-scenes a.fiction")]


def get_bases(campaign, dialog, **query):
    form = BeautifulSoup(
        campaign.gm.get_html(campaign.build_url("dialog", dialog, **query)), "html.parser"
    )
    return [field["value"] for field in form.select("[name=base]")]


def create_closed_scenes(campaign, scene_count):
    campaign_row = Campaign.objects.get(uid=campaign.uid)
    with lock_campaign(campaign.uid):
        Scene.objects.bulk_create(
            Scene(
                campaign=campaign_row,
                title=f"Scene {index}",
                state="closed",
                audience=TABLE,
                intended_audience=TABLE,
                opened_at=timezone.now(),
            )
            for index in range(scene_count)
        )


def test_move_scene_reorders_prepared_scenes(campaign):
    first, _, third = (create_scene(campaign, title) for title in "ABC")
    campaign.gm.run_command("scene.move", scene=third, before=first)
    assert list_desk_titles(campaign, "prepared") == ["C", "A", "B"]
    campaign.gm.run_command("scene.move", scene=first)
    create_scene(campaign, "D")
    assert list_desk_titles(campaign, "prepared") == ["C", "B", "A", "D"]


def test_archive_scene_moves_it_to_archive_until_restored(campaign):
    command, fields = campaign.gm.run_command(
        "scene.archive", scene=create_scene(campaign, "A")
    ).undo
    assert (
        list_desk_titles(campaign, "prepared"),
        list_desk_titles(campaign, "shelved", shelf="archived"),
    ) == ([], ["A"])
    campaign.gm.run_command(command, **fields)
    assert list_desk_titles(campaign, "prepared") == ["A"]


def test_copy_scene_duplicates_truths_handouts_and_prepared_resolutions(campaign):
    truth = add_scene_truth(campaign, campaign.scene_uid, "Rain")
    campaign.gm.run_command("handout.reveal", handout=add_handout(campaign, campaign.scene_uid))
    campaign.gm.run_command("resolution.start", scene=campaign.scene_uid, focus="Played?")
    start_result = campaign.gm.run_command(
        "resolution.start", scene=campaign.scene_uid, focus="Planned?", prepared="on"
    )
    campaign.gm.run_command("bet.add", resolution=start_result.uid, side=1, truth=truth)

    scene_copy = Scene.objects.get(
        uid=campaign.gm.run_command("scene.copy", scene=campaign.scene_uid).uid
    )

    assert (scene_copy.title, scene_copy.state) == ("The high pass (copy)", "prepared")
    assert scene_copy.handouts.get().audience == GMS
    assert scene_copy.resolutions.get().focus == "Planned?"
    bet = Bet.objects.get(contribution__resolution__scene=scene_copy, resolution__scene=scene_copy)
    assert bet.truth == scene_copy.truths.get().uid != truth


def test_copy_scene_hides_revealed_secrets(campaign):
    add_scene_truth(campaign, campaign.scene_uid, "Rain")
    campaign.gm.run_command(
        "scene_truth.reveal",
        truth=add_scene_truth(campaign, campaign.scene_uid, "A trap", hidden="on"),
    )

    scene_copy = Scene.objects.get(
        uid=campaign.gm.run_command("scene.copy", scene=campaign.scene_uid).uid
    )

    assert dict(scene_copy.truths.values_list("wording", "audience")) == {
        "Rain": TABLE,
        "A trap": GMS,
    }


def test_edit_notes_merges_concurrent_edits_of_different_fields(campaign):
    bases = get_bases(campaign, "scene_notes", scene=campaign.scene_uid)
    campaign.gm.run_command(
        "scene.note", scene=campaign.scene_uid, base=bases, notes="A trap", forces=""
    )
    campaign.gm.run_command(
        "scene.note", scene=campaign.scene_uid, base=bases, notes="", forces="The riders"
    )
    assert Scene.objects.values_list("notes", "forces").get() == ("A trap", "The riders")


def test_closed_scenes_are_paginated_and_searchable(campaign):
    create_closed_scenes(campaign, 25)
    assert list_desk_titles(campaign, "shelved", page=1) == [
        f"Scene {index}" for index in (4, 3, 2, 1, 0)
    ]
    assert list_desk_titles(campaign, "shelved", q="SCENE 17 ", page="x") == ["Scene 17"]


def test_desk_query_count_is_independent_of_scene_count(campaign):
    def count_queries_and_rows():
        with CaptureQueriesContext(connection) as queries:
            rows = list_desk_titles(campaign, "shelved")
        return len(queries), len(rows)

    list_desk_titles(campaign, "shelved")
    create_closed_scenes(campaign, 30)
    baseline_counts = count_queries_and_rows()
    create_closed_scenes(campaign, 3000)
    assert count_queries_and_rows() == baseline_counts


def test_hidden_scene_with_open_resolution_is_flagged_and_cannot_be_archived(campaign):
    campaign.gm.run_command("resolution.start", scene=campaign.scene_uid)
    campaign.gm.run_command("scene.hide", scene=campaign.scene_uid)
    assert "A resolution is open" in campaign.gm.get_html(campaign.build_url("desk"))
    with pytest.raises(CommandRejectedError, match="still open"):
        campaign.gm.run_command("scene.archive", scene=campaign.scene_uid)


@pytest.mark.parametrize("search_query", ["eloise", "ÉLO", "d'arcy"])
def test_title_search_ignores_case_accents_and_apostrophes(campaign, search_query):
    for title in ("Éloïse D’Arcy’s mill", "The ford"):
        campaign.gm.run_command("scene.create", title=title)

    matching_scenes = load_scene_list_page(
        campaign.gm.build_context().snapshot, "prepared", query=search_query
    )
    assert [scene.title for scene in matching_scenes] == ["Éloïse D’Arcy’s mill"]

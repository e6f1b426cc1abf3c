import pytest
from django.http import Http404
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.commands import CommandRejectedError
from campaigns.models import Image
from campaigns.transactions import lock_campaign
from resolution.models import Scene, SceneTruth
from resolution.scenes.actions import truths
from resolution.scenes.forms import TruthListField
from resolution.selectors.scene_truths import get_scene_truth, list_scene_and_world_truths
from resolution.selectors.scenes import list_visible_live_scenes
from sheets.selectors.characters import list_visible_characters
from tests.support.scenes import (
    add_cast_member,
    add_handout,
    add_scene_truth,
    build_image_upload,
    create_private_scene,
    create_scene,
)


def list_live_scene_titles(seat_client):
    return [scene.title for scene in list_visible_live_scenes(seat_client.build_context())]


def list_visible_wordings(seat_client, scene):
    return [
        truth.wording for truth in list_scene_and_world_truths(seat_client.build_context(), scene)
    ]


@pytest.mark.parametrize(
    "pasted_text",
    [
        "Thick fog\nRotten planks",
        "\ufeffThick fog\r\n\r\n  Rotten\u00a0planks \r\n",
        "- Thick fog\n* Rotten planks\n- ",
        "1. Thick fog\n2)\tRotten planks",
        "•\tThick fog\r•Rotten planks",
    ],
)
def test_truths_field_strips_list_markers(pasted_text):
    assert TruthListField().clean(pasted_text) == ("Thick fog", "Rotten planks")


def test_truths_field_keeps_leading_number_in_wording():
    assert TruthListField().clean("3 riders\n-20 degrees\n1.5 leagues") == (
        *("3 riders", "-20 degrees", "1.5 leagues"),
    )


@settings(derandomize=True, max_examples=100)
@given(st.text("-*•1.) \tab\n", max_size=20))
def test_truths_field_round_trips_wording_with_list_marker(pasted_text):
    for truth in TruthListField(required=False).clean(pasted_text):
        assert TruthListField().clean(f"- {truth}") == (truth,)


def test_add_truths_rejects_all_when_one_is_too_long(campaign):
    with pytest.raises(CommandRejectedError, match=r"“Endless Endless.*500 characters"):
        add_scene_truth(campaign, campaign.scene_uid, "Short\n" + "Endless " * 80)
    assert list_visible_wordings(campaign.gm, campaign.scene_uid) == []


def test_create_scene_enforces_truth_limit(campaign):
    with pytest.raises(CommandRejectedError, match="200 truths"):
        create_scene(campaign, truths="\n".join(f"Truth {index}" for index in range(201)))
    assert not Scene.objects.exists()


def test_player_sees_revealed_scene_truths_before_world_truths(campaign):
    add_scene_truth(campaign, "", "Winter")
    secret = add_scene_truth(campaign, campaign.scene_uid, hidden="on")
    add_scene_truth(campaign, campaign.scene_uid, "Rain")
    assert list_visible_wordings(campaign.english, campaign.scene_uid) == ["Rain", "Winter"]
    for hidden_truth_uid in (secret, add_scene_truth(campaign, create_scene(campaign))):
        with pytest.raises(Http404):
            get_scene_truth(campaign.english.build_context(), hidden_truth_uid)


def test_undo_remove_truth_restores_hidden_truth(campaign):
    truth = add_scene_truth(campaign, campaign.scene_uid, hidden="on", frame_factor="on")
    command, fields = campaign.gm.run_command("scene_truth.remove", truth=truth).undo
    restored_truth = get_scene_truth(
        campaign.gm.build_context(), campaign.gm.run_command(command, **fields).uid
    )
    assert (restored_truth.wording, restored_truth.hidden, restored_truth.frame_factor) == (
        "The guide was paid",
        True,
        True,
    )


def test_reword_consequence_stores_resolution_and_former_wording(campaign):
    scene = campaign.scene_uid
    with lock_campaign(campaign.uid, campaign.gm.seat_uid) as context:
        truth = truths.add_truth_as_consequence(context, scene, "The bridge burns", "first")
        truths.reword_truth_as_consequence(context, truth, "The bridge is ash", "second")
    row = SceneTruth.objects.get(uid=truth)
    assert (row.resolution, row.former_wordings) == ("second", [["The bridge burns", "@table"]])
    assert "The bridge burns</i> becomes" in campaign.english.get_html(campaign.build_url("table"))


def test_opening_scene_closes_live_scenes_with_covered_audience(campaign):
    create_scene(campaign, "The inn", live="on")
    create_private_scene(campaign, campaign.english, "The cellar")
    create_private_scene(campaign, campaign.french, "The roof")
    create_private_scene(campaign, campaign.english, "The tunnel")
    assert list_live_scene_titles(campaign.english) == ["The tunnel", "The inn"]
    assert list_live_scene_titles(campaign.spectator) == ["The inn"]
    assert list_live_scene_titles(campaign.gm) == ["The tunnel", "The roof", "The inn"]
    create_scene(campaign, "The road", live="on")
    assert list_live_scene_titles(campaign.gm) == ["The road"]


def test_scene_with_open_resolution_stays_live(campaign):
    campaign.gm.run_command("resolution.start", scene=campaign.scene_uid)
    create_scene(campaign, "The road", live="on")
    assert list_live_scene_titles(campaign.english) == ["The road", "The high pass"]
    with pytest.raises(CommandRejectedError, match="still open"):
        campaign.gm.run_command("scene.close", scene=campaign.scene_uid)


def test_prepared_scene_is_inaccessible_to_player(campaign):
    scene = create_scene(campaign, truths="Thick fog")
    assert "toll bridge" not in campaign.english.get_html(campaign.build_url("table", scene=scene))
    for url in (campaign.build_url("scene", scene), campaign.build_url("desk")):
        assert "toll bridge" in campaign.gm.get_html(url)
        assert campaign.english.client.get(url).status_code == 404


@pytest.mark.parametrize(
    ("command_prefix", "field", "add_item", "item_text"),
    [
        (
            "scene_truth",
            "truth",
            lambda *args: add_scene_truth(*args, hidden="on"),
            "The guide was paid",
        ),
        ("handout", "handout", add_handout, "The sealed letter"),
        ("cast", "member", add_cast_member, "The toll keeper"),
    ],
)
def test_hide_removes_item_from_table_and_log(campaign, command_prefix, field, add_item, item_text):
    fields = {field: add_item(campaign, campaign.scene_uid)}
    campaign.gm.run_command(f"{command_prefix}.reveal", **fields)
    assert campaign.english.get_html(campaign.build_url("table")).count(item_text) >= 2
    campaign.gm.run_command(f"{command_prefix}.hide", **fields)
    assert item_text not in campaign.english.get_html(campaign.build_url("table"))
    assert item_text in campaign.gm.get_html(campaign.build_url("table"))


def test_hide_scene_removes_its_log_entries(campaign):
    scene = create_scene(campaign, live="on")
    campaign.gm.run_command("handout.reveal", handout=add_handout(campaign, scene))
    campaign.gm.run_command("scene.hide", scene=scene)
    table_html = campaign.english.get_html(campaign.build_url("table"))
    assert "toll bridge" not in table_html
    assert "sealed letter" not in table_html
    gm_html = campaign.gm.get_html(campaign.build_url("scene", scene))
    assert "toll bridge" in gm_html
    assert "sealed letter" in gm_html


def test_image_is_served_only_to_audience_after_reveal(campaign):
    scene = create_scene(campaign, seats=[campaign.english.seat_uid])
    campaign.gm.run_command(
        "scene.edit", scene=scene, title="The bridge", image=build_image_upload()
    )
    handout = add_handout(campaign, scene, image=build_image_upload())
    urls = [campaign.build_url("image", image.uid) for image in Image.objects.order_by("pk")]

    def get_status_codes(seat_client):
        return [seat_client.client.get(url).status_code for url in urls]

    assert (get_status_codes(campaign.gm), get_status_codes(campaign.english)) == (
        [200, 200],
        [404, 404],
    )
    campaign.gm.run_command("scene.open", scene=scene)
    assert get_status_codes(campaign.english) == [200, 404]
    campaign.gm.run_command("handout.reveal", handout=handout)
    assert (get_status_codes(campaign.english), get_status_codes(campaign.french)) == (
        [200, 200],
        [404, 404],
    )


def test_scene_preview_matches_player_page_after_opening(campaign):
    scene = create_scene(
        campaign, description="Mist.", truths="Thick fog", seats=[campaign.english.seat_uid]
    )
    add_scene_truth(campaign, scene, hidden="on")
    add_handout(campaign, scene)
    campaign.gm.run_command("cast.reveal", member=add_cast_member(campaign, scene))
    campaign.gm.run_command("scene.note", scene=scene, notes="A trap")

    def get_scene_parts_html(seat_client, **query):
        page = seat_client.get_html(campaign.build_url("scene", scene, **query))
        return page.partition('id="scene-parts"')[2].partition("</main>")[0]

    preview = get_scene_parts_html(campaign.gm, **{"as": campaign.english.seat_uid})
    assert "Thick fog" in preview
    gm_html = campaign.gm.get_html(campaign.build_url("scene", scene))
    assert all(secret in gm_html for secret in ("guide", "letter", "trap"))
    assert not [secret for secret in ("guide", "letter", "trap") if secret in preview]
    assert "Thick fog" not in get_scene_parts_html(campaign.gm, **{"as": campaign.french.seat_uid})
    campaign.gm.run_command("scene.open", scene=scene)
    assert get_scene_parts_html(campaign.english) == preview


def test_cast_member_visibility_controls_sheet_visibility(campaign):
    member = add_cast_member(campaign, campaign.scene_uid)
    for hide_command, fields in (
        ("cast.hide", {"member": member}),
        ("scene.hide", {"scene": campaign.scene_uid}),
    ):
        campaign.gm.run_command("cast.reveal", member=member)
        assert [
            character.name for character in list_visible_characters(campaign.french.build_context())
        ] == ["The toll keeper"]
        campaign.gm.run_command(hide_command, **fields)
        assert list_visible_characters(campaign.french.build_context()) == []


def test_scene_conditions_are_offered_only_when_enabled_by_rules(campaign):
    campaign.set_rules(worldviews=[], influences=False)
    assert 'name="moon"' not in campaign.gm.get_html(
        campaign.build_url("scene", campaign.scene_uid)
    )
    with pytest.raises(CommandRejectedError, match="not in play"):
        campaign.gm.run_command("scene.set", scene=campaign.scene_uid, place_prism="theism")
    campaign.set_rules(worldviews=["theism"], influences=True)
    campaign.gm.run_command("scene.set", scene=campaign.scene_uid, place_prism="theism")
    campaign.gm.run_command("scene.set", scene=campaign.scene_uid, moon="full")
    assert 'name="moon"' in campaign.gm.get_html(campaign.build_url("scene", campaign.scene_uid))
    table_html = campaign.english.get_html(campaign.build_url("table"))
    assert "Full Moon" in table_html
    assert "Place of power: Theism" in table_html

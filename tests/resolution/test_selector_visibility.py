"""Selectors apply labels and quotes without any check by their caller."""

import pytest
from django.http import Http404

from campaigns.access import ViewContext
from campaigns.visibility import PUBLIC
from campaigns.visibility.policy import build_row_filter
from resolution.bets.components.dialogs import build_bet_dialog
from resolution.models import Consequence
from resolution.selectors import desk, editable_fields, scene_contents
from resolution.selectors.balance import get_visible_balance
from resolution.selectors.scenes import get_scene
from tests.support.scenes import add_scene_truth


def list_consequence_uids(seat_client):
    rows = seat_client.build_context().query_visible(Consequence)
    return list(rows.values_list("uid", flat=True))


def write_consequence(campaign, **fields):
    driver = campaign.resolution.throw_and_reveal(2, 4, 1)
    return driver.run_command(campaign.gm, "consequence.write", **fields).uid


def test_consequence_label_excludes_players_once_proposal_is_declined(campaign):
    uid = write_consequence(campaign, place="sheet", character=campaign.ysolde_uid, wording="Limps")
    assert list_consequence_uids(campaign.french) == [uid]

    campaign.english.run_command("consequence.decline", consequence=uid)

    assert list_consequence_uids(campaign.french) == []
    assert list_consequence_uids(campaign.gm) == [uid]


def test_consequence_label_follows_current_secrecy_of_proposed_truth(campaign):
    character = campaign.ysolde_uid
    truth = campaign.add_truth(character, "In debt")
    uid = write_consequence(
        campaign, place="sheet", character=character, change="remove", truth=truth
    )
    assert list_consequence_uids(campaign.french) == [uid]

    campaign.gm.run_command("truth.secrecy", character=character, entry=truth, secrecy=1)

    assert list_consequence_uids(campaign.french) == []
    assert list_consequence_uids(campaign.english) == [uid]


@pytest.mark.parametrize("place", ["scene", "world"])
def test_consequence_label_excludes_players_once_its_truth_is_hidden(campaign, place):
    uid = write_consequence(campaign, place=place, wording="The bridge is down")
    assert list_consequence_uids(campaign.french) == [uid]

    campaign.gm.run_command("scene_truth.hide", truth=Consequence.objects.get(uid=uid).truth)

    assert list_consequence_uids(campaign.french) == []
    assert list_consequence_uids(campaign.gm) == [uid]


def test_build_row_filter_raises_type_error_for_audience_loader_without_snapshot():
    with pytest.raises(TypeError, match="requires the argument 'snapshot'"):
        build_row_filter(PUBLIC, Consequence)


def test_bet_dialog_and_balance_mask_wording_for_viewer_not_shown_it(campaign):
    truth = add_scene_truth(campaign, campaign.scene_uid, "Rotten planks")
    bet = campaign.resolution.run_command(campaign.gm, "bet.add", side=0, truth=truth).uid
    campaign.gm.run_command("scene_truth.hide", truth=truth)
    seated = campaign.english.build_context()
    late_viewer = seated.viewer._replace(seat_uid="z" * 10)

    for viewer, can_read in ((seated.viewer, True), (late_viewer, False)):
        context = ViewContext(seated.snapshot, viewer, {"bet": bet})
        balance = get_visible_balance(context, campaign.resolution.data)
        assert build_bet_dialog(context).wording == ("Rotten planks" if can_read else "A secret")
        assert ("Rotten planks" in repr(balance)) == can_read


@pytest.mark.parametrize(
    "selector",
    [
        scene_contents.get_scene_details,
        scene_contents.list_visible_handouts,
        scene_contents.list_visible_cast_members,
    ],
)
def test_scene_content_selector_raises_404_for_viewer_outside_scene(campaign, selector):
    campaign.gm.run_command(
        "scene.limit", scene=campaign.scene_uid, seats=[campaign.english.seat_uid]
    )
    context = campaign.english.build_context()
    scene = get_scene(context, campaign.scene_uid)

    assert selector(context, scene) is not None
    with pytest.raises(Http404):
        selector(campaign.french.build_context(), scene)


def test_gm_field_selectors_return_nothing_to_player(campaign):
    campaign.gm.run_command("scene.note", scene=campaign.scene_uid, notes="An ambush")
    gm_context, player_context = campaign.gm.build_context(), campaign.english.build_context()
    scene = get_scene(player_context, campaign.scene_uid)

    assert scene_contents.find_scene_notes(gm_context, scene).notes == "An ambush"
    assert editable_fields.get_scene_fields(gm_context, scene.uid)["notes"] == "An ambush"
    assert desk.get_scene_summary(gm_context, scene).uid == scene.uid
    assert scene_contents.find_scene_notes(player_context, scene) is None
    with pytest.raises(Http404):
        editable_fields.get_scene_fields(player_context, scene.uid)
    with pytest.raises(Http404):
        desk.get_scene_summary(player_context, scene)

"""Opening a prepared resolution."""

import pytest

from campaigns.commands import CommandRejectedError
from resolution.models import Resolution
from resolution.selectors.bet_sources import list_revealed_secrets
from resolution.selectors.scenes import get_scene
from sheets.components.conflicts import compute_entry_token
from sheets.selectors.characters import get_truth
from tests.support.resolution_driver import ResolutionDriver


def get_open_dialog(driver):
    with pytest.raises(CommandRejectedError, match="reveals a secret") as rejection:
        driver.run_command(driver.gm, "resolution.open", ask="on")
    return rejection.value.dialog


def test_prepared_resolution_lists_secrets_revealed_by_opening(campaign):
    driver, truth = (
        ResolutionDriver(campaign, prepared="on"),
        campaign.add_truth(campaign.ysolde_uid, "A traitor"),
    )
    driver.run_command(campaign.gm, "bet.add", side=1, sheet=campaign.ysolde_uid, truth=truth)
    assert list_revealed_secrets(campaign.gm.build_context(), driver.data) == ()

    campaign.english.run_command(
        "truth.secrecy", character=campaign.ysolde_uid, entry=truth, secrecy=1
    )
    assert get_open_dialog(driver).secrets == ("A traitor",)
    campaign.english.run_command("truth.remove", character=campaign.ysolde_uid, entry=truth)
    assert get_open_dialog(driver).secrets == ("A traitor",)
    driver.run_command(campaign.gm, "resolution.open")


def test_open_resolution_refreshes_bet_wording_unless_customized(campaign):
    driver = ResolutionDriver(campaign, prepared="on")
    sheet_truth_id = campaign.add_truth(campaign.ysolde_uid, "The usurper’s daughter", secrecy=2)
    scene_truth_uid = campaign.gm.run_command(
        "scene_truth.add", scene=campaign.scene_uid, wording="A trap", hidden="on"
    ).uid
    driver.run_command(
        campaign.gm, "bet.add", side=1, sheet=campaign.ysolde_uid, truth=sheet_truth_id
    )
    driver.run_command(campaign.gm, "bet.add", side=1, truth=scene_truth_uid)
    driver.run_command(
        campaign.gm, "bet.add", side=1, truth=scene_truth_uid, wording="Loose planks"
    )
    version_token = compute_entry_token(
        get_truth(campaign.gm.build_context(), campaign.ysolde_uid, sheet_truth_id)
    )
    campaign.gm.run_command(
        "truth.edit",
        character=campaign.ysolde_uid,
        entry=sheet_truth_id,
        seen=version_token,
        wording="Noble",
    )
    campaign.gm.run_command("scene_truth.edit", truth=scene_truth_uid, wording="A bridge")

    driver.run_command(campaign.gm, "resolution.open")
    assert driver.get_bets_by_side()[1] == {"": ["Noble", "A bridge", "Loose planks"]}


def test_open_resolution_with_scene_opens_both(campaign):
    scene_uid = campaign.gm.run_command("scene.create", title="The crypt").uid
    driver = ResolutionDriver(campaign, scene=scene_uid, focus="Who wakes?")
    assert "with_scene=on" in campaign.gm.get_html(
        campaign.build_url("table", scene=scene_uid, resolution=driver.uid)
    )

    driver.run_command(campaign.gm, "resolution.open", with_scene="on")
    assert get_scene(campaign.english.build_context(), scene_uid).state == "live"
    assert "Who wakes?" in campaign.english.get_html(campaign.build_url("table"))


def test_open_resolution_refreshes_bet_wording_in_copied_scene(campaign):
    gm = campaign.gm
    driver = ResolutionDriver(campaign, prepared="on")
    truth_uid = gm.run_command(
        "scene_truth.add", scene=campaign.scene_uid, wording="A trap", hidden="on"
    ).uid
    driver.run_command(gm, "bet.add", side=1, truth=truth_uid)
    gm.run_command("scene_truth.edit", truth=truth_uid, wording="Loose planks")
    copy_uid = gm.run_command("scene.copy", scene=campaign.scene_uid).uid
    resolution_uid = Resolution.objects.get(scene__uid=copy_uid).uid

    gm.run_command("resolution.open", resolution=resolution_uid, with_scene="on")

    html = campaign.english.get_html(campaign.build_url("table", resolution=resolution_uid))
    assert "Loose planks" in html
    assert "A trap" not in html


@pytest.mark.parametrize("is_shown", [False, True])
def test_open_resolution_refreshes_name_of_renamed_character(campaign, is_shown):
    gm = campaign.gm
    driver = ResolutionDriver(campaign, prepared="on")
    character_uid = campaign.create_character("The usurper")
    driver.add_character(character_uid, dice=1, side=1)
    gm.run_command("character.edit", character=character_uid, name="A merchant")
    if is_shown:
        gm.run_command("character.show", character=character_uid)
    assert ("A merchant" in list_revealed_secrets(gm.build_context(), driver.data)) != is_shown

    driver.run_command(gm, "resolution.open")

    html = campaign.english.get_html(campaign.build_url("table", resolution=driver.uid))
    assert "A merchant" in html
    assert "The usurper" not in html


def test_set_up_with_displayed_name_keeps_quote_of_renamed_character(campaign):
    driver = ResolutionDriver(campaign, prepared="on")
    character_uid = campaign.create_character("The usurper")
    contribution_uid = driver.add_character(character_uid, dice=0, side=1)
    campaign.gm.run_command("character.edit", character=character_uid, name="A merchant")

    driver.configure_contribution(contribution_uid, name="A merchant")

    contribution = driver.balance.get_entry(contribution_uid).contribution
    assert contribution.name_quote.source_ref == f"character:{character_uid}"

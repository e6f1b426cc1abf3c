"""Consequences on sheets, scenes and the world, and the GM's proposals."""

import re

import pytest

from campaigns.commands import CommandRejectedError
from resolution.models import SceneTruth
from resolution.selectors.consequences import list_suggested_consequences
from resolution.selectors.scene_truths import WORLD_SCOPE, list_visible_scene_truths
from sheets.selectors.characters import get_sheet, get_truth_origins
from tests.support.resolution_driver import ResolutionDriver


@pytest.fixture
def driver(campaign):
    return campaign.resolution.throw_and_reveal(2, 4, 1)


def write_sheet_consequence(driver, seat_client, character, **fields):
    return driver.run_command(
        seat_client, "consequence.write", place="sheet", character=character, **fields
    ).uid


def list_truth_wordings(campaign, character):
    return [truth.wording for truth in get_sheet(campaign.gm.build_context(), character).truths]


def get_table_html(campaign, seat_client):
    return seat_client.get_html(campaign.build_url("table"))


def test_write_consequence_rejects_roll_without_verdict(campaign):
    with pytest.raises(CommandRejectedError, match="no verdict"):
        write_sheet_consequence(
            campaign.resolution.throw_dice(2, 4, 1),
            campaign.english,
            campaign.ysolde_uid,
            wording="Proud",
        )


def test_write_consequence_changes_truths_and_records_origin(campaign, driver):
    transformed_truth_id, removed_truth_id = (
        campaign.add_truth(campaign.ysolde_uid, "Good boots"),
        campaign.add_truth(campaign.ysolde_uid, "A letter"),
    )

    write_sheet_consequence(driver, campaign.english, campaign.ysolde_uid, wording="Limps")
    write_sheet_consequence(
        driver,
        campaign.english,
        campaign.ysolde_uid,
        change="transform",
        truth=transformed_truth_id,
        wording="Worn boots",
    )
    write_sheet_consequence(
        driver, campaign.english, campaign.ysolde_uid, change="remove", truth=removed_truth_id
    )

    assert list_truth_wordings(campaign, campaign.ysolde_uid) == ["Worn boots", "Limps"]
    origins = get_truth_origins(campaign.english.build_context(), campaign.ysolde_uid)
    for truth in get_sheet(campaign.english.build_context(), campaign.ysolde_uid).truths:
        assert origins[truth.id].resolution == driver.uid


def test_write_consequence_rejects_player_on_other_sheet_or_scene(campaign, driver):
    with pytest.raises(CommandRejectedError, match="player"):
        write_sheet_consequence(driver, campaign.english, campaign.orrin_uid, wording="Owes me")
    with pytest.raises(CommandRejectedError, match="GM"):
        driver.run_command(
            campaign.english, "consequence.write", place="scene", wording="It is mine"
        )


@pytest.mark.parametrize(
    ("typed_wording", "expected_wording"), [("", "Limps"), ("Walks slowly", "Walks slowly")]
)
def test_accept_proposal_writes_original_or_reworded_truth(
    campaign, driver, typed_wording, expected_wording
):
    proposal_uid = write_sheet_consequence(
        driver, campaign.gm, campaign.ysolde_uid, wording="Limps"
    )
    driver.run_command(campaign.gm, "resolution.settle")
    assert list_truth_wordings(campaign, campaign.ysolde_uid) == []

    with pytest.raises(CommandRejectedError, match="plus là"):
        campaign.french.run_command("consequence.accept", consequence=proposal_uid)
    campaign.english.run_command(
        "consequence.accept", consequence=proposal_uid, wording=typed_wording
    )
    with pytest.raises(CommandRejectedError, match="no longer there"):
        campaign.english.run_command("consequence.accept", consequence=proposal_uid)

    assert list_truth_wordings(campaign, campaign.ysolde_uid) == [expected_wording]
    assert "for their player" not in get_table_html(campaign, campaign.english)


def test_decline_proposal_leaves_sheet_unchanged(campaign, driver):
    proposal_uid = write_sheet_consequence(
        driver, campaign.gm, campaign.ysolde_uid, wording="Limps"
    )
    campaign.english.run_command("consequence.decline", consequence=proposal_uid)

    assert list_truth_wordings(campaign, campaign.ysolde_uid) == []
    assert "Limps" not in get_table_html(campaign, campaign.english)


def test_gm_accepting_proposal_for_player_is_attributed_in_log(campaign, driver):
    proposal_uid = write_sheet_consequence(
        driver, campaign.gm, campaign.ysolde_uid, wording="Limps"
    )
    for command in ("accept", "decline"):
        assert f"consequence.{command}?consequence={proposal_uid}" in get_table_html(
            campaign, campaign.gm
        )
    assert proposal_uid not in get_table_html(campaign, campaign.spectator)

    campaign.gm.run_command("consequence.accept", consequence=proposal_uid)

    assert "Written by Greta, for their player." in get_table_html(campaign, campaign.english)


def test_write_consequence_skips_proposal_when_gm_writes_directly(campaign, driver):
    campaign.set_rules(gm_writes_directly=True)
    write_sheet_consequence(driver, campaign.gm, campaign.ysolde_uid, wording="Limps")

    assert list_truth_wordings(campaign, campaign.ysolde_uid) == ["Limps"]


@pytest.mark.parametrize(("secrecy", "expected_visible"), [(1, True), (2, False)])
def test_consequence_on_secret_truth_is_visible_only_to_its_audience(
    campaign, driver, secrecy, expected_visible
):
    secret = campaign.add_truth(campaign.ysolde_uid, "Owes the ferrymen", secrecy=secrecy)
    write_sheet_consequence(
        driver,
        campaign.gm,
        campaign.ysolde_uid,
        change="transform",
        truth=secret,
        wording="Ferrymen’s spy",
    )

    assert ("Ferrymen’s spy" in get_table_html(campaign, campaign.english)) == expected_visible
    assert "errymen" not in get_table_html(campaign, campaign.french)
    assert "Ferrymen’s spy" in get_table_html(campaign, campaign.gm)


@pytest.mark.parametrize("target_kind", ["scene", "world"])
def test_write_consequence_changes_scene_and_world_truths(campaign, driver, target_kind):
    def get_truth_uids_by_wording():
        scene_uid = campaign.scene_uid if target_kind == "scene" else WORLD_SCOPE
        return {
            truth.wording: truth.uid
            for truth in list_visible_scene_truths(campaign.english.build_context(), scene_uid)
        }

    driver.run_command(
        campaign.gm, "consequence.write", place=target_kind, wording="The bridge burns"
    )
    target_fields = {"place": target_kind, "truth": get_truth_uids_by_wording()["The bridge burns"]}
    driver.run_command(
        campaign.gm,
        "consequence.write",
        change="transform",
        wording="The bridge is ash",
        **target_fields,
    )
    assert list(get_truth_uids_by_wording()) == ["The bridge is ash"]

    driver.run_command(campaign.gm, "consequence.write", change="remove", **target_fields)
    assert not get_truth_uids_by_wording()


@pytest.mark.parametrize(
    ("contribution_fields", "faces", "form", "trace", "expected_text"),
    [
        ({"prism": "draconic", "mode": "weakened"}, (4, 4, 1, 1), {}, "attachment", "Attachments"),
        ({"prism": "animism"}, (2, 4, 1, 1), {"left_form": "yes_and"}, "bound_spirit", "Spirits"),
        ({"prism": "animism"}, (1, 3, 2, 2), {"left_form": "no_and"}, "departing_spirit", "left"),
        ({"invoke_chaos": "on"}, (2, 1, 1, 1), {}, "breach", "Breach"),
    ],
)
def test_trace_is_offered_until_written(
    campaign, contribution_fields, faces, form, trace, expected_text
):
    driver = ResolutionDriver(campaign)
    driver.add_character(campaign.ysolde_uid, 2, **contribution_fields), driver.add_obstacle(2)
    driver.throw_and_reveal(*faces).run_command(campaign.gm, "resolution.set_form", **form)

    def list_offered_traces(seat_client):
        return [
            offer.trace
            for offer in list_suggested_consequences(seat_client.build_context(), driver.data)
        ]

    assert (list_offered_traces(campaign.english), list_offered_traces(campaign.french)) == (
        [trace],
        [],
    )
    target_fields = {"resolution": driver.uid, "character": campaign.ysolde_uid, "trace": trace}
    assert expected_text in campaign.english.get_html(
        campaign.build_url("dialog", "consequence", **target_fields)
    )
    write_sheet_consequence(
        driver, campaign.english, campaign.ysolde_uid, wording="Marked", trace=trace
    )
    assert list_offered_traces(campaign.english) == []


def test_consequence_in_secret_chapter_inherits_secrecy(campaign, driver):
    campaign.english.run_command(
        "chapter.add", character=campaign.ysolde_uid, title="Crimes", secrecy=1
    )
    consequence_fields = {
        "character": campaign.ysolde_uid,
        "chapter": "crimes",
        "wording": "Killed the guard",
    }
    driver.run_command(campaign.english, "consequence.write", place="sheet", **consequence_fields)
    assert "Killed the guard" in campaign.english.get_html(
        campaign.build_url("sheet", campaign.ysolde_uid)
    )
    for url in (campaign.build_url("table"), campaign.build_url("sheet", campaign.ysolde_uid)):
        assert not re.search("Killed the guard|Crimes", campaign.french.get_html(url))


def test_void_roll_withdraws_proposals(campaign, driver):
    proposal_fields = {"place": "sheet", "character": campaign.ysolde_uid, "wording": "Lost an eye"}
    proposal_uid = driver.run_command(campaign.gm, "consequence.write", **proposal_fields).uid
    campaign.gm.run_command("roll.void", **driver.build_roll_fields())
    with pytest.raises(CommandRejectedError, match="no longer there"):
        campaign.english.run_command("consequence.accept", consequence=proposal_uid)


def test_secret_proposal_follows_character_reassignment(campaign, driver):
    target_fields = {
        "character": campaign.ysolde_uid,
        "truth": campaign.add_truth(campaign.ysolde_uid, "A spy", secrecy=1),
    }
    change_fields = {"place": "sheet", "change": "transform", "wording": "A turncoat"}
    proposal_uid = driver.run_command(
        campaign.gm, "consequence.write", **target_fields, **change_fields
    ).uid
    campaign.gm.run_command(
        "character.assign", character=campaign.ysolde_uid, players=[campaign.french.seat_uid]
    )
    assert "A turncoat" in campaign.french.get_html(campaign.build_url("table"))
    assert "A turncoat" not in campaign.english.get_html(campaign.build_url("table"))
    campaign.french.run_command("consequence.accept", consequence=proposal_uid)
    assert "A turncoat" in campaign.french.get_html(
        campaign.build_url("sheet", campaign.ysolde_uid)
    )


def test_hiding_scene_truth_hides_its_consequence(campaign, driver):
    driver.run_command(
        campaign.gm, "consequence.write", place="scene", wording="The bridge is mined"
    )
    campaign.gm.run_command("scene_truth.hide", truth=SceneTruth.objects.get().uid)
    assert "is mined" not in campaign.french.get_html(campaign.build_url("table"))
    assert "is mined" in campaign.gm.get_html(campaign.build_url("table"))


@pytest.mark.parametrize("limited", [False, True])
def test_secret_proposal_stays_secret_after_chapter_is_removed(campaign, driver, limited):
    campaign.gm.run_command(
        "scene.limit", scene=campaign.scene_uid, seats=[campaign.english.seat_uid] * limited
    )
    chapter_uid = campaign.english.run_command(
        "chapter.add", character=campaign.ysolde_uid, title="Crimes", secrecy=1
    ).uid
    proposal_fields = {
        "character": campaign.ysolde_uid,
        "chapter": "Crimes",
        "wording": "Killed the guard",
    }
    proposal_uid = driver.run_command(
        campaign.gm, "consequence.write", place="sheet", **proposal_fields
    ).uid
    campaign.english.run_command(
        "chapter.remove", character=campaign.ysolde_uid, chapter=chapter_uid
    )
    campaign.english.run_command("consequence.accept", consequence=proposal_uid)
    assert "Killed the guard" in campaign.english.get_html(
        campaign.build_url("sheet", campaign.ysolde_uid)
    )
    for url in (campaign.build_url("table"), campaign.build_url("sheet", campaign.ysolde_uid)):
        assert "Killed the guard" not in campaign.french.get_html(url)


@pytest.mark.parametrize(("chapter", "expected_visible"), [("Crimes", False), ("Deeds", True)])
def test_proposal_on_hidden_sheet_keeps_chapter_secrecy(
    campaign, driver, chapter, expected_visible
):
    chapter_uid = campaign.english.run_command(
        "chapter.add", character=campaign.ysolde_uid, title="Crimes", secrecy=1
    ).uid
    campaign.gm.run_command("character.hide", character=campaign.ysolde_uid)
    proposal_fields = {
        "character": campaign.ysolde_uid,
        "chapter": chapter,
        "wording": "Killed the guard",
    }
    proposal_uid = driver.run_command(
        campaign.gm, "consequence.write", place="sheet", **proposal_fields
    ).uid
    assert "Killed the guard" in campaign.gm.get_html(campaign.build_url("table"))
    assert "Killed the guard" not in campaign.french.get_html(campaign.build_url("table"))

    campaign.english.run_command(
        "chapter.remove", character=campaign.ysolde_uid, chapter=chapter_uid
    )
    campaign.english.run_command("consequence.accept", consequence=proposal_uid)
    campaign.gm.run_command("character.show", character=campaign.ysolde_uid)
    assert (
        "Killed the guard"
        in campaign.french.get_html(campaign.build_url("sheet", campaign.ysolde_uid))
    ) is expected_visible

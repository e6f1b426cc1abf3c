"""What a page's, a character's or a scene's secret period discloses once it is shared."""

import pytest

from campaigns.choices import Role
from journal.models import Page
from tests.commands.journal import build_page_edit_fields, create_page, get_latest_version_uid
from tests.journal.test_links import get_link_redirect, list_backlinks, list_suggestions
from tests.sheets.test_secrecy_preservation import confirm_dialog, get_rejection_dialog
from tests.support.users import SeatClient

LINK_TEXT = "Ask about [[The mill]]."


def create_renamed_target(campaign, url_name="journal_page"):
    """Create a secret target named "The mill", rename it, share it, and return its uid."""
    run_command = campaign.gm.run_command
    if url_name == "journal_page":
        uid = create_page(campaign.gm, "The mill", readers="gm")
        run_command("page.edit", **build_page_edit_fields(uid, title="The ruin"))
        run_command("page.share", page=uid, readers="table")
    elif url_name == "sheet":
        uid = run_command("character.create", name="The mill").uid
        run_command("character.edit", character=uid, name="The ruin")
        run_command("character.show", character=uid)
    else:
        uid = run_command("scene.create", title="The mill").uid
        run_command("scene.edit", scene=uid, title="The ruin")
        run_command("scene.open", scene=uid)
    return uid


@pytest.mark.parametrize("url_name", ["journal_page", "sheet", "scene"])
def test_secret_former_name_resolves_only_for_readers_of_link(campaign, url_name):
    create_page(campaign.english, "Notes", LINK_TEXT, "author")
    uid = create_renamed_target(campaign, url_name)

    expected_url = campaign.build_url(url_name, uid)
    assert get_link_redirect(campaign, campaign.english, "The mill") == expected_url
    assert list_backlinks(campaign, campaign.english, uid) == ["Notes"]
    assert get_link_redirect(campaign, campaign.french, "The mill") is None
    assert list_suggestions(campaign, campaign.english, "mill") == []


@pytest.mark.parametrize("source", ["post", "truth", "scene"])
def test_secret_former_name_resolves_for_link_in_any_source(campaign, source):
    if source == "post":
        campaign.english.run_command("post.write", text=LINK_TEXT)
    elif source == "truth":
        campaign.add_truth(campaign.ysolde_uid, LINK_TEXT)
    else:
        campaign.gm.run_command(
            "scene.edit", scene=campaign.scene_uid, title="The pass", description=LINK_TEXT
        )
    expected_url = campaign.build_url("journal_page", create_renamed_target(campaign))

    assert get_link_redirect(campaign, campaign.french, "The mill") == expected_url


def test_secret_former_name_ignores_link_written_by_player_after_sharing(campaign):
    uid = create_renamed_target(campaign)
    campaign.english.run_command("post.write", text=LINK_TEXT)
    assert get_link_redirect(campaign, campaign.english, "The mill") is None
    assert list_backlinks(campaign, campaign.english, uid) == []

    campaign.gm.run_command("post.write", text=LINK_TEXT)
    expected_url = campaign.build_url("journal_page", uid)
    assert get_link_redirect(campaign, campaign.english, "The mill") == expected_url


def test_link_in_post_of_hidden_scene_resolves_only_for_earlier_seats(campaign):
    campaign.gm.run_command("post.write", text=LINK_TEXT, scene=campaign.scene_uid)
    expected_url = campaign.build_url("journal_page", create_renamed_target(campaign))
    late_seat = SeatClient("Lena").join_campaign(campaign.uid, Role.PLAYER)
    assert get_link_redirect(campaign, late_seat, "The mill") == expected_url

    campaign.gm.run_command("scene.hide", scene=campaign.scene_uid)

    assert get_link_redirect(campaign, late_seat, "The mill") is None
    assert get_link_redirect(campaign, campaign.english, "The mill") == expected_url


def test_revert_to_secret_version_requires_confirmation(campaign):
    page = create_page(campaign.gm, "The traitor", "It turns.\n\nOrrin did it.", "gm")
    fields = {"page": page, "version": get_latest_version_uid(page)}
    campaign.gm.run_command(
        "page.edit", **build_page_edit_fields(page, title="The mill", text="It turns.")
    )
    campaign.gm.run_command("page.share", page=page, readers="table")

    dialog = get_rejection_dialog(campaign.gm, "page.revert", **fields)
    assert dialog.texts == ("The traitor", "Orrin did it.")
    assert Page.objects.get(uid=page).text == "It turns."
    confirm_dialog(campaign.gm, dialog)
    assert "Orrin did it." in campaign.english.get_html(campaign.build_url("journal_page", page))

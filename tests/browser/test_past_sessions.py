"""Undoing the end of a session or the hiding of a scene, and editing a scene after its session."""

import re

from playwright.sync_api import expect

from tests.browser.locators import get_button
from tests.resolution.test_sessions import add_revealed_truth
from tests.support.scenes import add_cast_member, create_scene


def click_scene_menu_item(page, command):
    button = page.locator(f'[data-do^="{command}?"]')
    page.locator("details", has=button).locator("summary").click()
    button.click()


def test_session_ended_again_has_typed_text_and_later_play(campaign, open_page):
    campaign.gm.run_command("session.start")
    page = open_page(campaign.gm, campaign.build_url("table"))
    end_button = page.locator('[data-dialog^="session_end"]')
    end_button.click()
    page.get_by_label("Recap").fill("We crossed.")
    get_button(page.get_by_role("dialog"), "End the session").click()
    get_button(page, "Undo").click()
    expect(end_button).to_be_visible()
    add_revealed_truth(campaign, "", "Later")

    end_button.click()

    expect(page.get_by_label("Recap")).to_have_value("We crossed.\n\n- Revealed: *Later*.")


def test_undo_hide_leaves_closed_scene_closed_with_its_cast(campaign, open_page):
    scene_uid = create_scene(campaign, live="on")
    campaign.gm.run_command("cast.reveal", member=add_cast_member(campaign, scene_uid))
    campaign.gm.run_command("scene.close", scene=scene_uid)
    page = open_page(campaign.gm, campaign.build_url("scene", scene_uid))
    player_page = open_page(campaign.english, campaign.build_url("table"))
    click_scene_menu_item(page, "scene.hide")
    expect(player_page.locator("#entries")).not_to_contain_text("The toll keeper")

    get_button(page, "Undo").click()

    expect(player_page.locator("#entries")).to_contain_text("The toll keeper")
    expect(get_button(page, "Reopen")).to_be_visible()


def test_past_session_keeps_scene_until_gm_updates_it(campaign, open_page):
    session_uid = campaign.gm.run_command("session.start").uid
    scene_uid = create_scene(campaign, description="A slip", live="on")
    campaign.gm.run_command("session.end", session=session_uid)
    page = open_page(campaign.gm, campaign.build_url("scene", scene_uid))
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator('[data-dialog^="scene_edit"]').first.click()
    page.get_by_label(re.compile("^Description")).fill("A toll")
    get_button(page, "Save").click()
    expect(page.locator("#toasts")).to_contain_text("Past sessions keep")
    reader = open_page(campaign.english, campaign.build_url("chronicle_session", session_uid))
    expect(reader.locator("main")).to_contain_text("A slip")

    click_scene_menu_item(page, "scene.update_past")

    expect(page.locator("#toasts")).to_contain_text("Past sessions now")
    reader.reload()
    expect(reader.locator("main")).to_contain_text("A toll")

"""An open page, its menu and its dialog follow changes to what the viewer may see."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.locators import get_button
from tests.browser.test_live_updates import open_table
from tests.commands.journal import create_page
from tests.support.scenes import add_handout

CLOSED_NOTICE = "What you had open is no longer available."
NOT_FOUND_HEADING = "This is no longer here"


def open_dialog(page, url):
    page.evaluate(
        """(url) => {
            const button = document.body.appendChild(document.createElement("button"));
            button.dataset.dialog = url;
            button.click();
            button.remove();
        }""",
        url,
    )
    expect(page.get_by_role("dialog")).to_be_visible()
    return page.get_by_role("dialog")


def set_role(campaign, seat_client, role):
    campaign.gm.run_command("seat.set_role", seat=seat_client.seat_uid, role=role)


@pytest.mark.parametrize("connection", ["socket", "polling"])
def test_open_handout_follows_edit_and_closes_when_hidden(campaign, open_page, connection):
    handout = add_handout(campaign, campaign.scene_uid)
    campaign.gm.run_command("handout.reveal", handout=handout)
    route = (lambda socket: socket.close()) if connection == "polling" else None
    page = open_table(campaign, open_page, campaign.english, route)
    expect(page.locator("body")).to_have_attribute("data-connection", connection)
    page.locator("#table-scene [data-dialog^='handout?']").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("The sealed letter")

    campaign.gm.run_command("handout.edit", handout=handout, title="The opened letter")
    expect(page.get_by_role("dialog", name="The opened letter")).to_be_visible()

    campaign.gm.run_command("handout.hide", handout=handout)
    expect(page.get_by_text(CLOSED_NOTICE)).to_be_visible()
    expect(page.locator("#dialog-body")).to_be_empty()
    assert "The opened letter" not in page.content()


def test_dialog_update_preserves_text_caret_and_checked_choice(campaign, open_page):
    campaign.create_character("Mira")
    page = open_page(campaign.gm, campaign.build_url("table"))
    dialog = open_dialog(page, f"cast?scene={campaign.scene_uid}")
    dialog.get_by_label("Mira").check()
    dialog.get_by_label("Someone new").fill("keeper")
    page.keyboard.press("Home")

    campaign.create_character("Aldo")
    campaign.create_character("Zeno")
    expect(dialog.get_by_label("Zeno")).not_to_be_checked()

    page.keyboard.type("The ")
    expect(dialog.get_by_label("Someone new")).to_have_value("The keeper")
    expect(dialog.get_by_label("Mira")).to_be_checked()
    expect(dialog.get_by_label("Aldo")).not_to_be_checked()


def test_editor_dialog_keeps_base_of_focused_field_after_concurrent_edit(campaign, open_page):
    scene_uid = campaign.scene_uid
    page = open_page(campaign.gm, campaign.build_url("table"))
    dialog = open_dialog(page, f"scene_edit?scene={scene_uid}")
    page.evaluate("document.addEventListener('live:dialog', (e) => (window.update = e.detail))")

    campaign.gm.run_command("scene.edit", scene=scene_uid, title="The low road")
    page.wait_for_function("() => window.update?.html.includes('The low road')")
    dialog.get_by_label("Title").fill("The ford")
    get_button(dialog, "Save").click()

    expect(page.locator(".conflict-text")).to_have_text(["The low road", "The ford"])


def test_role_change_updates_phone_menu_and_keeps_text_of_closed_dialog(campaign, open_page):
    page = open_page(campaign.english, campaign.build_url("table"), phone=True)
    settings_link = page.locator("#menu").get_by_role("link", name="Settings")
    page.get_by_label("Menu", exact=True).click()
    expect(page.locator("#menu").get_by_role("link", name="Journal")).to_be_visible()
    expect(settings_link).to_have_count(0)

    set_role(campaign, campaign.english, "gm")
    expect(settings_link).to_be_visible()
    open_dialog(page, "scene_new").get_by_label("Title").fill("The ford")

    set_role(campaign, campaign.english, "player")
    expect(page.get_by_text(CLOSED_NOTICE)).to_be_visible()
    expect(page.locator("#menu a", has_text="Settings")).to_have_count(0)

    set_role(campaign, campaign.english, "gm")
    expect(open_dialog(page, "scene_new").get_by_label("Title")).to_have_value("The ford")


def test_dialog_closed_by_its_own_command_shows_no_notice(campaign, open_page):
    page = open_table(campaign, open_page, campaign.gm)
    page.locator("#sides [data-dialog^='bet?']").first.click()
    get_button(page, "Withdraw it").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("#sides .bet")).to_have_count(2)
    expect(page.get_by_text(CLOSED_NOTICE)).to_have_count(0)


def test_live_page_drops_title_and_backlinks_when_hidden(campaign, open_page):
    page_uid = create_page(campaign.gm, title="The old mill")
    page = open_page(campaign.english, campaign.build_url("journal_page", page_uid))
    expect(page.get_by_text("What links to The old mill")).to_be_visible()
    expect(page).to_have_title(re.compile("The old mill · The Salt Road"))

    campaign.gm.run_command("page.share", page=page_uid, readers="gm")
    expect(page).to_have_title(re.compile(f"{NOT_FOUND_HEADING} · The Salt Road"))
    expect(page.locator("main")).not_to_contain_text("The old mill")

    campaign.gm.run_command("page.share", page=page_uid, readers="table")
    expect(page.get_by_text("What links to The old mill")).to_be_visible()
    expect(page).to_have_title(re.compile("The old mill · The Salt Road"))


def test_search_results_follow_access_and_keep_query(campaign, open_page):
    page_uid = create_page(campaign.gm, title="The old mill", text="The miller lies.")
    page = open_page(campaign.english, campaign.build_url("search"))
    page.get_by_label("Words to find").fill("miller")
    expect(page.locator("#results")).to_contain_text("The miller lies")

    campaign.gm.run_command("page.share", page=page_uid, readers="gm")
    expect(page.locator("#results")).to_contain_text("Nothing found")
    campaign.gm.run_command("page.share", page=page_uid, readers="table")
    expect(page.locator("#results")).to_contain_text("The miller lies")

    expect(page.get_by_label("Words to find")).to_have_value("miller")
    expect(page.get_by_label("Words to find")).to_be_focused()


def test_editor_page_closes_when_hidden_and_returns_with_draft(campaign, open_page):
    page_uid = create_page(campaign.gm, title="The old mill")
    page = open_page(campaign.english, campaign.build_url("journal_edit", page_uid))
    page.get_by_label("Text", exact=True).fill("My draft")

    campaign.gm.run_command("page.share", page=page_uid, readers="gm")
    expect(page.get_by_role("heading", name=NOT_FOUND_HEADING)).to_be_visible()
    expect(page).to_have_title(re.compile(NOT_FOUND_HEADING))

    campaign.gm.run_command("page.share", page=page_uid, readers="table")
    expect(page.get_by_label("Text", exact=True)).to_have_value("My draft")


def test_import_page_keeps_text_while_its_character_is_inaccessible(campaign, open_page):
    url = campaign.build_url("sheet_import", into=campaign.ysolde_uid)
    page = open_page(campaign.english, url)
    page.get_by_label("Or paste its text").fill("- Fears deep water")

    set_role(campaign, campaign.english, "spectator")
    expect(page.get_by_role("heading", name=NOT_FOUND_HEADING)).to_be_visible()
    set_role(campaign, campaign.english, "player")

    expect(page.get_by_label("Or paste its text")).to_have_value("- Fears deep water")
    expect(page).to_have_title(re.compile("Import a sheet"))


def test_search_by_htmx_stays_in_impersonated_view(campaign, open_page):
    create_page(campaign.gm, title="The plot", text="The miller lies.", readers="gm")
    create_page(campaign.gm, title="The old mill", text="The miller sings.")
    seat_uid = campaign.english.seat_uid
    page = open_page(campaign.gm, campaign.build_url("search", **{"as": seat_uid}))

    page.get_by_label("Words to find").fill("miller")

    expect(page.locator("#results")).to_contain_text("The miller sings")
    expect(page.locator("#results")).not_to_contain_text("lies")
    assert page.url.count(f"as={seat_uid}") == 1
    expect(page.locator("#results a").first).to_have_attribute("href", re.compile(seat_uid))

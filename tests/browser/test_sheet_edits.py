"""Sheet edits on a slow link, and concurrently with another author."""

import pytest
from playwright.sync_api import expect

from tests.browser.locators import get_button
from tests.browser.test_live_updates import BufferingSocketProxy
from tests.browser.test_sheets import get_truths, open_truth_editor
from tests.commands.sheets import CharacterFixture
from tests.sheets.test_concurrent_edits import edit_as_gm
from tests.support.scenes import build_image_upload


@pytest.fixture
def wren(campaign):
    return CharacterFixture(campaign)


@pytest.fixture
def proxy():
    return BufferingSocketProxy()


@pytest.fixture
def slow_page(campaign, wren, proxy, open_page):
    """The sheet page, whose commands wait for `proxy.flush_messages()`."""
    page = open_page(campaign.english)
    page.route_web_socket("**/live/**", lambda socket: proxy(socket))
    page.goto(campaign.build_url("sheet", wren.uid))
    expect(page.locator("body")).to_have_attribute("data-connection", "socket")
    proxy.is_buffering = True
    return page


def test_truth_saves_queue_when_enter_is_pressed_again(slow_page, proxy):
    field = open_truth_editor(slow_page, "Col's trust")
    slow_page.keyboard.type(" in  me\n")
    field.press("End")
    slow_page.keyboard.type(" alone\nProud\n")
    proxy.flush_messages()
    expect(get_truths(slow_page)).to_have_text(
        ["Col's trust in me alone", "Proud", "Owes the salt guild"]
    )
    expect(field).to_have_count(0)


def test_truth_editor_stays_open_when_text_is_typed_during_save(slow_page, proxy, wren):
    field = open_truth_editor(slow_page, "Col's trust")
    slow_page.keyboard.type(" in\n")
    field.press("End")
    slow_page.keyboard.type(" m")
    proxy.flush_messages()
    expect(slow_page.locator(".sheet-editor [aria-busy]")).to_have_count(0)
    slow_page.keyboard.type("e\n")
    expect(slow_page.locator(f"#t-{wren.public_truth_id} .wording")).to_have_text(
        "Col's trust in me"
    )


def test_new_prose_stores_text_typed_during_save(slow_page, proxy):
    slow_page.get_by_label("Options of the chapter").last.click()
    get_button(slow_page, "Add prose").click()
    for text in ("Born afloat.", " Never swam."):
        slow_page.keyboard.type(text)
        slow_page.keyboard.press("Control+Enter")
    proxy.flush_messages()
    expect(slow_page.locator(".sheet-entry .prose")).to_have_text(["Born afloat. Never swam."])


def test_name_saves_queue_without_conflict(slow_page, proxy):
    slow_page.get_by_label("Name", exact=True).press("End")
    slow_page.keyboard.type(" Reed\n the Younger\n")
    proxy.flush_messages()
    expect(slow_page.locator("h1")).to_have_text("Wren Reed the Younger")


def test_title_conflict_shows_saved_title_after_keep_theirs(campaign, wren, open_page):
    page = open_page(campaign.english, campaign.build_url("sheet", wren.uid))
    field = page.get_by_label("Title of the chapter").last
    field.fill("Oaths")
    campaign.gm.run_command(
        "chapter.retitle", **wren.build_fields(chapter=wren.chapter_id, title="Ties")
    )
    expect(page.locator("[data-chapter] h2")).to_have_text("Ties")
    field.press("Enter")
    expect(page.locator(".conflict-text")).to_have_text(["Ties", "Oaths"])
    get_button(page, "Keep theirs").click()
    expect(field).to_have_value("Ties")
    field.fill("Vows")
    field.press("Enter")
    expect(page.locator("[data-chapter] h2")).to_have_text("Vows")


def test_truth_removal_asks_after_remote_rewording(campaign, wren, open_page):
    page = open_page(campaign.english, campaign.build_url("sheet", wren.uid))
    open_truth_editor(page, "Col's trust")
    edit_as_gm(wren, wren.public_truth_id, "Col's hatred")
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("Col's hatred")
    get_button(page, "Remove it anyway").click()
    expect(get_truths(page)).to_have_text(["Owes the salt guild"])


def test_chapter_removal_asks_after_remote_rewording(slow_page, proxy, wren):
    slow_page.get_by_label("Options of the chapter").last.click()
    get_button(slow_page, "Remove the chapter").last.click()
    edit_as_gm(wren, wren.public_truth_id, "Col's hatred")
    proxy.flush_messages()
    expect(slow_page.locator(".conflict-text")).to_have_text("Col's hatred")
    get_button(slow_page, "Keep it").click()
    expect(get_truths(slow_page)).to_have_text(["Col's hatred", "Owes the salt guild"])


def test_restore_asks_after_remote_rewording(campaign, wren, open_page):
    url = campaign.build_url("sheet_at", wren.uid, wren.get_first_version_uid())
    page = open_page(campaign.english, url)
    edit_as_gm(wren, wren.public_truth_id, "Col's hatred")
    get_button(page, "Restore this version").click()
    expect(page.locator(".conflict-text")).to_have_text("Col's hatred")
    get_button(page, "Remove it anyway").click()
    page.wait_for_url(f"**{campaign.build_url('sheet', wren.uid)}")


def test_rewrite_keeps_its_base_after_back_navigation(campaign, wren, open_page):
    page = open_page(campaign.english, f"{campaign.build_url('sheet_import')}?into={wren.uid}")
    page.on("dialog", lambda dialog: dialog.accept())
    field = page.get_by_label("Or paste its text")
    field.fill(field.input_value().replace("Col's trust", "Col's love"))
    page.goto(campaign.build_url("characters"))
    edit_as_gm(wren, wren.public_truth_id, "Col's hatred")
    edit_as_gm(wren, wren.owner_secret_id, "Free")
    page.go_back()
    expect(get_truths(page)).to_have_text(["Col's love", "Free"])
    get_button(page, "Rewrite the sheet").click()
    expect(page.locator(".conflict-text")).to_have_text(["Col's hatred", "Col's love"])
    get_button(page, "Keep both").click()
    expect(get_truths(page)).to_have_text(["Col's hatred", "Col's love", "Free"])


def test_import_page_shows_preview_after_back_navigation(campaign, open_page):
    page = open_page(campaign.english, campaign.build_url("sheet_import"))
    page.get_by_label("Or paste its text").fill("# Petra\n\n- Quick")
    get_button(page, "Save this character").click()
    expect(page.locator(".sheet-name")).to_have_value("Petra")
    page.go_back()
    expect(page.locator("#import-preview .wording")).to_have_text(["Quick"])


def test_player_undoes_gm_edit_made_while_away(campaign, wren, open_page):
    edit_as_gm(wren, wren.public_truth_id, "Col's hatred")
    page = open_page(campaign.english, campaign.build_url("sheet", wren.uid), phone=True)
    notice = page.locator(".notice", has_text="The GM edited the sheet “Wren”.")
    get_button(notice, "Undo").tap()
    expect(get_truths(page).first).to_have_text("Col's trust")
    expect(notice).to_have_count(0)


@pytest.mark.parametrize("is_rewrite", [False, True])
def test_import_page_restores_name_and_worldview_after_back_navigation(
    campaign, wren, open_page, is_rewrite
):
    url = campaign.build_url("sheet_import", into=wren.uid if is_rewrite else "")
    page = open_page(campaign.english, url)
    page.on("dialog", lambda dialog: dialog.accept())
    if not is_rewrite:
        page.get_by_label("Or paste its text").fill("# Petra\n\n- Quick")
    page.locator("#import [name=name]").fill("Petronilla")
    page.locator("#import [name=prism]").select_option("logic")
    page.goto(campaign.build_url("characters"))
    page.go_back()
    expect(page.locator("#import [name=name]")).to_have_value("Petronilla")
    expect(page.locator("#import [name=prism]")).to_have_value("logic")


def test_worldview_dialog_keeps_its_base_through_remote_change(campaign, wren, open_page):
    page = open_page(campaign.english, campaign.build_url("sheet", wren.uid))
    page.locator(".sheet-worldview").click()
    page.locator("dialog [value=animism]").check()
    campaign.gm.run_command("character.worldview", character=wren.uid, prism="logic")
    expect(page.locator(".sheet-worldview")).to_have_text("Logic")
    get_button(page, "Save", exact=True).click()
    expect(page.locator(".conflict-text")).to_have_text(["Logic", "Animism"])
    get_button(page, "Use mine").click()
    expect(page.locator(".sheet-worldview")).to_have_text("Animism")


def test_consecutive_portrait_uploads_have_no_conflict(campaign, wren, open_page):
    page = open_page(campaign.english, campaign.build_url("sheet", wren.uid))
    portrait = page.locator(".portrait-picker img")
    for width in (8, 9, 10):
        buffer = build_image_upload((width, 8)).read()
        upload = {"name": f"{width}.png", "mimeType": "image/png", "buffer": buffer}
        page.get_by_label("Choose a portrait").set_input_files(upload)
        expect(portrait).to_have_js_property("naturalWidth", width)


def test_edit_resent_after_reload_opens_conflict_dialog(campaign, slow_page, proxy, wren):
    open_truth_editor(slow_page, "Col's trust").fill("Col's love")
    slow_page.keyboard.press("Enter")
    expect(slow_page.locator(".sheet-editor [aria-busy]")).to_have_count(1)
    edit_as_gm(wren, wren.public_truth_id, "Col's hatred")
    proxy.is_buffering = False
    slow_page.on("dialog", lambda dialog: dialog.accept())
    slow_page.reload()
    expect(slow_page.locator(".conflict-text")).to_have_text(["Col's hatred", "Col's love"])
    get_button(slow_page, "Use mine").click()
    expect(get_truths(slow_page).first).to_have_text("Col's love")


def test_edit_rejected_after_reload_shows_every_typed_field(campaign, slow_page, proxy, wren):
    open_truth_editor(slow_page, "Col's trust").fill("Col's love")
    slow_page.get_by_label("Note", exact=True).fill("Since the flood")
    slow_page.keyboard.press("Enter")
    expect(slow_page.locator(".sheet-editor [aria-busy]")).to_have_count(1)
    campaign.gm.run_command(
        "character.assign", character=wren.uid, players=campaign.french.seat_uid
    )
    proxy.is_buffering = False
    slow_page.on("dialog", lambda dialog: dialog.accept())
    slow_page.reload()
    expect(slow_page.locator("#toasts")).to_contain_text("Col's love · Since the flood")

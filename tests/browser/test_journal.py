import re

from playwright.sync_api import expect

from journal.models import Page
from tests.commands.journal import build_page_edit_fields, create_page
from tests.commands.sheets import build_image_upload


def test_page_with_link_and_image_is_created_and_shared(campaign, open_page):
    create_page(campaign.gm, "Éloïse’s mill")
    player = open_page(campaign.english, campaign.build_url("journal"))
    gm = open_page(campaign.gm, campaign.build_url("journal_new"))

    gm.get_by_label("Title").fill("The ford")
    text = gm.get_by_role("textbox", name="Text")
    text.press_sequentially("Past [[elo")
    expect(gm.get_by_role("option", name="Éloïse’s mill")).to_be_visible()
    text.press("Enter")
    upload = {"name": "map.png", "mimeType": "image/png", "buffer": build_image_upload().read()}
    gm.locator("[type=file]").set_input_files(upload)
    expect(text).to_have_value(re.compile(r"^Past \[\[Éloïse’s mill\]\]\n!\[Image\]\(image:"))
    expect(gm.locator("#preview img")).to_be_visible()
    gm.reload()
    gm.get_by_role("button", name="Save").click()
    gm.locator("summary", has_text="The GM alone").click()
    gm.get_by_role("button", name="The whole table").click()

    player.get_by_role("link", name="The ford").click()
    expect(player.locator("article img")).to_have_js_property("naturalWidth", 8)
    player.get_by_role("link", name="Éloïse’s mill").click()
    player.get_by_role("link", name="Open the full page").click()
    expect(player.locator(".mentions")).to_contain_text("The ford")
    gm.goto(campaign.build_url("journal_new"))
    expect(text).to_have_value("")


def test_stale_draft_opens_conflict_dialog(campaign, open_page):
    page = create_page(campaign.english, text="It turns.")
    player_page = open_page(campaign.english, campaign.build_url("journal_edit", page))
    player_page.get_by_role("textbox", name="Text").fill("It creaks.")
    campaign.gm.run_command("page.edit", **build_page_edit_fields(page, text="It burnt."))

    player_page.reload()
    player_page.get_by_role("button", name="Save").click()
    expect(player_page.locator(".conflict-text")).to_have_text(["It burnt.", "It creaks."])
    player_page.get_by_role("button", name="Keep both").click()

    expect(player_page.locator("article .prose")).to_contain_text("It creaks.")
    assert Page.objects.get(uid=page).text == "It burnt.\nIt creaks."


def test_former_gm_restored_draft_does_not_publish_comments(campaign, open_page):
    page_uid = create_page(campaign.gm, text="It turns. %%Haunted.%%")
    gm_page = open_page(campaign.gm, campaign.build_url("journal_edit", page_uid))
    gm_page.get_by_role("textbox", name="Text").fill("It creaks. %%Haunted.%%")
    campaign.gm.run_command("seat.pass_gm", seat=campaign.english.seat_uid)

    gm_page.reload()
    gm_page.get_by_role("button", name="Save").click()

    expect(gm_page.get_by_text("Your role has changed").first).to_be_visible()
    assert Page.objects.get(uid=page_uid).text == "It turns."


def test_undo_restores_deleted_page(campaign, open_page):
    player_page = open_page(
        campaign.english, campaign.build_url("journal_page", create_page(campaign.english))
    )
    player_page.get_by_label("More").click()
    player_page.get_by_role("button", name="Delete").click()
    expect(player_page.locator("article")).to_have_count(0)

    player_page.get_by_role("button", name="Undo").click()
    expect(player_page.locator("article")).to_contain_text("by night")


def test_link_suggestion_is_accepted_by_touch_and_keyboard(campaign, open_page):
    create_page(campaign.gm, "The old mill")
    phone = open_page(campaign.english, campaign.build_url("table"), phone=True)
    phone.get_by_role("button", name="Story").tap()
    post = phone.locator("textarea[name=text]")
    post.press_sequentially("To [[mi")
    phone.get_by_role("option", name="The old mill").tap()
    expect(post).to_have_value("To [[The old mill]]")
    expect(post).to_be_focused()

    gm = open_page(campaign.gm, campaign.build_url("scene", campaign.scene_uid))
    gm.locator("[data-dialog^=scene_edit]").first.click()
    description = gm.locator("dialog textarea").first
    description.press_sequentially("[[the")
    expect(gm.locator("#suggested-names li")).to_have_count(2)
    description.press("ArrowDown")
    description.press("Enter")
    description.press_sequentially(" [[the")
    expect(gm.locator("#suggested-names")).to_be_visible()
    description.press("Escape")
    expect(description).to_have_value("[[The high pass]] [[the")


def test_search_results_update_while_typing(campaign, open_page):
    campaign.gm.run_command("post.write", text="Éloïse rides with D’Arcy.")
    create_page(campaign.gm, "Éloïse")
    player_page = open_page(campaign.english, campaign.build_url("search"))

    player_page.get_by_role("searchbox").press_sequentially("elo")
    expect(player_page.locator(".hits mark")).to_have_text(["Élo", "Élo"])
    player_page.get_by_role("radio", name="Posts").check()
    expect(player_page.locator(".hits li")).to_have_count(1)
    player_page.reload()
    expect(player_page.locator(".hits li")).to_contain_text("rides with")


def test_selected_pages_are_moved_then_shared_and_renamed_as_folder(campaign, open_page):
    for title in ("Ford", "Weir", "Plot"):
        create_page(campaign.gm, title, readers="gm")
    gm = open_page(campaign.gm, campaign.build_url("journal"))

    for title in ("Ford", "Weir"):
        gm.get_by_label(f"Select “{title}”").check()
    expect(gm.locator(".selection-bar output")).to_have_text("2")
    gm.locator("summary", has_text="Move").click()
    gm.get_by_role("combobox", name="Folder").fill("Rivers")
    gm.keyboard.press("Enter")
    expect(gm.locator(".selection-bar")).to_be_hidden()
    gm.get_by_role("link", name="Rivers").click()
    gm.get_by_role("button", name="Share 2 pages with the table").click()
    expect(gm.locator(".page-card.secret")).to_have_count(0)
    gm.get_by_role("button", name="Undo").click()
    expect(gm.locator(".page-card.secret")).to_have_count(2)

    gm.locator("#journal > header summary").click()
    gm.get_by_role("button", name="Rename the folder").click()
    gm.get_by_role("textbox", name="Folder").fill("Waters")
    gm.keyboard.press("Enter")
    expect(gm.get_by_role("heading", level=1)).to_have_text("Waters")
    expect(gm).to_have_url(re.compile("folder=Waters"))

    gm.get_by_label("Select “Ford”").check()
    gm.get_by_label("All (2)").check()
    gm.locator("summary", has_text="Who reads it").click()
    gm.get_by_role("button", name="The whole table").click()
    expect(gm.locator(".page-card.secret")).to_have_count(0)
    assert Page.objects.get(campaign__uid=campaign.uid, title="Plot").audience == "@gm"

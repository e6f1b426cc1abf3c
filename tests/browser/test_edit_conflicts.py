from playwright.sync_api import expect

from journal.models import Page
from resolution.models import Scene
from rulesets.models import TableRules
from tests.commands.journal import build_page_edit_fields, create_page
from tests.commands.sheets import build_image_upload


def save_page_text(browser_page, text):
    browser_page.get_by_role("textbox", name="Text").fill(text)
    browser_page.get_by_role("button", name="Save").click()


def test_page_conflict_choice_applies_only_to_conflicting_list_item(campaign, open_page):
    page = create_page(campaign.english, text="- Sword\n- Shield\n- Rope")
    player = open_page(campaign.english, campaign.build_url("journal_edit", page))
    their_text = "- Sabre\n- Round buckler\n- Rope\n\nPacked."
    campaign.gm.run_command("page.edit", **build_page_edit_fields(page, text=their_text))

    save_page_text(player, "- Sword\n- Round targe\n- Rope")
    expect(player.locator(".conflict-text")).to_have_text(["- Round buckler", "- Round targe"])
    player.get_by_role("button", name="Use mine").click()

    expect(player.locator("article li")).to_have_text(["Sabre", "Round targe", "Rope"])
    expect(player.locator("article")).to_contain_text("Packed.")


def test_page_save_waits_for_image_upload(campaign, open_page):
    page = create_page(campaign.english)
    player = open_page(campaign.english, campaign.build_url("journal_edit", page))
    held_routes = []
    player.route("**/do/page.upload*", lambda route: held_routes.append(route))
    upload = {"name": "map.png", "mimeType": "image/png", "buffer": build_image_upload().read()}
    with player.expect_request("**/do/page.upload*"):
        player.locator("[type=file]").set_input_files(upload)

    save_page_text(player, "The map")
    held_routes[0].continue_()
    expect(player.locator("article img")).to_have_js_property("naturalWidth", 8)


def test_page_save_after_back_navigation_has_no_conflict(campaign, open_page):
    page = create_page(campaign.english, text="One")
    player = open_page(campaign.english, campaign.build_url("journal_edit", page))
    save_page_text(player, "Two")
    expect(player.locator("article .prose")).to_have_text("Two")

    player.go_back(wait_until="commit")
    expect(player.locator("#preview")).to_have_text("Two")
    player.wait_for_function(
        "() => performance.getEntriesByType('navigation')[0].type === 'reload'"
    )
    save_page_text(player, "Three")
    expect(player.locator("article .prose")).to_have_text("Three")
    assert Page.objects.get(uid=page).text == "Three"


def test_dialog_draft_keeps_its_base_and_survives_dismissed_conflict(campaign, open_page):
    gm = open_page(campaign.gm, campaign.build_url("scene", campaign.scene_uid))
    opener = gm.locator("[data-dialog^=scene_edit]").first
    opener.click()
    description = gm.locator("dialog [name=description]")
    description.fill("Snow")
    campaign.gm.run_command(
        "scene.edit", scene=campaign.scene_uid, title="Pass", description="Hail"
    )
    gm.reload()
    opener.click()

    gm.get_by_role("button", name="Save").click()
    expect(gm.locator(".conflict-text")).to_have_text(["Hail", "Snow"])
    gm.keyboard.press("Escape")
    expect(gm.locator("dialog .error")).to_contain_text("Not saved")
    expect(description).to_have_value("Snow")
    gm.get_by_role("button", name="Save").click()
    gm.get_by_role("button", name="Keep both").click()
    expect(gm.locator("dialog[open]")).to_have_count(0)
    assert Scene.objects.get(uid=campaign.scene_uid).description == "Hail\nSnow"


def test_truth_removal_asks_first_after_concurrent_rewording(campaign, open_page):
    truth = campaign.gm.run_command("scene_truth.add", scene=campaign.scene_uid, wording="Ice").uid
    gm = open_page(campaign.gm, campaign.build_url("scene", campaign.scene_uid))
    gm.locator("[data-dialog^='scene_truth?']").first.click()
    expect(gm.locator("dialog [name=wording]")).to_be_focused()
    campaign.gm.run_command("scene_truth.edit", truth=truth, wording="Thin ice")
    expect(gm.locator("main")).to_contain_text("Thin ice")

    gm.get_by_role("button", name="Remove", exact=True).click()
    expect(gm.locator(".conflict-text")).to_have_text("Thin ice")
    gm.get_by_role("button", name="Remove it anyway").click()
    expect(gm.locator("main")).not_to_contain_text("Thin ice")


def test_settings_page_saves_repeatedly_without_conflict(campaign, open_page):
    gm = open_page(campaign.gm, campaign.build_url("settings"))
    for name in ("Ford", "Bridge"):
        gm.locator("#campaign-name-field").fill(name)
        gm.get_by_role("button", name="Rename").click()
        expect(gm.locator(".bar")).to_contain_text(name)
        expect(gm.locator("[aria-busy=true]")).to_have_count(0)

    gm.locator("[name=fate_gauge]").check()
    expect(gm.locator("[aria-busy=true]")).to_have_count(0)
    assert TableRules.objects.get(campaign__uid=campaign.uid).fate_gauge

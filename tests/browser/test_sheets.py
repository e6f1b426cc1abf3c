import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.locators import get_button, start_resolution, tap_truth
from tests.commands.sheets import CharacterFixture
from tests.sheets.test_markdown import SAMPLES_DIRECTORY


@pytest.fixture
def wren(campaign):
    return CharacterFixture(campaign)


def get_truths(page):
    return page.locator(".sheet-entry .wording")


def open_truth_editor(page, wording):
    get_truths(page).get_by_text(wording, exact=True).click()
    return page.get_by_label("Wording")


def test_sheet_keyboard_edits_appear_live_for_reader(campaign, open_page):
    page = open_page(campaign.english, campaign.build_url("characters"))
    page.get_by_role("button", name="New character").click()
    page.get_by_label("Name").fill("Wren")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Add a truth")).to_be_visible()
    reader = open_page(campaign.spectator, page.url)

    page.get_by_label("New chapter").fill("Talents")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Add a truth").nth(1)).to_be_focused()
    page.keyboard.type("Quick\nKind\n")
    page.keyboard.insert_text("- Swims\n- Lies")
    page.keyboard.press("Enter")
    expect(get_truths(page)).to_have_text(["Quick", "Kind", "Swims", "Lies"])

    open_truth_editor(page, "Quick")
    page.keyboard.type(" to anger\nProud\nPoor\n")
    expect(get_truths(reader)).to_have_text(
        ["Quick to anger", "Proud", "Poor", "Kind", "Swims", "Lies"]
    )
    expect(get_truths(page)).to_have_count(6)

    page.keyboard.press("ArrowDown")
    page.keyboard.type("ly")
    page.keyboard.press("Alt+ArrowDown")
    expect(get_truths(page).nth(3)).to_have_text("Swims")
    page.keyboard.type(" met\n")
    expect(get_truths(reader).nth(4)).to_have_text("Kindly met")

    page.get_by_label("Name", exact=True).fill("Wren Reed")
    page.keyboard.press("Enter")
    expect(reader.get_by_role("heading", level=1)).to_have_text("Wren Reed")


def test_sheet_supports_drag_reordering_and_undo_of_removal(campaign, wren, open_page):
    page = open_page(campaign.english, campaign.build_url("sheet", wren.uid))
    debt, trust = (
        page.locator(f"#t-{entry}") for entry in (wren.owner_secret_id, wren.public_truth_id)
    )
    debt.locator(".grip").drag_to(trust, target_position={"x": 50, "y": 2})
    expect(get_truths(page)).to_have_text(["Owes the salt guild", "Col's trust"])
    expect(page.get_by_label("Wording")).to_have_count(0)

    chapters = page.locator("[data-chapter]")
    drag_handle = chapters.last.locator("header .grip")
    drag_handle.drag_to(chapters.first, target_position={"x": 50, "y": 2})
    expect(chapters.first).to_have_id(f"chapter-{wren.chapter_id}")

    open_truth_editor(page, "Col's trust")
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(trust).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(trust).to_be_visible()


def test_sheet_supports_prose_and_secrecy_edits_on_phone(campaign, wren, open_page):
    page = open_page(campaign.english, campaign.build_url("sheet", wren.uid), phone=True)
    reader = open_page(campaign.spectator, campaign.build_url("sheet", wren.uid))
    page.get_by_label("Options of the chapter").last.tap()
    page.get_by_role("button", name="Add prose").tap()
    page.keyboard.type("Born on a *barge*.\nNever saw the sea.")
    page.locator(".writes-prose").get_by_role("button").tap()
    expect(reader.locator(".prose em")).to_have_text("barge")

    open_truth_editor(page, "Col's trust").fill("Col's secret love")
    page.locator(".sheet-editor").get_by_label("Who reads it").select_option("1")
    page.get_by_role("button", name="Done").tap()
    expect(get_truths(page).first).to_contain_text("Col's secret love")
    expect(get_truths(reader)).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_truth_editor_keeps_input_and_shows_conflict_after_remote_edit(campaign, wren, open_page):
    page = open_page(campaign.english, campaign.build_url("sheet", wren.uid))
    field = open_truth_editor(page, "Col's trust")
    field.fill("Col's")
    campaign.gm.run_command(
        "truth.edit", **wren.build_edit_fields(wren.public_truth_id, "Col's hatred")
    )
    campaign.gm.run_command(
        "truth.move", **wren.build_fields(entry=wren.public_truth_id, chapter=wren.chapter_id)
    )
    campaign.gm.run_command(
        "chapter.retitle", **wren.build_fields(chapter=wren.chapter_id, title="Ties")
    )
    expect(page.get_by_label("Title of the chapter").last).to_have_value("Ties")
    page.keyboard.type(" love\n")

    expect(page.get_by_role("dialog")).to_contain_text("Col's hatred")
    expect(page.get_by_role("dialog")).to_contain_text("Col's love")
    page.get_by_role("button", name="Keep both").click()
    expect(get_truths(page)).to_have_text(["Owes the salt guild", "Col's hatred", "Col's love"])
    expect(field).to_have_count(0)


def test_sheet_import_is_editable_in_preview(campaign, open_page):
    page = open_page(campaign.english, campaign.build_url("sheet_import"))
    page.get_by_label("A Markdown, text or Word file").set_input_files(
        SAMPLES_DIRECTORY / "chat.txt"
    )
    expect(page.get_by_label("Name")).to_have_value("Petra Voss")
    page.get_by_label("Name").fill("Petra")
    page.get_by_label("Or paste its text").press("Control+End")
    page.keyboard.type("Wanted {secret}")
    expect(page.locator(".sheet-entry.secret")).to_contain_text("Wanted")
    page.get_by_role("button", name="Save this character").click()
    expect(page.locator(".sheet-name")).to_have_value("Petra")
    expect(get_truths(page)).to_have_count(8)


def test_sheet_history_compares_and_restores_version(campaign, wren, open_page):
    campaign.gm.run_command(
        "truth.edit", **wren.build_edit_fields(wren.public_truth_id, "Col's mistrust")
    )
    page = open_page(campaign.english, campaign.build_url("sheet_history", wren.uid))
    page.get_by_role("link", name="Compare with now").first.click()
    expect(page.locator("ins")).to_have_text("mistrust")
    page.locator(".compared a").first.click()
    page.get_by_role("button", name="Restore this version").click()
    expect(page.locator(f"#t-{wren.public_truth_id}[data-entry]")).to_contain_text("Col's trust")


def test_lineage_links_transformed_truth_to_its_roll(campaign, server, open_page):
    assert campaign.scene_uid
    edith, gm = (
        open_page(campaign.english, campaign.build_url("sheet_import")),
        open_page(campaign.gm, campaign.build_url("table")),
    )
    edith.get_by_label("Or paste its text").fill("# Wren\n\n## Bonds\n- Col's trust")
    get_button(edith, "Save this character").click()
    expect(edith.locator(".sheet-name")).to_have_value("Wren")
    sheet = edith.url

    start_resolution(gm, "Col believes her")
    edith.goto(campaign.build_url("table"))
    tap_truth(edith, "Col's trust")
    server.preset_dice(2)
    gm.once("dialog", lambda dialog: dialog.accept())
    get_button(gm, "Roll 1 against 0").click()
    get_button(gm, "Reveal").first.click()
    get_button(gm, "Write on Wren").click()
    gm.get_by_label("Transform").check()
    gm.get_by_label("The new truth").fill("Col's mistrust")
    edith.goto(sheet)
    get_button(gm, "Propose it").click()
    get_button(edith, "Accept").click()
    expect(get_truths(edith)).to_have_text(["Col's mistrust"])
    get_button(gm, "Settle").click()

    get_button(edith, "Lineage of").click()
    lineage = edith.get_by_role("dialog")
    expect(lineage.get_by_role("heading")).to_have_text("Col's trust → Col's mistrust")
    expect(lineage.locator("li strong")).to_have_text(["Written", "Bet", "Transformed"])
    expect(lineage.locator("li").last).to_contain_text("The high pass")
    lineage.get_by_role("link").last.click()
    expect(edith.locator("main")).to_contain_text("Col believes her")
    expect(edith.locator("main .die").first).to_be_visible()


def test_gm_adds_obstacle_to_resolution_from_sheet(campaign, open_page):
    assert campaign.resolution
    sheet = open_page(
        campaign.gm, campaign.build_url("sheet", campaign.create_character("The ferryman"))
    )
    get_button(sheet, "Bring into “Do we cross?”").click()
    expect(get_button(sheet, "Bring into")).to_have_count(0)
    sheet.goto(campaign.build_url("table"))
    expect(sheet.locator("#table-balance")).to_contain_text("The ferryman")


def test_sheet_pages_pass_axe_checks(campaign, wren, open_page):
    page = open_page(campaign.gm, campaign.build_url("sheet", wren.uid))
    open_truth_editor(page, "Col's trust")
    reports = [Axe().run(page)]
    for url in (campaign.build_url("characters"), campaign.build_url("sheet_history", wren.uid)):
        page.goto(url)
        reports.append(Axe().run(page))
    assert [report.generate_report() for report in reports if report.violations_count] == []


def test_truth_draft_survives_chapter_removal(campaign, open_page):
    chapter = campaign.gm.run_command(
        "chapter.add", character=campaign.ysolde_uid, title="Debts"
    ).uid
    edith = open_page(campaign.english, campaign.build_url("sheet", campaign.ysolde_uid))
    edith.locator(f"#chapter-{chapter}").get_by_label("Add a truth").fill("Owes the ")
    campaign.gm.run_command("chapter.remove", character=campaign.ysolde_uid, chapter=chapter)
    expect(edith.locator(f"#chapter-{chapter}")).to_have_count(0)
    edith.keyboard.type("ferryman\n")
    expect(edith.locator(".sheet-entry .wording")).to_have_text(["Owes the ferryman"])

import pytest
from playwright.sync_api import expect

from tests.browser.test_sheets import get_truths, open_truth_editor
from tests.commands.journal import build_page_edit_fields, create_page, get_latest_version_uid
from tests.commands.sheets import CharacterFixture
from tests.journal.test_secret_history import create_renamed_target
from tests.sheets import test_secrecy_preservation


@pytest.fixture
def wren(campaign):
    return CharacterFixture(campaign)


def test_arrows_and_dragging_skip_secret_chapter(campaign, wren, open_page):
    past_id, gear_id = (
        campaign.english.run_command("chapter.add", **wren.build_fields(**fields)).uid
        for fields in ({"title": "Past", "secrecy": 1}, {"title": "Gear"})
    )
    truth_id = wren.add_truth(campaign.english, "Rope", 0, "Frayed")
    page = open_page(campaign.english, campaign.build_url("sheet", wren.uid))

    field = open_truth_editor(page, "Rope")
    page.get_by_role("button", name="Move down").click()
    expect(page.locator(f"#chapter-{gear_id} #t-{truth_id}")).to_be_attached()
    field.fill("Long rope")
    page.get_by_role("button", name="Done").click()
    row = page.locator(f"#t-{truth_id}")
    expect(row.locator(".wording")).to_have_text("Long rope")
    row.locator(".grip").drag_to(page.locator(f"#chapter-{past_id} header"))
    expect(page.locator(f"#chapter-{wren.chapter_id} #t-{truth_id}")).to_be_visible()

    assert wren.get_sheet(campaign.french).find_entry(truth_id).note == "Frayed"


@pytest.mark.parametrize("phone", [False, True])
def test_restore_lists_hidden_text_before_revealing_it(campaign, wren, open_page, phone):
    campaign.gm.run_command("character.hide", **wren.build_fields())
    truth_id = wren.add_truth(campaign.gm, "Serves the duke", 0)
    moment = test_secrecy_preservation.get_latest_version_uid()
    campaign.gm.run_command("truth.remove", **wren.build_fields(entry=truth_id))
    campaign.gm.run_command("character.show", **wren.build_fields())
    page = open_page(campaign.gm, campaign.build_url("sheet_at", wren.uid, moment), phone=phone)

    page.get_by_role("button", name="Restore this version").click()
    expect(page.locator("dialog li")).to_have_text(["Serves the duke"])
    assert wren.get_sheet(campaign.french).find_entry(truth_id) is None
    page.get_by_role("button", name="Restore and reveal").click()
    page.wait_for_url(f"**{campaign.build_url('sheet', wren.uid)}")
    assert wren.get_sheet(campaign.french).find_entry(truth_id).wording == "Serves the duke"


def test_restore_keeps_shared_truth_and_pasted_wrapped_item_is_secret(campaign, wren, open_page):
    campaign.gm.run_command(
        "truth.secrecy", **wren.build_fields(entry=wren.gm_secret_id, secrecy=1)
    )
    url = campaign.build_url("sheet_at", wren.uid, wren.get_first_version_uid())
    page = open_page(campaign.english, url)
    page.get_by_role("button", name="Restore this version").click()
    expect(get_truths(page)).to_have_text(["Marked by the river"])

    page.get_by_label("Add a truth").last.fill("- Spies for {secret}\nthe Duke")
    page.keyboard.press("Enter")
    expect(page.locator(".sheet-entry.secret .wording").last).to_have_text("Spies for the Duke")


def test_page_revert_lists_secret_text_and_link_reaches_renamed_page(campaign, open_page):
    page_uid = create_page(campaign.gm, "Notes", "Orrin lives at [[The mill]].", "gm")
    url = campaign.build_url("journal_history", page_uid, version=get_latest_version_uid(page_uid))
    campaign.gm.run_command("page.edit", **build_page_edit_fields(page_uid, text="Nothing."))
    campaign.gm.run_command("page.share", page=page_uid, readers="table")
    create_renamed_target(campaign)
    page = open_page(campaign.gm, url)

    page.get_by_role("button", name="Restore this version").click()
    expect(page.locator("dialog li")).to_have_text(["Orrin lives at [[The mill]]."])
    page.get_by_role("button", name="Restore and reveal").click()
    page.wait_for_url(f"**{campaign.build_url('journal_page', page_uid)}")

    reader = open_page(campaign.english, page.url)
    reader.get_by_role("link", name="The mill").click()
    expect(reader.locator("dialog h2")).to_have_text("The ruin")

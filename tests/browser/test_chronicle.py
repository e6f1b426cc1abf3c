import zipfile

import pytest
from playwright.sync_api import expect

from tests.archive.session_fixture import SessionFixture


def test_chronicle_supports_correction_replay_and_download(campaign, open_page):
    ended_session = SessionFixture(campaign)
    page = open_page(campaign.gm, campaign.build_url("chronicle_entry", ended_session.speech))

    page.locator(":target").get_by_role("button", name="Add a correction").click()
    page.get_by_role("textbox", name="Add a correction").fill("She whispered it.")
    page.get_by_role("button", name="Add it").click()
    expect(page.locator(f"#e-{ended_session.speech} .correction")).to_contain_text(
        "She whispered it."
    )

    page.get_by_role("link", name="Replay it").first.click()
    page.get_by_role("button", name="Replay it step by step").click()
    expect(page.locator(".beats li:visible")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator(".beats li:visible")).to_contain_text(["Threw 1."])
    page.get_by_role("button", name="Show all").click()
    expect(page.get_by_text("The last cairn falls behind.")).to_be_visible()

    page.get_by_role("link", name="Contents").click()
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="As Markdown").click()
    assert zipfile.ZipFile(download.value.path()).testzip() is None


def test_published_session_is_readable_until_link_is_revoked(campaign, open_page):
    ended_session = SessionFixture(campaign)
    page = open_page(campaign.gm, campaign.build_url("publishing"))
    page.on("dialog", lambda dialog: dialog.accept())

    page.locator(f"#offer-{ended_session.session}").get_by_role("button", name="Include").click()
    expect(page.locator("#shelf-session")).to_contain_text("1 chosen")
    page.get_by_role("button", name="Create link").click()
    link = page.get_by_role("textbox", name="Link").input_value()
    reader = open_page(None, link[link.index("/read/") :], phone=True)
    reader.get_by_role("link", name="The crossing").click()
    expect(reader.get_by_text("Worse nights.")).to_be_visible()

    page.get_by_role("button", name="Revoke link").click()
    expect(page.get_by_text("Nothing is public")).to_be_visible()
    assert reader.reload().status == 404


@pytest.mark.parametrize("phone", [False, True])
def test_preview_links_to_typed_text_that_names_hidden_character(campaign, open_page, phone):
    ended_session = SessionFixture(campaign)
    ended_session.publish_all()
    campaign.gm.run_command("character.hide", character=campaign.ysolde_uid)
    page = open_page(campaign.gm, campaign.build_url("publishing_preview"), phone=phone)
    review = page.get_by_role("complementary", name="Before you publish")

    expect(review.get_by_role("link", name="Ysolde", exact=True)).to_be_visible()
    review.get_by_role("link", name="Ysolde was here.").click()
    expect(page.get_by_role("heading", name="The old mill")).to_be_visible()

import os
import zipfile

from playwright.sync_api import expect

from tests.exports.helpers import export_files


def test_exported_campaign_is_imported_in_chunks(campaign, open_page, tmp_path):
    campaign.english.run_command("post.write", text="We set out at dawn.")
    page = open_page(campaign.gm, campaign.build_url("settings"))
    page.get_by_role("link", name="See the exports").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the campaign").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    expect(page.get_by_text("It is packed.")).to_be_visible()
    # Exceed the request size limit, so that the upload needs several chunks.
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("Thumbs.db", os.urandom(27 * 1024 * 1024))
    (truncated_path := tmp_path / "cut.zip").write_bytes(path.read_bytes()[:900])

    page = open_page(campaign.outsider, "/")
    page.get_by_role("link", name="Import a campaign").click()
    page.get_by_label("Choose files or a ZIP").set_input_files(truncated_path)
    expect(page.get_by_role("alert")).to_contain_text("cut off")
    page.get_by_label("Choose files or a ZIP").set_input_files(path)

    page.wait_for_url("**/people/")
    assert export_files(page.url.split("/")[-3]) == export_files(campaign.uid)


def test_delete_campaign_disconnects_players_and_can_be_undone(campaign, open_page):
    player, gm = (
        open_page(campaign.english, campaign.build_url("table")),
        open_page(campaign.gm, campaign.build_url("settings")),
    )
    gm.get_by_role("link", name="Delete the campaign").click()
    gm.get_by_role("button", name="Delete the campaign").click()

    expect(player.locator('body[data-connection="socket"]')).to_have_count(0)
    gm.get_by_role("button", name="Restore").click()
    gm.wait_for_url(f"**{campaign.build_url('table')}")


def test_export_page_reports_download_that_never_reaches_server(campaign, open_page):
    page = open_page(campaign.english, campaign.build_url("export"))
    page.clock.install()
    link = page.get_by_role("link", name="Download the book")
    link.evaluate("link => link.addEventListener('click', event => event.preventDefault())")
    link.click()
    expect(page.get_by_text("Exporting the campaign…")).to_be_visible()

    page.clock.fast_forward(21_000)

    expect(page.get_by_role("alert")).to_contain_text("The download failed.")
    expect(page.get_by_text("Exporting the campaign…")).to_be_hidden()

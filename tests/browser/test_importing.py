"""Imports a folder from the browser: upload, preview, report, sharing and undo."""

from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.locators import get_button
from tests.importing.helpers import HERO_NOTE, build_png, write_files

# The first job starts a worker process.
JOB_TIMEOUT_MILLISECONDS = 60_000
FILES = {
    "Mill.md": "Ask [[Wren]] about [[Nobody]].",
    "Log/01.md": "We left.",
    "Log/02.md": "We came back.",
    "heroes/Wren.md": HERO_NOTE,
    "heroes/wren.png": build_png(),
    "heroes/fire.png": build_png("red"),
    ".obsidian/Hidden.md": "Ignored",
}


def test_dropped_folder_is_previewed_imported_shared_and_undone(campaign, open_page, tmp_path):
    directory = write_files(tmp_path / "Saga", FILES)
    page = open_page(campaign.gm, reverse("import"))
    cdp_session = page.context.new_cdp_session(page)
    drag = {"items": [], "files": [str(directory)], "dragOperationsMask": 1}
    for event_type in ("dragEnter", "dragOver", "drop"):
        event = {"type": event_type, "x": 700, "y": 300, "data": drag}
        cdp_session.send("Input.dispatchDragEvent", event)
    totals = page.locator("dd")
    expect(totals).to_have_text(["3", "1", "0", "2"], timeout=JOB_TIMEOUT_MILLISECONDS)

    page.get_by_label("Import everything in Log as").press("p")
    expect(totals).to_have_text(["1", "1", "2", "2"])
    page.get_by_label("Name of the new campaign").press("Enter")

    counts = page.get_by_text("1 new page · 1 new sheet · 2 past sessions · 2 images")
    expect(counts).to_be_visible(timeout=JOB_TIMEOUT_MILLISECONDS)
    expect(page.get_by_text("Nobody")).to_be_visible()
    page.get_by_role("button", name="Share all").last.click()
    expect(get_button(page, "Hide all")).to_be_visible()
    get_button(page, "Undo the import").click()
    expect(page.get_by_role("link", name="Sessions")).to_be_hidden()


def test_file_chosen_before_script_loads_is_uploaded(campaign, open_page):
    page = open_page(campaign.outsider, "/")
    held_routes = []
    page.route("**/transfer/upload*.js", lambda route: held_routes.append(route))
    with page.expect_request("**/transfer/upload*.js"):
        page.get_by_role("link", name="Import a campaign").click()
    note = {"name": "Mill.md", "mimeType": "text/markdown", "buffer": b"By the river."}

    page.get_by_label("Choose files or a ZIP").set_input_files(note)
    held_routes[0].continue_()

    expect(page.get_by_text("Mill.md").first).to_be_attached(timeout=JOB_TIMEOUT_MILLISECONDS)

"""The files that the table page loads."""

import re

from playwright.sync_api import expect

from tests.browser.locators import get_button

LIST_ASSETS_SCRIPT = r"""performance.getEntriesByType("resource")
  .map((entry) => new URL(entry.name).pathname).filter((path) => /\.(js|css)$/.test(path))"""


def list_asset_names(page):
    paths = page.evaluate(LIST_ASSETS_SCRIPT)
    return {re.sub(r"^/static/|\.[0-9a-f]{12}", "", path) for path in paths}


def test_table_loads_only_bundles_until_a_dialog_needs_htmx(campaign, open_page):
    assert campaign.resolution
    page = open_page(campaign.gm, campaign.build_url("table"))
    assert list_asset_names(page) == {
        "css/site-bundle.css",
        "css/campaign-bundle.css",
        "css/table-bundle.css",
        "js/entry-points/table.js",
        "js/notifications/start.js",
        "vendor/idiomorph/idiomorph.min.js",
    }

    def replace_dialog(route):
        route.fulfill(body=f'<p hx-get="{route.request.url}&amp;more" hx-trigger="load"></p>')

    page.route("**/dialog/odds?*", replace_dialog)
    page.route("**/dialog/odds?*&more", lambda route: route.fulfill(body="Refined"))
    get_button(page, "Odds").click()
    expect(page.locator("#dialog")).to_contain_text("Refined")

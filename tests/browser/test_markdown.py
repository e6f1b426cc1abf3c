from playwright.sync_api import expect

from tests.commands.journal import create_page

TABLE = """| Merchant | Destination | Cargo | Departure | Price |
|---|:-:|---|---|--:|
| Bartholomew | [[Saltmarket|the town]] | Embroidered tapestries | Midsummer | 120 |
"""


def test_wide_table_scrolls_by_keyboard_without_widening_page(campaign, open_page):
    text = f"{TABLE}\nThe map is here (https://example.org/map)."
    page_uid = create_page(campaign.gm, "Trade", text)
    url = campaign.build_url("journal_page", page_uid)
    page = open_page(campaign.english, url, viewport={"width": 360, "height": 700})
    container = page.locator(".table-scroll")

    container.press("ArrowRight")

    expect(container).not_to_have_js_property("scrollLeft", 0)
    expect(page.locator("html")).to_have_js_property("scrollWidth", 360)
    expect(container.locator("td").last).to_have_css("text-align", "right")


def test_link_scrolls_to_heading_of_other_page(campaign, open_page):
    create_page(campaign.gm, "Miller’s Ford", "Water.\n\n" * 80 + "## Cellar")
    page_uid = create_page(campaign.gm, "Road", "[[Millers Ford#Cellar|down]]")
    page = open_page(campaign.english, campaign.build_url("journal_page", page_uid))

    page.get_by_role("link", name="down", exact=True).click()

    expect(page.get_by_role("heading", name="Cellar")).to_be_in_viewport()
    page.get_by_role("link", name="Open the full page").click()
    expect(page.locator("main").get_by_role("heading", name="Cellar")).to_be_in_viewport()

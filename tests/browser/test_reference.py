from playwright.sync_api import expect


def test_odds_calculator_state_is_shareable_by_url(campaign, open_page):
    page = open_page(None, "/odds/")
    page.locator("[name=l1-prism]").select_option("standard")
    expect(page.locator(".chances .tie dd")).to_have_text("27.3%")
    shared = open_page(None, page.url, phone=True)
    expect(shared.locator(".chances .tie dd")).to_have_text("27.3%")


def test_home_page_shows_sample_roll_to_anonymous_user(campaign, server, open_page):
    server.preset_dice(5, 5, 2, 4, 1, 2, 3, 3, 1)
    expect(open_page(None, "/").locator("#tried")).to_contain_text("a Spiritual Pact of two 5s")


def test_prism_editor_validates_and_saves_prism(campaign, open_page):
    page = open_page(campaign.gm, campaign.build_url("prisms"))
    page.get_by_label("Name", exact=True).fill("Omens")
    for face in range(1, 7):
        page.get_by_label(f"Adds {face}", exact=True).check()
    expect(page.locator("#preview")).to_contain_text("never stop rolling")
    page.get_by_role("button", name="Save this Prism").click()
    expect(page.locator("#parts .error")).to_contain_text("never stop rolling")
    for face in range(1, 6):
        page.get_by_label(f"Adds {face}", exact=True).uncheck()
    expect(page.locator("#preview")).to_contain_text("Exact odds")
    page.get_by_role("button", name="Save this Prism").click()
    expect(page.locator("#prisms")).to_contain_text("Each 6 adds a die.")

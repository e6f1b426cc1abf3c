from playwright.sync_api import expect


def test_top_bar_shows_online_seats(campaign, open_page):
    gm = open_page(campaign.gm, campaign.build_url("table"))
    presence_indicator = gm.locator(f"[data-sitter='{campaign.english.seat_uid}'][data-local-here]")
    expect(gm.locator("[data-local-here]")).to_have_count(1)

    player_page = open_page(campaign.english, campaign.build_url("table"))
    expect(presence_indicator).to_be_visible()

    player_page.close()
    expect(presence_indicator).to_have_count(0)

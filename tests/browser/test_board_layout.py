"""The board keeps the next action on screen, whatever the number of Bets."""

import pytest
from playwright.sync_api import expect

from tests.browser.locators import get_bets
from tests.support.resolution_driver import ResolutionDriver

SCREEN_OPTIONS = {"laptop": {"viewport": {"width": 1366, "height": 768}}, "phone": {"phone": True}}
FRAME_FIELDS = {
    "intentions": "Get the letter to the abbey before the riders can read it",
    "stakes": "Whoever is caught loses the letter, and the guide’s trust with it",
    "focus": "Do we cross the pass before the riders reach us?",
    "zoom": "sequence",
    "left_outcome": "We cross the pass before nightfall",
    "right_outcome": "We cross the pass too late",
    "frame_factors": "The bridge is down",
}
MIN_BODY_HEIGHT_PIXELS = 150


def select_command(name):
    return f".board [data-do^='{name}?']"


def assert_on_screen(page, *selectors):
    """Playwright's viewport check also fails for an element that a scrolling ancestor clips."""
    for selector in selectors:
        expect(page.locator(selector).last).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("scrollY + document.getElementById('table-balance').scrollTop") == 0
    assert page.locator(".board-body").bounding_box()["height"] >= MIN_BODY_HEIGHT_PIXELS


@pytest.mark.parametrize(
    ("screen", "language"), [("laptop", "fr"), ("phone", "en"), ("phone", "fr")]
)
def test_next_action_is_on_screen_in_every_phase_with_twenty_bets(
    campaign, open_page, screen, language
):
    gm_client, player_client = campaign.gm, campaign.english
    for seat_client in (gm_client, player_client):
        seat_client.set_language(language)
    dragonewt_uid = campaign.create_character("Ssk", player_client)
    player_client.run_command("character.worldview", character=dragonewt_uid, prism="draconic")
    driver = ResolutionDriver(campaign, **FRAME_FIELDS)
    wordings = [f"Knows the old road number {number}" for number in range(20)]
    driver.add_bets(campaign.french, *wordings[:8], by=campaign.orrin_uid)
    driver.add_bets(gm_client, *wordings[8:18], side=1)
    driver.add_bets(player_client, *wordings[18:], by=dragonewt_uid)
    dragonewt_key = driver.balance.sides[0][-1].contribution.uid
    driver.configure_contribution(dragonewt_key, source="typed")
    driver.configure_contribution(driver.balance.sides[0][0].contribution.uid, prism="standard")
    gm, player = (
        open_page(seat_client, campaign.build_url("table"), **SCREEN_OPTIONS[screen])
        for seat_client in (gm_client, player_client)
    )
    driver.run_command(campaign.french, "resolution.ready", ready="on")

    expect(get_bets(player)).to_have_count(20)
    assert_on_screen(gm, "#readiness", "#bet-wording", "#roll")
    assert_on_screen(player, "#bet-wording", select_command("resolution.ready"))

    driver.throw_dice(*[1] * 8, 2, 2, 2, *[1] * 7)
    assert_on_screen(player, "[name=faces]", ".ask .primary")
    assert_on_screen(gm, "#reveals > [data-key=r]", "#reveals > [data-key=a]")

    driver.type_dice(player_client, dragonewt_key, "4 4").reveal_roll()
    assert_on_screen(player, select_command("roll.pattern"))
    assert_on_screen(gm, select_command("roll.finish"))

    player.locator(select_command("roll.pattern")).first.click()
    for page in (gm, player):
        assert_on_screen(page, ".board h1", ".board .stakes dd", ".verdict h2")
        assert_on_screen(page, ".offer", "#writing > button")
    assert_on_screen(gm, "[form=escalation]", select_command("resolution.settle"))

    fields = {"place": "sheet", "character": dragonewt_uid, "wording": "Frostbitten"}
    driver.run_command(gm_client, "consequence.write", **fields)
    assert_on_screen(player, ".notice [data-do^='consequence.accept']", "#writing > button")
    assert_on_screen(gm, select_command("resolution.settle"))


def test_outcomes_with_common_prefix_differ_on_phone(campaign, open_page):
    campaign.add_truth(campaign.ysolde_uid, "Good boots")
    ResolutionDriver(campaign, **FRAME_FIELDS)
    player = open_page(campaign.english, campaign.build_url("table"), phone=True)

    suffixes = player.locator("#composer .outcome > :last-child")
    expect(suffixes).to_have_text(["before nightfall", "too late"])
    for suffix in suffixes.all():
        assert suffix.evaluate("(span) => span.scrollWidth <= span.clientWidth")

    player.locator(".table-tabs [data-tab=sheet]").tap()
    expect(player.get_by_label("Bet “Good boots” on “We cross the pass too late”")).to_be_visible()
    legend = player.locator(".table-outcomes .side-1 .arrow")
    expect(legend).to_have_attribute("data-local-outcome", "…too late")
